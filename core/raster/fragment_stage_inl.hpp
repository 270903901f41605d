// What the rasterizer's kernel calls in the shading kernel of the same SIMD target.
#if defined(ANIMATE_FRAGMENT_STAGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_FRAGMENT_STAGE_INL
#undef ANIMATE_FRAGMENT_STAGE_INL
#else
#define ANIMATE_FRAGMENT_STAGE_INL
#endif

#include "core/raster/bin.hpp"
#include "core/render/lane_records_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// A vector holds whole rows of a block.
inline constexpr size_t vectors_per_block = raster::block_sample_count / lane_count;
inline constexpr int rows_per_vector = lane_count / raster::block_size;

HWY_INLINE SimdInt get_lane_columns() {
  return hn::Iota(int_tag, 0) & hn::Set(int_tag, raster::block_size - 1);
}
HWY_INLINE SimdInt get_lane_rows() {
  return hn::ShiftRight<2>(hn::Iota(int_tag, 0));
}

// The offset in its bin of the first sample of a block's vector.
HWY_INLINE ivec2 get_vector_offset(int block_index, size_t vector_index) {
  const auto index = static_cast<unsigned>(block_index);
  return {index % raster::blocks_per_row * raster::block_size,
          index / raster::blocks_per_row * raster::block_size + vector_index * rows_per_vector};
}

// Shades the fragments of `visibility`.
void shade_visible_fragments(raster::Bin& bin);

// Shades and blends the fragments of `layers`, and removes them.
void shade_fragment_layers(raster::Bin& bin);

// The samples of the vector at `offset` where a primitive passes its alpha test.
SimdMask test_alpha(const raster::Bin& bin, int32_t id, ivec2 offset);

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
