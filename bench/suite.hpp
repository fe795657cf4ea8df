#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "voltgrid/problem.hpp"

namespace voltgrid::bench {

/// {nx, ny} or {nx, ny, nz}.
using Cells = std::vector<int>;

inline constexpr std::array<std::string_view, 5> geometries{"blobs", "wires", "foils", "speckle",
                                                            "composite"};

/// One of the `geometries`, on cells of 1 m. The same arguments give the same problem on every platform.
/// - blobs: irregular electrodes that cover a tenth of a grounded box.
/// - wires: sixteen electrodes one cell thick in an insulating box, which coarse grids lose.
/// - foils: curved sheets one cell thick, with gaps in them.
/// - speckle: a fine mixture of permittivities 1 and 80 between plates; no part of the grid is uniform.
/// - composite: grains of permittivity 4 and 10,000 between plates.
Problem make_case(std::string_view name, const Cells& cells, std::uint64_t seed = 1);

/// Reads "NXxNY" or "NXxNYxNZ".
Cells parse_size(const std::string& text);
std::string size_name(const Cells& cells);

Domain domain_of(const Cells& cells);

}  // namespace voltgrid::bench
