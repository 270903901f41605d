#pragma once

#include <nlohmann/json.hpp>

#include "core/report/results.hpp"

namespace animate {

using JsonOutput = nlohmann::ordered_json;

// Invalid UTF-8, which file names can contain, becomes U+FFFD.
std::string serialize_json(const JsonOutput& value, int indent = -1);

JsonOutput convert_results_to_json(std::span<const CaseResult> results);
std::string format_junit_xml(std::string_view suite, std::span<const CaseResult> results);

}  // namespace animate
