#include "core/base/limits.hpp"

#include "core/base/error.hpp"

namespace animate {

void Limit::check_value(double value) const {
  if (value <= static_cast<double>(max_value)) return;
  throw UnlocatedInputError(
      std::format("{:.15g} exceeds the maximum of {} {}", value, max_value, description));
}

}  // namespace animate
