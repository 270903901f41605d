#include "core/io/obj/obj.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "core/geometry/polygon.hpp"
#include "core/io/obj/mtl.hpp"
#include "core/io/obj/obj_parser.hpp"

namespace animate {
namespace {

// Maps each distinct (position, texcoord, normal) triple to a mesh vertex: the source vertex for
// the first triple of a position, and a split vertex for each other.
class VertexDeduplicator {
 public:
  explicit VertexDeduplicator(Mesh& mesh) : mesh_(mesh), variants_(mesh.positions.size()) {}

  int get_or_add_vertex(const ObjFaceVertex& face_vertex) {
    // Bounds the search at high-valence vertices; a duplicate vertex renders identically.
    constexpr int max_probe_count = 32;
    const ivec2 attribute_indices(face_vertex.texcoord_index, face_vertex.normal_index);
    const int source_vertex = face_vertex.position_index;
    int vertex = source_vertex;
    for (int probe_count = 0; variants_[vertex].attribute_indices != unassigned; ++probe_count) {
      if (variants_[vertex].attribute_indices == attribute_indices) return vertex;
      if (variants_[vertex].next_vertex < 0 || probe_count == max_probe_count) {
        variants_.push_back({.next_vertex = variants_[source_vertex].next_vertex});
        vertex = variants_[source_vertex].next_vertex = split_vertex(mesh_, source_vertex);
      } else {
        vertex = variants_[vertex].next_vertex;
      }
    }
    variants_[vertex].attribute_indices = attribute_indices;
    return vertex;
  }

  // Call after all faces are added.
  void fill_attributes(const ObjData& data) {
    if (!data.normals.empty()) mesh_.normals.resize(variants_.size(), vec3(0));
    if (!data.texcoords.empty()) mesh_.texcoords0.resize(variants_.size(), vec2(0));
    for (size_t vertex = 0; vertex < variants_.size(); ++vertex) {
      const ivec2 indices = variants_[vertex].attribute_indices;
      if (indices[0] >= 0) mesh_.texcoords0[vertex] = data.texcoords[indices[0]];
      if (indices[1] >= 0) mesh_.normals[vertex] = data.normals[indices[1]];
    }
  }

 private:
  static constexpr ivec2 unassigned{-2, -2};
  // One per mesh vertex. The variants of a position form a singly linked list.
  struct VertexVariant {
    ivec2 attribute_indices = unassigned;  // texcoord, normal
    int next_vertex = -1;
  };

  Mesh& mesh_;
  std::vector<VertexVariant> variants_;
};

// A component of 2 or more indicates that the file's colors range from 0 to 255.
std::vector<vec4> normalize_vertex_colors(std::span<const vec3> colors) {
  const auto is_byte_color = [](vec3 color) { return max_component(color) >= 2; };
  const float max_value = std::ranges::any_of(colors, is_byte_color) ? 255 : 1;
  std::vector<vec4> normalized;
  normalized.reserve(colors.size());
  for (const vec3 color : colors) normalized.emplace_back(color / max_value, 1);
  return normalized;
}

// Sets each face's material index to its index in `data.material_names`, or -1.
void add_obj_faces(const ObjData& data, Model& model) {
  Mesh& mesh = model.mesh;
  VertexDeduplicator deduplicator(mesh);
  auto face_vertex = data.face_vertices.begin();
  std::vector<int> vertex_indices;
  std::vector<int> quad_smoothing_groups;
  for (const auto [vertex_count, name_index, smoothing_group] : data.faces) {
    vertex_indices.resize(vertex_count);
    for (int& vertex : vertex_indices) vertex = deduplicator.get_or_add_vertex(*face_vertex++);
    add_polygon(mesh, vertex_indices);
    mesh.triangle_material_indices.resize(mesh.triangles.size(), name_index);
    mesh.quad_material_indices.resize(mesh.quads.size(), name_index);
    model.smoothing_groups.resize(mesh.triangles.size(), smoothing_group);
    quad_smoothing_groups.resize(mesh.quads.size(), smoothing_group);
  }
  model.smoothing_groups.append_range(quad_smoothing_groups);
  deduplicator.fill_attributes(data);
}

// Loads the referenced materials in order of first use, and remaps the elements' indices from
// `data.material_names` to them.
void load_used_materials(const Path& file, const ObjData& data, LoadContext& context,
                         Model& model) {
  const MtlMaterialTable material_table(file, data.material_libraries, context);
  // Both give the index in model.materials, for a name or table index + 1.
  std::vector<int> name_remap(data.material_names.size() + 1, -1);
  std::vector<int> table_remap(material_table.size() + 1, -1);
  const auto load_material = [&](int name_index) {
    const int table_index = name_index < 0 ? -1
                                           : material_table.find_material_index(
                                                 data.material_names[name_index], context);
    int& model_index = table_remap[table_index + 1];
    if (model_index < 0) {
      model_index = static_cast<int>(model.materials.size());
      model.materials.push_back(material_table.load_material(table_index, context));
    }
    return model_index;
  };
  Mesh& mesh = model.mesh;
  const std::array index_arrays{&mesh.triangle_material_indices, &mesh.quad_material_indices,
                                &mesh.line_material_indices, &mesh.point_material_indices};
  for (std::vector<int>* indices : index_arrays) {
    for (int& index : *indices) {
      int& model_index = name_remap[index + 1];
      if (model_index < 0) model_index = load_material(index);
      index = model_index;
    }
  }
  if (model.materials.size() > 1) return;
  for (std::vector<int>* indices : index_arrays) indices->clear();
  if (table_remap.front() >= 0) model.materials.clear();
}

}  // namespace

Model parse_obj(const Path& file, std::string text, LoadContext& context, OriginMode origin_mode) {
  ObjData data = parse_obj_data(file, std::exchange(text, {}));
  Model model{.origin = choose_local_origin(data.positions, origin_mode)};
  Mesh& mesh = model.mesh;
  mesh.positions = subtract_origin(std::exchange(data.positions, {}), model.origin);
  mesh.colors = normalize_vertex_colors(data.colors);
  mesh.lines = std::move(data.lines);
  mesh.points = std::move(data.points);
  mesh.line_material_indices = std::move(data.line_material_name_indices);
  mesh.point_material_indices = std::move(data.point_material_name_indices);
  add_obj_faces(data, model);
  if (data.normals.empty() && data.has_flat_groups && !data.has_smoothing_groups) {
    mesh.normal_mode = NormalMode::flat;
  }
  if (!mesh.has_faces()) mesh.normal_mode = NormalMode::unlit;
  if (!mesh.has_faces() && mesh.lines.empty() && mesh.points.empty()) {
    mesh.points.resize(mesh.positions.size());
    std::ranges::iota(mesh.points, 0);
  }
  load_used_materials(file, data, context, model);
  return model;
}

}  // namespace animate
