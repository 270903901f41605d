#pragma once

#include "core/pipeline/stage_timings.hpp"
#include "core/regression/reference_manifest.hpp"
#include "core/regression/suite.hpp"
#include "core/render/renderer.hpp"
#include "core/report/html_report.hpp"

namespace animate {

struct RegressionRun {
  std::vector<CaseResult> results;
  std::vector<Path> updated;  // references that were written
  std::vector<Path> removed;  // stale references
};

// Renders every case and compares it in memory. A case whose input is invalid gets the verdict
// `error`. With `update_references`, rewrites missing and mismatching references and the manifest,
// and removes stale references. `report` may be null.
RegressionRun run_regression(const TestSuite& suite, bool update_references, Renderer& renderer,
                             HtmlReport* report, StageTimings& timings);

}  // namespace animate
