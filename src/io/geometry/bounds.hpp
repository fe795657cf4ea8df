#pragma once

#include "io/run/run.hpp"

namespace voltgrid::io {

/// Refuses a shape that lies wholly outside the domain, and a probe that leaves it.
void require_inside(const Run& run, const Domain& domain);

}  // namespace voltgrid::io
