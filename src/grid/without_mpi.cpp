// In a build without MPI a process is always alone, so there is nobody to send to or wait for.
#include <cstring>

#include "grid/messages.hpp"
#include "grid/world.hpp"
#include "voltgrid/error.hpp"

namespace voltgrid {

Ranks::Ranks(int /*communicator*/) { throw InputError("this voltgrid was built without MPI (VOLTGRID_MPI)"); }

namespace grid {

void send_and_receive(const Ranks& /*ranks*/, std::span<const Message> /*out*/,
                      std::span<const Message> /*in*/) {}
void gather_bytes(const Ranks& /*ranks*/, const void* own, std::span<const std::size_t> sizes, void* all) {
  std::memcpy(all, own, sizes.front());
}
void add_up(const Ranks& /*ranks*/, std::span<double> /*values*/) {}
void wait_for_all(const Ranks& /*ranks*/) {}
bool mpi_reaches_gpu_memory() { return false; }

const World& world() {
  static const World alone;
  return alone;
}

int leave_world(int status, const std::function<void()>& explain) {
  if (status != 0) explain();
  return status;
}

}  // namespace grid
}  // namespace voltgrid
