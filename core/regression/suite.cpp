#include "core/regression/suite.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "core/base/parallel.hpp"
#include "core/base/strings.hpp"
#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/load_scene.hpp"
#include "core/render/device_selector.hpp"

namespace animate {
namespace {

constexpr std::string_view check_suffix = ".check.png";

// The parameters for loading a case's scene.
struct TestCaseSpec {
  Overrides overrides;
  std::string frames = "last";
  JsonValue source;  // for error locations; absent for a course directory
};

// Converts a JSON option value to its command-line syntax.
std::string format_option_value(const JsonValue& value) {
  if (value.is_string()) return std::string(value.as_string());
  if (!value.is_array()) return value.serialize();
  return join_strings(read_array<float>(value), value.key() == "size" ? "x" : ",");
}

Overrides read_options(const JsonValue& options) {
  Overrides overrides;
  for (const JsonValue& option : options.get_members()) {
    std::string name(option.key());
    std::ranges::replace(name, '_', '-');
    option.with_error_location([&] {
      if (name == "set" && option.is_object()) {
        for (const JsonValue& assignment : option.get_members()) {
          overrides.push_back({std::string(assignment.key()), assignment.serialize()});
        }
      } else if (name == "set" && option.is_array()) {
        for (const JsonValue& assignment : option.get_elements()) {
          append_option_overrides(name, assignment.as_string(), overrides);
        }
      } else {
        append_option_overrides(name == "r" ? "resolution" : name, format_option_value(option),
                                overrides, option.file());
      }
    });
  }
  return overrides;
}

TestCaseSpec read_case(const JsonValue& entry, LoadContext& context, TestCase& test_case) {
  constexpr auto keys =
      std::to_array<std::string_view>({"name", "scene", "reference", "frames", "options",
                                       "tolerance", "max_pixels", "points", "allow_blank"});
  if (!entry.is_object()) entry.throw_type_error("an object");
  context.check_keys(entry, keys);
  if (entry["name"]) test_case.name = entry["name"].as_string();
  test_case.reference = resolve_path(entry.get_required_member("reference"));
  test_case.scene_path = resolve_path(entry.get_required_member("scene"));
  if (!entry["name"]) test_case.name = test_case.scene_path.stem().string();
  test_case.allow_blank = entry["allow_blank"].as_bool();
  TestCaseSpec spec{.source = entry};
  spec.overrides = read_options(entry["options"]);
  if (!test_case.has_single_reference()) {
    const auto kind = entry["reference"].with_error_location(
        [&] { return OutputPathPattern(test_case.reference).get_kind(); });
    if (kind != OutputPathPattern::Kind::directory) {
      entry["reference"].throw_error("must be a PNG or a directory");
    }
    spec.frames = "all";
  }
  if (entry["frames"]) spec.frames = format_option_value(entry["frames"]);
  test_case.tolerance.max_channel_difference =
      entry["tolerance"].as_int(0, test_case.tolerance.max_channel_difference);
  if (test_case.tolerance.max_channel_difference > 255) {
    entry["tolerance"].throw_error("must be at most 255");
  }
  if (const JsonValue max_pixels = entry["max_pixels"]) {
    test_case.tolerance.max_pixels = max_pixels.with_error_location(
        [&] { return parse_pixel_threshold(format_option_value(max_pixels)); });
  }
  if (entry["points"].as_non_negative_float(1) != 1) {
    test_case.max_points = entry["points"].as_double();
  }
  return spec;
}

std::vector<TestCaseSpec> read_suite_file(const Tolerance& default_tolerance, LoadContext& context,
                                          TestSuite& suite) {
  const JsonValue root(context.store_document(parse_json(suite.path, read_text(suite.path))));
  if (!root.is_object()) root.throw_type_error("a suite object");
  context.check_keys(root, std::array<std::string_view, 3>{"version", "device", "cases"});
  if (root["version"].as_int(1, 1) > 1) {
    root["version"].throw_error("this release reads only version 1");
  }
  if (const JsonValue device = root["device"]) {
    suite.device = device.with_error_location(
        [&] { return parse_device_selector(format_option_value(device)); });
  }
  std::vector<TestCaseSpec> specs;
  for (const JsonValue& entry : root.get_required_member("cases").get_elements()) {
    TestCase& test_case = suite.cases.emplace_back();
    test_case.name = std::format("case {}", suite.cases.size());
    test_case.tolerance = default_tolerance;
    TestCaseSpec& spec = specs.emplace_back();
    try {
      spec = read_case(entry, context, test_case);
    } catch (const InputError& error) {
      test_case.load_error = error.what();
    }
  }
  return specs;
}

std::vector<TestCaseSpec> read_course_directory(const Tolerance& default_tolerance,
                                                TestSuite& suite) {
  std::map<std::string, std::pair<Path, Path>> pairs;  // scene and reference paths by case name
  for (const Path& scene : list_files(suite.path, ".json")) {
    pairs[scene.stem().string()].first = scene;
  }
  for (const Path& image : list_files(suite.path, ".png")) {
    if (to_lowercase(image.string()).ends_with(check_suffix)) {
      pairs[image.stem().stem().string()].second = image;
    }
  }
  std::vector<TestCaseSpec> specs;
  for (const auto& [name, files] : pairs) {
    const auto& [scene, image] = files;
    if (image.empty() && pairs.contains(name + "_render")) continue;
    specs.emplace_back();
    suite.cases.push_back(
        {.name = name,
         .reference = image.empty() ? suite.path / (name + std::string(check_suffix)) : image,
         .tolerance = default_tolerance,
         .scene_path = scene,
         .is_unpaired_reference = scene.empty()});
    if (scene.empty()) {
      suite.cases.back().load_error =
          std::format("there is no scene {}.json for its reference image", name);
    }
  }
  return specs;
}

// Leaves `test_case` unchanged if it throws.
void load_case(TestCaseSpec spec, const Overrides& overrides, TestCase& test_case) {
  spec.overrides.append_range(overrides);
  PreparedScene scene =
      prepare_scene(spec.source["scene"].with_error_location(
                        [&] { return load_scene(test_case.scene_path, spec.overrides); }),
                    test_case.allow_blank ? BlankScenePolicy::allow : BlankScenePolicy::reject);
  const JsonValue selection = spec.source["frames"];
  std::vector<int> frames = selection.with_error_location(
      [&] { return parse_frame_selection(spec.frames, scene.frame_count).frames; });
  if (test_case.has_single_reference() && frames.size() != 1) {
    selection.throw_error(std::format("selects {}, but the reference is one PNG",
                                      format_count(frames.size(), "frame")));
  }
  test_case.scene = std::move(scene);
  test_case.frames = std::move(frames);
}

}  // namespace

Path TestCase::get_reference_path(int frame) const {
  return has_single_reference() ? reference
                                : reference / (format_frame_stem(scene.file, frame) + ".png");
}

TestSuite load_suite(const Path& path, const Overrides& overrides,
                     const Tolerance& default_tolerance,
                     const std::function<void(const std::optional<std::string>&)>& on_device) {
  TestSuite suite{.path = path, .is_course_directory = is_existing_directory(path)};
  LoadContext context;
  const std::vector<TestCaseSpec> specs = suite.is_course_directory
                                              ? read_course_directory(default_tolerance, suite)
                                              : read_suite_file(default_tolerance, context, suite);
  if (on_device) on_device(suite.device);
  std::map<std::string, int> name_counts;
  for (TestCase& test_case : suite.cases) {
    if (const int occurrence = ++name_counts[test_case.name]; occurrence > 1) {
      test_case.name += std::format(" ({})", occurrence);
    }
  }
  parallel_for_tasks(specs.size(), [&](size_t index) {
    TestCase& test_case = suite.cases[index];
    if (test_case.load_error) return;
    try {
      load_case(specs[index], overrides, test_case);
    } catch (const InputError& error) {
      test_case.load_error = error.what();
    }
  });
  for (const TestCase& test_case : suite.cases) {
    for (const std::string& warning : test_case.scene.load_info.warnings) {
      context.add_warning(warning);
    }
  }
  suite.warnings = std::move(context.load_info.warnings);
  return suite;
}

void register_suite_inputs(const TestSuite& suite, bool include_references,
                           OutputCollisionChecker& collision_checker) {
  collision_checker.register_input(suite.path);
  for (const TestCase& test_case : suite.cases) {
    if (test_case.load_error) collision_checker.register_input(test_case.scene_path);
    for (const Path& file : test_case.scene.load_info.input_files) {
      collision_checker.register_input(file);
    }
    if (!include_references) continue;
    for (const int frame : test_case.frames) {
      collision_checker.register_input(test_case.get_reference_path(frame));
    }
  }
}

}  // namespace animate
