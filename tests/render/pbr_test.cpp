#include <algorithm>

#include "core/image/encode.hpp"
#include "tests/render/render_helpers.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

float encode_srgb_level(double linear) {
  return static_cast<float>(255 * (1.055 * std::pow(linear, 1 / 2.4) - 0.055));
}

// A triangle that covers the center of the image.
GltfBuilder make_gltf_triangle(const std::string& material) {
  GltfBuilder model;
  model.json["nodes"][0]["translation"] = {-0.25, -0.25, 0};
  model.json["materials"][0] = nlohmann::json::parse(material);
  model.get_primitive()["material"] = 0;
  model.get_primitive()["attributes"]["TEXCOORD_0"] = model.add_accessor({0, 0, 1, 0, 0, 1}, 2);
  Image texture({2, 2}, Rgba8(255));
  texture.pixels = {{100, 0, 0, 255}, {0, 100, 0, 255}, {0, 0, 100, 255}, {200, 128, 230, 0}};
  const int view = model.add_buffer_view(encode_png(texture, PixelFormat::rgba));
  model.json.update({{"images", {{{"bufferView", view}, {"mimeType", "image/png"}}}},
                     {"samplers", {{{"magFilter", 9728}, {"minFilter", 9728}}}},
                     {"textures", {{{"source", 0}, {"sampler", 0}}}}});
  return model;
}

vec3 render_center_pixel(const GltfBuilder& model, const Overrides& overrides = {}) {
  const TemporaryDirectory directory;
  directory.write("m.glb", model.serialize_glb());
  return get_center_pixel(render_scene(directory.load(
      R"({"lookat_camera": {"from": [0, 0, 2]}, "image_width": 65, "image_height": 65,
    "background": "black", "ambient": "black", "tone_mapping": "none", "meshes": [{"file": "m.glb"}]})",
      overrides)));
}

// Adds a copy of the first triangle at `depth`, with a material of its own.
void add_layer(GltfBuilder& model, float depth, const nlohmann::json& material) {
  nlohmann::json mesh = model.json["meshes"][0];
  mesh["primitives"][0]["material"] = model.json["materials"].size();
  model.json["materials"].push_back(material);
  model.json["nodes"].push_back(
      {{"mesh", model.json["meshes"].size()}, {"translation", {-0.25, -0.25, depth}}});
  model.json["meshes"].push_back(mesh);
}

nlohmann::json make_blended_material(vec4 color) {
  return {{"alphaMode", "BLEND"},
          {"extensions", {{"KHR_materials_unlit", nlohmann::json::object()}}},
          {"pbrMetallicRoughness", {{"baseColorFactor", {color.r, color.g, color.b, color.a}}}}};
}

void set_constant_normals(GltfBuilder& model, vec3 n) {
  model.get_primitive()["attributes"]["NORMAL"] =
      model.add_accessor({n.x, n.y, n.z, n.x, n.y, n.z, n.x, n.y, n.z}, 3);
}

TEST_CASE("glTF colors are linear and its textures sRGB with v down") {
  const std::string unlit =
      R"({"extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": )";
  CHECK_NEAR(
      render_center_pixel(make_gltf_triangle(unlit + R"({"baseColorFactor": [0.5, 0, 1, 1]}})")),
      vec3(188, 0, 255), 1);
  CHECK_NEAR(
      render_center_pixel(make_gltf_triangle(unlit + R"({"baseColorTexture": {"index": 0}}})")),
      vec3(100, 0, 0), 1);
  const std::string transformed =
      unlit + R"({"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": )";
  CHECK_NEAR(render_center_pixel(make_gltf_triangle(transformed + R"({"offset": [0.5, 0]}}}}})")),
             vec3(0, 100, 0), 1);
  // A rotation by 90 degrees maps (u, v) to (v, -u).
  CHECK_NEAR(render_center_pixel(make_gltf_triangle(transformed + R"({"rotation": 1.5708}}}}})")),
             vec3(0, 0, 100), 1);
}

