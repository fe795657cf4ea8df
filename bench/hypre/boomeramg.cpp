#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>

#include <vector>

#include "hypre/solver.hpp"

namespace voltgrid::bench::hypre {

void solve_with_boomeramg(const Equations& equations, int count, const TimedSolve& solve,
                          std::span<double> solution) {
  // Metal cells have no unknown.
  std::vector<HYPRE_BigInt> unknown(solution.size() + 1);
  for (int cell = 0; cell < std::ssize(solution); ++cell)
    unknown[cell + 1] = unknown[cell] + (equations.is_metal(cell) ? 0 : 1);

  std::vector<HYPRE_BigInt> rows, columns;
  std::vector<HYPRE_Int> lengths;
  std::vector<double> values, rhs;
  for (int cell = equations.begin; cell < equations.end; ++cell) {
    if (equations.is_metal(cell)) continue;
    const Row row = equations.row(cell);
    rows.push_back(unknown[cell]);
    rhs.push_back(row.rhs);
    lengths.push_back(1);
    columns.push_back(unknown[cell]);
    values.push_back(row.diagonal);
    for (int face = 0; face < equations.faces(); ++face) {
      if (row.coupling[face] == 0) continue;
      ++lengths.back();
      columns.push_back(unknown[equations.neighbour(cell, face)]);
      values.push_back(-row.coupling[face]);
    }
  }

  const HYPRE_BigInt first = unknown[equations.begin], last = unknown[equations.end] - 1;
  const auto size = static_cast<HYPRE_Int>(rows.size());
  HYPRE_IJMatrix a = nullptr;
  HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last, first, last, &a);
  HYPRE_IJMatrixSetObjectType(a, HYPRE_PARCSR);
  HYPRE_IJMatrixSetRowSizes(a, lengths.data());
  HYPRE_IJMatrixInitialize(a);
  HYPRE_IJMatrixSetValues(a, size, lengths.data(), rows.data(), columns.data(), values.data());
  HYPRE_IJMatrixAssemble(a);
  HYPRE_IJVector b = nullptr, x = nullptr;
  for (HYPRE_IJVector* vector : {&b, &x}) {
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last, vector);
    HYPRE_IJVectorSetObjectType(*vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(*vector);
    HYPRE_IJVectorSetValues(*vector, size, rows.data(), rhs.data());
    HYPRE_IJVectorAssemble(*vector);
  }
  void *csr_a = nullptr, *csr_b = nullptr, *csr_x = nullptr;
  HYPRE_IJMatrixGetObject(a, &csr_a);
  HYPRE_IJVectorGetObject(b, &csr_b);
  HYPRE_IJVectorGetObject(x, &csr_x);

  for (int run = 0; run < count; ++run) {
    HYPRE_ParVectorSetConstantValues(static_cast<HYPRE_ParVector>(csr_x), 0);
    HYPRE_Solver pcg = nullptr, amg = nullptr;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetMaxIter(amg, 1);
    HYPRE_BoomerAMGSetTol(amg, 0);
    HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
    // hypre's advice for 3D, where the complexity otherwise grows.
    HYPRE_BoomerAMGSetAggNumLevels(amg, equations.domain().dimensions == 3 ? 1 : 0);
    HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &pcg);
    HYPRE_ParCSRPCGSetPrecond(pcg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
    solve(pcg, static_cast<HYPRE_Matrix>(csr_a), static_cast<HYPRE_Vector>(csr_b),
          static_cast<HYPRE_Vector>(csr_x));
    HYPRE_ParCSRPCGDestroy(pcg);
    HYPRE_BoomerAMGDestroy(amg);
  }
  HYPRE_IJVectorGetValues(x, size, rows.data(), values.data());
  for (int cell = equations.begin; cell < equations.end; ++cell)
    if (!equations.is_metal(cell)) solution[cell] = values[unknown[cell] - first];

  HYPRE_IJVectorDestroy(x);
  HYPRE_IJVectorDestroy(b);
  HYPRE_IJMatrixDestroy(a);
}

}  // namespace voltgrid::bench::hypre
