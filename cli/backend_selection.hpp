#pragma once

#include <functional>

#include "core/render/renderer.hpp"

namespace animate::cli {

// An OpenGL device starts in the background. If "auto" finds none, it calls `on_fallback` once,
// from any thread, with the cause, and renders on the CPU.
std::unique_ptr<Renderer> create_renderer(const std::string& device,
                                          std::function<void(std::string_view)> on_fallback);

}  // namespace animate::cli
