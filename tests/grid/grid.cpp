#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "grid/catalog.hpp"
#include "grid/program.hpp"

namespace voltgrid::grid {
namespace {

template <class Visit>
void visit_cells(const Layout& layout, const Visit& visit) {
  for (int z = 0; z < layout.cells[2]; ++z)
    for (int y = 0; y < layout.cells[1]; ++y)
      for (int x = 0; x < layout.cells[0]; ++x) visit(layout.cell(x, y, z));
}

/// Counts the visits to each cell, and adds up the cells' offsets.
Terms<1, 1> visit_on_device(const Space& space, const Layout& layout, double* visits) {
  constexpr int width = lanes<double>;
  using Part = Terms<1, 1, double, width>;
  for_each<width>(
      space, "test", layout, KOKKOS_LAMBDA(const Cell& cell) {
        store(visits + cell.at, load<width>(visits + cell.at) + splat<width>(1.0));
      });
  return reduce<width, Part>(
      space, "test", layout, KOKKOS_LAMBDA(const Cell& cell) {
        const auto number = lane_numbers<double, width>();
        const auto offset =
            where_positive((layout.cells[0] - cell.x) - number, static_cast<double>(cell.at) + number);
        return Part{{offset, offset}};
      });
}

/// The number of runs, and the last one's offset.
Terms<1, 1> count_runs(const Space& space, const Layout& layout) {
  using Part = Terms<1, 1>;
  return reduce<run_length, Part>(
      space, "test", layout,
      KOKKOS_LAMBDA(const Cell& cell) { return Part{{{{1}}, {{static_cast<double>(cell.at)}}}}; });
}

struct KeyByPlace {
  KOKKOS_INLINE_FUNCTION Key<2> operator()(const Cell& run) const {
    Key<2> key{};
    key.set(0, run.x % 7);
    key.set(1, run.y % 301);
    return key;
  }
};

TEST_CASE("kernels visit every cell once") {
  const Layout layout = GENERATE(Layout(2, {1, 1, 1}), Layout(2, {37, 5, 1}), Layout(2, {2, 3001, 1}),
                                 Layout(3, {17, 1, 9}), Layout(3, {64, 33, 35}));
  Workspace workspace;
  auto* visits = workspace.take<double>(layout.size());
  const auto total = visit_on_device(workspace.space, layout, visits);
  const auto counts = workspace.download(visits, layout.size());
  double sum = 0, largest = 0;
  Index once = 0;
  visit_cells(layout, [&](const Cell& cell) {
    once += counts[cell.at] == 1 ? 1 : 0;
    sum += largest = static_cast<double>(cell.at);
  });
  CHECK(once == layout.count());
  CHECK(total[0] == sum);
  CHECK(total[1] == largest);
}

/// Mixes every neighbour in. With a `step` of 2 it runs over a halved grid, and writes two rows each way.
struct Stir {
  static constexpr const char* label = "test";
  static constexpr int width = 1;
  Layout layout, grid;
  const unsigned* in;
  unsigned* out;
  int step;

