#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/io/load_context.hpp"
#include "core/io/obj/mtl_parser.hpp"

namespace animate {

// The materials of all the libraries that one OBJ file references. An unreadable library or
// texture is a warning.
class MtlMaterialTable {
 public:
  MtlMaterialTable(const Path& obj_file, std::span<const ObjName> library_names,
                   LoadContext& context);

  // The index of the first material with that name, or -1 with a warning.
  int find_material_index(const ObjName& name, LoadContext& context) const;
  // Loads the material's textures. Index -1 gives the default material.
  Material load_material(int material_index, LoadContext& context) const;
  size_t size() const { return materials_.size(); }

 private:
  void load_library(const Path& file, LoadContext& context);

  Path obj_file_;
  bool has_unreadable_library_ = false;
  std::vector<MtlMaterial> materials_;
  std::map<std::string, int> material_indices_;
};

}  // namespace animate
