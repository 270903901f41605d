#include "core/io/scene_json/geometry_json.hpp"

#include <algorithm>
#include <format>

#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/geometry/primitives.hpp"
#include "core/io/course_formats/raw.hpp"
#include "core/io/course_formats/swp.hpp"
#include "core/io/json/json_values.hpp"
#include "core/io/obj/obj.hpp"
#include "core/io/scene_json/curve_json.hpp"

namespace animate {
namespace {

constexpr auto geometry_keys = std::to_array<std::string_view>(
    {"pos", "norm", "texcoord", "color", "triangle", "quad", "line", "point", "spline", "steps",
     "raw_layout", "curve", "revolve", "sweep", "box", "sphere", "subdivision_catmullclark_level",
     "subdivision_catmullclark_smooth", "subdivision_bezier_level"});

Model read_asset(const JsonValue& name, const LayeredMeshJson& mesh_json, int step_count,
                 OriginMode origin_mode, LoadContext& context) {
  const Path file = resolve_path(name);
  const std::string extension = get_lowercase_extension(file);
  if (extension == ".obj") return parse_obj(file, context.read_text(file), context, origin_mode);
  if (extension == ".swp") return {parse_swp(file, context.read_text(file), step_count)};
  if (extension != ".raw") {
    name.throw_error("a mesh file must be .json, .obj, .raw, .swp, .gltf, .glb or .vrm");
  }
  constexpr std::array<std::string_view, 3> layouts{"auto", "quads", "colored_triangles"};
  const auto layout = static_cast<RawLayout>(read_choice(mesh_json["raw_layout"], layouts, 0));
  return parse_raw(file, context.read_text(file), layout, origin_mode);
}

Mesh make_scaled_sphere(float radius, int step_count) {
  Mesh sphere = make_sphere(step_count > 0 ? std::max(4, step_count + step_count % 2) : 32);
  for (vec3& position : sphere.positions) position *= radius;
  return sphere;
}

template <class Element>
void replace_elements(const JsonValue& array, const Mesh& mesh, std::vector<Element>& elements) {
  if (!array) return;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a point is one int
  constexpr size_t index_count = sizeof(Element) / sizeof(int);
  std::vector<float> scratch;
  const auto numbers = read_float_tuples(array, index_count, scratch);
  elements.resize(numbers.size() / index_count);
  auto* indices = reinterpret_cast<int*>(elements.data());
  for (size_t i = 0; i < numbers.size(); ++i) {
    indices[i] = read_index(array, numbers, i, 0, mesh.get_source_vertex_count(), "vertices");
  }
}

// `positions` is the content of `array` in float32. Makes it relative to the returned origin.
vec3 localize_positions(const JsonValue& array, OriginMode origin_mode,
                        std::vector<vec3>& positions) {
  if (origin_mode == OriginMode::zero) return vec3(0);
  const std::vector<double> numbers = array.as_double_array();
  const std::span precise_positions(reinterpret_cast<const dvec3*>(numbers.data()),
                                    positions.size());
  const vec3 origin = choose_local_origin(precise_positions, origin_mode);
  if (origin != vec3(0)) positions = subtract_origin(precise_positions, origin);
  return origin;
}

void append_cache_key(const JsonValue& value, std::string& cache_key) {
  // Longer arrays are identified by their address instead of their contents.
  constexpr size_t max_inlined_length = 256;
  cache_key += static_cast<char>(value.type());
  if (value.is_object()) {
    for (const JsonValue& member : value.get_members()) {
      append_cache_key(member, cache_key.append(member.key()));
    }
  } else if (value.is_number()) {
    cache_key += format_number(value.as_double());
  } else if (value.is_boolean()) {
    cache_key += std::format("{}", value.as_bool());
  } else if (value.type() == JsonDocument::float_array && value.size() <= max_inlined_length) {
    cache_key +=
        std::format("{}:{}", value.size(), as_byte_string<double>(value.as_double_array()));
  } else if (value) {
    cache_key += std::format("{}+{}", static_cast<const void*>(value.get_document()),
                             value.get_node_index());
  }
  cache_key += ';';
}

}  // namespace

Model read_mesh_source(const LayeredMeshJson& mesh_json, OriginMode origin_mode,
                       LoadContext& context) {
  const int step_count = read_count(mesh_json["steps"], 1, limits::max_curve_point_count, 0);
  if (const JsonValue name = mesh_json.get_asset_path()) {
    return name.with_error_location(
        [&] { return read_asset(name, mesh_json, step_count, origin_mode, context); });
  }
  const JsonValue shape =
      mesh_json.get_exclusive_member({"curve", "revolve", "sweep", "box", "sphere"});
  if (!shape) return {};
  return {shape.with_error_location([&] {
    if (shape.key() == "box") {
      return make_box(read_vec3_or_scalar(shape, vec3(1)), std::max(step_count, 1));
    }
    if (shape.key() == "sphere") return make_scaled_sphere(shape.as_positive_float(1), step_count);
    return read_curve_geometry(shape, step_count, context);
  })};
}

void read_mesh_arrays(const LayeredMeshJson& mesh_json, OriginMode origin_mode, Model& model) {
  Mesh& mesh = model.mesh;
  if (mesh.positions.empty()) {
    const JsonValue array =
        mesh_json["pos"] ? mesh_json["pos"] : mesh_json["simulation"]["init_pos"];
    mesh.positions = read_array<vec3>(array);
    array.with_error_location(
        [&] { limits::max_vertex_count.check_value(static_cast<double>(mesh.positions.size())); });
    model.origin = localize_positions(array, origin_mode, mesh.positions);
  } else if (const JsonValue array = mesh_json["pos"]) {
    std::vector<vec3> positions = read_array<vec3>(array, mesh.get_source_vertex_count(), "vertex");
    model.origin = localize_positions(array, origin_mode, positions);
    replace_attribute(std::move(positions), mesh, mesh.positions);
    mesh.normals.clear();
  }
  const size_t vertex_count = mesh.get_source_vertex_count();
  // Exporters write an empty array for an absent attribute.
  const auto get_attribute = [&](std::string_view key) {
    return mesh_json[key].is_array() && mesh_json[key].size() == 0 ? JsonValue() : mesh_json[key];
  };
  replace_attribute(read_array<vec3>(get_attribute("norm"), vertex_count, "vertex"), mesh,
                    mesh.normals);
  replace_attribute(read_array<vec2>(get_attribute("texcoord"), vertex_count, "vertex"), mesh,
                    mesh.texcoords0);
  if (const JsonValue array = get_attribute("color")) {
    if (array.is_string()) {
      array.throw_error(
          R"(expects one color per vertex; for a uniform color, use "material": {"kd": ...})");
    }
    const std::vector<vec3> rgb_colors = read_colors(array);
    check_min_length(array, rgb_colors.size(), vertex_count, "vertex");
    std::vector<vec4> colors;
    for (const vec3 color : std::span(rgb_colors).first(vertex_count)) {
      colors.emplace_back(color, 1);
    }
    replace_attribute(std::move(colors), mesh, mesh.colors);
  }
  replace_elements(mesh_json["triangle"], mesh, mesh.triangles);
  replace_elements(mesh_json["quad"], mesh, mesh.quads);
  replace_elements(mesh_json["line"], mesh, mesh.lines);
  replace_elements(mesh_json["point"], mesh, mesh.points);
  replace_elements(mesh_json["spline"], mesh, mesh.bezier_segments);
  if (mesh_json["triangle"] || mesh_json["quad"]) {
    mesh.triangle_material_indices.clear();
    mesh.quad_material_indices.clear();
    model.smoothing_groups.clear();
  }
  if (mesh_json["line"]) mesh.line_material_indices.clear();
  if (mesh_json["point"]) mesh.point_material_indices.clear();
}

SubdivisionSettings read_subdivision(const LayeredMeshJson& mesh_json) {
  return {
      read_count(mesh_json["subdivision_catmullclark_level"], 0, limits::max_subdivision_level, 0),
      mesh_json["subdivision_catmullclark_smooth"].as_bool(),
      read_count(mesh_json["subdivision_bezier_level"], 0, limits::max_subdivision_level, 0)};
}

std::string make_geometry_cache_key(const LayeredMeshJson& mesh_json) {
  std::string cache_key =
      mesh_json.get_asset_path() ? resolve_path(mesh_json.get_asset_path()).string() : "";
  append_cache_key(mesh_json["variant"], cache_key);
  for (const std::string_view key : geometry_keys) append_cache_key(mesh_json[key], cache_key);
  return cache_key;
}

bool has_geometry_overrides(const LayeredMeshJson& mesh_json) {
  return std::ranges::any_of(
      geometry_keys, [&](std::string_view key) { return static_cast<bool>(mesh_json[key]); });
}

}  // namespace animate
