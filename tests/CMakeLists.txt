find_package(Catch2 3 REQUIRED)
include(Catch)

function(voltgrid_python_can_test result candidate)
  execute_process(COMMAND ${candidate} -c "import h5py, numpy, PIL, pytest, scipy"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The first Python on the path is often not the one that has the distribution's packages.
find_program(VOLTGRID_PYTHON python3 VALIDATOR voltgrid_python_can_test
  DOC "A Python with pytest, h5py, numpy, scipy and Pillow")

# voltgrid_add_test(NAME SOURCES file... LIBRARIES target... [OWN_MAIN])
#
# A Catch2 program whose cases are ctest tests. Its sources can include from tests/, and see the checkout's
# path as VOLTGRID_SOURCE_DIR. With OWN_MAIN the sources define main(), to start Kokkos for instance.
function(voltgrid_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_MAIN" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name} PRIVATE VOLTGRID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} $<IF:$<BOOL:${arg_OWN_MAIN}>,Catch2::Catch2,Catch2::Catch2WithMain>)
  # A GPU program cannot start where there is no driver, so its cases are listed only when ctest runs.
  catch_discover_tests(${name} DISCOVERY_MODE PRE_TEST TEST_PREFIX "${name}: ")
endfunction()

# voltgrid_add_pytest(NAME [ENVIRONMENT VARIABLE=value...])
#
# Runs pytest on the current folder. The environment variable VOLTGRID holds the program's path.
function(voltgrid_add_pytest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ENVIRONMENT")
  if(NOT VOLTGRID_PYTHON)
    message(WARNING "The test ${name} will fail: no python3 has pytest, h5py, numpy, scipy and Pillow.")
  endif()
  add_test(NAME ${name} COMMAND ${VOLTGRID_PYTHON} -B -m pytest -q -p no:cacheprovider
    --confcutdir ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY ENVIRONMENT VOLTGRID=$<TARGET_FILE:voltgrid_cli> ${arg_ENVIRONMENT})
endfunction()

# Open MPI's defaults refuse root, as in a container, and more ranks than cores.
set(launch_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_WAIT_POLICY=passive)

add_subdirectory(bench)
add_subdirectory(docs)
if(NOT VOLTGRID_SANITIZE)
  add_subdirectory(package)
endif()
add_subdirectory(input)
add_subdirectory(cli)
add_subdirectory(output)
add_subdirectory(grid)
add_subdirectory(solver)
add_subdirectory(physics)
add_subdirectory(library)
if(VOLTGRID_MPI)
  add_subdirectory(ranks)
endif()
