#include <catch2/catch_session.hpp>

#include "grid/device.hpp"

int main(int argc, char** argv) {
  const voltgrid::grid::Runtime runtime(argc, argv);
  return Catch::Session().run(argc, argv);
}
