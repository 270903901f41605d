#include "core/image/decode.hpp"
#include "core/image/encode.hpp"
#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

TEST_CASE_METHOD(CliFixture, "compare pairs directories by name") {
  require_success("animate s.json --out a && cp -r a b && mkdir empty && animate compare a b");
  check_exit_and_output(1, "animate compare empty empty", "no PNGs");
  check_exit_and_output(1, "animate compare a/s_0003.png a/s_0004.png --diff heat.png",
                        "pixels off");
  CHECK(read_png(path() / "heat.png").size == ivec2(160, 120));
  require_success("animate compare a/s_0003.png a/s_0004.png --max-pixels 50%");
  require_success("animate compare a/s_0003.png a/s_0004.png --tolerance 255");
  require_success("mv b/s_0001.png b/other.png");
  check_exit_and_output(1, "animate compare a b", "s_0001.png: the actual image is missing");
  check_exit_and_output(1, "animate compare a b", "other.png: an extra image");
  check_exit_and_output(2, "animate compare a/s_0001.png s.json", "s.json: not a valid PNG");
}

TEST_CASE_METHOD(CliFixture, "test --update writes references and test detects changes to them") {
  write("suite.json", R"({"version": 1, "cases": [
    {"name": "<some>", "scene": "s.json", "reference": "ref/", "frames": "0-10x5", "options": {"wireframe": true, "size": "80x60"}, "max_pixels": 0},
    {"scene": "s.json", "reference": "last.png", "options": {"set": {"/background": "navy"}, "orbit": [10, 20]}}]})");
  check_exit_and_output(1, "animate test suite.json", "there is no reference");
  CHECK(require_success("animate test suite.json --update --json").json()["updated"].size() == 4);
  CHECK(list_file_names("ref") == "s_0000.png s_0005.png s_0010.png");
  CHECK(read_png(path() / "last.png").pixels[0] == Rgba8(0, 0, 128, 255));
  check_exit_and_output(0, "animate test suite.json", "2 of 2 passed");

  require_success(
      "cp ref/s_0000.png ref/s_0005.png && sed -i 's/OpenGL/OtherDriver/' suite.drivers.json");
  check_exit_and_output(1, "animate test suite.json --junit out.xml", "another driver");
  CHECK_CONTAINS(read("out.xml"), R"(tests="2" failures="1")");
  CHECK(require_success("animate test suite.json --update --json").json()["updated"] ==
        nlohmann::json{"ref/s_0005.png"});
  check_exit_and_output(1, "cp last.png ref/s_0012.png && animate test suite.json",
                        "extra reference");
  check_exit_and_output(2, "animate test suite.json --junit s.json", "will not write it");
}

TEST_CASE_METHOD(CliFixture, "test pairs the scenes of a course directory with their references") {
  require_success(
      "mkdir c && cp s.json c/x.json && cp s.json c/x_render.json && animate s.json --frames last "
      "--out c/x_render.check.png");
  check_exit_and_output(0, "animate test c", "1 of 1 passed");
  check_exit_and_output(2, "animate test c --update", "never overwritten");
  check_exit_and_output(1, "cp s.json c/y.json && animate test c", "FAIL    y");
  check_exit_and_output(1, "rm c/y.json && cp c/x_render.check.png c/z.check.png && animate test c",
                        "no scene z.json");
  check_exit_and_output(1, "mkdir none && animate test none", "no cases");
}

