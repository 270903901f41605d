#pragma once

#include "core/image/image.hpp"

namespace animate {

// In samples. It bounds a framebuffer's memory, and the range of window coordinates.
inline constexpr int max_tile_dimension = 2048;

// A part of an image that fits one framebuffer. Rectangles are in pixels from the bottom left.
struct Tile {
  Rect viewport;
  Rect scissor;  // inside the viewport
  int supersampling_factor = 1;
  mat4 world_to_clip{1};  // of the viewport

  ivec2 get_framebuffer_size() const { return viewport.size() * supersampling_factor; }
  Rect get_scissor_in_samples() const {
    return {(scissor.min - viewport.min) * supersampling_factor,
            (scissor.max - viewport.min) * supersampling_factor};
  }
};

// One tile for a whole image, of any size.
inline Tile make_image_tile(ivec2 size, int supersampling_factor, const mat4& world_to_clip) {
  return {{ivec2(0), size}, {ivec2(0), size}, supersampling_factor, world_to_clip};
}

// The parts of `image` that intersect `scissor`. The grid does not depend on the scissor, so
// neither does a pixel's value. Viewports overlap by `margin` pixels, as a wide point is discarded
// when its center is outside.
std::vector<Tile> split_into_tiles(const Tile& image, const Rect& scissor, int margin = 1);

}  // namespace animate
