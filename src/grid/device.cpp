#include "grid/device.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "grid/host_memory.hpp"
#include "grid/space.hpp"
#include "grid/world.hpp"
#include "voltgrid/error.hpp"

// The two vendors' runtimes differ only in a prefix.
#if defined(KOKKOS_ENABLE_CUDA)
#define VOLTGRID_API(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define VOLTGRID_API(name) hip##name
#endif

namespace voltgrid::grid {
namespace {

#ifdef VOLTGRID_GPU

void check(VOLTGRID_API(Error_t) status, const std::string& what) {
  if (status != VOLTGRID_API(Success))
    throw std::runtime_error(what + ": " + VOLTGRID_API(GetErrorString)(status));
}

int device_count() {
  int count = 0;
  check(VOLTGRID_API(GetDeviceCount)(&count),
        std::string("this program was built for ") + Space::name() + " and finds no GPU");
  return count;
}

std::string device_name() {
#if defined(KOKKOS_ENABLE_CUDA)
  return Space().cuda_device_prop().name;
#else
  return Space::hip_device_prop().name;
#endif
}

std::string driver_version() {
  int version = 0;
  check(VOLTGRID_API(DriverGetVersion)(&version), "reading the driver's version");
  return std::string(Space::name()) + " driver API " + std::to_string(version);
}

#else

int device_count() { return 1; }

std::string device_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);)
    if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos)
      return line.substr(colon + 2);
  return "unnamed processor";
}

std::string driver_version() { return {}; }

#endif

std::string compiler_name() {
#if defined(__NVCC__)
  return "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + '.' + std::to_string(__CUDACC_VER_MINOR__);
#elif defined(__clang__)
  return "clang " + std::to_string(__clang_major__) + '.' + std::to_string(__clang_minor__);
#else
  return "g++ " __VERSION__;
#endif
}

bool is_for_kokkos(std::string_view argument) { return argument.starts_with("--kokkos-"); }

}  // namespace

Runtime::Runtime(int& argc, char** argv, const Hardware& hardware) {
  // Kokkos aborts on a device that is not there.
  const int devices = device_count();
  if (hardware.device && (*hardware.device < 0 || *hardware.device >= devices))
    throw InputError("there is no device " + std::to_string(*hardware.device) + ": this " + Space::name() +
                     " build sees " + std::to_string(devices) + ", numbered from 0");
  constexpr int most_threads = 4096;
  if (hardware.threads && (*hardware.threads < 1 || *hardware.threads > most_threads))
    throw InputError("the number of threads must be from 1 to " + std::to_string(most_threads));

  std::vector<std::string> words{"voltgrid", "--kokkos-disable-warnings"};
  // Ranks that each took all the cores would crawl. Any choice of the user's comes later, and wins.
  if (world().cores && std::getenv("OMP_NUM_THREADS") == nullptr &&
      std::getenv("KOKKOS_NUM_THREADS") == nullptr)
    words.push_back("--kokkos-num-threads=" + std::to_string(*world().cores));
  std::copy_if(argv, argv + argc, std::back_inserter(words), is_for_kokkos);
  if (hardware.device) words.push_back("--kokkos-device-id=" + std::to_string(*hardware.device));
  if (hardware.threads) words.push_back("--kokkos-num-threads=" + std::to_string(*hardware.threads));
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  auto count = static_cast<int>(words.size());
  Kokkos::initialize(count, pointers.data());

  argc = static_cast<int>(std::remove_if(argv, argv + argc, is_for_kokkos) - argv);
}

Runtime::~Runtime() { Kokkos::finalize(); }

DeviceInfo device_info() {
  return {.backend = Space::name(),
          .name = device_name(),
          .driver = driver_version(),
          .compiler = compiler_name(),
          .kokkos_version = std::to_string(KOKKOS_VERSION_MAJOR) + '.' +
                            std::to_string(KOKKOS_VERSION_MINOR) + '.' + std::to_string(KOKKOS_VERSION_PATCH),
          .threads = Kokkos::DefaultHostExecutionSpace().concurrency(),
          .is_gpu = on_gpu};
}

void synchronize() {
  Kokkos::fence("voltgrid::grid::synchronize");
#ifdef VOLTGRID_GPU
  // A release build of Kokkos does not ask whether a kernel was launched at all.
  check(VOLTGRID_API(GetLastError)(), "the GPU reports an error");
#endif
}

std::size_t free_device_memory() {
#ifdef VOLTGRID_GPU
  std::size_t free = 0, total = 0;
  check(VOLTGRID_API(MemGetInfo)(&free, &total), "reading the GPU's free memory");
  return free;
#else
  return free_host_memory();
#endif
}

}  // namespace voltgrid::grid
