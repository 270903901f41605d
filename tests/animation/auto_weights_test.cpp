#include "core/animation/auto_weights.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <random>

#include "tests/support/catch.hpp"

namespace animate {
namespace {

// The weight of every joint, from the distance to every bone.
std::vector<float> compute_brute_force_weights(std::span<const Node> joints,
                                               std::span<const mat4> bind_pose, dvec3 point) {
  std::vector<double> squared_distances(joints.size(), std::numeric_limits<double>::infinity());
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    const size_t parent = joints[joint].parent_index.value_or(joint);
    const dvec3 start = bind_pose[parent][3];
    const dvec3 bone = dvec3(bind_pose[joint][3]) - start;
    const double t = bone == dvec3(0) ? 0 : dot(point - start, bone) / dot(bone, bone);
    const dvec3 offset = point - start - bone * std::clamp(t, 0.0, 1.0);
    squared_distances[parent] = std::min(squared_distances[parent], dot(offset, offset));
  }
  const double minimum = std::ranges::min(squared_distances);
  std::vector<float> weights;
  weights.reserve(joints.size());
  for (const double squared_distance : squared_distances) {
    const double ratio = squared_distance == minimum ? 1 : std::sqrt(squared_distance / minimum);
    const double falloff = std::max(0.0, 3 - 2 * ratio);
    weights.push_back(static_cast<float>(falloff * falloff));
  }
  return weights;
}

TEST_CASE("compute_proximity_weights equals a brute-force search over the bones") {
  const auto [joint_count, vertex_count] =
      GENERATE(table<size_t, size_t>({{1, 10}, {5, 4200}, {9, 100}, {200, 400}}));
  std::mt19937 random(7);
  // A coarse grid produces ties, bones of zero length and vertices on bones.
  const auto generate_offset = [&] {
    return vec3(random() % 5, random() % 5, random() % 5) * 0.1F - 0.2F;
  };
  std::vector<Node> joints(joint_count);
  std::vector<mat4> bind_pose(joint_count, mat4(1));
  for (size_t joint = 1; joint < joint_count; ++joint) {
    const size_t parent = joint - 1 - random() % std::min<size_t>(joint, 3);
    joints[joint].parent_index = parent;
    bind_pose[joint] = translate(bind_pose[parent], generate_offset());
  }
  std::vector<vec3> positions(vertex_count);
  for (vec3& position : positions) {
    position = bind_pose[random() % joint_count][3];
    position += generate_offset() * static_cast<float>(random() % 4);
  }

  const SkinWeights weights = compute_proximity_weights(joints, bind_pose, positions);
  REQUIRE(weights.get_vertex_count() == vertex_count);
  size_t mismatch_count = 0;
  for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
    std::vector<float> actual(joint_count);
    for (const auto [joint, weight] : weights.get_vertex_influences(vertex)) {
      actual[joint] += weight;
    }
    if (actual != compute_brute_force_weights(joints, bind_pose, positions[vertex])) {
      ++mismatch_count;
    }
  }
  CHECK(mismatch_count == 0);
}

}  // namespace
}  // namespace animate
