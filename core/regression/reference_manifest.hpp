#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/regression/suite.hpp"

namespace animate {

// How a case's references were rendered. The defaults describe those of release 1.0.0.
struct ReferenceRecord {
  std::string driver;                 // empty if unknown
  int revision = 1;                   // see output_revision
  std::optional<Aabb> framed_bounds;  // with an automatic camera
};

// By case name.
using ReferenceManifest = std::map<std::string, ReferenceRecord>;

Path get_reference_manifest_path(const Path& suite_path);

// Returns an empty map for a course directory, or if there is no manifest.
ReferenceManifest read_reference_manifest(const TestSuite& suite);

// Leaves an up-to-date file untouched.
void write_reference_manifest(const TestSuite& suite, const ReferenceManifest& manifest);

}  // namespace animate
