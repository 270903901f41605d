#include "core/io/scene_json/skin_json.hpp"

#include <set>
#include <utility>

#include "core/animation/auto_weights.hpp"
#include "core/base/exact_math.hpp"
#include "core/base/strings.hpp"
#include "core/io/course_formats/skel.hpp"
#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/keyframe_reader.hpp"

namespace animate {
namespace {

struct Skeleton {
  std::vector<Node> joints;
  std::vector<std::string_view> names;  // one per joint
};

// A split vertex gets its source's weights. One without weights follows `default_joint`, if given.
SkinWeights extend_weights_to_split_vertices(const SkinWeights& source, const Mesh& mesh,
                                             std::optional<int> default_joint) {
  SkinWeights weights;
  weights.influences.reserve(source.influences.size());
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    const auto influences = source.get_vertex_influences(
        vertex < source.get_vertex_count() ? vertex : mesh.position_remap[vertex]);
    weights.influences.append_range(influences);
    if (influences.empty() && default_joint) weights.add_influence(*default_joint, 1);
    weights.end_vertex();
  }
  return weights;
}

std::vector<std::vector<mat4>> read_baked_matrices(const JsonValue& array) {
  std::vector<std::vector<mat4>> frames;
  for (const JsonValue& frame : array.get_elements()) {
    std::vector<mat4>& matrices = frames.emplace_back(read_array<mat4>(frame));
    frame.with_error_location(
        [&] { limits::max_joint_count.check_value(static_cast<double>(matrices.size())); });
    check_min_length(frame, matrices.size(), std::max<size_t>(1, frames[0].size()), "bone");
    for (mat4& matrix : matrices) matrix = transpose(matrix);
  }
  if (frames.empty()) array.throw_error("needs at least one pose");
  return frames;
}

int find_joint(const JsonValue& selector, const Skeleton& skeleton, int min_index) {
  const std::span names = skeleton.names;
  if (!selector.is_string()) {
    const int index = selector.as_int(min_index, -1);
    if (index >= std::ssize(names)) {
      selector.throw_error(
          std::format("index {} is out of range: there are {} joints", index, names.size()));
    }
    return index;
  }
  const auto found = std::ranges::find(names, selector.as_string());
  if (found != names.end()) return static_cast<int>(found - names.begin());
  const std::string_view closest = find_closest_match(selector.as_string(), names);
  selector.throw_error(std::format(
      "no joint is named \"{}\"; {}", selector.as_string(),
      closest.empty() ? "use an index" : std::format("the nearest is \"{}\"", closest)));
}

Skeleton read_joints(const JsonValue& array, LoadContext& context) {
  const std::vector<JsonValue> entries = array.get_elements();
  if (entries.empty()) array.throw_error("needs at least one joint");
  array.with_error_location(
      [&] { limits::max_joint_count.check_value(static_cast<double>(entries.size())); });
  Skeleton skeleton;
  for (const JsonValue& entry : entries) {
    context.warn_unknown_keys(entry, "joint");
    skeleton.names.push_back(entry["name"] ? entry["name"].as_string() : "");
    skeleton.joints.push_back({.translation = read_vec3(entry["offset"], vec3(0))});
  }
  for (const auto [entry, joint] : std::views::zip(entries, skeleton.joints)) {
    const int parent = find_joint(entry["parent"], skeleton, -1);
    if (parent >= 0) joint.parent_index = parent;
  }
  array.with_error_location([&] { sort_nodes_topologically(skeleton.joints); });
  return skeleton;
}

Skeleton read_skeleton_file(const JsonValue& name, LoadContext& context) {
  const Path file = resolve_path(name);
  const std::string text = name.with_error_location([&] { return context.read_text(file); });
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos || !std::string_view("{[/").contains(text[start])) {
    Skeleton skeleton{name.with_error_location([&] { return parse_skel(file, text); })};
    skeleton.names.resize(skeleton.joints.size());
    return skeleton;
  }
  const JsonValue root(context.store_document(parse_json(file, text)));
  return read_joints(root.is_object() ? root.get_required_member("joints") : root, context);
}

void read_joint_tracks(const JsonValue& json, const Skeleton& skeleton, LoadContext& context,
                       SceneGraph& graph) {
  const RotationOrder order = read_rotation_order(json["rotation_order"], default_rotation_order);
  std::set<std::pair<int, std::string_view>> animated_properties;
  for (const JsonValue& entry : json["tracks"].get_elements()) {
    context.warn_unknown_keys(entry, "joint_track");
    const int node_index =
        graph.root_indices.back() + 1 + find_joint(entry.get_required_member("joint"), skeleton, 0);
    Node& joint = graph.nodes[node_index];
    const KeyframeReader keyframes(entry);
    const auto add_track = [&](std::string_view key, float* (*get_property)(Node&), Track track) {
      if (!add_channel(graph.node_channels, node_index, get_property, std::move(track))) return;
      if (animated_properties.emplace(node_index, key).second) return;
      entry[key].throw_error("an earlier track already sets this for the same joint");
    };
    add_track(
        "rotation", [](Node& node) { return &node.euler_angles.x; },
        keyframes.read_vec3_track("rotation"));
    if (entry["rotation"]) joint.euler_order = keyframes.read_rotation_order(order);
    add_track("scale", [](Node& node) { return &node.scale.x; }, keyframes.read_scale_track());
    add_track(
        "translation", [](Node& node) { return &node.translation.x; },
        keyframes.read_vec3_track("translation", joint.translation));
  }
}

