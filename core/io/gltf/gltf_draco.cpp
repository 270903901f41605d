#include "core/io/gltf/gltf_draco.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <cmath>

#include "core/base/limits.hpp"
#include "core/base/parallel.hpp"
#include "core/io/gltf/gltf_accessors.hpp"

namespace animate {
namespace {

[[noreturn]] void throw_draco_error(std::string_view cause) {
  throw UnlocatedInputError(std::format("not valid Draco data: {}", cause));
}

struct DracoHeader {
  std::string unsupported_feature;  // if not empty, the counts are not read
  uint32_t vertex_count = 0;        // a lower bound: attribute seams add vertices
  uint32_t triangle_count = 0;
};

// The library allocates memory for the declared counts before it validates them.
DracoHeader read_draco_header(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) {
    throw_draco_error("it does not start with a Draco header");
  }
  if (header.encoder_type != draco::TRIANGULAR_MESH) return {"Draco data without triangles"};
  const int version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
  if (version < DRACO_BITSTREAM_VERSION(2, 2) || version > draco::kDracoMeshBitstreamVersion) {
    return {
        std::format("Draco bitstream version {}.{}", header.version_major, header.version_minor)};
  }
  buffer.set_bitstream_version(version);
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) {
    throw_draco_error("its metadata is corrupt");
  }
  DracoHeader result;
  uint8_t traversal_type = 0;
  const bool is_complete = header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
                               ? buffer.Decode(&traversal_type) &&
                                     draco::DecodeVarint(&result.vertex_count, &buffer) &&
                                     draco::DecodeVarint(&result.triangle_count, &buffer)
                               : draco::DecodeVarint(&result.triangle_count, &buffer) &&
                                     draco::DecodeVarint(&result.vertex_count, &buffer);
  if (!is_complete) throw_draco_error("its header is truncated");
  return result;
}

std::unique_ptr<draco::Mesh> decode_draco_mesh(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  auto mesh = std::make_unique<draco::Mesh>();
  draco::Status status;
  try {
    status = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());
  } catch (const std::bad_alloc&) {
    throw_draco_error("it declares an array that does not fit in memory");
  } catch (const std::logic_error& error) {
    throw_draco_error(error.what());  // thrown by containers for invalid sizes and indices
  }
  if (!status.ok()) throw_draco_error(status.error_msg_string());
  if (mesh->num_faces() == 0) throw_draco_error("it has no triangles");
  limits::max_vertex_count.check_value(mesh->num_points());
  return mesh;
}

std::vector<uint32_t> extract_draco_indices(const draco::Mesh& mesh) {
  std::vector<uint32_t> indices;
  indices.reserve(size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex point : mesh.face(face)) indices.push_back(point.value());
  }
  if (std::ranges::max(indices) >= mesh.num_points()) throw_draco_error("an index is out of range");
  return indices;
}

// `reference` is the attribute's accessor index, and `id` its unique ID in the Draco data.
std::vector<float> extract_draco_attribute(const GltfFile& file, const JsonValue& reference,
                                           const JsonValue& id, draco::Mesh& mesh) {
  const int attribute_index = mesh.GetAttributeIdByUniqueId(id.as_int(0, 0));
  if (attribute_index < 0) id.throw_error("the Draco data has no attribute with this ID");
  draco::PointAttribute& attribute = *mesh.attribute(attribute_index);
  const int component_count = read_component_count(file, reference);
  if (attribute.num_components() != component_count) {
    id.throw_error(std::format("the Draco attribute has {} components, but its accessor has {}",
                               static_cast<int>(attribute.num_components()), component_count));
  }
  attribute.set_normalized(file.get_element(reference, "accessors")["normalized"].as_bool());
  if (!attribute.is_mapping_identity() && attribute.indices_map_size() < mesh.num_points()) {
    throw_draco_error("an attribute has too few values");
  }
  const size_t value_count = size_t{mesh.num_points()} * component_count;
  limits::max_accessor_component_count.check_value(static_cast<double>(value_count));
  std::vector<float> values(value_count);
  for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
    const draco::AttributeValueIndex index = attribute.mapped_index(point);
    if (index.value() >= attribute.size() ||
        !attribute.ConvertValue(index, &values[size_t{point.value()} * component_count])) {
      throw_draco_error("an attribute has too few values");
    }
  }
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw_draco_error("an attribute holds a number that is not finite");
  }
  return values;
}

