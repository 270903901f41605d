#include "tests/support/catch.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

Scene load_glb(const GltfBuilder& model, const Overrides& overrides = {}) {
  const TemporaryDirectory directory;
  return load_scene(directory.write("model.glb", model.serialize_glb()), overrides);
}

TEST_CASE("a glTF skin may have more than 4 weights and 256 joints and ignores its node") {
  GltfBuilder model;
  model.json["nodes"][0].update({{"skin", 0}, {"translation", {100, 0, 0}}});
  for (int joint = 1; joint <= 300; ++joint) {
    model.json["nodes"].push_back({{"translation", {0, 0, 1}}});
    if (joint < 300) model.json["nodes"][joint]["children"] = {joint + 1};
    model.json["skins"][0]["joints"].push_back(joint);
  }
  for (const int set : {0, 1}) {
    const auto first = static_cast<uint16_t>(292 + 4 * set);
    std::vector<uint16_t> joints(12);
    for (size_t i = 0; i < joints.size(); ++i) joints[i] = first + i % 4;
    const int weights = model.add_accessor(std::vector<uint8_t>(12, 30), 4);
    model.json["accessors"][weights]["normalized"] = true;
    model.get_primitive()["attributes"][std::format("WEIGHTS_{}", set)] = weights;
    model.get_primitive()["attributes"][std::format("JOINTS_{}", set)] =
        model.add_accessor(joints, 4);
  }
  CHECK_NEAR(evaluate_world_positions(load_glb(model), 0)[1], vec3(1, 0, 296.5F), 1e-4);
}

TEST_CASE("glTF keys are interpolated as the specification says") {
  GltfBuilder model;
  vec3 expected(0);
  SECTION("step") {
    model.add_animation_channel(0, "translation", {0.1F, 1}, {3, 0, 0, 9, 0, 0}, "STEP");
    expected = {4, 0, 0};
  }
  SECTION("the shortest arc") {
    model.add_animation_channel(0, "rotation", {0, 2},
                                {0, 0, 0, 1, 0, 0, -std::sqrt(0.5F), -std::sqrt(0.5F)});
    expected = {std::cos(pi / 8), std::sin(pi / 8), 0};
  }
  SECTION("a cubic spline whose slopes are per second") {
    model.add_animation_channel(0, "translation", {0, 2},
                                {7, 7, 7, 0, 0, 0, 0, 1, 0, 0, 0, 1, 4, 0, 0, 7, 7, 7},
                                "CUBICSPLINE");
    expected = {1 + 4 * 0.15625F, 2 * 0.140625F, 2 * -0.046875F};
  }
  CHECK_NEAR(evaluate_world_positions(load_glb(model), 15)[1], expected, 1e-6);
}

TEST_CASE("a sparse morph target applies before the node's transform") {
  GltfBuilder model;
  const int indices = model.add_buffer_view(std::string_view("\2", 1));
  const int values = model.add_buffer_view(as_byte_string<float>(std::array{0.F, 0.F, 4.F}));
  model.json["accessors"].push_back(
      {{"componentType", 5126},
       {"count", 3},
       {"type", "VEC3"},
       {"sparse",
        {{"count", 1},
         {"indices", {{"bufferView", indices}, {"componentType", 5121}}},
         {"values", {{"bufferView", values}}}}}});
  model.get_primitive()["targets"] = {{{"POSITION", 1}}};
  model.json["nodes"][0]["scale"] = {2, 2, 2};
  model.add_animation_channel(0, "weights", {0, 1}, {0, 1});
  const Scene scene = load_glb(model, {{"/fps", "8"}});
  CHECK(scene.frame_count == 8);
  CHECK(evaluate_world_positions(scene, 2) == std::vector<vec3>{{0, 0, 0}, {2, 0, 0}, {0, 2, 2}});
}

TEST_CASE("quantized and interleaved glTF positions are decoded") {
  GltfBuilder model;
  const int index = model.add_accessor<int8_t>({127, -128, 0, 9, 0, 127, 0, 9, 0, 0, -127, 9}, 4);
  model.json["accessors"][index].update({{"type", "VEC3"}, {"normalized", true}});
  model.json["bufferViews"][index]["byteStride"] = 4;
  model.json["extensionsRequired"] = {"KHR_mesh_quantization"};
  model.get_primitive()["attributes"]["POSITION"] = index;
  CHECK(evaluate_world_positions(load_glb(model), 0) ==
        std::vector<vec3>{{1, -1, 0}, {0, 1, 0}, {0, 0, -1}});
}

TEST_CASE("every glTF primitive mode gives its elements") {
  const auto load_mesh = [](int mode) {
    GltfBuilder model;
    model.get_primitive()["attributes"]["POSITION"] = model.add_accessor(std::vector<float>(12), 3);
    model.get_primitive()["mode"] = mode;
    return *load_glb(model).objects[0].mesh;
  };
  CHECK(load_mesh(0).points.size() == 4);
  CHECK(load_mesh(1).lines == std::vector<ivec2>{{0, 1}, {2, 3}});
  CHECK(load_mesh(2).lines == std::vector<ivec2>{{0, 1}, {1, 2}, {2, 3}, {3, 0}});
  CHECK(load_mesh(3).lines.size() == 3);
  CHECK(load_mesh(5).triangles == std::vector<ivec3>{{0, 1, 2}, {1, 3, 2}});
  CHECK(load_mesh(6).triangles == std::vector<ivec3>{{1, 2, 0}, {2, 3, 0}});
}

