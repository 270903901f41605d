#include "core/evaluation/visibility.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/evaluation/frame_window.hpp"
#include "core/evaluation/view_volume.hpp"

namespace animate {
namespace {

// The first test that a primitive fails, in the order of the tests. The maximum over a scene names
// the cause for the geometry that comes closest to being seen.
enum class Visibility : uint8_t {
  hidden,
  behind_camera,
  outside_view,
  before_near_plane,
  beyond_far_plane,
  below_sample_size,
  back_facing,
  transparent,
  background_color,
  visible
};

std::string describe_visibility(Visibility visibility, const PreparedScene& scene) {
  const Camera& camera = scene.cameras[scene.camera_index];
  switch (visibility) {
    case Visibility::hidden:
      return "KHR_node_visibility hides all geometry";
    case Visibility::behind_camera:
      return R"(all geometry is behind the camera, which looks along its -z axis; )"
             R"("lookat_camera" looks from "from" toward "to")";
    case Visibility::outside_view:
      return "all geometry is outside the camera's field of view";
    case Visibility::before_near_plane:
      return std::format(
          R"(the geometry in view is nearer than the near plane at {} ("dist" or "znear"))",
          camera.near_plane);
    case Visibility::beyond_far_plane:
      return std::format(R"(the geometry in view is beyond the far plane at {} ("zfar"))",
                         camera.far_plane);
    case Visibility::below_sample_size:
      return "the geometry in view covers no pixel: it is too small, degenerate or seen edge-on";
    case Visibility::back_facing:
      return R"(the camera sees only the back of single-sided faces; add "two_sided": true)";
    case Visibility::transparent:
      return "the geometry in view is fully transparent";
    default:
      return scene.lights.empty()
                 ? R"(with no lights, everything has the background's color; add "lights": "auto")"
                 : "everything has the background's color";
  }
}

// Of Blinn-Phong materials, which the studio does not illuminate.
bool has_light(const Scene& scene) {
  return scene.has_environment_file() || !scene.light_channels.empty() ||
         std::ranges::any_of(scene.lights, [](const Light& light) {
           return light.intensity * light.color != vec3(0);
         });
}

// Of the faces that have `material`. It is `visible` wherever only shading could tell.
Visibility classify_material(const Scene& scene, const Mesh& mesh, const Material& material) {
  const MaterialParams& params = material.params;
  const float alpha = material.base_color.a;
  if ((params.alpha_mode == AlphaMode::blend && alpha <= 0) ||
      (params.alpha_mode == AlphaMode::mask && alpha < params.alpha_cutoff)) {
    return Visibility::transparent;
  }
  const bool is_unlit = params.unlit || mesh.normal_mode == NormalMode::unlit;
  const auto has_image = [](const Texture& texture) { return texture.image != nullptr; };
  if (scene.render_settings.transparent || params.shading_model != ShadingModel::blinn_phong ||
      !mesh.colors.empty() || std::ranges::any_of(params.textures, has_image)) {
    return Visibility::visible;
  }
  const vec3 base_color = material.base_color;
  const bool reflects_light = base_color != vec3(0) || params.specular != vec3(0);
  if (is_unlit ? params.emission != vec3(0) : reflects_light && has_light(scene)) {
    return Visibility::visible;
  }
  const auto quantize = [](vec3 color) { return round(clamp(color, 0.F, 1.F) * 255.F); };
  const vec3 color = is_unlit ? base_color : base_color * scene.ambient + params.emission;
  return quantize(color) == quantize(scene.background) ? Visibility::background_color
                                                       : Visibility::visible;
}

class FrameClassifier {
 public:
  FrameClassifier(const PreparedScene& scene, const EvaluatedScene& frame)
      : scene_(scene), frame_(frame), view_(evaluate_camera(scene, frame)), volume_(view_) {}

  Visibility classify_frame() const {
    if (scene_.ground_plane &&
        classify_depths(volume_.compute_polygon_depths(
            compute_ground_corners(*scene_.ground_plane))) == Visibility::visible) {
      return Visibility::visible;
    }
    Visibility result = Visibility::hidden;
    for (size_t index = 0; index < scene_.objects.size() && result != Visibility::visible;
         ++index) {
      result = std::max(result, classify_object(index));
    }
    return result;
  }

 private:
  Visibility classify_depths(const DepthRange& depths) const {
    if (depths.empty()) return Visibility::outside_view;
    if (depths.max < 0) return Visibility::behind_camera;
    if (depths.max < view_.near_plane) return Visibility::before_near_plane;
    return depths.min > view_.far_plane ? Visibility::beyond_far_plane : Visibility::visible;
  }

