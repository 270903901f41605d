#pragma once

#include <expected>
#include <functional>
#include <optional>

#include "core/base/files.hpp"
#include "core/image/compare.hpp"
#include "core/io/scene_json/overrides.hpp"
#include "core/pipeline/render_job.hpp"

namespace animate::cli {

enum class ExitCode { success = 0, images_differ = 1, bad_input = 2, environment_error = 3 };

struct CommonOptions {
  int thread_count = 0;  // 0 for every usable core
  std::optional<std::string> device;
  std::optional<std::string> simd_target;
  bool show_stats = false;
  bool json = false;
  bool quiet = false;
  Overrides overrides;
  Tolerance tolerance;
  Path report_path;
};

struct RenderOptions : RenderJobOptions {
  std::vector<Path> scene_paths;
  Path reference_path;
};

struct CompareOptions {
  Path expected_path;
  Path actual_path;
  Path diff_path;
};

struct TestOptions {
  Path suite_path;
  bool update = false;
  Path junit_path;
};

struct GradeOptions {
  Path suite_path;
  std::vector<Path> submission_paths;
  Path csv_path;
  Path gradescope_path;
};

struct InfoOptions {
  Path scene_path;
};

class CommandContext;

struct ParsedArguments {
  CommonOptions common;
  std::function<ExitCode(CommandContext&)> run_command;
};

// Returns an exit code if it has printed the help, the version or a usage error.
std::expected<ParsedArguments, ExitCode> parse_arguments(int argc, char** argv);

}  // namespace animate::cli
