#pragma once

#include "core/grading/expected_case.hpp"
#include "core/report/html_report.hpp"

namespace animate {

// Grades one PNG of a graded frame and diagnoses a mismatch. Invalid PNG data fails. `report` may
// be null.
FrameResult grade_image(std::string_view png, ExpectedCase& expected_case, int frame,
                        HtmlReport* report);

}  // namespace animate
