#pragma once

#include <new>
#include <string>
#include <string_view>
#include <vector>

namespace animate {

// SIMD kernel data is padded to a multiple of this many floats. Every target's lane count divides
// it.
inline constexpr size_t max_lane_count = 16;

constexpr size_t round_up(size_t count, size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}
  T* allocate(size_t count) { return static_cast<T*>(operator new(count * sizeof(T), alignment)); }
  void deallocate(T* memory, size_t /*count*/) { operator delete(memory, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

using AlignedFloats = std::vector<float, CacheLineAllocator<float>>;

// The SIMD targets that are both compiled in and supported by the CPU, in order of preference.
std::vector<std::string> list_simd_targets();

// Makes every kernel use one of list_simd_targets(). Throws UnlocatedInputError for any other name.
void select_simd_target(std::string_view name);

}  // namespace animate
