#include <cstring>

#include "core/pipeline/npy_format.hpp"
#include "tests/cli/cli_fixture.hpp"
#include "tests/support/gltf_builder.hpp"

namespace animate {
namespace {

template <class Element>
std::vector<Element> parse_npy_elements(std::string_view file) {
  std::vector<Element> elements((file.size() - npy_header_size) / sizeof(Element));
  std::memcpy(static_cast<void*>(elements.data()), &file[npy_header_size],
              elements.size() * sizeof(Element));
  return elements;
}

template <int Size>
glm::mat<Size, Size, double> parse_matrix_rows(const nlohmann::json& rows) {
  glm::mat<Size, Size, double> matrix(1);
  for (int row = 0; row < Size; ++row) {
    for (int column = 0; column < Size; ++column) matrix[column][row] = rows[row][column];
  }
  return matrix;
}

TEST_CASE_METHOD(CliFixture,
                 "depth unprojected with the dumped camera lands on the dumped triangle") {
  const bool is_orthographic = GENERATE(false, true);
  const int offset = GENERATE(0, 100000);
  INFO("is_orthographic " << is_orthographic << ", offset " << offset);
  write("t.json",
        std::format(R"({{"image_width": 64, "image_height": 48, "image_samples": 2, "ortho": {},
    "orbit": [25, 15], "meshes": [{{"pos": []}}, {{"pos": [-1, -1, 0, 1, -0.5, 0.5, 0, 1, -0.5],
    "triangle": [0, 1, 2], "frame": {{"o": [{}, 2, 3]}}}}]}})",
                    is_orthographic, offset));
  require_success("animate t.json --dump npy,depth,normal --dump id,camera");
  CHECK_CONTAINS(read("frames/t_0000.depth.npy"),
                 "'<f4', 'fortran_order': False, 'shape': (48, 64)");
  CHECK_CONTAINS(read("frames/t_0000.normal.npy"), "'shape': (48, 64, 3)");
  CHECK_CONTAINS(read("frames/t_0000.id.npy"), "'<i4'");
  const auto vertices = parse_npy_elements<vec3>(read("frames/t_0000.mesh1.npy"));
  const auto depths = parse_npy_elements<float>(read("frames/t_0000.depth.npy"));
  const auto normals = parse_npy_elements<vec3>(read("frames/t_0000.normal.npy"));
  const auto ids = parse_npy_elements<int32_t>(read("frames/t_0000.id.npy"));
  const auto camera = nlohmann::json::parse(read("frames/t_0000.camera.json"));
  const glm::dmat4 camera_to_world = inverse(parse_matrix_rows<4>(camera["world_to_camera"]));
  const glm::dmat4 projection = parse_matrix_rows<4>(camera["projection"]);
  const glm::dmat3 pixel_to_camera = inverse(parse_matrix_rows<3>(camera["intrinsics"]));
  const dvec3 first_edge = vertices[1] - vertices[0];
  const dvec3 second_edge = vertices[2] - vertices[0];
  const dvec3 normal = normalize(cross(first_edge, second_edge));
  const glm::dmat3 to_barycentric = inverse(glm::dmat3(first_edge, second_edge, normal));
  REQUIRE(depths.size() == size_t{64} * 48);
  CHECK(std::ranges::count(ids, 1) > 200);
  for (int index = 0; index < std::ssize(depths); ++index) {
    const double depth = depths[index];
    REQUIRE(ids[index] == (std::isinf(depth) ? -1 : 1));
    if (ids[index] < 0) continue;
    const glm::dvec2 pixel = glm::dvec2(ivec2(index % 64, index / 64)) + 0.5;
    const dvec3 ray = pixel_to_camera * dvec3(pixel, 1) * (is_orthographic ? 1 : depth);
    const glm::dvec4 point(ray.x, -ray.y, -depth, 1);
    const dvec3 weights = to_barycentric * (dvec3(camera_to_world * point) - dvec3(vertices[0]));
    REQUIRE(std::abs(weights.z) < 1e-3);
    REQUIRE(std::min({weights.x, weights.y, 1 - weights.x - weights.y}) > -1e-3);
    REQUIRE(distance(dvec3(normals[index]), normal) < 1e-3);
    const glm::dvec4 clip = projection * point;
    REQUIRE((clip.x / clip.w + 1) * 32 == Approx(pixel.x));
  }
}

