#pragma once

#include <sys/mman.h>

#include "core/base/simd.hpp"

namespace animate {

// For megabytes that are accessed at random. Huge pages save page faults and TLB misses.
template <class T>
struct HugePageAllocator {
  using value_type = T;
  static constexpr size_t page_size = 2 << 20;

  HugePageAllocator() = default;
  template <class Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(size_t count) {
    const size_t byte_count = round_up(count * sizeof(T), page_size);
    void* memory = operator new(byte_count, std::align_val_t{page_size});
    madvise(memory, byte_count, MADV_HUGEPAGE);  // only a hint
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t /*count*/) {
    operator delete(memory, std::align_val_t{page_size});
  }
  bool operator==(const HugePageAllocator&) const = default;
};

}  // namespace animate
