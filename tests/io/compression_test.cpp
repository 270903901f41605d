#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>
#include <webp/encode.h>

#include <set>

#include "core/image/decode.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

using Json = nlohmann::json;

constexpr auto draco_name = "KHR_draco_mesh_compression";
constexpr auto meshopt_name = "KHR_meshopt_compression";

Scene load_model(const GltfBuilder& model) {
  const TemporaryDirectory directory;
  return load_scene(directory.write("model.glb", model.serialize_glb()), {});
}

std::string capture_load_error(const GltfBuilder& model) {
  return capture_input_error([&] { load_model(model); });
}

void require_extension(GltfBuilder& model, const std::string& name) {
  model.json["extensionsUsed"].push_back(name);
  model.json["extensionsRequired"].push_back(name);
}

// A height field of 4 by 4 quads, whose coordinates are exact in 8 bits.
struct Grid {
  std::vector<float> positions;
  std::vector<uint8_t> colors;
  std::vector<uint32_t> indices;

  Grid() {
    for (uint8_t vertex = 0; vertex < 25; ++vertex) {
      positions.append_range(std::array{vertex % 5, vertex / 5, vertex * vertex % 3});
      colors.append_range(std::array<uint8_t, 4>{vertex, 255, 51, 255});
      if (vertex % 5 == 4 || vertex >= 20) continue;
      for (const int offset : {0, 1, 5, 1, 6, 5}) indices.push_back(vertex + offset);
    }
  }
};

GltfBuilder make_grid_model() {
  const Grid grid;
  GltfBuilder model;
  const int positions = model.add_accessor(grid.positions, 3);
  const int colors = model.add_accessor(grid.colors, 4);
  model.json["accessors"][colors]["normalized"] = true;
  model.get_primitive() = {{"attributes", {{"POSITION", positions}, {"COLOR_0", colors}}},
                           {"indices", model.add_accessor(grid.indices, 1)}};
  return model;
}

// The directed edges with their vertex data: independent of the order of vertices and triangles.
std::multiset<std::vector<float>> collect_edges(const GltfBuilder& model) {
  const Scene scene = load_model(model);
  CHECK(scene.load_info.warnings.empty());
  const Mesh& mesh = *scene.objects.at(0).mesh;
  std::multiset<std::vector<float>> edges;
  for (const ivec3& triangle : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 start = mesh.positions[triangle[corner]];
      const vec3 end = mesh.positions[triangle[(corner + 1) % 3]];
      const vec4 color = mesh.colors.at(triangle[corner]);
      edges.insert({start.x, start.y, start.z, end.x, end.y, end.z, color.x, color.y, color.z});
    }
  }
  return edges;
}

std::string encode_draco_grid(int method, bool has_metadata = false) {
  const Grid grid;
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(static_cast<int>(grid.indices.size() / 3));
  builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
  for (uint32_t face = 0; face < grid.indices.size() / 3; ++face) {
    const auto set_values = [&](int attribute, const auto& values, size_t width) {
      const uint32_t* corners = &grid.indices[size_t{3} * face];
      builder.SetAttributeValuesForFace(attribute, draco::FaceIndex(face),
                                        &values[width * corners[0]], &values[width * corners[1]],
                                        &values[width * corners[2]]);
    };
    set_values(0, grid.positions, 3);
    set_values(1, grid.colors, 4);
  }
  const std::unique_ptr<draco::Mesh> mesh = builder.Finalize();
  if (has_metadata) {
    auto metadata = std::make_unique<draco::GeometryMetadata>();
    metadata->AddEntryString("name", "grid");
    mesh->AddMetadata(std::move(metadata));
  }
  draco::Encoder encoder;
  encoder.SetEncodingMethod(method);
  draco::EncoderBuffer buffer;
  REQUIRE(encoder.EncodeMeshToBuffer(*mesh, &buffer).ok());
  return {buffer.data(), buffer.size()};
}

GltfBuilder make_draco_model(std::string_view bytes, bool has_fallback = false) {
  GltfBuilder model = make_grid_model();
  require_extension(model, draco_name);
  model.get_primitive()["extensions"][draco_name] = {
      {"bufferView", model.add_buffer_view(bytes)},
      {"attributes", {{"POSITION", 0}, {"COLOR_0", 1}}}};
  if (!has_fallback) {
    for (Json& accessor : model.json["accessors"]) accessor.erase("bufferView");
  }
  return model;
}

