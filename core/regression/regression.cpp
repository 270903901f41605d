#include "core/regression/regression.hpp"

#include <algorithm>
#include <format>
#include <limits>
#include <memory>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/image/encode.hpp"
#include "core/pipeline/frame_loop.hpp"
#include "core/pipeline/output_revision.hpp"
#include "core/regression/frame_comparison.hpp"
#include "core/regression/stale_references.hpp"

namespace animate {
namespace {

bool is_single_color(const Image& image) {
  const Rgba8 first = image.pixels.front();
  return std::ranges::all_of(
      image.pixels, [&](Rgba8 pixel) { return pixel == first || (pixel.a == 0 && first.a == 0); });
}

// Renders and compares one case. New references are staged in temporary files, so that a case that
// ends in an error keeps all of its old ones.
class CaseRunner {
 public:
  CaseRunner(const TestCase& test_case, bool update_references, HtmlReport* report)
      : test_case_(test_case),
        update_references_(update_references),
        report_(report),
        staged_references_(test_case.frames.size()) {}

  CaseResult run_case(Renderer& renderer, StageTimings& timings) {
    const Stopwatch stopwatch;
    CaseResult result{.name = test_case_.name};
    if (test_case_.load_error) {
      result.add_error(*test_case_.load_error);
      if (test_case_.is_unpaired_reference) result.frames[0].verdict = Verdict::fail;
      return result;
    }
    if (test_case_.frames.empty()) result.case_message = "no frames are selected";
    result.frames.resize(test_case_.frames.size());
    const auto on_frame = [&](const RenderedFrame& frame) {
      result.frames[frame.selection_index] =
          timings.measure_stage(StageTimings::compare, [&] { return check_frame(frame); });
    };
    try {
      FrameRenderer frame_renderer(renderer, test_case_.scene, test_case_.frames.size());
      run_frame_pipeline(test_case_.scene, test_case_.frames, &frame_renderer, {on_frame}, timings);
    } catch (const InputError& error) {
      result.add_error(error.what());
    }
    if (result.get_verdict() != Verdict::error) commit_references(result);
    result.seconds = stopwatch.get_elapsed_seconds();
    return result;
  }

 private:
  FrameResult check_frame(const RenderedFrame& frame) {
    const Path reference = test_case_.get_reference_path(frame.evaluated_scene.frame);
    FrameResult result{.label = format_frame_label(frame.evaluated_scene.frame)};
    try {
      result = compare_with_reference_file(result.label, reference, frame.image,
                                           test_case_.tolerance, report_);
    } catch (const InputError& error) {
      result.message = error.what();
    }
    if (!update_references_ || result.verdict == Verdict::pass) return result;
    if (!test_case_.allow_blank && is_single_color(frame.image)) {
      result.verdict = Verdict::error;
      result.message =
          R"(the image is a single color, so no reference was stored; set "allow_blank": true )"
          "in the case if that is intended";
      return result;
    }
    auto& writer = staged_references_[frame.selection_index];
    writer = std::make_unique<AtomicFileWriter>(reference);
    const bool has_alpha = test_case_.scene.render_settings.transparent;
    write_file(writer->get_temporary_path(),
               encode_png(frame.image, has_alpha ? PixelFormat::rgba : PixelFormat::rgb));
    return result;
  }

  void commit_references(CaseResult& result) {
    for (auto [writer, frame] : std::views::zip(staged_references_, result.frames)) {
      if (!writer) continue;
      writer->commit();
      frame.verdict = Verdict::pass;
      frame.message = "the reference was updated";
      frame.is_reference_updated = true;
    }
  }

