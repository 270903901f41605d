#include <algorithm>
#include <map>
#include <set>

#include "core/base/error.hpp"
#include "core/grading/submission.hpp"
#include "core/grading/submission_path.hpp"

namespace animate {
namespace {

// Returns the last `depth` components of `path`.
std::string get_path_suffix(const Path& path, size_t depth) {
  const std::vector<Path> components(path.begin(), path.end());
  Path suffix;
  for (size_t i = components.size() - std::min(depth, components.size()); i < components.size();
       ++i) {
    suffix /= components[i];
  }
  return suffix;
}

}  // namespace

std::vector<std::string> make_unique_submission_names(const std::vector<Path>& submissions) {
  std::vector<Path> paths;
  std::set<Path> given_paths;
  std::map<Path, int> stem_counts;
  for (const Path& submission : submissions) {
    const Path path = std::filesystem::absolute(submission).lexically_normal();
    paths.push_back(path.has_filename() ? path : path.parent_path());
    if (!given_paths.insert(paths.back()).second) {
      throw InputError(submission, "the submission is given twice");
    }
    if (get_lowercase_extension(path) == ".zip") ++stem_counts[Path(path).replace_extension()];
  }
  // The paths must stay distinct, or the search for unique suffixes would not terminate.
  for (Path& path : paths) {
    if (get_lowercase_extension(path) != ".zip") continue;
    const Path stem = Path(path).replace_extension();
    if (stem_counts[stem] == 1 && !given_paths.contains(stem)) path = stem;
  }
  std::vector<std::string> names(paths.size());
  for (size_t depth = 1; std::ranges::contains(names, std::string()); ++depth) {
    std::map<std::string, int> suffix_counts;
    for (const Path& path : paths) ++suffix_counts[get_path_suffix(path, depth)];
    for (size_t i = 0; i < paths.size(); ++i) {
      if (names[i].empty() && suffix_counts[get_path_suffix(paths[i], depth)] == 1) {
        names[i] = decode_path(get_path_suffix(paths[i], depth));
      }
    }
  }
  return names;
}

}  // namespace animate
