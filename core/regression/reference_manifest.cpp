#include "core/regression/reference_manifest.hpp"

#include "core/io/json/json_values.hpp"
#include "core/report/result_formats.hpp"

namespace animate {

Path get_reference_manifest_path(const Path& suite_path) {
  return Path(suite_path).replace_extension(".drivers.json");
}

ReferenceManifest read_reference_manifest(const TestSuite& suite) {
  const Path file = get_reference_manifest_path(suite.path);
  ReferenceManifest manifest;
  if (suite.is_course_directory || !path_exists(file)) return manifest;
  const JsonDocument document = parse_json(file, read_text(file));
  const JsonValue root(document);
  for (const JsonValue& entry : root["drivers"].get_members()) {
    manifest[std::string(entry.key())].driver = entry.as_string();
  }
  for (const JsonValue& entry : root["revisions"].get_members()) {
    manifest[std::string(entry.key())].revision = entry.as_int(1, 1);
  }
  for (const JsonValue& entry : root["framed_bounds"].get_members()) {
    manifest[std::string(entry.key())].framed_bounds =
        Aabb{read_vec3(entry.get_required_member("min"), vec3(0)),
             read_vec3(entry.get_required_member("max"), vec3(0))};
  }
  return manifest;
}

void write_reference_manifest(const TestSuite& suite, const ReferenceManifest& manifest) {
  auto drivers = JsonOutput::object();
  auto revisions = JsonOutput::object();
  auto bounds = JsonOutput::object();
  for (const auto& [name, record] : manifest) {
    drivers[name] = record.driver;
    revisions[name] = record.revision;
    if (!record.framed_bounds) continue;
    const auto& [min, max] = *record.framed_bounds;
    bounds[name] = {{"min", {min.x, min.y, min.z}}, {"max", {max.x, max.y, max.z}}};
  }
  const JsonOutput root{
      {"version", 1}, {"drivers", drivers}, {"revisions", revisions}, {"framed_bounds", bounds}};
  const std::string text = serialize_json(root, 2) + '\n';
  const Path file = get_reference_manifest_path(suite.path);
  if (!path_exists(file) || read_file(file) != text) write_file(file, text);
}

}  // namespace animate
