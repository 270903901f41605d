// Texture filtering as OpenGL defines it, with one sample per lane. Coordinates are clamped before
// they become addresses, so any value is safe.
#if defined(ANIMATE_TEXTURE_SAMPLING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANIMATE_TEXTURE_SAMPLING_INL
#undef ANIMATE_TEXTURE_SAMPLING_INL
#else
#define ANIMATE_TEXTURE_SAMPLING_INL
#endif

#include <hwy/cache_control.h>

#include "core/raster/bin.hpp"
#include "core/render/shading/shading_types_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE::shading {

// A value and its screen-space derivatives.
template <class Value>
struct Interpolant {
  Value value, dx, dy;
};

// Unlike mix(), it returns equal endpoints exactly.
template <class Value, class Weight>
HWY_INLINE Value lerp(const Value& a, const Value& b, const Weight& t) {
  return a + (b - a) * t;
}

// The two texels around a coordinate along one axis.
struct TexelPair {
  Float first, second;
};

// `first` is a whole number in [-1, size].
HWY_INLINE TexelPair find_texel_pair(Float first, float size, bool wraps) {
  const float last = size - 1;
  return {select(first < 0.0F, wraps ? last : 0, min(first, last)),
          select(first < last, first + 1.0F, wraps ? 0 : last)};
}

// Row-major. The row and the column are whole numbers.
HWY_INLINE Parts<SimdInt> compute_texel_indices(Float row, size_t row_stride, Float column) {
  const SimdInt stride = hn::Set(int_tag, static_cast<int>(row_stride));
  return ANIMATE_MAP_PARTS(round_to_int(row[part]) * stride + round_to_int(column[part]));
}

// To [0, 1].
HWY_INLINE Float wrap_coordinate(Float u, WrapMode mode) {
  if (mode == WrapMode::repeat) u = u - floor(u);
  if (mode == WrapMode::mirror) u = abs(u - 2.0F * floor(0.5F * u + 0.5F));
  return clamp(u, 0.0F, 1.0F);
}

// Blends sample_level(level) between the two levels around `lod`, which must be in their range.
template <class LevelSampler>
HWY_INLINE Vec4 blend_mip_levels(Float lod, const LevelSampler& sample_level) {
  const Float lower_level = floor(lod);
  Vec4 color;
  SimdFloat min_level = lower_level[0];
  for (const SimdFloat levels : lower_level.parts) min_level = hn::Min(min_level, levels);
  for (float level = hn::GetLane(hn::MinOfLanes(float_tag, min_level));; ++level) {
    // 1 at a sample's lower level, and 0 at those before it and after the next.
    const Float weight = select(level < lower_level, 0.0F, clamp(lod - (level - 1), 0.0F, 1.0F));
    if (any_positive(weight)) color = lerp(color, sample_level(static_cast<int>(level)), weight);
    if (!any_positive(lod - level)) return color;
  }
}

// From sRGB to linear, both in [0, 255]. The cubic is a minimax fit, whose error is at most a third
// of an 8-bit step.
HWY_INLINE Float decode_srgb_byte(Float x) {
  const Float curve =
      evaluate_polynomial(x, {4.8963275e-6F, 0.002621893F, 0.01134173F, 0.4314163F});
  return select(x < 11.0F, x * (1 / 12.92F), curve);
}

// Each lane's index, in memory: reloading one is faster than extracting it from a register.
class LaneIndices {
 public:
  HWY_INLINE explicit LaneIndices(const Parts<SimdInt>& indices) {
    for (size_t part = 0; part < part_count; ++part) {
      hn::StoreU(indices[part], int_tag, reinterpret_cast<int32_t*>(&values_[part * lane_count]));
    }
  }

  // Those of one row of load_row().
  HWY_INLINE auto get_row_indices(size_t part, size_t row) const {
    const volatile uint32_t* values = &values_[part * lane_count + row];
    std::array<size_t, lane_count / 4> indices;
    for (size_t index = 0; index < indices.size(); ++index) indices[index] = values[4 * index];
    return indices;
  }

