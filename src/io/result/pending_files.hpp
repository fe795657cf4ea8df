#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <list>
#include <string_view>
#include <vector>

namespace voltgrid::io {

/// An output that grows under a temporary name in its own folder, and is removed unless it is committed.
class PendingFile {
 public:
  /// A path that cannot be written is an InputError.
  explicit PendingFile(std::filesystem::path path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  PendingFile(PendingFile&&) = delete;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  /// As the user gave it.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// For a library that opens its files itself.
  [[nodiscard]] const std::filesystem::path& temporary() const { return temporary_; }

  /// Throws, with both figures, if the disk has less room than this.
  void require_space(std::uintmax_t bytes) const;
  /// Appends.
  void write(std::string_view bytes) const;

 private:
  friend class PendingFiles;
  void forget();

  std::filesystem::path path_, target_, temporary_;
  int descriptor_ = -1;
  std::atomic<const char*>* registration_ = nullptr;
};

/// The outputs of one job. Earlier files of their names stay as they are until commit().
class PendingFiles {
 public:
  explicit PendingFiles(std::vector<std::filesystem::path> inputs = {}) : inputs_(std::move(inputs)) {}

  /// A path that is an input, or an output already, is an InputError.
  const PendingFile& add(const std::filesystem::path& path);
  /// Gives every file its name. An interrupt waits until all have theirs.
  void commit();

  [[nodiscard]] std::vector<std::filesystem::path> paths() const;

 private:
  std::vector<std::filesystem::path> inputs_;
  std::list<PendingFile> files_;
};

/// From now on, a signal that ends the process removes the pending files first, and a limit on file size is
/// an error like a full disk.
void clean_up_on_signals();

}  // namespace voltgrid::io
