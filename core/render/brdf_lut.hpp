#pragma once

#include "core/image/hdr_image.hpp"

namespace animate {

inline constexpr int brdf_lut_size = 32;

// Directional albedos. Column i holds sqrt(n_dot_v) = i / 31, which resolves grazing angles, and
// row j the perceptual roughness j / 31. Red and green are the GGX lobe's weights of f0 and f90;
// blue is the sheen lobe's albedo, which is computed only `with_sheen`.
const std::shared_ptr<const HdrImage>& get_brdf_lut(bool with_sheen);

}  // namespace animate
