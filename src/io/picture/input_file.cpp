#include "io/picture/input_file.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "voltgrid/error.hpp"

namespace voltgrid::io {

InputFile::InputFile(std::filesystem::path path)
    : path_(std::move(path)), stream_(std::fopen(path_.c_str(), "rb")) {
  if (!stream_) refuse(std::strerror(errno));
}

std::string InputFile::read(std::size_t most) const {
  std::string bytes;
  std::array<char, 4096> block{};
  while (bytes.size() < most && std::feof(stream()) == 0) {
    bytes.append(block.data(),
                 std::fread(block.data(), 1, std::min(block.size(), most - bytes.size()), stream()));
    if (std::ferror(stream()) != 0) refuse(std::strerror(errno));
  }
  return bytes;
}

void InputFile::refuse(const std::string& reason) const {
  throw InputError("cannot read " + path_.string() + ": " + reason);
}

}  // namespace voltgrid::io
