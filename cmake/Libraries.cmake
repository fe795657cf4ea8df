# The libraries of the input, the output and the command line:
#   hdf5::hdf5  hdf5::hdf5_hl  PNG::PNG  TIFF::TIFF  JPEG::JPEG  ZLIB::ZLIB  libdeflate::libdeflate  stb::stb
#   nlohmann_json::nlohmann_json  CLI11::CLI11  fmt::fmt-header-only  Threads::Threads
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
set(HDF5_PREFER_PARALLEL ${VOLTGRID_MPI})
find_package(HDF5 1.10 REQUIRED COMPONENTS C HL)
if(VOLTGRID_MPI AND NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "VOLTGRID_MPI needs parallel HDF5 (libhdf5-openmpi-dev), and ${HDF5_INCLUDE_DIRS} is serial. "
                      "Install it, or name it with -DHDF5_ROOT, and configure again with --fresh.")
endif()

# For a library that installs no CMake package.
function(voltgrid_import target library header)
  find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library} REQUIRED)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${library}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()

# An archive does not say what it needs in turn.
function(voltgrid_add_archives target)
  foreach(name IN LISTS ARGN)
    find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
    target_link_libraries(${target} INTERFACE ${${name}_ARCHIVE})
  endforeach()
endfunction()

block(SCOPE_FOR VARIABLES)
  if(VOLTGRID_STATIC)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  endif()
  find_package(ZLIB REQUIRED)
  find_package(PNG REQUIRED)
  find_package(JPEG REQUIRED)
  find_package(TIFF REQUIRED)
  voltgrid_import(libdeflate::libdeflate deflate libdeflate.h)
  voltgrid_import(stb::stb stb stb_image.h)
endblock()

if(VOLTGRID_STATIC)
  foreach(name hdf5 hdf5_hl)
    get_target_property(shared hdf5::${name} LOCATION)
    cmake_path(GET shared PARENT_PATH folder)
    find_library(${name}_ARCHIVE lib${name}.a HINTS ${folder} REQUIRED)
    set_target_properties(hdf5::${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE})
  endforeach()
  target_link_libraries(hdf5::hdf5_hl INTERFACE hdf5::hdf5)
  voltgrid_add_archives(hdf5::hdf5 sz aec z)
  target_link_libraries(hdf5::hdf5 INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
  voltgrid_add_archives(TIFF::TIFF webp Lerc jbig zstd lzma jpeg deflate z)
  find_library(sharpyuv_ARCHIVE libsharpyuv.a)  # Split off from libwebp 1.3.
  if(sharpyuv_ARCHIVE)
    voltgrid_add_archives(TIFF::TIFF sharpyuv)
  endif()
endif()
