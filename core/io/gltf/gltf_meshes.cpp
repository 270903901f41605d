#include "core/io/gltf/gltf_meshes.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/base/limits.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

enum class PrimitiveMode : uint8_t {
  points,
  lines,
  line_loop,
  line_strip,
  triangles,
  triangle_strip,
  triangle_fan
};

void add_elements(PrimitiveMode mode, std::span<const uint32_t> indices, Mesh& mesh) {
  const size_t count = indices.size();
  switch (mode) {
    case PrimitiveMode::points:
      mesh.points.assign(indices.begin(), indices.end());
      break;
    case PrimitiveMode::lines:
    case PrimitiveMode::line_loop:
    case PrimitiveMode::line_strip:
      for (size_t i = 1; i < count; i += mode == PrimitiveMode::lines ? 2 : 1) {
        mesh.lines.emplace_back(indices[i - 1], indices[i]);
      }
      if (mode == PrimitiveMode::line_loop) mesh.lines.emplace_back(indices.back(), indices[0]);
      break;
    case PrimitiveMode::triangles:
      mesh.triangles.reserve(count / 3);
      for (size_t i = 2; i < count; i += 3) {
        mesh.triangles.emplace_back(indices[i - 2], indices[i - 1], indices[i]);
      }
      break;
    case PrimitiveMode::triangle_strip:
      for (size_t i = 2; i < count; ++i) {
        mesh.triangles.emplace_back(indices[i - 2], indices[i - 1 + i % 2], indices[i - i % 2]);
      }
      break;
    case PrimitiveMode::triangle_fan:
      for (size_t i = 2; i < count; ++i) {
        mesh.triangles.emplace_back(indices[i - 1], indices[i], indices[0]);
      }
  }
}

// The n of the attribute name "TEXCOORD_n".
std::optional<int> parse_texcoord_set(std::string_view name) {
  constexpr std::string_view prefix = "TEXCOORD_";
  if (!name.starts_with(prefix)) return std::nullopt;
  const char* end = std::to_address(name.end());
  int set = -1;
  const bool is_number =
      std::from_chars(std::to_address(name.begin() + prefix.size()), end, set).ptr == end;
  return is_number && set >= 0 ? std::optional(set) : std::nullopt;
}

class PrimitiveReader {
 public:
  PrimitiveReader(const GltfFile& file, const JsonValue& json)
      : file_(file), json_(json), attributes_(json["attributes"]) {}

  GltfPrimitive read_primitive(const std::set<int>& texcoord_sets,
                               std::optional<int> variant_index) {
    Mesh mesh;
    mesh.positions = read_vector_accessor<vec3>(file_, attributes_["POSITION"]);
    vertex_count_ = mesh.positions.size();
    limits::max_vertex_count.check_value(static_cast<double>(vertex_count_));
    mesh.normals = read_attribute<vec3>(attributes_["NORMAL"]);
    // The specification ignores the tangents of a primitive without normals.
    if (!mesh.normals.empty()) mesh.tangents = read_attribute<vec4>(attributes_["TANGENT"]);
    mesh.texcoords0 = read_attribute<vec2>(attributes_["TEXCOORD_0"]);
    mesh.extra_texcoords = read_extra_texcoords(texcoord_sets);
    mesh.colors = read_colors(attributes_["COLOR_0"], 1);
    const bool is_draco = file_.find_draco_triangle_indices(json_) != nullptr;
    add_elements(is_draco ? PrimitiveMode::triangles : read_mode(), read_vertex_indices(), mesh);
    if (mesh.normals.empty()) {
      mesh.normal_mode = mesh.has_faces() ? NormalMode::flat : NormalMode::unlit;
    }
    GltfPrimitive primitive{.skin_weights = read_skin_weights(),
                            .morph_targets = read_morph_targets(mesh)};
    if (const JsonValue material = find_material(variant_index)) {
      primitive.material_index = file_.read_index(material, "materials");
    }
    primitive.mesh = std::make_shared<Mesh>(std::move(mesh));
    return primitive;
  }

 private:
  JsonValue find_material(std::optional<int> variant_index) const {
    if (!variant_index) return json_["material"];
    for (const JsonValue& mapping :
         json_["extensions"]["KHR_materials_variants"]["mappings"].get_elements()) {
      if (std::ranges::contains(read_array<float>(mapping["variants"]),
                                static_cast<float>(*variant_index))) {
        return mapping.get_required_member("material");
      }
    }
    return json_["material"];
  }

  void check_element_count(const JsonValue& attribute, size_t count) const {
    if (count == vertex_count_) return;
    attribute.throw_error(
        std::format("has {} elements, but POSITION has {}", count, vertex_count_));
  }

  template <class Vector>
  std::vector<Vector> read_attribute(const JsonValue& attribute) const {
    if (!attribute) return {};
    std::vector<Vector> values = read_vector_accessor<Vector>(file_, attribute);
    check_element_count(attribute, values.size());
    return values;
  }

