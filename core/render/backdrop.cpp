#include "core/render/backdrop.hpp"

#include "core/render/debug_draw.hpp"

namespace animate {

DrawBatch make_ground_batch(const GroundPlane& ground) {
  constexpr int segment_count = 32;
  constexpr int ring_count = 8;
  Mesh disc;
  for (int ring = 0; ring <= ring_count; ++ring) {
    const float t = ring == 0 ? 0 : glm::mix(0.3F, 1.F, static_cast<float>(ring) / ring_count);
    for (int segment = 0; segment < segment_count; ++segment) {
      const vec3 direction = make_axis_rotation(1, 2 * pi * segment / segment_count)[0];
      disc.positions.push_back(ground.center + direction * ground.radius * t);
      disc.colors.emplace_back(1, 1, 1, 1 - glm::smoothstep(0.35F, 1.F, t));
      const ivec2 inner = ring * segment_count + ivec2(segment, (segment + 1) % segment_count);
      const ivec2 outer = inner + segment_count;
      if (ring < ring_count) disc.quads.emplace_back(inner[0], outer[0], outer[1], inner[1]);
    }
  }
  static const Material blended{.params = {.alpha_mode = AlphaMode::blend}};
  DrawBatch batch = make_unlit_batch(std::move(disc));
  batch.materials = {&blended};
  batch.is_static = true;
  batch.base_color = vec4(ground.color, 1);
  return batch;
}

DrawBatch make_background_batch(const CameraView& view) {
  const glm::dmat4 clip_to_world =
      glm::dmat4(view.camera_to_world) * inverse(glm::dmat4(view.projection));
  // Distant enough that the direction from the eye keeps its precision.
  constexpr double ndc_depth = 0.995;
  Mesh triangle;
  for (const vec2 corner : {vec2(-2, -2), vec2(6, -2), vec2(-2, 6)}) {
    const glm::dvec4 position = clip_to_world * glm::dvec4(corner, ndc_depth, 1);
    triangle.positions.emplace_back(position / position.w);
  }
  triangle.triangles = {{0, 1, 2}};
  static const Material radiance{.params = {.shading_model = ShadingModel::metallic_roughness}};
  DrawBatch batch = make_unlit_batch(std::move(triangle));
  batch.materials = {&radiance};
  batch.is_static = true;  // as long as the camera is
  return batch;
}

}  // namespace animate
