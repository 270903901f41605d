#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("load_scene reports an invalid mesh with its file and JSON pointer") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>(
      {{R"("json_mesh": "gone.json")", "/meshes/0/json_mesh: cannot read"},
       {R"("pos": "here")", "/meshes/0/pos: expected an array of numbers, not a string"},
       {R"("pos": [0, 0, 0, 1])", "/meshes/0/pos: has 4 numbers"},
       {R"("pos": [[0, 0], [0, 1], [1, 1]])", "/meshes/0/pos: has rows of 2 numbers"},
       {R"("pos": [0, 0, 1e39])", "/meshes/0/pos/2: the number is too large"},
       {R"("pos": [0, 0, 0], "triangle": [0, 0, 1])",
        "/meshes/0/triangle/2: index 1 is out of range"},
       {R"("pos": [0, 0, 0], "triangle": [[0, 0, 0], [0, -1, 0]])",
        "/meshes/0/triangle/1/1: index -1"},
       {R"("pos": [0, 0, 0, 1, 1, 1], "point": [0.5])",
        "/meshes/0/point/0: index 0.5 is not an integer"},
       {R"("pos": [0, 0, 0, 1, 1, 1], "norm": [0, 0, 1])", "/meshes/0/norm: is too short"},
       {R"("pos": [0, 0, 0], "simulation": {"mass": [0]})",
        "/meshes/0/simulation/mass/0: the mass"},
       {R"("pos": [0, 0, 0], "simulation": {"springs": [{"ids": [0, 0]}]})",
        "/springs/0: \"ks\" is missing"},
       {R"("animation": {"keytimes": [0, 5, 5]})",
        "/meshes/0/animation/keytimes/2: key times must increase"},
       {R"("animation": {"keytimes": [0, 5], "rotation": [0, 0, 0]})",
        "/animation/rotation: is too short"},
       {R"("frame": {"z": [0, 1, 0]})", "/meshes/0/frame: the up direction"},
       {R"("material": {"kd": "tomatoe"})", "the closest match is \"tomato\""},
       {R"("skeleton": {"joints": [{"parent": 1}, {"parent": 0}]})",
        "/skeleton/joints: index 0 is its own ancestor"},
       {R"("box": 1, "subdivision_catmullclark_level": 12)",
        "exceeds the maximum of 16777216 vertices"},
       {R"("cloth": {"columns": 100000, "rows": 100000})",
        "/meshes/0/cloth: 60000000000 exceeds the maximum"},
       {R"("burst": {"count": 1e12})", "/meshes/0/burst/count: 1000000000000 exceeds the maximum"},
       {R"("box": 1, "soft_body": {"cells": 5000})", "exceeds the maximum"},
       {R"("box": 1, "sphere": 1)", "cannot be combined"}}));
  const std::string error = capture_input_error(
      [text = keys] { load_scene_from_string(R"({"meshes": [{)" + text + "}]}"); });
  CHECK_CONTAINS(error, "scene.json: /meshes/0");
  CHECK_CONTAINS(error, message);
}

TEST_CASE("load_scene reports an invalid scene with the error location") {
  const auto [json, message] = GENERATE(table<std::string, std::string>(
      {{"{\"ambient\": [1,\n2,\n3],\n \"lights\": [}",
        "scene.json: line 4, column 13: syntax error"},
       {"", "line 1"},
       {R"({"ambient": [01, 2, 3]})", "line 1"},
       {R"({"ambient": [1., 2, 3]})", "line 1"},
       {R"({"ambient": [1, 2, 3,,]})", "line 1"},
       {std::string(100000, '['), "exceeds the maximum of 100 levels of JSON nesting"},
       {R"({"image_width": 1e9})", "/image_width: 1000000000 exceeds the maximum of 16384"},
       {R"({"image_width": 16000, "image_height": 16000})", "pixels per image"},
       {R"({"image_samples": 100})", "/image_samples: 100 exceeds the maximum of 16"},
       {R"({"animation": {"length": 2.5}})", "/animation/length: expected an integer"},
       {R"({"animation": {"integrator": "verlet"}})", "is not one of: euler, forward_euler"},
       {R"({"lookat_camera": {"from": [0, 0, 0]}})",
        "/lookat_camera: the forward direction is zero"}}));
  CHECK_CONTAINS(capture_input_error([text = json] { load_scene_from_string(text); }), message);
}

