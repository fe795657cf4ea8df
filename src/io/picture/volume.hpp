#pragma once

#include <functional>
#include <string>

#include "io/hdf5/hdf5.hpp"
#include "io/picture/input_file.hpp"
#include "io/picture/picture.hpp"

namespace voltgrid::io {

/// Calls `use` with an array over a grid, [y, x] or [z, y, x], and its size. Any failure of HDF5's is an
/// InputError.
void with_grid_array(const InputFile& file, const std::string& dataset,
                     const std::function<void(const hdf5::Dataset&, const Extent&)>& use);

}  // namespace voltgrid::io
