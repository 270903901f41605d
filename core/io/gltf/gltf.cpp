#include "core/io/gltf/gltf.hpp"

#include <map>

#include "core/base/strings.hpp"
#include "core/geometry/normals.hpp"
#include "core/io/gltf/gltf_animation.hpp"
#include "core/io/gltf/gltf_cameras_lights.hpp"
#include "core/io/gltf/gltf_instancing.hpp"
#include "core/io/gltf/gltf_materials.hpp"
#include "core/io/gltf/gltf_meshes.hpp"
#include "core/io/gltf/gltf_nodes.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

std::shared_ptr<const SkinBinding> read_skin_binding(const GltfFile& file, const JsonValue& skin,
                                                     const Mesh& mesh, const SkinWeights& weights) {
  const std::vector<int> joints = file.read_indices(skin.get_required_member("joints"), "nodes");
  limits::max_joint_count.check_value(static_cast<double>(joints.size()));
  for (const JointInfluence& influence : weights.influences) {
    if (influence.joint_index >= 0 && influence.joint_index < std::ssize(joints)) continue;
    skin.throw_error(std::format("index {} is out of range: there are {} joints",
                                 influence.joint_index, joints.size()));
  }
  SkinBinding binding{.skin = make_skin(weights, mesh.positions, mesh.normals),
                      .inverse_bind_matrices = std::vector(joints.size(), mat4(1))};
  for (const int joint : joints) binding.joint_node_offsets.push_back(joint + 1);
  if (const JsonValue accessor = skin["inverseBindMatrices"]) {
    binding.inverse_bind_matrices = read_vector_accessor<mat4>(file, accessor);
  }
  if (binding.inverse_bind_matrices.size() < joints.size()) {
    skin.throw_error("has fewer inverse bind matrices than joints");
  }
  return std::make_shared<SkinBinding>(std::move(binding));
}

std::optional<int> select_variant(const GltfFile& file, const GltfSelection& selection,
                                  SceneLoadInfo& load_info) {
  std::vector<std::string> names;
  for (const JsonValue& variant :
       file.get_root()["extensions"]["KHR_materials_variants"]["variants"].get_elements()) {
    names.emplace_back(variant["name"] ? variant["name"].as_string() : "");
  }
  load_info.variant_names.append_range(names);
  if (selection.variant.empty() || (names.empty() && selection.is_variant_optional)) {
    return std::nullopt;
  }
  return static_cast<int>(find_by_name_or_index(selection.variant, names, "variant"));
}

// Adds what each node of the default scene refers to.
class NodeContentReader {
 public:
  NodeContentReader(const GltfFile& file, std::optional<int> variant_index, SceneGraph& graph)
      : file_(file),
        graph_(graph),
        texcoord_sets_(find_texcoord_sets(graph.materials)),
        variant_index_(variant_index) {}

  const GltfInstanceMap& get_instances() const { return instances_; }

  void read_node(const JsonValue& node, int node_index) {
    if (const JsonValue light = node["extensions"]["KHR_lights_punctual"]["light"]) {
      instances_.lights.emplace(file_.read_index(light, "lights"), graph_.lights.size());
      graph_.lights.push_back(read_gltf_light(file_.get_element(light, "lights"), node_index));
    }
    if (const JsonValue reference = node["camera"]) {
      Camera camera = read_gltf_camera(file_.get_element(reference, "cameras"), node_index);
      if (camera.name.empty() && node["name"]) camera.name = node["name"].as_string();
      instances_.cameras.emplace(file_.read_index(reference, "cameras"), graph_.cameras.size());
      graph_.cameras.push_back(std::move(camera));
    }
    if (node["mesh"]) read_mesh_instance(node, node_index);
  }

