#include "tests/support/fixtures.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <cstdlib>
#include <functional>
#include <set>

#include "core/base/hash.hpp"
#include "core/base/strings.hpp"
#include "core/evaluation/evaluate_scene.hpp"

namespace animate {

TemporaryDirectory::TemporaryDirectory() {
  std::string name = std::filesystem::temp_directory_path() / "animate-test-XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) {
    throw EnvironmentError("cannot make a temporary directory");
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path TemporaryDirectory::write(const Path& name, std::string_view bytes) const {
  write_file(path_ / name, bytes);
  return path_ / name;
}

std::string TemporaryDirectory::list_file_names(const Path& subdirectory) const {
  std::set<std::string> names;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_ / subdirectory, absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.')) names.insert(name);
  }
  return (join_strings(names, " "));
}

Scene TemporaryDirectory::load(std::string_view json, const Overrides& overrides) const {
  return load_scene(write("scene.json", json), overrides);
}

Path get_test_data_directory() {
  return ANIMATE_TEST_DATA;
}

Path get_example_scene_path(std::string_view name) {
  return Path(ANIMATE_SOURCE) / "scenes" / name;
}

Scene load_scene_from_string(std::string_view json, const Overrides& overrides) {
  return TemporaryDirectory().load(json, overrides);
}

std::string capture_input_error(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

std::vector<vec3> evaluate_world_positions(const Scene& scene, int frame, size_t object) {
  const EvaluatedScene evaluated_scene = evaluate_scene(
      scene, SceneSimulator(scene).simulate_to_frame(frame), EvaluationMode::positions_only);
  return compute_world_vertices(scene.objects.at(object), evaluated_scene.objects[object], false)
      .positions;
}

const Material& get_first_material(const Scene& scene, size_t object_index) {
  return scene.materials.at(scene.objects.at(object_index).material_indices.at(0));
}

bool is_bitwise_equal(std::span<const vec3> first, std::span<const vec3> second) {
  return as_byte_string(first) == as_byte_string(second);
}

double compute_volume(const Mesh& mesh, std::span<const vec3> positions) {
  double volume = 0;
  for (const ivec3 corners : triangulate_faces(mesh)) {
    volume += dot(positions[corners[0]], cross(positions[corners[1]], positions[corners[2]])) / 6;
  }
  return volume;
}

void for_each_simd_target(const std::function<void(const std::string&)>& work) {
  for (const std::string& target : list_simd_targets()) {
    select_simd_target(target);
    work(target);
  }
  select_simd_target(list_simd_targets()[0]);
}

void run_with_thread_count(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace animate
