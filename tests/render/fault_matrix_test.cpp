#include <algorithm>
#include <map>
#include <print>
#include <random>

#include "tests/render/grading_fixture.hpp"
#include "tests/support/scalar_solver.hpp"

namespace animate {
namespace {

// Where a fault takes effect.
enum class FaultStage : uint8_t { simulation, frame_selection, rendering };

struct Fault {
  std::string_view name;
  FaultStage stage = FaultStage::rendering;
  std::function<void(PreparedScene&)> change_scene = [](PreparedScene&) {};
  std::function<void(Image&)> change_image = [](Image&) {};
  int frame_offset = 0;
};

Fault make_physics_fault(std::string_view name, void (*change_body)(MassSpringSystem&)) {
  return {name, FaultStage::simulation, [=](PreparedScene& scene) {
            for (SceneObject& object : scene.objects) {
              if (!object.body) continue;
              const auto body = std::make_shared<MassSpringSystem>(*object.body);
              change_body(*body);
              object.body = body;
            }
          }};
}

Fault make_material_fault(std::string_view name, void (*change_material)(Material&)) {
  return {name, FaultStage::rendering,
          [=](PreparedScene& scene) { std::ranges::for_each(scene.materials, change_material); }};
}

Fault make_missing_object_fault(std::string_view name, bool is_last) {
  return {name, FaultStage::rendering, [=](PreparedScene& scene) {
            std::vector<SceneObject*> objects;
            for (SceneObject& object : scene.objects) {
              if (!object.is_deformable() && !object.mesh->positions.empty()) {
                objects.push_back(&object);
              }
            }
            if (objects.empty()) return;
            (is_last ? objects.back() : objects.front())->mesh = std::make_shared<Mesh>();
          }};
}

std::vector<Fault> list_motion_faults() {
  using Body = MassSpringSystem;
  return {
      make_physics_fault("half gravity", [](Body& body) { body.settings.gravity /= 2; }),
      make_physics_fault("half time step", [](Body& body) { body.settings.frame_duration /= 2; }),
      make_physics_fault("no friction", [](Body& body) { body.settings.bounce_loss = vec2(0); }),
      make_physics_fault("no pins", [](Body& body) { std::ranges::fill(body.pinned, 0); }),
      make_physics_fault("no drag", [](Body& body) { body.settings.drag = 0; }),
      {"no collisions", FaultStage::simulation,
       [](PreparedScene& scene) {
         for (SceneObject& object : scene.objects) object.collider.reset();
       }},
      make_physics_fault("soft springs",
                         [](Body& body) {
                           for (Spring& spring : body.springs) spring.stiffness /= 4;
                         }),
      {.name = "one frame early", .stage = FaultStage::frame_selection, .frame_offset = -1},
      {.name = "five frames late", .stage = FaultStage::frame_selection, .frame_offset = 5},
      {.name = "no animation", .stage = FaultStage::frame_selection, .frame_offset = -1'000'000}};
}

std::vector<Fault> list_rendering_faults() {
  const auto make_fault = [](std::string_view name, void (*change_scene)(PreparedScene&)) {
    return Fault{name, FaultStage::rendering, change_scene};
  };
  return {
      make_missing_object_fault("first static object missing", false),
      make_missing_object_fault("last static object missing", true),
      make_material_fault("red tint", [](Material& m) { m.base_color *= vec4(1, 0.6, 0.6, 1); }),
      make_material_fault("no specular", [](Material& m) { m.params.specular = vec3(0); }),
      make_material_fault("no textures", [](Material& m) { m.params.textures = {}; }),
      make_material_fault("unlit", [](Material& m) { m.params.unlit = true; }),
      make_fault("no ambient", [](PreparedScene& scene) { scene.ambient = vec3(0); }),
      make_fault("darker background", [](PreparedScene& scene) { scene.background *= 0.8F; }),
      make_fault("half light intensity",
                 [](PreparedScene& scene) {
                   for (Light& light : scene.lights) light.intensity /= 2;
                 }),
      make_fault("no shadow",
                 [](PreparedScene& scene) {
                   if (scene.ground_plane) scene.ground_plane->shadow_strength = 0;
                 }),
      make_fault("no skinning",
                 [](PreparedScene& scene) {
                   for (SceneObject& object : scene.objects) object.skin_binding = nullptr;
                 }),
      {.name = "mirrored", .change_image = [](Image& image) { image = flip_horizontal(image); }}};
}

struct MatrixResult {
  std::map<std::string, int> counts;
  std::vector<std::string> inconclusive_faults;
};

class MatrixRow {
 public:
  MatrixRow(const PreparedScene& scene, int frame, MatrixResult& result)
      : scene_(scene), frame_(frame), graded_(scene, frame), result_(result) {}

  void check_correct_programs() {
    SimulationState state = graded_.get_state();
    if (!state.particle_positions.empty()) {
      for (const auto& [name, arithmetic] : {std::pair{"shuffled springs", Arithmetic::float32},
                                             {"fused multiply-adds", Arithmetic::float32_fma},
                                             {"double precision", Arithmetic::float64}}) {
        state = make_scalar_simulator(scene_, arithmetic, 0).simulate_to_frame(frame_);
        check_correct_image(name, render_state(scene_, state));
      }
    }
    // The other programs also round differently, so that no exact match helps the grader.
    independent_state_ = state;
    PreparedScene variant = scene_;
    variant.render_settings.diagonal = QuadDiagonal::a_to_c;
    check_correct_image("other quad diagonal", render_state(variant, state));
    variant = scene_;
    variant.image_size = scene_.image_size * 5 / 4;
    check_correct_image("another size", render_state(variant, state));
    variant = scene_;
    variant.render_settings.gpu_skinning = true;
    check_correct_image("GPU skinning", render_state(variant, state, get_gpu_mode_renderer()));
    Image dithered = render_state(scene_, state);
    for (std::minstd_rand random(1); Rgba8& pixel : dithered.pixels) pixel.g ^= random() % 2;
    check_correct_image("dithering", dithered);
  }

