#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "io/geometry/build_problem.hpp"

namespace voltgrid::cli {

/// A cross-section in atlc's colours: red is at 1 V, green at 0 V and blue at -1 V, inside an insulating
/// border. `dielectrics` ("rrggbb=Er") add to the known colours or override them.
[[nodiscard]] io::BuiltProblem read_line_drawing(const std::filesystem::path& file,
                                                 std::span<const std::string> dielectrics,
                                                 const std::function<void(const Domain&)>& admit);

}  // namespace voltgrid::cli
