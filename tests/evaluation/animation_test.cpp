#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "core/evaluation/evaluate_camera.hpp"
#include "core/evaluation/evaluate_lights.hpp"
#include "core/evaluation/evaluate_scene.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

TEST_CASE("keyframes rotate about x then y then z and then translate") {
  const std::string json =
      R"({"meshes": [{"pos": [0, 1, 0], "frame": {"o": [9, 9, 9]}, "animation": {"keytimes": [2, 6],
    "translation": [0, 0, 0, 8, 0, 0], "rotation": [0, 0, 0, 1.5707963, 1.5707963, 1.5707963]}}]})";
  const Scene scene = load_scene_from_string(json);
  CHECK_NEAR(evaluate_world_positions(scene, 0)[0], vec3(0, 1, 0), 0);
  CHECK_NEAR(evaluate_world_positions(scene, 6)[0], vec3(8, 1, 0), 1e-6);
  CHECK_NEAR(evaluate_world_positions(scene, 60)[0], vec3(8, 1, 0), 1e-6);
  CHECK_NEAR(
      evaluate_world_positions(
          load_scene_from_string(json, {{"/meshes/0/animation/rotation_order", "zyx"}}), 6)[0],
      vec3(8, -1, 0), 1e-6);
}

TEST_CASE("keys are interpolated linearly or in steps or smoothly") {
  const auto [kind, expected] =
      GENERATE(table<std::string, float>({{"linear", 2}, {"step", 1}, {"smooth", 1.625F}}));
  const Scene scene = load_scene_from_string(
      R"({"meshes": [{"pos": [1, 0, 0], "animation": {"keytimes": [0, 4], "scale": [1, 5]}}]})",
      {{"/meshes/0/animation/interpolation", kind}});
  CHECK(evaluate_world_positions(scene, 1)[0].x == expected);
}

TEST_CASE("skinning matrices are row-major and the last frame is held") {
  const Scene scene =
      load_scene_from_string(R"({"meshes": [{"pos": [1, 0, 0], "norm": [0.6, 0.8, 0], "skinning": {
    "bone_ids": [0, 1, -1, -1], "bone_weights": [0.5, 0.5, 7, 7],
    "bone_xforms": [[10,0,0,0, 0,0,0,2, 0,0,1,0, 0,0,0,1,  0,0,0,0, 0,1,0,0, 0,0,1,4, 0,0,0,1]]}}]})");
  const EvaluatedScene evaluated_scene = evaluate_scene(scene, {5}, EvaluationMode::render);
  CHECK_NEAR(evaluated_scene.objects[0].positions[0], vec3(5, 1, 2), 0);
  // Each joint's normal is normalized before it is weighted.
  CHECK_NEAR(evaluated_scene.objects[0].normals[0], normalize_or_zero(vec3(1, 1, 0)), 1e-6);
}

TEST_CASE("skinning follows the formula for any number of weights on every SIMD target") {
  std::mt19937 random(2);
  const auto generate_random_vec3 = [&] {
    return vec3(random() % 200, random() % 200, random() % 200) / 100.F - 0.995F;
  };
  std::vector<SkinningMatrices> palette(300);
  for (SkinningMatrices& joint : palette) {
    joint.position_matrix =
        scale(rotate(translate(mat4(1), generate_random_vec3()), 1.F, generate_random_vec3()),
              generate_random_vec3() + 2.F);
    joint.normal_matrix = compute_normal_matrix(joint.position_matrix);
  }
  std::vector<vec3> rest(1003);
  std::generate(rest.begin(), rest.end(), generate_random_vec3);
  SkinWeights influences;
  for (size_t vertex = 0; vertex < rest.size(); ++vertex) {
    for (size_t count = 1 + vertex % 13; count > 0; --count) {
      influences.add_influence(static_cast<int>(random() % 300), 2 + generate_random_vec3().x);
    }
    influences.end_vertex();
  }
  influences.normalize_weights();
  const Skin skin = make_skin(influences, rest, rest);
  for_each_simd_target([&](const std::string& /*target*/) {
    std::vector<vec3> positions(rest.size());
    std::vector<vec3> normals(rest.size());
    skin_vertices(skin, palette, positions, normals);
    float max_error = 0;
    for (size_t vertex = 0; vertex < rest.size(); ++vertex) {
      vec3 position(0);
      vec3 normal(0);
      for (const auto [joint, weight] : influences.get_vertex_influences(vertex)) {
        position += weight * transform_point(palette[joint].position_matrix, rest[vertex]);
        normal +=
            weight * normalize_or_zero(transpose(inverse(mat3(palette[joint].position_matrix))) *
                                       rest[vertex]);
      }
      max_error = std::max({max_error, distance(position, positions[vertex]),
                            distance(normalize_or_zero(normal), normals[vertex])});
    }
    CHECK(max_error < 1e-5);
  });
}

