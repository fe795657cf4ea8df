#include <HYPRE_struct_ls.h>

#include <numeric>
#include <vector>

#include "hypre/solver.hpp"

namespace voltgrid::bench::hypre {

void solve_with_pfmg(const Equations& equations, const Setting& setting, int count, const TimedSolve& solve,
                     std::span<double> solution) {
  const int dimensions = equations.domain().dimensions;
  auto lower = equations.lower, upper = equations.upper;
  HYPRE_StructGrid grid = nullptr;
  HYPRE_StructGridCreate(MPI_COMM_WORLD, dimensions, &grid);
  HYPRE_StructGridSetExtents(grid, lower.data(), upper.data());
  HYPRE_StructGridAssemble(grid);

  // Half of the symmetric stencil: the lower neighbours, and then the centre.
  HYPRE_StructStencil stencil = nullptr;
  HYPRE_StructStencilCreate(dimensions, dimensions + 1, &stencil);
  std::vector<HYPRE_Int> entries(dimensions + 1);
  std::iota(entries.begin(), entries.end(), 0);
  for (const int entry : entries) {
    std::array<HYPRE_Int, 3> offset{};
    if (entry < dimensions) offset[entry] = -1;
    HYPRE_StructStencilSetElement(stencil, entry, offset.data());
  }

  std::vector<double> values, rhs;
  for (int cell = equations.begin; cell < equations.end; ++cell) {
    const Row row = equations.row(cell);
    for (int face = 0; face < equations.faces(); face += 2) values.push_back(-row.coupling[face]);
    values.push_back(row.diagonal);
    rhs.push_back(row.rhs);
  }
  HYPRE_StructMatrix a = nullptr;
  HYPRE_StructMatrixCreate(MPI_COMM_WORLD, grid, stencil, &a);
  HYPRE_StructMatrixSetSymmetric(a, 1);
  HYPRE_StructMatrixInitialize(a);
  HYPRE_StructMatrixSetBoxValues(a, lower.data(), upper.data(), dimensions + 1, entries.data(),
                                 values.data());
  HYPRE_StructMatrixAssemble(a);
  HYPRE_StructVector b = nullptr, x = nullptr;
  for (HYPRE_StructVector* vector : {&b, &x}) {
    HYPRE_StructVectorCreate(MPI_COMM_WORLD, grid, vector);
    HYPRE_StructVectorInitialize(*vector);
    HYPRE_StructVectorSetBoxValues(*vector, lower.data(), upper.data(), rhs.data());
    HYPRE_StructVectorAssemble(*vector);
  }

  for (int run = 0; run < count; ++run) {
    HYPRE_StructVectorSetConstantValues(x, 0);
    HYPRE_StructSolver pcg = nullptr, pfmg = nullptr;
    HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);
    HYPRE_StructPFMGSetMaxIter(pfmg, 1);
    HYPRE_StructPFMGSetTol(pfmg, 0);
    HYPRE_StructPFMGSetZeroGuess(pfmg);
    HYPRE_StructPFMGSetRelaxType(pfmg, setting.relaxation);
    HYPRE_StructPFMGSetRAPType(pfmg, setting.galerkin ? 0 : 1);
    HYPRE_StructPFMGSetSkipRelax(pfmg, setting.skip ? 1 : 0);
    HYPRE_StructPCGCreate(MPI_COMM_WORLD, &pcg);
    HYPRE_StructPCGSetPrecond(pcg, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup, pfmg);
    solve(reinterpret_cast<HYPRE_Solver>(pcg), reinterpret_cast<HYPRE_Matrix>(a),
          reinterpret_cast<HYPRE_Vector>(b), reinterpret_cast<HYPRE_Vector>(x));
    HYPRE_StructPCGDestroy(pcg);
    HYPRE_StructPFMGDestroy(pfmg);
  }
  HYPRE_StructVectorGetBoxValues(x, lower.data(), upper.data(), &solution[equations.begin]);

  HYPRE_StructVectorDestroy(x);
  HYPRE_StructVectorDestroy(b);
  HYPRE_StructMatrixDestroy(a);
  HYPRE_StructStencilDestroy(stencil);
  HYPRE_StructGridDestroy(grid);
}

}  // namespace voltgrid::bench::hypre