  const TestCase& test_case_;
  bool update_references_;
  HtmlReport* report_;
  std::vector<std::unique_ptr<AtomicFileWriter>> staged_references_;  // by selection index
};

// An automatic camera follows the scene, so the image does not show a change of scale or position.
bool have_bounds_changed(const Aabb& recorded, const Aabb& current) {
  constexpr float relative_tolerance = 1e-3F;  // of the diagonal: about half a pixel of 512
  constexpr float rounding_tolerance = 8 * std::numeric_limits<float>::epsilon();
  const vec3 tolerance = relative_tolerance * length(recorded.size()) +
                         rounding_tolerance * max(abs(recorded.min), abs(recorded.max));
  return any(greaterThan(max(abs(current.min - recorded.min), abs(current.max - recorded.max)),
                         tolerance));
}

std::optional<std::string> describe_changed_bounds(const ReferenceRecord& record,
                                                   const PreparedScene& scene) {
  if (!record.framed_bounds || !scene.framed_bounds ||
      !have_bounds_changed(*record.framed_bounds, *scene.framed_bounds)) {
    return std::nullopt;
  }
  const auto format_bounds = [](const Aabb& box) {
    return std::format("[{:g}, {:g}, {:g}]..[{:g}, {:g}, {:g}]", box.min.x, box.min.y, box.min.z,
                       box.max.x, box.max.y, box.max.z);
  };
  return std::format("the automatically framed bounds changed from {} to {}",
                     format_bounds(*record.framed_bounds), format_bounds(*scene.framed_bounds));
}

// Fails the case if its framing changed, and names the possible causes of a mismatching image.
void check_record(const ReferenceRecord& record, const PreparedScene& scene,
                  const std::string& driver, CaseResult& result) {
  const bool has_mismatch = result.get_verdict() == Verdict::fail &&
                            std::ranges::any_of(result.frames, &FrameResult::differing_pixel_count);
  if (const auto description = describe_changed_bounds(record, scene)) {
    for (FrameResult& frame : result.frames) frame.verdict = std::max(frame.verdict, Verdict::fail);
    result.append_message(*description);
  }
  if (!has_mismatch) return;
  if (!record.driver.empty() && record.driver != driver) {
    result.append_message(std::format(
        "the references were rendered by another driver, {}; this is {}", record.driver, driver));
  }
  if (has_output_changed_since(record.revision, scene)) {
    result.append_message(
        "the reference predates a release that changed images of this kind; review the "
        "difference, then run with --update");
  }
}

// Precondition: every reference of the case matches the current output.
void update_record(const PreparedScene& scene, const std::string& driver, CaseResult& result,
                   ReferenceRecord& record) {
  if (record.driver.empty() ||
      std::ranges::any_of(result.frames, &FrameResult::is_reference_updated)) {
    record.driver = driver;
  }
  record.revision = output_revision;
  const auto description = describe_changed_bounds(record, scene);
  if (description) result.append_message(*description + ", and were recorded");
  if (!scene.framed_bounds || scene.framed_bounds->empty()) {
    record.framed_bounds.reset();
  } else if (description || !record.framed_bounds) {
    record.framed_bounds = scene.framed_bounds;
  }
}

void report_stale_references(std::span<const Path> files, CaseResult& result) {
  for (const Path& file : files) {
    result.frames.push_back(
        {.label = file.filename().string(),
         .message = std::format("the scene ends before the extra reference {}; --update removes it",
                                file.string())});
  }
}

void remove_stale_references(std::span<const Path> files, std::vector<Path>& removed) {
  for (const Path& file : files) {
    std::error_code error;
    if (std::filesystem::remove(file, error)) removed.push_back(file);
    if (error) {
      throw EnvironmentError(std::format("cannot remove {}: {}", file.string(), error.message()));
    }
  }
}

}  // namespace

RegressionRun run_regression(const TestSuite& suite, bool update_references, Renderer& renderer,
                             HtmlReport* report, StageTimings& timings) {
  ReferenceManifest manifest = read_reference_manifest(suite);
  RegressionRun run{.results = std::vector<CaseResult>(suite.cases.size())};
  parallel_for_tasks(suite.cases.size(), [&](size_t index) {
    run.results[index] =
        CaseRunner(suite.cases[index], update_references, report).run_case(renderer, timings);
  });
  const std::string driver = renderer.get_device_description();
  const std::vector<std::vector<Path>> stale_references = find_stale_references(suite);
  std::set<std::string> case_names;
  for (auto [test_case, result, stale_files] :
       std::views::zip(suite.cases, run.results, stale_references)) {
    case_names.insert(test_case.name);
    if (suite.is_course_directory || result.get_verdict() == Verdict::error) continue;
    ReferenceRecord& record = manifest[test_case.name];
    if (!update_references) {
      check_record(record, test_case.scene, driver, result);
      report_stale_references(stale_files, result);
      continue;
    }
    for (const auto& [frame, frame_result] : std::views::zip(test_case.frames, result.frames)) {
      if (!frame_result.is_reference_updated) continue;
      run.updated.push_back(test_case.get_reference_path(frame));
    }
    update_record(test_case.scene, driver, result, record);
    remove_stale_references(stale_files, run.removed);
  }
  if (!update_references) return run;
  // A malformed case may have lost its name, and must not lose its record too.
  if (count_errors(run.results) == 0) {
    std::erase_if(manifest, [&](const auto& entry) { return !case_names.contains(entry.first); });
  }
  write_reference_manifest(suite, manifest);
  return run;
}

}  // namespace animate
