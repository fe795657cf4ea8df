#pragma once

#include <cstddef>
#include <string>

namespace voltgrid::grid {

/// Bytes that this process can still take: the least of what the machine, its cgroup and its
/// address-space limit leave.
std::size_t free_host_memory();

/// Throws a std::runtime_error that gives both figures if `what` needs more than is `free` in `where`.
void require_memory(const std::string& what, std::size_t need, std::size_t free, const std::string& where);

/// Asks for huge pages under a large block that nothing has touched yet: faulting in small ones can take
/// longer than a solve.
void prefer_huge_pages(void* data, std::size_t bytes);

}  // namespace voltgrid::grid