// Compresses a buffer view, and moves it to a fallback buffer without data. Returns the extension.
Json& compress_view(GltfBuilder& model, int view_index, const std::string& mode, size_t stride,
                    const std::string& extension_name = meshopt_name) {
  const size_t size = model.json["bufferViews"][view_index]["byteLength"];
  const size_t offset = model.json["bufferViews"][view_index]["byteOffset"];
  const auto* source = reinterpret_cast<const unsigned*>(&model.buffer[offset]);
  const size_t count = size / stride;
  std::vector<uint8_t> bytes(4096);
  meshopt_encodeVertexVersion(0);
  meshopt_encodeIndexVersion(1);
  if (mode == "ATTRIBUTES") {
    bytes.resize(meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), source, count, stride));
  } else if (mode == "TRIANGLES") {
    bytes.resize(meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), source, count));
  } else {
    bytes.resize(meshopt_encodeIndexSequence(bytes.data(), bytes.size(), source, count));
  }
  const int compressed_view = model.add_buffer_view(as_byte_string<uint8_t>(bytes));
  Json extension = model.json["bufferViews"][compressed_view];
  extension.update({{"mode", mode}, {"byteStride", stride}, {"count", count}});
  model.json["buffers"][1] = {{"byteLength", 1 << 20}};
  Json& view = model.json["bufferViews"][view_index];
  view["buffer"] = 1;
  require_extension(model, extension_name);
  return view["extensions"][extension_name] = extension;
}

// Decodes four components as vertex colors, which the importer leaves as they are.
template <class Component>
vec4 decode_filtered_element(const std::array<Component, 4>& element, const std::string& filter) {
  GltfBuilder model;
  std::vector<Component> components;
  for (int vertex = 0; vertex < 3; ++vertex) components.append_range(element);
  const int accessor = model.add_accessor(components, 4);
  model.json["accessors"][accessor]["normalized"] = std::is_integral_v<Component>;
  model.get_primitive()["attributes"]["COLOR_0"] = accessor;
  compress_view(model, 1, "ATTRIBUTES", sizeof element)["filter"] = filter;
  return load_model(model).objects.at(0).mesh->colors.at(2);
}

Image make_test_image() {
  Image image(ivec2(5, 3), Rgba8(200, 100, 50, 128));
  image.pixels[1] = Rgba8(1, 2, 3, 255);
  return image;
}

std::string encode_webp(const Image& image) {
  uint8_t* data = nullptr;
  const size_t size = WebPEncodeLosslessRGBA(reinterpret_cast<const uint8_t*>(image.pixels.data()),
                                             image.size.x, image.size.y, 4 * image.size.x, &data);
  std::string bytes(data, data + size);
  WebPFree(data);
  return bytes;
}

// The texture refers to `bytes` through the extension. Image 1 is available as a fallback.
GltfBuilder make_textured_model(const std::string& extension_name, std::string_view bytes) {
  GltfBuilder model;
  require_extension(model, extension_name);
  model.json["images"][0]["bufferView"] = model.add_buffer_view(bytes);
  model.json["images"][1]["bufferView"] =
      model.add_buffer_view(encode_webp(Image(ivec2(1), Rgba8(255))));
  model.json["textures"][0]["extensions"][extension_name]["source"] = 0;
  model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = 0;
  model.get_primitive()["material"] = 0;
  model.get_primitive()["attributes"]["TEXCOORD_0"] = model.add_accessor({0, 0, 1, 0, 0, 1}, 2);
  return model;
}

Image load_base_color_image(const GltfBuilder& model) {
  const Scene scene = load_model(model);
  CHECK(scene.load_info.warnings.empty());
  return *get_first_material(scene, 0).params.textures[base_color_map].image;
}

TEST_CASE("a Draco primitive equals the uncompressed one") {
  const int method = GENERATE(draco::MESH_EDGEBREAKER_ENCODING, draco::MESH_SEQUENTIAL_ENCODING);
  GltfBuilder model = make_draco_model(encode_draco_grid(method, GENERATE(false, true)));
  SECTION("with an index accessor") {}
  SECTION("without an index accessor") {
    model.get_primitive().erase("indices");
  }
  SECTION("declared as a triangle strip") {
    model.get_primitive()["mode"] = 5;
  }
  CHECK(collect_edges(model) == collect_edges(make_grid_model()));
}

