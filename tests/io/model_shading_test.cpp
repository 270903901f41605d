#include <algorithm>
#include <cmath>
#include <format>

#include "core/geometry/normals.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

constexpr std::string_view box_vertex_statements =
    "v -1 -1 -1\nv -1 -1 1\nv -1 1 -1\nv -1 1 1\nv 1 -1 -1\nv 1 -1 1\nv 1 1 -1\nv 1 1 1\n";

// Each side is two triangles. With `group_count` above 0, the sides cycle through smoothing groups.
std::string make_box_obj(int group_count, bool is_doubled) {
  constexpr std::array<ivec4, 6> sides{
      {{2, 6, 8, 4}, {5, 1, 3, 7}, {5, 7, 8, 6}, {3, 1, 2, 4}, {3, 4, 8, 7}, {2, 1, 5, 6}}};
  std::string text(box_vertex_statements);
  for (int index = 0; const ivec4 side : sides) {
    if (group_count > 0) text += std::format("s {}\n", index++ % group_count + 1);
    text += std::format("f {0} {1} {2}\nf {0} {2} {3}\n", side.x, side.y, side.z, side.w);
    if (is_doubled) {
      text += std::format("f {2} {1} {0}\nf {3} {2} {0}\n", side.x, side.y, side.z, side.w);
    }
  }
  return text;
}

// The minimum cosine between a face's normal and the normals of its vertices.
float compute_min_corner_cosine(const Mesh& mesh, std::span<const vec3> normals) {
  const std::vector<vec3> face_normals = compute_face_normals(mesh, mesh.positions);
  float min_cosine = 1;
  auto face_normal = face_normals.begin();
  for_each_face(mesh, [&](std::span<const int> face) {
    for (const int vertex : face) {
      min_cosine = std::min(min_cosine, dot(normals[vertex], *face_normal));
    }
    ++face_normal;
  });
  return min_cosine;
}

Scene load_obj_mesh(std::string_view text, std::string_view mesh_keys = "") {
  const TemporaryDirectory directory;
  directory.write("m.obj", text);
  return directory.load(std::format(R"({{"meshes": [{{"file": "m.obj", {}}}]}})", mesh_keys));
}

TEST_CASE("load_scene keeps the hard edges of a box without normals") {
  const int group_count = GENERATE(0, 6);
  const bool is_doubled = GENERATE(false, true);
  const std::string keys = GENERATE("", R"("soft_body": {})", R"("simulation": {})",
                                    R"("skeleton": {"joints": [{"name": "root"}]})");
  const Scene scene = load_obj_mesh(make_box_obj(group_count, is_doubled), keys);
  const Mesh& mesh = *scene.objects[0].mesh;
  CHECK(mesh.get_source_vertex_count() == 8);
  CHECK(mesh.positions[1] == vec3(-1, -1, 1));
  CHECK(compute_min_corner_cosine(mesh, mesh.normals) > 0.999F);
  CHECK(compute_min_corner_cosine(mesh, compute_vertex_normals(mesh, mesh.positions)) > 0.999F);
  CHECK(get_first_material(scene, 0).params.back_face_mode ==
        (is_doubled ? BackFaceMode::cull : BackFaceMode::keep_normal));
}

TEST_CASE("load_scene smooths one smoothing group at any angle and each side separately") {
  const bool is_doubled = GENERATE(false, true);
  const Scene scene = load_obj_mesh(make_box_obj(1, is_doubled));
  const Mesh& mesh = *scene.objects[0].mesh;
  CHECK(mesh.positions.size() == (is_doubled ? 16U : 8U));
  CHECK(compute_min_corner_cosine(mesh, mesh.normals) > 0.3F);
}

TEST_CASE("subdivision smooths a box and keeps the sides of doubled faces separate") {
  const bool is_doubled = GENERATE(false, true);
  const Scene scene = load_obj_mesh(
      make_box_obj(0, is_doubled),
      R"("subdivision_catmullclark_level": 1, "subdivision_catmullclark_smooth": true)");
  const Mesh& mesh = *scene.objects[0].mesh;
  CHECK(mesh.get_source_vertex_count() == 8U + 18 + (is_doubled ? 24 : 12));
  // Normals that cancel would give about 0.
  CHECK(compute_min_corner_cosine(mesh, mesh.normals) > 0.5F);
}

