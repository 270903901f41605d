#include "core/animation/skin.hpp"
#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/animation/skin_kernel.cpp"
#include <hwy/foreach_target.h>

#include "core/base/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace animate::HWY_NAMESPACE {

HWY_INLINE void scatter_vectors(const SimdVec3& values, const int* vertex_indices,
                                std::span<vec3> target) {
  std::array<vec3, lane_count> points;
  store(values, points);
  for (size_t lane = 0; lane < lane_count; ++lane) target[vertex_indices[lane]] = points[lane];
}

HWY_INLINE SimdVec3 skin_positions(const SkinBlock& block, const SkinBatch& batch, size_t lane,
                                   std::span<const SkinningMatrices> palette) {
  const SimdVec3 rest_pose = load(&batch.rest_pose[lane], max_lane_count);
  SimdVec3 sum = splat(vec3(0));
  for (size_t entry = batch.joint_begin; entry < batch.joint_end; ++entry) {
    const mat4& matrix = palette[block.joint_indices[entry]].position_matrix;
    const SimdVec3 skinned_position{dot_row_point(matrix, 0, rest_pose),
                                    dot_row_point(matrix, 1, rest_pose),
                                    dot_row_point(matrix, 2, rest_pose)};
    sum = sum + skinned_position * load(&block.weights[entry * max_lane_count + lane]);
  }
  return sum;
}

HWY_INLINE SimdVec3 skin_normals(const SkinBlock& block, const SkinBatch& batch, size_t lane,
                                 std::span<const SkinningMatrices> palette) {
  const SimdVec3 rest_pose = load(&batch.rest_pose[3 * max_lane_count + lane], max_lane_count);
  SimdVec3 sum = splat(vec3(0));
  for (size_t entry = batch.joint_begin; entry < batch.joint_end; ++entry) {
    const mat3& matrix = palette[block.joint_indices[entry]].normal_matrix;
    const SimdVec3 skinned_normal{dot_row_vector(matrix, 0, rest_pose),
                                  dot_row_vector(matrix, 1, rest_pose),
                                  dot_row_vector(matrix, 2, rest_pose)};
    const SimdFloat normal_length = hn::Max(length(skinned_normal), splat(1e-30F));
    sum = sum +
          skinned_normal * (load(&block.weights[entry * max_lane_count + lane]) / normal_length);
  }
  return normalize_or_zero(sum);
}

void skin_batch(const SkinBlock& block, const SkinBatch& batch,
                std::span<const SkinningMatrices> palette, std::span<vec3> positions,
                std::span<vec3> normals) {
  for (size_t lane = 0; lane < max_lane_count; lane += lane_count) {
    const int* vertex_indices = &batch.vertex_indices[lane];
    scatter_vectors(skin_positions(block, batch, lane, palette), vertex_indices, positions);
    if (!normals.empty()) {
      scatter_vectors(skin_normals(block, batch, lane, palette), vertex_indices, normals);
    }
  }
}

}  // namespace animate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace animate {

HWY_EXPORT(skin_batch);

void skin_vertices(const Skin& skin, std::span<const SkinningMatrices> palette,
                   std::span<vec3> positions, std::span<vec3> normals, bool in_place) {
  parallel_for_range(skin.blocks.size(), 1, [&](size_t begin, size_t end) {
    for (const SkinBlock& block : std::span(skin.blocks).subspan(begin, end - begin)) {
      for (const SkinBatch& source_batch : block.batches) {
        const auto kernel = HWY_DYNAMIC_DISPATCH(skin_batch);
        if (in_place) {
          SkinBatch batch = source_batch;
          load_rest_pose(batch, positions, normals);
          kernel(block, batch, palette, positions, normals);
        } else {
          kernel(block, source_batch, palette, positions, normals);
        }
      }
    }
  });
}

}  // namespace animate
#endif
