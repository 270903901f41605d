#include <deque>
#include <random>

#include "core/image/compare.hpp"
#include "tests/render/render_helpers.hpp"

namespace animate {
namespace {

// The triangle culler, the static layer, the cached shadow maps, the dirty rectangle and the ground
// culler must not change any pixel.
void check_culling_equivalence(Scene source, const std::vector<int>& frames) {
  const PreparedScene scene = prepare_scene(std::move(source));
  std::deque<FrameRenderer> frame_renderers;
  if (is_cpu_backend_selected()) {
    frame_renderers.emplace_back(get_cpu_renderer(), scene, 100);
  } else {
    static Renderer& software_renderer = create_leaked_renderer(gl::ExecutionMode::software);
    frame_renderers.emplace_back(software_renderer, scene, 100);
    frame_renderers.emplace_back(get_gpu_mode_renderer(), scene, 100);
  }
  SceneSimulator simulator(scene);
  for (const int frame : frames) {
    CAPTURE(scene.file, frame);
    const EvaluatedScene evaluated_scene =
        evaluate_scene(scene, simulator.simulate_to_frame(frame), EvaluationMode::render);
    const Image expected = render_unoptimized(scene, evaluated_scene);
    for (FrameRenderer& frame_renderer : frame_renderers) {
      CHECK(count_differing_pixels(expected, frame_renderer.render_frame(evaluated_scene)) == 0);
    }
  }
}

// Slivers, subpixel triangles and intersecting triangles.
Mesh make_triangle_soup(unsigned seed) {
  std::mt19937 random(seed);
  const auto generate_random_vec3 = [&] {
    return vec3{random() % 2001, random() % 2001, random() % 2001} / 1000.F - 1.F;
  };
  Mesh mesh;
  for (int first = 0; first < 90'000; first += 3) {
    const vec3 origin = generate_random_vec3();
    const vec3 long_edge = generate_random_vec3() * 0.08F;
    const vec3 short_edge = generate_random_vec3() * (first % 4 == 0 ? 0.0005F : 0.05F);
    mesh.positions.insert(mesh.positions.end(),
                          {origin, origin + long_edge, origin + long_edge / 2.F + short_edge});
    mesh.colors.insert(mesh.colors.end(), 3, vec4(abs(generate_random_vec3()), 1));
    mesh.triangles.push_back(first + ivec3(0, 1, 2));
  }
  mesh.normal_mode = NormalMode::unlit;
  return mesh;
}

TEST_CASE("culling preserves the pixels of the example scenes") {
  for (const Path& file : list_files(get_example_scene_path(""), ".json")) {
    for (const char* ground : {"true", "false"}) {
      check_culling_equivalence(
          load_scene(file, {{"/resolution", "150"},
                            {"/image_samples", "1"},
                            {"/ground", ground},
                            {"/animation/length", is_sanitized ? "4" : "15"}}),
          {0, is_sanitized ? 3 : 14});
    }
  }
}

TEST_CASE("culling preserves the pixels of open meshes and of a camera inside an object") {
  const std::string camera = GENERATE(
      R"({"from": [0, 0, 5]})", R"({"from": [0, 0.2, 0.5], "dist": 0.05})",
      R"({"from": [0.3, 0, 1.2], "dist": 0.4})", R"({"from": [30, 20, 90], "height": 0.04})");
  const std::string samples = GENERATE("1", "3");
  CAPTURE(camera, samples);
  check_culling_equivalence(
      load_scene_from_string(
          R"({"lights": "auto", "image_width": 160, "image_height": 120, "meshes": [
    {"sphere": 1, "steps": 150, "animation": {"keytimes": [0, 9], "translation": [0, 0, 0, 0.5, 0, 0], "rotation": [0, 0, 0, 1, 2, 3]}},
    {"cloth": {"columns": 50, "rows": 50, "pins": "center", "softness": 9}, "frame": {"z": [0, 1, 1]}, "material": {"kd": "red"}},
    {"burst": {"count": 99}, "frame": {"o": [-1, 1, 0]}},
    {"sphere": 0.4, "steps": 90, "frame": {"o": [-0.5, 0, 1]}, "material": {"kd": "blue", "opacity": 0.5}}],
    "surfaces": [{"isquad": true, "subdivision_level": 6, "frame": {"o": [0.5, 0, -3]}}]})",
          {{"/lookat_camera", camera}, {"/image_samples", samples}}),
      {0, 4, 9});
}

