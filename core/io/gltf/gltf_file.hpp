#pragma once

#include <map>

#include "core/io/gltf/gltf_draco.hpp"
#include "core/io/load_context.hpp"

namespace animate {

// A glTF file's JSON and binary data, with range-checked access. `array_name` is a key of the root
// object, or "lights" for the array of KHR_lights_punctual. Errors name the JSON pointer.
class GltfFile {
 public:
  // `bytes` is a .gltf or a .glb file.
  GltfFile(const Path& file, std::string bytes, LoadContext& context);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  const JsonValue& get_root() const { return root_; }
  std::span<const JsonValue> get_array(std::string_view array_name) const {
    return arrays_.at(array_name);
  }

  // `reference` is an index into the named array, and `references` an array of such.
  int read_index(const JsonValue& reference, std::string_view array_name) const;
  std::vector<int> read_indices(const JsonValue& references, std::string_view array_name) const;
  JsonValue get_element(const JsonValue& reference, std::string_view array_name) const {
    return get_array(array_name)[read_index(reference, array_name)];
  }

  // Decompressed, if the view is compressed.
  std::string_view get_buffer_view_data(const JsonValue& reference) const;
  // The decoded data of a Draco-compressed primitive, or of a member of its "attributes"; null
  // where there is no compression.
  const std::vector<uint32_t>* find_draco_triangle_indices(const JsonValue& primitive) const;
  const std::vector<float>* find_draco_attribute(const JsonValue& reference) const;
  // The encoded bytes of an element of "images" that a material uses.
  std::string read_image_data(int image_index) const;

 private:
  // Loads each buffer, except the fallbacks of compressed buffer views that can be decoded.
  void load_buffers(std::optional<std::string_view> binary_chunk, LoadContext& context);
  void load_buffer(int buffer_index, std::optional<std::string_view> binary_chunk,
                   LoadContext& context);
  // Returns the indices of the views that have to use their fallback buffers.
  std::vector<int> decode_meshopt_views(std::span<const int> view_indices);
  // `range` has the members "buffer", "byteOffset" and "byteLength".
  std::string_view get_buffer_range(const JsonValue& range) const;
  // Only those that a material uses, in the core specification or a supported extension.
  void read_external_images(LoadContext& context);

  std::string bytes_;
  JsonValue root_;
  std::map<std::string_view, std::vector<JsonValue>> arrays_;
  std::deque<std::string> uri_data_;        // owns the buffers that are not the binary chunk
  std::vector<std::string_view> buffers_;   // empty for one that is not loaded
  std::vector<std::string> decoded_views_;  // empty for one that is read from its buffer
  DracoPrimitives draco_primitives_;
  std::vector<std::string> external_images_;  // empty for an embedded or unused one
};

// The index into "images" that an element of "textures" uses; absent if it has none.
JsonValue find_texture_source(const JsonValue& texture);

// A byte offset or length; 0 when absent. Values too large for any buffer are clamped.
size_t read_byte_count(const JsonValue& value);

}  // namespace animate
