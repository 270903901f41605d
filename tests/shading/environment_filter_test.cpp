#include "core/render/environment_filter.hpp"

#include "core/scene/environment.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("PrefilteredEnvironment has the same bits on every SIMD target and thread count") {
  const PrefilteredEnvironment expected(*get_studio_environment());
  const auto check_atlas = [&] {
    const bool is_equal =
        PrefilteredEnvironment(*get_studio_environment()).atlas->texels == expected.atlas->texels;
    CHECK(is_equal);
  };
  for_each_simd_target([&](const std::string& /*target*/) { check_atlas(); });
  run_with_thread_count(1, check_atlas);
}

}  // namespace
}  // namespace animate
