#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "grid/messages.hpp"
#include "grid/world.hpp"

namespace voltgrid::grid {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Starting MPI without a launcher takes longer than most solves.
bool is_launched() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"})
    if (const char* value = std::getenv(size)) return std::string_view(value) != "1";
  return std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr;
}

struct Seat {
  std::array<char, MPI_MAX_PROCESSOR_NAME> node{};
  cpu_set_t cores{};
};

World join() {
  if (!is_launched()) return {};
  int provided = 0, length = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  World world{Ranks(MPI_Comm_c2f(MPI_COMM_WORLD)), 0, {}};

  Seat own;
  MPI_Get_processor_name(own.node.data(), &length);
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  int rivals = 0;
  for (Seat& other : one_from_each(world.ranks, own)) {
    if (other.node != own.node) continue;
    ++world.on_this_node;
    CPU_AND(&other.cores, &other.cores, &own.cores);
    rivals += CPU_COUNT(&other.cores) > 0 ? 1 : 0;
  }
  world.cores = std::max(CPU_COUNT(&own.cores) / std::max(rivals, 1), 1);
  return world;
}

/// Asks until the answer is yes or the time is up. MPI's own waiting would keep a core busy.
template <class Question>
bool comes_true(const Question& question, Clock::duration patience) {
  for (const auto start = Clock::now(); !question(); std::this_thread::sleep_for(200us))
    if (Clock::now() - start > patience) return false;
  return true;
}

/// A rank that fails first tells all the others. If several do so at once, the lowest wins.
bool is_first_to_fail(const Ranks& ranks) {
  const auto has_heard_from = [](int source) {
    int heard = 0;
    MPI_Iprobe(source, 0, MPI_COMM_WORLD, &heard, MPI_STATUS_IGNORE);
    return heard != 0;
  };
  if (comes_true([&] { return has_heard_from(MPI_ANY_SOURCE); }, 1ms)) return false;
  std::vector<MPI_Request> requests(ranks.size(), MPI_REQUEST_NULL);
  for (int other = 0; other < ranks.size(); ++other)
    if (other != ranks.rank()) MPI_Isend(nullptr, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD, &requests[other]);
  return !comes_true(
      [&] {
        for (int lower = 0; lower < ranks.rank(); ++lower)
          if (has_heard_from(lower)) return true;
        return false;
      },
      ranks.rank() == 0 ? 0ms : 300ms);
}

}  // namespace

const World& world() {
  // Never destroyed: freeing its communicator would need the other ranks, which may have failed.
  static const World* const joined = new World(join());
  return *joined;
}

int leave_world(int status, const std::function<void()>& explain) {
  const bool speaks = status != 0 && (!world().cores || is_first_to_fail(world().ranks));
  if (speaks) explain();
  if (!world().cores) return status;

  int agreed = speaks ? status : 0;
  std::vector<MPI_Request> request(1);
  MPI_Iallreduce(MPI_IN_PLACE, &agreed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, request.data());
  const auto all_have_come = [&] {
    int done = 0;
    MPI_Test(request.data(), &done, MPI_STATUS_IGNORE);
    return done != 0;
  };
  if (!comes_true(all_have_come, speaks ? 1s : Clock::duration::max())) MPI_Abort(MPI_COMM_WORLD, status);
  // After a failure, MPI_Finalize could wait for messages and files that were abandoned.
  if (agreed == 0) MPI_Finalize();
  return agreed;
}

}  // namespace voltgrid::grid
