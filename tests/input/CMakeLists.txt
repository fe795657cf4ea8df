voltgrid_add_test(test_input
  SOURCES blobs.cpp colors.cpp document.cpp formats.cpp geometry.cpp schema.cpp validate.cpp writers.cpp
  LIBRARIES voltgrid_io PNG::PNG TIFF::TIFF JPEG::JPEG ZLIB::ZLIB)

add_executable(fuzz-input EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(fuzz-input PRIVATE voltgrid_io)
target_link_options(fuzz-input PRIVATE -fsanitize=fuzzer)
