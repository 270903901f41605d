#pragma once

#include <vector>

#include "core/regression/suite.hpp"

namespace animate {

// Returns, for each case, the files in its reference directory that are named as its frames but
// numbered beyond the end of its scene. Excludes files that another case uses or may use.
std::vector<std::vector<Path>> find_stale_references(const TestSuite& suite);

}  // namespace animate
