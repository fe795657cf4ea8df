#pragma once

#include <string>
#include <vector>

namespace voltgrid::io {

/// Lines of text in which the cells stand under each other. If `numeric`, all columns but the first are set
/// right.
[[nodiscard]] std::string in_columns(const std::vector<std::vector<std::string>>& rows, bool numeric,
                                     const std::string& indent = "");

}  // namespace voltgrid::io
