#include "core/evaluation/evaluate_camera.hpp"
#include "core/evaluation/frame_window.hpp"
#include "core/evaluation/scene_bounds.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

PreparedScene prepare_json_scene(std::string_view json, const Overrides& overrides = {}) {
  return prepare_scene(load_scene_from_string(json, overrides));
}

PreparedScene prepare_gltf_scene(const GltfBuilder& gltf, const Overrides& overrides = {}) {
  const TemporaryDirectory directory;
  return prepare_scene(load_scene(directory.write("model.glb", gltf.serialize_glb()), overrides));
}

EvaluatedScene evaluate_prepared_frame(const PreparedScene& scene, int frame) {
  return evaluate_scene(scene, scene.simulation->simulate_to_frame(frame), EvaluationMode::render);
}

CameraView evaluate_fitted_view(const PreparedScene& scene, int frame = 0) {
  return evaluate_camera(scene, evaluate_prepared_frame(scene, frame));
}

// One triangle at the origin, seen along -z from `eye`.
GltfBuilder make_camera_gltf(std::string_view camera_json, vec3 eye) {
  GltfBuilder gltf;
  gltf.json.erase("scenes");
  gltf.json.erase("scene");
  gltf.json["cameras"].push_back(nlohmann::json::parse(camera_json));
  gltf.json["nodes"].push_back({{"camera", 0}, {"translation", {eye.x, eye.y, eye.z}}});
  return gltf;
}

TEST_CASE("evaluate_camera keeps the default clip planes when they clip nothing in view") {
  // The floor passes under and behind the camera.
  const CameraView view = evaluate_fitted_view(prepare_json_scene(R"({"lights": "auto",
    "lookat_camera": {"from": [0, 1, 5]}, "meshes": [{"sphere": 1}],
    "surfaces": [{"isquad": true, "radius": 50, "frame": {"y": [0, 0, -1], "z": [0, 1, 0]}}]})"));
  CHECK(view.near_plane == 1);
  CHECK(view.far_plane == 10'000);
}

TEST_CASE("evaluate_camera moves open clip planes only in the frames that need it") {
  const PreparedScene scene = prepare_json_scene(R"({"lights": "auto", "lookat_camera": {},
    "animation": {"length": 3}, "meshes": [{"sphere": 0.1, "animation": {"keytimes": [0, 1, 2],
    "translation": [0, 0, -5, 0, 0, 0.5, 0, 0, -30000]}}]})");
  const CameraView initial = evaluate_fitted_view(scene, 0);
  const CameraView close = evaluate_fitted_view(scene, 1);
  CHECK(initial.near_plane == 1);
  CHECK(close.near_plane == 0.25F);
  CHECK(close.projection[0] == initial.projection[0]);
  CHECK(close.projection[1] == initial.projection[1]);
  CHECK(evaluate_fitted_view(scene, 2).far_plane > 30'002);
}

TEST_CASE("evaluate_camera keeps an explicit near plane that cuts geometry") {
  const PreparedScene scene = prepare_json_scene(
      R"({"lights": "auto", "lookat_camera": {"from": [0, 0, 3], "dist": 2.5}, "meshes": [{"sphere": 1}]})");
  CHECK(evaluate_fitted_view(scene).near_plane == 2.5F);
}

TEST_CASE("evaluate_camera fits both planes of a glTF camera without zfar") {
  GltfBuilder gltf = make_camera_gltf(
      R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.001}})", {0, 0, 20'000});
  gltf.json["nodes"][0]["scale"] = {5000, 5000, 5000};
  const CameraView view = evaluate_fitted_view(prepare_gltf_scene(gltf, {{"/model_camera", "0"}}));
  CHECK(view.near_plane > 5000);
  CHECK(view.near_plane < 20'000);
  CHECK(view.far_plane > 20'000);
}

TEST_CASE("evaluate_camera widens the view of a glTF camera in a narrower image") {
  const GltfBuilder gltf = make_camera_gltf(
      R"({"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 1, "znear": 0, "zfar": 9}})",
      {0, 0, 5});
  const auto [width, expected_height] =
      GENERATE(table<std::string, float>({{"64", 4}, {"128", 2}, {"256", 2}}));
  const PreparedScene scene = prepare_gltf_scene(
      gltf, {{"/model_camera", "0"}, {"/image_width", width}, {"/image_height", "64"}});
  CHECK(evaluate_fitted_view(scene).frustum_height_at_target == expected_height);
}

