#include "direct.hpp"

#include <numbers>

namespace voltgrid::testing {
namespace {

/// Nodes are the cells, then the electrodes, then the sides.
struct Edge {
  int from, to;
  double g;
};

double volume_of(const Domain& domain, double row) {
  const Point& h = domain.cell_size;
  if (domain.axisymmetric) return h[0] * h[1] * 2 * std::numbers::pi * row * h[1];
  return h[0] * h[1] * (domain.dimensions == 3 ? h[2] : 1);
}

std::vector<Edge> edges_of(const Problem& problem) {
  const Domain& domain = problem.domain;
  const int cells = static_cast<int>(domain.cell_count()),
            electrodes = static_cast<int>(problem.electrodes.size());
  const auto is_metal = [&](int i) { return problem.regions[i] >= 1 && problem.regions[i] <= electrodes; };
  const auto permittivity = [&](int i) {
    const int region = problem.regions[i];
    return vacuum_permittivity *
           (region == 0 ? 1 : problem.dielectrics[region - electrodes - 1].permittivity);
  };
  std::vector<Edge> edges;
  for (int i = 0; i < cells; ++i) {
    if (is_metal(i)) continue;
    for (int face = 0, stride = 1; face < 2 * domain.dimensions;
         stride *= face % 2 == 1 ? domain.cells[face / 2] : 1, ++face) {
      const int axis = face / 2, n = domain.cells[axis], place = i / stride % n,
                next = place + face % 2 * 2 - 1;
      const int row = i / domain.cells[0] % domain.cells[1];
      const double h = domain.cell_size[axis],
                   area = volume_of(domain, row + (axis == 1 ? face % 2 : 0.5)) / h;
      const double own = h / 2 / permittivity(i),
                   to_metal = area / (problem.surface == Surface::Center ? 2 * own : own);
      const int j = i + ((next + n) % n - place) * stride;
      if ((next < 0 || next == n) && problem.sides[face].kind != Side::Kind::Periodic) {
        if (problem.sides[face].kind == Side::Kind::Fixed)
          edges.push_back({i, cells + electrodes + face, to_metal});
      } else if (is_metal(j)) {
        edges.push_back({i, cells + problem.regions[j] - 1, to_metal});
      } else if (face % 2 == 1) {
        edges.push_back({i, j, area / (own + h / 2 / permittivity(j))});
      }
    }
  }
  return edges;
}

/// The last column is the right-hand side, and ends as the solution.
void eliminate(std::vector<std::vector<double>>& rows) {
  const std::size_t n = rows.size();
  for (std::size_t k = 0; k < n; ++k)
    for (std::size_t i = k + 1; i < n; ++i)
      if (const double factor = rows[i][k] / rows[k][k]; factor != 0)
        for (std::size_t j = k; j <= n; ++j) rows[i][j] -= factor * rows[k][j];
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t j = k + 1; j < n; ++j) rows[k][n] -= rows[k][j] * rows[j][n];
    rows[k][n] /= rows[k][k];
  }
}

}  // namespace

DirectSolution solve_directly(const Problem& problem) {
  const Domain& domain = problem.domain;
  const int cells = static_cast<int>(domain.cell_count()),
            electrodes = static_cast<int>(problem.electrodes.size());
  const int nodes = cells + electrodes + 6;
  const std::vector<Edge> edges = edges_of(problem);

  std::vector<std::vector<double>> rows(nodes, std::vector<double>(nodes + 1));
  for (const auto& [from, to, g] : edges) {
    rows[from][from] += g;
    rows[to][to] += g;
    rows[from][to] -= g;
    rows[to][from] -= g;
  }
  const auto fix = [&](int node, int to_node, double voltage) {
    rows[node].assign(nodes + 1, 0);
    rows[node][to_node] = -1;
    rows[node][node] = 1;
    rows[node][nodes] = voltage;
  };
  for (int i = 0; i < cells; ++i) {
    const int row = i / domain.cells[0] % domain.cells[1];
    if (!problem.charge_density.empty())
      rows[i][nodes] = problem.charge_density[i] * volume_of(domain, row + 0.5);
    if (problem.regions[i] >= 1 && problem.regions[i] <= electrodes)
      fix(i, cells + problem.regions[i] - 1, 0);
  }
  for (int k = 0; k < electrodes; ++k) {
    if (problem.electrodes[k].charge)
      rows[cells + k][nodes] = *problem.electrodes[k].charge;
    else
      fix(cells + k, cells + k, problem.electrodes[k].voltage);
  }
  for (int face = 0; face < 6; ++face) fix(nodes - 6 + face, nodes - 6 + face, problem.sides[face].voltage);
  eliminate(rows);

  DirectSolution solution{{}, std::vector<double>(electrodes + 6)};
  for (int i = 0; i < cells; ++i) solution.potential.push_back(rows[i][nodes]);
  for (const auto& [from, to, g] : edges) {
    const double drop = rows[to][nodes] - rows[from][nodes];
    solution.energy += g * drop * drop / 2;
    if (to >= cells) solution.charges[to - cells] += g * drop;
  }
  solution.charges.resize(electrodes);
  return solution;
}

}  // namespace voltgrid::testing
