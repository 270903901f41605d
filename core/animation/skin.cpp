#include "core/animation/skin.hpp"

#include <algorithm>
#include <ranges>

#include "core/base/parallel.hpp"

namespace animate {
namespace {

constexpr size_t skin_block_size = 16'384;

// Packs the four smallest joint indices, so that vertices with the same joints sort together.
uint64_t make_joint_sort_key(std::span<const JointInfluence> influences) {
  std::array<uint16_t, 4> min_indices{0xFFFF, 0xFFFF, 0xFFFF, 0xFFFF};
  for (const JointInfluence& influence : influences) {
    auto joint_index = static_cast<uint16_t>(influence.joint_index);
    for (uint16_t& min_index : min_indices) {
      if (joint_index < min_index) std::swap(joint_index, min_index);
    }
  }
  uint64_t key = 0;
  for (const uint16_t joint_index : min_indices) key = key << 16 | joint_index;
  return key;
}

// `joint_entry_ends` holds, by joint, one past its last index in `block.joint_indices`, or 0.
void append_batch_weights(const SkinWeights& influences, SkinBatch& batch, SkinBlock& block,
                          std::span<size_t> joint_entry_ends) {
  batch.joint_begin = block.joint_indices.size();
  for (size_t lane = 0; lane < max_lane_count; ++lane) {
    for (const JointInfluence& influence :
         influences.get_vertex_influences(batch.vertex_indices[lane])) {
      size_t& entry_end = joint_entry_ends[influence.joint_index];
      if (entry_end <= batch.joint_begin) {
        block.joint_indices.push_back(influence.joint_index);
        block.weights.resize(block.weights.size() + max_lane_count);
        entry_end = block.joint_indices.size();
      }
      block.weights[(entry_end - 1) * max_lane_count + lane] += influence.weight;
    }
  }
  batch.joint_end = block.joint_indices.size();
}

SkinBlock make_skin_block(const SkinWeights& influences, size_t joint_count, size_t begin,
                          size_t end) {
  std::vector<std::pair<uint64_t, int>> sorted;
  sorted.reserve(end - begin);
  for (size_t vertex = begin; vertex < end; ++vertex) {
    sorted.emplace_back(make_joint_sort_key(influences.get_vertex_influences(vertex)), vertex);
  }
  std::ranges::sort(sorted);
  SkinBlock block;
  std::vector<size_t> joint_entry_ends(joint_count);
  block.batches.reserve(sorted.size() / max_lane_count + 1);
  for (size_t first = 0; first < sorted.size(); first += max_lane_count) {
    SkinBatch& batch = block.batches.emplace_back();
    for (size_t lane = 0; lane < max_lane_count; ++lane) {
      batch.vertex_indices[lane] = sorted[std::min(first + lane, sorted.size() - 1)].second;
    }
    append_batch_weights(influences, batch, block, joint_entry_ends);
  }
  return block;
}

}  // namespace

void SkinWeights::normalize_weights() {
  for (size_t vertex = 0; vertex < get_vertex_count(); ++vertex) {
    double sum = 0;
    for (const JointInfluence& influence : get_vertex_influences(vertex)) sum += influence.weight;
    if (sum == 0) continue;
    for (int i = vertex_offsets[vertex]; i < vertex_offsets[vertex + 1]; ++i) {
      influences[i].weight = static_cast<float>(influences[i].weight / sum);
    }
  }
}

void load_rest_pose(SkinBatch& batch, std::span<const vec3> positions,
                    std::span<const vec3> normals) {
  for (size_t lane = 0; lane < max_lane_count; ++lane) {
    const int vertex = batch.vertex_indices[lane];
    for (int axis = 0; axis < 3; ++axis) {
      batch.rest_pose[axis * max_lane_count + lane] = positions[vertex][axis];
      if (!normals.empty()) {
        batch.rest_pose[(3 + axis) * max_lane_count + lane] = normals[vertex][axis];
      }
    }
  }
}

Skin make_skin(SkinWeights influences, std::span<const vec3> positions,
               std::span<const vec3> normals) {
  Skin skin;
  skin.weights = std::move(influences);
  for (const auto [joint_index, weight] : skin.weights.influences) {
    if (joint_index >= std::ssize(skin.joint_weight_sums)) {
      skin.joint_weight_sums.resize(joint_index + 1);
    }
    skin.joint_weight_sums[joint_index] += weight;
  }
  skin.blocks.resize(round_up(positions.size(), skin_block_size) / skin_block_size);
  parallel_for_tasks(skin.blocks.size(), [&](size_t index) {
    const size_t begin = index * skin_block_size;
    SkinBlock& block = skin.blocks[index];
    block = make_skin_block(skin.weights, skin.joint_weight_sums.size(), begin,
                            std::min(begin + skin_block_size, positions.size()));
    for (SkinBatch& batch : block.batches) load_rest_pose(batch, positions, normals);
  });
  return skin;
}

void skin_tangents(const Skin& skin, std::span<const SkinningMatrices> palette,
                   std::span<vec4> tangents) {
  parallel_for_range(tangents.size(), skin_block_size, [&](size_t begin, size_t end) {
    for (size_t vertex = begin; vertex < end; ++vertex) {
      mat3 blended(0);
      for (const auto [joint_index, weight] : skin.weights.get_vertex_influences(vertex)) {
        blended += mat3(palette[joint_index].position_matrix) * weight;
      }
      vec4& tangent = tangents[vertex];
      tangent = vec4(normalize_or_zero(blended * vec3(tangent)),
                     determinant(blended) < 0 ? -tangent.w : tangent.w);
    }
  });
}

bool is_skin_mirrored(const Skin& skin, std::span<const SkinningMatrices> palette) {
  double signed_weight = 0;
  for (const auto [weight, joint] : std::views::zip(skin.joint_weight_sums, palette)) {
    signed_weight += weight * glm::sign(determinant(mat3(joint.position_matrix)));
  }
  return signed_weight < 0;
}

}  // namespace animate