TEST_CASE_METHOD(CliFixture, "render passes are resumed and need no images") {
  const std::string command = "animate s.json -r 24 --frames 0-1 --dump id,camera --resume --json";
  CHECK(require_success(command).json()["scenes"][0]["skipped"] == 0);
  CHECK(require_success(command).json()["scenes"][0]["skipped"] == 2);
  CHECK(require_success("rm frames/s_0001.id.npy; " + command).json()["scenes"][0]["skipped"] == 1);
  require_success(
      "cp s.json u.json; animate s.json u.json -r 24 --frames 1 --no-images --dump id -o ids");
  CHECK(list_file_names("ids") == "s_0001.id.npy u_0001.id.npy");
  CHECK(read("ids/u_0001.id.npy") == read("frames/s_0001.id.npy"));
  const ProcessResult result = require_success(
      "animate s.json -r 24 --frames 1 --no-images --dump camera -o cameras --json");
  CHECK_FALSE(result.json().contains("device"));
  CHECK(read("cameras/s_0001.camera.json") == read("frames/s_0001.camera.json"));
}

TEST_CASE_METHOD(CliFixture, "info maps object ids to names") {
  CHECK(require_success("animate info s.json --json").json()["objects"] ==
        nlohmann::json::parse(
            R"([{"id": 0, "name": "mesh 0", "mesh": 0}, {"id": 1, "name": "surface 0"}])"));
  check_exit_and_output(0, "animate info s.json", "id 1: surface 0");
}

TEST_CASE_METHOD(CliFixture,
                 "info lists the nodes and variants of a model and --variant selects one") {
  GltfBuilder model;
  model.json.merge_patch(nlohmann::json::parse(R"({
    "extensions": {"KHR_materials_variants": {"variants": [{"name": "red"}]}},
    "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}]})"));
  model.json["nodes"][0]["name"] = "sail";
  model.get_primitive()["extensions"]["KHR_materials_variants"] =
      nlohmann::json::parse(R"({"mappings": [{"material": 0, "variants": [0]}]})");
  write("m.glb", model.serialize_glb());
  check_exit_and_output(0, "animate info m.glb", R"(id 0: mesh 0, node "sail")");
  check_exit_and_output(0, "animate info m.glb", R"(variant 0 "red")");
  require_success(
      "animate m.glb -r 16 -o default.png && animate m.glb -r 16 --variant red -o red.png");
  CHECK(read("default.png") != read("red.png"));
}

TEST_CASE_METHOD(CliFixture,
                 "an environment option is relative to the working directory or to its suite") {
  write("sky.hdr",
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81");
  require_success("mkdir scenes && mv s.json scenes");
  require_success("animate scenes/s.json -r 24 --frames 0 --environment sky.hdr -o a.png");
  require_success(R"(animate info scenes/s.json --environment '{"file": "sky.hdr"}')");
  write("suite.json", R"({"cases": [{"scene": "scenes/s.json", "reference": "a.png", "frames": 0,
    "options": {"resolution": 24, "environment": "sky.hdr"}}]})");
  require_success("cd scenes && animate test ../suite.json");
}

TEST_CASE_METHOD(CliFixture, "render --no-shadows disables the shadows of a ground") {
  const std::string command = "animate s.json -r 48 --frames 0 --ground ";
  require_success(command + "-o default.png && " + command + "--no-shadows -o off.png && " +
                  command + "--shadows=false -o false.png");
  CHECK(read("default.png") != read("off.png"));
  CHECK(read("false.png") == read("off.png"));
}

}  // namespace
}  // namespace animate