TEST_CASE("joint tracks compose through the hierarchy") {
  const TemporaryDirectory directory;
  directory.write("arm.skel", "0 0 0 -1\r\n1 0 0 0\r\n1 0 0 1\r\n");
  directory.write("arm.attach", "0 2\n0.5 0.5\n0 0\n");
  const Scene scene =
      directory.load(R"({"meshes": [{"pos": [3, 0, 0, 3, 0, 0, 0, 7, 0], "skeleton": {
    "file": "arm.skel", "attach": "arm.attach", "tracks": [
      {"joint": 1, "keytimes": [0], "rotation": [0, 0, 1.5707963], "translation": [0, 0, 1]},
      {"joint": 2, "keytimes": [0], "rotation": [0, 0, 1.5707963]}]}}]})");
  const std::vector<vec3> positions = evaluate_world_positions(scene, 0);
  CHECK_NEAR(positions[0], vec3(0, 1, 1), 1e-6);
  CHECK_NEAR(positions[1], vec3(0.5F, 1.5F, 1), 1e-6);
  CHECK_NEAR(positions[2], vec3(0, 7, 0), 0);
}

TEST_CASE("a mesh without weights follows the nearest bones") {
  const Scene scene =
      load_scene_from_string(R"({"meshes": [{"pos": [0.2, 0.1, 0, 1.9, 0, 0.1], "skeleton": {
    "joints": [{"name": "a"}, {"name": "b", "parent": "a", "offset": [1, 0, 0]}, {"parent": "b", "offset": [1, 0, 0]}],
    "tracks": [{"joint": "b", "keytimes": [0], "rotation": [0, 0, 1.5707963]}]}}]})");
  CHECK_NEAR(evaluate_world_positions(scene, 0)[0], vec3(0.2F, 0.1F, 0), 1e-6);
  CHECK_NEAR(evaluate_world_positions(scene, 0)[1], vec3(1, 0.9F, 0.1F), 1e-6);
}

TEST_CASE("the camera follows its keys its orbit and the turntable") {
  const std::string json =
      R"({"animation": {"length": 8}, "lookat_camera": {"from": [1, 0, 5], "to": [1, 0, 0]}})";
  const auto evaluate_eye_position = [&](const Overrides& overrides) {
    const PreparedScene scene =
        prepare_scene(load_scene_from_string(json, overrides), BlankScenePolicy::allow);
    return evaluate_camera(scene, evaluate_node_matrices(scene, 2), 2).eye_position;
  };
  CHECK_NEAR(evaluate_eye_position({{"/turntable", "true"}}), vec3(6, 0, 0), 1e-5);
  CHECK_NEAR(evaluate_eye_position({{"/orbit", "[90, 0, 2]"}}), vec3(3, 0, 0), 1e-5);
  CHECK_NEAR(evaluate_eye_position({{"/orbit", "[0, 90]"}}), vec3(1, 5, 0), 1e-5);
  CHECK_NEAR(evaluate_eye_position({{"/lookat_camera/animation",
                                     R"({"keytimes": [0, 4], "from": [0, 0, 2, 0, 4, 2]})"}}),
             vec3(0, 2, 2), 0);
}

TEST_CASE("lights follow their keys") {
  const Scene scene =
      load_scene_from_string(R"({"lights": [{"frame": {"o": [1, 0, 0]}, "intensity": 4,
    "animation": {"keytimes": [0, 2], "translation": [0, 0, 0, 0, 6, 0], "color": ["red", "#0000ff"]}}]})");
  const LightData light =
      evaluate_lights(scene, evaluate_node_matrices(scene, 1), mat4(1), 1).at(0);
  CHECK_NEAR(light.position_or_direction, vec3(1, 3, 0), 0);
  CHECK_NEAR(light.intensity, vec3(2, 0, 2), 0);
}

}  // namespace
}  // namespace animate
