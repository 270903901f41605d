#include <algorithm>
#include <map>
#include <set>

#include "cli/command_context.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/strings.hpp"
#include "core/image/decode.hpp"
#include "core/image/encode.hpp"
#include "core/regression/frame_comparison.hpp"

namespace animate::cli {
namespace {

struct ImagePair {
  Path expected;  // either may be empty
  Path actual;
  Path diff;
};

// Sorted. Includes symbolic links to directories, and skips dotfiles.
std::vector<Path> list_directories_and_links(const Path& directory) {
  std::vector<Path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (!entry.path().filename().native().starts_with('.') && is_existing_directory(entry.path())) {
      paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

// Follows the subdirectories that `expected` has, except those whose canonical path is in
// `skipped_paths`. Each level adds itself and its ancestors, which breaks symbolic link cycles.
void pair_directories(const Path& expected, const Path& actual, const Path& prefix,
                      std::set<Path> skipped_paths, std::map<std::string, ImagePair>& pairs) {
  Path ancestor = get_canonical_path(expected);
  for (skipped_paths.insert(ancestor); ancestor.has_relative_path();) {
    ancestor = ancestor.parent_path();
    skipped_paths.insert(ancestor);
  }
  for (const Path& file : list_files(expected, ".png")) {
    pairs[prefix / file.filename()].expected = file;
  }
  for (const Path& file :
       is_existing_directory(actual) ? list_files(actual, ".png") : std::vector<Path>()) {
    pairs[prefix / file.filename()].actual = file;
  }
  for (const Path& directory : list_directories_and_links(expected)) {
    if (skipped_paths.contains(get_canonical_path(directory))) continue;
    pair_directories(directory, actual / directory.filename(), prefix / directory.filename(),
                     skipped_paths, pairs);
  }
}

std::map<std::string, ImagePair> pair_files(const CompareOptions& options, const Path& report) {
  std::set<Path> skipped_paths;
  for (const Path& path : {options.actual_path, options.diff_path, report}) {
    if (!path.empty()) skipped_paths.insert(get_canonical_path(path));
  }
  if (!path_exists(options.expected_path)) {
    throw InputError(options.expected_path, "there is no such file or directory");
  }
  const bool are_directories = is_existing_directory(options.expected_path);
  const bool has_actual = path_exists(options.actual_path);
  if (has_actual && is_existing_directory(options.actual_path) != are_directories) {
    throw InputError("compare takes two PNGs or two directories");
  }
  std::map<std::string, ImagePair> pairs;
  if (are_directories) {
    pair_directories(options.expected_path, options.actual_path, "", skipped_paths, pairs);
  } else {
    pairs[options.actual_path.filename()] = {options.expected_path,
                                             has_actual ? options.actual_path : ""};
  }
  if (options.diff_path.empty()) return pairs;
  const OutputPathPattern::Kind kind = OutputPathPattern(options.diff_path).get_kind();
  const bool is_directory_output = kind == OutputPathPattern::Kind::directory;
  if (kind == OutputPathPattern::Kind::video || (!is_directory_output && pairs.size() > 1)) {
    throw InputError(options.diff_path, "--diff takes a directory, or a PNG for one pair");
  }
  for (auto& [name, pair] : pairs) {
    pair.diff = is_directory_output ? options.diff_path / name : options.diff_path;
  }
  return pairs;
}

FrameResult compare_pair(const std::string& name, const ImagePair& pair, bool is_single_pair,
                         CommandContext& context) {
  if (pair.actual.empty()) {
    return {.label = name, .verdict = Verdict::missing, .message = "the actual image is missing"};
  }
  if (pair.expected.empty()) {
    return {.label = name, .message = "an extra image, with no expected one"};
  }
  const Tolerance& tolerance = context.options.tolerance;
  const std::string expected_bytes = read_file(pair.expected);
  const std::string actual_bytes = read_file(pair.actual);
  const Image expected = read_png(pair.expected, expected_bytes);
  const bool are_identical = expected_bytes == actual_bytes;
  const Image decoded = are_identical ? Image() : read_png(pair.actual, actual_bytes);
  const Image& actual = are_identical ? expected : decoded;
  FrameResult result =
      compare_with_reference(name, expected, actual, tolerance, context.get_report());
  if (!pair.diff.empty() && expected.size == actual.size &&
      (is_single_pair || result.differing_pixel_count > 0)) {
    write_file(pair.diff,
               encode_png(make_diff_heatmap(expected, actual, tolerance.max_channel_difference),
                          PixelFormat::rgb));
  }
  return result;
}

}  // namespace

ExitCode run_compare(const CompareOptions& options, CommandContext& context) {
  const auto pairs_by_name = pair_files(options, context.options.report_path);
  const std::vector<std::pair<std::string, ImagePair>> pairs(pairs_by_name.begin(),
                                                             pairs_by_name.end());
  OutputCollisionChecker checker;
  for (const auto& [name, pair] : pairs) {
    checker.register_input(pair.expected);
    checker.register_input(pair.actual);
  }
  for (const auto& [name, pair] : pairs) {
    if (!pair.diff.empty()) checker.register_output(pair.diff);
  }
  context.register_outputs(checker, {});

  CaseResult result{.name = options.actual_path.string(),
                    .frames = std::vector<FrameResult>(pairs.size())};
  if (pairs.empty()) result.case_message = "there are no PNGs to compare";
  parallel_for_tasks(pairs.size(), [&](size_t index) {
    const auto& [name, pair] = pairs[index];
    try {
      result.frames[index] = compare_pair(name, pair, pairs.size() == 1, context);
    } catch (const InputError& error) {
      result.frames[index] = {.label = name, .verdict = Verdict::error, .message = error.what()};
    }
  });
  int64_t max_differing_pixel_count = 0;
  for (const FrameResult& frame : result.frames) {
    max_differing_pixel_count = std::max(max_differing_pixel_count, frame.differing_pixel_count);
    if (pairs.size() > 1 && frame.verdict != Verdict::pass) {
      context.print_message(std::format("  {}: {}", frame.label, frame.message), true);
    }
  }
  if (!result.is_failure()) {
    result.case_message =
        std::format("{} compared, with {}{} differing", format_count(pairs.size(), "image"),
                    pairs.size() > 1 && max_differing_pixel_count > 0 ? "at most " : "",
                    format_count(max_differing_pixel_count, "pixel"));
  }
  return context.report_results(
      std::format("{} against {}", options.actual_path.string(), options.expected_path.string()),
      {&result, 1});
}

}  // namespace animate::cli
