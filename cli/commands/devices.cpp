#include <format>

#include "cli/command_context.hpp"
#include "core/base/simd.hpp"
#include "core/base/strings.hpp"
#include "core/raster/cpu_renderer.hpp"
#include "gl/device.hpp"

namespace animate::cli {

ExitCode run_devices(CommandContext& context) {
  context.json_result["devices"] = JsonOutput::array();
  bool has_working_device = false;
  for (const gl::DeviceInfo& device : gl::list_devices()) {
    const size_t index = context.json_result["devices"].size();
    const bool is_working = !device.error_message;
    has_working_device = has_working_device || is_working;
    context.json_result["devices"].push_back({{"index", index},
                                              {"name", device.description},
                                              {"software", device.is_software},
                                              {"error", device.error_message.value_or("")}});
    context.print_message(is_working ? std::format("{}: {} ({})", index, device.description,
                                                   device.is_software ? "software" : "GPU")
                                     : std::format("{}: does not start: {}", index,
                                                   device.error_message.value_or("")));
  }
  // It has no index, and stays out of the JSON's list of OpenGL devices.
  context.print_message("cpu: " + raster::CpuRenderer().get_device_description());
  context.json_result["vectors"] = list_simd_targets();
  context.print_message(std::format("vectors: {}", join_strings(list_simd_targets(), ", ")));
  // Starting the device prints the warning that says what to install.
  if (!has_working_device) context.get_renderer("auto").get_device_description();
  return ExitCode::success;
}

}  // namespace animate::cli