 private:
  std::array<uint32_t, part_count * lane_count> values_;
};

// The top left, top right, bottom left and bottom right texel of each lane.
using TexelQuad = std::array<Parts<SimdInt>, 4>;

// Loads two adjacent texels at a time, which is several times faster than gather instructions.
HWY_INLINE TexelQuad load_adjacent_texels(const Image& image, Float row, Float column) {
  const LaneIndices lanes(compute_texel_indices(row, image.size.x, column));
  TexelQuad quad;
  for (size_t part = 0; part < part_count; ++part) {
    std::array<SimdFloat4, 2> records;
    for (size_t record_row = 0; record_row < 4; ++record_row) {
      const auto indices = lanes.get_row_indices(part, record_row);
      for (int y = 0; y < 2; ++y) {
        records[y][record_row] = load_pair_row(float_tag, [&](size_t lane) {
          return reinterpret_cast<const float*>(image.get_row(y) + indices[lane / 4]);
        });
      }
    }
    for (size_t corner = 0; corner < 4; ++corner) {
      quad[corner][part] = hn::BitCast(int_tag, transpose(records[corner / 2])[corner % 2]);
    }
  }
  return quad;
}

// For the texels at an image's border.
inline HWY_NOINLINE TexelQuad gather_texels(const Image& image, const TexelPair& rows,
                                            const TexelPair& columns) {
  const auto* texels = reinterpret_cast<const int32_t*>(image.pixels.data());
  TexelQuad quad;
  for (size_t corner = 0; corner < 4; ++corner) {
    const Parts<SimdInt> indices =
        compute_texel_indices(corner < 2 ? rows.first : rows.second, image.size.x,
                              corner % 2 == 0 ? columns.first : columns.second);
    quad[corner] = ANIMATE_MAP_PARTS(hn::GatherIndex(int_tag, texels, indices[part]));
  }
  return quad;
}

// `is_linear` is 1 for bilinear filtering, and 0 for the nearest texel. Returns [0, 255].
HWY_INLINE Vec4 sample_image(const Image& image, const Texture& texture, const Vec2& uv,
                             Float is_linear) {
  const vec2 size = image.size;
  const Vec2 position = Vec2{uv.x * size.x, uv.y * size.y} - Vec2{0.5F, 0.5F} * is_linear;
  const Vec2 first{floor(position.x), floor(position.y)};
  const Vec2 weights = (position - first) * is_linear;
  const bool is_at_border = any_positive(
      max(max(-first.x, first.x - (size.x - 2)), max(-first.y, first.y - (size.y - 2))));
  const TexelQuad quad =
      is_at_border
          ? gather_texels(image,
                          find_texel_pair(first.y, size.y, texture.wrap[1] == WrapMode::repeat),
                          find_texel_pair(first.x, size.x, texture.wrap[0] == WrapMode::repeat))
          : load_adjacent_texels(image, first.y, first.x);
  // Many textures have areas of one color, where decoding one texel gives the same result.
  const bool is_flat =
      texture.is_srgb &&
      !any(ANIMATE_MAP_PARTS(hn::RebindMask(
          float_tag, ((quad[0][part] ^ quad[1][part]) | (quad[0][part] ^ quad[2][part]) |
                      (quad[0][part] ^ quad[3][part])) != hn::Zero(int_tag))));
  if (is_flat) {
    const Vec4 v = unpack_bytes(quad[0]);
    return {decode_srgb_byte(v.x), decode_srgb_byte(v.y), decode_srgb_byte(v.z), v.w};
  }
  const auto filter_channel = [&](int channel, bool is_srgb) HWY_ATTR {
    const auto decode = [&](size_t corner) HWY_ATTR {
      const Float value = unpack_byte(quad[corner], channel);
      return is_srgb ? decode_srgb_byte(value) : value;
    };
    return lerp(lerp(decode(0), decode(1), weights.x), lerp(decode(2), decode(3), weights.x),
                weights.y);
  };
  const auto filter_color = [&](bool is_srgb) HWY_ATTR {
    return Vec3(filter_channel(0, is_srgb), filter_channel(1, is_srgb), filter_channel(2, is_srgb));
  };
  return {texture.is_srgb ? filter_color(true) : filter_color(false), filter_channel(3, false)};
}

