#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/run/document.hpp"

namespace voltgrid::io {

inline constexpr std::size_t max_sweep_points = 1'000'000;

/// Every combination of the values under a document's `sweep`. The last key changes fastest.
class Sweep {
 public:
  /// A missing or empty `sweep`, or a key that the run file cannot have, is an InputError. A bad value is
  /// found only when its point is validated, so that it does not cost the others.
  explicit Sweep(const Document& document);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// As written.
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  [[nodiscard]] const Json& value(std::size_t point, std::size_t key) const;
  /// The document with this point's values in place, and no `sweep`.
  [[nodiscard]] Document document(std::size_t point) const;

  /// If the points differ only in electrodes' voltages and charges: those electrodes' positions, ascending.
  [[nodiscard]] const std::optional<std::vector<std::size_t>>& only_electrodes() const { return electrodes_; }

 private:
  Document whole_, base_;
  std::vector<std::string> keys_;
  std::size_t size_ = 1;
  std::optional<std::vector<std::size_t>> electrodes_;
};

}  // namespace voltgrid::io
