#pragma once

#include "core/raster/draw_state.hpp"

namespace animate::raster {

// Vertices are snapped to this fraction of a sample.
inline constexpr int subpixel_bit_count = 8;
inline constexpr float subpixel_count = 1 << subpixel_bit_count;
// The side, in samples, of the square around a viewport's center that primitives are clipped to.
// Within it, and a wide line's margin, an edge function fits 32 bits.
inline constexpr float guard_band_size = 2800;
// A bin is a square of samples that is rasterized and shaded in the cache.
inline constexpr int max_bin_size = 64;

// A triangle in window space.
struct alignas(64) WindowTriangle {
  std::array<vec4, 3> vertices;            // snapped x and y, depth in [0, 1], and 1 / w
  std::array<uint32_t, 3> vertex_indices;  // of its element; a point or a line repeats its last
  uint32_t instance_index : 31;
  // True for a part of a clipped triangle or of a line. The next WindowTriangle in memory
  // then holds in each vertex's x and y the weights of the element's second and third vertex.
  uint32_t is_derived : 1;
};

// The draw calls of one viewport.
struct ViewportState {
  std::span<const DrawState> draws;
  mat4 world_to_clip{1};
  ivec2 size{0};  // in samples, as are the others
  Rect scissor;
  int supersampling_factor = 1;

  // A whole number of pixels.
  int get_bin_size() const { return max_bin_size / supersampling_factor * supersampling_factor; }
  ivec2 get_bin_counts() const { return (size + get_bin_size() - 1) / get_bin_size(); }
};

struct BinEntry {
  uint32_t primitive_index;
  uint32_t draw_index;
};

// Consecutive primitives of a viewport, in draw order.
struct PrimitiveBatch {
  std::vector<WindowTriangle> primitives;
  std::vector<std::vector<BinEntry>> bins;  // those that may touch each bin
  std::vector<vec4> window_vertices;        // scratch memory
};

// Projects, clips, culls and bins the elements [begin, end), which count through every instance of
// every draw call, and appends them to `batch`.
void bin_elements(const ViewportState& viewport, size_t begin, size_t end, PrimitiveBatch& batch);

// Removes the opaque primitives that others of the batch occlude, or that cover no sample.
void remove_hidden_primitives(const ViewportState& viewport, PrimitiveBatch& batch);

}  // namespace animate::raster