TEST_CASE("an unsupported Draco version uses the fallback or is rejected by name") {
  std::string bytes = encode_draco_grid(draco::MESH_EDGEBREAKER_ENCODING);
  bytes[5] = 9;
  CHECK(collect_edges(make_draco_model(bytes, true)) == collect_edges(make_grid_model()));
  CHECK_CONTAINS(capture_load_error(make_draco_model(bytes)),
                 "Draco bitstream version 9.2 is not supported");
}

TEST_CASE("corrupt Draco data and counts over the limits are rejected") {
  const std::string bytes = encode_draco_grid(draco::MESH_SEQUENTIAL_ENCODING);
  for (const size_t size : {size_t{3}, size_t{12}, size_t{40}, bytes.size() / 2}) {
    CHECK_CONTAINS(capture_load_error(make_draco_model(bytes.substr(0, size))),
                   "model.glb: /meshes/0/primitives/0/extensions/KHR_draco_mesh_compression: not "
                   "valid Draco data");
  }
  const auto capture_count_error = [&](size_t offset, std::string_view varint) {
    return capture_load_error(make_draco_model(std::string(bytes).replace(offset, 1, varint)));
  };
  CHECK_CONTAINS(capture_count_error(11, "\xff\xff\xff\x7f"), "components per glTF accessor");
  CHECK_CONTAINS(capture_count_error(11, "\xff\x7f"), "more than the primitive has indices");
  CHECK_CONTAINS(capture_count_error(12, "\xff\xff\xff\x7f"), "vertices per mesh");
  GltfBuilder model = make_draco_model(bytes);
  Json& id = model.get_primitive()["extensions"][draco_name]["attributes"]["POSITION"];
  id = 7;
  CHECK_CONTAINS(capture_load_error(model), "POSITION: the Draco data has no attribute");
  id = 1;
  CHECK_CONTAINS(capture_load_error(model), "has 4 components, but its accessor has 3");
}

TEST_CASE("meshopt buffer views equal the uncompressed ones") {
  const std::string name = GENERATE(as<std::string>{}, meshopt_name, "EXT_meshopt_compression");
  GltfBuilder model = make_grid_model();
  compress_view(model, 1, "ATTRIBUTES", 12, name);
  compress_view(model, 2, "ATTRIBUTES", 4, name);
  compress_view(model, 3, GENERATE(as<std::string>{}, "TRIANGLES", "INDICES"), 4, name);
  if (GENERATE(false, true)) model.json["buffers"][1]["uri"] = "missing_fallback.bin";
  CHECK(collect_edges(model) == collect_edges(make_grid_model()));
}

TEST_CASE("meshopt filters are reversed") {
  const vec4 input(0.6F, 0, 0.8F, 0);
  std::array<int16_t, 4> shorts{};
  meshopt_encodeFilterOct(shorts.data(), 1, 8, 16, &input.x);
  CHECK(distance(decode_filtered_element(shorts, "OCTAHEDRAL"), input) < 1e-3);
  meshopt_encodeFilterQuat(shorts.data(), 1, 8, 16, &input.x);
  CHECK(distance(decode_filtered_element(shorts, "QUATERNION"), input) < 1e-3);
  std::array<float, 4> floats{};
  meshopt_encodeFilterExp(floats.data(), 1, 16, 20, &input.x);
  CHECK(distance(decode_filtered_element(floats, "EXPONENTIAL"), input) < 1e-3);
  // Luma 30, orange 20 and green -10 with a depth of 6 bits.
  const vec4 expected = vec4(60, 20, 20, 31) / 63.F;
  CHECK(distance(decode_filtered_element<uint8_t>({30, 20, 246, 47}, "COLOR"), expected) < 4e-3);
  CHECK(distance(decode_filtered_element<uint16_t>({30, 20, 65526, 47}, "COLOR"), expected) < 1e-4);
}

TEST_CASE("an unsupported meshopt version uses the fallback or is rejected by name") {
  GltfBuilder model = make_grid_model();
  const size_t offset = compress_view(model, 1, "ATTRIBUTES", 12)["byteOffset"];
  model.buffer[offset] = '\xa9';
  CHECK_CONTAINS(capture_load_error(model),
                 "version 9 of the meshopt ATTRIBUTES codec is not supported");
  const TemporaryDirectory directory;
  directory.write("fallback.bin", model.buffer);
  model.json["buffers"][1] = {{"uri", "fallback.bin"}, {"byteLength", model.buffer.size()}};
  const Scene scene = load_scene(directory.write("model.glb", model.serialize_glb()), {});
  CHECK(scene.objects.at(0).mesh->positions ==
        load_model(make_grid_model()).objects.at(0).mesh->positions);
}

