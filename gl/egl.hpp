#pragma once

#include <memory>
#include <string>
#include <vector>

namespace animate::gl {

// An initialized EGL display. Construction throws EnvironmentError.
class Display {
 public:
  // EGL returns one display per set of arguments, and an empty attribute list differs from a null
  // one: `is_secondary` opens a second display on the same device.
  Display(unsigned platform, void* native, bool is_secondary);
  ~Display();
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;

  void* get_handle() const { return handle_; }

 private:
  void* handle_;
};

// An OpenGL 3.3 core context without a surface. Construction throws EnvironmentError.
class Context {
 public:
  explicit Context(std::shared_ptr<Display> display);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const Display& get_display() const { return *display_; }
  void* get_handle() const { return handle_; }

 private:
  std::shared_ptr<Display> display_;
  void* handle_;
};

// Makes a context current on this thread.
class ScopedCurrentContext {
 public:
  explicit ScopedCurrentContext(const Context& context);
  ~ScopedCurrentContext();
  ScopedCurrentContext(const ScopedCurrentContext&) = delete;
  ScopedCurrentContext& operator=(const ScopedCurrentContext&) = delete;

 private:
  const Context& context_;
};

// The arguments of eglGetPlatformDisplay.
struct EglPlatformDevice {
  std::string name;
  unsigned platform = 0;
  void* native = nullptr;
  bool is_software = false;
};

// Each EGL device, then the surfaceless platform, as far as the client extensions offer them.
std::vector<EglPlatformDevice> enumerate_egl_devices();
bool is_surfaceless(const EglPlatformDevice& candidate);

}  // namespace animate::gl
