#include "io/hdf5/hdf5.hpp"

#include <H5DSpublic.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace voltgrid::hdf5 {
namespace {

/// Must come before any other call of the library.
void start_library() {
  // After a failed write, the library's exit handler crashes on the file that it could not close.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

std::string innermost_cause() {
  std::string cause;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);

  // The file driver buries the system's message among descriptors and buffer addresses.
  constexpr std::string_view marker = "error message = '";
  const auto found = cause.find(marker);
  if (found == std::string::npos) return cause;
  const auto start = found + marker.size();
  return cause.substr(start, cause.find('\'', start) - start);
}

template <class Status>
Status check(Status status, const std::string& action) {
  if (status < 0) throw Error("cannot " + action + ": " + innermost_cause());
  return status;
}

std::vector<hsize_t> sizes(const Extents& extents) { return {extents.begin(), extents.end()}; }

Handle space_of(const Extents& extents) {
  return {extents.empty()
              ? H5Screate(H5S_SCALAR)
              : H5Screate_simple(static_cast<int>(extents.size()), sizes(extents).data(), nullptr),
          "describe an array"};
}

std::size_t points_in(const Handle& space) {
  return static_cast<std::size_t>(check(H5Sget_select_npoints(space.id()), "count an array's elements"));
}

Handle text_type(std::size_t size, H5T_cset_t encoding) {
  Handle type(H5Tcopy(H5T_C_S1), "describe a text");
  check(H5Tset_size(type.id(), size), "describe a text");
  check(H5Tset_cset(type.id(), encoding), "describe a text");
  return type;
}

Handle type_of(const Dataset& dataset) { return {H5Dget_type(dataset.id()), "read a dataset's type"}; }

std::string take_text(char* allocated) {
  std::string text = allocated == nullptr ? "" : allocated;
  H5free_memory(allocated);
  return text;
}

struct Selection {
  Handle in_memory, in_file;
};

Selection select(const Dataset& dataset, const Slab& slab, std::size_t size) {
  Handle in_file(H5Dget_space(dataset.id()), "read a dataset's shape");
  const Extents extents = dataset.extents();
  const bool whole = slab.count.empty();
  if (!whole) {
    if (slab.start.size() != extents.size() || slab.count.size() != extents.size())
      throw Error(dataset.name() + " has an unexpected number of axes");
    check(H5Sselect_hyperslab(in_file.id(), H5S_SELECT_SET, sizes(slab.start).data(), nullptr,
                              sizes(slab.count).data(), nullptr),
          "select a block");
  }
  if (points_in(in_file) != size) throw Error(dataset.name() + " has an unexpected size");
  // Chunked data is copied element by element unless both sides have one shape.
  return {space_of(whole ? extents : slab.count), std::move(in_file)};
}

/// Bit fields convert only to bit fields.
hid_t bit_field_like(hid_t type) {
  const std::size_t bytes = H5Tget_size(type);
  if (bytes <= 2) return bytes == 1 ? H5T_NATIVE_B8 : H5T_NATIVE_B16;
  return bytes == 4 ? H5T_NATIVE_B32 : H5T_NATIVE_B64;
}

Handle access_for_writing(const std::string& action) {
  Handle access(H5Pcreate(H5P_FILE_ACCESS), action);
  // Small writes would wait in this buffer until a dataset's destructor, which cannot report a full disk.
  check(H5Pset_sieve_buf_size(access.id(), 0), action);
  // The caller holds the lock on a file that is being written, and many cluster file systems have no locks.
  check(H5Pset_file_locking(access.id(), false, true), action);
  return access;
}

}  // namespace

Slab slab_of(const Block& block, int dimensions) {
  return {{block.first.rend() - dimensions, block.first.rend()},
          {block.cells.rend() - dimensions, block.cells.rend()}};
}

Handle::Handle(hid_t id, const std::string& action) : id_(check(id, action)) {}