TEST_CASE("a glTF model is placed and keyframed inside a scene") {
  const TemporaryDirectory directory;
  GltfBuilder model;
  model.add_animation_channel(0, "translation", {0, 1}, {0, 0, 0, 0, 3, 0});
  model.json["buffers"][0]["uri"] = "my%20data+1.bin";
  directory.write("models/my data+1.bin", model.buffer);
  directory.write("models/m.gltf", model.json.dump());
  const Scene scene = directory.load(R"({"meshes": [{"file": "models/m.gltf", "scale": 2,
    "animation": {"keytimes": [0, 20], "translation": [0, 0, 0, 0, 0, 8]}}]})");
  CHECK(scene.frame_count == 30);
  CHECK_NEAR(evaluate_world_positions(scene, 10)[1], vec3(2, 2, 4), 1e-6);
}

TEST_CASE("an invalid glTF file is reported with the cause") {
  const auto [pointer, value, message] = GENERATE(table<std::string, std::string, std::string>(
      {{"/accessors/0/count", "4", "/accessors/0: is out of range"},
       {"/accessors/0/byteOffset", "18446744073709551000", "/accessors/0: is out of range"},
       {"/accessors/0/count", "4000000000", "exceeds the maximum"},
       {"/bufferViews/0/byteLength", "999", "/bufferViews/0: is out of range"},
       {"/asset/minVersion", R"("2.1")", "/asset/minVersion: the file requires glTF 2.1"},
       {"/nodes/0/children", "[0]", "cycle"},
       {"/nodes/0/mesh", R"("0")", "/nodes/0/mesh: "},
       {"/nodes/0/mesh", "3", "/nodes/0/mesh: index 3 is out of range"},
       {"/meshes/0/primitives/0/material", "0", "index 0 is out of range"},
       {"/buffers/0/uri", R"("gone.bin")", "gone.bin: No such file"},
       {"/buffers/0/uri", R"("https://example.invalid/a.bin")", "nothing is ever fetched"},
       {"/extensionsRequired", R"(["VENDOR_mesh_compression"])",
        "VENDOR_mesh_compression is not supported"}}));
  GltfBuilder model;
  model.json[nlohmann::json::json_pointer(pointer)] = nlohmann::json::parse(value);
  const std::string error = capture_input_error([&] { load_glb(model); });
  CHECK_CONTAINS(error, "model.glb: ");
  CHECK_CONTAINS(error, message);
}

TEST_CASE("a glTF file may write integers as 3.0 and embed images of other kinds") {
  GltfBuilder model;
  model.json["accessors"][0]["count"] = 3.0;
  model.json["nodes"][0].update({{"mesh", 0.0}, {"translation", {10.0, 1.05, 0}}});
  model.json["images"] = {{{"uri", "data:image/webp;base64,AAAA"}}};
  CHECK_NEAR(evaluate_world_positions(load_glb(model), 0).at(1), vec3(11, 1.05F, 0), 1e-6);
}

TEST_CASE("load_scene reads a VRM file and none of its unused images") {
  GltfBuilder model;
  model.json["images"] = {{{"uri", "missing.dds"}}};
  model.json["textures"] = {{{"source", 0}}};
  model.json["materials"][0]["extensions"]["VENDOR_toon"]["shadeTexture"]["index"] = 0;
  const TemporaryDirectory directory;
  const Scene scene = load_scene(directory.write("avatar.VRM", model.serialize_glb()));
  CHECK(scene.objects.size() == 1);
  CHECK(!scene.render_settings.two_sided);
  model.json["materials"][0]["emissiveTexture"]["index"] = 0;
  CHECK_CONTAINS(capture_input_error([&] { load_glb(model); }), "missing.dds");
}

TEST_CASE("a glTF error message omits the content of a malformed data URI") {
  const std::string prefix = GENERATE("data:;base64,!", "data:,", " data:;base64,");
  GltfBuilder model;
  model.json["buffers"][0]["uri"] = prefix + std::string(2000, 'A');
  const std::string error = capture_input_error([&] { load_glb(model); });
  CHECK_CONTAINS(error, "/buffers/0/uri");
  CHECK(error.size() < 500);
}

TEST_CASE("a glTF file truncated at any offset is rejected") {
  const TemporaryDirectory directory;
  const std::string complete = GltfBuilder().serialize_glb();
  for (size_t size = 4; size < complete.size(); size += 7) {
    CHECK_CONTAINS(capture_input_error(
                       [&] { load_scene(directory.write("cut.glb", complete.substr(0, size))); }),
                   "truncated");
  }
}

TEST_CASE("an optional glTF extension warns and a missing clip lists the others") {
  GltfBuilder model;
  model.add_animation_channel(0, "scale", {0, 1}, {1, 1, 1, 2, 2, 2});
  model.json["animations"][0]["name"] = "Grow";
  model.json["extensionsUsed"] = {"VENDOR_materials_fur"};
  CHECK_CONTAINS(load_glb(model, {{"/clip", "Grow"}}).load_info.warnings.at(0),
                 "VENDOR_materials_fur");
  CHECK_CONTAINS(capture_input_error([&] { load_glb(model, {{"/clip", "Run"}}); }), "0 \"Grow\"");
}

}  // namespace
}  // namespace animate
