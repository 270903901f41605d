#include "core/render/render_resources.hpp"

#include "core/base/parallel.hpp"
#include "core/image/mipmap.hpp"
#include "core/render/brdf_lut.hpp"

namespace animate {
namespace {

template <class Element>
void add_submesh(IndexedMesh& mesh, Topology topology, size_t material_index,
                 std::span<const Element> elements) {
  if (elements.empty()) return;
  const std::span indices(reinterpret_cast<const int*>(elements.data()),
                          elements.size_bytes() / sizeof(int));
  mesh.submeshes.push_back({topology, material_index, mesh.indices.size(), indices.size()});
  mesh.indices.append_range(indices);
}

// Elements beyond the end of `materials` have material 0.
template <class Element>
void add_submeshes_by_material(IndexedMesh& target, Topology topology,
                               std::span<const Element> elements, std::span<const int> materials) {
  if (materials.empty()) return add_submesh(target, topology, 0, elements);
  std::map<int, std::vector<Element>> groups;
  for (size_t i = 0; i < elements.size(); ++i) {
    groups[i < materials.size() ? materials[i] : 0].push_back(elements[i]);
  }
  for (const auto& [material, group] : groups) {
    add_submesh<Element>(target, topology, material, group);
  }
}

void add_face_submeshes(IndexedMesh& target, const Mesh& mesh, QuadDiagonal diagonal) {
  std::vector<int> materials = mesh.triangle_material_indices;
  for (const int material : mesh.quad_material_indices) {
    materials.insert(materials.end(), 2, material);
  }
  add_submeshes_by_material<ivec3>(target, Topology::triangles, triangulate_faces(mesh, diagonal),
                                   materials);
}

}  // namespace

IndexedMesh::IndexedMesh(const Mesh& mesh, bool is_wireframe, QuadDiagonal diagonal) {
  if (is_wireframe) {
    add_submesh<ivec2>(*this, Topology::lines, 0, get_unique_edges(mesh));
  } else {
    add_face_submeshes(*this, mesh, diagonal);
  }
  add_submeshes_by_material<int>(*this, Topology::points, mesh.points, mesh.point_material_indices);
  add_submeshes_by_material<ivec2>(*this, Topology::lines, mesh.lines, mesh.line_material_indices);
}

MipChain::MipChain(const Image& image, bool is_srgb) {
  for (const Image* level = &image; level->size != ivec2(1);) {
    level = &levels.emplace_back(generate_next_mip_level(*level, is_srgb));
  }
}

const std::shared_ptr<const IndexedMesh>& RenderResources::get_indexed_mesh(
    const std::shared_ptr<const Mesh>& mesh, bool is_wireframe, QuadDiagonal diagonal) {
  const int variant = is_wireframe ? -1 : static_cast<int>(diagonal);
  return indexed_meshes_.get_or_create(mesh, variant, is_wireframe, diagonal);
}

const MipChain& RenderResources::get_mip_chain(const Texture& texture) {
  return *mip_chains_.get_or_create(texture.image, texture.is_srgb ? 1 : 0, texture.is_srgb);
}

const PrefilteredEnvironment& RenderResources::get_prefiltered_environment(
    const std::shared_ptr<const HdrImage>& equirectangular) {
  return *environments_.get_or_create(equirectangular, 0);
}

void RenderResources::preload_textures(const Scene& scene) {
  std::map<std::pair<const Image*, bool>, const Texture*> textures;
  bool has_pbr = false;
  std::vector<bool> is_visited(scene.materials.size());
  for (const SceneObject& object : scene.objects) {
    for (const int index : object.material_indices) {
      if (is_visited[index]) continue;
      is_visited[index] = true;
      const MaterialParams& params = scene.materials[index].params;
      has_pbr |= params.shading_model == ShadingModel::metallic_roughness && !params.unlit;
      for (const Texture& texture : params.textures) {
        if (texture.image) textures[{texture.image.get(), texture.is_srgb}] = &texture;
      }
    }
  }
  std::vector<std::function<void()>> tasks;
  if (scene.environment && (has_pbr || !scene.environment->is_studio)) {
    tasks.emplace_back(
        [this, image = scene.environment->equirectangular] { get_prefiltered_environment(image); });
  }
  if (has_pbr) tasks.emplace_back([] { get_brdf_lut(/*with_sheen=*/false); });
  for (const Texture* texture : std::views::values(textures)) {
    tasks.emplace_back([this, texture] { get_mip_chain(*texture); });
  }
  parallel_for_tasks(tasks.size(), [&](size_t index) { tasks[index](); });
}

void RenderResources::evict_expired() {
  environments_.evict_expired();
  indexed_meshes_.evict_expired();
  mip_chains_.evict_expired();
}

}  // namespace animate
