#pragma once

#include <functional>

#include "core/evaluation/prepare_scene.hpp"
#include "core/image/compare.hpp"
#include "core/io/scene_json/overrides.hpp"
#include "core/pipeline/output_path.hpp"

namespace animate {

struct TestCase {
  std::string name;
  PreparedScene scene;
  std::vector<int> frames;
  Path reference;  // a PNG or a directory
  Tolerance tolerance;
  double max_points = 1;
  bool allow_blank = false;  // whether a single-color image may become a reference
  Path scene_path;
  // Why the case or its scene is invalid. `scene` and `frames` are then empty.
  std::optional<std::string> load_error;
  bool is_unpaired_reference = false;  // in a course directory; `load_error` names the absent scene

  bool has_single_reference() const { return get_lowercase_extension(reference) == ".png"; }
  Path get_reference_path(int frame) const;
};

struct TestSuite {
  Path path;
  bool is_course_directory = false;
  std::optional<std::string> device;
  std::vector<TestCase> cases;
  std::vector<std::string> warnings;
};

// Reads a suite file or a course directory, and loads every scene. `overrides` are applied after
// each case's options. An invalid case gets a `load_error`; an invalid suite throws InputError.
// `on_device` gets the suite's `device` before the scenes load.
TestSuite load_suite(const Path& path, const Overrides& overrides,
                     const Tolerance& default_tolerance,
                     const std::function<void(const std::optional<std::string>&)>& on_device = {});

// Registers the suite file, its scenes' files and optionally its references as inputs.
void register_suite_inputs(const TestSuite& suite, bool include_references,
                           OutputCollisionChecker& collision_checker);

}  // namespace animate
