#include "tests/support/gltf_builder.hpp"

#include "core/base/simd.hpp"

namespace animate {

GltfBuilder::GltfBuilder()
    : json(nlohmann::json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]})")) {
  get_primitive()["attributes"]["POSITION"] = add_accessor({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
}

int GltfBuilder::add_buffer_view(std::string_view bytes) {
  json["bufferViews"].push_back(
      {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
  buffer += bytes;
  buffer.resize(round_up(buffer.size(), 4));
  json["buffers"][0]["byteLength"] = buffer.size();
  return static_cast<int>(json["bufferViews"].size()) - 1;
}

int GltfBuilder::add_accessor_json(int view, int component_type, size_t count,
                                   int component_count) {
  const std::string type =
      component_count == 1
          ? "SCALAR"
          : (component_count == 16 ? "MAT4" : "VEC" + std::to_string(component_count));
  json["accessors"].push_back(
      {{"bufferView", view}, {"componentType", component_type}, {"count", count}, {"type", type}});
  return static_cast<int>(json["accessors"].size()) - 1;
}

void GltfBuilder::add_animation_channel(int node, const std::string& path,
                                        const std::vector<float>& times,
                                        const std::vector<float>& values,
                                        const std::string& interpolation) {
  const int input = add_accessor(times, 1);
  const int output = add_accessor(values, path == "rotation" ? 4 : (path == "weights" ? 1 : 3));
  nlohmann::json& clip = json["animations"][0];
  clip["channels"].push_back(
      {{"sampler", clip["samplers"].size()}, {"target", {{"node", node}, {"path", path}}}});
  clip["samplers"].push_back(
      {{"input", input}, {"output", output}, {"interpolation", interpolation}});
}

std::string GltfBuilder::serialize_glb() const {
  const auto encode_uint32 = [](size_t value) {
    return std::string(as_byte_string<uint32_t>(std::array{static_cast<uint32_t>(value)}));
  };
  std::string text = json.dump();
  text.resize(round_up(text.size(), 4), ' ');
  const std::string chunks = encode_uint32(text.size()) + "JSON" + text +
                             encode_uint32(buffer.size()) + std::string("BIN\0", 4) + buffer;
  return "glTF" + encode_uint32(2) + encode_uint32(12 + chunks.size()) + chunks;
}

}  // namespace animate
