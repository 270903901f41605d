#pragma once

#include "core/render/draw_list.hpp"
#include "core/render/render_resources.hpp"
#include "gl/handles.hpp"

namespace animate::gl {

// Binds the vertex attributes, instances, joint matrices and indices of batches.
class MeshBinder {
 public:
  MeshBinder();

  void bind_batch(const DrawBatch& batch);
  void bind_texcoords(const std::shared_ptr<const Mesh>& mesh, std::span<const int> sets);
  // One per instance, or none.
  void bind_object_indices(std::span<const int> object_indices);
  void bind_indices(const std::shared_ptr<const IndexedMesh>& mesh);
  void evict_expired();

 private:
  struct GpuMesh {
    explicit GpuMesh(const Mesh& mesh);
    std::array<BufferHandle, 4> attribute_buffers;  // by location
  };
  struct GpuTexcoords {
    GpuTexcoords(const Mesh& mesh, int set);
    BufferHandle buffer;
  };
  struct GpuIndices {
    explicit GpuIndices(const IndexedMesh& mesh);
    BufferHandle buffer;
  };
  struct GpuSkin {
    explicit GpuSkin(const SkinBinding& binding);
    BufferHandle vertex_offset_buffer;
    BufferHandle influence_buffer;
    TextureHandle influence_texture;
  };

  void bind_skin(const DrawBatch& batch);

  VertexArrayHandle vertex_array_;
  BufferHandle position_buffer_;
  BufferHandle normal_buffer_;
  BufferHandle tangent_buffer_;
  BufferHandle instance_buffer_;
  BufferHandle object_index_buffer_;
  BufferHandle joint_buffer_;
  TextureHandle joint_texture_;
  ResourceCache<Mesh, GpuMesh> meshes_;
  ResourceCache<Mesh, GpuTexcoords> texcoords_;
  ResourceCache<IndexedMesh, GpuIndices> indices_;
  ResourceCache<SkinBinding, GpuSkin> skins_;
};

}  // namespace animate::gl
