#pragma once

#include <algorithm>
#include <array>

#include "core/evaluation/frame_window.hpp"
#include "core/scene/scene.hpp"

namespace animate {

// Incremented by each release that changes the image of any scene. Release 1.0.0 is revision 1.
constexpr int output_revision = 2;

// Tests whether a release after `revision` changed the images of scenes of this kind.
inline bool has_output_changed_since(int revision, const Scene& scene) {
  const auto is_changed_material = [](const Material& material) {
    return material.params.shading_model == ShadingModel::metallic_roughness ||
           material.params.alpha_mode == AlphaMode::blend;
  };
  const auto is_model_file = [](const Path& file) {
    constexpr auto extensions = std::to_array<std::string_view>({".obj", ".gltf", ".glb", ".vrm"});
    return std::ranges::contains(extensions, get_lowercase_extension(file));
  };
  const auto has_hard_edges = [](const SceneObject& object) {
    return object.mesh->split_vertex_count > 0;
  };
  const bool is_framing_truncated = compute_frame_window(scene) < scene.frame_count;
  return revision < 2 &&
         (scene.ground || scene.load_info.is_asset_preview || scene.requested_camera_index ||
          is_framing_truncated || scene.world_origin != vec3(0) ||
          std::ranges::any_of(scene.objects, has_hard_edges) ||
          std::ranges::any_of(scene.materials, is_changed_material) ||
          std::ranges::any_of(scene.load_info.input_files, is_model_file));
}

}  // namespace animate