TEST_CASE("prepare_scene names the cause when nothing is ever visible") {
  const auto [json, expected_cause] = GENERATE(table<std::string, std::string>({
      {R"({"mesh": [{"sphere": 1}]})", R"(no "meshes")"},
      {R"({"meshes": [{"pos": [0, 0, 0, 1, 0, 0, 0, 1, 0]}]})", R"(no mesh has a "triangle")"},
      {R"({"camera": {"frame": {"from": [0, 0, 5]}}, "meshes": [{"sphere": 1}]})", "behind"},
      {R"({"lookat_camera": {}, "animation": {"length": 9},
           "meshes": [{"pendulum": {}, "frame": {"o": [50, 0, -5]}}]})",
       "field of view"},
      {R"({"lookat_camera": {"dist": 3}, "meshes": [{"sphere": 0.1}]})", "near plane"},
      {R"({"lookat_camera": {}, "meshes": [{"sphere": 0.1, "scale": 0}]})", "covers no pixel"},
      {R"({"meshes": [{"sphere": 1, "material": {"opacity": 0}}]})", "transparent"},
      {R"({"lookat_camera": {"from": [0, 0, 5]}, "meshes": [{"sphere": 1}]})", "no lights"},
      {R"({"background": "red", "meshes": [{"sphere": 1, "material": {"kd": "red", "unlit": true}}]})",
       "background's color"},
  }));
  CHECK_CONTAINS(capture_input_error([&] { prepare_json_scene(json); }), expected_cause);
}

TEST_CASE("prepare_scene rejects a single-sided model that is seen only from behind") {
  const auto capture_error = [](const char* orbit) {
    return capture_input_error([&] { prepare_gltf_scene(GltfBuilder(), {{"/orbit", orbit}}); });
  };
  CHECK(capture_error("[0, 0]") == "no error");
  CHECK_CONTAINS(capture_error("[180, 0]"), "single-sided");
}

TEST_CASE("prepare_scene simulates only until something enters the view") {
  const auto [height, expected_count] = GENERATE(table<int, int>({{0, 0}, {7, 20}}));
  const PreparedScene scene = prepare_json_scene(
      R"({"lookat_camera": {"from": [0, 0, 10]}, "animation": {"length": 1000},
          "meshes": [{"pos": [0, 0, 0], "point": [0], "simulation": {}}]})",
      {{"/meshes/0/pos", std::format("[0, {}, 0]", height)}});
  // A fall from y = 7 to the edge of the view at y = 5 takes 19.2 frames.
  CHECK(scene.simulation->get_simulated_frame_count() == expected_count);
}

TEST_CASE("load_scene warns about missing lights beside a collider without geometry") {
  const Scene scene = load_scene_from_string(R"({"lookat_camera": {"from": [0, 0, 5]},
    "meshes": [{"sphere": 1}, {"collision": {"radius": 1}, "material": {"kd": "red"}}]})");
  CHECK_CONTAINS(scene.load_info.warnings.at(0), "with no lights");
}

TEST_CASE("SimulationCache replays the framed states and resumes after them") {
  const PreparedScene scene = prepare_json_scene(
      R"({"animation": {"length": 10000000, "simsteps": 1, "integrator": "rk4"},
          "meshes": [{"pendulum": {}}]})");
  const int window = compute_frame_window(scene);
  REQUIRE(window <= 10'000);
  CHECK(scene.simulation->get_simulated_frame_count() == window - 1);
  SceneSimulator expected(scene);
  for (const int frame : {0, 7, window - 1, window + 5}) {
    CHECK(is_bitwise_equal(scene.simulation->simulate_to_frame(frame).particle_positions[0],
                           expected.simulate_to_frame(frame).particle_positions[0]));
  }
  CHECK(scene.simulation->get_simulated_frame_count() == window + 5);
  CHECK(is_bitwise_equal(scene.simulation->simulate_to_frame(window).particle_positions[0],
                         SceneSimulator(scene).simulate_to_frame(window).particle_positions[0]));
}

TEST_CASE("estimate_scene_bounds covers keyframes after the simulated window") {
  const auto [bounds, frame_count] = estimate_scene_bounds(load_scene_from_string(
      R"({"animation": {"length": 1000001, "simsteps": 1, "integrator": "rk4"}, "meshes": [
        {"pendulum": {}}, {"box": 2, "animation": {"keytimes": [0, 1000000], "translation": [0, 0, 0, 9, 0, 0]}}]})"));
  CHECK(frame_count <= 10'000);
  CHECK(bounds.max.x == 10);
}

