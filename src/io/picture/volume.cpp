#include "io/picture/volume.hpp"

#include <algorithm>

#include "io/picture/decoders.hpp"
#include "io/run/words.hpp"

namespace voltgrid::io {
namespace {

hdf5::Dataset open_dataset(const InputFile& file, const hdf5::File& root, const std::string& name) {
  try {
    return root.dataset(name);
  } catch (const hdf5::Error&) {
    const std::vector<std::string> others = root.dataset_paths();
    if (std::ranges::find(others, name) != others.end()) throw;
    file.refuse("it has no dataset " + in_quotes(name) +
                (others.empty() ? ", nor any other" : "; for \"dataset\", " + suggestion(name, others)));
  }
}

template <class T>
void read_volume(Decoding& decoding, const hdf5::Dataset& dataset, const Extent& whole) {
  const Block block = decoding.take_piece(whole);
  auto& samples = decoding.start<T>({whole.cells.begin(), whole.cells.begin() + whole.dimensions}, 1);
  const Extent& extent = decoding.picture.extent;
  samples.resize(extent.size());
  dataset.read(std::span(samples), hdf5::slab_of(block, whole.dimensions));
  if (sizeof(T) == 8 && std::ranges::find(samples, std::numeric_limits<T>::max()) != samples.end())
    decoding.file.refuse("it has a label of 2^63 - 1 or more; number the labels below that");
  for (std::size_t row = 0; row < extent.rows(); ++row)
    if (const std::size_t other = extent.flipped(row); row < other)
      std::swap_ranges(&samples[row * extent.width()], &samples[(row + 1) * extent.width()],
                       &samples[other * extent.width()]);
}

}  // namespace

void with_grid_array(const InputFile& file, const std::string& dataset,
                     const std::function<void(const hdf5::Dataset&, const Extent&)>& use) {
  try {
    const auto root = hdf5::File::open(file.path());
    const hdf5::Dataset array = open_dataset(file, root, dataset);
    const hdf5::Extents extents = array.extents();
    if (extents.size() != 2 && extents.size() != 3)
      file.refuse("the dataset " + in_quotes(dataset) + " has " + std::to_string(extents.size()) +
                  " axes; store it as [y, x] or [z, y, x]");
    use(array, checked_extent({extents.rbegin(), extents.rend()}, file.path().string()));
  } catch (const hdf5::Error& error) {
    file.refuse(std::string("damaged or unusual HDF5: ") + error.what());
  }
}

void decode_volume(Decoding& decoding) {
  decoding.picture.is_volume = true;
  with_grid_array(decoding.file, decoding.dataset, [&](const hdf5::Dataset& dataset, const Extent& extent) {
    if (dataset.kind() != hdf5::Dataset::Kind::Integer)
      decoding.file.refuse("the dataset " + in_quotes(decoding.dataset) +
                           " does not hold integers; store the labels with an integer or boolean type");
    const std::size_t bits = 8 * dataset.element_bytes();
    if (!dataset.is_signed() && bits <= 8)
      read_volume<std::uint8_t>(decoding, dataset, extent);
    else if (!dataset.is_signed() && bits <= 16)
      read_volume<std::uint16_t>(decoding, dataset, extent);
    else if (bits <= (dataset.is_signed() ? 32 : 31))
      read_volume<std::int32_t>(decoding, dataset, extent);
    else
      read_volume<std::int64_t>(decoding, dataset, extent);
  });
}

}  // namespace voltgrid::io