SkinWeights read_weight_rows(const JsonValue& array, size_t joint_count, size_t vertex_count) {
  const std::vector<JsonValue> rows = array.get_elements();
  check_min_length(array, rows.size(), vertex_count, "vertex");
  SkinWeights weights;
  std::vector<float> scratch;
  for (const JsonValue& row : std::span(rows).first(vertex_count)) {
    const auto pairs = read_float_tuples(row, 2, scratch);
    for (size_t i = 0; i < pairs.size(); i += 2) {
      if (pairs[i + 1] < 0) row.throw_element_error(i + 1, "a weight must not be negative");
      weights.add_influence(read_index(row, pairs, i, 0, joint_count, "joints"), pairs[i + 1]);
    }
    weights.end_vertex();
  }
  return weights;
}

SkinWeights read_skeleton_weights(const JsonValue& json, std::span<const Node> joints,
                                  std::span<const mat4> bind_pose, std::span<const vec3> positions,
                                  LoadContext& context) {
  if (const JsonValue name = json["attach"]) {
    const Path file = resolve_path(name);
    return parse_attach(file, name.with_error_location([&] { return context.read_text(file); }),
                        joints.size(), positions.size());
  }
  if (json["weights"]) return read_weight_rows(json["weights"], joints.size(), positions.size());
  return compute_proximity_weights(joints, bind_pose, positions);
}

// Steps of the golden angle separate the hues of adjacent joints.
vec3 compute_joint_hue(size_t joint) {
  const vec3 phase = 2.4F * static_cast<float>(joint) + vec3(0, 2.1F, 4.2F);
  return 0.6F + 0.4F * vec3(exact::cos(phase.x), exact::cos(phase.y), exact::cos(phase.z));
}

void color_by_weights(const SkinWeights& weights, Mesh& mesh) {
  std::vector<vec3> hues;
  mesh.colors.assign(mesh.positions.size(), vec4(0));
  for (size_t vertex = 0; vertex < mesh.colors.size(); ++vertex) {
    for (const auto [joint, weight] : weights.get_vertex_influences(vertex)) {
      while (std::cmp_less_equal(hues.size(), joint)) {
        hues.push_back(compute_joint_hue(hues.size()));
      }
      mesh.colors[vertex] += vec4(hues[joint], 1) * weight;
    }
  }
}

}  // namespace

std::shared_ptr<const SkinBinding> read_baked_skinning(const JsonValue& json, LoadContext& context,
                                                       Mesh& mesh) {
  context.warn_unknown_keys(json, "skinning");
  const size_t vertex_count = mesh.get_source_vertex_count();
  replace_attribute(read_array<vec3>(json["rest_pos"], vertex_count, "vertex"), mesh,
                    mesh.positions);
  replace_attribute(read_array<vec3>(json["rest_norm"], vertex_count, "vertex"), mesh,
                    mesh.normals);
  SkinBinding binding;
  binding.baked_joint_matrices = read_baked_matrices(json.get_required_member("bone_xforms"));
  const std::vector<vec4> slot_weights =
      read_array<vec4>(json.get_required_member("bone_weights"), vertex_count, "vertex");
  const JsonValue joint_array = json.get_required_member("bone_ids");
  std::vector<float> scratch;
  const auto joints = read_float_tuples(joint_array, 4, scratch);
  check_min_length(joint_array, joints.size() / 4, vertex_count, "vertex");
  SkinWeights weights;
  for (size_t vertex = 0; vertex < vertex_count; ++vertex) {
    for (int slot = 0; slot < 4; ++slot) {
      const int joint = read_index(joint_array, joints, 4 * vertex + slot, -1,
                                   binding.get_joint_count(), "bones");
      if (joint >= 0) weights.add_influence(joint, slot_weights[vertex][slot]);
    }
    weights.end_vertex();
  }
  binding.skin = make_skin(extend_weights_to_split_vertices(weights, mesh, std::nullopt),
                           mesh.positions, mesh.normals);
  return std::make_shared<SkinBinding>(std::move(binding));
}

std::shared_ptr<const SkinBinding> read_skeleton(const JsonValue& json, LoadContext& context,
                                                 Mesh& mesh, SceneGraph& graph) {
  context.warn_unknown_keys(json, "skeleton");
  if (!json["file"] == !json["joints"]) json.throw_error(R"(needs either "file" or "joints")");
  Skeleton skeleton = json["file"] ? read_skeleton_file(json["file"], context)
                                   : read_joints(json["joints"], context);
  for (Node& joint : skeleton.joints) joint.is_skin_joint = true;
  add_descendant_nodes(graph, skeleton.joints);
  read_joint_tracks(json, skeleton, context, graph);

  const std::vector<mat4> bind_pose = compute_model_matrices(skeleton.joints);
  SkinWeights weights = read_skeleton_weights(
      json, skeleton.joints, bind_pose,
      std::span(mesh.positions).first(mesh.get_source_vertex_count()), context);
  weights.normalize_weights();
  weights =
      extend_weights_to_split_vertices(weights, mesh, sort_nodes_topologically(skeleton.joints)[0]);
  if (json["show_weights"].as_bool()) color_by_weights(weights, mesh);

  SkinBinding binding{.skin = make_skin(std::move(weights), mesh.positions, mesh.normals)};
  for (const auto [joint, matrix] : std::views::enumerate(bind_pose)) {
    binding.joint_node_offsets.push_back(static_cast<int>(joint) + 1);
    binding.inverse_bind_matrices.push_back(inverse(matrix));
  }
  return std::make_shared<SkinBinding>(std::move(binding));
}

}  // namespace animate
