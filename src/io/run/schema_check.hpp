#pragma once

#include <string>

#include "io/run/document.hpp"

namespace voltgrid::io {

/// Refuses what the schema does not allow. Returns the document with the schema's defaults filled in.
[[nodiscard]] Json checked_with_defaults(const Document& document);

/// Refuses a key path that no run file can have, with a message that begins with `source`.
void require_known_key(const std::string& path, const std::string& source);

}  // namespace voltgrid::io
