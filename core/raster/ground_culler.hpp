#pragma once

#include "core/raster/bin.hpp"
#include "core/render/tile.hpp"

namespace animate::raster {

// Finds where no shadow can reach the ground, so that the static image's pixels can stay.
class GroundCuller {
 public:
  GroundCuller(const FrameTextures& textures, const Tile& tile);

  // One bit for each cell of a bin, in row-major order, where the ground may have changed.
  uint32_t find_dirty_cells(ivec2 bin_origin) const;

 private:
  uint32_t find_shadowed_cells(ivec2 bin_origin, size_t shadow_index) const;

  const FrameTextures& textures_;
  bool is_supported_;
  // Homographies, with a positive third coordinate in front of the camera and of each light.
  glm::dmat3 window_to_ground_{1};
  std::vector<glm::dmat3> ground_to_texels_;
};

}  // namespace animate::raster
