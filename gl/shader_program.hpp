#pragma once

#include "core/render/shader_variant.hpp"
#include "gl/handles.hpp"

namespace animate::gl {

// A material's textures use the units numbered as their slots.
enum TextureUnit : uint8_t {
  influence_unit = texture_slot_count,
  joint_unit,
  environment_atlas_unit,
  background_unit,
  brdf_lut_unit,
  shadow_map_unit,
  transmission_source_unit,
  peeled_depth_unit,
  allocation_unit  // sampled by no shader
};

enum UniformBlock : uint8_t {
  viewport_block,
  frame_block,
  light_block,
  shadow_block,
  material_block,
  uniform_block_count
};

class ShaderProgram {
 public:
  // Throws EnvironmentError with the driver's log.
  explicit ShaderProgram(const ShaderVariant& variant);
  ~ShaderProgram() { glDeleteProgram(id_); }
  ShaderProgram(const ShaderProgram&) = delete;
  ShaderProgram& operator=(const ShaderProgram&) = delete;

  const ShaderVariant& get_variant() const { return variant_; }
  void bind() const { glUseProgram(id_); }
  // The program must be bound.
  void set_peeled_depth_bias(float bias) const { glUniform1f(peeled_depth_bias_location_, bias); }

 private:
  ShaderVariant variant_;
  GLuint id_;
  GLint peeled_depth_bias_location_ = -1;
};

}  // namespace animate::gl
