#pragma once

#include <span>
#include <string>

#include "io/compare/baseline.hpp"
#include "io/compare/comparison.hpp"

namespace voltgrid::io::compare {

/// For a terminal: each series at its headline size, or at every size.
[[nodiscard]] std::string text_report(const Comparison& comparison, std::span<const Verdict> verdicts,
                                      bool every_size);

/// One page with no script, which loads nothing.
[[nodiscard]] std::string html_report(const Comparison& comparison, std::span<const Verdict> verdicts);

}  // namespace voltgrid::io::compare
