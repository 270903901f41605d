#include "cli/arguments/common_options.hpp"

#include <format>

#include "cli/arguments/option_types.hpp"
#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/io/scene_json/scene_options.hpp"
#include "core/render/device_selector.hpp"

namespace animate::cli {

void add_scene_options(CLI::App& app, Overrides& overrides) {
  for (const SceneOption& option : get_scene_options()) {
    const std::string names = option.short_name.empty()
                                  ? std::format("--{}", option.name)
                                  : std::format("-{},--{}", option.short_name, option.name);
    const std::string help(option.help);
    const auto on_value = [&](const std::string& value) {
      append_option_overrides(option.name, value, overrides);
    };
    CLI::Option* cli_option = nullptr;
    if (option.is_flag()) {
      cli_option = app.add_flag_function(
          names, [on_value](int64_t count) { on_value(count > 0 ? "true" : "false"); }, help);
    } else {
      cli_option =
          add_validated_option(app, names, help, on_value, option.kind == OptionKind::assignment)
              ->type_name(option.choices.empty() ? std::string(option.value_name)
                                                 : join_strings(option.choices, "|"));
    }
    cli_option->group(std::string(option.group));
  }
}

void add_comparison_options(CLI::App& app, CommonOptions& common) {
  app.add_option("--tolerance", common.tolerance.max_channel_difference,
                 "Maximum difference per channel, in levels (2)")
      ->check(CLI::Range(0, 255).description(""))
      ->type_name("N")
      ->group("Comparison");
  add_validated_option(
      app, "--max-pixels", "Differing pixels allowed, instead of the default limits",
      [&](const std::string& text) { common.tolerance.max_pixels = parse_pixel_threshold(text); })
      ->type_name("N|N%")
      ->group("Comparison");
  add_path_option(app, "--report", common.report_path, "Write an HTML report", "DIR")
      ->group("Comparison");
}

void add_runtime_options(CLI::App& app, CommonOptions& common, bool uses_renderer) {
  const std::string group = "Runtime";
  app.add_option("--threads", common.thread_count, "Threads to use (every usable core)")
      ->check(CLI::Range(1, static_cast<int>(limits::max_thread_count.max_value)).description(""))
      ->type_name("N")
      ->group(group);
  if (uses_renderer) {
    add_validated_option(
        app, "--device",
        "cpu for the built-in rasterizer, or an OpenGL device of `animate devices` (a suite's "
        "device, then $ANIMATE_DEVICE, then auto)",
        [&](const std::string& text) { common.device = parse_device_selector(text); })
        ->type_name("auto|cpu|software|INDEX")
        ->group(group);
    app.add_option_function<std::string>(
           "--vectors",
           [&](const std::string& name) {
             if (!name.empty()) common.simd_target = name;
           },
           "The SIMD instruction set; results do not depend on it")
        ->type_name("NAME")
        ->group(group);
    app.add_flag("--stats", common.show_stats, "Show the time that each stage took")->group(group);
  }
  app.add_flag("--json", common.json, "Print one JSON result on standard output")->group(group);
  app.add_flag("-q,--quiet", common.quiet, "Print only warnings, errors and failures")
      ->group(group);
}

}  // namespace animate::cli
