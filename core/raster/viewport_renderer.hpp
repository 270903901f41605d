#pragma once

#include <functional>

#include "core/raster/bin.hpp"
#include "core/render/tile.hpp"

namespace animate::raster {

// A rendered bin, or one that no primitive touches.
struct BinResult {
  const Bin* bin = nullptr;  // null if it is empty
  Rect pixels;               // in the image, from the bottom left
  ivec2 offset{0};           // of their first sample, in the bin

  size_t get_first_index() const { return offset.y * max_bin_size + offset.x; }
};

// A sort-middle pipeline: primitives are binned by position, then each bin runs every pass. Both
// stages use idle threads. An object keeps its memory between calls, and is not thread-safe.
class ViewportRenderer {
 public:
  // Renders with the clear values of `view`. Calls `on_bin` from many threads.
  void render_tiles(std::span<const Tile> tiles, const ViewPlan& view,
                    std::span<const DrawState> draws, const FrameTextures& textures,
                    std::function_ref<void(const BinResult&)> on_bin);

 private:
  std::span<const PrimitiveBatch> bin_primitives(const ViewportState& viewport);

  std::vector<PrimitiveBatch> batches_;
};

}  // namespace animate::raster
