# cmake --install, the package that find_package(voltgrid) reads, and CPack's archive.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/voltgrid)
install(TARGETS voltgrid EXPORT voltgrid INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/voltgrid TYPE INCLUDE)
install(EXPORT voltgrid NAMESPACE voltgrid:: FILE voltgridTargets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(voltgridConfigVersion.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/voltgridConfig.cmake.in voltgridConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/voltgridConfig.cmake ${PROJECT_BINARY_DIR}/voltgridConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

if(VOLTGRID_PROGRAM)
  set_target_properties(voltgrid_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS voltgrid_cli)
  install(DIRECTORY inputs DESTINATION ${CMAKE_INSTALL_DATADIR}/voltgrid)
  install(FILES src/io/run/schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/voltgrid RENAME voltgrid.schema.json)
  install(FILES CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /build/ /[.]git)
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
