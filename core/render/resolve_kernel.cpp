#include <optional>

#include "core/render/resolve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/render/resolve_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/render/shading/shading_types_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {
namespace shading {

struct ToneMapper {
  const FrameUniforms& frame;

#include "core/render/shading/common.glsl"
#include "core/render/shading/tone_mapping.glsl"

  // Both arguments and the result are premultiplied. `display.w` includes the radiance's coverage.
  Vec4 composite(Vec4 radiance, Vec4 display) {
    const Float coverage = saturate(radiance.w);
    const Float alpha = max(display.w, coverage);
    Vec3 linear = apply_tone_mapping(Vec3(radiance) * (1.0F / max(coverage, 1e-6F)));
    if (any_positive(alpha - coverage)) {
      const Vec3 color = saturate(Vec3(display) * (1.0F / max(alpha - coverage, 1e-6F)));
      const Float weight = (alpha - coverage) / max(alpha, 1e-6F);
      linear = mix(linear, decode_srgb(color), weight);
    }
    return {encode_srgb(linear) * alpha, alpha};
  }

  // Overwrites the pixels that the radiance covers. They hold the display samples' average, or else
  // a background that lies behind the radiance.
  ANIMATE_FLATTEN void composite_pixels(Vec4 radiance, bool is_background, Rgba8* pixels) {
    auto* words = reinterpret_cast<int32_t*>(pixels);
    const auto previous = ANIMATE_MAP_PARTS(hn::LoadU(int_tag, words + part * lane_count));
    Vec4 display = unpack_bytes(previous) * (1 / 255.F);
    if (is_background) display = Vec4(Vec3(display) * saturate(1.0F - radiance.w), display.w);
    const auto color = pack_unorm8(composite(radiance, display));
    for (size_t part = 0; part < part_count; ++part) {
      const auto is_covered = hn::RebindMask(int_tag, hn::Gt(radiance.w[part], splat(0)));
      hn::StoreU(hn::IfThenElse(is_covered, color[part], previous[part]), int_tag,
                 words + part * lane_count);
    }
  }
};

}  // namespace shading

inline constexpr hn::FixedTag<float, 4> pixel_tag;

HWY_INLINE auto load_sample(const vec4& sample) {
  return hn::LoadU(pixel_tag, &sample.x);
}
HWY_INLINE auto load_sample(const Half4& sample) {
  const hn::Rebind<hwy::float16_t, decltype(pixel_tag)> half_tag;
  return hn::PromoteTo(pixel_tag,
                       hn::LoadU(half_tag, reinterpret_cast<const hwy::float16_t*>(&sample)));
}

// Averages one pixel's samples, whose rows are `stride` apart.
template <class Radiance>
HWY_INLINE void average_radiance(const Radiance* samples, size_t stride, int factor,
                                 vec4& average) {
  auto sum = hn::Zero(pixel_tag);
  for (int y = 0; y < factor; ++y, samples += stride) {
    for (int x = 0; x < factor; ++x) sum = hn::Add(sum, load_sample(samples[x]));
  }
  hn::StoreU(hn::Mul(sum, hn::Set(pixel_tag, 1.F / static_cast<float>(factor * factor))), pixel_tag,
             &average.x);
}

template <class Radiance>
void resolve_radiance_row(const Radiance* samples, size_t stride, const ViewPlan& view,
                          const FrameUniforms& frame, std::span<Rgba8> row) {
  using namespace shading;
  constexpr size_t group_size = part_count * lane_count;
  const int factor = view.supersampling_factor;
  for (size_t first = 0; first < row.size(); first += group_size) {
    const size_t count = std::min(group_size, row.size() - first);
    std::array<vec4, group_size> averages;
    const auto average_pixels = [&](int sample_factor) HWY_ATTR __attribute__((always_inline)) {
      for (size_t i = 0; i < count; ++i) {
        average_radiance(samples + (first + i) * sample_factor, stride, sample_factor, averages[i]);
      }
    };
    // A constant factor unrolls the loops.
    factor == 1 ? average_pixels(1) : (factor == 2 ? average_pixels(2) : average_pixels(factor));
    std::array<Rgba8, group_size> padded{};
    const bool is_partial = count < group_size;
    if (is_partial) {
      std::fill(averages.begin() + count, averages.end(), vec4(0));
      std::copy_n(&row[first], count, padded.begin());
    }
    const Vec4 radiance = combine_parts(ANIMATE_MAP_PARTS(
        load_records([&](size_t lane) { return &averages[part * lane_count + lane].x; })));
    if (!any_positive(radiance.w)) continue;
    ToneMapper{frame}.composite_pixels(radiance, !view.targets.has_display,
                                       is_partial ? padded.data() : &row[first]);
    if (is_partial) std::copy_n(padded.begin(), count, &row[first]);
  }
}