TEST_CASE("glTF alpha modes and sides decide visibility") {
  const std::string emissive =
      R"({"emissiveFactor": [1, 1, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0.4]})";
  CHECK(render_center_pixel(make_gltf_triangle(emissive + "}")) == vec3(255));
  CHECK(render_center_pixel(make_gltf_triangle(emissive + R"(, "alphaMode": "MASK"})")) == vec3(0));
  CHECK(render_center_pixel(make_gltf_triangle(
            emissive + R"(, "alphaMode": "MASK", "alphaCutoff": 0.3})")) == vec3(255));
  CHECK_NEAR(render_center_pixel(make_gltf_triangle(emissive + R"(, "alphaMode": "BLEND"})")),
             vec3(encode_srgb_level(0.4)), 1);
  const Overrides behind{{"/orbit", "[180, 0]"}};
  CHECK(render_center_pixel(make_gltf_triangle(emissive + "}"), behind) == vec3(0));
  CHECK(render_center_pixel(make_gltf_triangle(emissive + R"(, "doubleSided": true})"), behind) ==
        vec3(255));
  CHECK(render_center_pixel(make_gltf_triangle(emissive + "}"),
                            {{"/meshes/0/scale", "[-1, 1, 1]"}}) == vec3(255));
}

TEST_CASE("a glTF light and normal map shade as the specification says") {
  const std::string matte = R"({"pbrMetallicRoughness": {"metallicFactor": 0})";
  GltfBuilder model = make_gltf_triangle(matte + "}");
  model.json["extensions"]["KHR_lights_punctual"]["lights"] = {
      {{"type", "spot"}, {"intensity", 2 * pi}, {"spot", {{"outerConeAngle", 0.3}}}}};
  model.json["nodes"].push_back(
      {{"translation", {0, 0, 2}}, {"extensions", {{"KHR_lights_punctual", {{"light", 0}}}}}});
  // Half of full light, of which a rough dielectric returns 0.96 + 0.04 / 4.
  CHECK_NEAR(render_center_pixel(model), vec3(encode_srgb_level(0.485)), 1.5);
  model.json["nodes"][1]["translation"] = {1, 0, 2};
  CHECK(render_center_pixel(model) == vec3(0));

  // The last texel tilts the normal towards +u, which is +x.
  const GltfBuilder normal_mapped = make_gltf_triangle(
      matte +
      R"(, "normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.5]}}}})");
  CHECK(render_center_pixel(normal_mapped, {{"/lights", R"([{"direction": [-1, 0, -1]}])"}}).x >
        240);
  CHECK(render_center_pixel(normal_mapped, {{"/lights", R"([{"direction": [1, 0, -1]}])"}}).x <
        130);
}

TEST_CASE("a white sphere is invisible in a uniform environment") {
  constexpr float radiance = 0.5F;
  static const auto environment = std::make_shared<HdrImage>(ivec2(64, 32));
  std::ranges::fill(environment->texels, vec4(radiance));
  const float metallic = GENERATE(0.F, 0.5F, 1.F);
  const float roughness = GENERATE(0.F, 0.1F, 0.25F, 0.5F, 0.75F, 1.F);
  CAPTURE(metallic, roughness);
  Scene scene =
      load_scene_from_string(R"({"meshes": [{"sphere": 1}], "lights": [], "background": "black",
    "ambient": "black", "tone_mapping": "none", "image_width": 64, "image_height": 64})");
  scene.environment = Environment{environment};
  std::ranges::fill(scene.materials,
                    Material{.params = {.shading_model = ShadingModel::metallic_roughness,
                                        .metallic = metallic,
                                        .roughness = roughness}});
  Image image = render_scene(std::move(scene));
  std::erase(image.pixels, Rgba8(0, 0, 0, 255));
  REQUIRE(image.pixels.size() > 1000);
  const auto [darkest, brightest] =
      std::ranges::minmax(image.pixels, {}, [](Rgba8 pixel) { return pixel.g; });
  CHECK(darkest.g >= encode_srgb_level(0.98 * radiance));
  CHECK(brightest.g <= encode_srgb_level(1.02 * radiance));
}

