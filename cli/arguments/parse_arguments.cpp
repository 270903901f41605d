#include <CLI/CLI.hpp>

#include <algorithm>
#include <functional>
#include <span>

#include "cli/arguments/common_options.hpp"
#include "cli/arguments/documentation.hpp"
#include "cli/arguments/option_types.hpp"
#include "cli/command_context.hpp"
#include "core/base/strings.hpp"
#include "core/report/earlier_output.hpp"
#include "core/report/html_report.hpp"

namespace animate::cli {
namespace {

constexpr const char* help_header = R"(Examples:
  animate scene.json --frames 1/3 --out dir    the first third of the frames, as PNGs
  animate fox.glb --out fox.mp4                a model by itself, as a video
  animate teapot.obj --turntable --ground      one orbit of a static model
  animate test suite.json --report report      check images against references
  animate grade course/ submissions/*.zip      grade a class

animate renders scenes and models (.json, .gltf, .glb, .vrm, .obj, .raw, .swp, .skel) headlessly.
--frames 1/3 means part 1 of 3 consecutive parts, so 1/3, 2/3 and 3/3 split a job among three
machines. It does not mean every third frame; that is 0-lastx3.
)";

constexpr const char* help_footer =
    "Exit codes: 0 success; 1 images differ; 2 bad usage or input; 3 environment error (no\n"
    "device, no ffmpeg, cannot write).";

void add_render_options(CLI::App& app, RenderOptions& options) {
  add_paths_option(app, "SCENE", options.scene_paths, "Scene files, or models by themselves");
  app.add_option("-f,--frames", options.frames,
                 "Part K of N consecutive parts, or a list such as 0,10-20,30-lastx5 (all)")
      ->type_name("all|last|K/N|LIST");
  add_path_option(app, "-o,--out", options.output_path,
                  "A directory (frames), shot_####.png, image.png, .mp4, .webm or .gif", "PATH");
  const auto enable_dump_formats = [&](const std::string& formats) {
    constexpr std::array<std::string_view, 6> names{"npy",    "obj", "depth",
                                                    "normal", "id",  "camera"};
    DumpFormats& dumps = options.dumps;
    const std::array is_enabled{&dumps.npy,    &dumps.obj, &dumps.depth,
                                &dumps.normal, &dumps.id,  &dumps.camera};
    for (const std::string_view format : split_string(formats, ',')) {
      *is_enabled[parse_choice_index(format, names)] = true;
    }
  };
  add_validated_option(app, "--dump", "Also write posed vertices, a render pass or the camera",
                       enable_dump_formats,
                       /*is_repeatable=*/true)
      ->type_name("npy|obj|depth|normal|id|camera");
  app.add_flag("--no-images", options.no_images, "Animate and dump only");
  app.add_flag("--resume", options.resume, "Skip frames that this scene and options already wrote");
  add_path_option(app, "--reference", options.reference_path,
                  "Compare the frames with a PNG or a directory", "PATH")
      ->group("Comparison");
}

// If the command is selected, `parsed` gets a copy of `run` bound to the final values of `options`.
template <class Function, class... Options>
CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help,
                      ParsedArguments& parsed, Function run, const Options&... options) {
  return *app.add_subcommand(name, help)->group("Commands")->callback([&, run] {
    parsed.run_command = std::bind_front(run, options...);
  });
}

void add_compare_command(CLI::App& app, CompareOptions& options, ParsedArguments& parsed) {
  CLI::App& command =
      add_command(app, "compare", "Compare two PNGs, or two directories of them paired by name",
                  parsed, run_compare, options);
  add_path_option(command, "EXPECTED", options.expected_path, "A PNG or a directory")->required();
  add_path_option(command, "ACTUAL", options.actual_path, "A PNG or a directory")->required();
  add_path_option(command, "--diff", options.diff_path,
                  "Write heat maps of the differences to a PNG or a directory", "PATH");
  add_comparison_options(command, parsed.common);
  add_runtime_options(command, parsed.common, false);
}

void add_suite_options(CLI::App& command, Path& suite_path, CommonOptions& common) {
  add_path_option(command, "SUITE", suite_path,
                  "A suite file, or a course directory of X.json and X.check.png")
      ->required();
  add_comparison_options(command, common);
  add_scene_options(command, common.overrides);
  add_runtime_options(command, common, true);
}

void add_test_command(CLI::App& app, TestOptions& options, ParsedArguments& parsed) {
  CLI::App& command =
      add_command(app, "test", "Render a suite's cases and compare them with their references",
                  parsed, run_test, options);
  add_suite_options(command, options.suite_path, parsed.common);
  command.add_flag("--update", options.update,
                   "Write the references that are missing or have changed");
  add_path_option(command, "--junit", options.junit_path, "Write JUnit XML", "FILE");
}

