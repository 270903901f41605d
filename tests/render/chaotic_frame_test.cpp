#include <algorithm>
#include <random>

#include "core/grading/perturbation.hpp"
#include "tests/render/grading_fixture.hpp"
#include "tests/support/scalar_solver.hpp"

namespace animate {
namespace {

constexpr int chaotic_frame = 150;

// A small flag on a pole with a knob.
PreparedScene make_chaotic_scene() {
  return prepare_scene(load_scene_from_string(R"({
    "lookat_camera": {"from": [1.2, 0, 4], "to": [0.9, -0.2, 0]}, "image_width": 128, "image_height": 128,
    "background": "#8ec9f0", "lights": "auto", "two_sided": true,
    "animation": {"length": 151, "simsteps": 60, "drag": 1,
                  "wind": {"direction": [1, 0.15, 0.1], "intensity": 17, "swing": 0.9, "period": 18}},
    "meshes": [
      {"cloth": {"columns": 13, "rows": 9, "size": [2, 1.25], "pins": "left", "bend": 0.001, "softness": 3},
       "frame": {"o": [1, 0, 0]}, "material": {"kd": "tomato"}},
      {"sphere": 0.15, "frame": {"o": [0, 0.8, 0]}, "material": {"kd": "gold"}}]})"));
}

float compute_max_deviation(const SimulationState& first, const SimulationState& second) {
  float deviation = 0;
  for (const auto [a, b] : std::views::zip(first.particle_positions | std::views::join,
                                           second.particle_positions | std::views::join)) {
    deviation = std::max(deviation, distance(a, b));
  }
  return deviation;
}

TEST_CASE("make_perturbed_simulator deviates more than correct programs but keeps the physics") {
  const auto [name, frame] = GENERATE(table<std::string, int>(
      {{"flag.json", 3}, {"fountain.json", 20}, {"orbit.json", 60}, {"pendulum.json", 20}}));
  const Scene scene = load_scene(get_example_scene_path(name));
  const SimulationState expected = SceneSimulator(scene).simulate_to_frame(frame);
  float ensemble_deviation = 0;
  for (int seed = 0; seed < perturbed_run_count; ++seed) {
    const SimulationState state = make_perturbed_simulator(scene, seed).simulate_to_frame(frame);
    ensemble_deviation = std::max(ensemble_deviation, compute_max_deviation(expected, state));
  }
  CAPTURE(name);
  CHECK(ensemble_deviation < 0.02);
  for (const auto arithmetic :
       {Arithmetic::float32, Arithmetic::float32_fma, Arithmetic::float64}) {
    const auto state = make_scalar_simulator(scene, arithmetic, 1).simulate_to_frame(frame);
    CHECK(compute_max_deviation(expected, state) < ensemble_deviation);
  }
}

TEST_CASE("grade_image allows a chaotic frame only plausible shading and no other change") {
  PreparedScene scene = make_chaotic_scene();
  GradedFrame graded(scene, chaotic_frame);
  const SimulationState state =
      make_scalar_simulator(scene, Arithmetic::float64, 1).simulate_to_frame(chaotic_frame);
  const Image correct = render_state(scene, state);
  CHECK(graded.grade(correct).verdict == Verdict::inconclusive);

  PreparedScene without_knob = scene;
  without_knob.objects[1].mesh = std::make_shared<Mesh>();
  CHECK(graded.grade(render_state(without_knob, state)).verdict == Verdict::fail);

  Image flat = correct;
  Image shuffled = correct;
  std::vector<size_t> cloth_indices;
  for (size_t i = 0; i < correct.pixels.size(); ++i) {
    if (correct.pixels[i].r > 2 * correct.pixels[i].g) cloth_indices.push_back(i);
  }
  for (std::minstd_rand random(1); const size_t i : cloth_indices) {
    flat.pixels[i] = correct.pixels[cloth_indices[cloth_indices.size() / 2]];
    shuffled.pixels[i] = correct.pixels[cloth_indices[random() % cloth_indices.size()]];
  }
  CHECK_CONTAINS(graded.grade(flat).message, "flatter");
  CHECK_CONTAINS(graded.grade(shuffled).message, "noisier");
}

TEST_CASE("ExpectedCase recommends a frame at which correct programs match the reference") {
  const PreparedScene scene = make_chaotic_scene();
  const int frame =
      GradedFrame(scene, chaotic_frame).get_expected_case().find_stable_frame(chaotic_frame);
  CHECK(frame > 0);
  const Image expected = render_state(scene, SceneSimulator(scene).simulate_to_frame(frame));
  for (unsigned seed = 0; seed < 9; ++seed) {
    const auto state = make_scalar_simulator(scene, static_cast<Arithmetic>(seed % 3), seed)
                           .simulate_to_frame(frame);
    CHECK(compare_images(expected, render_state(scene, state), {}).is_match());
  }
}

class CountingRenderer final : public Renderer {
 public:
  void execute_plan(const FramePlan&, const Rect&, RenderTargets&) override { ++render_count; }
  std::string get_device_description() override { return "none"; }
  int render_count = 0;
};

TEST_CASE("ExpectedCase shares the renderings of nearby frames among graded frames") {
  const TemporaryDirectory directory;
  TestCase test_case{.scene = make_chaotic_scene(), .reference = directory.path()};
  test_case.frames.assign_range(std::views::iota(20, 60));
  Image image(test_case.scene.image_size, Rgba8(255));
  for (const int frame : test_case.frames) {
    directory.write(test_case.get_reference_path(frame), encode_png(image, PixelFormat::rgb));
  }
  std::fill_n(image.pixels.begin(), image.pixels.size() / 2, Rgba8(0, 0, 0, 255));
  const std::string png = encode_png(image, PixelFormat::rgb);
  CountingRenderer renderer;
  GradingContext context(renderer);
  ExpectedCase expected_case(test_case, context);
  for (const int frame : test_case.frames) {
    CHECK(grade_image(png, expected_case, frame, nullptr).verdict == Verdict::fail);
  }
  // For each diagonal: every run of the 40 frames, the 20 frames around them, and frame 0.
  CHECK(renderer.render_count == 2 * (40 * (1 + perturbed_run_count) + 20 + 1));
}

TEST_CASE("LruCache evicts the least recently used value beyond its capacity") {
  LruCache<int, int, [](int) { return size_t{1000}; }> cache(2500);
  std::vector<int> computed_keys;
  for (const int key : {1, 2, 1, 3, 1, 2}) {
    CHECK(*cache.get(key, [&] { return computed_keys.emplace_back(key); }) == key);
  }
  CHECK(computed_keys == std::vector{1, 2, 3, 2});
}

}  // namespace
}  // namespace animate
