find_file(VOLTGRID_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF REQUIRED
  DOC "The TrueType font to build into the program (Debian: fonts-dejavu-core)")

target_sources(voltgrid_io PRIVATE canvas.cpp color_map.cpp field_plot.cpp frame.cpp numbered_plot.cpp raster.cpp text.cpp)
target_link_libraries(voltgrid_io PRIVATE PNG::PNG stb::stb)
set_property(SOURCE text.cpp TARGET_DIRECTORY voltgrid_io PROPERTY COMPILE_DEFINITIONS VOLTGRID_FONT="${VOLTGRID_FONT}")
