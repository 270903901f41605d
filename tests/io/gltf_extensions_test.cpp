#include "core/evaluation/evaluate_lights.hpp"
#include "core/evaluation/evaluate_scene.hpp"
#include "core/evaluation/prepare_scene.hpp"
#include "core/image/encode.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

// A triangle with one material, and a texture that the material may use.
class ExtensionModel : public GltfBuilder {
 public:
  ExtensionModel() {
    get_primitive()["material"] = 0;
    json["materials"][0] = nlohmann::json::object();
    json["textures"][0]["source"] = 0;
    json["images"][0]["bufferView"] =
        add_buffer_view(encode_png(Image(ivec2(1), Rgba8(255)), PixelFormat::rgb));
  }

  void set_value(const std::string& pointer, std::string_view text) {
    json[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(text);
  }

  template <class Number = float>
  int add_repeated_accessor(const std::vector<Number>& element) {
    return add_accessor(
        std::views::repeat(element, 3) | std::views::join | std::ranges::to<std::vector>(),
        static_cast<int>(element.size()));
  }

  // Its keys are at 0, 1 and 2 seconds; the last two have `end_value`.
  void add_pointer_channel(const std::string& pointer, std::vector<float> value,
                           const std::vector<float>& end_value,
                           const std::string& interpolation = "LINEAR") {
    add_animation_channel(0, "weights", {0, 1, 2}, {0, 0, 0}, interpolation);
    value.append_range(end_value);
    value.append_range(end_value);
    const int output = add_accessor(value, static_cast<int>(end_value.size()));
    json["animations"][0]["samplers"].back()["output"] = output;
    json["animations"][0]["channels"].back()["target"] = {
        {"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
  }

  // Every vertex follows joint 1, which is node 2. Joint 0 is node 1.
  void add_skin() {
    set_value("/nodes", R"([{"mesh": 0, "skin": 0}, {}, {}])");
    set_value("/skins", R"([{"joints": [1, 2]}])");
    get_primitive()["attributes"]["JOINTS_0"] = add_repeated_accessor<uint8_t>({1, 0, 0, 0});
    get_primitive()["attributes"]["WEIGHTS_0"] = add_repeated_accessor({1, 0, 0, 0});
  }

  void add_light() {
    set_value("/extensions/KHR_lights_punctual/lights",
              R"([{"type": "spot", "intensity": 7, "spot": {}}])");
    set_value("/nodes/0/extensions/KHR_lights_punctual/light", "0");
  }

  Scene load_model(const Overrides& overrides = {}) const {
    const TemporaryDirectory directory;
    return load_scene(directory.write("model.glb", serialize_glb()), overrides);
  }
  std::string capture_load_error(const Overrides& overrides = {}) const {
    return capture_input_error([&] { load_model(overrides); });
  }
};

EvaluatedScene evaluate_rendered_frame(const Scene& scene, int frame) {
  return evaluate_scene(scene, {frame}, EvaluationMode::render);
}

std::vector<LightData> evaluate_frame_lights(const Scene& scene, int frame) {
  return evaluate_lights(scene, evaluate_node_matrices(scene, frame), mat4(1), frame);
}

TEST_CASE("load_scene reads the factors and textures of glTF material extensions") {
  ExtensionModel model;
  model.set_value("/extensionsRequired", R"(["KHR_materials_sheen", "KHR_materials_volume"])");
  model.set_value("/extensionsUsed", R"(["KHR_xmp_json_ld"])");
  model.set_value("/materials/0", R"({"emissiveFactor": [1, 0, 0], "extensions": {
    "KHR_materials_emissive_strength": {"emissiveStrength": 4},
    "KHR_materials_volume": {"thicknessFactor": 2, "attenuationColor": [0, 1, 0]},
    "KHR_materials_clearcoat": {"clearcoatNormalTexture": {"index": 0, "scale": 3}},
    "KHR_materials_sheen": {"sheenColorTexture": {"index": 0,
      "extensions": {"KHR_texture_transform": {"offset": [5, 6]}}}}}})");
  const Scene scene = model.load_model();
  const MaterialParams& params = get_first_material(scene, 0).params;
  CHECK(scene.load_info.warnings.empty());
  CHECK(params.emission == vec3(1, 0, 0));
  CHECK(params.extensions == MaterialExtensions{.emission_strength = 4,
                                                .clearcoat_normal_scale = 3,
                                                .thickness = 2,
                                                .attenuation_color = {0, 1, 0}});
  CHECK(params.textures[sheen_color_map].is_srgb);
  CHECK(params.textures[sheen_color_map].uv_offset == vec2(5, 6));
  CHECK(params.textures[clearcoat_normal_map].image);
  CHECK(!params.textures[clearcoat_normal_map].is_srgb);
}

TEST_CASE("a specular-glossiness material replaces its metallic-roughness fallback") {
  ExtensionModel model;
  model.set_value("/materials/0", R"({
    "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "baseColorTexture": {"index": 0}},
    "extensions": {"KHR_materials_pbrSpecularGlossiness": {"specularFactor": [0, 0, 1]}}})");
  const Material material = get_first_material(model.load_model(), 0);
  CHECK(material.base_color == vec4(1));
  CHECK(!material.params.textures[base_color_map].image);
  CHECK(material.params.extensions ==
        MaterialExtensions{.specular_color = {0, 0, 1}, .is_specular_glossiness = true});
}