  std::vector<std::vector<vec2>> read_extra_texcoords(const std::set<int>& used_sets) const {
    std::vector<std::vector<vec2>> sets;
    const std::vector<JsonValue> attributes = attributes_.get_members();
    for (const JsonValue& attribute : attributes) {
      const int set = parse_texcoord_set(attribute.key()).value_or(0);
      if (set == 0 || !used_sets.contains(set)) continue;
      if (set > std::ssize(attributes)) {
        attribute.throw_error("texture coordinate sets must be numbered consecutively from 0");
      }
      sets.resize(std::max<size_t>(sets.size(), set));
      sets[set - 1] = read_attribute<vec2>(attribute);
    }
    return sets;
  }

  // Three components get `default_alpha`.
  std::vector<vec4> read_colors(const JsonValue& attribute, float default_alpha) const {
    if (!attribute || read_component_count(file_, attribute) == 4) {
      return read_attribute<vec4>(attribute);
    }
    std::vector<vec4> colors;
    for (const vec3 color : read_attribute<vec3>(attribute)) {
      colors.emplace_back(color, default_alpha);
    }
    return colors;
  }

  PrimitiveMode read_mode() const {
    const int mode = json_["mode"].as_int(0, std::to_underlying(PrimitiveMode::triangles));
    if (mode > std::to_underlying(PrimitiveMode::triangle_fan)) {
      json_["mode"].throw_error(std::format("{} is not a primitive mode", mode));
    }
    return static_cast<PrimitiveMode>(mode);
  }

  std::vector<uint32_t> read_vertex_indices() const {
    const std::vector<uint32_t>* draco_indices = file_.find_draco_triangle_indices(json_);
    const JsonValue accessor = draco_indices != nullptr ? json_ : json_["indices"];
    if (!accessor) {
      return std::views::iota(0U, static_cast<uint32_t>(vertex_count_)) |
             std::ranges::to<std::vector>();
    }
    std::vector<uint32_t> indices =
        draco_indices != nullptr ? *draco_indices : read_uint_accessor(file_, accessor, 1);
    if (const uint32_t max_index = std::ranges::max(indices); max_index >= vertex_count_) {
      accessor.throw_error(
          std::format("index {} is out of range: there are {} vertices", max_index, vertex_count_));
    }
    return indices;
  }

  std::shared_ptr<const std::vector<MorphTarget>> read_morph_targets(const Mesh& mesh) const {
    std::vector<MorphTarget> targets;
    for (const JsonValue& target : json_["targets"].get_elements()) {
      const auto find_deltas = [&](std::string_view name, const auto& base_values) {
        return base_values.empty() ? JsonValue() : target[name];
      };
      targets.push_back({read_attribute<vec3>(target["POSITION"]),
                         read_attribute<vec3>(find_deltas("NORMAL", mesh.normals)),
                         read_attribute<vec3>(find_deltas("TANGENT", mesh.tangents)),
                         read_colors(find_deltas("COLOR_0", mesh.colors), 0)});
      std::vector<std::vector<vec2>>& texcoord_deltas = targets.back().texcoord_deltas;
      for (const JsonValue& attribute : target.get_members()) {
        const std::optional<int> set = parse_texcoord_set(attribute.key());
        if (!set || mesh.get_texcoords(*set).empty()) continue;
        texcoord_deltas.resize(mesh.extra_texcoords.size() + 1);
        texcoord_deltas[*set] = read_attribute<vec2>(attribute);
      }
    }
    return targets.empty() ? nullptr
                           : std::make_shared<std::vector<MorphTarget>>(std::move(targets));
  }

  std::optional<SkinWeights> read_skin_weights() const {
    std::vector<std::pair<std::vector<uint32_t>, std::vector<vec4>>> sets;
    while (const JsonValue joints = attributes_[std::format("JOINTS_{}", sets.size())]) {
      const JsonValue weights =
          attributes_.get_required_member(std::format("WEIGHTS_{}", sets.size()));
      sets.emplace_back(read_uint_accessor(file_, joints, 4), read_attribute<vec4>(weights));
      check_element_count(joints, sets.back().first.size() / 4);
    }
    if (sets.empty()) return std::nullopt;
    SkinWeights result;
    for (size_t vertex = 0; vertex < vertex_count_; ++vertex) {
      const size_t previous_count = result.influences.size();
      for (const auto& [joints, weights] : sets) {
        for (int slot = 0; slot < 4; ++slot) {
          result.add_influence(static_cast<int>(joints[4 * vertex + slot]), weights[vertex][slot]);
        }
      }
      // Without any weight, a vertex would collapse to the origin.
      if (result.influences.size() == previous_count) {
        result.add_influence(static_cast<int>(sets[0].first[4 * vertex]), 1);
      }
      result.end_vertex();
    }
    result.normalize_weights();
    return result;
  }

  const GltfFile& file_;
  JsonValue json_;
  JsonValue attributes_;
  size_t vertex_count_ = 0;
};

}  // namespace

std::vector<GltfPrimitive> read_gltf_mesh(const GltfFile& file, const JsonValue& mesh,
                                          const std::set<int>& texcoord_sets,
                                          std::optional<int> variant_index) {
  std::vector<GltfPrimitive> primitives;
  for (const JsonValue& json : mesh["primitives"].get_elements()) {
    if (!json["attributes"]["POSITION"]) continue;
    primitives.push_back(PrimitiveReader(file, json).read_primitive(texcoord_sets, variant_index));
  }
  return primitives;
}

}  // namespace animate
