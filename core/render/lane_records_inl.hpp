// Moves data between SIMD lanes and scalar records, masks and integers.
#if defined(ANIMATE_LANE_RECORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_LANE_RECORDS_INL
#undef ANIMATE_LANE_RECORDS_INL
#else
#define ANIMATE_LANE_RECORDS_INL
#endif

#include <cstring>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

using SimdInt = hn::Vec<decltype(int_tag)>;

template <class Tag>
HWY_INLINE uint32_t get_mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0] | bytes[1] << 8;
}

// get_address(lane) returns that lane's four floats.
template <class AddressFunction>
HWY_INLINE SimdFloat4 load_records(const AddressFunction& get_address) {
  return transpose({load_row(float_tag, get_address, 0), load_row(float_tag, get_address, 1),
                    load_row(float_tag, get_address, 2), load_row(float_tag, get_address, 3)});
}

// The results of function<0>() to function<3>().
template <class Function>
HWY_INLINE SimdFloat4 map_four(const Function& function) {
  return {function.template operator()<0>(), function.template operator()<1>(),
          function.template operator()<2>(), function.template operator()<3>()};
}

// As load_row(), for records of two floats. Each is repeated.
template <class Tag, class AddressFunction>
HWY_INLINE hn::Vec<Tag> load_pair_row(Tag tag, const AddressFunction& get_address,
                                      size_t first_lane = 0) {
  constexpr size_t width = hn::MaxLanes(Tag());
  if constexpr (width == 4) {
    const hn::Repartition<uint64_t, Tag> word_tag;
    uint64_t pair = 0;
    std::memcpy(&pair, get_address(first_lane), sizeof(pair));
    return hn::BitCast(tag, hn::Set(word_tag, pair));
  } else {
    const hn::Half<Tag> half_tag;
    return hn::Combine(tag, load_pair_row(half_tag, get_address, first_lane + width / 2),
                       load_pair_row(half_tag, get_address, first_lane));
  }
}

// The inverse of load_row().
template <class Tag, class AddressFunction>
HWY_INLINE void store_row(Tag tag, hn::Vec<Tag> row, const AddressFunction& get_address,
                          size_t first_lane = 0) {
  constexpr size_t width = hn::MaxLanes(Tag());
  if constexpr (width == 4) {
    hn::StoreU(row, tag, get_address(first_lane));
  } else {
    const hn::Half<Tag> half_tag;
    store_row(half_tag, hn::LowerHalf(half_tag, row), get_address, first_lane);
    store_row(half_tag, hn::UpperHalf(half_tag, row), get_address, first_lane + width / 2);
  }
}

template <class AddressFunction>
HWY_INLINE void store_records(const SimdFloat4& components, const AddressFunction& get_address) {
  const SimdFloat4 rows = transpose(components);
  for (size_t row = 0; row < 4; ++row) store_row(float_tag, rows[row], get_address, row);
}

// Adding it rounds a magnitude below 2^22 to an integer, which is then in the mantissa's low bits.
inline constexpr float rounding_bias = 0x1.8p23F;

// Highway's conversions also saturate, which takes several instructions.
HWY_INLINE SimdInt round_to_int(SimdFloat value) {
  return hn::BitCast(int_tag, value + splat(rounding_bias)) -
         hn::BitCast(int_tag, splat(rounding_bias));
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
