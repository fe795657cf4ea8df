#include "cli/outcome.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grid/messages.hpp"

namespace voltgrid::cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, point, status, summary, remark)

std::vector<Outcome> joined(const Ranks& ranks, const std::vector<Outcome>& own) {
  // CBOR takes any bytes in a text, and a list is its items between two marks.
  std::vector<std::uint8_t> bytes;
  if (ranks.rank() == 0) bytes.push_back(0x9f);
  for (const Outcome& outcome : own) nlohmann::json::to_cbor(outcome, bytes);
  bytes = grid::joined(ranks, std::move(bytes));
  bytes.push_back(0xff);
  auto all = nlohmann::json::from_cbor(bytes).get<std::vector<Outcome>>();
  std::ranges::sort(all, {}, &Outcome::point);
  return all;
}

}  // namespace voltgrid::cli
