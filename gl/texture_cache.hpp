#pragma once

#include <map>

#include "core/render/render_resources.hpp"
#include "gl/handles.hpp"

namespace animate::gl {

// The texture and sampler objects of one context.
class TextureCache {
 public:
  void bind_material_texture(const Texture& texture, int unit, RenderResources& resources);
  // Filtered bilinearly.
  void bind_hdr_texture(const std::shared_ptr<const HdrImage>& image, int unit, GLint wrap_s);
  void evict_expired();

 private:
  struct GpuTexture {
    GpuTexture(const Image& image, const MipChain& mip_chain, bool is_srgb);
    GpuTexture(const HdrImage& image, GLint wrap_s);
    TextureHandle handle;
  };

  ResourceCache<Image, GpuTexture> textures_;
  ResourceCache<HdrImage, GpuTexture> hdr_textures_;
  std::map<std::array<GLint, 4>, SamplerHandle> samplers_;
};

}  // namespace animate::gl
