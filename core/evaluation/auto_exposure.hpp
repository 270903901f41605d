#pragma once

#include "core/scene/scene.hpp"

namespace animate {

// Scales photometric lights to a displayable irradiance on `bounds`, which is in render space. glTF
// specifies no exposure, and exported intensities span many orders of magnitude. With an
// environment file, they keep their physical units.
void scale_photometric_lights(const Aabb& bounds, Scene& scene);

}  // namespace animate