TEST_CASE("load_scene accepts a BOM and CRLF and comments and backslash paths") {
  const TemporaryDirectory directory;
  directory.write(
      "mod\u00e8les 3d/Tri.JSON",
      "\xEF\xBB\xBF{\"pos\": [[0, 0, 0], [1, 0, 0], [0, 1, 0]],\r\n\"triangle\": [[0.0, 1.0, 2]]}");
  const Scene scene = directory.load(
      "\xEF\xBB\xBF// a comment\r\n{\"animation\": {\"length\": 20.0}, \"wireframe\": 1,\r\n"
      "\"meshes\": [{\"file\": \"mod\u00e8les 3d\\\\Tri.JSON\", \"scale\": [2, /* y */ 3, 1],"
      "\"simulation\": {\"pinned\": [1, 1, true]}}]}");
  CHECK(scene.frame_count == 20);
  CHECK(scene.render_settings.wireframe);
  CHECK(evaluate_world_positions(scene, 3) == std::vector<vec3>{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}});
  CHECK(scene.load_info.warnings.empty());
}

TEST_CASE("keys beside an include replace the included keys") {
  const TemporaryDirectory directory;
  directory.write("parts/mesh.json",
                  R"({"pos": [1, 2, 3], "material": {"kd": [0, 1, 0], "n": 77}})");
  directory.write(
      "parts/list.json",
      R"([{"json_mesh": "mesh.json", "material": {"kd": [1, 0, 0]}}, {"json_mesh": "mesh.json"}])");
  const Scene scene = directory.load(R"({"json_meshes": "parts/list.json"})");
  CHECK(get_first_material(scene, 0).params.shininess == 10);
  CHECK(get_first_material(scene, 1).params.shininess == 77);
  CHECK(scene.objects[0].mesh == scene.objects[1].mesh);
  CHECK(scene.load_info.input_files.size() == 3);
}

TEST_CASE("an override changes only one reference to an included file") {
  const TemporaryDirectory directory;
  directory.write("mesh.json", R"({"pos": [1, 2, 3], "material": {"n": 77}})");
  const std::string json =
      R"({"meshes": [{"json_mesh": "mesh.json"}, {"json_mesh": "mesh.json"}]})";
  const Scene scene = directory.load(
      json,
      {{"/meshes/0/pos/1", "9"}, {"/meshes/0/material/kd", "blue"}, {"/lights/0/intensity", "3"}});
  CHECK(evaluate_world_positions(scene, 0, 0)[0] == vec3(1, 9, 3));
  CHECK(evaluate_world_positions(scene, 0, 1)[0] == vec3(1, 2, 3));
  CHECK(get_first_material(scene, 0).base_color == vec4(0, 0, 1, 1));
  CHECK(get_first_material(scene, 0).params.shininess == 77);
  CHECK(scene.lights.at(0).intensity == vec3(3));
  CHECK_CONTAINS(capture_input_error([&] { directory.load(json, {{"/meshes/7/scale", "2"}}); }),
                 "has no element \"7\"");
}

TEST_CASE("load_scene reports the files of an include cycle") {
  const TemporaryDirectory directory;
  directory.write("a.json", R"({"json_mesh": "b.json"})");
  directory.write("b.json", R"({"file": "./a.json"})");
  const std::string error =
      capture_input_error([&] { directory.load(R"({"meshes": [{"json_mesh": "a.json"}]})"); });
  CHECK_CONTAINS(error, "cycle");
  CHECK_CONTAINS(error, "a.json -> ");
}

TEST_CASE("load_scene warns of an unknown key and names the closest match") {
  const Scene scene = load_scene_from_string(
      R"({"path_samples": 1, "meshes": [{"name": "a", "material": {"double_sided": true, "kd_text": ""}}]})");
  REQUIRE(scene.load_info.warnings.size() == 1);
  CHECK_CONTAINS(scene.load_info.warnings[0],
                 "/meshes/0/material/kd_text: unknown key; the nearest is \"kd_txt\"");
}

}  // namespace
}  // namespace animate
