#pragma once

#include <string>
#include <vector>

namespace voltgrid::selftest {

struct Check {
  std::string name;
  bool passed = false;
  std::string detail;
};

/// Checks that the device computes right answers; takes seconds. Needs a grid::Runtime.
std::vector<Check> run_checks();

}  // namespace voltgrid::selftest
