#include "core/io/course_formats/raw.hpp"
#include "core/io/course_formats/skel.hpp"
#include "core/io/course_formats/swp.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("load_scene reports the file and line of a malformed asset") {
  const auto [name, text, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"a.obj", "v 0 0 0\nv 1 zero 0\n", "line 2: \"zero\" is not a finite number"},
       {"a.obj", "v 0 0\n", "line 1: \"v\" needs 3 numbers"},
       {"a.obj", "v 0,5 0 0\n", "use a decimal point"},
       {"a.obj", "v 0 0 0\r\n\r\nf 1 1 2\r\n", "line 3: index 2 is out of range"},
       {"a.obj", "v 0 0 0\nf 1 1 -2\n", "line 2: index -2 is out of range"},
       {"a.obj", "v 0 0 0\nf 1//1 1 1\n",
        "line 2: index 1 is out of range: there are 0 \"vn\" lines"},
       {"a.obj", "v 0 0 0\nf 1 1\n", "line 2: \"f\" needs at least 3 vertices"},
       {"a.raw", "name\n0 0 0 1 0 0 0 1\n", "line 2: expected 9 or 12 numbers, not 8"},
       {"a.raw", "0 0 0 1 0 0 0 nan 0\n", "line 1: \"nan\""},
       {"a.raw", "1 0 0 0 0 0 0 1 0 0 0 1\n", "raw_layout"},
       {"a.swp", "circ a 8 1\n\ngcyl t a b\n", "line 3: no curve named \"b\""},
       {"a.swp", "circ a 8 1\ncirc a 8 1\n", "line 2: the name \"a\" is used twice"},
       {"a.swp", "bez2 . 8 4\n[0 0] [1 0]\n[1 1 1]", "line 3: expected ]"},
       {"a.swp", "bez2 . 8 3 [0 0] [1 0] [1 1]", "line 1: "},
       {"a.swp", "circ . 2000000000 1", "exceeds the maximum"},
       {"a.skel", "0 0 0 -1\n0 0 0 1\n", "line 2: parent 1"},
       {"a.skel", "0 0 0\n", "line 1: expected \"x y z parent\""}}));
  const TemporaryDirectory directory;
  const Path file = directory.write(name, text);
  const std::string error = capture_input_error([&] { load_scene(file); });
  CHECK_CONTAINS(error, name + ": ");
  CHECK_CONTAINS(error, message);
}

TEST_CASE("parse_attach reports the line of malformed weights") {
  CHECK_CONTAINS(capture_input_error([] { parse_attach("a.attach", "1 0\n1\n", 3, 2); }),
                 "a.attach: line 2: expected 2 weights");
  CHECK_CONTAINS(capture_input_error([] { parse_attach("a.attach", "1 0\n", 3, 2); }),
                 "ends after 1 row");
  CHECK_CONTAINS(capture_input_error([] { parse_attach("a.attach", "1 -1\n", 3, 1); }),
                 "line 1: the weight -1 is negative");
}

TEST_CASE("parse_obj preserves vertex order with seams and absent indices") {
  const TemporaryDirectory directory;
  const Scene scene = load_scene(directory.write(
      "m.OBJ",
      "\xEF\xBB\xBFmtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nvn 1 0 0\n"
      "f 1/0/1 2/0/1 3/0/1 # a comment\nf -4//-1 -2//-1 -1//-1"));
  const Mesh& mesh = *scene.objects[0].mesh;
  CHECK(mesh.get_source_vertex_count() == 4);
  CHECK(mesh.positions[3] == vec3(0, 0, 1));
  CHECK(mesh.normals[mesh.triangles[0][0]] == vec3(0, 0, 1));
  CHECK(mesh.normals[mesh.triangles[1][0]] == vec3(1, 0, 0));
  CHECK_CONTAINS(scene.load_info.warnings.at(0), "gone.mtl");
}

