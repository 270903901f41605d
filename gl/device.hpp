#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "gl/egl.hpp"

namespace animate::gl {

struct DeviceInfo {
  std::string description;                   // the renderer's name and the OpenGL version
  std::optional<std::string> error_message;  // if the device cannot be opened
  bool is_software = false;
};

// In the order of their --device indices.
std::vector<DeviceInfo> list_devices();

// Sets Mesa's environment variables. Call it before any other thread starts.
void configure_mesa_environment(int thread_count);

// The OpenGL device of a run.
class Device {
 public:
  // `selector` is "auto", "software" or an index. Throws EnvironmentError, listing each attempt.
  explicit Device(const std::string& selector);

  const DeviceInfo& get_info() const { return info_; }
  // Thread-safe.
  std::unique_ptr<Context> create_context();

  // llvmpipe rasterizes for one context per display at a time, so contexts are distributed over as
  // many displays as Mesa provides.
  static constexpr int max_display_count = 4;

 private:
  DeviceInfo info_;
  std::vector<EglPlatformDevice> platform_devices_;  // all of which open this device
  std::mutex mutex_;
  std::unique_ptr<Context> first_context_;
  std::array<std::shared_ptr<Display>, max_display_count> displays_;
  size_t context_count_ = 0;
};

}  // namespace animate::gl