HWY_INLINE Vec2 transform_uv_vector(const glm::mat3x2& matrix, const Vec2& v) {
  return Vec2{matrix[0].x, matrix[0].y} * v.x + Vec2{matrix[1].x, matrix[1].y} * v.y;
}

// At the mip level of the longer derivative.
ANIMATE_FLATTEN inline HWY_NOINLINE Vec4 sample_texture(const raster::TextureSampler& sampler,
                                                        const Interpolant<Vec2>& texcoords) {
  const Texture& texture = *sampler.texture;
  const glm::mat3x2& matrix = sampler.uv_transform;
  const Vec2 unwrapped = transform_uv_vector(matrix, texcoords.value);
  const Vec2 uv{wrap_coordinate(unwrapped.x + matrix[2].x, texture.wrap[0]),
                wrap_coordinate(unwrapped.y + matrix[2].y, texture.wrap[1])};
  const auto compute_squared_length = [&](const Vec2& derivative) HWY_ATTR {
    const Vec2 d = transform_uv_vector(matrix, derivative);
    const Float x = d.x * static_cast<float>(texture.image->size.x);
    const Float y = d.y * static_cast<float>(texture.image->size.y);
    return x * x + y * y;
  };
  const Float footprint =
      max(max(compute_squared_length(texcoords.dx), compute_squared_length(texcoords.dy)), 1.0F);
  const Mask is_minified = 1.0F < footprint;
  const Float is_linear = select(is_minified, texture.min_filter == FilterMode::linear ? 1.F : 0.F,
                                 texture.mag_filter == FilterMode::linear ? 1.F : 0.F);
  Float lod = 0.0F;
  if (texture.mip_filter && any(is_minified)) {
    lod = clamp(0.5F * log2(footprint), 0.0F, static_cast<float>(sampler.mip_levels.size()));
    if (texture.mip_filter == FilterMode::nearest) lod = floor(lod + 0.5F);
  }
  const auto sample_level = [&](int level) HWY_ATTR {
    return sample_image(level == 0 ? *texture.image : sampler.mip_levels[level - 1], texture, uv,
                        is_linear);
  };
  return blend_mip_levels(lod, sample_level) * (1 / 255.F);
}

// Combines each lane's records as they lie in memory, so that only the result is transposed. In
// combine(load, broadcast), load(base) gives the `Record` of base[index] for some lanes, and
// broadcast(value) those lanes' values in the same layout.
template <class Record, class Function>
HWY_INLINE Vec4 combine_records(const Parts<SimdInt>& indices, const Function& combine) {
  const LaneIndices lanes(indices);
  const auto combine_part = [&](size_t part) HWY_ATTR {
    return transpose(map_four([&]<int Row>() HWY_ATTR {
      const auto offsets = lanes.get_row_indices(part, Row);
      const auto load_at = [&](const Record* base) HWY_ATTR {
        return load_row(float_tag, [&](size_t lane) {
          return reinterpret_cast<const float*>(base + offsets[lane / 4]);
        });
      };
      return combine(load_at,
                     [&](Float value) HWY_ATTR { return hn::Broadcast<Row>(value[part]); });
    }));
  };
  return combine_parts(map_parts(combine_part));
}