void add_grade_command(CLI::App& app, GradeOptions& options, ParsedArguments& parsed) {
  CLI::App& command = add_command(app, "grade", "Grade students' images against a suite", parsed,
                                  run_grade, options);
  add_suite_options(command, options.suite_path, parsed.common);
  add_paths_option(command, "SUBMISSION", options.submission_paths, "Directories or zips")
      ->required();
  add_path_option(command, "--csv", options.csv_path, "Write a row for each submission and case",
                  "FILE");
  add_path_option(command, "--gradescope", options.gradescope_path,
                  "Write Gradescope's results.json", "FILE");
}

void add_info_command(CLI::App& app, InfoOptions& options, ParsedArguments& parsed) {
  CLI::App& command =
      add_command(app, "info", "Describe a scene or a model", parsed, run_info, options);
  add_path_option(command, "SCENE", options.scene_path, "A scene file, or a model")->required();
  add_scene_options(command, parsed.common.overrides);
  add_runtime_options(command, parsed.common, false);
}

// Adds a hidden flag, for packaging, that prints format_text(app) and exits.
void add_generator_flag(CLI::App& app, const std::string& name,
                        std::string (*format_text)(const CLI::App&)) {
  app.add_flag_callback(name,
                        [&app, format_text] {
                          print_line(stdout, format_text(app));
                          throw CLI::Success();
                        })
      ->group("");
}

// Reads the raw values, which are available even if parsing stopped at a later argument.
void invalidate_earlier_results(const CLI::App& app) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const auto get_values = [&](const std::string& name) {
    const CLI::Option* option = command.get_option_no_throw(name);
    return option != nullptr ? option->results() : CLI::results_t{};
  };
  for (const std::string& path : get_values("--report")) {
    if (!path.empty()) HtmlReport(path).invalidate_index();
  }
  for (const std::string& path : get_values("--junit")) invalidate_junit_file(path);
  for (const char* name : {"--csv", "--gradescope"}) {
    // run_grade reports a file that cannot be removed.
    for (const std::string& path : get_values(name)) std::ignore = remove_earlier_grades(path);
  }
}

ExitCode report_parse_error(const CLI::App& app, const CLI::ParseError& error,
                            std::span<char*> arguments) {
  if (app.exit(error) == 0) return ExitCode::success;
  invalidate_earlier_results(app);
  if (std::ranges::contains(arguments, std::string_view("--json"))) {
    CommandContext context({.json = true});
    context.json_result["error"] = error.what();
    context.print_final_output(ExitCode::bad_input);
  }
  return ExitCode::bad_input;
}

}  // namespace

std::expected<ParsedArguments, ExitCode> parse_arguments(int argc, char** argv) {
  ParsedArguments parsed;
  CLI::App app(help_header, "animate");
  app.footer(help_footer)
      ->set_version_flag("--version", "animate " ANIMATE_VERSION, "Print the version and exit");
  app.get_formatter()->column_width(32);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  RenderOptions render;
  add_render_options(app, render);
  add_scene_options(app, parsed.common.overrides);
  add_comparison_options(app, parsed.common);
  add_runtime_options(app, parsed.common, true);
  add_generator_flag(app, "--print-man-page", format_man_page);
  add_generator_flag(app, "--print-completions", format_completion_table);

  CompareOptions compare;
  add_compare_command(app, compare, parsed);
  TestOptions test;
  add_test_command(app, test, parsed);
  GradeOptions grade;
  add_grade_command(app, grade, parsed);
  InfoOptions info;
  add_info_command(app, info, parsed);
  add_runtime_options(
      add_command(app, "devices", "List devices and instruction sets", parsed, run_devices),
      parsed.common, false);
  add_command(app, "schema", "Print the JSON Schema of scene files", parsed,
              [](CommandContext& /*context*/) { return run_schema(); });

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty() == render.scene_paths.empty()) {
      throw CLI::ValidationError(
          render.scene_paths.empty()
              ? "Name a scene or a command, as in: animate scene.json --out dir"
              : "A command must come first, before any scene");
    }
  } catch (const CLI::ParseError& error) {
    return std::unexpected(report_parse_error(app, error, std::span(argv, argc)));
  }
  invalidate_earlier_results(app);
  if (!parsed.run_command) parsed.run_command = std::bind_front(run_render, std::move(render));
  return parsed;
}

}  // namespace animate::cli