TEST_CASE_METHOD(CliFixture,
                 "grade matches file names and accepts valid variants and diagnoses errors") {
  require_success(
      R"(mkdir c && cp s.json c/Hw.json && animate s.json --frames last --out c/Hw.check.png
    render_submission() { output_path=$1; shift; animate s.json --frames last --out "$output_path" "$@"; }
    render_submission nested/deep/er/HW_KEY00011.PNG; render_submission nested/__MACOSX/._hw.png --wireframe; render_submission nested/hw_0003.png --wireframe
    render_submission big/hw.png -r 240; render_submission wrong_aspect/hw.png --size 160x160; render_submission tiny/hw.png -r 6
    render_submission wrong_color/hw.png --set /meshes/0/material/kd=red; render_submission ambiguous/hw.png; render_submission ambiguous/old/hw.png --wireframe
    animate s.json --frames 9 --out early/hw.png; animate s.json --frames 0 --out first_frame/hw.png
    mkdir copied_reference corrupt && cp c/Hw.check.png copied_reference && head -c 99 big/hw.png > corrupt/hw.png
    (cd nested && zip -qr ../zipped.zip .) && head -c 30 zipped.zip > truncated.zip)");
  write("flipped/hw.png",
        encode_png(flip_vertical(read_png(path() / "c/Hw.check.png")), PixelFormat::rgb));
  write("blank/hw.png", encode_png(Image({160, 120}, Rgba8(255)), PixelFormat::rgb));
  require_success(
      "animate grade c nested big wrong_aspect tiny wrong_color ambiguous early first_frame "
      "copied_reference corrupt flipped blank "
      "*.zip --csv grades.csv");
  const std::string grades = read("grades.csv");
  CHECK(grades.starts_with("submission,case,verdict,"));
  for (const char* row :
       {"nested,Hw,pass,1,1,\n", "zipped,Hw,pass,1,1,\n",
        "big,Hw,pass,1,1,matches the scene as rendered at 320x240", "wrong_aspect,Hw,fail",
        "tiny,Hw,fail", "wrong_color,Hw,fail,0,1,\"same silhouette, different shading",
        "ambiguous,Hw,pass,1,1,\"ambiguous file names",
        "early,Hw,fail,0,1,\"this is frame 9, not 11", "first_frame,Hw,fail,0,1,nothing moved",
        "copied_reference,Hw,missing", "corrupt,Hw,fail,0,1,not a valid PNG",
        "flipped,Hw,fail,0,1,upside down", "blank,Hw,fail,0,1,the image is blank",
        "truncated,Hw,missing"}) {
    CHECK_CONTAINS(grades, row);
  }
  write(
      "points.json",
      R"({"cases": [{"name": "hw", "scene": "s.json", "reference": "c/Hw.check.png", "points": 2.5}]})");
  require_success("animate grade points.json zipped.zip --gradescope results.json");
  CHECK(nlohmann::json::parse(read("results.json"))["score"] == 2.5);
  check_exit_and_output(2, "animate grade c nobody", "no such directory");
}

TEST_CASE_METHOD(CliFixture,
                 "grade accepts file name variants and ignores references copied with the suite") {
  write(
      "suite.json",
      R"({"cases": [{"name": "early", "scene": "s.json", "reference": "references/early.png", "frames": 3},
    {"name": "late", "scene": "s.json", "reference": "references/late.png"}]})");
  require_success(R"(animate test suite.json --update && animate s.json --frames 3,11 --out numbered
    mkdir suite_copy misnamed && cp -r suite.json references suite_copy && cp -r suite_copy wrong
    animate s.json --frames 9 --out wrong/my/own/late.png
    cp references/early.png 'misnamed/Early (1).png' && cp references/late.png misnamed/late_final.png
    animate grade suite.json numbered suite_copy wrong misnamed --csv grades.csv)");
  for (const char* row :
       {"numbered,early,pass", "numbered,late,pass", "suite_copy,late,missing", "wrong,late,fail",
        "misnamed,early,pass", "late_final.png was not opened"}) {
    CHECK_CONTAINS(read("grades.csv"), row);
  }
  check_exit_and_output(2, "animate grade suite.json misnamed --csv ada.zip",
                        "not written to a zip");
}

TEST_CASE_METHOD(CliFixture, "compare follows subdirectories") {
  require_success(
      "for side in a b; do animate s.json --frames 0 --out $side; done; animate s.json --frames 0 "
      "--out a/deep/x.png");
  check_exit_and_output(1, "animate s.json --frames 9 --out b/deep/x.png && animate compare a b",
                        "deep/x.png");
}

TEST_CASE_METHOD(CliFixture,
                 "grade is inconclusive within the ensemble spread and fails outside it") {
  write(
      "c/rope.json",
      R"({"lookat_camera": {"from": [0, -0.6, 3.5]}, "image_width": 200, "image_height": 200, "lights": "auto",
    "animation": {"length": 400, "simsteps": 40, "integrator": "rk4"}, "surfaces": [{"frame": {"o": [0, -0.6, -3]}, "radius": 0.1}],
    "meshes": [{"chain": {"links": 8, "direction": [0.2, 1, 0], "ks": 3000, "kd": 0}, "particle_radius": 0.1}]})");
  require_success(
      R"(render_submission() { output_path=$1; shift; animate c/rope.json --frames last --out "$output_path" "$@"; }
    render_submission c/rope.check.png; render_submission rounding/rope.png --set /animation/gravity=[0,-9.800001,0]
    render_submission wrong/rope.png --set /meshes/0/particle_radius=0.5)");
  const auto result = require_success("animate grade c rounding wrong --json").json();
  CHECK(result["cases"][0]["verdict"] == "inconclusive");
  CHECK(result["cases"][0]["out_of"] == 0);
  CHECK(result["cases"][1]["verdict"] == "fail");
  CHECK_CONTAINS(result["notices"].dump(), "the last frame that can be graded strictly is");
}

}  // namespace
}  // namespace animate
