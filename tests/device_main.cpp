#include <catch2/catch_session.hpp>

#include "grid/device.hpp"
#include "grid/world.hpp"

int main(int argc, char** argv) {
  const int status = [&] {
    const voltgrid::grid::Runtime runtime(argc, argv);
    return Catch::Session().run(argc, argv);
  }();
  return voltgrid::grid::leave_world(status, [] {});
}
