#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string_view>

#include "grid/device.hpp"
#include "grid/messages.hpp"

namespace voltgrid {
namespace {

MPI_Comm communicator_of(const Ranks& ranks) { return MPI_Comm_f2c(ranks.communicator()); }

int as_count(std::size_t size) {
  if (size > std::numeric_limits<int>::max())
    throw std::runtime_error("a message between ranks exceeds MPI's limit of 2 GB");
  return static_cast<int>(size);
}

std::string_view setting_of(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Open MPI 4 says that it supports CUDA if it was built to, even where its settings have turned that off.
[[maybe_unused]] bool is_turned_off(const char* setting) {
  int provided = 0, index = 0, count = 0, value = 1;
  MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided);
  if (MPI_T_cvar_handle handle{}; MPI_T_cvar_get_index(setting, &index) == MPI_SUCCESS &&
                                  MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS) {
    value = 0;  // It may fill only one byte.
    MPI_T_cvar_read(handle, &value);
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return value == 0;
}

bool ask_about_gpu_memory() {
  [[maybe_unused]] const std::string backend = grid::device_info().backend;
#ifdef MPIX_CUDA_AWARE_SUPPORT
  if (backend == "Cuda")
    return MPIX_Query_cuda_support() != 0 && (OMPI_MAJOR_VERSION > 4 || !is_turned_off("opal_cuda_support"));
#endif
#ifdef MPIX_ROCM_AWARE_SUPPORT
  if (backend == "HIP") return MPIX_Query_rocm_support() != 0;
#endif
#ifdef CRAY_MPICH_VERSION
  return setting_of("MPICH_GPU_SUPPORT_ENABLED") == "1";
#else
  return false;
#endif
}

struct Duplicate {
  explicit Duplicate(MPI_Comm original) {
    MPI_Comm_dup(original, &communicator);
    // No call's status is looked at.
    MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);
    handle = MPI_Comm_c2f(communicator);
  }
  Duplicate(const Duplicate&) = delete;
  Duplicate& operator=(const Duplicate&) = delete;
  Duplicate(Duplicate&&) = delete;
  Duplicate& operator=(Duplicate&&) = delete;
  ~Duplicate() {
    int ended = 0;
    MPI_Finalized(&ended);
    if (ended == 0) MPI_Comm_free(&communicator);
  }

  MPI_Comm communicator = MPI_COMM_NULL;
  int handle = 0;
};

}  // namespace

Ranks::Ranks(int communicator) {
  const auto duplicate = std::make_shared<Duplicate>(MPI_Comm_f2c(communicator));
  MPI_Comm_rank(duplicate->communicator, &rank_);
  MPI_Comm_size(duplicate->communicator, &size_);
  communicator_ = {duplicate, &duplicate->handle};
}

void grid::send_and_receive(const Ranks& ranks, std::span<const Message> out, std::span<const Message> in) {
  std::vector<MPI_Request> requests;
  requests.reserve(out.size() + in.size());
  for (const auto& [peer, tag, data, bytes] : in)
    MPI_Irecv(data, as_count(bytes), MPI_BYTE, peer, tag, communicator_of(ranks), &requests.emplace_back());
  for (const auto& [peer, tag, data, bytes] : out)
    MPI_Isend(data, as_count(bytes), MPI_BYTE, peer, tag, communicator_of(ranks), &requests.emplace_back());
  if (!requests.empty()) MPI_Waitall(as_count(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

void grid::gather_bytes(const Ranks& ranks, const void* own, std::span<const std::size_t> sizes, void* all) {
  std::vector<int> counts, starts{0};
  for (const std::size_t size : sizes) {
    counts.push_back(as_count(size));
    starts.push_back(as_count(starts.back() + size));
  }
  MPI_Allgatherv(own, counts[ranks.rank()], MPI_BYTE, all, counts.data(), starts.data(), MPI_BYTE,
                 communicator_of(ranks));
}

void grid::add_up(const Ranks& ranks, std::span<double> values) {
  if (ranks.size() > 1 && !values.empty())
    MPI_Allreduce(MPI_IN_PLACE, values.data(), as_count(values.size()), MPI_DOUBLE, MPI_SUM,
                  communicator_of(ranks));
}

void grid::wait_for_all(const Ranks& ranks) {
  if (ranks.size() > 1) MPI_Barrier(communicator_of(ranks));
}

bool grid::mpi_reaches_gpu_memory() {
  static const bool reaches =
      setting_of("VOLTGRID_GPU_MPI").empty() ? ask_about_gpu_memory() : setting_of("VOLTGRID_GPU_MPI") == "1";
  return reaches;
}

}  // namespace voltgrid
