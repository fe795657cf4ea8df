#include "grid/host_memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <limits>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace voltgrid::grid {
namespace {

namespace fs = std::filesystem;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number after `key` in a file of the kernel's; with no key, its first word.
std::optional<std::size_t> number_in(const fs::path& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key;)
    if (!(file >> word)) return std::nullopt;
  std::size_t value = 0;
  if (!(file >> value)) return std::nullopt;
  return value;
}

std::size_t left(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

struct CgroupFiles {
  const char *marker, *root, *limit, *usage, *active_cache, *inactive_cache;
};

/// A limit on any ancestor binds too. File cache counts as used, but gives way.
std::size_t free_in_cgroup(const CgroupFiles& files) {
  std::size_t free = unlimited;
  std::ifstream membership("/proc/self/cgroup");
  for (std::string line; std::getline(membership, line);) {
    if (line.find(files.marker) == std::string::npos) continue;
    for (fs::path group = line.substr(line.find('/'));; group = group.parent_path()) {
      const fs::path folder = files.root / group.relative_path();
      if (const auto limit = number_in(folder / files.limit)) {
        const std::size_t cache = number_in(folder / "memory.stat", files.active_cache).value_or(0) +
                                  number_in(folder / "memory.stat", files.inactive_cache).value_or(0);
        free = std::min(free, left(*limit, left(number_in(folder / files.usage).value_or(0), cache)));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return free;
}

std::size_t free_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return left(limit.rlim_cur, number_in("/proc/self/status", "VmSize:").value_or(0) * 1024);
}

std::string in_words(std::size_t bytes) {
  const bool large = bytes >= 1'000'000'000;
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << static_cast<double>(bytes) / (large ? 1e9 : 1e6)
       << (large ? " GB" : " MB");
  return text.str();
}

}  // namespace

std::size_t free_host_memory() {
  const auto available = number_in("/proc/meminfo", "MemAvailable:");
  return std::min({available ? *available * 1024 : unlimited, free_address_space(),
                   free_in_cgroup({"0::/", "/sys/fs/cgroup", "memory.max", "memory.current", "active_file",
                                   "inactive_file"}),
                   free_in_cgroup({":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                   "memory.usage_in_bytes", "total_active_file", "total_inactive_file"})});
}

void require_memory(const std::string& what, std::size_t need, std::size_t free, const std::string& where) {
  if (need > free)
    throw std::runtime_error("not enough memory: " + what + " needs at least " + in_words(need) + ", and " +
                             in_words(free) + " are free on " + where);
}

void prefer_huge_pages(void* data, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, data, bytes) != nullptr) madvise(data, bytes / page * page, MADV_HUGEPAGE);
}

}  // namespace voltgrid::grid
