#pragma once

#include <functional>

#include "core/base/error.hpp"
#include "core/io/scene_json/load_scene.hpp"

namespace animate {

// A temporary directory.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  Path write(const Path& name, std::string_view bytes) const;
  std::string read(const Path& name) const { return read_file(path_ / name); }
  // The visible files in a subdirectory, sorted and separated by spaces.
  std::string list_file_names(const Path& subdirectory) const;

  // Writes scene.json and loads it.
  Scene load(std::string_view json, const Overrides& overrides = {}) const;

 private:
  Path path_;
};

Path get_test_data_directory();
Path get_example_scene_path(std::string_view name);

Scene load_scene_from_string(std::string_view json, const Overrides& overrides = {});

// The message of the InputError that `work` throws, or "no error".
std::string capture_input_error(const std::function<void()>& work);

std::vector<vec3> evaluate_world_positions(const Scene& scene, int frame, size_t object = 0);

const Material& get_first_material(const Scene& scene, size_t object_index);

bool is_bitwise_equal(std::span<const vec3> first, std::span<const vec3> second);
double compute_volume(const Mesh& mesh, std::span<const vec3> positions);

// Runs `work` once on each instruction set.
void for_each_simd_target(const std::function<void(const std::string&)>& work);
void run_with_thread_count(int threads, const std::function<void()>& work);

}  // namespace animate
