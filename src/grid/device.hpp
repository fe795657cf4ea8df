#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace voltgrid::grid {

struct Hardware {
  std::optional<int> device;
  std::optional<int> threads;
};

/// Keeps Kokkos initialised; one per process. Takes Kokkos's own flags (--kokkos-...) out of the
/// arguments. A device that does not exist is an InputError.
class Runtime {
 public:
  Runtime(int& argc, char** argv, const Hardware& hardware = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  Runtime(Runtime&&) = delete;
  Runtime& operator=(Runtime&&) = delete;
  ~Runtime();
};

struct DeviceInfo {
  std::string backend;  ///< "OpenMP", "Cuda" or "HIP"
  std::string name;     ///< The GPU's or the processor's model.
  std::string driver;   ///< Empty on a CPU.
  std::string compiler;
  std::string kokkos_version;
  int threads = 0;  ///< On the host.
  bool is_gpu = false;
};

/// Needs a Runtime.
DeviceInfo device_info();

/// Waits for the device, and throws if it reports an error. Needs a Runtime.
void synchronize();

/// Bytes that can still be allocated where the solver runs. Needs a Runtime.
std::size_t free_device_memory();

}  // namespace voltgrid::grid
