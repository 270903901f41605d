#pragma once

#include <inplace_vector>

#include "core/render/frame_plan.hpp"
#include "gl/handles.hpp"

namespace animate::gl {

struct TexelFormat {
  GLint internal_format;
  GLenum format;
  GLenum type;
  size_t byte_count;
};

inline constexpr size_t max_color_attachment_count = 2;

// In the order of the fragment shaders' outputs.
inline std::inplace_vector<TexelFormat, max_color_attachment_count> get_color_formats(
    TargetSet targets) {
  if (targets.has_geometry) {
    return {{GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}, {GL_R32I, GL_RED_INTEGER, GL_INT, 4}};
  }
  std::inplace_vector<TexelFormat, max_color_attachment_count> formats;
  if (targets.has_radiance) formats.push_back({GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8});
  if (targets.has_display) formats.push_back({GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4});
  return formats;
}

}  // namespace animate::gl