TEST_CASE("corrupt meshopt data and sizes over the limit are rejected") {
  const auto capture_patch_error = [](const Json& patch, size_t view_size = 300) {
    GltfBuilder model = make_grid_model();
    compress_view(model, 1, "ATTRIBUTES", 12).update(patch);
    model.json["bufferViews"][1]["byteLength"] = view_size;
    return capture_load_error(model);
  };
  CHECK_CONTAINS(capture_patch_error({{"byteLength", 40}}),
                 "model.glb: /bufferViews/1/extensions/KHR_meshopt_compression: not valid meshopt");
  CHECK_CONTAINS(capture_patch_error({{"byteLength", 1 << 20}}), "is out of range");
  CHECK_CONTAINS(capture_patch_error({{"byteOffset", 0}}), "header does not match");
  CHECK_CONTAINS(capture_patch_error({{"byteStride", 6}}), "byteStride 6 is not allowed");
  CHECK_CONTAINS(capture_patch_error({{"filter", "QUATERNION"}}), "byteStride 12 is not allowed");
  CHECK_CONTAINS(capture_patch_error({{"mode", "TRIANGLES"}, {"byteStride", 4}}), "multiple of 3");
  CHECK_CONTAINS(capture_patch_error({{"count", 26}}), "exceeds the buffer view's byteLength");
  CHECK_CONTAINS(capture_patch_error({{"count", 1 << 30}}, size_t{12} << 30), "decompressed bytes");
}

TEST_CASE("decode_texture rejects a truncated Radiance image") {
  CHECK_THROWS_AS(decode_texture("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 9\n\2\2"),
                  UnlocatedInputError);
}

TEST_CASE("decode_texture reads WebP and rejects corrupt data and sizes over the limit") {
  std::string bytes = encode_webp(make_test_image());
  CHECK(decode_texture(bytes) == make_test_image());
  CHECK_CONTAINS(capture_input_error([&] { decode_texture(bytes.substr(0, bytes.size() - 8)); }),
                 "not a valid WebP image");
  bytes.replace(21, 4, "\xff\xff\xff\x0f");  // 16384 by 16384
  CHECK_CONTAINS(capture_input_error([&] { decode_texture(bytes); }), "pixels per image");
}

TEST_CASE("EXT_texture_webp takes precedence over the fallback image") {
  const std::string bytes = encode_webp(make_test_image());
  GltfBuilder model = make_textured_model("EXT_texture_webp", bytes);
  if (GENERATE(false, true)) model.json["textures"][0]["source"] = 1;
  CHECK(load_base_color_image(model) == make_test_image());
  CHECK_CONTAINS(capture_load_error(make_textured_model("EXT_texture_webp", bytes.substr(0, 30))),
                 "model.glb: /images/0: not a valid WebP image");
}

TEST_CASE("KHR_texture_basisu uses the fallback image or is rejected by name") {
  GltfBuilder model = make_textured_model("KHR_texture_basisu", "\xABKTX 20");
  CHECK_CONTAINS(capture_load_error(model), "KHR_texture_basisu is not supported");
  model.json["textures"][0]["source"] = 1;
  CHECK(load_base_color_image(model).size == ivec2(1));
}

// The two files are different exports of the rig, so only their meshes are comparable.
TEST_CASE("the Draco sample CesiumMan has the vertices of the uncompressed one") {
  REQUIRE_TEST_DATA();
  const auto load_mesh = [](const Path& name) {
    return load_scene(get_test_data_directory() / name, {}).objects.at(0).mesh;
  };
  const auto expected = load_mesh("gltf/CesiumMan.glb");
  const auto actual = load_mesh("khronos/CesiumMan/glTF-Draco/CesiumMan.gltf");
  CHECK(actual->triangles.size() == expected->triangles.size());
  float max_error = 0;
  for (size_t i = 0; i < actual->positions.size(); i += 7) {
    float min_error = INFINITY;
    for (size_t j = 0; j < expected->positions.size(); ++j) {
      min_error = std::min(min_error, distance(actual->positions[i], expected->positions[j]) +
                                          distance(actual->texcoords0[i], expected->texcoords0[j]));
    }
    max_error = std::max(max_error, min_error);
  }
  CHECK(max_error < 0.002F);  // half a quantization step in each of the five components
}

}  // namespace
}  // namespace animate
