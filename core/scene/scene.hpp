#pragma once

#include "core/base/files.hpp"
#include "core/scene/environment.hpp"
#include "core/scene/scene_graph.hpp"

namespace animate {

struct GroundSettings {
  std::optional<float> height;  // by default, the minimum y of the animation
  std::optional<vec3> color;
  float shadow_strength = 0.45F;  // the fraction of light that a shadow removes
};

struct DebugDrawFlags {
  bool normals = false;
  bool axes = false;
  bool particles = false;
  bool springs = false;
  bool skeleton = false;
};

enum class ToneMapping : uint8_t { neutral, aces, none };

struct RenderSettings {
  bool wireframe = false;
  bool two_sided = false;
  bool transparent = false;
  bool gpu_skinning = false;
  bool shadows = false;
  float exposure = 1;  // multiplies radiance before tone mapping
  ToneMapping tone_mapping = ToneMapping::neutral;
  QuadDiagonal diagonal = QuadDiagonal::b_to_d;
  DebugDrawFlags debug_draw;
};

struct AnimationClipInfo {
  std::string name;
  double duration = 0;  // seconds
};

struct SceneLoadInfo {
  bool is_asset_preview = false;  // a model by itself, not a scene file
  std::vector<Path> input_files;
  uint64_t content_hash = 0;  // of the input files and the overrides
  std::vector<std::string> warnings;
  std::vector<AnimationClipInfo> clips;  // of its models
  std::vector<std::string> model_camera_names;
  std::vector<std::string> variant_names;  // of its models
};

// A scene as its files describe it. It can be simulated and evaluated; rendering needs a
// PreparedScene. Its objects are the meshes, then the surfaces.
struct Scene : SceneGraph {
  Path file;
  int frame_count = 1;
  double fps = 30;
  double video_fps = 30;
  ivec2 image_size{512};
  int supersampling_factor = 1;  // n for n x n samples per pixel
  vec3 background{0.2F};
  vec3 ambient{0.2F};
  vec3 pbr_ambient{0};  // uniform radiance that lights metallic-roughness materials
  std::optional<Environment> environment;
  std::optional<int> requested_camera_index;  // if absent, the scene is framed automatically
  CameraOverrides camera_overrides;
  std::optional<GroundSettings> ground;
  RenderSettings render_settings;
  SceneLoadInfo load_info;

  bool has_environment_file() const { return environment && !environment->is_studio; }
};

}  // namespace animate