TEST_CASE("blended surfaces are composited from back to front in any draw order") {
  const float depth = GENERATE(-0.1F, 0.1F);
  GltfBuilder model = make_gltf_triangle(make_blended_material({1, 0, 0, 0.5F}).dump());
  add_layer(model, depth, make_blended_material({0, 0, 1, 0.5F}));
  const float front = encode_srgb_level(0.5);
  const float back = encode_srgb_level(0.25);
  CHECK_NEAR(render_center_pixel(model), depth > 0 ? vec3(back, 0, front) : vec3(front, 0, back),
             1.5);
}

TEST_CASE("blended surfaces beyond the sorted layers are still drawn") {
  const auto layer_count =
      static_cast<int>(max_sorted_layer_count * (is_cpu_backend_selected() ? 8 : 1) + 8);
  const float alpha = 1.F / static_cast<float>(layer_count);
  const nlohmann::json material = make_blended_material({1, 1, 1, alpha});
  GltfBuilder model = make_gltf_triangle(material.dump());
  for (int layer = 1; layer < layer_count; ++layer) {
    add_layer(model, -0.3F * alpha * static_cast<float>(layer), material);
  }
  CHECK_NEAR(render_center_pixel(model),
             vec3(encode_srgb_level(1 - std::pow(1.0 - alpha, layer_count))), 2);
}

TEST_CASE("a blended Blinn-Phong surface covers the radiance behind it") {
  const TemporaryDirectory directory;
  directory.write("m.glb",
                  make_gltf_triangle(make_blended_material({1, 0, 0, 1}).dump()).serialize_glb());
  Scene scene = directory.load(
      R"({"lookat_camera": {"from": [0, 0, 4]}, "image_width": 65, "image_height": 65,
    "tone_mapping": "none", "meshes": [{"file": "m.glb"}, {"box": 0.2, "frame": {"o": [0, 0, 1]}}]})");
  scene.materials[scene.objects.back().material_indices[0]] = {
      {0, 0, 1, 0.5F},
      {.unlit = true, .alpha_mode = AlphaMode::blend, .back_face_mode = BackFaceMode::cull}};
  const Image image = render_scene(std::move(scene));
  CHECK_NEAR(get_center_pixel(image), vec3(encode_srgb_level(0.5), 0, encode_srgb_level(0.5)), 2);
}

TEST_CASE("a front face keeps normals that point away from its plane's front") {
  // Foliage cards have normals that follow the crown of the tree.
  GltfBuilder model =
      make_gltf_triangle(R"({"doubleSided": true, "pbrMetallicRoughness": {"metallicFactor": 0}})");
  set_constant_normals(model, normalize(vec3(0, 1, -0.1F)));
  const Overrides light_above{{"/lights", R"([{"direction": [0, -1, 0]}])"}};
  CHECK(render_center_pixel(model, light_above).x > 200);
  CHECK(render_center_pixel(model, {light_above[0], {"/orbit", "[180, 0]"}}).x == 0);
}

TEST_CASE("the TANGENT attribute orients a normal map") {
  const float sign = GENERATE(-1.F, 1.F);
  GltfBuilder model = make_gltf_triangle(R"({"pbrMetallicRoughness": {"metallicFactor": 0},
    "normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0.5, 0.5]}}}})");
  set_constant_normals(model, {0, 0, 1});
  model.get_primitive()["attributes"]["TANGENT"] =
      model.add_accessor({sign, 0, 0, 1, sign, 0, 0, 1, sign, 0, 0, 1}, 4);
  const float level =
      render_center_pixel(model, {{"/lights", R"([{"direction": [-1, 0, -1]}])"}}).x;
  CHECK((sign > 0 ? level > 240 : level < 130));
}

TEST_CASE("glass shows what is behind it less its reflection and its absorption") {
  GltfBuilder model = make_gltf_triangle(R"({"emissiveFactor": [0.5, 0.5, 0.5]})");
  add_layer(
      model, 0.1F,
      nlohmann::json::parse(R"({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
    "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1},
      "KHR_materials_volume": {"thicknessFactor": 0.02, "attenuationDistance": 0.01, "attenuationColor": [1, 0.5, 1]}}})"));
  const float clear = encode_srgb_level(0.5 * 0.96);
  CHECK_NEAR(render_center_pixel(model, {{"/lights", "[]"}}),
             vec3(clear, encode_srgb_level(0.5 * 0.96 * 0.25), clear), 2);
}

}  // namespace
}  // namespace animate
