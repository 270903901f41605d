#include "core/raster/viewport_renderer.hpp"

#include "core/base/parallel.hpp"
#include "core/raster/ground_culler.hpp"
#include "core/render/renderer.hpp"

namespace animate::raster {
namespace {

// Smaller tasks cost more to schedule than they save.
constexpr size_t min_elements_per_batch = 1 << 15;
constexpr size_t min_bins_per_task = 4;
constexpr size_t wave_size = 1 << 18;

void clear_color_buffers(const ViewPlan& view, Bin& bin) {
  if (view.targets.has_geometry) {
    bin.radiance.fill(background_normal_and_depth);
    bin.display.fill(std::bit_cast<Rgba8>(background_object_index));
  }
  if (view.targets.has_radiance) bin.radiance.fill(view.clear_radiance);
  if (view.targets.has_display) bin.display.fill(view.clear_color);
}

// Occlusion culling between waves of elements bounds the memory by the image, not by the scene.
void fill_batch(const ViewportState& viewport, size_t begin, size_t end, PrimitiveBatch& batch) {
  batch.primitives.clear();
  batch.bins.resize(viewport.get_bin_counts().x * viewport.get_bin_counts().y);
  for (std::vector<BinEntry>& bin : batch.bins) bin.clear();
  for (size_t limit = wave_size; begin < end; begin += wave_size) {
    if (batch.primitives.size() > limit) {
      remove_hidden_primitives(viewport, batch);
      limit = std::max(limit, 4 * batch.primitives.size());
    }
    bin_elements(viewport, begin, std::min(begin + wave_size, end), batch);
  }
}

void collect_primitives(std::span<const PrimitiveBatch> batches, size_t bin_index, Bin& bin) {
  size_t count = 0;
  for (const PrimitiveBatch& batch : batches) count += batch.bins[bin_index].size();
  bin.primitives.resize(count);
  bin.draw_runs.resize(count);
  int32_t id = 0;
  DrawRun run{};
  for (const PrimitiveBatch& batch : batches) {
    for (const auto [primitive_index, draw_index] : batch.bins[bin_index]) {
      if (draw_index != run.draw_index) run = {draw_index, id};
      bin.primitives[id] = &batch.primitives[primitive_index];
      bin.draw_runs[id++] = run;
    }
  }
}

// The ground is the only draw call of its pass.
bool has_only_opaque_and_ground(const Bin& bin) {
  const auto get_pass = [&](const DrawRun& run) {
    return bin.viewport->draws[run.draw_index].pass;
  };
  return get_pass(bin.draw_runs.front()) != PassKind::background &&
         get_pass(bin.draw_runs.back()) == PassKind::blended;
}

// Calls visit(samples) for rectangles that tile the bin's dirty cells.
template <class Visitor>
void for_each_dirty_rect(const Bin& bin, const Visitor& visit) {
  for (int row = 0; row < cells_per_row; ++row) {
    uint32_t mask = bin.dirty_cells >> row * cells_per_row & ((1U << cells_per_row) - 1);
    while (mask != 0) {
      const int first = std::countr_zero(mask);
      const int end = first + std::countr_one(mask >> first);
      mask = mask >> end << end;
      const Rect samples = bin.scissor.intersect({bin.origin + ivec2(first, row) * cell_size,
                                                  bin.origin + ivec2(end, row + 1) * cell_size});
      if (!samples.empty()) visit(samples);
    }
  }
}

void process_bin(Bin& bin, const Tile& tile, const ViewPlan& view,
                 const std::optional<GroundCuller>& ground_culler,
                 std::function_ref<void(const BinResult&)> on_bin) {
  const bool is_empty = bin.primitives.empty();
  const auto deliver = [&](const Rect& samples) {
    const Rect pixels{tile.viewport.min + samples.min / tile.supersampling_factor,
                      tile.viewport.min + samples.max / tile.supersampling_factor};
    on_bin({is_empty ? nullptr : &bin, pixels, samples.min - bin.origin});
  };
  if (is_empty) return deliver(bin.scissor);
  bin.dirty_cells = ground_culler && has_only_opaque_and_ground(bin)
                        ? ground_culler->find_dirty_cells(bin.origin)
                        : all_cells;
  const bool is_partial = bin.dirty_cells != all_cells;
  if (bin.dirty_cells == 0 && bin.draw_runs.back().first_id == 0) return;
  clear_color_buffers(view, bin);
  render_bin(bin);
  is_partial ? for_each_dirty_rect(bin, deliver) : deliver(bin.scissor);
}

}  // namespace

std::span<const PrimitiveBatch> ViewportRenderer::bin_primitives(const ViewportState& viewport) {
  size_t element_count = 0;
  for (const DrawState& draw : viewport.draws) {
    element_count += draw.get_element_count() * draw.call->batch->instances.size();
  }
  const size_t batch_count =
      std::clamp<size_t>(element_count / min_elements_per_batch, 1, get_thread_count());
  if (batches_.size() < batch_count) batches_.resize(batch_count);
  parallel_for_range(batch_count, 1, [&](size_t begin, size_t end) {
    for (size_t index = begin; index < end; ++index) {
      fill_batch(viewport, element_count * index / batch_count,
                 element_count * (index + 1) / batch_count, batches_[index]);
    }
  });
  return std::span(batches_).first(batch_count);
}

void ViewportRenderer::render_tiles(std::span<const Tile> tiles, const ViewPlan& view,
                                    std::span<const DrawState> draws, const FrameTextures& textures,
                                    std::function_ref<void(const BinResult&)> on_bin) {
  for (const Tile& tile : tiles) {
    const int factor = tile.supersampling_factor;
    const ViewportState viewport{draws, tile.world_to_clip, tile.get_framebuffer_size(),
                                 tile.get_scissor_in_samples(), factor};
    const std::span<const PrimitiveBatch> batches = bin_primitives(viewport);
    const ivec2 counts = viewport.get_bin_counts();
    std::optional<GroundCuller> ground_culler;
    if (&view == &textures.plan->view && textures.plan->has_static_image) {
      ground_culler.emplace(textures, tile);
    }
    const auto render_bins = [&](size_t begin, size_t end) {
      Bin& bin = get_thread_bin();
      bin.textures = &textures;
      for (size_t index = begin; index < end; ++index) {
        position_bin(viewport, index, bin);
        if (bin.scissor.empty()) continue;
        collect_primitives(batches, index, bin);
        process_bin(bin, tile, view, ground_culler, on_bin);
      }
    };
    parallel_for_range(counts.x * counts.y, min_bins_per_task, render_bins);
  }
}

}  // namespace animate::raster
