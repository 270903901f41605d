#pragma once

#include "core/raster/cpu_renderer.hpp"
#include "core/render/draw_list_builder.hpp"
#include "core/render/frame_plan.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/evaluation.hpp"

namespace animate {

inline Image rasterize_draw_list(const DrawList& draw_list) {
  static raster::CpuRenderer renderer;
  const ivec2 size = draw_list.scene->image_size;
  RenderTargets targets{Image(size, Rgba8(1, 2, 3, 4))};
  renderer.execute_plan(plan_color_frame(draw_list, renderer.get_resources()), {ivec2(0), size},
                        targets);
  return targets.color;
}

}  // namespace animate
