#include "core/raster/cpu_renderer.hpp"

#include "core/base/parallel.hpp"
#include "core/raster/shadow_renderer.hpp"
#include "core/render/resolve.hpp"

namespace animate::raster {
namespace {

template <class Value>
void fill_flipped_rows(const Value& value, const Rect& region, ivec2 size,
                       std::vector<Value>& target) {
  std::array<Value, max_bin_size> row;
  row.fill(value);
  copy_flipped_rows(row.data(), 0, region, size, target);
}

void store_geometry(const BinResult& result, GeometryBuffers& geometry) {
  const Rect& pixels = result.pixels;
  if (result.bin == nullptr) {
    fill_flipped_rows(background_normal_and_depth, pixels, geometry.size,
                      geometry.normals_and_depths);
    fill_flipped_rows(background_object_index, pixels, geometry.size, geometry.object_indices);
    return;
  }
  const size_t first = result.get_first_index();
  copy_flipped_rows(&result.bin->radiance[first], max_bin_size, pixels, geometry.size,
                    geometry.normals_and_depths);
  copy_flipped_rows(reinterpret_cast<const int32_t*>(&result.bin->display[first]), max_bin_size,
                    pixels, geometry.size, geometry.object_indices);
}

void store_color(const BinResult& result, const FramePlan& plan, Image& image) {
  if (result.bin == nullptr) {
    return fill_flipped_rows(plan.view.clear_color, result.pixels, image.size, image.pixels);
  }
  const size_t first = result.get_first_index();
  resolve_color<vec4>({&result.bin->radiance[first], &result.bin->display[first], max_bin_size},
                      plan.view, plan.uniforms, result.pixels, image);
}

void store_radiance(const BinResult& result, const ViewPlan& view, HdrImage& image) {
  const ivec2 first = result.pixels.min * view.supersampling_factor;
  const ivec2 size = result.pixels.size() * view.supersampling_factor;
  for (int y = 0; y < size.y; ++y) {
    vec4* row = &image.get_texel(first.x, first.y + y);
    if (result.bin == nullptr) {
      std::fill_n(row, size.x, view.clear_radiance);
    } else {
      std::copy_n(&result.bin->radiance[result.get_first_index() + y * max_bin_size], size.x, row);
    }
  }
}

// Each texel is a bilinear sample of the larger level, as drivers generate mip levels.
void downsample_level(const HdrImage& source, HdrImage& target) {
  const vec2 scale = vec2(source.size) / vec2(target.size);
  parallel_for_range(target.size.y, 64, [&](size_t begin, size_t end) {
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      for (int x = 0; x < target.size.x; ++x) {
        const vec2 position = (vec2(x, y) + 0.5F) * scale - 0.5F;
        const ivec2 low = position;
        const ivec2 high = min(low + 1, source.size - 1);
        const vec2 t = position - vec2(low);
        const auto sample_row = [&](int row) {
          return mix(source.get_texel(low.x, row), source.get_texel(high.x, row), t.x);
        };
        target.get_texel(x, y) = mix(sample_row(low.y), sample_row(high.y), t.y);
      }
    }
  });
}

}  // namespace

// The memory of one frame in flight.
class CpuRenderer::Workspace {
 public:
  void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) {
    DrawStateBuilder builder(plan);
    FrameTextures textures{&plan};
    textures.shadow_atlas =
        &shadow_renderer_.render_shadow_maps(builder, textures, viewport_renderer_);
    const auto render_view = [&](const ViewPlan& view, const Rect& region,
                                 std::function_ref<void(const BinResult&)> on_bin) {
      viewport_renderer_.render_tiles(split_into_tiles(plan.make_tile(view), region), view,
                                      builder.build_draw_states(view.passes), textures, on_bin);
    };
    if (const auto& view = plan.transmission_source) {
      allocate_transmission_levels(view->image_size * view->supersampling_factor);
      render_view(*view, {ivec2(0), view->image_size}, [&](const BinResult& result) {
        store_radiance(result, *view, transmission_levels_[0]);
      });
      for (size_t level = 1; level < transmission_levels_.size(); ++level) {
        downsample_level(transmission_levels_[level - 1], transmission_levels_[level]);
      }
      textures.transmission_levels = transmission_levels_;
    }
    render_view(plan.view, scissor, [&](const BinResult& result) {
      plan.view.targets.has_geometry ? store_geometry(result, targets.geometry)
                                     : store_color(result, plan, targets.color);
    });
  }

 private:
  void allocate_transmission_levels(ivec2 size) {
    if (!transmission_levels_.empty() && transmission_levels_[0].size == size) return;
    transmission_levels_.clear();
    while (transmission_levels_.emplace_back(size).size != ivec2(1)) size = max(size / 2, 1);
  }

  ViewportRenderer viewport_renderer_;
  ShadowRenderer shadow_renderer_;
  std::vector<HdrImage> transmission_levels_;
};

CpuRenderer::CpuRenderer() = default;
CpuRenderer::~CpuRenderer() = default;

void CpuRenderer::execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) {
  std::unique_ptr<Workspace> workspace = workspaces_.acquire_object();
  if (!workspace) workspace = std::make_unique<Workspace>();
  workspace->execute_plan(plan, scissor, targets);
  workspaces_.release_object(std::move(workspace));
}

}  // namespace animate::raster