// Bilinear and clamped to the edge, with texel centers at the half-integers.
ANIMATE_FLATTEN inline HWY_NOINLINE Vec4 sample_hdr_image(const HdrImage& image,
                                                          const Vec2& texel) {
  const vec2 last = image.size - 1;
  const Vec2 position{clamp(texel.x - 0.5F, 0.0F, last.x), clamp(texel.y - 0.5F, 0.0F, last.y)};
  const Vec2 first{min(floor(position.x), std::max(last.x - 1, 0.F)),
                   min(floor(position.y), std::max(last.y - 1, 0.F))};
  const Vec2 weights = position - first;
  const vec4* texels = image.texels.data();
  const size_t right = image.size.x > 1 ? 1 : 0;
  const size_t below = image.size.y > 1 ? image.size.x : 0;
  return combine_records<vec4>(
      compute_texel_indices(first.y, image.size.x, first.x),
      [&](const auto& load_at, const auto& broadcast) HWY_ATTR {
        const SimdFloat t = broadcast(weights.x);
        return lerp(lerp(load_at(texels), load_at(texels + right), t),
                    lerp(load_at(texels + below), load_at(texels + below + right), t),
                    broadcast(weights.y));
      });
}

// The same, but it repeats horizontally. `uv` is in [0, 1].
HWY_INLINE Vec4 sample_equirectangular(const HdrImage& image, const Vec2& uv) {
  const vec2 size = image.size;
  const Vec2 texel{uv.x * size.x, uv.y * size.y};
  const Vec4 color = sample_hdr_image(image, texel);
  const Float seam_weight = max(max(0.5F - texel.x, texel.x - (size.x - 0.5F)), 0.0F);
  if (!any_positive(seam_weight)) return color;
  return lerp(color, sample_hdr_image(image, {size.x - texel.x, texel.y}), seam_weight);
}

inline HWY_NOINLINE Vec4 sample_hdr_levels(std::span<const HdrImage> levels, const Vec2& uv,
                                           Float lod) {
  const auto sample_level = [&](int level) HWY_ATTR {
    const vec2 size = levels[level].size;
    return sample_hdr_image(levels[level], {uv.x * size.x, uv.y * size.y});
  };
  return blend_mip_levels(clamp(lod, 0.0F, static_cast<float>(levels.size() - 1)), sample_level);
}

// The fraction of a 3 x 3 tent of texels that is not nearer than `depth`.
ANIMATE_FLATTEN inline HWY_NOINLINE Float filter_shadow_atlas(const raster::ShadowAtlas& atlas,
                                                              const Vec2& uv, Float layer,
                                                              Float depth) {
  const auto size = static_cast<float>(atlas.size);
  const size_t stride = atlas.get_row_stride();
  const Float x = clamp(uv.x * size, 1.0F, size - 1.001F);
  const Float y = clamp(uv.y * size, 1.0F, size - 1.001F);
  const Vec2 center{floor(x), floor(y)};
  const float* depths = atlas.depths.data();
  const Parts<SimdInt> indices =
      compute_texel_indices(center.y - 1.0F + layer * size, stride, center.x - 1.0F);
  // The next row of blocks reads nearby rows of texels, in a direction that depends on the light.
  const auto first_index = static_cast<size_t>(hn::GetLane(indices[0]));
  for (size_t distance = 3; distance < 9; ++distance) {
    hwy::Prefetch(depths + std::min(first_index + (distance + 3) * stride, atlas.depths.size()));
    hwy::Prefetch(depths + first_index - std::min(distance * stride, first_index));
  }
  // Each lane's three columns, and a fourth that is ignored.
  const Vec4 occlusion =
      combine_records<float>(indices, [&](const auto& load_at, const auto& broadcast) HWY_ATTR {
        const SimdFloat reference = broadcast(depth);
        const SimdFloat t = broadcast(y - center.y);
        return hn::IfThenElseZero(load_at(depths) < reference, splat(1) - t) +
               hn::IfThenElseZero(load_at(depths + 2 * stride) < reference, t) +
               hn::IfThenElseZero(load_at(depths + stride) < reference, splat(1));
      });
  return 1.0F - 0.25F * (lerp(occlusion.x, occlusion.z, x - center.x) + occlusion.y);
}

}  // namespace animate::HWY_NAMESPACE::shading
HWY_AFTER_NAMESPACE();

#endif
