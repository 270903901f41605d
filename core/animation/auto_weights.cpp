#include "core/animation/auto_weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/parallel.hpp"

namespace animate {
namespace {

struct Bone {
  dvec3 start, end;
  int joint_index = 0;
};

double compute_bone_distance_squared(dvec3 point, const Bone& bone) {
  const dvec3 segment = bone.end - bone.start;
  const double t =
      dot(segment, segment) > 0 ? dot(point - bone.start, segment) / dot(segment, segment) : 0;
  const dvec3 offset = point - bone.start - segment * std::clamp(t, 0.0, 1.0);
  return dot(offset, offset);
}

// The bones that may influence one vertex.
struct BoneCandidates {
  std::vector<std::pair<int, double>> distances;  // joint index and squared distance
  double min_squared_distance = std::numeric_limits<double>::infinity();

  // A weight reaches 0 at 1.5 times the distance to the nearest bone. The excess covers rounding.
  bool is_in_range(double squared_distance) const {
    return squared_distance <= 2.251 * min_squared_distance;
  }
};

// A bounding volume hierarchy with median splits. Node n has the children 2n and 2n + 1.
class BoneHierarchy {
 public:
  explicit BoneHierarchy(std::vector<Bone> bones)
      : bones_(std::move(bones)), boxes_(2 * bones_.size() + 2) {
    build_node(1, bones_);
  }

  void find_candidates(dvec3 point, BoneCandidates& candidates) const {
    search_node(1, bones_, point, candidates);
  }

 private:
  static constexpr size_t max_leaf_size = 4;

  struct Box {
    dvec3 min{std::numeric_limits<double>::infinity()};
    dvec3 max{-std::numeric_limits<double>::infinity()};
  };

  void build_node(size_t node, std::span<Bone> bones) {
    Box& box = boxes_[node];
    for (const Bone& bone : bones) {
      // Exceeds the rounding error of a distance to the bone.
      const double margin = 1e-12 * (length(bone.start) + length(bone.end));
      box = {min(box.min, min(bone.start, bone.end) - margin),
             max(box.max, max(bone.start, bone.end) + margin)};
    }
    if (bones.size() <= max_leaf_size) return;
    const dvec3 size = box.max - box.min;
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const auto median = bones.begin() + std::ssize(bones) / 2;
    std::ranges::nth_element(bones, median, {},
                             [&](const Bone& bone) { return bone.start[axis] + bone.end[axis]; });
    build_node(2 * node, {bones.begin(), median});
    build_node(2 * node + 1, {median, bones.end()});
  }

  void search_node(size_t node, std::span<const Bone> bones, dvec3 point,
                   BoneCandidates& candidates) const {
    if (bones.size() <= max_leaf_size) {
      for (const Bone& bone : bones) {
        const double squared_distance = compute_bone_distance_squared(point, bone);
        if (!candidates.is_in_range(squared_distance)) continue;
        candidates.distances.emplace_back(bone.joint_index, squared_distance);
        candidates.min_squared_distance =
            std::min(candidates.min_squared_distance, squared_distance);
      }
      return;
    }
    const std::array halves{bones.first(bones.size() / 2), bones.subspan(bones.size() / 2)};
    const auto compute_box_distance_squared = [&](const Box& box) {
      const dvec3 offset = point - clamp(point, box.min, box.max);
      return dot(offset, offset);
    };
    const std::array box_distances{compute_box_distance_squared(boxes_[2 * node]),
                                   compute_box_distance_squared(boxes_[2 * node + 1])};
    const size_t nearer_child = box_distances[0] <= box_distances[1] ? 0 : 1;
    for (const size_t child : {nearer_child, 1 - nearer_child}) {
      if (!candidates.is_in_range(box_distances[child])) return;
      search_node(2 * node + child, halves[child], point, candidates);
    }
  }

  std::vector<Bone> bones_;
  std::vector<Box> boxes_;
};

SkinWeights compute_block_weights(const BoneHierarchy& hierarchy, std::span<const vec3> positions) {
  SkinWeights weights;
  BoneCandidates candidates;
  for (const vec3 position : positions) {
    candidates.distances.clear();
    candidates.min_squared_distance = std::numeric_limits<double>::infinity();
    hierarchy.find_candidates(position, candidates);
    std::erase_if(candidates.distances,
                  [&](const auto& entry) { return !candidates.is_in_range(entry.second); });
    std::ranges::sort(candidates.distances);
    int previous_joint_index = -1;
    for (const auto& [joint_index, squared_distance] : candidates.distances) {
      // Only a joint's nearest bone counts.
      if (std::exchange(previous_joint_index, joint_index) == joint_index) continue;
      const double ratio = squared_distance <= candidates.min_squared_distance
                               ? 1
                               : std::sqrt(squared_distance / candidates.min_squared_distance);
      const double falloff = std::max(0.0, 3 - 2 * ratio);
      weights.add_influence(joint_index, static_cast<float>(falloff * falloff));
    }
    weights.end_vertex();
  }
  return weights;
}

}  // namespace

SkinWeights compute_proximity_weights(std::span<const Node> joints, std::span<const mat4> bind_pose,
                                      std::span<const vec3> positions) {
  std::vector<Bone> bones;
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    const size_t driving_joint = joints[joint].parent_index.value_or(joint);
    const Bone bone{bind_pose[driving_joint][3], bind_pose[joint][3],
                    static_cast<int>(driving_joint)};
    if (std::isfinite(distance(bone.start, bone.end))) bones.push_back(bone);
  }
  const BoneHierarchy hierarchy(std::move(bones));

  constexpr size_t block_size = 4096;
  std::vector<SkinWeights> blocks(round_up(positions.size(), block_size) / block_size);
  parallel_for_tasks(blocks.size(), [&](size_t index) {
    const std::span<const vec3> remaining = positions.subspan(index * block_size);
    blocks[index] =
        compute_block_weights(hierarchy, remaining.first(std::min(block_size, remaining.size())));
  });
  SkinWeights weights;
  for (SkinWeights& block : blocks) {
    for (const int offset : std::span(block.vertex_offsets).subspan(1)) {
      weights.vertex_offsets.push_back(static_cast<int>(weights.influences.size()) + offset);
    }
    weights.influences.append_range(std::exchange(block.influences, {}));
  }
  return weights;
}

}  // namespace animate
