#include "gl/device.hpp"

#include <glad/gl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/strings.hpp"

namespace animate::gl {
namespace {

struct OpenDeviceResult {
  DeviceInfo info;
  std::shared_ptr<Display> display;
  std::unique_ptr<Context> context;
};

OpenDeviceResult try_open_device(const EglPlatformDevice& candidate) {
  try {
    OpenDeviceResult result{
        .display = std::make_shared<Display>(candidate.platform, candidate.native, false)};
    result.context = std::make_unique<Context>(result.display);
    const ScopedCurrentContext current(*result.context);
    const auto get_string = [](GLenum name) {
      return reinterpret_cast<const char*>(glGetString(name));
    };
    result.info.description =
        std::format("{}, OpenGL {}", get_string(GL_RENDERER), get_string(GL_VERSION));
    result.info.is_software = result.info.description.starts_with("llvmpipe") ||
                              result.info.description.starts_with("softpipe");
    return result;
  } catch (const EnvironmentError& error) {
    return {.info = {.error_message = std::format("{}: {}", candidate.name, error.what())}};
  }
}

// The surfaceless platform duplicates an enumerated device, if there is any.
std::vector<EglPlatformDevice> filter_indexed_devices(std::vector<EglPlatformDevice> candidates) {
  if (candidates.size() > 1) std::erase_if(candidates, is_surfaceless);
  return candidates;
}

std::vector<EglPlatformDevice> select_candidate_devices(std::vector<EglPlatformDevice> candidates,
                                                        const std::string& selector) {
  if (selector == "software") {
    std::erase_if(candidates,
                  [](const EglPlatformDevice& candidate) { return !candidate.is_software; });
  }
  std::stable_partition(
      candidates.begin(), candidates.end(), [&](const EglPlatformDevice& candidate) {
        return selector == "auto" && !candidate.is_software && !is_surfaceless(candidate);
      });
  return candidates;
}

EglPlatformDevice get_device_by_index(int64_t index,
                                      const std::vector<EglPlatformDevice>& candidates) {
  if (index >= 0 && index < std::ssize(candidates)) return candidates[index];
  throw EnvironmentError(std::format("there is no OpenGL device {}: `animate devices` lists {}",
                                     index, candidates.size()));
}

// libglvnd loads the drivers that its vendor files name. The first of these variables that is set,
// even to an empty value, replaces the default search.
std::string format_driver_advice() {
  constexpr std::string_view mesa_vendor_file = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";
  for (const char* variable : {"__EGL_VENDOR_LIBRARY_FILENAMES", "__EGL_VENDOR_LIBRARY_DIRS"}) {
    const char* value = std::getenv(variable);
    if (value == nullptr) continue;
    const auto has_mesa_vendor_file = [&](const Path& path) {
      return std::string_view(variable).ends_with("DIRS")
                 ? !path.empty() && path_exists(path / Path(mesa_vendor_file).filename())
                 : path.filename() == Path(mesa_vendor_file).filename() && path_exists(path);
    };
    if (std::ranges::any_of(split_string(value, ':'), has_mesa_vendor_file)) break;
    return std::format(
        "{}=\"{}\" excludes the EGL vendor file {}, of the package libegl-mesa0; unset that "
        "variable.",
        variable, value, mesa_vendor_file);
  }
  return "On Debian or Ubuntu, install the packages libegl-mesa0 and libgl1-mesa-dri; they need no "
         "GPU and no display.";
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  try {
    for (const EglPlatformDevice& candidate : filter_indexed_devices(enumerate_egl_devices())) {
      devices.push_back(try_open_device(candidate).info);
    }
  } catch (const EnvironmentError&) {
    return {};  // the EGL library is not installed
  }
  return devices;
}

void configure_mesa_environment(int thread_count) {
  // With one display per thread, each thread rasterizes for itself.
  const int llvmpipe_thread_count = thread_count <= Device::max_display_count
                                        ? 0
                                        : (thread_count - 1) / Device::max_display_count + 1;
  ::setenv("LP_NUM_THREADS", std::to_string(llvmpipe_thread_count).c_str(), /*replace=*/0);
  // Mesa prints a warning when it cannot create its shader cache in a read-only home directory.
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const char* directory = cache != nullptr ? cache : home;
  if (directory == nullptr || ::access(directory, W_OK) != 0) {
    if (std::getenv("MESA_SHADER_CACHE_DIR") == nullptr) {
      ::setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    }
  }
}

Device::Device(const std::string& selector) {
  const std::vector<EglPlatformDevice> candidates = enumerate_egl_devices();
  const auto index = parse_integer(selector);
  std::string error_messages;
  for (const EglPlatformDevice& candidate :
       index ? std::vector{get_device_by_index(*index, filter_indexed_devices(candidates))}
             : select_candidate_devices(candidates, selector)) {
    OpenDeviceResult result = try_open_device(candidate);
    if (!result.context) {
      error_messages += "\n  " + result.info.error_message.value();
      continue;
    }
    info_ = std::move(result.info);
    displays_[0] = std::move(result.display);
    first_context_ = std::move(result.context);
    platform_devices_ = {candidate};
    if (candidate.is_software && !is_surfaceless(candidate) && is_surfaceless(candidates.back()) &&
        candidates.back().is_software) {
      platform_devices_.push_back(candidates.back());
    }
    return;
  }
  throw EnvironmentError(std::format(
      "OpenGL 3.3 did not start for --device {}:{}\n{}", selector,
      error_messages.empty() ? "\n  EGL offers no such device, and no surfaceless platform"
                             : error_messages,
      format_driver_advice()));
}

std::unique_ptr<Context> Device::create_context() {
  std::unique_lock lock(mutex_);
  const size_t slot = context_count_++ % (info_.is_software ? 2 * platform_devices_.size() : 1);
  if (first_context_) return std::move(first_context_);
  const EglPlatformDevice& candidate = platform_devices_[slot / 2];
  if (!displays_[slot]) {
    displays_[slot] =
        std::make_shared<Display>(candidate.platform, candidate.native, slot % 2 == 1);
  }
  lock.unlock();
  return std::make_unique<Context>(displays_[slot]);
}

}  // namespace animate::gl