  Visibility classify_object(size_t index) const {
    const SceneObject& object = scene_.objects[index];
    if (!frame_.objects[index].is_visible) return Visibility::hidden;
    const Aabb bounds = compute_object_bounds(frame_, index, *scene_.mesh_bounds);
    if (bounds.empty()) return Visibility::behind_camera;
    const float radius = compute_sphere_radius(scene_, object, view_);
    const Visibility of_bounds = classify_depths(volume_.compute_box_depths(bounds, radius));
    if (of_bounds != Visibility::visible) {
      return volume_.compute_depth(bounds.center()) < 0 ? Visibility::behind_camera : of_bounds;
    }
    Visibility result = Visibility::behind_camera;
    has_matching_primitive(frame_, index, [&](const Primitive& primitive) {
      result = std::max(result, primitive.is_sphere ? classify_depths(volume_.compute_sphere_depths(
                                                          primitive.vertices[0], radius))
                                                    : classify_polygon(index, primitive));
      return result == Visibility::visible;
    });
    return result;
  }

  Visibility classify_polygon(size_t index, const Primitive& primitive) const {
    const std::span vertices = primitive.vertices;
    const Visibility of_depths = classify_depths(volume_.compute_polygon_depths(vertices));
    if (of_depths != Visibility::visible || vertices.size() < 3 ||
        scene_.render_settings.wireframe) {
      return of_depths;
    }
    const dvec3 corner = vertices[0];
    const dvec3 normal = cross(dvec3(vertices[1]) - corner, dvec3(vertices[2]) - corner);
    const glm::dvec4 eye = view_.eye_position;
    const double facing = dot(normal, dvec3(eye) - corner * eye.w);
    if (facing == 0 || !may_cover_sample(vertices)) return Visibility::below_sample_size;

    const EvaluatedObject& evaluated = frame_.objects[index];
    const Material& material =
        frame_.get_material(scene_.objects[index].material_indices[primitive.material_slot]);
    if (material.params.back_face_mode == BackFaceMode::cull && !scene_.render_settings.two_sided &&
        (facing < 0) != evaluated.has_flipped_winding) {
      return Visibility::back_facing;
    }
    return classify_material(scene_, *evaluated.mesh, material);
  }

  // Whether the triangle's bounding rectangle contains the center of a sample.
  bool may_cover_sample(std::span<const vec3> vertices) const {
    const glm::dvec2 size = scene_.image_size * scene_.supersampling_factor;
    glm::dvec2 low = size;
    glm::dvec2 high(0);
    for (const glm::dvec4& vertex : volume_.clip_polygon(vertices)) {
      if (vertex.w <= 0) return true;
      const glm::dvec2 position = (glm::dvec2(vertex) / vertex.w + 1.0) / 2.0 * size - 0.5;
      low = min(low, position);
      high = max(high, position);
    }
    constexpr double subpixel_tolerance = 1.0 / 16;
    return all(lessThanEqual(ceil(low - subpixel_tolerance), high + subpixel_tolerance));
  }

  const PreparedScene& scene_;
  const EvaluatedScene& frame_;
  CameraView view_;
  ViewVolume volume_;
};

void check_geometry_exists(const Scene& scene) {
  const auto is_drawn = [&](const SceneObject& object) {
    return has_drawn_geometry(scene, object);
  };
  if (std::ranges::any_of(scene.objects, is_drawn)) return;
  throw InputError(scene.file, "nothing is visible",
                   scene.objects.empty()
                       ? R"(the scene has no "meshes" or "surfaces" with geometry)"
                       : R"(no mesh has a "triangle", "quad", "line", "point" or "spline", )"
                         R"(or vertices with a "particle_radius")");
}

bool is_time_invariant(const PreparedScene& scene) {
  return has_static_camera(scene) && scene.node_channels.empty() &&
         scene.material_channels.empty() &&
         std::ranges::none_of(scene.objects, &SceneObject::is_deformable);
}

}  // namespace

void check_visibility(const PreparedScene& scene) {
  if (has_debug_geometry(scene) &&
      (!scene.objects.empty() || scene.render_settings.debug_draw.axes)) {
    return;
  }
  if (scene.environment && scene.environment->is_visible) return;
  check_geometry_exists(scene);
  const int frame_count = is_time_invariant(scene) ? 1 : scene.frame_count;
  const int window = std::min(frame_count, compute_frame_window(scene));
  Visibility result = Visibility::hidden;
  for (int index = 0; index < window; ++index) {
    const EvaluatedScene frame =
        evaluate_scene(scene, scene.simulation->record_to_frame(index), EvaluationMode::render);
    result = std::max(result, FrameClassifier(scene, frame).classify_frame());
    if (result == Visibility::visible) return;
  }
  if (window < frame_count) return;
  throw InputError(scene.file, "nothing is visible", describe_visibility(result, scene));
}

}  // namespace animate
