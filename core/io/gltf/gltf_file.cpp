#include "core/io/gltf/gltf_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/io/gltf/gltf_meshopt.hpp"
#include "core/io/gltf/gltf_uri.hpp"
#include "core/io/json/json_values.hpp"

namespace animate {
namespace {

constexpr auto supported_extensions =
    std::to_array<std::string_view>({"EXT_mesh_gpu_instancing",
                                     "EXT_meshopt_compression",
                                     "EXT_texture_webp",
                                     "KHR_animation_pointer",
                                     "KHR_draco_mesh_compression",
                                     "KHR_lights_punctual",
                                     "KHR_materials_anisotropy",
                                     "KHR_materials_clearcoat",
                                     "KHR_materials_diffuse_transmission",
                                     "KHR_materials_dispersion",
                                     "KHR_materials_emissive_strength",
                                     "KHR_materials_ior",
                                     "KHR_materials_iridescence",
                                     "KHR_materials_pbrSpecularGlossiness",
                                     "KHR_materials_sheen",
                                     "KHR_materials_specular",
                                     "KHR_materials_transmission",
                                     "KHR_materials_unlit",
                                     "KHR_materials_variants",
                                     "KHR_materials_volume",
                                     "KHR_mesh_quantization",
                                     "KHR_meshopt_compression",
                                     "KHR_node_visibility",
                                     "KHR_texture_basisu",  // only through its fallback

                                     "KHR_texture_transform",
                                     "KHR_xmp",
                                     "KHR_xmp_json_ld"});

constexpr auto root_array_names = std::to_array<std::string_view>(
    {"accessors", "animations", "bufferViews", "buffers", "cameras", "images", "materials",
     "meshes", "nodes", "samplers", "scenes", "skins", "textures"});

struct GlbChunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

GlbChunks split_glb(const Path& file, std::string_view bytes) {
  const auto read_uint32 = [&](size_t offset) {
    uint32_t value = 0;
    if (offset + 4 > bytes.size()) throw InputError(file, "the file is truncated");
    std::memcpy(&value, &bytes[offset], 4);
    return size_t{value};
  };
  if (const size_t version = read_uint32(4); version != 2) {
    throw InputError(file, std::format("it is glTF {}; only version 2 is supported", version));
  }
  constexpr size_t header_size = 12;
  const size_t file_size = read_uint32(8);
  GlbChunks chunks;
  for (size_t offset = header_size; offset < file_size || offset == header_size;) {
    const size_t end = offset + 8 + read_uint32(offset);
    if (std::max(end, file_size) > bytes.size()) {
      throw InputError(file, std::format("the file is truncated: it has {} bytes of {}",
                                         bytes.size(), std::max(end, file_size)));
    }
    const std::string_view data = bytes.substr(offset + 8, end - offset - 8);
    if (offset == header_size) chunks.json = data;
    if (!chunks.binary && bytes.substr(offset + 4, 4) == std::string_view("BIN\0", 4)) {
      chunks.binary = data;
    }
    offset = end;
  }
  return chunks;
}

void check_version_and_extensions(const JsonValue& root, LoadContext& context) {
  const JsonValue version = root.get_required_member("asset").get_required_member("version");
  if (!version.as_string().starts_with("2.")) version.throw_error("only glTF 2 is supported");
  if (const JsonValue minimum = root["asset"]["minVersion"];
      minimum && minimum.as_string() != "2.0") {
    minimum.throw_error(
        std::format("the file requires glTF {:.20}; only 2.0 is supported", minimum.as_string()));
  }
  for (const JsonValue& name : root["extensionsRequired"].get_elements()) {
    if (std::ranges::contains(supported_extensions, name.as_string())) continue;
    name.throw_error(std::format("the required extension {} is not supported", name.as_string()));
  }
  for (const JsonValue& name : root["extensionsUsed"].get_elements()) {
    if (std::ranges::contains(supported_extensions, name.as_string())) continue;
    context.add_warning(std::format("{}: the optional extension {} is ignored",
                                    name.file().string(), name.as_string()));
  }
}

// Appends the "index" of each textureInfo in a material, except in unsupported extensions.
void find_texture_references(const JsonValue& object, std::vector<JsonValue>& references) {
  for (const JsonValue& member : object.get_members()) {
    if (!member.is_object() || member.key() == "extras") continue;
    if (object.key() == "extensions" &&
        !std::ranges::contains(supported_extensions, member.key())) {
      continue;
    }
    if (!member.key().ends_with("Texture")) {
      find_texture_references(member, references);
    } else if (member["index"]) {
      references.push_back(member["index"]);
    }
  }
}

}  // namespace

JsonValue find_texture_source(const JsonValue& texture) {
  const JsonValue extensions = texture["extensions"];
  if (const JsonValue source = extensions["EXT_texture_webp"]["source"]) return source;
  if (const JsonValue basisu = extensions["KHR_texture_basisu"]; basisu && !texture["source"]) {
    basisu.throw_error("KHR_texture_basisu is not supported, and the texture has no fallback");
  }
  return texture["source"];
}

size_t read_byte_count(const JsonValue& value) {
  if (!value) return 0;
  const double count = value.as_double();
  if (count < 0 || count != std::floor(count)) value.throw_error("expected a non-negative integer");
  return static_cast<size_t>(std::min(count, 1e15));
}

GltfFile::GltfFile(const Path& file, std::string bytes, LoadContext& context)
    : bytes_(std::move(bytes)) {
  const GlbChunks chunks = bytes_.starts_with("glTF") ? split_glb(file, bytes_) : GlbChunks{bytes_};
  root_ = JsonValue(context.store_document(parse_json(file, chunks.json)));
  check_version_and_extensions(root_, context);
  for (const std::string_view name : root_array_names) arrays_[name] = root_[name].get_elements();
  arrays_["lights"] = root_["extensions"]["KHR_lights_punctual"]["lights"].get_elements();

  load_buffers(chunks.binary, context);
  draco_primitives_ = decode_draco_primitives(*this);
  read_external_images(context);
}

void GltfFile::load_buffers(std::optional<std::string_view> binary_chunk, LoadContext& context) {
  const std::span views = get_array("bufferViews");
  const auto read_buffer_index = [&](const JsonValue& range) {
    return read_index(range.get_required_member("buffer"), "buffers");
  };
  buffers_.resize(get_array("buffers").size());
  std::vector<bool> is_needed(buffers_.size(), true);
  std::vector<int> compressed_views;
  for (int index = 0; index < std::ssize(views); ++index) {
    if (!find_meshopt_extension(views[index])) continue;
    compressed_views.push_back(index);
    is_needed[read_buffer_index(views[index])] = false;
  }
  if (!compressed_views.empty()) {
    for (const JsonValue& view : views) {
      const JsonValue extension = find_meshopt_extension(view);
      is_needed[read_buffer_index(extension ? extension : view)] = true;
    }
  }
  for (int index = 0; index < std::ssize(buffers_); ++index) {
    if (is_needed[index]) load_buffer(index, binary_chunk, context);
  }
  for (const int index : decode_meshopt_views(compressed_views)) {
    load_buffer(read_buffer_index(views[index]), binary_chunk, context);
  }
}

void GltfFile::load_buffer(int buffer_index, std::optional<std::string_view> binary_chunk,
                           LoadContext& context) {
  if (!buffers_[buffer_index].empty()) return;
  const JsonValue buffer = get_array("buffers")[buffer_index];
  const auto size = static_cast<size_t>(buffer.get_required_member("byteLength").as_int(1, 0));
  const std::string_view data =
      !buffer["uri"] && binary_chunk
          ? *binary_chunk
          : uri_data_.emplace_back(read_uri(buffer.get_required_member("uri"), context));
  if (data.size() < size) {
    buffer.throw_error(
        std::format("is truncated: it has {} bytes, but its byteLength is {}", data.size(), size));
  }
  buffers_[buffer_index] = data.substr(0, size);
}

std::vector<int> GltfFile::decode_meshopt_views(std::span<const int> view_indices) {
  const std::span views = get_array("bufferViews");
  double total_size = 0;
  for (const int index : view_indices) {
    const JsonValue size = views[index].get_required_member("byteLength");
    total_size += static_cast<double>(read_byte_count(size));
    size.with_error_location([&] { limits::max_decompressed_bytes.check_value(total_size); });
  }
  decoded_views_.resize(views.size());
  parallel_for_tasks(view_indices.size(), [&](size_t task) {
    const JsonValue view = views[view_indices[task]];
    const JsonValue extension = find_meshopt_extension(view);
    auto decoded = decode_meshopt_view(view, get_buffer_range(extension));
    if (decoded) {
      decoded_views_[view_indices[task]] = std::move(*decoded);
    } else if (const int buffer = read_index(view["buffer"], "buffers");
               buffers_[buffer].empty() && !get_array("buffers")[buffer]["uri"]) {
      extension.throw_error(
          std::format("{} is not supported, and the file has no fallback", decoded.error()));
    }
  });
  std::vector<int> fallback_views;
  for (const int index : view_indices) {
    if (decoded_views_[index].empty()) fallback_views.push_back(index);
  }
  return fallback_views;
}

void GltfFile::read_external_images(LoadContext& context) {
  std::vector<JsonValue> references;
  for (const JsonValue& material : get_array("materials")) {
    find_texture_references(material, references);
  }
  external_images_.resize(get_array("images").size());
  for (const JsonValue& reference : references) {
    const JsonValue source = find_texture_source(get_element(reference, "textures"));
    if (!source) continue;
    const JsonValue uri = get_element(source, "images")["uri"];
    std::string& bytes = external_images_[read_index(source, "images")];
    if (bytes.empty() && uri && !is_data_uri(uri)) bytes = read_uri(uri, context);
  }
}

int GltfFile::read_index(const JsonValue& reference, std::string_view array_name) const {
  const int index = reference.as_int(0, 0);
  const size_t count = get_array(array_name).size();
  if (std::cmp_greater_equal(index, count)) {
    reference.throw_error(
        std::format("index {} is out of range: there are {} {}", index, count, array_name));
  }
  return index;
}

std::vector<int> GltfFile::read_indices(const JsonValue& references,
                                        std::string_view array_name) const {
  std::vector<float> scratch;
  const std::span values = references.as_float_array(scratch);
  std::vector<int> indices(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    indices[i] =
        animate::read_index(references, values, i, 0, get_array(array_name).size(), array_name);
  }
  return indices;
}

std::string_view GltfFile::get_buffer_view_data(const JsonValue& reference) const {
  const int index = read_index(reference, "bufferViews");
  if (!decoded_views_[index].empty()) return decoded_views_[index];
  return get_buffer_range(get_array("bufferViews")[index]);
}

const std::vector<uint32_t>* GltfFile::find_draco_triangle_indices(
    const JsonValue& primitive) const {
  const auto entry = draco_primitives_.triangle_indices.find(primitive.get_node_index());
  return entry == draco_primitives_.triangle_indices.end() ? nullptr : &entry->second;
}

const std::vector<float>* GltfFile::find_draco_attribute(const JsonValue& reference) const {
  const auto entry = draco_primitives_.attributes.find(reference.get_node_index());
  return entry == draco_primitives_.attributes.end() ? nullptr : &entry->second;
}

std::string_view GltfFile::get_buffer_range(const JsonValue& range) const {
  const std::string_view buffer =
      buffers_[read_index(range.get_required_member("buffer"), "buffers")];
  const size_t offset = read_byte_count(range["byteOffset"]);
  const size_t size = read_byte_count(range.get_required_member("byteLength"));
  if (offset + size > buffer.size()) {
    range.throw_error(std::format("is out of range: its buffer has {} bytes", buffer.size()));
  }
  return buffer.substr(offset, size);
}

std::string GltfFile::read_image_data(int image_index) const {
  const JsonValue image = get_array("images")[image_index];
  const JsonValue uri = image["uri"];
  if (!uri) return std::string(get_buffer_view_data(image.get_required_member("bufferView")));
  return is_data_uri(uri) ? decode_data_uri(uri) : external_images_[image_index];
}

}  // namespace animate
