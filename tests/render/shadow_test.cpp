#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/render/render_helpers.hpp"

namespace animate {
namespace {

// A square of half-size 0.5 hangs at height 1 over a floor, and is outside the view. The camera
// looks down on a width of 0.2 around `center_x`. All lengths are multiplied by `scale`.
Scene make_overhang_scene(float scale, float center_x, const Light& light, vec3 light_position,
                          ShadingModel shading_model) {
  const auto make_square = [&](float half_size, float height) -> nlohmann::json {
    const float r = half_size * scale;
    const float y = height * scale;
    return {{"pos", {-r, y, r, r, y, r, r, y, -r, -r, y, -r}}, {"quad", {0, 1, 2, 3}}};
  };
  const nlohmann::json camera{{"from", {center_x * scale, 0.5 * scale, 0}},
                              {"to", {center_x * scale, 0, 0}},
                              {"up", {0, 0, -1}},
                              {"height", 0.4},
                              {"dist", 0.1 * scale}};
  const nlohmann::json json{{"lookat_camera", camera},
                            {"image_width", 200},
                            {"image_height", 200},
                            {"ambient", "black"},
                            {"shadows", true},
                            {"lights", {{{"frame", {{"o", {0, 0, 0}}}}}}},
                            {"meshes", {make_square(4, 0), make_square(0.5F, 1)}}};
  Scene scene = load_scene_from_string(json.dump());
  const int node_index = scene.lights[0].node_index;
  scene.lights[0] = light;
  scene.lights[0].node_index = node_index;
  scene.lights[0].intensity = vec3(light.type == LightType::directional ? 1 : 10 * scale * scale);
  scene.nodes[node_index].rest_transform =
      make_basis_from_z(light_position * scale, light_position);
  std::ranges::fill(scene.materials,
                    Material{.params = {.shading_model = shading_model, .metallic = 0}});
  return scene;
}

TEST_CASE("a shadow falls where the light is blocked") {
  const Image image = render_test_scene(
      R"("ground": {"height": 0, "color": "white", "shadow": 0.6}, "orbit": [0, 30],
    "lights": [{"frame": {"o": [6, 6, 0]}}], "meshes": [{"sphere": 0.5, "frame": {"o": [1.2, 1.2, 0]}}, {"box": 0.1, "frame": {"o": [-3, 0, 0]}}])");
  CHECK(get_center_pixel(image) == vec3(102));
}

TEST_CASE("a shadow's edge is where geometry puts it at every scale") {
  const float scale = GENERATE(1e-3F, 1.F, 1e3F);
  const LightType type = GENERATE(LightType::directional, LightType::point, LightType::spot);
  const ShadingModel shading_model =
      GENERATE(ShadingModel::blinn_phong, ShadingModel::metallic_roughness);
  CAPTURE(scale, type, shading_model);
  // The occluder's edge at (0.5, 1), projected from (-1.5, 3) or along that direction.
  const float edge_x = type == LightType::directional ? 1 : 1.5F;
  const Image image = render_scene(
      make_overhang_scene(scale, edge_x, {.type = type}, {-1.5F, 3, 0}, shading_model));
  const std::span row(image.get_row(100), 200);
  CHECK(std::ranges::all_of(row.subspan(20, 78), [](Rgba8 pixel) { return pixel.r == 0; }));
  CHECK(std::ranges::all_of(row.subspan(102),
                            [&](Rgba8 pixel) { return pixel.r >= row.back().r && pixel.r > 30; }));
}

TEST_CASE("a convex object does not shadow its lit side") {
  const double scale = GENERATE(1e-3, 1.0, 1e3);
  const char* shape = GENERATE("sphere", "box");
  CAPTURE(scale, shape);
  const nlohmann::json json{{"meshes", {{{shape, scale}}}},
                            {"lights", {{{"direction", {-1, -0.4, -0.3}}}}},
                            {"image_width", 128},
                            {"image_height", 128}};
  CHECK(count_differing_pixels(
            render_scene(load_scene_from_string(json.dump())),
            render_scene(load_scene_from_string(json.dump(), {{"/shadows", "true"}})), 12) == 0);
}

TEST_CASE("a point light among objects casts shadows in every direction") {
  for (int face = 0; face < 6; ++face) {
    CAPTURE(face);
    const vec3 axis = mat3(1)[face / 2] * (face % 2 == 0 ? 1.F : -1.F);
    const vec3 side = mat3(1)[(face / 2 + 1) % 3];
    const auto to_json = [](vec3 v) { return nlohmann::json{v.x, v.y, v.z}; };
    const auto make_sphere = [&](float radius, vec3 center) {
      return nlohmann::json{{"sphere", radius}, {"frame", {{"o", to_json(center)}}}};
    };
    const nlohmann::json json{{"lookat_camera",
                               {{"from", to_json(axis * 0.5F + side * 2.F)},
                                {"to", to_json(axis * 2.F + side * 0.6F)},
                                {"up", to_json(cross(axis, side))}}},
                              {"image_width", 65},
                              {"image_height", 65},
                              {"ambient", "black"},
                              {"lights", {{{"intensity", {4, 4, 4}}}}},
                              {"meshes",
                               {make_sphere(0.15F, axis + side * 0.3F), make_sphere(0.15F, -axis),
                                make_sphere(1, axis * 3.F + side * 0.6F)}}};
    CHECK(get_center_pixel(render_scene(load_scene_from_string(json.dump()))).x > 100);
    CHECK(
        get_center_pixel(render_scene(load_scene_from_string(json.dump(), {{"/shadows", "true"}})))
            .x == 0);
  }
}

}  // namespace
}  // namespace animate
