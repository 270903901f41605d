#include "gl/material_binder.hpp"

#include "core/render/brdf_lut.hpp"
#include "core/render/uniform_values.hpp"

namespace animate::gl {
namespace {

// In the std140 layout.
struct MaterialBlock {
  MaterialUniforms material;
  std::array<glm::mat2x4, texture_slot_count> uv_transform_rows;
};

}  // namespace

template <class Value>
void MaterialBinder::upload_block(UniformBlock block, std::span<const Value> values) {
  // A uniform block cannot be empty.
  const Value placeholder{};
  upload_buffer(uniform_buffers_[block], GL_UNIFORM_BUFFER,
                values.empty() ? std::span(&placeholder, 1) : values, GL_STREAM_DRAW);
  glBindBufferBase(GL_UNIFORM_BUFFER, block, uniform_buffers_[block].get_id());
}

void MaterialBinder::begin_frame(const FramePlan& plan) {
  textures_.evict_expired();
  upload_block<FrameUniforms>(frame_block, {&plan.uniforms, 1});
  upload_block<LightUniforms>(light_block, plan.lights);
  upload_block<ShadowUniforms>(shadow_block, plan.shadow_maps.uniforms);
  if (plan.environment_atlas) {
    textures_.bind_hdr_texture(plan.environment_atlas, environment_atlas_unit, GL_CLAMP_TO_EDGE);
  }
}

void MaterialBinder::set_world_to_clip(const mat4& world_to_clip) {
  upload_block<mat4>(viewport_block, {&world_to_clip, 1});
}

const ShaderProgram& MaterialBinder::get_program(const ShaderVariant& variant) {
  const auto found = std::ranges::find(programs_, variant, &ShaderProgram::get_variant);
  return found == programs_.end() ? programs_.emplace_back(variant) : *found;
}

const ShaderProgram& MaterialBinder::bind_material(const TileTask& task, const DrawCall& call,
                                                   const ShaderVariant& variant) {
  const PreparedScene& scene = *task.plan.scene;
  MaterialBlock block{make_material_uniforms(call, scene), {}};
  for (int slot = 0; slot < texture_slot_count; ++slot) {
    if (!variant.maps[slot]) continue;
    const Texture& texture = call.get_material().params.textures[slot];
    textures_.bind_material_texture(texture, slot, *task.plan.resources);
    block.uv_transform_rows[slot] = glm::mat2x4(transpose(compute_uv_transform(texture)));
  }
  upload_block<MaterialBlock>(material_block, {&block, 1});
  if (variant[environment_background] && scene.environment) {
    textures_.bind_hdr_texture(scene.environment->equirectangular, background_unit, GL_REPEAT);
  } else if (variant.uses_brdf_lut()) {
    textures_.bind_hdr_texture(get_brdf_lut(variant[has_sheen]), brdf_lut_unit, GL_CLAMP_TO_EDGE);
  }
  const ShaderProgram& program = get_program(variant);
  program.bind();
  return program;
}

}  // namespace animate::gl
