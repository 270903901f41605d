#pragma once

#include "core/base/huge_page_allocator.hpp"
#include "core/raster/primitive.hpp"

namespace animate::raster {

// Samples are rasterized and shaded in square blocks, whatever the vector width.
inline constexpr int block_size = 4;
inline constexpr int block_sample_count = block_size * block_size;
inline constexpr int blocks_per_row = max_bin_size / block_size;
inline constexpr int block_count = blocks_per_row * blocks_per_row;
// Work is skipped in cells of 4 x 4 blocks, for which a mask has one bit each.
inline constexpr int cell_size = 4 * block_size;
inline constexpr int cells_per_row = max_bin_size / cell_size;
inline constexpr uint32_t all_cells = 0xFFFF;
inline constexpr int32_t no_primitive = -1;

// One fragment for each sample of a block, in row-major order.
struct alignas(64) FragmentBlock {
  FragmentBlock() {}  // NOLINT(modernize-use-equals-default): emplace_back() must not zero it

  std::array<float, block_sample_count> depths;
  std::array<int32_t, block_sample_count> ids;  // in Bin::primitives
};

// The layers of a plan's shadow maps, one above the other, bottom row first.
struct ShadowAtlas {
  int size = 0;
  std::vector<float, HugePageAllocator<float>> depths;
  std::vector<uint8_t> occupancy;  // for each cell, whether a caster covers any of its texels

  // The padding keeps adjacent rows in different cache sets.
  size_t get_row_stride() const { return size + 16; }
};

// The textures that a frame renders before its view.
struct FrameTextures {
  const FramePlan* plan = nullptr;
  const ShadowAtlas* shadow_atlas = nullptr;
  std::span<const HdrImage> transmission_levels;  // bottom row first
};

struct DrawRun {
  uint32_t draw_index;
  int32_t first_id;  // of the bin's primitives of that draw call
};

// The working memory of one bin.
struct Bin {
  const ViewportState* viewport = nullptr;
  const FrameTextures* textures = nullptr;
  ivec2 origin{0};  // in samples of the viewport
  Rect scissor;     // the same, within the bin

  // The cells that must be rendered, to which render_bin() adds those with opaque fragments. In a
  // shadow map, it leaves only those.
  uint32_t dirty_cells = all_cells;

  std::vector<const WindowTriangle*> primitives;  // in draw order
  std::vector<DrawRun> draw_runs;                 // for each of those

  std::array<FragmentBlock, block_count> visibility;  // the nearest opaque fragments
  // Each block's fragments of a blended pass, in the order of blending.
  std::array<std::vector<FragmentBlock>, block_count> layers;

  // Row-major, bottom row first. A geometry view keeps normals and depths in `radiance`, and object
  // indices in `display`.
  alignas(64) std::array<vec4, max_bin_size * max_bin_size> radiance;
  alignas(64) std::array<Rgba8, max_bin_size * max_bin_size> display;
};

// Runs the passes of the bin's primitives. Leaves the depths in `visibility`, and shades over the
// contents of the color buffers.
void render_bin(Bin& bin);

// Fills only `visibility`, as if every primitive were opaque. There must be one.
void find_nearest_primitives(Bin& bin, bool is_shadow);

// This thread's. Its user must not start a parallel task.
Bin& get_thread_bin();

// Places `bin` at an index of the viewport's grid.
void position_bin(const ViewportState& viewport, size_t index, Bin& bin);

}  // namespace animate::raster
