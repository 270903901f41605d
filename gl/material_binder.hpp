#pragma once

#include <deque>

#include "gl/shader_program.hpp"
#include "gl/texture_cache.hpp"
#include "gl/tile_task.hpp"

namespace animate::gl {

// Binds the shader program, the uniforms and the textures of draw calls.
class MaterialBinder {
 public:
  void begin_frame(const FramePlan& plan);
  void set_world_to_clip(const mat4& world_to_clip);
  // `variant` is the call's, or one with fewer maps.
  const ShaderProgram& bind_material(const TileTask& task, const DrawCall& call,
                                     const ShaderVariant& variant);

 private:
  template <class Value>
  void upload_block(UniformBlock block, std::span<const Value> values);
  const ShaderProgram& get_program(const ShaderVariant& variant);

  std::array<BufferHandle, uniform_block_count> uniform_buffers_;
  TextureCache textures_;
  std::deque<ShaderProgram> programs_;
};

}  // namespace animate::gl
