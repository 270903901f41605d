#include "core/render/frame_plan.hpp"

#include <atomic>

#include "core/base/exact_math.hpp"
#include "core/render/renderer.hpp"
#include "core/render/resolve.hpp"
#include "core/render/uniform_values.hpp"

namespace animate {
namespace {

using DrawCalls = std::vector<DrawCall>;

constexpr int max_transmission_source_dimension = 2048;

void append_draw_calls(const DrawBatch& batch, const Scene& scene, RenderResources& resources,
                       DrawCalls& calls) {
  const auto& mesh =
      resources.get_indexed_mesh(batch.mesh, batch.is_wireframe, scene.render_settings.diagonal);
  for (const Submesh& submesh : mesh->submeshes) {
    DrawCall& call = calls.emplace_back(&batch, mesh, submesh);
    call.variant = select_material_variant(batch, submesh, call.texcoord_sets);
    call.culls_back_faces =
        get_back_face_mode(batch, call.get_material().params) == BackFaceMode::cull;
  }
}

FramePlan create_plan(const DrawList& draw_list, RenderResources& resources) {
  resources.evict_expired();
  return {.id = generate_unique_id(),
          .scene = draw_list.scene,
          .resources = &resources,
          .uniforms = make_frame_uniforms(draw_list)};
}

void plan_shadows(const DrawList& draw_list, RenderResources& resources, FramePlan& plan) {
  if (draw_list.scene->render_settings.shadows) plan.shadow_maps = fit_shadow_maps(draw_list);
  plan.uniforms.shadow_texel_size = 1.F / static_cast<float>(plan.shadow_maps.fit.size);
  DrawCalls& calls = plan.shadow_pass.draw_calls;
  for (const ShadowCaster& caster : plan.shadow_maps.casters) {
    append_draw_calls(*caster.batch, *plan.scene, resources, calls);
  }
  // Most light passes through glass, and lamps are modeled inside it.
  std::erase_if(calls, [](const DrawCall& call) {
    return call.get_material().params.extensions.transmission >= 0.5F;
  });
  for (DrawCall& call : calls) {
    const bool is_blended = call.variant[alpha_mode_blend];
    call.variant = remove_shading(call.variant);
    call.variant.features[dithered_alpha] = is_blended;
    call.culls_back_faces = false;
  }
}

void plan_lights(const DrawList& draw_list, FramePlan& plan) {
  std::vector<size_t> order = plan.shadow_maps.light_indices;
  for (size_t index = 0; index < draw_list.lights.size(); ++index) {
    if (!std::ranges::contains(plan.shadow_maps.light_indices, index)) order.push_back(index);
  }
  for (const size_t index : order) {
    const LightData& light = draw_list.lights[index];
    plan.lights.push_back({light.position_or_direction, light.intensity, light.spot_scale_offset});
  }
}

// Adds the features that depend on the frame's lights and environment.
void apply_lighting(DrawCalls& calls, RenderResources& resources, FramePlan& plan) {
  ShaderVariant lighting;
  for (const LightUniforms& light : plan.lights) {
    lighting.features.set(light.position_or_direction.w == 0 ? has_directional_lights
                                                             : has_positional_lights);
    if (light.spot_scale_offset != LightData().spot_scale_offset || light.intensity.w != 0) {
      lighting.features.set(has_spot_lights);
    }
  }
  lighting.features[has_cube_shadows] =
      std::ranges::contains(plan.shadow_maps.uniforms, 1.F, &ShadowUniforms::is_cube);
  const std::optional<Environment>& environment = plan.scene->environment;
  for (DrawCall& call : calls) {
    ShaderVariant& variant = call.variant;
    if (!variant[has_lighting] && !variant[shadow_catcher]) continue;
    variant.features |= lighting.features;
    variant.light_count = static_cast<uint16_t>(plan.lights.size());
    variant.shadow_count = static_cast<uint8_t>(plan.shadow_maps.uniforms.size());
    if (!environment || !variant[has_lighting] ||
        (environment->is_studio && !variant[shading_model_pbr])) {
      continue;
    }
    variant.features.set(has_environment);
    if (plan.environment_atlas) continue;
    const PrefilteredEnvironment& prefiltered =
        resources.get_prefiltered_environment(environment->equirectangular);
    plan.environment_atlas = prefiltered.atlas;
    plan.uniforms.environment_size = static_cast<float>(prefiltered.atlas->size.x);
    plan.uniforms.environment_halving_count = static_cast<float>(prefiltered.halving_count);
  }
}

PassKind select_pass(const DrawCall& call) {
  if (call.variant[environment_background]) return PassKind::background;
  if (call.variant[shadow_catcher]) return PassKind::blended;
  if (call.batch->is_overlay) return PassKind::overlay;
  return call.variant[alpha_mode_blend] ? PassKind::depth_sorted : PassKind::opaque;
}

// Distributes `calls` over the passes, which run in the order of PassKind.
void add_passes(DrawCalls calls, ViewPlan& view) {
  view.passes.resize(std::to_underlying(PassKind::overlay) + 1);
  for (DrawCall& call : calls) {
    call.variant.features[has_radiance_target] = view.targets.has_radiance;
    call.variant.features[has_display_target] = view.targets.has_display;
    const PassKind kind = select_pass(call);
    RenderPass& pass = view.passes[std::to_underlying(kind)];
    pass.kind = kind;
    pass.draw_calls.push_back(std::move(call));
  }
  std::erase_if(view.passes, [](const RenderPass& pass) { return pass.draw_calls.empty(); });
}

void plan_transmission_source(DrawCalls calls, FramePlan& plan) {
  std::erase_if(calls, [](const DrawCall& call) {
    return call.variant[has_transmission] || call.batch->is_overlay;
  });
  const Scene& scene = *plan.scene;
  ViewPlan& view = plan.transmission_source.emplace(scene.image_size, scene.supersampling_factor,
                                                    TargetSet{.has_radiance = true});
  const auto get_max_dimension = [&] {
    return std::max(view.image_size.x, view.image_size.y) * view.supersampling_factor;
  };
  while (get_max_dimension() > max_transmission_source_dimension) {
    if (view.supersampling_factor == 1) view.image_size = (view.image_size + 1) / 2;
    view.supersampling_factor = std::max(1, view.supersampling_factor - 1);
  }
  if (!scene.render_settings.transparent) {
    view.clear_radiance =
        vec4(convert_display_color_to_radiance(scene.background, plan.uniforms), 1);
  }
  plan.uniforms.matte_radiance = convert_display_color_to_radiance(vec3(0.5F), plan.uniforms);
  plan.uniforms.transmission_lod_bias =
      static_cast<float>(exact::log2(get_max_dimension() / 1024.0));
  add_passes(std::move(calls), view);
}

}  // namespace

uint64_t generate_unique_id() {
  static std::atomic<uint64_t> id_count = 0;
  return ++id_count;
}

void split_static_shadow_pass(uint64_t id, FramePlan& plan) {
  plan.static_shadow_id = id;
  for (DrawCall& call : std::exchange(plan.shadow_pass.draw_calls, {})) {
    RenderPass& pass = call.batch->is_static ? plan.static_shadow_pass : plan.shadow_pass;
    pass.draw_calls.push_back(std::move(call));
  }
}

FramePlan plan_color_frame(const DrawList& draw_list, RenderResources& resources) {
  const Scene& scene = *draw_list.scene;
  FramePlan plan = create_plan(draw_list, resources);
  plan_shadows(draw_list, resources, plan);
  plan_lights(draw_list, plan);

  DrawCalls calls;
  for (const DrawBatch& batch : draw_list.batches) {
    append_draw_calls(batch, scene, resources, calls);
  }
  const auto add_backdrop = [&](const std::optional<DrawBatch>& batch, ShaderFeature feature) {
    if (!batch) return;
    append_draw_calls(*batch, scene, resources, calls);
    calls.back().variant.features.set(feature);
  };
  add_backdrop(draw_list.ground, shadow_catcher);
  add_backdrop(draw_list.background, environment_background);
  apply_lighting(calls, resources, plan);

  const auto count_calls = [&](ShaderFeature feature) {
    return std::ranges::count_if(calls,
                                 [&](const DrawCall& call) { return call.variant[feature]; });
  };
  if (count_calls(has_transmission) > 0) plan_transmission_source(calls, plan);
  const ptrdiff_t radiance_call_count = count_calls(shading_model_pbr);
  plan.view = {.image_size = scene.image_size,
               .supersampling_factor = scene.supersampling_factor,
               .targets = {.has_radiance = radiance_call_count > 0,
                           .has_display = calls.empty() || radiance_call_count < std::ssize(calls)},
               .clear_color = get_clear_color(scene)};
  add_passes(std::move(calls), plan.view);
  return plan;
}

FramePlan plan_geometry_frame(const DrawList& draw_list, RenderResources& resources) {
  FramePlan plan = create_plan(draw_list, resources);
  plan.view = {
      .image_size = draw_list.scene->image_size, .targets = {.has_geometry = true}, .passes = {{}}};
  DrawCalls& calls = plan.view.passes[0].draw_calls;
  for (const DrawBatch& batch : draw_list.batches) {
    if (!batch.object_indices.empty()) append_draw_calls(batch, *plan.scene, resources, calls);
  }
  for (DrawCall& call : calls) {
    call.variant = remove_shading(call.variant, /*with_normal=*/true);
    call.variant.features.set(has_geometry_target);
    // Lines and points have no geometric normal.
    call.variant.features[has_lighting] =
        call.variant[has_vertex_normals] || call.submesh.topology == Topology::triangles;
  }
  return plan;
}

}  // namespace animate