TEST_CASE("a glTF material may use any texture coordinate sets up to a limit on their count") {
  ExtensionModel model;
  for (int set = 0; set < 10; ++set) {
    model.get_primitive()["attributes"][std::format("TEXCOORD_{}", set)] =
        model.add_repeated_accessor({static_cast<float>(set), 0});
  }
  model.json["materials"][0]["emissiveTexture"] = {{"index", 0}, {"texCoord", 9}};
  const Scene scene = model.load_model();
  REQUIRE(scene.objects[0].mesh->get_texcoords(9).size() == 3);
  CHECK(scene.objects[0].mesh->get_texcoords(9)[0] == vec2(9, 0));
  CHECK(scene.objects[0].mesh->get_texcoords(8).empty());

  int set = 0;
  for (const std::string path :
       {"normal", "occlusion", "pbrMetallicRoughness/baseColor",
        "pbrMetallicRoughness/metallicRoughness", "extensions/KHR_materials_sheen/sheenColor",
        "extensions/KHR_materials_volume/thickness"}) {
    model.set_value("/materials/0/" + path + "Texture",
                    std::format(R"({{"index": 0, "texCoord": {}}})", set++));
  }
  CHECK_CONTAINS(model.capture_load_error(), "/materials/0: uses 7 texture coordinate sets");
}

TEST_CASE("evaluate_scene morphs every attribute and then skins the tangents") {
  ExtensionModel model;
  model.add_skin();
  model.set_value("/nodes/2/rotation", "[0, 0, 1, 0]");
  model.set_value("/materials/0/normalTexture/index", "0");
  model.get_primitive()["attributes"].update(
      {{"NORMAL", model.add_repeated_accessor({0, 0, 1})},
       {"TANGENT", model.add_repeated_accessor({1, 0, 0, -1})},
       {"COLOR_0", model.add_repeated_accessor({1, 0, 0})},
       {"TEXCOORD_0", model.add_repeated_accessor({0, 0})}});
  model.get_primitive()["targets"][1] = {{"TANGENT", model.add_repeated_accessor({-2, 2, 0})},
                                         {"COLOR_0", model.add_repeated_accessor({1, 1, 0})},
                                         {"TEXCOORD_0", model.add_repeated_accessor({4, 0})}};
  model.get_primitive()["targets"][0] = {{"TEXCOORD_0", model.add_repeated_accessor({0, 8})}};
  model.add_pointer_channel("/nodes/0/weights/1", {0}, {1});
  const Scene scene = model.load_model();
  const EvaluatedObject object = evaluate_rendered_frame(scene, 15).objects[0];
  CHECK(object.get_local_tangents()[0] == vec4(0, -1, 0, -1));
  CHECK(object.mesh->colors[0] == vec4(1, 0.5F, 0, 1));
  CHECK(object.mesh->texcoords0[0] == vec2(2, 0));
  CHECK(evaluate_rendered_frame(scene, 0).objects[0].mesh == scene.objects[0].mesh);
}

