#include "core/base/simd.hpp"

#include <hwy/targets.h>

#include "core/base/strings.hpp"

// Highway 1.0.3 calls this from a static initializer, to calibrate its benchmark timer for 4 ms.
// Nothing here uses that timer, and the executable's definition takes precedence over the
// library's.
namespace hwy::platform {
uint64_t TimerResolution() {  // NOLINT(readability-identifier-naming)
  return 1;
}
}  // namespace hwy::platform

namespace animate {
namespace {

// Cached, because the query omits targets once they are disabled.
const std::vector<int64_t>& get_supported_targets() {
  static const std::vector<int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> list_simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : get_supported_targets()) {
    names.push_back(to_lowercase(hwy::TargetName(target)));
  }
  return names;
}

void select_simd_target(std::string_view name) {
  const auto names = list_simd_targets();
  const std::vector<std::string_view> choices(names.begin(), names.end());
  // Wider targets have lower bits, so this disables all that are preferred to the selected one.
  hwy::DisableTargets(get_supported_targets()[parse_choice_index(name, choices)] - 1);
}

}  // namespace animate
