#include "core/io/scene_json/simulation_json.hpp"

#include <algorithm>
#include <format>

#include "core/io/json/json_values.hpp"
#include "core/io/scene_json/generator_json.hpp"
#include "core/physics/mass_spring/stability.hpp"

namespace animate {
namespace {

Integrator read_integrator(const JsonValue& name, Integrator default_value) {
  return static_cast<Integrator>(
      read_choice(name, integrator_names, static_cast<size_t>(default_value)));
}

// Reads the keys common to the scene's "animation" and a mesh's "simulation".
void read_simulation_settings(const JsonValue& block, LoadContext& context,
                              SimulationDefaults& defaults) {
  SimulationSettings& settings = defaults.settings;
  settings.integrator = defaults.forced_integrator.value_or(
      read_integrator(block["integrator"], settings.integrator));
  settings.substep_count =
      read_count(block["simsteps"], 1, limits::max_substep_count, settings.substep_count);
  settings.gravity = read_vec3(block["gravity"], settings.gravity);
  settings.bounce_loss =
      read_vec2(block["bounce_dump"], read_vec2(block["bounce_bump"], settings.bounce_loss));
  settings.drag = block["drag"].as_non_negative_float(settings.drag);
  defaults.has_integrator =
      defaults.has_integrator || defaults.forced_integrator || block["integrator"];
  defaults.has_substep_count = defaults.has_substep_count || block["simsteps"];
  defaults.has_drag = defaults.has_drag || block["drag"];
  if (const JsonValue wind = context.warn_unknown_keys(block["wind"], "wind")) {
    const Wind default_wind;
    settings.wind = {
        .direction = read_direction(wind["direction"], default_wind.direction),
        .intensity = wind["intensity"].as_float(1),
        .oscillation_amplitude = wind["swing"].as_float(default_wind.oscillation_amplitude),
        .period = wind["period"].as_positive_float(default_wind.period),
        .axis = read_direction(wind["axis"], default_wind.axis)};
  }
}

// Skips the identity matrix, because multiplying by it would convert -0 to +0.
void transform_vectors(std::span<vec3> vectors, const mat4& matrix, float w) {
  if (matrix == mat4(1)) return;
  for (vec3& vector : vectors) vector = matrix * vec4(vector, w);
}

void read_particles(const JsonValue& simulation, size_t particle_count,
                    const Transform& initial_transform, MassSpringSystem& body) {
  const auto read_vectors = [&](std::string_view key, std::span<vec3> target, const mat4& matrix,
                                float w) {
    std::vector<vec3> values = read_array<vec3>(simulation[key], particle_count, "particle");
    transform_vectors(values, matrix, w);
    std::ranges::copy(values, target.begin());
  };
  read_vectors("init_pos", body.positions, initial_transform.to_matrix(), 1);
  read_vectors("init_vel", body.velocities, initial_transform.rigid_transform, 0);
  const std::vector<float> pinned =
      read_array<float>(simulation["pinned"], particle_count, "particle");
  for (size_t i = 0; i < pinned.size(); ++i) {
    if (pinned[i] != 0 && pinned[i] != 1) {
      simulation["pinned"].throw_element_error(i, "expected true or false");
    }
    body.pinned[i] = static_cast<uint8_t>(pinned[i]);
  }
  const JsonValue mass = simulation["mass"];
  const std::vector<float> masses = mass.is_number()
                                        ? std::vector(particle_count, mass.as_positive_float(1))
                                        : read_array<float>(mass, particle_count, "particle");
  for (size_t i = 0; i < masses.size(); ++i) {
    if (masses[i] <= 0 && body.pinned[i] == 0) {
      mass.throw_element_error(i, "the mass of a particle that is not pinned must be above 0");
    }
    body.masses[i] = masses[i];
  }
}

void read_springs(const JsonValue& array, size_t particle_count, LoadContext& context,
                  MassSpringSystem& body) {
  array.with_error_location(
      [&] { limits::max_spring_count.check_value(static_cast<double>(array.size())); });
  body.springs.reserve(body.springs.size() + array.size());
  std::vector<float> scratch;
  for (const JsonValue& entry : array.get_elements()) {
    if (!entry.is_object()) entry.throw_type_error("an object");
    const JsonValue ids = entry.get_required_member("ids");
    const auto endpoints = ids.as_float_array(scratch);
    if (endpoints.size() != 2) {
      ids.throw_error(std::format("expected 2 numbers, not {}", endpoints.size()));
    }
    const int a = read_index(ids, endpoints, 0, 0, particle_count, "particles");
    const int b = read_index(ids, endpoints, 1, 0, particle_count, "particles");
    const JsonValue damping = entry["kd"];
    const JsonValue rest_length = entry["restlength"];
    add_spring(body, a, b, entry.get_required_member("ks").as_float(), damping.as_float(0));
    body.springs.back().rest_length =
        rest_length.as_non_negative_float(body.springs.back().rest_length);
    if (entry.size() > 2U + (damping ? 1 : 0) + (rest_length ? 1 : 0)) {
      context.warn_unknown_keys(entry, "spring");
    }
  }
}

}  // namespace

SimulationDefaults read_simulation_defaults(const JsonValue& scene, LoadContext& context) {
  SimulationDefaults defaults;
  if (scene["integrator"]) defaults.forced_integrator = read_integrator(scene["integrator"], {});
  const JsonValue animation = scene["animation"];
  defaults.settings.frame_duration =
      animation["dt"].as_positive_float(defaults.settings.frame_duration);
  read_simulation_settings(animation, context, defaults);
  return defaults;
}

MassSpringSystem read_body(const LayeredMeshJson& keys, SimulationDefaults defaults,
                           const Transform& initial_transform, LoadContext& context, Mesh& mesh) {
  const JsonValue simulation = context.warn_unknown_keys(keys["simulation"], "simulation");
  read_simulation_settings(simulation, context, defaults);
  const JsonValue generator = find_generator(keys);
  MassSpringSystem body;
  if (generator) {
    SimulatedMesh generated =
        read_generator(generator, mesh, initial_transform.scale, defaults.settings, context);
    mesh = std::move(generated.mesh);
    body = std::move(generated.body);
    transform_vectors(body.positions, initial_transform.rigid_transform, 1);
    transform_vectors(body.velocities, initial_transform.rigid_transform, 0);
  } else {
    for (const vec3 position : std::span(mesh.positions).first(mesh.get_source_vertex_count())) {
      add_particle(body, position, 1);
    }
    transform_vectors(body.positions, initial_transform.to_matrix(), 1);
  }
  if (body.positions.empty()) simulation.throw_error("the mesh has no vertices to simulate");
  body.settings = defaults.settings;
  read_particles(simulation, mesh.get_source_vertex_count(), initial_transform, body);
  read_springs(simulation["springs"], mesh.get_source_vertex_count(), context, body);

  // Without drag, a cloth's pendulum mode never decays.
  if (generator && generator.key() == "cloth" && !defaults.has_drag) {
    body.settings.drag = generator["mass"].as_float(1);
  }
  // A taut chain's transverse modes are undamped, so Euler would need a very small time step.
  const bool is_chain = generator && (generator.key() == "chain" || generator.key() == "pendulum");
  if (is_chain && !defaults.has_integrator) body.settings.integrator = Integrator::rk4;
  if (generator && !defaults.has_substep_count) {
    const double stable_substep_count =
        estimate_stable_substep_count(body, is_chain ? default_chain_strain : 0);
    generator.with_error_location(
        [&] { limits::max_substep_count.check_value(stable_substep_count); });
    body.settings.substep_count =
        std::max(body.settings.substep_count, static_cast<int>(stable_substep_count));
  }
  return body;
}

}  // namespace animate
