#pragma once

#include "core/regression/suite.hpp"
#include "core/render/renderer.hpp"
#include "core/report/html_report.hpp"

namespace animate {

struct Grades {
  std::vector<CaseResult> results;       // ordered by submission, then by case
  std::vector<std::string> warnings;     // for the instructor
  std::vector<std::string> case_errors;  // one per case with the verdict `error`
};

// Throws InputError for an invalid suite, but never for one case or for a submission's contents.
// `report` may be null.
Grades grade_submissions(const TestSuite& suite, const std::vector<Path>& submissions,
                         Renderer& renderer, HtmlReport* report);

}  // namespace animate
