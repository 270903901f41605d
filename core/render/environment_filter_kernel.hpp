#pragma once

#include <cstdint>
#include <span>

#include "core/base/math.hpp"

namespace animate {

// A node of a complete quadtree over the sphere, which is stored in preorder and has 2 to 16
// levels.
struct RadianceCell {
  vec3 centroid{0};
  float solid_angle = 0;
  vec3 flux_centroid{0};
  uint32_t subtree_size = 1;
  vec3 flux{0};
};

// Replaces each unit vector in `axes` with the mean radiance under a GGX lobe around it. This is a
// Barnes-Hut convolution: a cell that is small compared with its distance from the axis counts as
// one point. Unlike Monte Carlo sampling, it has no noise. It is fastest for coherent axes.
void convolve_radiance(std::span<const RadianceCell> cells, float alpha, std::span<vec3> axes);

// Replaces the x and y of each direction with its equirectangular coordinates, in [0, 1].
void convert_to_equirectangular(std::span<vec3> directions);

}  // namespace animate
