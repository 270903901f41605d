#include "gl/egl.hpp"

// glad must come first, as it replaces the system's OpenGL header.
#include <glad/gl.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "core/base/error.hpp"
#include "core/base/shared_library.hpp"
#include "core/base/strings.hpp"

namespace animate::gl {
namespace {

struct EglLibrary {
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator
#define ANIMATE_EGL_FUNCTION(name) \
  decltype(&::name) name = load_library_function<decltype(::name)>("libEGL.so.1", #name)
  ANIMATE_EGL_FUNCTION(eglBindAPI);
  ANIMATE_EGL_FUNCTION(eglChooseConfig);
  ANIMATE_EGL_FUNCTION(eglCreateContext);
  ANIMATE_EGL_FUNCTION(eglDestroyContext);
  ANIMATE_EGL_FUNCTION(eglGetError);
  ANIMATE_EGL_FUNCTION(eglGetPlatformDisplay);
  ANIMATE_EGL_FUNCTION(eglGetProcAddress);
  ANIMATE_EGL_FUNCTION(eglInitialize);
  ANIMATE_EGL_FUNCTION(eglMakeCurrent);
  ANIMATE_EGL_FUNCTION(eglQueryString);
  ANIMATE_EGL_FUNCTION(eglTerminate);
#undef ANIMATE_EGL_FUNCTION
  // NOLINTEND(bugprone-macro-parentheses)
};

// Loaded on first use, so that the other backend runs where it is not installed.
const EglLibrary& get_egl() {
  static const EglLibrary library;
  return library;
}

[[noreturn]] void throw_egl_error(std::string_view call) {
  throw EnvironmentError(
      std::format("{} failed with EGL error {:#x}", call, get_egl().eglGetError()));
}

bool has_extension(const char* extensions, std::string_view name) {
  const auto names = split_string(extensions == nullptr ? "" : extensions, ' ');
  return std::ranges::contains(names, name);
}

template <class Function>
Function load_extension_function(const char* name) {
  return reinterpret_cast<Function>(get_egl().eglGetProcAddress(name));
}

// Opening a display twice returns one handle, which only its last owner may terminate.
int update_display_refcount(EGLDisplay display, int change) {
  static std::mutex mutex;
  static std::map<EGLDisplay, int> refcounts;
  const std::lock_guard lock(mutex);
  return refcounts[display] += change;
}

EGLConfig choose_config(EGLDisplay display) {
  if (has_extension(get_egl().eglQueryString(display, EGL_EXTENSIONS),
                    "EGL_KHR_no_config_context")) {
    return EGL_NO_CONFIG_KHR;
  }
  constexpr std::array<EGLint, 5> attributes{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                             EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (get_egl().eglChooseConfig(display, attributes.data(), &config, 1, &count) == EGL_FALSE ||
      count == 0) {
    throw_egl_error("eglChooseConfig");
  }
  return config;
}

EGLContext create_egl_context(EGLDisplay display) {
  if (get_egl().eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) throw_egl_error("eglBindAPI");
  constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                          3,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          3,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_NONE};
  EGLContext context =
      get_egl().eglCreateContext(display, choose_config(display), EGL_NO_CONTEXT, version.data());
  if (context == EGL_NO_CONTEXT) throw_egl_error("eglCreateContext for OpenGL 3.3");
  return context;
}

}  // namespace

Display::Display(unsigned platform, void* native, bool is_secondary) {
  constexpr EGLAttrib no_attributes = EGL_NONE;
  handle_ =
      get_egl().eglGetPlatformDisplay(platform, native, is_secondary ? &no_attributes : nullptr);
  if (handle_ == EGL_NO_DISPLAY) throw_egl_error("eglGetPlatformDisplay");
  if (get_egl().eglInitialize(handle_, nullptr, nullptr) == EGL_FALSE) {
    throw_egl_error("eglInitialize");
  }
  update_display_refcount(handle_, 1);
}

Display::~Display() {
  if (update_display_refcount(handle_, -1) == 0) get_egl().eglTerminate(handle_);
}

Context::Context(std::shared_ptr<Display> display)
    : display_(std::move(display)), handle_(create_egl_context(display_->get_handle())) {}

Context::~Context() {
  get_egl().eglDestroyContext(display_->get_handle(), handle_);
}

ScopedCurrentContext::ScopedCurrentContext(const Context& context) : context_(context) {
  if (get_egl().eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      get_egl().eglMakeCurrent(context.get_display().get_handle(), EGL_NO_SURFACE, EGL_NO_SURFACE,
                               context.get_handle()) == EGL_FALSE) {
    throw_egl_error("eglMakeCurrent");
  }
  // EGL's function pointers do not depend on the context, so they are loaded once.
  static const int version = gladLoadGL(get_egl().eglGetProcAddress);
  if (version == 0) throw EnvironmentError("OpenGL's functions could not be loaded");
}

ScopedCurrentContext::~ScopedCurrentContext() {
  get_egl().eglMakeCurrent(context_.get_display().get_handle(), EGL_NO_SURFACE, EGL_NO_SURFACE,
                           EGL_NO_CONTEXT);
}

std::vector<EglPlatformDevice> enumerate_egl_devices() {
  std::vector<EglPlatformDevice> candidates;
  const char* client = get_egl().eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  if (has_extension(client, "EGL_EXT_platform_device")) {
    const auto query_devices =
        load_extension_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    const auto query_string =
        load_extension_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    // The count is queried first, as Mesa omits its software device from a short array.
    EGLint count = 0;
    query_devices(0, nullptr, &count);
    std::vector<EGLDeviceEXT> devices(count);
    if (count > 0) query_devices(count, devices.data(), &count);
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
      candidates.push_back(
          {std::format("EGL device {}", candidates.size()), EGL_PLATFORM_DEVICE_EXT, device,
           has_extension(query_string(device, EGL_EXTENSIONS), "EGL_MESA_device_software")});
    }
  }
  if (has_extension(client, "EGL_MESA_platform_surfaceless")) {
    const auto is_software = [](const EglPlatformDevice& candidate) {
      return candidate.is_software;
    };
    candidates.push_back({"the surfaceless platform", EGL_PLATFORM_SURFACELESS_MESA, nullptr,
                          std::ranges::all_of(candidates, is_software)});
  }
  return candidates;
}

bool is_surfaceless(const EglPlatformDevice& candidate) {
  return candidate.platform == EGL_PLATFORM_SURFACELESS_MESA;
}

}  // namespace animate::gl