struct DracoTask {
  JsonValue primitive;
  JsonValue extension;
  std::string_view bytes;
};

// Returns the decoded size in bytes, or nothing if the primitive's fallback data is to be used.
std::optional<double> validate_draco_task(const GltfFile& file, const DracoTask& task) {
  const DracoHeader header = read_draco_header(task.bytes);
  const JsonValue attributes = task.primitive["attributes"];
  const JsonValue indices = task.primitive["indices"];
  bool has_fallback = !indices || file.get_element(indices, "accessors")["bufferView"];
  double component_count = 0;
  for (const JsonValue& id : task.extension.get_required_member("attributes").get_members()) {
    const JsonValue reference = attributes[id.key()];
    if (!reference) continue;
    has_fallback = has_fallback && file.get_element(reference, "accessors")["bufferView"];
    component_count += read_component_count(file, reference);
  }
  if (!header.unsupported_feature.empty()) {
    if (has_fallback) return std::nullopt;
    task.extension.throw_error(std::format("{} is not supported, and the file has no fallback",
                                           header.unsupported_feature));
  }
  limits::max_vertex_count.check_value(header.vertex_count);
  limits::max_accessor_component_count.check_value(3.0 * header.triangle_count);
  // Exporters often declare inexact counts, so only impossible ones are rejected.
  if (indices &&
      header.triangle_count > read_byte_count(file.get_element(indices, "accessors")["count"])) {
    throw_draco_error(std::format("it declares {} triangles, more than the primitive has indices",
                                  header.triangle_count));
  }
  return 4 * (3.0 * header.triangle_count + component_count * header.vertex_count);
}

DracoPrimitives run_draco_task(const GltfFile& file, const DracoTask& task) {
  const std::unique_ptr<draco::Mesh> mesh = decode_draco_mesh(task.bytes);
  DracoPrimitives result;
  result.triangle_indices[task.primitive.get_node_index()] = extract_draco_indices(*mesh);
  for (const JsonValue& id : task.extension["attributes"].get_members()) {
    if (const JsonValue reference = task.primitive["attributes"][id.key()]) {
      result.attributes[reference.get_node_index()] =
          extract_draco_attribute(file, reference, id, *mesh);
    }
  }
  return result;
}

}  // namespace

DracoPrimitives decode_draco_primitives(const GltfFile& file) {
  std::vector<DracoTask> tasks;
  double total_size = 0;
  for (const JsonValue& mesh : file.get_array("meshes")) {
    for (const JsonValue& primitive : mesh["primitives"].get_elements()) {
      const JsonValue extension = primitive["extensions"]["KHR_draco_mesh_compression"];
      if (!extension) continue;
      const DracoTask task{primitive, extension,
                           file.get_buffer_view_data(extension.get_required_member("bufferView"))};
      extension.with_error_location([&] {
        if (const std::optional<double> size = validate_draco_task(file, task)) {
          limits::max_decompressed_bytes.check_value(total_size += *size);
          tasks.push_back(task);
        }
      });
    }
  }
  std::vector<DracoPrimitives> results(tasks.size());
  parallel_for_tasks(tasks.size(), [&](size_t index) {
    results[index] = tasks[index].extension.with_error_location(
        [&] { return run_draco_task(file, tasks[index]); });
  });
  DracoPrimitives merged;
  for (DracoPrimitives& result : results) {
    merged.triangle_indices.merge(result.triangle_indices);
    merged.attributes.merge(result.attributes);
  }
  return merged;
}

}  // namespace animate
