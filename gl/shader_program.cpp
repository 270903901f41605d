#include "gl/shader_program.hpp"

#include <ranges>

#include "core/base/error.hpp"
#include "gl/shader_source.hpp"

namespace animate::gl {
namespace {

// From influence_unit on.
constexpr std::array sampler_names{"influences",          "joint_matrices", "environment_atlas",
                                   "background_map",      "brdf_lut",       "shadow_maps",
                                   "transmission_source", "peeled_depth"};
constexpr std::array<const char*, uniform_block_count> block_names{
    "ViewportBlock", "FrameBlock", "LightBlock", "ShadowBlock", "MaterialBlock"};

// Returns the compiler's log.
std::string attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  std::array<char, 2048> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glDeleteShader(shader);
  return log.data();
}

}  // namespace

ShaderProgram::ShaderProgram(const ShaderVariant& variant)
    : variant_(variant), id_(glCreateProgram()) {
  std::string logs = attach_shader(id_, GL_VERTEX_SHADER, make_vertex_source(variant));
  logs += attach_shader(id_, GL_FRAGMENT_SHADER, make_fragment_source(variant));
  glLinkProgram(id_);
  GLint link_status = GL_FALSE;
  glGetProgramiv(id_, GL_LINK_STATUS, &link_status);
  if (link_status == GL_FALSE) {
    std::array<char, 2048> log{};
    glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
    glDeleteProgram(id_);
    throw EnvironmentError(
        std::format("the OpenGL driver rejected a shader:\n{}{}", logs, log.data()));
  }
  bind();
  peeled_depth_bias_location_ = glGetUniformLocation(id_, "peeled_depth_bias");
  GLint unit = 0;
  for (const char* name : std::views::concat(texture_slot_names, sampler_names)) {
    glUniform1i(glGetUniformLocation(id_, name), unit++);
  }
  for (GLuint block = 0; block < uniform_block_count; ++block) {
    const GLuint index = glGetUniformBlockIndex(id_, block_names[block]);
    if (index != GL_INVALID_INDEX) glUniformBlockBinding(id_, index, block);
  }
}

}  // namespace animate::gl
