#pragma once

#include <map>
#include <tuple>

#include "core/geometry/local_origin.hpp"
#include "core/io/gltf/gltf.hpp"
#include "core/io/scene_json/simulation_json.hpp"

namespace animate {

// Converts the entries of "meshes" and "surfaces" to scene objects, each under a root node of its
// own. Entries with equal geometry share one mesh.
class ObjectReader {
 public:
  ObjectReader(const JsonValue& root, LoadContext& context, Scene& scene);

  void read_mesh(const JsonValue& entry);
  void read_surface(const JsonValue& entry);

  // Of the glTF models read so far, in seconds.
  double get_max_clip_duration() const { return max_clip_duration_; }

 private:
  struct SharedGeometry {
    std::shared_ptr<const Mesh> mesh;
    std::vector<int> material_indices;
    vec3 origin{0};
    std::optional<BackFaceMode> back_face_mode;
  };

  const GltfModel& load_gltf_cached(const LayeredMeshJson& keys);
  void instantiate_gltf(const LayeredMeshJson& keys, const SceneObject& prototype);
  Model read_model(const LayeredMeshJson& keys, OriginMode origin_mode);
  std::vector<int> add_materials(std::vector<Material> materials);
  void replace_materials(const JsonValue& material, std::span<SceneObject> objects);
  SharedGeometry read_rigid_mesh(const LayeredMeshJson& keys, OriginMode origin_mode);
  SharedGeometry read_deformable_mesh(const LayeredMeshJson& keys, SceneObject& object);

  JsonValue root_;
  LoadContext& context_;
  Scene& scene_;
  SimulationDefaults simulation_defaults_;
  size_t up_axis_index_;  // in up_axis_names
  int mesh_count_ = 0;
  int surface_count_ = 0;
  double max_clip_duration_ = 0;
  std::map<std::string, SharedGeometry> geometries_;
  std::map<std::tuple<Path, std::string, std::string>, GltfModel> gltf_models_;
};

// Empty when `value` is absent.
std::string read_name_or_index(const JsonValue& value);

}  // namespace animate