TEST_CASE("the winding of a skinned mesh follows the joints that have its weight") {
  const int mirrored_node = GENERATE(1, 2);
  ExtensionModel model;
  model.add_skin();
  model.json["nodes"][mirrored_node]["scale"] = {-1, 1, 1};
  const Scene scene = model.load_model();
  CHECK(evaluate_rendered_frame(scene, 0).objects[0].has_flipped_winding == (mirrored_node == 2));
}

TEST_CASE("load_scene selects a material variant by name or index") {
  ExtensionModel model;
  CHECK_CONTAINS(model.capture_load_error({{"/variant", "Red"}}), "no glTF material variants");
  model.set_value("/materials/1/pbrMetallicRoughness/baseColorFactor", "[1, 0, 0, 1]");
  model.set_value("/extensions/KHR_materials_variants/variants",
                  R"([{"name": "Plain"}, {"name": "Red"}])");
  model.set_value("/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings",
                  R"([{"material": 1, "variants": [1]}])");
  const vec4 red(1, 0, 0, 1);
  CHECK(model.load_model().load_info.variant_names == std::vector<std::string>{"Plain", "Red"});
  CHECK(get_first_material(model.load_model({{"/variant", "Red"}}), 0).base_color == red);
  CHECK(get_first_material(model.load_model({{"/variant", "1"}}), 0).base_color == red);
  CHECK(get_first_material(model.load_model({{"/variant", "Plain"}}), 0).base_color == vec4(1));
  CHECK_CONTAINS(model.capture_load_error({{"/variant", "Blue"}}), R"(0 "Plain", 1 "Red")");

  const TemporaryDirectory directory;
  directory.write("m.glb", model.serialize_glb());
  const Scene scene =
      directory.load(R"({"meshes": [{"file": "m.glb"}, {"file": "m.glb", "variant": "Red"}]})");
  CHECK(scene.load_info.warnings.empty());
  CHECK(get_first_material(scene, 0).base_color == vec4(1));
  CHECK(get_first_material(scene, 1).base_color == red);
}

TEST_CASE("a glTF instance's transform applies before its node's") {
  ExtensionModel model;
  model.set_value("/nodes/0/scale", "[2, 2, 2]");
  nlohmann::json& attributes =
      model.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"];
  attributes["TRANSLATION"] = model.add_accessor({0, 0, 0, 0, 0, 5}, 3);
  attributes["ROTATION"] = model.add_accessor({0, 0, 0, 1, 0, 0, 1, 0}, 4);
  const Scene scene = model.load_model();
  REQUIRE(scene.objects.size() == 2);
  CHECK(scene.objects[0].mesh == scene.objects[1].mesh);
  CHECK_NEAR(evaluate_world_positions(scene, 0, 1)[1], vec3(-2, 0, 10), 1e-6);
  attributes["SCALE"] = model.add_accessor({1, 1, 1}, 3);
  CHECK_CONTAINS(model.capture_load_error(), "SCALE: has 1 elements");
}

