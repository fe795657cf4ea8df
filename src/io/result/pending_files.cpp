#include "io/result/pending_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <system_error>
#include <utility>

#include "voltgrid/error.hpp"

namespace voltgrid::io {
namespace {

namespace fs = std::filesystem;

// All that the signal handler touches.
std::array<std::atomic<const char*>, 32> temporaries{};
std::atomic<bool> committing{false};
std::atomic<int> deferred_signal{0};

void clean_up_and_end(int signal) {
  deferred_signal = signal;
  if (committing) return;
  for (const auto& temporary : temporaries)
    if (const char* path = temporary) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::atomic<const char*>* remove_on_signal(const char* path) {
  for (auto& place : temporaries)
    if (const char* empty = nullptr; place.compare_exchange_strong(empty, path)) return &place;
  return nullptr;
}

struct SignalsDeferred {
  SignalsDeferred() { committing = true; }
  ~SignalsDeferred() {
    committing = false;
    if (const int signal = deferred_signal) clean_up_and_end(signal);
  }
};

[[noreturn]] void refuse(const fs::path& path, const std::string& reason) {
  throw InputError("cannot write " + path.string() + ": " + reason);
}

[[noreturn]] void fail(const fs::path& path, int error) {
  if (error == ENOENT) refuse(path, "its folder does not exist");
  for (const int paths_fault : {EACCES, EPERM, EROFS, ENOTDIR, ENAMETOOLONG, ELOOP})
    if (error == paths_fault) refuse(path, std::generic_category().message(error));
  throw std::system_error(error, std::generic_category(), "cannot write " + path.string());
}

bool still_names(const fs::path& path, int descriptor) {
  struct stat named = {};
  struct stat opened = {};
  return lstat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_ino == opened.st_ino;
}

/// A writer locks its temporary for as long as it lives, so one that can be locked was left by a kill.
void remove_if_abandoned(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && still_names(path, descriptor)) unlink(path.c_str());
  close(descriptor);
}

/// Returns -1, with errno at EEXIST if another writer has the name.
int claim(const fs::path& path) {
  remove_if_abandoned(path);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return -1;
  const bool contested = flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!contested && still_names(path, descriptor)) return descriptor;
  close(descriptor);
  errno = EEXIST;
  return -1;
}

/// Through symbolic links, so that a link to a result stays one.
fs::path resolved(const fs::path& path) {
  if (!path.has_filename()) refuse(path, "give a file's name");
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail(path, error.value());
  return target;
}

}  // namespace

PendingFile::PendingFile(fs::path path) : path_(std::move(path)), target_(resolved(path_)) {
  struct stat earlier = {};
  const bool replaces = stat(target_.c_str(), &earlier) == 0;
  if (replaces && !S_ISREG(earlier.st_mode))
    refuse(path_, S_ISDIR(earlier.st_mode) ? "it is a folder" : "it is not an ordinary file");
  if (replaces ? access(target_.c_str(), W_OK) != 0 : errno != ENOENT) fail(path_, errno);

  constexpr std::size_t longest_stem = 200;  // Leaves room for the suffix in a name of 255 bytes.
  const std::string stem = target_.filename().string().substr(0, longest_stem);
  for (int attempt = 0; descriptor_ < 0; ++attempt) {
    temporary_ = target_.parent_path() / fmt::format(".{}.partial{}", stem, attempt);
    descriptor_ = claim(temporary_);
    if (descriptor_ < 0 && errno != EEXIST) fail(path_, errno);
  }
  registration_ = remove_on_signal(temporary_.c_str());
  if (replaces) fchmod(descriptor_, (earlier.st_mode & 0777) | S_IRUSR | S_IWUSR);
}

PendingFile::~PendingFile() {
  if (descriptor_ < 0) return;
  unlink(temporary_.c_str());
  forget();
}

void PendingFile::forget() {
  if (registration_ != nullptr) *registration_ = nullptr;
  close(std::exchange(descriptor_, -1));
}

void PendingFile::require_space(std::uintmax_t bytes) const {
  std::error_code unknown;
  const fs::space_info space = fs::space(temporary_, unknown);
  // Some network file systems report no size at all.
  if (!unknown && space.capacity > 0 && space.available < bytes)
    throw std::runtime_error(fmt::format("not enough disk space: {} needs {:.1f} MB, and {:.1f} MB are free",
                                         path_.string(), static_cast<double>(bytes) / 1e6,
                                         static_cast<double>(space.available) / 1e6));
}

void PendingFile::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(path_, errno);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  // A network file system reports a full disk only on closing.
  if (close(dup(descriptor_)) != 0) fail(path_, errno);
}

const PendingFile& PendingFiles::add(const fs::path& path) {
  std::error_code absent;
  for (const fs::path& input : inputs_)
    if (fs::equivalent(input, path, absent))
      refuse(path, "it is the input " + input.string() + "; give the output another name");
  const fs::path target = resolved(path);
  for (const PendingFile& file : files_)
    if (file.target_ == target) refuse(path, "two outputs have this name");
  return files_.emplace_back(path);
}

void PendingFiles::commit() {
  const SignalsDeferred deferred;
  for (PendingFile& file : files_) {
    if (std::rename(file.temporary_.c_str(), file.target_.c_str()) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write " + file.path_.string());
    file.forget();
  }
}

std::vector<fs::path> PendingFiles::paths() const {
  std::vector<fs::path> paths;
  for (const PendingFile& file : files_) paths.push_back(file.path());
  return paths;
}

void clean_up_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU})
    if (std::signal(signal, clean_up_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace voltgrid::io
