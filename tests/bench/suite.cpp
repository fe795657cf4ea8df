#include "suite.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cmath>
#include <set>

#include "voltgrid/error.hpp"

using namespace voltgrid;
using bench::Cells;
using bench::make_case;

namespace {

double share(const Problem& problem, Region region) {
  return static_cast<double>(std::ranges::count(problem.regions, region)) /
         static_cast<double>(problem.regions.size());
}

std::uint64_t checksum(const Problem& problem) {
  std::uint64_t sum = 0;
  for (const Region region : problem.regions) sum = sum * 1000003 + region;
  return sum;
}

}  // namespace

TEST_CASE("each geometry fills the shares of the domain that define it") {
  const Cells cells = GENERATE(Cells{301, 257}, Cells{61, 50, 47});
  CHECK(std::abs(share(make_case("blobs", cells), 0) - 0.9) < 0.005);
  CHECK(std::abs(share(make_case("speckle", cells), 3) - 0.5) < 0.05);
  const Problem composite = make_case("composite", cells);
  CHECK(std::abs(share(composite, 3) - 0.3) < 0.02);
  CHECK(std::abs(share(composite, 4) - 0.2) < 0.02);
  CHECK(composite.regions.front() == 1);
  CHECK(composite.regions.back() == 2);
}

TEST_CASE("foils stay one cell thick as the grid grows, and wires stay points") {
  const auto metal_cells = [](const char* name, int n) {
    return (1 - share(make_case(name, {n, n}), 0)) * n * n;
  };
  CHECK(std::abs(metal_cells("foils", 600) / metal_cells("foils", 300) - 2) < 0.1);
  CHECK(std::round(metal_cells("wires", 600)) == 16);
}

TEST_CASE("every electrode has cells, and every region an entry") {
  const auto name = GENERATE(from_range(bench::geometries));
  const Problem problem = make_case(name, GENERATE(Cells{101, 57}, Cells{17, 30, 23}, Cells{3, 3}), 7);
  const std::set<Region> present(problem.regions.begin(), problem.regions.end());
  CHECK(*present.rbegin() <= problem.electrodes.size() + problem.dielectrics.size());
  for (std::size_t index = 0; index < problem.electrodes.size(); ++index) CHECK(present.contains(index + 1));
}

TEST_CASE("the geometries are the ones that stored results were measured on") {
  std::uint64_t sum = 0;
  for (const auto name : bench::geometries)
    sum += checksum(make_case(name, {301, 257})) + checksum(make_case(name, {37, 30, 33}));
  CHECK(sum == 8400448176987739296U);
  CHECK(checksum(make_case("blobs", {64, 64}, 2)) != checksum(make_case("blobs", {64, 64}, 1)));
}

TEST_CASE("sizes are read strictly") {
  CHECK(bench::parse_size("30x20x10") == Cells{30, 20, 10});
  const char* text = GENERATE("", "30", "30x", "0x5", "-3x5", "1x2x3x4", "3.5x2", "99999999999x2", "axb");
  CHECK_THROWS_AS(bench::parse_size(text), InputError);
}
