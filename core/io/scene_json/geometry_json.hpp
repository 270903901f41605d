#pragma once

#include "core/geometry/local_origin.hpp"
#include "core/io/model.hpp"
#include "core/io/scene_json/layered_mesh_json.hpp"

namespace animate {

// The model that "file" (other than glTF) or a shape key describes. Empty if there is neither.
Model read_mesh_source(const LayeredMeshJson& mesh_json, OriginMode origin_mode,
                       LoadContext& context);

// Overrides the mesh's attributes and primitives with the arrays "pos", "triangle" and so on.
void read_mesh_arrays(const LayeredMeshJson& mesh_json, OriginMode origin_mode, Model& model);

SubdivisionSettings read_subdivision(const LayeredMeshJson& mesh_json);

// Equal keys imply equal results from the functions above.
std::string make_geometry_cache_key(const LayeredMeshJson& mesh_json);

// Whether `mesh_json` modifies the geometry of the model in "file", as opposed to only its
// transform.
bool has_geometry_overrides(const LayeredMeshJson& mesh_json);

}  // namespace animate