TEST_CASE("prepare_scene cancels the translation of a model far from the origin") {
  const vec3 offset(500'000, 100, -5'400'000);
  GltfBuilder gltf;
  gltf.json["nodes"][0]["scale"] = {1.1, 0.7, 1};
  const Overrides overrides{{"/ground", "true"}, {"/orbit", "[20, 30]"}};
  const PreparedScene near = prepare_gltf_scene(gltf, overrides);
  gltf.json["nodes"][0]["translation"] = {offset.x, offset.y, offset.z};
  const PreparedScene far = prepare_gltf_scene(gltf, overrides);
  CHECK(near.world_origin == vec3(0));

  const auto project_points = [](const PreparedScene& scene) {
    const EvaluatedScene frame = evaluate_prepared_frame(scene, 0);
    std::vector points =
        compute_render_vertices(scene.objects[0], frame.objects[0], false).positions;
    points.push_back(scene.ground_plane.value().center);
    for (vec3& point : points) {
      const vec4 clip = evaluate_camera(scene, frame).world_to_clip * vec4(point, 1);
      point = clip / clip.w;
    }
    return points;
  };
  for (const auto [actual, expected] : std::views::zip(project_points(far), project_points(near))) {
    CHECK_NEAR(actual, expected, 1e-5);
  }
  CHECK_NEAR(far.framed_bounds.value().min, near.framed_bounds.value().min + offset, 0);
  const EvaluatedScene frame = evaluate_prepared_frame(far, 0);
  CHECK_NEAR(compute_world_vertices(far.objects[0], frame.objects[0], false).positions[0],
             evaluate_world_positions(far, 0)[0], 0);
}

TEST_CASE("evaluate_node_matrices keeps offsets below float32 resolution relative to an origin") {
  const vec3 origin(5'400'000, 0, 0);
  SceneGraph graph;
  add_root_node(graph, {});
  add_descendant_nodes(
      graph, std::array{Node{.translation = origin, .translation_residual = {0.125F, 0, 0}},
                        Node{.parent_index = 0, .translation = {0.01F, 0, 0}}});
  const std::vector<mat4> matrices = evaluate_node_matrices(graph, 0, origin);
  CHECK_NEAR(compute_node_to_world(graph, matrices, 2)[3], vec3(0.135F, 0, 0), 1e-7);
}

TEST_CASE("prepare_scene exposes for the lights that reach the scene") {
  const auto [second_light, is_reaching] = GENERATE(table<std::string, bool>({
      {R"({"type": "point", "intensity": 5000, "range": 1})", false},
      {R"({"type": "point", "intensity": 5000, "range": 50})", true},
      {R"({"type": "spot", "intensity": 5000, "spot": {"outerConeAngle": 0.1}})", false},
      {R"({"type": "spot", "intensity": 5000, "spot": {"outerConeAngle": 1.2}})", true},
  }));
  GltfBuilder gltf;
  gltf.json.merge_patch(nlohmann::json::parse(std::format(
      R"({{"scene": null, "scenes": null, "nodes": [{{"mesh": 0}},
        {{"extensions": {{"KHR_lights_punctual": {{"light": 0}}}}}},
        {{"extensions": {{"KHR_lights_punctual": {{"light": 1}}}}, "translation": [4, 0, 5]}}],
        "extensions": {{"KHR_lights_punctual": {{"lights": [{{"type": "directional"}}, {}]}}}}}})",
      second_light)));
  const float intensity = prepare_gltf_scene(gltf).lights[0].intensity.x;
  CHECK((intensity < 1 / static_cast<float>(pi)) == is_reaching);
}

TEST_CASE("evaluate_sampler reaches every step key on its frame in every loop") {
  const double fps = GENERATE(24.0, 30.0, 60.0);
  const int key_count = GENERATE(7, 10, 11);
  const bool has_six_decimals = GENERATE(false, true);
  Track track;
  track.component_count = 1;
  track.interpolation = Interpolation::step;
  for (int key = 0; key <= key_count; ++key) {
    const double time = key / fps;
    track.times.push_back(
        static_cast<float>(has_six_decimals ? std::round(time * 1e6) / 1e6 : time));
    track.values.push_back(static_cast<float>(key));
  }
  const AnimationSampler sampler{std::make_shared<Track>(track), fps, track.times.back()};
  for (const int first_frame : {0, 9'000'000}) {
    for (int frame = first_frame; frame < first_frame + 40; ++frame) {
      float value = -1;
      evaluate_sampler(sampler, frame, &value);
      REQUIRE(value == static_cast<float>(frame % key_count));
    }
  }
}

}  // namespace
}  // namespace animate
