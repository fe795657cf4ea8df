#pragma once

#include <stdexcept>

namespace voltgrid {

/// The problem or its settings cannot be solved as given. The message names the cause.
/// Every other failure (memory, disk, device) is another std::exception.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace voltgrid
