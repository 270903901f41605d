#include <atomic>
#include <chrono>
#include <numeric>
#include <random>
#include <thread>

#include "core/base/hash.hpp"
#include "core/grading/submission.hpp"
#include "core/pipeline/frame_loop.hpp"
#include "core/pipeline/output_path.hpp"
#include "core/pipeline/resume_manifest.hpp"
#include "core/render/frame_plan.hpp"
#include "core/report/grade_formats.hpp"
#include "core/report/result_formats.hpp"
#include "tests/support/catch.hpp"

namespace animate {
namespace {

std::vector<int> make_frame_range(int count) {
  std::vector<int> frames(count);
  std::iota(frames.begin(), frames.end(), 0);
  return frames;
}

// Touches each tile as a real one would, so that the loop can be run under a thread sanitizer.
struct FakeRenderer : Renderer {
  void execute_plan(const FramePlan& plan, const Rect& scissor, RenderTargets& targets) override {
    targets.color.get_row(targets.color.size.y - 1 - scissor.min.y)[scissor.min.x].r =
        static_cast<uint8_t>(plan.view.passes.size());
  }
  std::string get_device_description() override { return "fake"; }
};

TEST_CASE("parse_frame_selection accepts parts and ranges and lists") {
  CHECK(parse_frame_selection("1/3", 60).frames == make_frame_range(20));
  CHECK(parse_frame_selection("3/3", 10).frames == std::vector{6, 7, 8, 9});
  CHECK(parse_frame_selection("2/5", 2).frames == std::vector{1});
  CHECK(parse_frame_selection("3/5", 2).frames.empty());
  CHECK(parse_frame_selection("last,0-10x5,4-8:4,5", 60).frames == std::vector{0, 4, 5, 8, 10, 59});
  for (const char* bad :
       {"", "60", "0/3", "4/3", "1/0", "5-2", "0-9x0", "-1", "1,,2", "1.5", "99999999999"}) {
    CAPTURE(bad);
    CHECK_THROWS_AS(parse_frame_selection(bad, 60), InputError);
  }
}

TEST_CASE("parts cover every frame once and in order") {
  std::mt19937 random(GENERATE(range(0U, 100U)));
  const auto length = static_cast<int>(1 + random() % 200);
  const auto parts = 1 + random() % 60;
  std::vector<int> all;
  for (unsigned part = 1; part <= parts; ++part) {
    const std::vector<int> frames =
        parse_frame_selection(std::format("{}/{}", part, parts), length).frames;
    all.insert(all.end(), frames.begin(), frames.end());
  }
  CHECK(all == make_frame_range(length));
}

TEST_CASE("OutputPathPattern formats image and video paths") {
  CHECK(OutputPathPattern("out").get_image_path("in/a.b.json", 19) == "out/a.b_0019.png");
  CHECK(OutputPathPattern("x/shot_###.PNG").get_image_path("a.json", 12345) == "x/shot_12345.PNG");
  CHECK(OutputPathPattern("100%/s%03d_.png").get_image_path("a.json", 7) == "100%/s007_.png");
  CHECK(OutputPathPattern("50%.png").get_kind() == OutputPathPattern::Kind::single_image);
  CHECK(OutputPathPattern("v.mp4").get_video_path(FramePartition{2, 12}) == "v_part02of12.mp4");
  CHECK_THROWS_AS(OutputPathPattern("a.jpg"), InputError);
}

TEST_CASE("OutputPathPattern distinguishes files of other formats from directory names") {
  for (const char* name : {"x.npy", "x.OBJ", "x.fbx", "a/x.usdz", "x.json", "x.h264", "x.tar.gz",
                           "x.3ds", "x.blend"}) {
    CAPTURE(name);
    CHECK_THROWS_AS(OutputPathPattern(name), InputError);
  }
  const TemporaryDirectory directory;
  ensure_directory(directory / "x.obj");
  CHECK(OutputPathPattern(directory / "x.obj").get_kind() == OutputPathPattern::Kind::directory);
  for (const char* name : {"v1.2", "run.2027-01-06", "x.npy/", "x.png/", "x.obj/frames", "shot.v2",
                           "shot.720p", "frames.old", "my.frames", ".tga", "."}) {
    CAPTURE(name);
    CHECK(OutputPathPattern(name).get_kind() == OutputPathPattern::Kind::directory);
  }
}

TEST_CASE("OutputPathPattern parses the frame numbers of its own names only") {
  const OutputPathPattern directory_pattern("out");
  CHECK(directory_pattern.parse_frame_number("a.json", "ref/a_0019.png") == 19);
  CHECK(OutputPathPattern("s###7.png").parse_frame_number("a.json", "s12347.png") == 1234);
  for (const char* name : {"b_0019.png", "a_2_0019.png", "a_19.png", "a_.png", "a_-001.png", "a"}) {
    CAPTURE(name);
    CHECK_FALSE(directory_pattern.parse_frame_number("a.json", name).has_value());
  }
}

TEST_CASE("run_frame_pipeline delivers frames in order with a bounded number in flight") {
  const PreparedScene scene = prepare_scene(load_scene_from_string(
      R"({"image_width": 32, "image_height": 32, "lookat_camera": {"from": [0, 0, 9]},
    "animation": {"simsteps": 4}, "lights": "auto", "surfaces": [{}], "meshes": [{"cloth": {"columns": 40, "rows": 40, "ks": 1, "pins": "top"}}]})"));
  FakeRenderer renderer;
  FrameRenderer frame_renderer(renderer, scene, 100);
  StageTimings timings;
  std::vector<int> delivered;
  std::atomic<int> in_flight_count = 0;
  int max_in_flight_count = 0;
  const FrameCallbacks callbacks{[&](const RenderedFrame& /*frame*/) { ++in_flight_count; },
                                 [&](const RenderedFrame& frame) {
                                   delivered.push_back(frame.evaluated_scene.frame);
                                   max_in_flight_count =
                                       std::max(max_in_flight_count, in_flight_count--);
                                 }};
  run_with_thread_count(4, [&] {
    run_frame_pipeline(scene, make_frame_range(100), &frame_renderer, callbacks, timings);
  });
  CHECK(delivered == make_frame_range(100));
  CHECK(max_in_flight_count <= 8);
}

TEST_CASE("run_frame_pipeline stops at the first error") {
  const Scene scene = load_scene_from_string("{}");
  StageTimings timings;
  std::atomic<int> frame_count = 0;
  const FrameCallbacks callbacks{[&](const RenderedFrame& frame) {
                                   ++frame_count;
                                   if (frame.evaluated_scene.frame == 10) {
                                     throw EnvironmentError("the disk is full");
                                   }
                                 },
                                 [](const RenderedFrame& /*frame*/) {}};
  run_with_thread_count(4, [&] {
    CHECK_THROWS_AS(run_frame_pipeline(scene, make_frame_range(1000), nullptr, callbacks, timings),
                    EnvironmentError);
  });
  CHECK(frame_count < 20);
}

TEST_CASE("run_frame_pipeline delivers earlier frames and rethrows the earliest frame's error") {
  const Scene scene = load_scene_from_string("{}");
  const bool fails_in_ordered_stage = GENERATE(false, true);
  StageTimings timings;
  std::vector<int> delivered;
  const auto throw_from_frame = [](int first_frame, const RenderedFrame& frame) {
    if (frame.evaluated_scene.frame < first_frame) return;
    throw EnvironmentError(std::to_string(frame.evaluated_scene.frame));
  };
  const FrameCallbacks callbacks{[&](const RenderedFrame& frame) {
                                   // Lets a later frame fail first.
                                   if (frame.evaluated_scene.frame == 9) {
                                     std::this_thread::sleep_for(std::chrono::milliseconds(20));
                                   }
                                   throw_from_frame(fails_in_ordered_stage ? 11 : 10, frame);
                                 },
                                 [&](const RenderedFrame& frame) {
                                   throw_from_frame(10, frame);
                                   delivered.push_back(frame.evaluated_scene.frame);
                                 }};
  run_with_thread_count(4, [&] {
    CHECK_THROWS_WITH(run_frame_pipeline(scene, make_frame_range(100), nullptr, callbacks, timings),
                      "10");
  });
  CHECK(delivered == make_frame_range(10));
}

TEST_CASE("ResumeManifest opens a record of 1.0.0 and treats its frames as stale") {
  const TemporaryDirectory directory;
  const std::vector<Path> files{directory.write("a.png", "pixels")};
  // The entries that 1.0.0 wrote for frames 0 (none) and 1, with a content hash of 42.
  const std::array<uint64_t, 2> entries{0, hash_bytes("pixels", hash_bytes("1", 43))};
  directory.write("record", as_byte_string<uint64_t>(entries));
  REQUIRE(hash_bytes(directory.read("record")) == 0x5548cc0c163f1654);
  const ResumeManifest manifest(directory / "record", 42);
  CHECK_FALSE(manifest.is_up_to_date(1, files));
  manifest.record_frame(1, std::vector<std::string>{"pixels"});
  CHECK(directory.read("record").size() == sizeof entries);
  CHECK(manifest.is_up_to_date(1, files));
  CHECK_FALSE(manifest.is_up_to_date(0, files));
  CHECK_FALSE(ResumeManifest(directory / "record", 44).is_up_to_date(1, files));
  directory.write("a.png", "others");
  CHECK_FALSE(manifest.is_up_to_date(1, files));
}

TEST_CASE("users' names stay text in XML and CSV") {
  const std::vector<CaseResult> results{{.name = "<script>\x01\xFF", .submission = "=1+1"},
                                        {.name = "a\"b,c", .submission = "x"}};
  CHECK_CONTAINS(format_junit_xml("a&b", results), "name=\"&#60;script&#62;?\uFFFD\"");
  CHECK_CONTAINS(format_grades_csv(results), "\n'=1+1,");
  CHECK_CONTAINS(format_grades_csv(results), "\nx,\"a\"\"b,c\",fail,");
}

TEST_CASE("submission names are the shortest unique path suffixes") {
  CHECK(make_unique_submission_names(
            {"x/ann/", "x/bo.ZIP", "y/1/hw", "y/2/hw", "z/cy", "z/cy.zip"}) ==
        std::vector<std::string>{"ann", "bo", "1/hw", "2/hw", "cy", "cy.zip"});
}

}  // namespace
}  // namespace animate
