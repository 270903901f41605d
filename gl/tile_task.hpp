#pragma once

#include "core/render/frame_plan.hpp"
#include "core/render/renderer.hpp"

namespace animate::gl {

// Everything that a context needs to render one tile.
struct TileTask {
  const FramePlan& plan;
  Tile tile;
};

}  // namespace animate::gl
