#include <algorithm>

#include "core/image/compare.hpp"
#include "tests/render/render_helpers.hpp"

namespace animate {
namespace {

int count_foreground(const Image& image) {
  const Rgba8 background = image.pixels[0];
  return static_cast<int>(std::count_if(image.pixels.begin(), image.pixels.end(),
                                        [&](Rgba8 pixel) { return pixel != background; }));
}

TEST_CASE("Blinn-Phong shading matches its formula") {
  const Image image =
      render_test_scene(R"("lights": [{"frame": {"o": [3, 0, 4]}, "intensity": [10, 10, 20]}],
    "surfaces": [{"isquad": true, "material": {"kd": [0.5, 0.25, 1], "ks": [0.5, 1, 0], "n": 8, "ke": [0.1, 0, 0]}}])");
  const float highlight = std::pow(normalize_or_zero(vec3(0.6F, 0, 1.8F)).z, 8.F);
  const vec3 kd(0.5F, 0.25F, 1);
  const vec3 expected = vec3(0.1F, 0, 0) + 0.2F * kd +
                        vec3(10, 10, 20) / 25.F * 0.8F * (kd + vec3(0.5F, 1, 0) * highlight);
  CHECK_NEAR(get_center_pixel(image), 255.F * expected, 1);
}

TEST_CASE("normals stay perpendicular under a scale that is not uniform") {
  const Image image =
      render_test_scene(R"("ambient": "black", "lights": [{"direction": [0, 0, -1]}],
    "meshes": [{"pos": [-1, -1, 1, 1, 0, -1, -1, 1, 1], "triangle": [0, 1, 2], "scale": [-3, 1, 1]}])");
  CHECK_NEAR(get_center_pixel(image), vec3(255 * 3 / std::sqrt(10.F)), 1);
}

TEST_CASE("the back of a face is lit only when two-sided") {
  const std::string keys =
      R"("lights": [{"direction": [0, 0, -1], "intensity": 0.4}], "surfaces": [{"isquad": true, "frame": {"z": [0, 0, -1]}}])";
  CHECK(get_center_pixel(render_test_scene(keys)) == vec3(51));
  CHECK(get_center_pixel(render_test_scene(keys, {{"/two_sided", "true"}})) == vec3(153));
}

TEST_CASE("a transparent background leaves no dark fringe") {
  const Image image = render_test_scene(
      R"("transparent": true, "image_samples": 4, "surfaces": [{"material": {"kd": "orange", "unlit": true}}])");
  int edge_pixel_count = 0;
  for (const Rgba8 pixel : image.pixels) {
    if (pixel.a == 0 || pixel.a == 255) continue;
    ++edge_pixel_count;
    CHECK_NEAR(pixel, vec3(255, 165, 0), 9);
  }
  CHECK(edge_pixel_count > 50);
  CHECK(image.pixels[0] == Rgba8(0));
}

TEST_CASE("an orthographic camera keeps sizes at every depth") {
  const std::string keys = R"("ortho": true, "ambient": "white", "surfaces": [{"isquad": true}])";
  CHECK(render_test_scene(keys) ==
        render_test_scene(keys, {{"/surfaces/0/frame/o", "[0, 0, -50]"}}));
  CHECK(count_foreground(render_test_scene(keys)) == 33 * 33);
}

TEST_CASE("a tiled image has no seams") {
  // 8 x 8 samples need 3 x 3 tiles. The analytic image is a linear gradient, on which any seam
  // shows.
  const Image image = render_scene(load_scene_from_string(
      R"({"lookat_camera": {"from": [0, 0, 4]}, "ortho": true, "image_width": 600, "image_height": 600, "image_samples": 8,
    "meshes": [{"pos": [-2, 2, 0, 2, 2, 0, 2, -2, 0, -2, -2, 0], "quad": [0, 1, 2, 3], "material": {"unlit": true},
                "color": [0, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1, 1]},
               {"pos": [-2, 2, 1, 2, -2, 1, -2, -2, 1], "triangle": [0, 1, 2], "material": {"unlit": true, "kd": "black"}}]})"));
  Image expected(image.size, Rgba8(0, 0, 0, 255));
  for (int y = 0; y < 600; ++y) {
    // The diagonal edge crosses tile borders, so a tile that is off by a pixel moves it.
    expected.get_row(y)[y] = image.get_row(y)[y];
    CHECK((image.get_row(y)[y].b >= 255 * 28 / 64 && image.get_row(y)[y].b <= 255 * 36 / 64 + 1));
    for (int x = y + 1; x < 600; ++x) {
      expected.get_row(y)[x] = Rgba8(round((vec2(x, y) + 0.5F) / 600.F * 255.F), 255, 255);
    }
  }
  CHECK(count_differing_pixels(expected, image, 1) == 0);
}

TEST_CASE("a scene's material replaces all of a model's") {
  const TemporaryDirectory directory;
  directory.write("m.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
  directory.write(
      "m.obj",
      "mtllib m.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 900 0 0\nusemtl a\nf 1 1 2\nusemtl "
      "b\nf 1 2 3\n");
  // The unreferenced fourth vertex must not affect the framing either.
  CHECK(get_center_pixel(render_scene(directory.load(
            R"({"meshes": [{"file": "m.obj", "material": {"kd": "#00f", "unlit": true}}]})"))) ==
        vec3(0, 0, 255));
}

// With this camera, the point (x, y, 0) is at pixel (32, 32) + 16.25 * (x, -y).
TEST_CASE("debug geometry is drawn at its position and in its color") {
  const auto render_debug = [](const std::string& keys) {
    return render_test_scene(R"("background": "black", "ambient": "white", )" + keys);
  };
  const auto get_pixel = [](const Image& image, int x, int y) { return vec3(image.get_row(y)[x]); };
  SECTION("a wireframe has the outline of a quad and no diagonal") {
    const Image image = render_debug(R"("wireframe": true, "surfaces": [{"isquad": true}])");
    CHECK(get_pixel(image, 48, 32) == vec3(255));
    CHECK(get_pixel(image, 32, 16) == vec3(255));
    CHECK(get_center_pixel(image) == vec3(0));
    CHECK(count_foreground(image) == Approx(4 * 32).margin(4));
  }
  SECTION("the axes are red in x and green in y, and are never occluded") {
    const Image image =
        render_debug(R"("axes": true, "surfaces": [{"isquad": true, "frame": {"o": [0, 0, 1]}}])");
    CHECK(get_pixel(image, 44, 32) == vec3(255, 38, 38));
    CHECK(get_pixel(image, 32, 20) == vec3(38, 255, 38));
    CHECK(get_pixel(image, 20, 32) == vec3(255));
  }
  SECTION("a normal is colored by its direction") {
    const Image image =
        render_debug(R"("normals": true, "meshes": [{"pos": [0, 0, 0], "norm": [1, 0, 0]}])");
    CHECK_NEAR(get_center_pixel(image), vec3(255, 127.5F, 127.5F), 1);
    CHECK(count_foreground(image) <= 2);
  }
  const std::string spring = R"("meshes": [{"pos": [0, 0, 0, 1, 0, 0], "material": {"kd": "blue"},
    "simulation": {"pinned": [1, 0], "springs": [{"ids": [0, 1], "ks": 1, "restlength": 0.5}]}}])";
  SECTION("a stretched spring is red") {
    const Image image = render_debug(R"("springs": true, )" + spring);
    CHECK_NEAR(get_pixel(image, 40, 32), vec3(255, 38, 25.5F), 1);
    CHECK(count_foreground(image) == Approx(16).margin(1));
  }
  SECTION("a pinned particle is red and a free one has the material's color") {
    const Image image = render_debug(R"("particles": true, )" + spring);
    CHECK_NEAR(get_center_pixel(image), vec3(255, 64, 48), 1);
    CHECK(get_pixel(image, 48, 32) == vec3(0, 0, 255));
    CHECK(count_foreground(image) == 2);
  }
  SECTION("a skeleton is drawn over its mesh") {
    const Image image =
        render_debug(R"("skeleton": true, "meshes": [{"sphere": 1.5, "material": {"kd": "black"},
      "skeleton": {"joints": [{}, {"parent": 0, "offset": [1, 0, 0]}]}}])");
    CHECK_NEAR(get_center_pixel(image), vec3(255, 198, 48), 1);
    CHECK_NEAR(get_pixel(image, 40, 32), vec3(175, 255, 255), 1);
    CHECK(get_pixel(image, 24, 32) == vec3(0));
  }
}

TEST_CASE("GPU skinning matches CPU skinning with many bones and weights") {
  nlohmann::json mesh{{"sphere", 1}, {"steps", 24}};
  for (int joint = 0; joint < 400; ++joint) {
    mesh["skeleton"]["joints"].push_back(
        {{"parent", joint - 1}, {"offset", {0, joint == 0 ? -1 : 0.005, 0}}});
    mesh["skeleton"]["tracks"].push_back({{"joint", joint},
                                          {"keytimes", {0}},
                                          {"rotation", {0, 0.002, 0.001}},
                                          {"scale", {1.001, 1, 1}}});
  }
  const std::string json = nlohmann::json{{"meshes", {mesh}}}.dump();
  const Image expected = render_scene(load_scene_from_string(json));
  CHECK(count_foreground(expected) > 20'000);
  CHECK(compare_images(expected, render_scene(load_scene_from_string(json, {{"/skinning", "gpu"}})),
                       {})
            .is_match());
}

TEST_CASE("automatic framing contains the whole animation") {
  const Scene scene = load_scene_from_string(
      R"({"animation": {"length": 9}, "image_width": 80, "image_height": 160, "turntable": true,
    "meshes": [{"sphere": 300, "animation": {"keytimes": [0, 8], "translation": [0, 0, 0, 2000, 900, 0]}}]})");
  for (int frame = 0; frame < 9; ++frame) {
    const Image image = render_scene(scene, frame);
    CHECK(count_foreground(image) > 100);
    for (int y = 0; y < 160; ++y) {
      CHECK((image.get_row(y)[0] == image.pixels[0] && image.get_row(y)[79] == image.pixels[0]));
    }
  }
}

}  // namespace
}  // namespace animate