 private:
  void read_mesh_instance(const JsonValue& node, int node_index) {
    const int mesh_index = file_.read_index(node["mesh"], "meshes");
    const JsonValue mesh = file_.get_array("meshes")[mesh_index];
    const JsonValue skin = node["skin"] ? file_.get_element(node["skin"], "skins") : JsonValue();
    const auto [entry, is_new] = meshes_.try_emplace(mesh_index);
    if (is_new) entry->second = read_gltf_mesh(file_, mesh, texcoord_sets_, variant_index_);
    const std::vector<int> instance_nodes =
        skin ? std::vector{node_index}
             : add_instance_nodes(file_, node, node_index, entry->second.size(), graph_);
    const JsonValue name = node["name"] ? node["name"] : mesh["name"];
    for (const GltfPrimitive& primitive : entry->second) {
      const int default_material = static_cast<int>(graph_.materials.size()) - 1;
      SceneObject object{.part_name = std::string(name.is_string() ? name.as_string() : ""),
                         .node_index = node_index,
                         .mesh = primitive.mesh,
                         .material_indices = {primitive.material_index.value_or(default_material)},
                         .morph_targets = primitive.morph_targets};
      if (skin && primitive.skin_weights) {
        auto& binding = skin_bindings_[{&primitive, skin.get_node_index()}];
        if (!binding) {
          binding = read_skin_binding(file_, skin, *primitive.mesh, *primitive.skin_weights);
        }
        object.visibility_node_offset = node_index;
        object.skin_binding = binding;
        object.node_index = 0;  // the specification ignores a skinned mesh's own transform
      }
      if (object.morph_targets) {
        object.morph_weights =
            read_array<float>(node["weights"].size() > 0 ? node["weights"] : mesh["weights"]);
        object.morph_weights.resize(object.morph_targets->size());
      }
      // The instances of a primitive are consecutive, so that they are drawn in one call.
      for (const int instance_node : instance_nodes) {
        if (!object.skin_binding) object.node_index = instance_node;
        if (object.morph_targets) {
          instances_.morphed_objects.emplace(node_index, graph_.objects.size());
        }
        graph_.objects.push_back(object);
      }
    }
  }

  const GltfFile& file_;
  SceneGraph& graph_;
  std::set<int> texcoord_sets_;
  std::optional<int> variant_index_;
  GltfInstanceMap instances_;
  std::map<int, std::vector<GltfPrimitive>> meshes_;
  std::map<std::pair<const GltfPrimitive*, uint32_t>, std::shared_ptr<const SkinBinding>>
      skin_bindings_;
};

}  // namespace

GltfModel parse_gltf(const Path& path, std::string bytes, const GltfSelection& selection,
                     LoadContext& context) {
  try {
    const GltfFile file(path, std::move(bytes), context);
    const std::optional<int> variant_index = select_variant(file, selection, context.load_info);
    GltfModel model;
    read_gltf_nodes(file, model.graph);
    model.graph.materials = read_gltf_materials(file);
    NodeContentReader reader(file, variant_index, model.graph);
    for (const int index : find_scene_nodes(file, model.graph)) {
      reader.read_node(file.get_array("nodes")[index - 1], index);
    }
    const std::vector<AnimationClipInfo> clips = read_gltf_clip_info(file);
    model.clip_duration =
        read_gltf_channels(file, clips, selection, reader.get_instances(), context, model.graph);
    context.load_info.clips.append_range(clips);
    return model;
  } catch (const UnlocatedInputError& error) {
    throw InputError(path, error.what());
  }
}

Model bake_static_mesh(const GltfModel& model) {
  Model baked;
  const std::vector<mat4> node_matrices = evaluate_node_matrices(model.graph, 0);
  const std::vector<bool> is_visible = find_visible_nodes(model.graph, 0);
  for (const SceneObject& object : model.graph.objects) {
    if (!is_visible[object.node_index + object.visibility_node_offset]) continue;
    const mat4& matrix = node_matrices[object.node_index];
    const mat3 normal_matrix = compute_normal_matrix(matrix);
    Mesh part = *object.mesh;
    for (vec3& position : part.positions) position = transform_point(matrix, position);
    if (determinant(matrix) < 0) {
      for (ivec3& triangle : part.triangles) std::swap(triangle[0], triangle[1]);
    }
    for (vec3& normal : part.normals) normal = normalize_or_zero(normal_matrix * normal);
    part.tangents.clear();  // simulation and subdivision would invalidate them
    if (part.normals.empty()) part.normals = compute_vertex_normals(part, part.positions);
    part.texcoords0.resize(part.positions.size(), vec2(0));
    append_mesh(baked.mesh, part);
    baked.mesh.triangle_material_indices.resize(baked.mesh.triangles.size(),
                                                static_cast<int>(baked.materials.size()));
    baked.materials.push_back(model.graph.materials[object.material_indices[0]]);
  }
  return baked;
}

}  // namespace animate
