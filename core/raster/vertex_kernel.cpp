#include "core/base/parallel.hpp"
#include "core/raster/draw_state.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/vertex_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/raster/vertex_transform_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

// `begin` is a multiple of the lane count. Writes whole SIMD vectors.
void pack_vertex_range(raster::BatchVertices& vertices, size_t begin, size_t end) {
  using namespace shading;
  const DrawBatch& batch = vertices.batch;
  const glm::mat3x4 rows =
      batch.instances.size() == 1 ? batch.instances[0].object_to_world_rows : glm::mat3x4(1);
  const InstanceTransform transform{{Vec4(rows[0]), Vec4(rows[1]), Vec4(rows[2])}};
  const InstanceTransform normal_transform = transform.compute_normal_transform();
  const auto load_or_zero = [](std::span<const vec3> values, size_t first) HWY_ATTR {
    const auto [x, y, z] = values.empty() ? splat(vec3(0)) : load(values.subspan(first));
    return Vec3(x, y, z);
  };
  raster::PackedVertex* packed = vertices.packed.get();
  for (size_t first = begin; first < end; first += lane_count) {
    const Vec3 p = transform.transform_point(load_or_zero(vertices.positions, first));
    const Vec3 n = normal_transform.transform_vector(load_or_zero(vertices.normals, first));
    store_records({p.x[0], p.y[0], p.z[0], splat(0)},
                  [&](size_t lane) { return &packed[first + lane].position.x; });
    store_records({splat(0), n.x[0], n.y[0], n.z[0]},
                  [&](size_t lane) { return &packed[first + lane].texcoords.y; });
  }
  const std::span texcoords = batch.mesh->get_texcoords(0);
  for (size_t index = begin; index < std::min(end, texcoords.size()); ++index) {
    packed[index].texcoords = texcoords[index];
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(pack_vertex_range);

void raster::pack_vertices(BatchVertices& vertices) {
  const size_t count = vertices.positions.size();
  parallel_for_range(round_up(count, max_lane_count) / max_lane_count, 4096,
                     [&](size_t begin, size_t end) {
                       HWY_DYNAMIC_DISPATCH(pack_vertex_range)(
                           vertices, begin * max_lane_count, std::min(end * max_lane_count, count));
                     });
}

}  // namespace animate
#endif