TEST_CASE("culling preserves the shadows of static and of moving objects") {
  const std::string lights = GENERATE(
      R"([{"direction": [1, -2, -0.5]}])", R"([{"direction": [3, -0.4, 0]}])",
      R"([{"frame": {"o": [2, 6, 3]}, "intensity": 30}, {"frame": {"o": [-5, 4, 1]}, "intensity": 20}])",
      R"([{"frame": {"o": [0, 0.9, 0]}}])");
  // Within the bounds of the static objects, the shadow maps keep their fit.
  const std::string path = GENERATE("[-1, 0.5, 0, 1, 0.6, 0.2]", "[0, 0.5, 0, 3, 2, 1]");
  CAPTURE(lights, path);
  check_culling_equivalence(
      load_scene_from_string(
          R"({"lookat_camera": {"from": [1, 4, 8]}, "image_width": 150, "image_height": 110, "image_samples": 2,
    "ground": {"height": 0}, "meshes": [{"sphere": 0.2, "animation": {"keytimes": [0, 9]}},
    {"box": 0.6, "frame": {"o": [-2, 0.6, -1.5]}}, {"sphere": 0.7, "frame": {"o": [2, 0.7, 1.5]}}]})",
          {{"/lights", lights}, {"/meshes/0/animation/translation", path}}),
      {0, 4, 9});
}

TEST_CASE("culling preserves the shadow of a floor that an object sinks through") {
  check_culling_equivalence(
      load_scene_from_string(
          R"({"lookat_camera": {"from": [0, 0.6, 7], "to": [0, -0.3, 0], "dist": 1}, "resolution": 100, "shadows": true,
    "lights": [{"frame": {"o": [0, 2, 0]}, "intensity": 8}], "meshes": [
    {"pos": [-1.5, 0, -1.5, -1.5, 0, 1.5, 1.5, 0, 1.5, 1.5, 0, -1.5], "quad": [0, 1, 2, 3]},
    {"box": [1, 3, 1], "frame": {"o": [6, 1.6, 0]}}, {"box": [1, 3, 1], "frame": {"o": [-6, 1.6, 0]}},
    {"sphere": 0.4, "animation": {"keytimes": [0, 7], "translation": [0, 1.4, 0, 0, -1, 0]}}]})"),
      {0, 1, 7});
}

TEST_CASE("culling preserves the result of a depth tie") {
  check_culling_equivalence(
      load_scene_from_string(
          R"({"lookat_camera": {"from": [0, 0, 5]}, "image_width": 90, "image_height": 90, "ambient": [1, 1, 1], "surfaces": [
    {"isquad": true, "material": {"kd": "red"}},
    {"isquad": true, "subdivision_level": 5, "animation": {"keytimes": [0, 4], "translation": [-2, 0, 0, 2, 0, 0]}},
    {"isquad": true, "radius": 0.4, "material": {"kd": "blue"}}]})"),
      {0, 1, 2, 3});
}

TEST_CASE("cull_triangles preserves the pixels of random triangles on every SIMD target") {
  Scene scene = load_scene_from_string(
      R"({"lookat_camera": {"from": [1, 2, 3]}, "image_width": 200, "image_height": 170, "meshes": [{}]})");
  scene.materials[0].params.back_face_mode =
      GENERATE(BackFaceMode::keep_normal, BackFaceMode::cull);
  scene.nodes[0].rest_scale.x = GENERATE(1.F, -1.F);
  scene.camera_overrides.is_orthographic = GENERATE(false, true);
  unsigned seed = 0;
  for_each_simd_target([&](const std::string& /*target*/) {
    scene.objects[0].mesh = std::make_shared<Mesh>(make_triangle_soup(++seed));
    check_culling_equivalence(scene, {0});
  });
}

TEST_CASE("culling preserves the pixels of the course scenes") {
  REQUIRE_TEST_DATA();
  for (const Path& file : list_files(get_test_data_directory() / "course", ".json")) {
    if (file.stem().string().ends_with("_render")) continue;
    check_culling_equivalence(load_scene(file), is_sanitized
                                                    ? std::vector{0, 11}
                                                    : std::vector{0, 11, 23, 35, 47, 140, 170});
  }
  for (const Path& file : list_files(get_test_data_directory() / "modeling", ".json")) {
    check_culling_equivalence(load_scene(file), {0});
  }
}

}  // namespace
}  // namespace animate
