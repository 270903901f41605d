#include "core/raster/shadow_renderer.hpp"

namespace animate::raster {
namespace {

constexpr uint64_t dynamic_content_id = ~uint64_t{0};

void copy_depth_row(const Bin& bin, int y, float* __restrict row) {
  const FragmentBlock* blocks = &bin.visibility[y / block_size * blocks_per_row];
  for (int column = 0; column < blocks_per_row; ++column) {
    std::copy_n(&blocks[column].depths[y % block_size * block_size], block_size,
                row + column * block_size);
  }
}

}  // namespace

void ShadowRenderer::CachedAtlas::ensure_capacity(const ShadowFit& fit) {
  if (std::exchange(atlas.size, fit.size) != fit.size) {
    atlas.depths.clear();
    atlas.occupancy.clear();
    content_ids.clear();
  }
  const size_t row_count = fit.layer_world_to_clip.size() * fit.size;
  if (atlas.depths.size() >= row_count * atlas.get_row_stride()) return;
  atlas.depths.resize(row_count * atlas.get_row_stride(), 1);
  atlas.occupancy.resize(row_count * fit.size / (cell_size * cell_size));
  content_ids.resize(row_count * fit.size / (max_bin_size * max_bin_size));
}

void ShadowRenderer::CachedAtlas::store_bin(const BinResult& result, size_t layer,
                                            const CachedAtlas* background) {
  const ivec2 first = result.pixels.min + ivec2(0, layer * atlas.size);
  const size_t bin_index = (first.y / max_bin_size * atlas.size + first.x) / max_bin_size;
  const uint64_t background_id = background != nullptr ? background->content_ids[bin_index] : 0;
  if (result.bin == nullptr && content_ids[bin_index] == background_id) return;
  content_ids[bin_index] =
      result.bin == nullptr ? background_id : (id != 0 ? id : dynamic_content_id);
  for (int y = 0; y < max_bin_size; ++y) {
    const size_t offset = (first.y + y) * atlas.get_row_stride() + first.x;
    float* row = &atlas.depths[offset];
    if (result.bin != nullptr) {
      copy_depth_row(*result.bin, y, row);
    } else {
      std::fill_n(row, max_bin_size, 1);
    }
    if (background == nullptr || background_id == 0) continue;
    std::transform(row, row + max_bin_size, &background->atlas.depths[offset], row,
                   [](float a, float b) { return std::min(a, b); });
  }
  for (int cell = 0; cell < cells_per_row * cells_per_row; ++cell) {
    const ivec2 position = first / cell_size + ivec2(cell % cells_per_row, cell / cells_per_row);
    const size_t index = position.y * (atlas.size / cell_size) + position.x;
    atlas.occupancy[index] =
        (result.bin != nullptr && (result.bin->dirty_cells >> cell & 1) != 0) ||
        (background != nullptr && background->atlas.occupancy[index] != 0);
  }
}

const ShadowAtlas& ShadowRenderer::render_shadow_maps(DrawStateBuilder& builder,
                                                      const FrameTextures& textures,
                                                      ViewportRenderer& renderer) {
  const FramePlan& plan = *textures.plan;
  const ShadowFit& fit = plan.shadow_maps.fit;
  if (fit.layer_world_to_clip.empty()) return frame_atlas_.atlas;
  const auto render_pass = [&](const RenderPass& pass, const CachedAtlas* background,
                               CachedAtlas& target) {
    target.ensure_capacity(fit);
    const std::vector<DrawState> draws = builder.build_draw_states({&pass, 1});
    for (size_t layer = 0; layer < fit.layer_world_to_clip.size(); ++layer) {
      const Tile image = make_image_tile(ivec2(fit.size), 1, fit.layer_world_to_clip[layer]);
      renderer.render_tiles(
          split_into_tiles(image, image.viewport, /*margin=*/0), {}, draws, textures,
          [&](const BinResult& result) { target.store_bin(result, layer, background); });
    }
  };
  const bool has_static_pass = plan.static_shadow_id != 0;
  if (has_static_pass &&
      std::exchange(static_atlas_.id, plan.static_shadow_id) != plan.static_shadow_id) {
    render_pass(plan.static_shadow_pass, nullptr, static_atlas_);
  }
  if (has_static_pass && plan.shadow_pass.draw_calls.empty()) return static_atlas_.atlas;
  render_pass(plan.shadow_pass, has_static_pass ? &static_atlas_ : nullptr, frame_atlas_);
  return frame_atlas_.atlas;
}

}  // namespace animate::raster
