#include "core/animation/morph_targets.hpp"

#include <ranges>

namespace animate {
namespace {

// A Value may have more components than a Delta; the others are unchanged.
template <class Delta, class Value>
void add_weighted_deltas(const std::vector<Delta>& deltas, float weight, std::span<Value> values) {
  for (size_t i = 0; i < std::min(deltas.size(), values.size()); ++i) {
    for (int axis = 0; axis < Delta::length(); ++axis) values[i][axis] += deltas[i][axis] * weight;
  }
}

}  // namespace

void apply_morph_targets(std::span<const MorphTarget> targets, std::span<const float> weights,
                         std::span<vec3> positions, std::span<vec3> normals,
                         std::span<vec4> tangents) {
  for (size_t i = 0; i < targets.size(); ++i) {
    if (weights[i] == 0) continue;
    add_weighted_deltas(targets[i].position_deltas, weights[i], positions);
    add_weighted_deltas(targets[i].normal_deltas, weights[i], normals);
    add_weighted_deltas(targets[i].tangent_deltas, weights[i], tangents);
  }
}

std::optional<Mesh> morph_colors_and_texcoords(std::span<const MorphTarget> targets,
                                               std::span<const float> weights, const Mesh& mesh) {
  std::optional<Mesh> morphed;
  for (const auto [target, weight] : std::views::zip(targets, weights)) {
    if (weight == 0 || (target.color_deltas.empty() && target.texcoord_deltas.empty())) continue;
    if (!morphed) morphed = mesh;
    add_weighted_deltas(target.color_deltas, weight, std::span(morphed->colors));
    for (size_t set = 0; set < target.texcoord_deltas.size() && set <= mesh.extra_texcoords.size();
         ++set) {
      add_weighted_deltas(
          target.texcoord_deltas[set], weight,
          std::span(set == 0 ? morphed->texcoords0 : morphed->extra_texcoords[set - 1]));
    }
  }
  if (morphed) {
    for (vec4& color : morphed->colors) color = clamp(color, 0.F, 1.F);
  }
  return morphed;
}

}  // namespace animate
