#pragma once

#include <array>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/simd.hpp"

namespace animate {

struct JointInfluence {
  int joint_index = 0;
  float weight = 0;
};

// Joint influences in compressed sparse row form, with any number per vertex.
struct SkinWeights {
  // Not an aggregate: GCC 16 destroys a nested aggregate's default-initialized members twice when a
  // later initializer of the enclosing aggregate throws.
  SkinWeights() = default;

  std::vector<JointInfluence> influences;
  std::vector<int> vertex_offsets{0};  // get_vertex_count() + 1 offsets into `influences`

  size_t get_vertex_count() const { return vertex_offsets.size() - 1; }
  std::span<const JointInfluence> get_vertex_influences(size_t vertex) const {
    return std::span(influences)
        .subspan(vertex_offsets[vertex], vertex_offsets[vertex + 1] - vertex_offsets[vertex]);
  }
  // Appends to the current vertex, which end_vertex() completes. Zero weights are omitted.
  void add_influence(int joint_index, float weight) {
    if (weight != 0) influences.push_back({joint_index, weight});
  }
  void end_vertex() { vertex_offsets.push_back(static_cast<int>(influences.size())); }
  // Scales each vertex's weights to sum to 1.
  void normalize_weights();
};

// One joint's entry in the matrix palette.
struct SkinningMatrices {
  mat4 position_matrix{1};
  mat3 normal_matrix{1};
};

// One SIMD batch of vertices with similar joints, so that each matrix is loaded once.
struct alignas(64) SkinBatch {
  std::array<float, 6 * max_lane_count> rest_pose{};  // SoA: position xyz, then normal xyz
  std::array<int, max_lane_count> vertex_indices{};
  size_t joint_begin = 0;
  size_t joint_end = 0;
};

// A range of consecutive vertices: one thread's cache-sized task.
struct SkinBlock {
  std::vector<SkinBatch> batches;
  std::vector<int> joint_indices;
  AlignedFloats weights;  // max_lane_count per element of `joint_indices`
};

struct Skin {
  Skin() = default;  // not an aggregate, for the same reason as SkinWeights

  SkinWeights weights;
  std::vector<SkinBlock> blocks;
  std::vector<double> joint_weight_sums;  // over all vertices, up to the last joint that has any
};

// `normals` may be empty.
Skin make_skin(SkinWeights influences, std::span<const vec3> positions,
               std::span<const vec3> normals);

// Linear blend skinning: position = sum(w * M * p) and normal = normalize(sum(w * normalize(N *
// n))). The input is the rest pose given to make_skin or, with `in_place`, the contents of
// `positions` and `normals`, such as a morphed mesh.
void skin_vertices(const Skin& skin, std::span<const SkinningMatrices> palette,
                   std::span<vec3> positions, std::span<vec3> normals, bool in_place = false);

// Transforms `tangents` in place by the blended position matrices. A reflection flips their
// handedness.
void skin_tangents(const Skin& skin, std::span<const SkinningMatrices> palette,
                   std::span<vec4> tangents);

// Whether the joints with a negative determinant have most of the weight, which reverses the
// winding.
bool is_skin_mirrored(const Skin& skin, std::span<const SkinningMatrices> palette);

// Gathers the batch's vertices into `batch.rest_pose`.
void load_rest_pose(SkinBatch& batch, std::span<const vec3> positions,
                    std::span<const vec3> normals);

}  // namespace animate
