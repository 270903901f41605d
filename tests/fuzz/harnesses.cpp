// One libFuzzer program for every parser; ANIMATE_FUZZ names the one to run. tools/fuzz drives it.
#include <oneapi/tbb/global_control.h>

#include <map>

#include "core/evaluation/evaluate_scene.hpp"
#include "core/evaluation/prepare_scene.hpp"
#include "core/grading/submission.hpp"
#include "core/image/decode.hpp"
#include "core/image/decode_hdr.hpp"
#include "core/io/course_formats/skel.hpp"
#include "core/pipeline/mesh_export.hpp"
#include "core/regression/suite.hpp"
#include "core/render/draw_list_builder.hpp"
#include "core/render/frame_plan.hpp"
#include "tests/support/fixtures.hpp"

namespace animate {
namespace {

// Holds the files that the seed scenes name.
const TemporaryDirectory& get_fuzz_directory() {
  static const TemporaryDirectory directory;
  static const bool is_filled = [] {
    std::filesystem::copy(get_example_scene_path("../tests/scenes"), directory.path(),
                          std::filesystem::copy_options::recursive);
    return true;
  }();
  std::ignore = is_filled;
  return directory;
}

// A scene that loads must also evaluate. Expensive ones are skipped.
void load_and_evaluate(const Path& name, std::string_view bytes, const Overrides& overrides = {}) {
  Scene scene = load_scene(get_fuzz_directory().write(name, bytes), overrides);
  double estimated_cost = 0;
  for (const SceneObject& object : scene.objects) {
    // A backend would dereference these indices.
    for (const int index : object.mesh->triangle_material_indices) {
      std::ignore = scene.materials.at(object.material_indices.at(index));
    }
    for (const int index : object.mesh->quad_material_indices) {
      std::ignore = scene.materials.at(object.material_indices.at(index));
    }
    estimated_cost += static_cast<double>(
        object.mesh->positions.size()
        << (2 * object.subdivision.catmull_clark_levels + object.subdivision.bezier_levels));
    if (object.body) {
      estimated_cost +=
          static_cast<double>(object.body->springs.size() + object.body->positions.size()) *
          object.body->settings.substep_count / 20;
    }
  }
  if (estimated_cost > 20'000) return;
  scene.frame_count = std::min(scene.frame_count, 2);
  const PreparedScene prepared = prepare_scene(std::move(scene));
  const EvaluatedScene evaluated_scene = evaluate_scene(
      prepared, SceneSimulator(prepared).simulate_to_frame(1), EvaluationMode::render);
  RenderResources resources;
  plan_color_frame(build_draw_list(prepared, evaluated_scene), resources);
  encode_npy_files(evaluated_scene);
  encode_obj(evaluated_scene);
}

void fuzz_rig(std::string_view bytes) {
  const size_t separator_offset = std::min(bytes.find('|'), bytes.size());
  get_fuzz_directory().write("fuzzed.skel", bytes.substr(0, separator_offset));
  get_fuzz_directory().write("fuzzed.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  load_and_evaluate("fuzzed.attach", bytes.substr(std::min(separator_offset + 1, bytes.size())),
                    {{"/skeleton", "true"}});
}

void fuzz_obj(std::string_view bytes) {
  get_fuzz_directory().write("fuzzed.mtl", bytes.substr(std::min(bytes.find('|'), bytes.size())));
  load_and_evaluate("fuzzed.obj", bytes.substr(0, bytes.find('|')));
}

void fuzz_image(std::string_view bytes) {
  if (bytes.starts_with('#')) {
    decode_hdr(bytes);
  } else {
    decode_texture(bytes);
  }
}

// A zip, an image, a suite or a command-line value, selected by the first byte.
void fuzz_checking(std::string_view bytes) {
  const auto decode = [](std::string_view png) {
    if (const ivec2 size = read_png_size(png); size.x * size.y < 1'000'000) decode_png(png);
  };
  if (bytes.starts_with('P')) {
    const Submission submission = list_submission(get_fuzz_directory().write("fuzzed.zip", bytes));
    for (const SubmittedFile& file : submission.files) {
      if (const auto png = file.read_bytes()) decode(*png);
    }
  } else if (bytes.starts_with('\x89')) {
    decode(bytes);
  } else if (bytes.starts_with('{')) {
    load_suite(get_fuzz_directory().write("fuzzed.json", bytes), {}, {});
  } else if (bytes.starts_with('/')) {
    Overrides overrides;
    append_option_overrides("set", bytes, overrides);
    load_scene(get_fuzz_directory() / "small.json", overrides);
  } else if (bytes.starts_with('.')) {
    OutputPathPattern(bytes).get_image_path("scene.json", 7);
  } else {
    parse_frame_selection(bytes, 60);
  }
}

using Harness = void (*)(std::string_view);

Harness select_harness() {
  const std::map<std::string_view, Harness> harnesses{
      {"scene", [](std::string_view bytes) { load_and_evaluate("fuzzed.json", bytes); }},
      {"gltf", [](std::string_view bytes) { load_and_evaluate("fuzzed.glb", bytes); }},
      {"raw", [](std::string_view bytes) { load_and_evaluate("fuzzed.raw", bytes); }},
      {"swp", [](std::string_view bytes) { load_and_evaluate("fuzzed.swp", bytes); }},
      {"obj", fuzz_obj},
      {"rig", fuzz_rig},
      {"image", fuzz_image},
      {"checking", fuzz_checking}};
  const char* name = std::getenv("ANIMATE_FUZZ");
  return harnesses.at(name == nullptr ? "scene" : name);
}

}  // namespace
}  // namespace animate

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
  static const animate::Harness harness = animate::select_harness();
  try {
    harness({reinterpret_cast<const char*>(data), size});
  } catch (const animate::InputError&) {
    return 0;  // the only failure allowed
  }
  return 0;
}
