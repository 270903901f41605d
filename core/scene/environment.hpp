#pragma once

#include "core/image/hdr_image.hpp"

namespace animate {

// Light from infinitely far away.
struct Environment {
  // A direction maps to u = atan2(z, x) / (2 pi) + 0.5, with +y in the top row.
  std::shared_ptr<const HdrImage> equirectangular;
  vec3 intensity{1};
  double rotation = 0;  // degrees about +y
  bool is_visible = false;
  // The built-in one. Like the automatic lights, it rotates with the camera; Blinn-Phong materials
  // have the ambient term instead.
  bool is_studio = false;
};

// Soft boxes in a gray room, for a camera on +z.
const std::shared_ptr<const HdrImage>& get_studio_environment();

}  // namespace animate
