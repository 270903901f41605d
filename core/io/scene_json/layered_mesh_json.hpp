#pragma once

#include "core/io/load_context.hpp"

namespace animate {

// A mesh object and the chain of files that it includes. For each key, the outermost layer takes
// precedence.
class LayeredMeshJson {
 public:
  LayeredMeshJson(const JsonValue& entry, LoadContext& context);

  JsonValue operator[](std::string_view key) const;
  const JsonValue& get_entry() const { return layers_.front(); }
  // The "file" value of a model in a format other than JSON.
  JsonValue get_asset_path() const;
  // The "skinning" object, or the contents of the file that "json_skinning" references.
  JsonValue load_skinning(LoadContext& context) const;
  // The member with one of `keys`, if any. Throws if several are present.
  JsonValue get_exclusive_member(std::initializer_list<std::string_view> keys) const;

 private:
  std::vector<JsonValue> layers_;
};

}  // namespace animate
