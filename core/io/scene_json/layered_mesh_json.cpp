#include "core/io/scene_json/layered_mesh_json.hpp"

#include <format>

#include "core/base/limits.hpp"

namespace animate {
namespace {

void check_include_cycle(const JsonValue& name, std::span<const JsonValue> layers) {
  const Path target = get_canonical_path(resolve_path(name));
  std::string chain;
  for (const JsonValue& layer : layers) {
    if (!chain.empty() || get_canonical_path(layer.file()) == target) {
      chain += layer.file().string() + " -> ";
    }
  }
  if (!chain.empty()) {
    name.throw_error(
        std::format("the includes form a cycle: {}{}", chain, resolve_path(name).string()));
  }
}

}  // namespace

LayeredMeshJson::LayeredMeshJson(const JsonValue& entry, LoadContext& context) : layers_{entry} {
  if (!entry.is_object()) entry.throw_type_error("an object");
  while (const JsonValue name = find_mesh_include(layers_.back())) {
    // Canonicalizing paths is slow, and any cycle is still detected from the second layer on.
    if (layers_.size() > 1) check_include_cycle(name, layers_);
    name.with_error_location(
        [&] { limits::max_include_depth.check_value(static_cast<double>(layers_.size())); });
    layers_.push_back(context.load_include(name));
    if (!layers_.back().is_object()) layers_.back().throw_type_error("a mesh object");
  }
  for (const JsonValue& layer : layers_) context.warn_unknown_keys(layer, "mesh");
}

JsonValue LayeredMeshJson::operator[](std::string_view key) const {
  for (const JsonValue& layer : layers_) {
    if (const JsonValue value = layer[key]) return value;
  }
  return {};
}

JsonValue LayeredMeshJson::get_asset_path() const {
  return layers_.back()["file"];
}

JsonValue LayeredMeshJson::load_skinning(LoadContext& context) const {
  for (const JsonValue& layer : layers_) {
    if (const JsonValue name = layer["json_skinning"]) return context.load_include(name);
    if (const JsonValue block = layer["skinning"]) return block;
  }
  return {};
}

JsonValue LayeredMeshJson::get_exclusive_member(
    std::initializer_list<std::string_view> keys) const {
  JsonValue found;
  for (const std::string_view key : keys) {
    const JsonValue value = (*this)[key];
    if (value && found) {
      value.throw_error(std::format("cannot be combined with \"{}\"", found.key()));
    }
    if (value) found = value;
  }
  return found;
}

}  // namespace animate
