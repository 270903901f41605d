#include "core/report/result_formats.hpp"

#include <algorithm>
#include <format>

#include "core/base/strings.hpp"

namespace animate {
namespace {

// Replaces the code points that XML 1.0 forbids: C0 controls, surrogates, U+FFFE and U+FFFF.
std::string escape_xml(std::string_view text) {
  // The JSON round trip replaces invalid UTF-8, which includes surrogates.
  const std::string valid = JsonOutput::parse(serialize_json(text));
  std::string escaped;
  for (const char character : valid) {
    if (std::string_view("<>&\"'\t\n\r").contains(character)) {
      escaped += std::format("&#{};", int{character});
      continue;
    }
    escaped += static_cast<unsigned char>(character) < ' ' ? '?' : character;
    if (escaped.ends_with("\xEF\xBF\xBE") || escaped.ends_with("\xEF\xBF\xBF")) {
      escaped.back() = '\xBD';  // U+FFFD
    }
  }
  return escaped;
}

JsonOutput convert_frame_to_json(const FrameResult& frame) {
  JsonOutput entry{{"label", frame.label},
                   {"verdict", get_verdict_name(frame.verdict)},
                   {"differing_pixels", frame.differing_pixel_count},
                   {"largest_difference", frame.max_difference},
                   {"note", frame.message}};
  if (frame.max_difference > 0) {
    entry["largest_difference_at"] = {frame.max_difference_position.x,
                                      frame.max_difference_position.y};
  }
  const auto& [expected, actual, heatmap] = frame.image_paths;
  if (!expected.empty() || !actual.empty()) {
    entry["pictures"] = {{"expected", expected}, {"actual", actual}, {"heat", heatmap}};
  }
  return entry;
}

}  // namespace

std::string serialize_json(const JsonOutput& value, int indent) {
  return value.dump(indent, ' ', false, JsonOutput::error_handler_t::replace);
}

JsonOutput convert_results_to_json(std::span<const CaseResult> results) {
  JsonOutput entries = JsonOutput::array();
  for (const CaseResult& result : results) {
    JsonOutput& entry =
        entries.emplace_back(JsonOutput{{"name", result.name},
                                        {"verdict", get_verdict_name(result.get_verdict())},
                                        {"note", result.format_summary()}});
    if (!result.submission.empty()) {
      const Score score = compute_score({&result, 1});
      entry.update({{"submission", result.submission},
                    {"points", score.earned},
                    {"out_of", score.possible}});
    }
    entry["frames"] = JsonOutput::array();
    for (const FrameResult& frame : result.frames) {
      entry["frames"].push_back(convert_frame_to_json(frame));
    }
  }
  return entries;
}

std::string format_junit_xml(std::string_view suite, std::span<const CaseResult> results) {
  const std::string suite_name = escape_xml(suite);
  std::string cases;
  double seconds = 0;
  for (const CaseResult& result : results) {
    seconds += result.seconds;
    cases += std::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)", suite_name,
                         escape_xml(result.name), result.seconds);
    if (result.is_failure()) {
      const Verdict verdict = result.get_verdict();
      cases += std::format(R"(<{0} type="{1}" message="{2}">{2}</{0}>)",
                           verdict == Verdict::error ? "error" : "failure",
                           get_verdict_name(verdict), escape_xml(result.format_summary()));
    }
    cases += "</testcase>\n";
  }
  const size_t error_count = count_errors(results);
  const size_t failure_count =
      std::ranges::count_if(results, &CaseResult::is_failure) - error_count;
  return std::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{1}" failures="{2}" errors="{3}">
  <testsuite name="{0}" tests="{1}" failures="{2}" errors="{3}" skipped="0" time="{4:.3f}">
{5}  </testsuite>
</testsuites>
)",
                     suite_name, results.size(), failure_count, error_count, seconds, cases);
}

}  // namespace animate
