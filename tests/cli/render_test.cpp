#include "core/image/decode.hpp"
#include "tests/cli/cli_fixture.hpp"

namespace animate {
namespace {

TEST_CASE_METHOD(CliFixture, "a third of the frames is rendered without a display or environment") {
  const ProcessResult result =
      require_success("env -i " ANIMATE_PROGRAM " s.json --frames 1/3 --out dir");
  CHECK(list_file_names("dir") == "s_0000.png s_0001.png s_0002.png s_0003.png");
  CHECK_CONTAINS(result.stdout_text, "frames 0-3 to dir");
  CHECK_CONTAINS(result.stdout_text, "OpenGL");
  CHECK(result.stderr_text.empty());
}

TEST_CASE_METHOD(CliFixture, "a frame's bytes depend on neither the other frames nor the threads") {
  require_success(
      "animate s.json --out all --threads 1 && animate s.json --out many --threads 9 && diff -r "
      "all many");
  require_success(
      "animate s.json --frames 2/3 --out part --threads 4 && cmp all/s_0005.png part/s_0005.png");
  require_success("animate s.json --frames 5 --out one.png && cmp all/s_0005.png one.png");
}

TEST_CASE_METHOD(CliFixture, "render accepts sizes and name patterns and several scenes") {
  require_success(
      "cp s.json t.json && animate s.json t.json --frames last --size 31x17 --samples 2 --quiet");
  CHECK(list_file_names("frames") == "s_0011.png t_0011.png");
  CHECK(read_png(path() / "frames/t_0011.png").size == ivec2(31, 17));
  const auto result =
      require_success(
          "animate s.json --frames 0-2x2 -r 30 --out 'a b/shot_%03d.png' --json --stats")
          .json();
  CHECK(list_file_names("a b") == "shot_000.png shot_002.png");
  CHECK(result["scenes"][0]["width"] == 40);
  CHECK(result["stats"]["draw"] > 0);
}

TEST_CASE_METHOD(CliFixture, "bad usage exits 2 before anything is written") {
  require_success("mkdir other && cp s.json other/ && echo '{' > broken.json");
  check_exit_and_output(2, "animate", "Name a scene");
  check_exit_and_output(2, "animate s.json --frames 12", "out of range");
  check_exit_and_output(2, "animate s.json --out x.jpg", ".jpg files are not written");
  check_exit_and_output(2, "animate s.json --out x.png", "one PNG, but 12 frames");
  check_exit_and_output(2, "animate s.json other/s.json", "twice");
  check_exit_and_output(2, "animate broken.json", "broken.json: line 2");
  check_exit_and_output(2, "animate s.json --out x.npy", ".npy files are not written");
  check_exit_and_output(2, "animate s.json --orbit 1,2 --orbit 3,4", "--orbit: given 2 times");
  check_exit_and_output(2, "animate s.json -r 8 --resolution 9", "--resolution: given 2 times");
  check_exit_and_output(2, "animate s.json --max-pixels 1 --max-pixels 2", "given 2 times");
  check_exit_and_output(2, "animate s.json --size 0x5", "/image_width");
  check_exit_and_output(2, "animate s.json --size big", "--size");
  check_exit_and_output(2, "animate s.json --device best", "--device");
  check_exit_and_output(2, "animate gone.json --json", "\"error\"");
  CHECK(list_file_names(".") == "broken.json other s.json");
  check_exit_and_output(0, "animate s.json --frames 20/30", "part 20/30 is empty");
}

TEST_CASE_METHOD(CliFixture, "an input or a reference is never overwritten") {
  require_success("animate s.json --out ref && ln -s ref link && cp -r ref before");
  check_exit_and_output(2, "animate s.json --wireframe --out link/. --reference ref",
                        "will not write it");
  check_exit_and_output(
      2, "animate s.json --frames 3 --out ref/s_0000.png --reference link/s_0000.png",
      "will not write it");
  check_exit_and_output(2,
                        "animate s.json --out ref --set /surfaces/0/material/kd_txt=ref/s_0004.png",
                        "will not write it");
  check_exit_and_output(2, "animate compare ref before --diff ref", "will not write it");
  require_success("diff -r ref before");
}

TEST_CASE_METHOD(CliFixture, "frames are compared with references while rendering") {
  require_success("animate s.json --out ref && animate s.json --frames 2/2 --reference ref");
  check_exit_and_output(1, "animate s.json --frames 4 --reference ref/s_0005.png", "pixels off");
  check_exit_and_output(1, "rm ref/s_0007.png && animate s.json --reference ref",
                        "frame 7: there is no reference");
}

TEST_CASE_METHOD(CliFixture, "a reference beyond the last frame fails if all frames are selected") {
  const std::string name = GENERATE("s_####.png", "shot##.png");
  const std::string shortened =
      "animate s.json --set /animation/length=11 --reference ref --out 'out/" + name + "'";
  require_success("animate s.json --out 'ref/" + name +
                  "' && touch ref/s_2_0099.png ref/t_0099.png");
  check_exit_and_output(1, shortened, "11.png: the scene ends before this extra reference");
  require_success(shortened + " --frames 1/2 && rm ref/*11.png && " + shortened);
}

TEST_CASE_METHOD(CliFixture, "render --size replaces the scene's resolution but not the option's") {
  require_success(R"(sed -i 's/"lights"/"resolution": 10, "lights"/' s.json)");
  const auto render_size = [&](const std::string& command) {
    require_success("rm -f x.png; animate " + command);
    return read_png(path() / "x.png").size;
  };
  CHECK(render_size("s.json -f 0 -o x.png --size 64x36") == ivec2(64, 36));
  CHECK(render_size("s.json -f 0 -o x.png -r 18 --size 64x36") == ivec2(32, 18));
  const auto write_suite = [&](const std::string& options) {
    write("suite.json", R"({"cases": [{"scene": "s.json", "reference": "x.png", "options": {)" +
                            options + "}}]}");
  };
  write_suite(R"("size": "64x36")");
  CHECK(render_size("test suite.json --update") == ivec2(64, 36));
  CHECK(render_size("test suite.json --update -r 18") == ivec2(32, 18));
  write_suite(R"("resolution": 18)");
  CHECK(render_size("test suite.json --update --size 64x36") == ivec2(32, 18));
}

TEST_CASE_METHOD(CliFixture,
                 "a missing EGL vendor file is reported with the variable that hides it") {
  const std::string directories = GENERATE("", ".");
  const ProcessResult result =
      run_shell("unset __EGL_VENDOR_LIBRARY_FILENAMES; __EGL_VENDOR_LIBRARY_DIRS=" + directories +
                " animate s.json --device software");
  CHECK(result.exit_code == 3);
  CHECK_CONTAINS(result.stderr_text, "__EGL_VENDOR_LIBRARY_DIRS");
  CHECK_CONTAINS(result.stderr_text, "50_mesa.json");
  CHECK_FALSE(result.stderr_text.contains("install"));
}

TEST_CASE_METHOD(CliFixture, "resume renders frames again under another driver") {
  const auto count_skipped = [&](const std::string& command) {
    return require_success(command + " s.json -f 0-1 --resume --json")
        .json()["scenes"][0]["skipped"];
  };
  require_success("animate s.json -f 0-1 --device software");
  CHECK(count_skipped("animate --device software") == 2);
  CHECK(count_skipped("GALLIUM_DRIVER=softpipe animate --device software") == 0);
  CHECK(count_skipped("GALLIUM_DRIVER=softpipe animate --device software") == 2);
}

TEST_CASE_METHOD(CliFixture, "videos are tagged with their primaries and transfer function") {
  const std::string video = GENERATE("v.mp4", "v.webm");
  CHECK(require_success(
            std::format("animate s.json -q -f 0-1 --out {0} && ffprobe -v error -of csv "
                        "-show_entries stream=color_space,color_transfer,color_primaries {0}",
                        video))
            .stdout_text == "stream,bt709,iec61966-2-1,bt709\n");
}

TEST_CASE_METHOD(CliFixture, "alpha that a video cannot store is composited over the background") {
  const std::string video = GENERATE("v.mp4", "v.gif");
  write("quad.obj",
        "mtllib quad.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n");
  write("quad.mtl", "newmtl a\nKd 1 1 1\nd 0.25\n");
  const std::string command = "animate quad.obj --size 64x64 --set /background=navy --out ";
  require_success(command + "opaque.png && " + command + video +
                  " --transparent && ffmpeg -v error -i " + video + " decoded.png");
  const Image expected = read_png(path() / "opaque.png");
  const Image actual = read_png(path() / "decoded.png");
  const auto get_difference = [&](int x, int y) {
    return max_component(abs(vec3(expected.get_row(y)[x]) - vec3(actual.get_row(y)[x])));
  };
  REQUIRE(expected.get_row(32)[32] != expected.get_row(0)[0]);
  CHECK(get_difference(32, 32) <= 5);
  CHECK(actual.get_row(32)[32].a == 255);
  if (video == "v.gif") {
    CHECK(actual.get_row(0)[0].a == 0);
  } else {
    CHECK(get_difference(0, 0) <= 5);
  }
}

TEST_CASE_METHOD(CliFixture, "dumps and info and compare need no OpenGL") {
  require_success("animate s.json --frames 0 --out a.png");
  const std::string no_driver = "export __EGL_VENDOR_LIBRARY_FILENAMES=/nowhere.json; ";
  check_exit_and_output(3, no_driver + "animate s.json --device software", "libegl-mesa0");
  check_exit_and_output(0, no_driver + "animate devices", "libegl-mesa0");
  check_exit_and_output(3, "animate s.json --device 99", "no OpenGL device 99");
  check_exit_and_output(0, no_driver + "animate info s.json", "springs 398");
  require_success(
      no_driver +
      "animate compare a.png a.png && animate s.json --no-images --frames last --dump npy --dump "
      "obj");
  CHECK(list_file_names("frames") == "s_0011.mesh0.npy s_0011.obj");
  const std::string npy = read("frames/s_0011.mesh0.npy");
  CHECK_CONTAINS(npy.substr(10, 118), "'shape': (81, 3)");
  const std::vector<vec3> expected = evaluate_world_positions(load_scene(path() / "s.json"), 11);
  CHECK(is_bitwise_equal({reinterpret_cast<const vec3*>(&npy[128]), (npy.size() - 128) / 12},
                         expected));
  CHECK_NEAR(evaluate_world_positions(load_scene(path() / "frames/s_0011.obj"), 0).at(80),
             expected[80], 1e-6);
}

TEST_CASE_METHOD(CliFixture, "resume skips up-to-date frames and renders stale ones") {
  const auto skipped = [&](const std::string& options) {
    return require_success("animate s.json --resume --json " + options)
        .json()["scenes"][0]["skipped"];
  };
  require_success(
      "animate s.json --out whole && animate s.json --frames 1/2 && echo damaged > "
      "frames/s_0002.png");
  CHECK(skipped("--reference whole") == 5);
  require_success("diff -r whole frames");
  CHECK(skipped("") == 12);
  CHECK(skipped("--wireframe") == 0);
  require_success("sed -i s/teal/red/ s.json");
  CHECK(skipped("--wireframe") == 0);
}

TEST_CASE_METHOD(CliFixture, "videos of odd sizes have every frame") {
  const std::string extension = GENERATE("mp4", "webm", "gif");
  require_success("animate s.json --size 65x47 --fps 10 --frames 2/2 --out './-a:b $c." +
                  extension + "'");
  const std::string probe = require_success(
                                "ffprobe -v error -count_frames -show_entries "
                                "stream=width,nb_read_frames,r_frame_rate -of csv "
                                "'file:-a:b $c_part2of2." +
                                extension + "'")
                                .stdout_text;
  CHECK(probe == (extension == "mp4" ? "stream,66,10/1,6\n" : "stream,65,10/1,6\n"));
}

TEST_CASE_METHOD(CliFixture, "a GIF of up to 255 colors a frame is lossless at an odd size") {
  const std::string command = "animate s.json --size 23x11 --fps 10 --out ";
  require_success(command + "v.gif && " + command + "'expected/##.png' && mkdir actual && " +
                  "ffmpeg -v error -i v.gif -start_number 0 actual/%02d.png && " +
                  "animate compare expected actual --tolerance 0");
}

TEST_CASE_METHOD(CliFixture, "the help opens with examples and explains a part") {
  const std::string help = require_success("animate --help").stdout_text;
  CHECK(help.starts_with("Examples:"));
  CHECK_CONTAINS(help, "1/3 means part 1 of 3");
  check_exit_and_output(0, "animate --version", "animate 1.");
  check_exit_and_output(0, "animate devices", "0: ");
}

}  // namespace
}  // namespace animate
