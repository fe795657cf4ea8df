#pragma once

#include <string_view>

namespace voltgrid::io {

/// The run file's JSON Schema. Validation and defaults come from this text.
[[nodiscard]] std::string_view schema_text();

}  // namespace voltgrid::io