  KOKKOS_INLINE_FUNCTION void operator()(const Cell& own) const {
    const Cell cell = grid.cell(own.x, own.y * step, own.z * step);
    auto sum = static_cast<unsigned>(cell.at);
    for (int k = 0; k < 9; ++k)
      sum = sum * 31 + in[cell.at + (k % 3 - 1) * grid.row_stride + (k / 3 - 1) * grid.plane_stride];
    for (int k = 0; k < step * step; ++k)
      if (const Cell to = grid.cell(cell.x, cell.y + k % 2, cell.z + k / 2); grid.contains(to))
        out[to.at] += sum;
  }
};

TEST_CASE("a program gives the bits of its kernels launched one by one") {
  const Layout layout = GENERATE(Layout(2, {9, 7, 1}), Layout(2, {300, 701, 1}), Layout(2, {9000, 61, 1}),
                                 Layout(3, {300, 67, 90}), Layout(3, {40, 201, 3}));
  const Layout halved(layout.dimensions,
                      {layout.cells[0], (layout.cells[1] + 1) / 2, (layout.cells[2] + 1) / 2});
  Workspace workspace;
  const auto stir = [&](const auto& then) {
    auto *in = workspace.take<unsigned>(layout.size()), *out = workspace.take<unsigned>(layout.size());
    for (const int step : {2, 1, 1, 1, 1}) {
      then(Stir{step == 1 ? layout : halved, layout, in, out, step});
      std::swap(in, out);
    }
    return in;
  };
  Program<Stir> program;
  const unsigned* together = stir([&](const Stir& kernel) { program.add(kernel, layout); });
  program.run(workspace);
  const unsigned* apart = stir([&](const Stir& kernel) { launch(workspace.space, kernel); });
  CHECK((workspace.download(together, layout.size()) == workspace.download(apart, layout.size())));
}

TEST_CASE("division by multiplication is exact below 2^31") {
  for (const std::uint32_t divisor : {1U, 2U, 3U, 750U, 65537U, 1U << 29, (1U << 29) - 1})
    for (const std::uint32_t near : {divisor, 2 * divisor, 0x7ffffffeU / divisor * divisor})
      for (const std::uint32_t number : {near - 1, near, near + 1})
        CHECK(detail::Divisor{divisor}.into(number) == number / divisor);
}

TEST_CASE("offsets pass 2^31") {
  const Layout layout(3, {1400, 1400, 1400});  // No array is needed to see where the launcher points.
  const auto total = count_runs(Space(), layout);
  CHECK(total[0] == static_cast<double>(layout.runs()));
  CHECK(total[1] == static_cast<double>(layout.offset(1399 / run_length * run_length, 1399, 1399)));
  CHECK(total[1] > 0x1p31);
}

TEST_CASE("periodic ghosts copy the far side, corners included, and others stay zero") {
  const int bits = GENERATE(range(1, 8));
  const Layout layout(3, {GENERATE(1, 5, 16), 3, 2}, {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0});
  std::vector<int> values(layout.size());
  visit_cells(layout, [&](const Cell& cell) { values[cell.at] = static_cast<int>(cell.at); });
  Workspace workspace;
  int* on_device = workspace.upload(values);
  fill_ghosts(workspace.space, layout, on_device);
  values = workspace.download(on_device, layout.size());

  visit_cells(Layout(3, {layout.cells[0] + 2, 5, 4}), [&](const Cell& shifted) {
    const int place[3] = {shifted.x - 1, shifted.y - 1, shifted.z - 1};
    int source[3];
    for (int axis = 0; axis < 3; ++axis)
      source[axis] =
          layout.periodic[axis] ? (place[axis] + layout.cells[axis]) % layout.cells[axis] : place[axis];
    const Cell cell = layout.cell(source[0], source[1], source[2]);
    REQUIRE(values[layout.offset(place[0], place[1], place[2])] == (layout.contains(cell) ? cell.at : 0));
  });
}

TEST_CASE("runs share a slot exactly when their keys are equal") {
  const Layout layout(2, {1000, 700, 1});
  Workspace workspace;
  Catalog catalog(workspace, layout);
  for (int pass = 0; pass < 2; ++pass) classify(workspace, catalog, KeyByPlace{});
  REQUIRE(catalog.count == 7 * 301);

  const auto slots = workspace.download(catalog.slots, layout.size() / run_length);
  const auto examples = workspace.download(catalog.examples, catalog.count);
  int wrong = 0;
  for (std::uint32_t run = 0; run < layout.runs(); ++run) {
    const Cell cell = layout.pack(run, run_length);
    const Cell example = layout.pack(examples.at(slots[cell.at / run_length] - 1), run_length);
    wrong += KeyByPlace{}(cell).equals(KeyByPlace{}(example)) ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("memory that is not there is refused with the need") {
  Workspace workspace;
  CHECK_THROWS_WITH(workspace.take<double>(Index{1} << 47),
                    Catch::Matchers::ContainsSubstring("1125899.9 GB"));
}

}  // namespace
}  // namespace voltgrid::grid
