#pragma once

#include "core/grading/image_grader.hpp"
#include "core/image/encode.hpp"
#include "tests/render/render_helpers.hpp"

namespace animate {

inline Image render_state(const PreparedScene& scene, const SimulationState& state,
                          Renderer& renderer = get_default_renderer()) {
  return FrameRenderer(renderer, scene, 1)
      .render_frame(evaluate_scene(scene, state, EvaluationMode::render));
}

// A case with one graded frame, whose reference is rendered from the scene.
class GradedFrame {
 public:
  GradedFrame(const PreparedScene& scene, int frame)
      : test_case_{.scene = scene, .frames = {frame}, .reference = directory_ / "reference.png"},
        state_(SceneSimulator(scene).simulate_to_frame(frame)),
        context_(get_default_renderer()) {
    directory_.write("reference.png", encode_png(render_state(scene, state_), PixelFormat::rgba));
    expected_case_.emplace(test_case_, context_);
  }

  FrameResult grade(const Image& image) {
    return grade_image(encode_png(image, PixelFormat::rgba), get_expected_case(), state_.frame,
                       nullptr);
  }
  const SimulationState& get_state() const { return state_; }
  ExpectedCase& get_expected_case() { return expected_case_.value(); }

 private:
  TemporaryDirectory directory_;
  TestCase test_case_;
  SimulationState state_;
  GradingContext context_;
  std::optional<ExpectedCase> expected_case_;
};

}  // namespace animate
