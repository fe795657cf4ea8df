#include "physics/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "grid/launch.hpp"

namespace voltgrid::physics {
namespace {

using Instruction = Shapes::Instruction;

struct Compiler {
  const Mesh& mesh;
  double margin;
  std::vector<Instruction> instructions;
  std::vector<Vector> corners;

  Instruction& emit(Instruction::Kind kind) {
    return instructions.emplace_back(Instruction{kind, {}, {}, 0, 0, 0, 0});
  }

  void compile(const Shape& shape) {
    std::visit(*this, shape.form);
    if (shape.invert) emit(Instruction::Complement);
  }

  void operator()(const Ball& ball) {
    Instruction& i = emit(Instruction::Ball);
    i.a = mesh.from_metres(ball.center);
    i.radius = ball.radius / mesh.metres + margin;
  }

  void operator()(const Box& box) {
    Instruction& i = emit(Instruction::Box);
    i.a = mesh.from_metres(box.min);
    i.b = mesh.from_metres(box.max);
    for (int axis = 0; axis < 3; ++axis) {
      const double growth = axis < mesh.layout.dimensions ? margin : 1e300;
      i.a[axis] -= growth;
      i.b[axis] += growth;
    }
  }

  void operator()(const Cylinder& cylinder) {
    Instruction& i = emit(Instruction::Cylinder);
    i.a = mesh.from_metres(cylinder.from);
    i.b = mesh.from_metres(cylinder.to) - i.a;
    const double length = std::sqrt(i.b.dot(i.b));
    for (int axis = 0; axis < 3; ++axis) {
      i.b[axis] /= length;
      i.a[axis] -= margin * i.b[axis];
    }
    i.length = length + 2 * margin;
    i.radius = cylinder.radius / mesh.metres + margin;
  }

  void operator()(const Polygon& polygon) {
    Instruction& i = emit(Instruction::Polygon);
    i.first = static_cast<int>(corners.size());
    i.count = static_cast<int>(polygon.points.size());
    for (const Point& point : polygon.points) corners.push_back(mesh.from_metres(point).with(2, 0));
  }

  void operator()(const Combination& combination) {
    compile(combination.shapes.front());
    for (std::size_t k = 1; k < combination.shapes.size(); ++k) {
      compile(combination.shapes[k]);
      if (combination.kind == Combination::Kind::Difference) emit(Instruction::Complement);
      emit(combination.kind == Combination::Kind::Union ? Instruction::Union : Instruction::Intersection);
    }
  }
};

/// Counts the shapes near each tile or, once the counts have become starts, lists them.
void list_by_tile(const grid::Space& space, const Mesh& mesh, const Shapes& shapes, Index tiles, int* starts,
                  int* lists) {
  grid::for_each_index(
      space, "voltgrid::physics::list_shapes", tiles, KOKKOS_LAMBDA(Index i) {
        const Index place[3] = {i % shapes.tiles[0], i / shapes.tiles[0] % shapes.tiles[1],
                                i / shapes.tiles[0] / shapes.tiles[1]};
        Vector centre{};
        for (int axis = 0; axis < mesh.layout.dimensions; ++axis)
          centre[axis] =
              (static_cast<double>((shapes.first_tile[axis] + place[axis]) % shapes.all_tiles[axis]) + 0.5) *
              Shapes::tile * mesh.step[axis];
        int count = 0;
        for (int shape = 0; shape < shapes.count; ++shape) {
          if (shapes.distance(shape, centre) > Shapes::tile * mesh.reach()) continue;
          if (lists != nullptr) lists[starts[i] + count] = shape;
          ++count;
        }
        if (lists == nullptr) starts[i] = count;
      });
}

}  // namespace

Shapes::Shapes(grid::Workspace& workspace, const Mesh& mesh, const std::vector<const Shape*>& shapes)
    : count(static_cast<int>(shapes.size())) {
  if (count == 0) return;
  const grid::Layout& layout = mesh.layout;
  double farthest = 1e4;
  for (int axis = 0; axis < layout.dimensions; ++axis)
    farthest =
        std::max(farthest, layout.cells[axis] * mesh.step[axis] + std::abs(mesh.origin[axis]) / mesh.metres);
  margin = 1e-13 * farthest;  // Well above the rounding of any coordinate.

  Compiler compiler{mesh, margin, {}, {}};
  std::vector<int> first{0};
  for (const Shape* shape : shapes) {
    compiler.compile(*shape);
    first.push_back(static_cast<int>(compiler.instructions.size()));
  }
  starts = workspace.upload(first);
  instructions = workspace.upload(compiler.instructions);
  corners = workspace.upload(compiler.corners);

  for (int axis = 0; axis < 3; ++axis) {
    constexpr int rim = grid::Division::rim;
    const int cells = layout.cells[axis];
    all_tiles[axis] = (cells - 1) / tile + 1;
    first_tile[axis] = layout.is_cut(axis) ? (layout.low[axis] - rim + cells) % cells / tile : 0;
    // Both ends of the block can cut a tile, and the grid's last can be short.
    tiles[axis] = std::min(all_tiles[axis], (layout.held[axis] + 2 * rim) / tile + 3);
  }
  const Index listed = Index{tiles[0]} * tiles[1] * tiles[2];
  int* counts = workspace.take<int>(listed + 1);
  list_by_tile(workspace.space, mesh, *this, listed, counts, nullptr);
  int* lists = workspace.take<int>(grid::counts_to_starts(workspace.space, counts, listed) + 1);
  list_by_tile(workspace.space, mesh, *this, listed, counts, lists);
  tile_starts = counts;
  in_tiles = lists;
}

}  // namespace voltgrid::physics
