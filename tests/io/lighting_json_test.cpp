#include <numbers>

#include "core/evaluation/prepare_scene.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

// Has plain.glb, lit.glb with a directional light of 100 lux, and a 2x1 sky.hdr.
class LightingFixture : public TemporaryDirectory {
 public:
  LightingFixture() {
    GltfBuilder model;
    write("plain.glb", model.serialize_glb());
    model.json["extensions"]["KHR_lights_punctual"]["lights"] = {
        {{"type", "directional"}, {"intensity", 100}}};
    model.json["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    write("lit.glb", model.serialize_glb());
    write("sky.hdr",
          "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81");
  }

  // `members` are JSON members of the scene, beside a mesh of `file`.
  Scene load_model(std::string_view members, std::string_view file = "plain.glb") const {
    return load(std::format(R"({{"meshes": [{{"file": "{}"}}], {}}})", file, members));
  }
};

vec3 get_environment_intensity(const Scene& scene) {
  return scene.environment ? scene.environment->intensity : vec3(-1);
}

TEST_CASE_METHOD(LightingFixture,
                 "load_scene lights a glTF model with the studio and a key light") {
  const Scene scene = load_model("");
  CHECK((scene.environment && scene.environment->is_studio));
  CHECK(get_environment_intensity(scene) == vec3(1));
  CHECK(scene.pbr_ambient == vec3(0));
  CHECK(scene.lights.size() == 1);
  CHECK_NEAR(get_environment_intensity(load_model(R"("ambient": [0.4, 0.2, 0])")), vec3(2, 1, 0),
             1e-6);
  CHECK(get_environment_intensity(load_model(R"("ambient": "black", "environment": "studio")")) ==
        vec3(1));
  CHECK(get_environment_intensity(load_model("", "lit.glb")) == vec3(0.5F));
  CHECK(get_environment_intensity(load_model(R"("lights": "auto")", "lit.glb")) == vec3(1));
}

TEST_CASE_METHOD(
    LightingFixture,
    "load_scene keeps the whole rig without the studio or with a Blinn-Phong material") {
  const Scene disabled = load_model(R"("environment": false)");
  CHECK_FALSE(disabled.environment);
  CHECK(disabled.pbr_ambient == vec3(0.2F));
  CHECK(disabled.lights.size() == 3);
  CHECK(std::ranges::count(disabled.lights, true, &Light::casts_shadow) == 1);
  CHECK(load_model(R"("surfaces": [{}])").lights.size() == 3);
  CHECK_FALSE(load(R"({"surfaces": [{}]})").environment);
}

TEST_CASE_METHOD(
    LightingFixture,
    "an environment file disables the rig and the ambient term and automatic exposure") {
  const Scene scene = load_model(R"("environment": "sky.hdr")");
  CHECK(scene.has_environment_file());
  CHECK(scene.lights.empty());
  CHECK(scene.ambient + scene.pbr_ambient == vec3(0));
  CHECK(std::ranges::contains(scene.load_info.input_files, *this / "sky.hdr"));
  CHECK(load_model(R"("environment": "sky.hdr", "ambient": "white")").pbr_ambient == vec3(1));
  const PreparedScene lit = prepare_scene(load_model(R"("environment": "sky.hdr")", "lit.glb"));
  REQUIRE(lit.lights.size() == 1);
  CHECK_NEAR(lit.lights[0].intensity, vec3(100 / std::numbers::pi), 1e-4);
}

TEST_CASE_METHOD(LightingFixture,
                 "load_scene names the key and the file of an invalid environment") {
  const auto get_error = [&](std::string_view members) {
    return capture_input_error([&] { load_model(members); });
  };
  CHECK_CONTAINS(get_error(R"("environment": "missing.hdr")"), "/environment");
  CHECK_CONTAINS(get_error(R"("environment": {"file": "plain.glb"})"), "plain.glb");
  CHECK_CONTAINS(get_error(R"("environment": {"intensity": -1})"), "must not be negative");
  CHECK_CONTAINS(get_error(R"("exposure": 0)"), "/exposure");
  CHECK_CONTAINS(get_error(R"("tone_mapping": "filmic")"), "aces");
}

TEST_CASE_METHOD(LightingFixture, "a ground enables shadows and gets a light to cast them") {
  CHECK_FALSE(load_model("").render_settings.shadows);
  const Scene scene = load_model(R"("ground": true, "lights": [])");
  CHECK(scene.render_settings.shadows);
  REQUIRE(scene.lights.size() == 1);
  CHECK(scene.lights[0].intensity == vec3(0));
  CHECK(load_model(R"("ground": true, "lights": [], "shadows": false)").lights.empty());
}

TEST_CASE_METHOD(LightingFixture,
                 "prepare_scene accepts a scene that only the environment makes visible") {
  const auto get_error = [&](std::string_view environment, int z) {
    return capture_input_error([&] {
      prepare_scene(load(std::format(
          R"({{"lookat_camera": {{}}, "background": "black", "ambient": "black", "environment": {},
          "surfaces": [{{"frame": {{"o": [0, 0, {}]}}}}]}})",
          environment, z)));
    });
  };
  CHECK_CONTAINS(get_error(R"("studio")", -5), "nothing is visible");
  CHECK(get_error(R"("sky.hdr")", -5) == "no error");
  CHECK_CONTAINS(get_error(R"("sky.hdr")", 5), "behind the camera");
  CHECK(get_error(R"({"visible": true})", 5) == "no error");
}

TEST_CASE_METHOD(LightingFixture, "only a model by itself defaults to 2x2 samples") {
  CHECK(load_scene(*this / "plain.glb").supersampling_factor == 2);
  CHECK(load_scene(*this / "plain.glb", {{"/image_samples", "1"}}).supersampling_factor == 1);
  CHECK(load_model("").supersampling_factor == 1);
}

TEST_CASE_METHOD(LightingFixture, "up rotates a model before its frame") {
  const auto get_position = [&](std::string_view mesh_members) {
    const Scene scene = load(std::format(
        R"({{"up": "z", "meshes": [{{"pos": [1, 2, 3], "point": [0], {}}}]}})", mesh_members));
    return evaluate_world_positions(scene, 0)[0];
  };
  CHECK(get_position("") == vec3(1, 3, -2));
  CHECK(get_position(R"("up": "y")") == vec3(1, 2, 3));
  CHECK(get_position(R"("frame": {"o": [0, 10, 0]})") == vec3(1, 13, -2));
  CHECK(get_position(R"("animation": {"keytimes": [0], "translation": [0, 10, 0]})") ==
        vec3(1, 13, -2));
  const std::vector<vec3> y_up = evaluate_world_positions(load_model(""), 0);
  const std::vector<vec3> z_up = evaluate_world_positions(load_model(R"("up": "z")"), 0);
  for (const auto [before, after] : std::views::zip(y_up, z_up)) {
    CHECK(after == vec3(before.x, before.z, -before.y));
  }
}

}  // namespace
}  // namespace animate
