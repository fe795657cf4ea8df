# Run at every build, so that a benchmark result names the code that it timed. OUTPUT changes only when the
# commit does.
execute_process(COMMAND git describe --always --dirty --abbrev=10 WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR}
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
namespace voltgrid::bench {
const char* commit() { return "@commit@"; }
}  // namespace voltgrid::bench
]])
