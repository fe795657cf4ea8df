# Options for voltgrid's own code. Never -ffast-math: the convergence test and the NaN checks rely on IEEE rules.
include(CheckCXXCompilerFlag)

# The kernels pass wide vectors by value, and only between functions that are inlined.
add_compile_options(-Wall -Wextra -Wno-psabi -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 warns, wrongly, of "text" + std::string (its bug 105651).
endif()
if(VOLTGRID_WERROR)
  add_compile_options(-Werror)
endif()

if(VOLTGRID_ARCH)
  add_compile_options(-march=${VOLTGRID_ARCH})
  # Compilers otherwise keep to 256 bits on processors that have 512.
  check_cxx_compiler_flag(-mprefer-vector-width=512 VOLTGRID_HAS_VECTOR_WIDTH)
  if(VOLTGRID_HAS_VECTOR_WIDTH)
    add_compile_options(-mprefer-vector-width=512)
  endif()
endif()

if(VOLTGRID_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

if(VOLTGRID_STATIC)
  # Libraries that exist only in shared form are copied beside the programs.
  list(PREPEND CMAKE_BUILD_RPATH "$ORIGIN")
endif()
