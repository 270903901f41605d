#include "core/raster/ground_culler.hpp"

namespace animate::raster {
namespace {

// The filter's radius, and the rounding error of an interpolated position.
constexpr double margin_in_texels = 3;

// From (x, z, 1) on the plane at `height` to homogeneous window coordinates.
glm::dmat3 compute_plane_homography(const mat4& world_to_clip, double height, glm::dvec2 size) {
  const glm::dmat4 matrix = world_to_clip;
  const auto to_window = [&](const glm::dvec4& clip) {
    return dvec3((glm::dvec2(clip) + clip.w) * size / 2.0, clip.w);
  };
  return {to_window(matrix[0]), to_window(matrix[2]), to_window(matrix[3] + matrix[1] * height)};
}

// `low` and `high` are in texels of one layer. Outside its map, a light is unoccluded.
bool has_caster(const ShadowAtlas& atlas, size_t layer, glm::dvec2 low, glm::dvec2 high) {
  const int column_count = atlas.size / cell_size;
  const ivec2 first = clamp(floor((low - margin_in_texels) / double{cell_size}), 0.0, 1e6);
  const ivec2 last =
      clamp(floor((high + margin_in_texels) / double{cell_size}), -1.0, column_count - 1.0);
  for (int y = first.y; y <= last.y; ++y) {
    const uint8_t* row = &atlas.occupancy[(layer * column_count + y) * column_count];
    for (int x = first.x; x <= last.x; ++x) {
      if (row[x] != 0) return true;
    }
  }
  return false;
}

}  // namespace

GroundCuller::GroundCuller(const FrameTextures& textures, const Tile& tile) : textures_(textures) {
  const FramePlan& plan = *textures.plan;
  const std::optional<GroundPlane>& ground = plan.scene->ground_plane;
  const int factor = tile.supersampling_factor;
  // A cell must consist of whole pixels, and a light must have one map.
  is_supported_ = ground && cell_size % factor == 0 &&
                  !std::ranges::contains(plan.shadow_maps.uniforms, 1.F, &ShadowUniforms::is_cube);
  if (!ground) return;
  window_to_ground_ = inverse(
      compute_plane_homography(tile.world_to_clip, ground->center.y, tile.get_framebuffer_size()));
  for (const mat4& world_to_clip : plan.shadow_maps.fit.layer_world_to_clip) {
    ground_to_texels_.push_back(compute_plane_homography(world_to_clip, ground->center.y,
                                                         glm::dvec2(plan.shadow_maps.fit.size)));
  }
}

uint32_t GroundCuller::find_shadowed_cells(ivec2 bin_origin, size_t shadow_index) const {
  constexpr int corners_per_row = cells_per_row + 1;
  std::array<glm::dvec2, corners_per_row * corners_per_row> texels;
  for (int index = 0; index < std::ssize(texels); ++index) {
    const ivec2 corner =
        bin_origin + ivec2(index % corners_per_row, index / corners_per_row) * cell_size;
    const dvec3 point = window_to_ground_ * dvec3(corner, 1);
    const dvec3 texel = ground_to_texels_[shadow_index] * point;
    texels[index] = glm::dvec2(texel) / texel.z;
    if (point.z <= 0 || texel.z <= 0 || any(isnan(texels[index]))) return all_cells;
  }
  uint32_t mask = 0;
  for (int cell = 0; cell < cells_per_row * cells_per_row; ++cell) {
    const glm::dvec2* lower = &texels[cell + cell / cells_per_row];
    const glm::dvec2* upper = lower + corners_per_row;
    if (has_caster(*textures_.shadow_atlas, shadow_index,
                   min(min(lower[0], lower[1]), min(upper[0], upper[1])),
                   max(max(lower[0], lower[1]), max(upper[0], upper[1])))) {
      mask |= 1U << cell;
    }
  }
  return mask;
}

uint32_t GroundCuller::find_dirty_cells(ivec2 bin_origin) const {
  if (!is_supported_) return all_cells;
  uint32_t mask = 0;
  for (size_t index = 0; index < ground_to_texels_.size() && mask != all_cells; ++index) {
    mask |= find_shadowed_cells(bin_origin, index);
  }
  return mask;
}

}  // namespace animate::raster
