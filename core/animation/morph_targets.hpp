#pragma once

#include <optional>

#include "core/geometry/mesh.hpp"

namespace animate {

// Each array is empty or has one delta per vertex.
struct MorphTarget {
  std::vector<vec3> position_deltas;
  std::vector<vec3> normal_deltas;
  std::vector<vec3> tangent_deltas;
  std::vector<vec4> color_deltas;
  std::vector<std::vector<vec2>> texcoord_deltas;  // by set
};

// These add each target's deltas, scaled by its weight. `weights` must have one element per target.

void apply_morph_targets(std::span<const MorphTarget> targets, std::span<const float> weights,
                         std::span<vec3> positions, std::span<vec3> normals,
                         std::span<vec4> tangents);

// A copy of `mesh` with morphed colors and texture coordinates; absent if they do not change.
std::optional<Mesh> morph_colors_and_texcoords(std::span<const MorphTarget> targets,
                                               std::span<const float> weights, const Mesh& mesh);

}  // namespace animate
