#pragma once

#include "core/render/frame_plan.hpp"
#include "core/render/renderer.hpp"

namespace animate {

// Four IEEE half floats.
using Half4 = glm::u16vec4;

// The samples of a region, bottom row first. Buffers that the view lacks are not read.
template <class Radiance>
struct ColorSamples {
  const Radiance* radiance = nullptr;  // premultiplied, with its coverage
  const Rgba8* display = nullptr;      // premultiplied
  size_t row_stride = 0;
};

// Box-filters the samples into `region` of `image`, which counts from the bottom left. Radiance is
// averaged, tone mapped, and composited in linear light with the display-referred color.
template <class Radiance>
void resolve_color(const ColorSamples<Radiance>& samples, const ViewPlan& view,
                   const FrameUniforms& frame, const Rect& region, Image& image);

// Copies rows that are `row_stride` apart, bottom row first, into `region` of a top-down `target`.
template <class Value>
void copy_flipped_rows(const Value* rows, size_t row_stride, const Rect& region, ivec2 target_size,
                       std::vector<Value>& target) {
  for (int y = region.min.y; y < region.max.y; ++y, rows += row_stride) {
    const size_t first = static_cast<size_t>(target_size.y - 1 - y) * target_size.x + region.min.x;
    std::copy_n(rows, region.size().x, &target[first]);
  }
}

// The radiance that tone maps to the sRGB `color`.
vec3 convert_display_color_to_radiance(vec3 color, const FrameUniforms& frame);

}  // namespace animate
