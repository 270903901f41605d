#include "core/pipeline/mesh_export.hpp"

#include <format>
#include <tuple>

#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/evaluation/evaluate_scene.hpp"
#include "core/pipeline/npy_format.hpp"

namespace animate {
namespace {

void write_npy_header(std::string& file) {
  const size_t vertex_count = (file.size() - npy_header_size) / sizeof(vec3);
  file.replace(0, npy_header_size, format_npy_header("f4", std::tuple(vertex_count, 3)));
}

void write_elements(const Mesh& mesh, size_t first_index, std::string& text) {
  const auto write_element = [&](char keyword, std::span<const int> vertex_indices) {
    text.push_back(keyword);
    for (const int vertex_index : vertex_indices) {
      const size_t vertex = static_cast<size_t>(vertex_index) < mesh.get_source_vertex_count()
                                ? vertex_index
                                : mesh.get_canonical_vertex(vertex_index);
      std::format_to(std::back_inserter(text), " {}", first_index + vertex);
    }
    text.push_back('\n');
  };
  for_each_face(mesh,
                [&](std::span<const int> vertex_indices) { write_element('f', vertex_indices); });
  for (const ivec2& line : mesh.lines) write_element('l', {&line[0], 2});
  for (const int& point : mesh.points) write_element('p', {&point, 1});
}

}  // namespace

int count_source_meshes(const Scene& scene) {
  int count = 0;
  for (const SceneObject& object : scene.objects) {
    count = std::max(count, object.source_mesh_index.value_or(-1) + 1);
  }
  return count;
}

std::vector<std::string> encode_npy_files(const EvaluatedScene& evaluated_scene) {
  const Scene& scene = *evaluated_scene.scene;
  std::vector<std::string> files(count_source_meshes(scene), std::string(npy_header_size, ' '));
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const SceneObject& object = scene.objects[index];
    const EvaluatedObject& evaluated = evaluated_scene.objects[index];
    if (!object.source_mesh_index) continue;
    const std::vector<vec3> positions = compute_world_vertices(object, evaluated, false).positions;
    files[*object.source_mesh_index] +=
        as_byte_string(std::span(positions).first(evaluated.mesh->get_source_vertex_count()));
  }
  for (std::string& file : files) write_npy_header(file);
  return files;
}

std::string encode_obj(const EvaluatedScene& evaluated_scene) {
  const Scene& scene = *evaluated_scene.scene;
  std::string text;
  size_t first_index = 1;
  int surface_count = 0;
  for (size_t index = 0; index < scene.objects.size(); ++index) {
    const SceneObject& object = scene.objects[index];
    const Mesh& mesh = *evaluated_scene.objects[index].mesh;
    const bool is_mesh = object.source_mesh_index.has_value();
    std::format_to(std::back_inserter(text), "o {}{}\n", is_mesh ? "mesh" : "surface",
                   is_mesh ? *object.source_mesh_index : surface_count++);
    const std::vector<vec3> positions =
        compute_world_vertices(object, evaluated_scene.objects[index], false).positions;
    for (const vec3 position : std::span(positions).first(mesh.get_source_vertex_count())) {
      std::format_to(std::back_inserter(text), "v {} {} {}\n", format_number(position.x),
                     format_number(position.y), format_number(position.z));
    }
    write_elements(mesh, first_index, text);
    first_index += mesh.get_source_vertex_count();
  }
  return text;
}

}  // namespace animate
