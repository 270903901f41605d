#include "core/regression/stale_references.hpp"

#include <algorithm>
#include <set>

#include "core/base/strings.hpp"

namespace animate {
namespace {

std::vector<Path> list_references_beyond_end(const TestCase& test_case) {
  if (test_case.load_error || test_case.has_single_reference() ||
      !is_existing_directory(test_case.reference)) {
    return {};
  }
  std::vector<Path> files = list_files(test_case.reference, ".png");
  std::erase_if(files, [&](const Path& file) {
    const std::string stem = file.stem().string();
    const int64_t frame = parse_integer(stem.substr(stem.rfind('_') + 1)).value_or(0);
    return frame < test_case.scene.frame_count ||
           file.filename() != test_case.get_reference_path(static_cast<int>(frame)).filename();
  });
  return files;
}

// Canonical paths. A case that failed to load has unknown frames, so its whole directory is used.
std::set<Path> collect_used_paths(const TestSuite& suite) {
  std::set<Path> paths;
  for (const TestCase& test_case : suite.cases) {
    if (test_case.load_error) paths.insert(get_canonical_path(test_case.reference));
    for (const Path& file : test_case.scene.load_info.input_files) {
      paths.insert(get_canonical_path(file));
    }
    for (const int frame : test_case.frames) {
      paths.insert(get_canonical_path(test_case.get_reference_path(frame)));
    }
  }
  return paths;
}

}  // namespace

std::vector<std::vector<Path>> find_stale_references(const TestSuite& suite) {
  auto files_by_case = suite.cases | std::views::transform(list_references_beyond_end) |
                       std::ranges::to<std::vector>();
  if (std::ranges::all_of(files_by_case, &std::vector<Path>::empty)) return files_by_case;
  const std::set<Path> used_paths = collect_used_paths(suite);
  for (std::vector<Path>& files : files_by_case) {
    std::erase_if(files, [&](const Path& file) {
      return used_paths.contains(get_canonical_path(file)) ||
             used_paths.contains(get_canonical_path(file.parent_path()));
    });
  }
  return files_by_case;
}

}  // namespace animate
