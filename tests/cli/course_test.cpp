#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>

#include "core/evaluation/evaluate_scene.hpp"
#include "core/image/decode.hpp"
#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

TEST_CASE_METHOD(
    CliFixture, "the course scenes match the instructor's images and their earlier frames do not") {
  REQUIRE_TEST_DATA();
  check_exit_and_output(0, "animate test $data/course", "11 of 11 passed");
  check_exit_and_output(0, "animate test $data/course --device cpu", "11 of 11 passed");
  check_exit_and_output(0, "animate test $data/course --skinning gpu", "11 of 11 passed");
  for (const Path& image : list_files(get_test_data_directory() / "course", ".png")) {
    const Path scene = Path(image).replace_extension().replace_extension(".json");
    check_exit_and_output(1,
                          std::format("animate '{}' --frames {} --reference '{}'", scene.string(),
                                      load_scene(scene).frame_count - 2, image.string()),
                          "FAIL");
  }
}

TEST_CASE_METHOD(CliFixture,
                 "the modeling scenes match their references within rasterization noise") {
  REQUIRE_TEST_DATA();
  const std::string device = GENERATE("software", "cpu");
  // The reference images are from GPUs, which rasterize some edge pixels differently.
  for (const auto& [name, pixels] : {std::pair{"01_simple", 0},
                                     {"02_geom", 368},
                                     {"11_spline", 154},
                                     {"13_subdivcube", 26},
                                     {"21_textured", 0},
                                     {"22_bumped", 0},
                                     {"23_shuttle", 1510}}) {
    check_exit_and_output(
        0,
        std::format("animate $data/modeling/{0}.json --device {2} --samples 1 --reference "
                    "$data/modeling/{0}.check.png --max-pixels {1}",
                    name, pixels, device),
        "pass");
  }
  require_success(
      "animate $data/modeling/31*.json -r 1024 --reference $data/modeling/31*.png --max-pixels 1% "
      "--device " +
      device);
}

TEST_CASE_METHOD(CliFixture, "every sample asset renders by itself and is lit") {
  REQUIRE_TEST_DATA();
  require_success(
      "for file in $data/swp/* $data/obj/* $data/raw/*.raw $data/characters/* $data/gltf/*; do "
      "animate $file -r 128 --frames 1/99999 --out $(basename $file).png || exit; done");
  for (const Path& file : list_files(path(), ".png")) {
    const std::vector<Rgba8> pixels = read_png(file).pixels;
    CAPTURE(file);
    CHECK(std::count_if(pixels.begin(), pixels.end(),
                        [](Rgba8 pixel) { return max_component(pixel) > 100; }) > 60);
  }
}

TEST_CASE_METHOD(CliFixture, "a character's bent joint moves each vertex by all its weights") {
  REQUIRE_TEST_DATA();
  require_success("cp $data/characters/Model1.* .");
  const Scene scene = load(
      R"({"animation": {"length": 2}, "meshes": [{"file": "Model1.obj", "skeleton": {"file": "Model1.skel",
    "attach": "Model1.attach", "tracks": [{"joint": 13, "keytimes": [0, 1], "rotation": [0, 0, 0, 0, 0.9, 0]}]}}]})");
  const std::vector<vec3> rest = evaluate_world_positions(scene, 0);
  const std::vector<vec3> bent = evaluate_world_positions(scene, 1);
  const vec3 pivot = evaluate_node_matrices(scene, 0)[1 + 13][3];
  std::ifstream attach(path() / "Model1.attach");
  float max_error = 0;
  for (size_t vertex = 0; vertex < scene.objects[0].mesh->get_source_vertex_count(); ++vertex) {
    std::array<float, 18> weights{};
    for (size_t joint = 1; joint < weights.size(); ++joint) attach >> weights[joint];
    const float weight =
        (weights[13] + weights[14]) / std::accumulate(weights.begin(), weights.end(), 0.F);
    const vec3 rotated = pivot + mat3(make_axis_rotation(1, 0.9)) * (rest[vertex] - pivot);
    max_error = std::max(max_error, distance(bent[vertex], mix(rest[vertex], rotated, weight)));
  }
  CHECK(max_error < 1e-5);
  require_success(
      "animate scene.json --out cpu && animate scene.json --skinning gpu --reference cpu");
}

TEST_CASE_METHOD(CliFixture, "real submissions are graded fairly and wrong programs fail") {
  REQUIRE_TEST_DATA();
  require_success(
      R"(wrong() { output_path=$1; scenes=$2; shift 2; for s in $data/course/$scenes*_render.json; do animate $s --frames last --out $output_path "$@" || exit; done; }
    wrong ghost '1[01]' --set /surfaces/0/radius=1e-6; wrong light '[01][189]_[cp]' --set /animation/gravity=[0,-4.9,0]
    wrong bind '0[345]' --set /meshes/0/json_skinning=null)");
  std::map<std::string, std::string> verdicts;
  for (const auto& entry : nlohmann::json(
           require_success("animate grade $data/course $data/submissions/* ghost light bind --json")
               .json()["cases"])) {
    verdicts[entry["submission"]] += entry["verdict"].get<std::string>()[0];
  }
  CHECK(verdicts["a"] == "pppffpppppi");
  CHECK(verdicts["b"].substr(2, 3) == "ppp");
  CHECK(verdicts["c"].substr(0, 6) == "pppppp");
  CHECK(verdicts["ghost"] == "mmmmmmmmmff");
  CHECK(verdicts["light"] == "mmmmmmmffmf");
  CHECK(verdicts["bind"] == "mmfffmmmmmm");
}

}  // namespace
}  // namespace animate