TEST_CASE("parse_obj converts MTL colors and maps as exporters write them") {
  const TemporaryDirectory directory;
  directory.write("dot.png", read_file(ANIMATE_SOURCE "/tests/scenes/assets/grey.png"));
  const auto load_material = [&](const std::string& statements) {
    directory.write("m.mtl", "newmtl other\nKd 0 1 0\nnewmtl My  Stuff\n" + statements);
    return get_first_material(
        load_scene(directory.write(
            "m.obj", "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl My Stuff\nf 1 2 3\n")),
        0);
  };
  CHECK(load_material("Kd 0.5").base_color == vec4(0.5F, 0.5F, 0.5F, 1));
  CHECK(load_material("map_Kd dot.png").base_color == vec4(1));
  CHECK(load_material("Kd 0 0 0\nmap_Kd C:\\art\\dot.png").base_color == vec4(1));
  CHECK(load_material("Tr 1").base_color.a == 1);
  CHECK(load_material("Ks 1 1 1\nNs 0").params.specular == vec3(0));
  const MaterialParams masked = load_material("map_d dot.png").params;
  CHECK(masked.alpha_mode == AlphaMode::mask);
  CHECK(masked.textures[base_color_map].image->pixels[1] == Rgba8(255, 255, 255, 128));
}

TEST_CASE("parse_obj accepts continuation lines and byte colors and NaN normals") {
  const TemporaryDirectory directory;
  const std::string vertex_statements = "v 0 0 0 255 0 0\nv 1 0 \\\r\n0 0 0 0\nv 0 1 0 0 0 0\n";
  const Scene scene =
      load_scene(directory.write("m.obj", vertex_statements + "vn nan nan nan\nf 1//1 2//1 3//1"));
  CHECK(scene.objects[0].mesh->colors[0] == vec4(1, 0, 0, 1));
  CHECK(scene.objects[0].mesh->normals[0] == vec3(0, 0, 1));
  CHECK(load_scene(directory.write("m.obj", vertex_statements + "s off\nf 1 2 3"))
            .objects[0]
            .mesh->normal_mode == NormalMode::flat);
  CHECK_CONTAINS(capture_input_error(
                     [&] { load_scene(directory.write("m.obj", vertex_statements + "f 1 2 9")); }),
                 "line 5");
}

TEST_CASE("parse_obj triangulates concave polygons and assigns face materials") {
  const TemporaryDirectory directory;
  directory.write("two colors.mtl",
                  "newmtl red\r\nKd 1 0 0\r\nnewmtl blue\r\nKd 0 0 1\r\nNs 30\r\n");
  const Scene scene = load_scene(
      directory.write("m.obj",
                      "mtllib two colors.mtl\nv 0 0 1\nv 2 0 1\nv 2 2 1\nv 1 0.5 1\nv 0 2 "
                      "1\nusemtl blue\nf 3 4 5 1 2\nusemtl red\nf 1 1 1\n"));
  const SceneObject& object = scene.objects[0];
  float area = 0;
  for (const ivec3 triangle : object.mesh->triangles) {
    const auto get_position = [&](int index) { return object.mesh->positions[triangle[index]]; };
    area += length(cross(get_position(1) - get_position(0), get_position(2) - get_position(0))) / 2;
  }
  CHECK(area == Approx(2.5));
  CHECK(
      scene.materials.at(object.material_indices.at(object.mesh->triangle_material_indices.front()))
          .base_color == vec4(0, 0, 1, 1));
  CHECK(
      scene.materials.at(object.material_indices.at(object.mesh->triangle_material_indices.back()))
          .base_color == vec4(1, 0, 0, 1));
}

TEST_CASE("parse_raw infers quads or colored triangles from 12 numbers") {
  const auto parse = [](std::string_view text) {
    return parse_raw("a.raw", text, RawLayout::automatic).mesh;
  };
  CHECK(parse("0 0 0 1 0 0 1 1 0 0 1 0").quads.size() == 1);
  CHECK(parse("2 0 0 1 0 0 1 1 5 0 1 0").quads.size() == 1);
  CHECK(parse("1 0 0 0 0 0 0 3 0 0 0 3\n0 0 0 1 0 0 0 1e0 0 wood.png \n").quads.size() == 1);
  CHECK(parse("part\n1 0 0 0 0 0 0 3 0 0 0 3").colors.at(2) == vec4(1, 0, 0, 1));
}

TEST_CASE("parse_swp returns surfaces or else curves") {
  const std::string curves = "circ p 6 0.5 bsp2 s 5 5[0 0][1 0][ 2 1 ] [3 0]\n[4\n0]";
  CHECK(parse_swp("a.swp", curves, 0).lines.size() == 6 + 10);
  CHECK(parse_swp("a.swp", curves + " gcyl . p s", 0).positions.size() == size_t{7} * 11);
  CHECK(parse_swp("a.swp", curves + " gcyl . p s", 3).positions.size() == size_t{4} * 7);
}

}  // namespace
}  // namespace animate
