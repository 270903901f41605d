#pragma once

#include "core/geometry/mesh.hpp"
#include "core/render/environment_filter.hpp"
#include "core/render/resource_cache.hpp"
#include "core/scene/scene.hpp"

namespace animate {

enum class Topology : uint8_t { points, lines, triangles };

// A range of indices with one topology and one material.
struct Submesh {
  Topology topology = Topology::triangles;
  size_t material_index = 0;  // in the batch's materials
  size_t first_index = 0;
  size_t index_count = 0;
};

// A mesh's elements as points, lines and triangles, grouped by material.
struct IndexedMesh {
  IndexedMesh(const Mesh& mesh, bool is_wireframe, QuadDiagonal diagonal);

  std::span<const ivec3> get_triangles(const Submesh& submesh) const {
    return {reinterpret_cast<const ivec3*>(&indices[submesh.first_index]), submesh.index_count / 3};
  }

  std::vector<int> indices;
  std::vector<Submesh> submeshes;
};

// The levels below an image, from half its size down to 1 x 1.
struct MipChain {
  MipChain(const Image& image, bool is_srgb);

  std::vector<Image> levels;
};

// Backend-independent data that is derived once, for all frames and threads. A result stays valid
// as long as its argument's mesh or image exists.
class RenderResources {
 public:
  const std::shared_ptr<const IndexedMesh>& get_indexed_mesh(
      const std::shared_ptr<const Mesh>& mesh, bool is_wireframe, QuadDiagonal diagonal);
  const MipChain& get_mip_chain(const Texture& texture);
  const PrefilteredEnvironment& get_prefiltered_environment(
      const std::shared_ptr<const HdrImage>& equirectangular);
  // Derives the textures of a scene on all threads. Within a frame, the other frames would wait.
  void preload_textures(const Scene& scene);
  void evict_expired();

 private:
  ResourceCache<Mesh, IndexedMesh> indexed_meshes_;
  ResourceCache<Image, MipChain> mip_chains_;
  ResourceCache<HdrImage, PrefilteredEnvironment> environments_;
};

}  // namespace animate
