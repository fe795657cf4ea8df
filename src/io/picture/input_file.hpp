#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace voltgrid::io {

/// A file that the user named, open for reading. Any failure is an InputError.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }

  /// The next bytes: fewer than `most` only at the end.
  [[nodiscard]] std::string read(std::size_t most) const;

  /// Throws "cannot read FILE: reason".
  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> stream_;
};

}  // namespace voltgrid::io