TEST_CASE("load_scene keeps a scan with a spike smooth") {
  constexpr int side_length = 16;
  std::string text;
  for (int y = 0; y < side_length; ++y) {
    for (int x = 0; x < side_length; ++x) {
      const double noise = 0.1 * std::sin(7.3 * x * x + 3.1 * y * y + x * y);
      text += std::format("v {} {} {}\n", x, y, x == 8 && y == 8 ? 3 : noise);
      if (x == 0 || y == 0) continue;
      const int index = y * side_length + x + 1;
      text += std::format("f {0} {1} {2}\nf {0} {2} {3}\n", index, index - 1,
                          index - 1 - side_length, index - side_length);
    }
  }
  CHECK(load_obj_mesh(text).objects[0].mesh->split_vertex_count == 0);
}

TEST_CASE("load_scene keeps the hard edge of an inline mesh without normals") {
  const Scene scene = load_scene_from_string(R"({"meshes": [{"pos": [0,0,0, 1,0,0, 0,1,0, 0,0,1],
    "triangle": [0,2,1, 0,1,3, 0,3,2, 1,2,3]}]})");
  const Mesh& mesh = *scene.objects[0].mesh;
  CHECK(mesh.get_source_vertex_count() == 4);
  CHECK(compute_min_corner_cosine(mesh, mesh.normals) > 0.999F);
}

TEST_CASE("load_scene keeps the precision of a model far from the origin") {
  const auto [name, text] = GENERATE(table<std::string, std::string>(
      {{"m.obj", "v 5400000.01 0 0\nv 5400000.11 0 0\nv 5400000.01 0.1 0\nf 1 2 3"},
       {"m.raw", "5400000.01 0 0 5400000.11 0 0 5400000.01 0.1 0"},
       {"m.json", R"({"pos": [5400000.01,0,0, 5400000.11,0,0, 5400000.01,0.1,0]})"},
       {"m.json", R"({"pos": [[5400000.01,0,0], [5400000.11,0,0], [5400000.01,0.1,0]]})"}}));
  const TemporaryDirectory directory;
  CHECK(evaluate_world_positions(load_scene(directory.write(name, text)), 0)[0].x == 5400000);
  const Scene scene = directory.load(
      std::format(R"({{"meshes": [{{"file": "{}", "frame": {{"o": [-5400000, 0, 0]}}}}]}})", name));
  CHECK_NEAR(evaluate_world_positions(scene, 0)[1], vec3(0.11F, 0, 0), 1e-6);
}

TEST_CASE("load_scene gives the lines and points of an OBJ their materials") {
  const TemporaryDirectory directory;
  directory.write("m.mtl", "newmtl r\nKd 1 0 0\nnewmtl g\nKd 0 1 0\nnewmtl b\nKd 0 0 1\n");
  const Scene scene = load_scene(directory.write(
      "m.obj", std::format("mtllib m.mtl\n{}usemtl r\nf 1 2 3\nusemtl g\nl 4 5\nusemtl b\np 6\n",
                           box_vertex_statements)));
  const SceneObject& object = scene.objects[0];
  const auto get_material = [&](const std::vector<int>& indices) {
    return scene.materials.at(object.material_indices.at(indices.at(0)));
  };
  CHECK(get_material(object.mesh->triangle_material_indices).base_color == vec4(1, 0, 0, 1));
  CHECK(get_material(object.mesh->line_material_indices).base_color == vec4(0, 1, 0, 1));
  CHECK(get_material(object.mesh->line_material_indices).params.unlit);
  CHECK(get_material(object.mesh->point_material_indices).base_color == vec4(0, 0, 1, 1));
}

TEST_CASE("load_scene finds MTL files in any letter case and warns of an unknown material") {
  const TemporaryDirectory directory;
  directory.write("maps/dot.png", read_file(ANIMATE_SOURCE "/tests/scenes/assets/grey.png"));
  directory.write("m.mtl", "newmtl a\nillum 0\nmap_Kd Maps\\DOT.PNG\n");
  const Scene scene = load_scene(directory.write(
      "m.obj", std::format("mtllib M.MTL\n{}usemtl a\nf 1 2 3\nusemtl b\nf 4 5 6\nusemtl unused\n",
                           box_vertex_statements)));
  CHECK(get_first_material(scene, 0).params.unlit);
  CHECK(get_first_material(scene, 0).params.textures[base_color_map].image != nullptr);
  REQUIRE(scene.load_info.warnings.size() == 1);
  CHECK_CONTAINS(scene.load_info.warnings[0], "no material library defines \"b\"");
}

}  // namespace
}  // namespace animate
