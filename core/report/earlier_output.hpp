#pragma once

#include <functional>
#include <system_error>

#include "core/base/files.hpp"
#include "core/report/results.hpp"

namespace animate {

// If `file` has content that `is_generated` accepts, replaces it with the formatted result
// of an unfinished run. Called before any work, so that neither an error nor a signal can leave an
// earlier run's verdicts in place. Ignores I/O errors, which the run's own write reports.
void invalidate_earlier_output(const Path& file, std::function_ref<bool(const Path&)> is_generated,
                               std::function_ref<std::string(const CaseResult&)> format_result);

// Replaces an earlier run's JUnit file with one that reports an unfinished run.
void invalidate_junit_file(const Path& file);

// Removes `file` if it is recognizably an earlier run's CSV or Gradescope file.
std::error_code remove_earlier_grades(const Path& file);

// Throws InputError if `file` has content, and is neither named *.xml nor a generated JUnit file.
void check_junit_overwritable(const Path& file);

}  // namespace animate