TEST_CASE("a glTF node's animated visibility applies to the meshes and lights below it") {
  ExtensionModel model;
  if (GENERATE(false, true)) model.add_skin();
  model.add_light();
  const size_t parent = model.json["nodes"].size();
  model.set_value(
      std::format("/nodes/{}", parent),
      R"({"children": [0], "extensions": {"KHR_node_visibility": {"visible": false}}})");
  const Scene hidden = model.load_model();
  CHECK(!evaluate_rendered_frame(hidden, 0).objects[0].is_visible);
  CHECK_CONTAINS(capture_input_error([&] { prepare_scene(hidden); }), "hides all geometry");
  model.add_pointer_channel(std::format("/nodes/{}/extensions/KHR_node_visibility/visible", parent),
                            {0}, {1}, "STEP");
  const Scene scene = model.load_model();
  CHECK(!has_static_lights(scene));
  for (const int frame : {29, 30}) {
    const EvaluatedObject object = evaluate_rendered_frame(scene, frame).objects[0];
    CHECK(object.is_visible == (frame == 30));
    CHECK(!object.is_static);
    CHECK(evaluate_frame_lights(scene, frame).size() == (frame == 30 ? 1U : 0U));
  }
}

TEST_CASE("animation pointers drive material factors and texture transforms") {
  ExtensionModel model;
  model.set_value("/materials/0/normalTexture/index", "0");
  model.add_pointer_channel("/materials/0/extensions/KHR_materials_ior/ior", {1}, {3});
  model.add_pointer_channel("/materials/0/normalTexture/extensions/KHR_texture_transform/scale",
                            {0, 0}, {4, 6});
  model.add_pointer_channel("/materials/0/extras/mood", {0}, {1});
  const Scene scene = model.load_model();
  const EvaluatedScene frame = evaluate_rendered_frame(scene, 15);
  CHECK(!frame.objects[0].is_static);
  CHECK(frame.get_material(0).params.extensions.ior == 2);
  CHECK(frame.get_material(0).params.textures[normal_map].uv_scale == vec2(2, 3));
  REQUIRE(scene.load_info.warnings.size() == 1);
  CHECK_CONTAINS(scene.load_info.warnings[0], "/materials/0/extras/mood");
}

TEST_CASE("animation pointers interpolate the angles of cameras and lights") {
  ExtensionModel model;
  model.add_light();
  model.set_value("/cameras/0",
                  R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})");
  model.set_value("/nodes/0/camera", "0");
  const std::string light_pointer = "/extensions/KHR_lights_punctual/lights/0/";
  model.add_pointer_channel("/cameras/0/perspective/yfov", {1}, {2});
  model.add_pointer_channel(light_pointer + "spot/outerConeAngle", {0.5F}, {1.5F});
  model.add_pointer_channel(light_pointer + "intensity", {9}, {9});
  model.add_pointer_channel(light_pointer + "intensity", {2}, {4});
  Scene scene = model.load_model();
  scene.lights[0].intensity *= 0.5F;  // as exposure does
  const Light light = apply_channels(scene.light_channels, 0, scene.lights[0], 15);
  CHECK(light.intensity == vec3(1.5F));
  CHECK(std::abs(light.cos_outer_angle - std::cos(1.F)) < 1e-6F);
  const Camera camera = apply_channels(scene.camera_channels, 0, scene.cameras[0], 15);
  CHECK(std::abs(camera.frustum_height - 2 * std::tan(0.75F)) < 1e-6F);
}

TEST_CASE("a far glTF node keeps the precision of its translation") {
  ExtensionModel model;
  SECTION("translation") {
    model.set_value("/nodes/0/translation", "[100000000.25, 0, 0]");
  }
  SECTION("matrix") {
    model.set_value("/nodes/0/matrix", "[1,0,0,0, 0,1,0,0, 0,0,1,0, 100000000.25,0,0,1]");
  }
  const Scene scene = model.load_model();
  const std::vector<mat4> matrices = evaluate_node_matrices(scene, 0, vec3(1e8F, 0, 0));
  CHECK(compute_node_to_world(scene, matrices, scene.objects[0].node_index)[3].x == 0.25F);
}

}  // namespace
}  // namespace animate
