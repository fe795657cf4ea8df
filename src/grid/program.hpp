#pragma once

#include "grid/ghosts.hpp"

#ifdef VOLTGRID_GPU
#include "grid/graph.hpp"
#else
#include "grid/wavefront.hpp"
#endif

namespace voltgrid::grid {

/// A sequence of kernels of the given types, recorded once and run often.
/// - add(kernel, grid) appends one. On a `grid` that does not wrap, it must keep the rules of Wavefronts.
/// - add_exchange(exchange) has the other ranks' rows of what that kernel wrote fetched before the next reads
///   them.
/// - run(workspace) comes after all of those.
template <class... Kernels>
#ifdef VOLTGRID_GPU
using Program = Graph<Kernels...>;
#else
using Program = Wavefronts;
#endif

/// Appends what fill_ghosts() does. `computed` is the part of `layout` that this rank has written.
template <class Recorded, class T>
void add_fill_ghosts(Recorded& program, const Layout& layout, const Layout& computed, T* values) {
  if (Halo* halo = computed.halo) program.add_exchange([=] { halo->fetch(values); });
  if (!layout.wraps()) return;
  const FillGhosts<T> fill(layout, values);
  program.add(fill, fill.layout);
}

}  // namespace voltgrid::grid
