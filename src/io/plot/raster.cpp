#include "io/plot/raster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace voltgrid::plot {
namespace {

/// Takes a slice's rows in order. Each column is summed on its own, so that the loop over cells vectorises.
class BlockMeans {
 public:
  BlockMeans(std::array<int, 2> cells, std::array<int, 2> pixels)
      : sums_(cells[0]), lowest_(cells[0], infinity), highest_(cells[0], -infinity) {
    raster_.cells = cells;
    for (int axis = 0; axis < 2; ++axis) {
      raster_.block[axis] = (cells[axis] - 1) / pixels[axis] + 1;
      raster_.size[axis] = (cells[axis] - 1) / raster_.block[axis] + 1;
    }
    raster_.means.reserve(static_cast<std::size_t>(raster_.size[0]) * raster_.size[1]);
  }

  template <class ValueAt>
  void add_row(ValueAt value_at) {
    for (std::size_t column = 0; column < sums_.size(); ++column) {
      const double value = value_at(column);
      sums_[column] += value;
      lowest_[column] = value < lowest_[column] ? value : lowest_[column];
      highest_[column] = value > highest_[column] ? value : highest_[column];
    }
    if (++rows_ == raster_.block[1]) close_blocks();
  }

  Raster finish() {
    if (rows_ > 0) close_blocks();
    if (!std::ranges::all_of(raster_.means, [](double mean) { return std::isfinite(mean); }))
      throw std::runtime_error("cannot draw a value that is not finite");
    raster_.lowest = std::ranges::min(lowest_);
    raster_.highest = std::ranges::max(highest_);
    return std::move(raster_);
  }

 private:
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  void close_blocks() {
    for (auto first = sums_.begin(); first != sums_.end();) {
      const auto columns = std::min<std::ptrdiff_t>(raster_.block[0], sums_.end() - first);
      raster_.means.push_back(std::accumulate(first, first + columns, 0.0) /
                              static_cast<double>(columns * rows_));
      first += columns;
    }
    std::ranges::fill(sums_, 0.0);
    rows_ = 0;
  }

  Raster raster_;
  std::vector<double> sums_, lowest_, highest_;
  int rows_ = 0;
};

/// `value` takes a pointer to a cell's components.
template <class T, class Value>
Raster shrink(const Shrinker& job, const io::LayerReader<T>& read, int components, Value value) {
  if (!read) return {};
  const Domain& domain = job.fields.domain;
  const Slice slice = job.slice;
  const int across = slice.axes()[0], up = slice.axes()[1];
  const std::ptrdiff_t nx = domain.cells[0];
  const std::array<std::ptrdiff_t, 3> strides{components, components * nx, components * nx * domain.cells[1]};
  const int layered = domain.dimensions - 1;

  BlockMeans means({domain.cells[across], domain.cells[up]}, job.pixels);
  const Layers layers = up == layered ? io::all_layers(domain) : Layers{slice.index, 1};
  io::for_each_slab(domain, layers, components, read, [&](Layers slab, std::span<const T> values) {
    const T* first = values.data() + (up == layered ? slice.index * strides[slice.normal] : 0);
    const int rows = up == layered ? slab.count : domain.cells[up];
    for (int row = 0; row < rows; ++row)
      means.add_row([cells = first + row * strides[up], stride = strides[across], value](std::size_t column) {
        return value(cells + column * stride);
      });
  });
  return means.finish();
}

}  // namespace

Raster Shrinker::potential() const {
  return shrink(*this, fields.potential, 1, [](const double* volts) { return *volts; });
}

Raster Shrinker::field_strength() const {
  const int components = fields.domain.dimensions;
  return shrink(*this, fields.field, components, [components](const double* e) {
    return std::sqrt(e[0] * e[0] + e[1] * e[1] + (components == 3 ? e[2] * e[2] : 0));
  });
}

Raster Shrinker::metal() const {
  return shrink(*this, fields.regions, 1, [last = static_cast<int>(fields.electrodes)](const Region* region) {
    return static_cast<int>(*region > 0) & static_cast<int>(*region <= last);
  });
}

Raster Shrinker::dielectrics() const {
  if (fields.dielectrics == 0) return {};
  return shrink(*this, fields.regions, 1, [last = static_cast<int>(fields.electrodes)](const Region* region) {
    return std::max(*region - last, 0);
  });
}

}  // namespace voltgrid::plot
