#include "core/evaluation/animated_bounds.hpp"

#include <algorithm>
#include <map>

#include "core/base/parallel.hpp"
#include "core/evaluation/evaluate_scene.hpp"
#include "core/evaluation/kdop.hpp"

namespace animate {
namespace {

constexpr int max_sampled_frame_count = 600;

KDop26 compute_kdop(std::span<const vec3> positions, std::span<const int> vertices) {
  KDop26 kdop;
  if (vertices.size() == positions.size()) {
    kdop.expand(positions);
  } else {
    kdop.expand(vertices | std::views::transform([&](int vertex) { return positions[vertex]; }) |
                std::ranges::to<std::vector>());
  }
  return kdop;
}

// Files contain unreferenced vertices. A mesh without elements may still be drawn as particles.
std::vector<int> find_referenced_vertices(const Mesh& mesh) {
  std::vector<char> is_referenced(mesh.positions.size());
  const auto mark = [&](auto indices) {
    for (const int vertex : indices) is_referenced[vertex] = 1;
  };
  for_each_face(mesh, mark);
  for (const ivec2& line : mesh.lines) mark(std::span(&line[0], 2));
  for (const ivec4& segment : mesh.bezier_segments) mark(std::span(&segment[0], 4));
  mark(std::span(mesh.points));
  const bool has_elements = std::ranges::contains(is_referenced, 1);
  std::vector<int> vertices;
  for (int vertex = 0; vertex < std::ssize(is_referenced); ++vertex) {
    if (!has_elements || is_referenced[vertex] != 0) vertices.push_back(vertex);
  }
  return vertices;
}

bool is_quad_surface(const SceneObject& object) {
  return !object.source_mesh_index && object.collider &&
         std::holds_alternative<QuadShape>(*object.collider);
}

class FrameBoundsSampler {
 public:
  explicit FrameBoundsSampler(const Scene& scene)
      : scene_(scene), skips_quads_(!std::ranges::all_of(scene.objects, is_quad_surface)) {
    for (const SceneObject& object : scene.objects) {
      const Mesh* mesh = object.mesh.get();
      if (!vertices_.contains(mesh)) vertices_[mesh] = find_referenced_vertices(*mesh);
      if (object.is_deformable() || rigid_kdops_.contains(mesh)) continue;
      rigid_kdops_[mesh] = compute_kdop(mesh->positions, vertices_[mesh]);
    }
  }

  KDop26 compute_frame_kdop(SimulationState state, bool skips_bodies) const {
    const EvaluatedScene frame =
        evaluate_scene(scene_, std::move(state), EvaluationMode::render_positions);
    KDop26 world;
    std::vector<vec3> points;
    for (const auto [object, evaluated] : std::views::zip(scene_.objects, frame.objects)) {
      if ((skips_quads_ && is_quad_surface(object)) || (skips_bodies && object.body)) continue;
      if (!evaluated.is_visible) continue;
      const auto add_points = [&](const KDop26& local) {
        for (const vec3 point : local.get_points()) {
          add_sphere(transform_point(evaluated.object_to_world, point), object.particle_radius,
                     points);
        }
        world.expand(points);
        points.clear();
      };
      object.is_deformable() ? add_points(compute_deformed_kdop(frame, object, evaluated))
                             : add_points(rigid_kdops_.at(object.mesh.get()));
    }
    return world;
  }

 private:
  static void add_sphere(vec3 center, float radius, std::vector<vec3>& points) {
    points.push_back(center);
    for (int side = 0; side < 6 && radius > 0; ++side) {
      points.push_back(center + mat3(side % 2 == 0 ? radius : -radius)[side / 2]);
    }
  }

  KDop26 compute_deformed_kdop(const EvaluatedScene& frame, const SceneObject& object,
                               const EvaluatedObject& evaluated) const {
    const std::span positions = evaluated.get_local_positions();
    KDop26 kdop = evaluated.mesh == object.mesh
                      ? compute_kdop(positions, vertices_.at(object.mesh.get()))
                      : compute_kdop(positions, find_referenced_vertices(*evaluated.mesh));
    // A skeleton without a mesh is drawn as its joints.
    if (object.mesh->positions.empty() && object.skin_binding) {
      for (const int offset : object.skin_binding->joint_node_offsets) {
        kdop.expand(std::array{vec3(frame.node_matrices[object.node_index + offset][3])});
      }
    }
    return kdop;
  }

  const Scene& scene_;
  bool skips_quads_;
  std::map<const Mesh*, std::vector<int>> vertices_;
  std::map<const Mesh*, KDop26> rigid_kdops_;
};

// Evenly spaced, with the first and the last.
std::vector<int> select_sampled_frames(int frame_count) {
  const int sample_count = std::min(frame_count, max_sampled_frame_count);
  std::vector<int> frames(sample_count);
  for (int sample = 1; sample < sample_count; ++sample) {
    frames[sample] = static_cast<int>(int64_t{sample} * (frame_count - 1) / (sample_count - 1));
  }
  return frames;
}

}  // namespace

std::vector<vec3> sample_extreme_points(const Scene& scene, SimulationCache& simulation,
                                        int window_frame_count) {
  const FrameBoundsSampler sampler(scene);
  const int window = has_simulation(scene) ? window_frame_count : scene.frame_count;
  std::vector<int> frames = select_sampled_frames(window);
  if (!scene.node_channels.empty() || !scene.morph_weight_channels.empty() ||
      std::ranges::any_of(scene.objects, [](const SceneObject& object) {
        return object.skin_binding != nullptr;
      })) {
    frames.append_range(select_sampled_frames(scene.frame_count) |
                        std::views::filter([&](int frame) { return frame >= window; }));
  }
  std::vector<vec3> points;
  for (const auto batch : frames | std::views::chunk(4 * get_thread_count())) {
    std::vector<SimulationState> states;
    for (const int frame : batch) {
      // After the window, the initial particle positions are placeholders.
      states.emplace_back(simulation.record_to_frame(frame < window ? frame : 0)).frame = frame;
    }
    std::vector<KDop26> kdops(states.size());
    parallel_for_tasks(states.size(), [&](size_t i) {
      const bool skips_bodies = states[i].frame >= window;
      kdops[i] = sampler.compute_frame_kdop(std::move(states[i]), skips_bodies);
    });
    for (const KDop26& kdop : kdops) points.append_range(kdop.get_points());
  }
  return points;
}

}  // namespace animate
