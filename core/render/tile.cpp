#include "core/render/tile.hpp"

namespace animate {
namespace {

mat4 compute_tile_projection(const mat4& world_to_clip, const Rect& viewport, ivec2 image_size) {
  if (viewport.size() == image_size) return world_to_clip;
  const vec2 scale = vec2(image_size) / vec2(viewport.size());
  const vec2 offset = vec2(image_size - viewport.min - viewport.max) / vec2(viewport.size());
  return mat4(scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, 1, 0, offset.x, offset.y, 0, 1) *
         world_to_clip;
}

}  // namespace

std::vector<Tile> split_into_tiles(const Tile& image, const Rect& scissor, int margin) {
  const ivec2 image_size = image.viewport.size();
  const int factor = image.supersampling_factor;
  const ivec2 counts = (image_size * factor + max_tile_dimension - 1) / max_tile_dimension;
  std::vector<Tile> tiles;
  for (int index = 0; index < counts.x * counts.y; ++index) {
    const ivec2 cell(index % counts.x, index / counts.x);
    const Rect bounds{image_size * cell / counts, image_size * (cell + 1) / counts};
    if (bounds.intersect(scissor).empty()) continue;
    const Rect viewport = Rect{bounds.min - margin, bounds.max + margin}.intersect(image.viewport);
    tiles.push_back({viewport, bounds.intersect(scissor), factor,
                     compute_tile_projection(image.world_to_clip, viewport, image_size)});
  }
  return tiles;
}

}  // namespace animate
