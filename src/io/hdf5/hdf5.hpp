#pragma once

#include <hdf5.h>

#include <cstddef>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "voltgrid/ranks.hpp"

/// The part of HDF5's C API that voltgrid uses. Call it from one thread at a time.
namespace voltgrid::hdf5 {

/// What was tried, and the library's innermost reason for failing.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Lengths of an array, slowest axis first. Empty for a scalar.
using Extents = std::vector<std::size_t>;

/// The block of a dataset that starts at `start` and is `count` long on each axis.
struct Slab {
  Extents start, count;
};

/// In a dataset [z,] y, x.
[[nodiscard]] Slab slab_of(const Block& block, int dimensions);

template <class T>
hid_t native_type() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8);
  constexpr bool is_signed = std::is_signed_v<T>;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 8 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
  if constexpr (sizeof(T) == 1) return is_signed ? H5T_NATIVE_INT8 : H5T_NATIVE_UINT8;
  if constexpr (sizeof(T) == 2) return is_signed ? H5T_NATIVE_INT16 : H5T_NATIVE_UINT16;
  if constexpr (sizeof(T) == 4) return is_signed ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT32;
  return is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  /// Throws an Error that starts with "cannot `action`" if `id` is a failure.
  Handle(hid_t id, const std::string& action);
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  [[nodiscard]] hid_t id() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// A group or a dataset: something with attributes.
class Object {
 public:
  explicit Object(Handle handle) : handle_(std::move(handle)) {}

  [[nodiscard]] hid_t id() const { return handle_.id(); }
  /// The path inside the file.
  [[nodiscard]] std::string name() const;

  [[nodiscard]] bool has_attribute(const std::string& name) const;
  [[nodiscard]] std::string text_attribute(const std::string& name) const;
  [[nodiscard]] std::vector<double> number_attribute(const std::string& name) const;

  /// UTF-8 of any length, which h5py reads as `str`.
  void set_text(const std::string& name, const std::string& text) const;
  /// Fixed-length ASCII, which VTK insists on.
  void set_ascii(const std::string& name, const std::string& text) const;
  template <class T>
  void set_number(const std::string& name, T value) const {
    set_attribute(name, native_type<T>(), {}, &value);
  }
  template <class T>
  void set_numbers(const std::string& name, const std::vector<T>& values) const {
    set_attribute(name, native_type<T>(), {values.size()}, values.data());
  }

 protected:
  Handle handle_;

 private:
  void set_attribute(const std::string& name, hid_t type, const Extents& extents, const void* data) const;
};

class Dataset : public Object {
 public:
  /// Booleans, enumerations and bit fields count as integers.
  enum class Kind { Integer, Real, Other };
  using Object::Object;

  [[nodiscard]] Extents extents() const;
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_signed() const;
  [[nodiscard]] std::size_t element_bytes() const;

  /// Converts to T, clamping what does not fit. With no slab, the whole dataset.
  template <class T>
  void read(std::span<T> values, const Slab& slab = {}) const {
    read_as(native_type<T>(), values.data(), values.size(), slab);
  }
  template <class T>
  void write(std::span<T> values, const Slab& slab = {}) const {
    write_as(native_type<std::remove_const_t<T>>(), values.data(), values.size(), slab);
  }
  [[nodiscard]] std::vector<std::string> read_texts() const;

  /// Makes this a dimension scale, which netCDF readers take for a coordinate.
  void make_scale(const std::string& name) const;
  void attach_scale(unsigned axis, const Dataset& scale) const;

 private:
  friend class Group;
  void read_as(hid_t type, void* data, std::size_t size, const Slab& slab) const;
  void write_as(hid_t type, const void* data, std::size_t size, const Slab& slab) const;
};

class Group : public Object {
 public:
  using Object::Object;

  [[nodiscard]] bool contains(const std::string& path) const;
  /// The paths of all datasets below this group, in alphabetical order.
  [[nodiscard]] std::vector<std::string> dataset_paths() const;
  [[nodiscard]] Dataset dataset(const std::string& path) const;

  [[nodiscard]] Group create_group(const std::string& name) const;
  /// Contiguous, given its room at once, and never filled: write all of it.
  template <class T>
  [[nodiscard]] Dataset create_dataset(const std::string& name, const Extents& extents) const {
    return create_dataset(name, native_type<T>(), extents);
  }
  [[nodiscard]] Dataset create_texts(const std::string& name, const std::vector<std::string>& texts) const;
  /// A hard link: a second name for the same data.
  void link(const std::string& name, const Object& target) const;

 private:
  [[nodiscard]] Dataset create_dataset(const std::string& name, hid_t type, const Extents& extents) const;
};

/// A file, as its root group.
class File : public Group {
 public:
  /// For reading.
  static File open(const std::filesystem::path& path);
  /// Truncates a file that exists.
  static File create(const std::filesystem::path& path);
  /// For writing. Several ranks make this call together, and may then only write to datasets that exist.
  static File reopen(const std::filesystem::path& path, const Ranks& ranks = {});

  File(File&&) = default;
  File& operator=(File&&) = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  /// Leaves a file of several ranks open, since the others may never come to close it.
  ~File();

  /// Reports a failure to write, which the destructor cannot. Destroy its groups and datasets first.
  void close();

 private:
  explicit File(Handle handle, bool shared = false) : Group(std::move(handle)), shared_(shared) {}

  bool shared_;
};

}  // namespace voltgrid::hdf5