// Rounds half up. Each word sums two channels, which 256 samples cannot overflow. The compiler
// vectorizes it for a constant `factor`.
HWY_INLINE void average_display_row(const Rgba8* samples, size_t stride, size_t factor,
                                    std::span<Rgba8> row) {
  constexpr uint32_t even_bytes = 0x00FF00FF;
  const auto* __restrict source = reinterpret_cast<const uint32_t*>(samples);
  auto* __restrict target = reinterpret_cast<uint32_t*>(row.data());
  const auto count = static_cast<uint32_t>(factor * factor);
  for (size_t pixel = 0; pixel < row.size(); ++pixel) {
    uint32_t even = count / 2 * 0x10001;
    uint32_t odd = even;
    for (size_t y = 0; y < factor; ++y) {
      for (size_t x = 0; x < factor; ++x) {
        const uint32_t sample = source[y * stride + pixel * factor + x];
        even += sample & even_bytes;
        odd += (sample >> 8) & even_bytes;
      }
    }
    target[pixel] = (even & 0xFFFF) / count | (odd & 0xFFFF) / count << 8 |
                    (even >> 16) / count << 16 | (odd >> 16) / count << 24;
  }
}

void resolve_display_row(const Rgba8* samples, size_t stride, int factor, std::span<Rgba8> row) {
  switch (factor) {
    case 1:
      std::copy_n(samples, row.size(), row.begin());
      return;
    case 2:
      return average_display_row(samples, stride, 2, row);
    case 3:
      return average_display_row(samples, stride, 3, row);
    case 4:
      return average_display_row(samples, stride, 4, row);
    default:
      return average_display_row(samples, stride, factor, row);
  }
}

void resolve_float_row(const vec4* samples, size_t stride, const ViewPlan& view,
                       const FrameUniforms& frame, std::span<Rgba8> row) {
  resolve_radiance_row(samples, stride, view, frame, row);
}

void resolve_half_row(const Half4* samples, size_t stride, const ViewPlan& view,
                      const FrameUniforms& frame, std::span<Rgba8> row) {
  resolve_radiance_row(samples, stride, view, frame, row);
}

vec3 convert_display_color_to_radiance(vec3 color, const FrameUniforms& frame) {
  const auto [r, g, b] = shading::ToneMapper{frame}.invert_display_transform(shading::Vec3(color));
  return {hn::GetLane(r[0]), hn::GetLane(g[0]), hn::GetLane(b[0])};
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(resolve_display_row);
HWY_EXPORT(resolve_float_row);
HWY_EXPORT(resolve_half_row);
HWY_EXPORT(convert_display_color_to_radiance);

template <class Radiance>
void resolve_color(const ColorSamples<Radiance>& samples, const ViewPlan& view,
                   const FrameUniforms& frame, const Rect& region, Image& image) {
  const int factor = view.supersampling_factor;
  const size_t stride = samples.row_stride;
  for (int y = region.min.y; y < region.max.y; ++y) {
    const std::span row(image.get_row(image.size.y - 1 - y) + region.min.x, region.size().x);
    const size_t first = (y - region.min.y) * factor * stride;
    if (view.targets.has_display) {
      HWY_DYNAMIC_DISPATCH(resolve_display_row)(samples.display + first, stride, factor, row);
    } else {
      std::ranges::fill(row, view.clear_color);
    }
    if (!view.targets.has_radiance) continue;
    if constexpr (std::same_as<Radiance, Half4>) {
      HWY_DYNAMIC_DISPATCH(resolve_half_row)(samples.radiance + first, stride, view, frame, row);
    } else {
      HWY_DYNAMIC_DISPATCH(resolve_float_row)(samples.radiance + first, stride, view, frame, row);
    }
  }
}

template void resolve_color(const ColorSamples<vec4>&, const ViewPlan&, const FrameUniforms&,
                            const Rect&, Image&);
template void resolve_color(const ColorSamples<Half4>&, const ViewPlan&, const FrameUniforms&,
                            const Rect&, Image&);

vec3 convert_display_color_to_radiance(vec3 color, const FrameUniforms& frame) {
  return HWY_DYNAMIC_DISPATCH(convert_display_color_to_radiance)(color, frame);
}

}  // namespace animate
#endif
