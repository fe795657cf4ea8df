voltgrid_add_pytest(docs ENVIRONMENT VOLTGRID_BUILD=${PROJECT_BINARY_DIR}
  MPIEXEC=$<$<BOOL:${VOLTGRID_MPI}>:${MPIEXEC_EXECUTABLE}> ${launch_environment})
# The other pages install the build, or solve grids that take too long under the sanitizers.
if(VOLTGRID_SANITIZE)
  set_property(TEST docs APPEND PROPERTY ENVIRONMENT PYTEST_ADDOPTS=-ktutorial)
endif()
