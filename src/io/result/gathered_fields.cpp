#include "io/result/gathered_fields.hpp"

#include "grid/division.hpp"
#include "grid/messages.hpp"

namespace voltgrid::io {
namespace {

template <class T>
LayerReader<T> gathering(LayerReader<T> read, const Domain& domain, const Ranks& ranks, int components) {
  const grid::Division division(domain.cells, ranks.size());
  return [=, read = std::move(read)](Layers layers, std::span<T> values) {
    const int dimensions = domain.dimensions;
    std::vector<grid::Message> messages;
    for (int rank = 0; rank < ranks.size(); ++rank) {
      if (ranks.rank() != 0 && ranks.rank() != rank) continue;
      const Block block = division.block(rank);
      const Layers own = layers_of(block, dimensions);
      const std::size_t size = Layers{0, 1}.of(block, dimensions).cell_count() * components;
      const std::size_t skipped = dimensions == 3 ? std::size_t{1} * block.first[1] * block.cells[0] : 0;
      for (int layer = std::max(own.first, layers.first);
           layer < std::min(own.first + own.count, layers.first + layers.count); ++layer) {
        const std::span place =
            values.subspan(((layer - layers.first) * cells_per_layer(domain) + skipped) * components, size);
        if (rank == ranks.rank()) read({layer, 1}, place);
        if (rank != 0)
          messages.push_back({ranks.rank() == 0 ? rank : 0, 0, place.data(), place.size_bytes()});
      }
    }
    ranks.rank() == 0 ? grid::send_and_receive(ranks, {}, messages)
                      : grid::send_and_receive(ranks, messages, {});
  };
}

}  // namespace

Fields gathered(Fields own, const Ranks& ranks) {
  if (ranks.size() == 1) return own;
  own.potential = gathering(own.potential, own.domain, ranks, 1);
  own.field = gathering(own.field, own.domain, ranks, own.domain.dimensions);
  own.regions = gathering(own.regions, own.domain, ranks, 1);
  return own;
}

}  // namespace voltgrid::io
