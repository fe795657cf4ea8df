target_sources(voltgrid_io PRIVATE
  blobs.cpp bmp.cpp colors.cpp doubts.cpp input_file.cpp jpeg.cpp labels.cpp netpbm.cpp orientation.cpp
  palette.cpp partition.cpp picture.cpp pieces.cpp png.cpp tiff.cpp volume.cpp)
target_link_libraries(voltgrid_io PRIVATE PNG::PNG TIFF::TIFF JPEG::JPEG stb::stb)
