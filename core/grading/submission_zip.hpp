#pragma once

#include "core/grading/submission.hpp"

namespace animate {

// Appends the zip's regular files to `submission`. A corrupt header sets its read_error and affects
// no other entry. Throws UnlocatedInputError if `path` is unreadable or has too many entries.
void list_zip_files(const Path& path, Submission& submission);

}  // namespace animate
