file(READ schema.json schema)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.json)
configure_file(schema.cpp.in schema.cpp @ONLY)

target_sources(voltgrid_io PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/schema.cpp boundary.cpp document.cpp node.cpp parse.cpp run.cpp schema_check.cpp
  selector.cpp sweep.cpp words.cpp)