Handle& Handle::operator=(Handle&& other) noexcept {
  std::swap(id_, other.id_);
  return *this;
}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

std::string Object::name() const {
  std::array<char, 1024> text{};
  H5Iget_name(id(), text.data(), text.size());
  return text.data();
}

bool Object::has_attribute(const std::string& name) const { return H5Aexists(id(), name.c_str()) > 0; }

std::string Object::text_attribute(const std::string& name) const {
  const std::string action = "read the attribute " + name;
  const Handle attribute(H5Aopen(id(), name.c_str(), H5P_DEFAULT), action);
  if (points_in({H5Aget_space(attribute.id()), action}) != 1) throw Error(name + " is not one text");
  const Handle type = text_type(H5T_VARIABLE, H5T_CSET_UTF8);
  char* text = nullptr;
  check(H5Aread(attribute.id(), type.id(), static_cast<void*>(&text)), action);
  return take_text(text);
}

std::vector<double> Object::number_attribute(const std::string& name) const {
  const std::string action = "read the attribute " + name;
  const Handle attribute(H5Aopen(id(), name.c_str(), H5P_DEFAULT), action);
  std::vector<double> values(points_in({H5Aget_space(attribute.id()), action}));
  check(H5Aread(attribute.id(), H5T_NATIVE_DOUBLE, values.data()), action);
  return values;
}

void Object::set_text(const std::string& name, const std::string& text) const {
  const char* data = text.c_str();
  set_attribute(name, text_type(H5T_VARIABLE, H5T_CSET_UTF8).id(), {}, static_cast<const void*>(&data));
}

void Object::set_ascii(const std::string& name, const std::string& text) const {
  const Handle type = text_type(text.size(), H5T_CSET_ASCII);
  check(H5Tset_strpad(type.id(), H5T_STR_NULLPAD), "describe a text");
  set_attribute(name, type.id(), {}, text.data());
}

void Object::set_attribute(const std::string& name, hid_t type, const Extents& extents,
                           const void* data) const {
  const std::string action = "write the attribute " + name;
  const Handle space = space_of(extents);
  const Handle attribute(H5Acreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, H5P_DEFAULT), action);
  check(H5Awrite(attribute.id(), type, data), action);
}

Extents Dataset::extents() const {
  const Handle space(H5Dget_space(id()), "read a dataset's shape");
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = check(H5Sget_simple_extent_dims(space.id(), lengths.data(), nullptr), "read a shape");
  return {lengths.begin(), lengths.begin() + rank};
}

Dataset::Kind Dataset::kind() const {
  const H5T_class_t type = H5Tget_class(type_of(*this).id());
  if (type == H5T_INTEGER || type == H5T_ENUM || type == H5T_BITFIELD) return Kind::Integer;
  return type == H5T_FLOAT ? Kind::Real : Kind::Other;
}

bool Dataset::is_signed() const { return H5Tget_sign(type_of(*this).id()) == H5T_SGN_2; }

std::size_t Dataset::element_bytes() const { return H5Tget_size(type_of(*this).id()); }

void Dataset::read_as(hid_t type, void* data, std::size_t size, const Slab& slab) const {
  const std::string action = "read " + name();
  const auto [in_memory, in_file] = select(*this, slab, size);
  if (H5Tget_class(type) == H5T_INTEGER && H5Tget_class(type_of(*this).id()) == H5T_BITFIELD)
    type = bit_field_like(type);
  check(H5Dread(id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, data), action);
}

void Dataset::write_as(hid_t type, const void* data, std::size_t size, const Slab& slab) const {
  const std::string action = "write " + name();
  const auto [in_memory, in_file] = select(*this, slab, size);
  check(H5Dwrite(id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, data), action);
}

