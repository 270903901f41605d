#include "gl/texture_cache.hpp"

namespace animate::gl {
namespace {

constexpr std::array<GLenum, 4> sampler_parameter_names{
    GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MIN_FILTER};

std::array<GLint, 4> get_sampler_parameters(const Texture& texture) {
  constexpr std::array<GLint, 3> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  constexpr std::array<GLint, 6> filters{GL_NEAREST,
                                         GL_LINEAR,
                                         GL_NEAREST_MIPMAP_NEAREST,
                                         GL_LINEAR_MIPMAP_NEAREST,
                                         GL_NEAREST_MIPMAP_LINEAR,
                                         GL_LINEAR_MIPMAP_LINEAR};
  const auto to_index = [](auto mode) { return static_cast<size_t>(mode); };
  const size_t mip_offset = texture.mip_filter ? 2 + 2 * to_index(*texture.mip_filter) : 0;
  return {wraps[to_index(texture.wrap[0])], wraps[to_index(texture.wrap[1])],
          filters[to_index(texture.mag_filter)],
          filters[mip_offset + to_index(texture.min_filter)]};
}

}  // namespace

TextureCache::GpuTexture::GpuTexture(const Image& image, const MipChain& mip_chain, bool is_srgb) {
  glBindTexture(GL_TEXTURE_2D, handle.get_id());
  for (int level = 0; level <= std::ssize(mip_chain.levels); ++level) {
    const Image& texels = level == 0 ? image : mip_chain.levels[level - 1];
    glTexImage2D(GL_TEXTURE_2D, level, is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, texels.size.x,
                 texels.size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.pixels.data());
  }
}

TextureCache::GpuTexture::GpuTexture(const HdrImage& image, GLint wrap_s) {
  glBindTexture(GL_TEXTURE_2D, handle.get_id());
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, image.size.x, image.size.y, 0, GL_RGBA, GL_FLOAT,
               image.texels.data());
  set_texture_sampling(GL_TEXTURE_2D, GL_LINEAR, GL_LINEAR, wrap_s);
}

void TextureCache::bind_hdr_texture(const std::shared_ptr<const HdrImage>& image, int unit,
                                    GLint wrap_s) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, hdr_textures_.get_or_create(image, 0, wrap_s)->handle.get_id());
}

void TextureCache::evict_expired() {
  textures_.evict_expired();
  hdr_textures_.evict_expired();
}

void TextureCache::bind_material_texture(const Texture& texture, int unit,
                                         RenderResources& resources) {
  glActiveTexture(GL_TEXTURE0 + unit);
  const GpuTexture& gpu_texture = *textures_.get_or_create(
      texture.image, texture.is_srgb ? 1 : 0, resources.get_mip_chain(texture), texture.is_srgb);
  glBindTexture(GL_TEXTURE_2D, gpu_texture.handle.get_id());
  const std::array<GLint, 4> values = get_sampler_parameters(texture);
  const auto [entry, is_new] = samplers_.try_emplace(values);
  for (size_t i = 0; is_new && i < values.size(); ++i) {
    glSamplerParameteri(entry->second.get_id(), sampler_parameter_names[i], values[i]);
  }
  glBindSampler(unit, entry->second.get_id());
}

}  // namespace animate::gl
