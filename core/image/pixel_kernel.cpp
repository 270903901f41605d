#include "core/image/pixel_kernel.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/image/pixel_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// Calls kernel(tag, index) for each full SIMD vector of bytes, then for each remaining byte.
template <class Kernel>
HWY_INLINE void for_each_vector(size_t count, const Kernel& kernel) {
  const hn::ScalableTag<uint8_t> byte_tag;
  size_t i = 0;
  for (; i + hn::Lanes(byte_tag) <= count; i += hn::Lanes(byte_tag)) kernel(byte_tag, i);
  for (; i < count; ++i) kernel(hn::CappedTag<uint8_t, 1>(), i);
}

void convert_rgba_to_rgb(std::span<const Rgba8> pixels, uint8_t* rgb) {
  // Packs the bytes in each 128-bit block, and then the blocks' 32-bit lanes.
  alignas(16) static constexpr std::array<uint8_t, 16> byte_indices{0, 1, 2,  4,  5,  6,
                                                                    8, 9, 10, 12, 13, 14};
  static constexpr std::array<int32_t, max_lane_count> lane_indices{0, 1, 2,  4,  5,  6,
                                                                    8, 9, 10, 12, 13, 14};
  const hn::Repartition<uint8_t, FloatTag> byte_tag;
  const auto byte_table = hn::LoadDup128(byte_tag, byte_indices.data());
  const auto lane_table = hn::IndicesFromVec(
      int_tag, hn::Min(hn::LoadU(int_tag, lane_indices.data()), hn::Set(int_tag, lane_count - 1)));
  size_t i = 0;
  // The last quarter of each store is overwritten by the next.
  for (; 3 * i + 4 * lane_count <= 3 * pixels.size(); i += lane_count) {
    const auto blocks = hn::TableLookupBytes(hn::LoadU(byte_tag, &pixels[i].r), byte_table);
    const auto packed = hn::TableLookupLanes(hn::BitCast(int_tag, blocks), lane_table);
    hn::StoreU(hn::BitCast(byte_tag, packed), byte_tag, rgb + 3 * i);
  }
  for (; i < pixels.size(); ++i) std::memcpy(rgb + 3 * i, &pixels[i], 3);
}

void expand_to_rgba(const uint8_t* samples, int channel_count, std::span<Rgba8> pixels) {
  for_each_vector(pixels.size(), [&](auto byte_tag, size_t i) HWY_ATTR {
    auto red = hn::LoadU(byte_tag, samples + i);
    auto green = red;
    auto blue = red;
    if (channel_count == 3) hn::LoadInterleaved3(byte_tag, samples + 3 * i, red, green, blue);
    hn::StoreInterleaved4(red, green, blue, hn::Set(byte_tag, 255), byte_tag, &pixels[i].r);
  });
}

void compute_pixel_differences(const Rgba8* first, const Rgba8* second,
                               std::span<uint8_t> differences) {
  for_each_vector(differences.size(), [&](auto byte_tag, size_t i) HWY_ATTR {
    // Equal pixels are the common case, and need no deinterleaving.
    auto changed_bits = hn::Zero(byte_tag);
    for (size_t offset = 0; offset < 4 * hn::Lanes(byte_tag); offset += hn::Lanes(byte_tag)) {
      changed_bits = hn::Or(changed_bits, hn::Xor(hn::LoadU(byte_tag, &first[i].r + offset),
                                                  hn::LoadU(byte_tag, &second[i].r + offset)));
    }
    if (hn::AllTrue(byte_tag, hn::Eq(changed_bits, hn::Zero(byte_tag)))) {
      return hn::StoreU(changed_bits, byte_tag, &differences[i]);
    }
    std::array<hn::Vec<decltype(byte_tag)>, 4> a;
    std::array<hn::Vec<decltype(byte_tag)>, 4> b;
    hn::LoadInterleaved4(byte_tag, &first[i].r, a[0], a[1], a[2], a[3]);
    hn::LoadInterleaved4(byte_tag, &second[i].r, b[0], b[1], b[2], b[3]);
    auto color_difference = hn::Zero(byte_tag);
    for (int c = 0; c < 3; ++c) {
      color_difference =
          hn::Max(color_difference, hn::Sub(hn::Max(a[c], b[c]), hn::Min(a[c], b[c])));
    }
    const auto is_transparent = hn::Eq(hn::Min(a[3], b[3]), hn::Zero(byte_tag));
    hn::StoreU(hn::Max(hn::IfThenZeroElse(is_transparent, color_difference),
                       hn::Sub(hn::Max(a[3], b[3]), hn::Min(a[3], b[3]))),
               byte_tag, &differences[i]);
  });
}

// A scalar loop that the compiler auto-vectorizes for each target.
DifferenceStats reduce_differences(std::span<const uint8_t> differences,
                                   uint8_t max_channel_difference) {
  // 256 bytes cannot overflow a 16-bit sum, which packs 4 times as many lanes as a 64-bit one.
  constexpr size_t block_size = 256;
  DifferenceStats stats;
  for (size_t first = 0; first < differences.size(); first += block_size) {
    uint16_t differing_count = 0;
    uint16_t sum = 0;
    uint8_t max_difference = stats.max_difference;
    for (const uint8_t difference :
         differences.subspan(first, std::min(block_size, differences.size() - first))) {
      differing_count += difference > max_channel_difference ? 1 : 0;
      sum += difference;
      max_difference = std::max(max_difference, difference);
    }
    stats = {stats.differing_pixel_count + differing_count, stats.sum + sum, max_difference};
  }
  return stats;
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(convert_rgba_to_rgb);
HWY_EXPORT(expand_to_rgba);
HWY_EXPORT(compute_pixel_differences);
HWY_EXPORT(reduce_differences);

void expand_to_rgba(const uint8_t* samples, int channel_count, std::span<Rgba8> pixels) {
  HWY_DYNAMIC_DISPATCH(expand_to_rgba)(samples, channel_count, pixels);
}

DifferenceStats reduce_differences(std::span<const uint8_t> differences,
                                   uint8_t max_channel_difference) {
  return HWY_DYNAMIC_DISPATCH(reduce_differences)(differences, max_channel_difference);
}

void convert_rgba_to_rgb(std::span<const Rgba8> pixels, uint8_t* rgb) {
  HWY_DYNAMIC_DISPATCH(convert_rgba_to_rgb)(pixels, rgb);
}

void compute_pixel_differences(const Rgba8* first, const Rgba8* second,
                               std::span<uint8_t> differences) {
  HWY_DYNAMIC_DISPATCH(compute_pixel_differences)(first, second, differences);
}

}  // namespace animate
#endif
