#include "core/io/scene_json/generator_json.hpp"

#include "core/io/json/json_values.hpp"
#include "core/physics/generators/soft_body.hpp"

namespace animate {
namespace {

SpringMaterial read_spring_material(const JsonValue& generator,
                                    const SimulationSettings& settings) {
  SpringMaterial material{.mass = generator["mass"].as_positive_float(1),
                          .softness = generator["softness"].as_positive_float(1)};
  if (generator["ks"]) material.stiffness = generator["ks"].as_positive_float(0);
  if (generator["kd"]) material.damping = generator["kd"].as_non_negative_float(0);
  const float max_acceleration =
      length(settings.gravity) + std::abs(settings.wind.intensity) / material.mass;
  if (max_acceleration > 0) material.gravity = max_acceleration;
  return material;
}

SimulatedMesh read_cloth(const JsonValue& cloth, const SpringMaterial& material) {
  ClothParams params;
  params.resolution = {
      read_count(cloth["columns"], 2, limits::max_vertex_count, params.resolution.x),
      read_count(cloth["rows"], 2, limits::max_vertex_count, params.resolution.y)};
  params.size = read_vec2_or_scalar(cloth["size"], params.size);
  if (params.size.x <= 0 || params.size.y <= 0) cloth["size"].throw_error("must be above 0");
  params.shear = cloth["shear"].as_non_negative_float(params.shear);
  params.bend = cloth["bend"].as_non_negative_float(params.bend);
  SimulatedMesh generated = make_cloth(params, material);
  const JsonValue pins = cloth["pins"];
  for (const JsonValue& pin : pins.is_string() ? std::vector{pins} : pins.get_elements()) {
    pin_cloth_region(params, read_choice(pin, cloth_pin_names, 0), generated.body);
  }
  return generated;
}

SimulatedMesh read_chain(const JsonValue& chain, int default_link_count,
                         const SpringMaterial& material) {
  return make_chain({.link_count = read_count(chain["links"], 1, limits::max_chain_link_count,
                                              default_link_count),
                     .length = chain["length"].as_positive_float(1),
                     .direction = read_direction(chain["direction"], {1, 0, 0})},
                    material);
}

SimulatedMesh read_burst(const JsonValue& burst) {
  const ParticleBurstParams defaults;
  return make_particle_burst(
      {.count = read_count(burst["count"], 1, limits::max_vertex_count, defaults.count),
       .seed = static_cast<uint64_t>(burst["seed"].as_int(0, 1)),
       .speed = read_vec2_or_scalar(burst["speed"], defaults.speed),
       .direction = read_direction(burst["direction"], defaults.direction),
       .cone_half_angle = burst["spread"].as_non_negative_float(defaults.cone_half_angle),
       .radius = burst["radius"].as_non_negative_float(defaults.radius),
       .mass = burst["mass"].as_positive_float(defaults.mass),
       .colors = read_colors(burst["colors"])});
}

}  // namespace

JsonValue find_generator(const LayeredMeshJson& keys) {
  return keys.get_exclusive_member({"cloth", "chain", "pendulum", "burst", "soft_body"});
}

SimulatedMesh read_generator(const JsonValue& generator, const Mesh& mesh, vec3 scale,
                             const SimulationSettings& settings, LoadContext& context) {
  const std::string_view kind = generator.key();
  context.warn_unknown_keys(generator, kind == "pendulum" ? "chain" : kind);
  if (kind != "soft_body" && !mesh.positions.empty()) {
    generator.throw_error("generates geometry, so the mesh must not define vertices");
  }
  const SpringMaterial material = read_spring_material(generator, settings);
  SimulatedMesh generated = generator.with_error_location([&]() -> SimulatedMesh {
    if (kind == "cloth") return read_cloth(generator, material);
    if (kind == "burst") return read_burst(generator);
    if (kind != "soft_body") return read_chain(generator, kind == "chain" ? 10 : 1, material);
    Mesh scaled = mesh;
    for (vec3& position : scaled.positions) position *= scale;
    return {mesh, make_soft_body(scaled, generator["cells"].as_int(1, 0), material)};
  });
  if (kind != "soft_body" && scale != vec3(1)) {
    generator.throw_error("defines its own dimensions, so the mesh cannot be scaled");
  }
  if (const JsonValue velocity = generator["velocity"]) {
    const vec3 initial_velocity = read_vec3(velocity, vec3(0));
    for (vec3& particle_velocity : generated.body.velocities) particle_velocity += initial_velocity;
  }
  return generated;
}

}  // namespace animate