  // Must follow check_correct_programs().
  void check_fault(const Fault& fault) {
    PreparedScene scene = scene_;
    fault.change_scene(scene);
    const bool is_rendering_fault = fault.stage == FaultStage::rendering;
    const SimulationState& correct_state =
        is_rendering_fault ? independent_state_ : graded_.get_state();
    SimulationState state = correct_state;
    if (fault.stage == FaultStage::frame_selection) {
      state = graded_.get_expected_case().get_simulation().get_state(
          0, std::max(0, frame_ + fault.frame_offset));
    } else if (fault.stage == FaultStage::simulation) {
      if (state.particle_positions.empty()) return;
      try {
        state = SceneSimulator(scene).simulate_to_frame(frame_);
      } catch (const InputError&) {
        return;  // a diverged program has no image
      }
    }
    Image image = render_state(scene, state);
    fault.change_image(image);
    std::optional<Image>& correct_image = correct_images_[is_rendering_fault ? 1 : 0];
    if (!correct_image) correct_image = render_state(scene_, correct_state);
    if (compare_images(*correct_image, image, {}).is_match()) return;

    const FrameResult result = graded_.grade(image);
    ++result_.counts[std::format("wrong: {}", get_verdict_name(result.verdict))];
    CAPTURE(fault.name, result.message);
    CHECK(result.verdict != Verdict::pass);
    if (result.verdict != Verdict::inconclusive) return;
    CHECK(graded_.get_expected_case().get_first_chaotic_frame().has_value());
    result_.inconclusive_faults.push_back(
        std::format("{} {}: {}", scene_.file.stem().string(), frame_, fault.name));
  }

 private:
  void check_correct_image(std::string_view name, const Image& image) {
    const FrameResult result = graded_.grade(image);
    ++result_.counts[std::format("correct: {}", get_verdict_name(result.verdict))];
    CAPTURE(name, result.message);
    CHECK(result.verdict != Verdict::fail);
  }

  const PreparedScene& scene_;
  int frame_;
  GradedFrame graded_;
  MatrixResult& result_;
  SimulationState independent_state_;
  std::array<std::optional<Image>, 2> correct_images_;
};

struct MatrixSettings {
  int resolution = 128;
  std::map<std::string, int> frames;  // by prefix of the scene's name; by default, the last frame
};

// Returns the wrong programs that are inconclusive.
std::vector<std::string> run_fault_matrix(const std::vector<Path>& files,
                                          const MatrixSettings& settings) {
  MatrixResult result;
  for (const Path& file : files) {
    Scene source = load_scene(file);
    source.image_size = ivec2(settings.resolution);
    const PreparedScene scene = prepare_scene(std::move(source));
    int frame = scene.frame_count - 1;
    for (const auto& [prefix, earlier_frame] : settings.frames) {
      if (file.stem().string().starts_with(prefix)) frame = earlier_frame;
    }
    CAPTURE(file, frame);
    MatrixRow row(scene, frame, result);
    row.check_correct_programs();
    for (const Fault& fault : list_motion_faults()) row.check_fault(fault);
    for (const Fault& fault : list_rendering_faults()) row.check_fault(fault);
  }
  std::println("{}\ninconclusive: {}", result.counts, result.inconclusive_faults);
  CHECK(result.counts["wrong: fail"] >= 8 * std::ssize(files));
  return result.inconclusive_faults;
}

std::vector<Path> list_gallery_scenes() {
  return list_files(get_example_scene_path(""), ".json");
}

std::vector<Path> list_course_scenes() {
  std::vector<Path> files = list_files(get_test_data_directory() / "course", ".png");
  for (Path& file : files) file.replace_extension().replace_extension(".json");
  return files;
}

// Scalar solvers are slow, so the routine tests grade the large cloths at early frames.
TEST_CASE("grade_image fails only the wrong programs of the gallery scenes") {
  CHECK(run_fault_matrix(list_gallery_scenes(), {.frames = {{"drape", 12}, {"flag", 30}}}).empty());
}

TEST_CASE("grade_image fails only the wrong programs of the course scenes") {
  REQUIRE_TEST_DATA();
  CHECK(run_fault_matrix(list_course_scenes(), {.frames = {{"09", 30}, {"10", 90}, {"11", 50}}})
            .empty());
}

// Hidden, as they take minutes. A few faults stay within the spread of these chaotic frames.
// Run them with: render_tests "[full_matrix]"
TEST_CASE("grade_image fails only the wrong programs at the last gallery frames",
          "[.][full_matrix]") {
  CHECK(run_fault_matrix(list_gallery_scenes(), {.resolution = 256}).size() <= 5);
}

TEST_CASE("grade_image fails only the wrong programs at the last course frames",
          "[.][full_matrix]") {
  REQUIRE_TEST_DATA();
  CHECK(run_fault_matrix(list_course_scenes(), {.resolution = 512}).size() <= 5);
}

}  // namespace
}  // namespace animate