std::vector<std::string> Dataset::read_texts() const {
  std::vector<char*> allocated(points_in(space_of(extents())));
  if (allocated.empty()) return {};
  read_as(text_type(H5T_VARIABLE, H5T_CSET_UTF8).id(), static_cast<void*>(allocated.data()), allocated.size(),
          {});
  std::vector<std::string> texts(allocated.size());
  std::ranges::transform(allocated, texts.begin(), take_text);
  return texts;
}

void Dataset::make_scale(const std::string& name) const {
  check(H5DSset_scale(id(), name.c_str()), "make the scale " + name);
}

void Dataset::attach_scale(unsigned axis, const Dataset& scale) const {
  check(H5DSattach_scale(id(), scale.id(), axis), "attach a scale");
}

bool Group::contains(const std::string& path) const { return H5Lexists(id(), path.c_str(), H5P_DEFAULT) > 0; }

std::vector<std::string> Group::dataset_paths() const {
  std::vector<std::string> paths;
  const auto collect = [](hid_t group, const char* path, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type != H5L_TYPE_HARD) return 0;
    const hid_t object = H5Oopen(group, path, H5P_DEFAULT);
    if (H5Iget_type(object) == H5I_DATASET) static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    return H5Oclose(object);
  };
  check(H5Lvisit(id(), H5_INDEX_NAME, H5_ITER_INC, collect, &paths), "list the datasets");
  return paths;
}

Dataset Group::dataset(const std::string& path) const {
  return Dataset({H5Dopen2(id(), path.c_str(), H5P_DEFAULT), "open the dataset " + path});
}

Group Group::create_group(const std::string& name) const {
  return Group({H5Gcreate2(id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT), "create " + name});
}

Dataset Group::create_dataset(const std::string& name, hid_t type, const Extents& extents) const {
  const std::string action = "create " + name;
  const Handle space = space_of(extents);
  const Handle properties(H5Pcreate(H5P_DATASET_CREATE), action);
  // With no time stamps, equal results are equal files.
  check(H5Pset_obj_track_times(properties.id(), false), action);
  check(H5Pset_alloc_time(properties.id(), H5D_ALLOC_TIME_EARLY), action);
  return Dataset(
      {H5Dcreate2(id(), name.c_str(), type, space.id(), H5P_DEFAULT, properties.id(), H5P_DEFAULT), action});
}

Dataset Group::create_texts(const std::string& name, const std::vector<std::string>& texts) const {
  const Handle type = text_type(H5T_VARIABLE, H5T_CSET_UTF8);
  Dataset dataset = create_dataset(name, type.id(), {texts.size()});
  std::vector<const char*> data(texts.size());
  std::ranges::transform(texts, data.begin(), [](const std::string& text) { return text.c_str(); });
  if (!data.empty()) dataset.write_as(type.id(), static_cast<const void*>(data.data()), data.size(), {});
  return dataset;
}

void Group::link(const std::string& name, const Object& target) const {
  check(H5Olink(target.id(), id(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), "link " + name);
}

File File::open(const std::filesystem::path& path) {
  start_library();
  return File({H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), "open " + path.string()});
}

File File::create(const std::filesystem::path& path) {
  start_library();
  const std::string action = "create " + path.string();
  return File({H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access_for_writing(action).id()), action});
}

File File::reopen(const std::filesystem::path& path, const Ranks& ranks) {
  start_library();
  const std::string action = "open " + path.string() + " for writing";
  const Handle access = access_for_writing(action);
#ifdef H5_HAVE_PARALLEL
  if (ranks.size() > 1)
    check(H5Pset_fapl_mpio(access.id(), MPI_Comm_f2c(ranks.communicator()), MPI_INFO_NULL), action);
#endif
  return File({H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()), action}, ranks.size() > 1);
}

File::~File() {
  if (shared_) handle_.release();
}

void File::close() {
  // A flush through MPI would wait for the disk.
  if (!shared_) check(H5Fflush(id(), H5F_SCOPE_LOCAL), "finish the file");
  check(H5Fclose(handle_.release()), "close the file");
}

}  // namespace voltgrid::hdf5
