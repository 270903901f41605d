#include "tests/render/render_helpers.hpp"

namespace animate {
namespace {

TEST_CASE("the CPU rasterizer matches OpenGL", "[opengl]") {
  const std::string key = GENERATE("/shadows", "/wireframe", "/particles", "/transparent");
  for (const Path& file : list_files(get_example_scene_path(""), ".json")) {
    CAPTURE(file, key);
    const PreparedScene scene = prepare_scene(
        load_scene(file, {{"/resolution", "128"}, {"/animation/length", "3"}, {key, "true"}}),
        BlankScenePolicy::allow);
    const EvaluatedScene evaluated_scene = evaluate_scene_at_frame(scene, 2);
    const auto render_with = [&](Renderer& renderer) {
      return FrameRenderer(renderer, scene, 1).render_frame(evaluated_scene);
    };
    const Image expected = render_with(get_gpu_mode_renderer());
    const Image actual = render_with(get_cpu_renderer());
    // OpenGL leaves the endpoints of lines, and the rounding of depth and of blending, to the
    // driver.
    CHECK(count_differing_pixels(expected, actual, 2) <
          std::ssize(actual.pixels) / (key == "/wireframe" ? 100 : 400));
  }
}

}  // namespace
}  // namespace animate
