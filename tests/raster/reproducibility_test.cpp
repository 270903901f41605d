#include "core/base/hash.hpp"
#include "core/image/encode.hpp"
#include "tests/raster/raster_helpers.hpp"

namespace animate {
namespace {

// A change of these hashes changes users' references: see output_revision.hpp.
TEST_CASE("the rasterizer's PNGs have pinned hashes on every SIMD target and thread count") {
  const auto [file, key, value, expected_hash] =
      GENERATE(table<std::string, std::string, std::string, uint64_t>({
          {"cube.json", "/image_width", "2100", 0x5671BF739E009702},
          {"drape.json", "/image_samples", "2", 0x288FE920A9DF1D5A},
          {"fountain.json", "/image_samples", "3", 0x3DF654B5ACCD03E6},
          {"glass.json", "/transparent", "true", 0x4FE38FB97469B681},
          {"knot.json", "/wireframe", "true", 0x929B497D545CB7},
          {"metal.json", "/environment", R"({"visible": true})", 0xAE45236E07A521DD},
          {"robot.json", "/skeleton", "true", 0x348F30E9C0511D75},
          {"wine_glass.json", "/tone_mapping", "aces", 0x3C446B51A0AAE227},
      }));
  Overrides overrides{{"/resolution", "72"}, {"/animation/length", "4"}, {key, value}};
  if (key == "/image_width") overrides = {{key, value}, {"/image_height", "24"}};
  const PreparedScene scene = prepare_scene(load_scene(get_example_scene_path(file), overrides));
  const EvaluatedScene evaluated_scene = evaluate_scene_at_frame(scene, 3);
  const auto check_hash = [&](const std::string& configuration) {
    CAPTURE(file, configuration);
    const Image image = rasterize_draw_list(build_draw_list(scene, evaluated_scene));
    CHECK(hash_bytes(encode_png(image, PixelFormat::rgba)) == expected_hash);
  };
  for_each_simd_target(check_hash);
  for (const int thread_count : {1, 5}) {
    run_with_thread_count(thread_count,
                          [&] { check_hash(std::format("{} threads", thread_count)); });
  }
}

void check_equal_to_one_thread(const PreparedScene& scene, int frame, int thread_count) {
  const EvaluatedScene evaluated_scene = evaluate_scene_at_frame(scene, frame);
  const auto rasterize_with_threads = [&](int count) {
    Image image;
    run_with_thread_count(
        count, [&] { image = rasterize_draw_list(build_draw_list(scene, evaluated_scene)); });
    return image;
  };
  const Image expected = rasterize_with_threads(1);
  CHECK(rasterize_with_threads(thread_count) == expected);
  CHECK(expected != Image(scene.image_size, expected.pixels[0]));
}

TEST_CASE("occlusion culling between waves of primitives changes no pixel") {
  const PreparedScene scene = prepare_scene(load_scene_from_string(
      R"({"resolution": 130, "lights": "auto", "shadows": true, "lookat_camera": {"from": [0, 1, 3]},
          "meshes": [{"burst": {"count": 70000}, "particle_radius": 0.05}]})"));
  // One thread's batch has several waves, and each of eight has one.
  check_equal_to_one_thread(scene, /*frame=*/5, /*thread_count=*/8);
}

TEST_CASE("binning on several threads keeps the order of primitives") {
  // Coincident particles tie in depth, and there are enough triangles for several batches.
  const PreparedScene scene = prepare_scene(load_scene_from_string(
      R"({"resolution": 60, "lights": "auto", "meshes": [{"burst": {"count": 700}},
          {"sphere": 0.4, "steps": 190, "material": {"kd": "red", "opacity": 0.5}}]})"));
  check_equal_to_one_thread(scene, /*frame=*/0, /*thread_count=*/7);
}

}  // namespace
}  // namespace animate
