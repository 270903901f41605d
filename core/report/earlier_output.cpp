#include "core/report/earlier_output.hpp"

#include "core/base/error.hpp"
#include "core/report/grade_formats.hpp"
#include "core/report/result_formats.hpp"

namespace animate {
namespace {

// Tests whether write_file would replace a nonempty file. It appends to /dev/stdout and the like.
bool has_replaceable_content(const Path& file) {
  std::error_code error;
  const auto size = std::filesystem::file_size(file, error);
  return !error && size > 0 && !file.native().starts_with("/dev/std") &&
         !file.native().starts_with("/dev/fd/");
}

// Recognizes the exact header that format_junit_xml writes, ignoring its counts.
bool is_generated_junit(const Path& file) {
  std::string text = read_file(file);
  std::erase_if(text, [](char character) { return character >= '0' && character <= '9'; });
  return text.starts_with(R"(<?xml version="." encoding="UTF-"?>
<testsuites tests="" failures="" errors="">
  <testsuite name=")");
}

}  // namespace

void invalidate_earlier_output(const Path& file, std::function_ref<bool(const Path&)> is_generated,
                               std::function_ref<std::string(const CaseResult&)> format_result) {
  try {
    if (!has_replaceable_content(file) || !is_generated(file)) return;
    CaseResult result{.name = "unfinished run"};
    result.add_error("the run is in progress, or it failed or was killed before it had results");
    write_file(file, format_result(result));
  } catch (const InputError&) {
    return;  // unreadable, so not known to be generated
  } catch (const EnvironmentError&) {
    std::error_code ignored;
    std::filesystem::remove(file, ignored);  // succeeds on a full disk too
  }
}

void invalidate_junit_file(const Path& file) {
  invalidate_earlier_output(file, is_generated_junit, [](const CaseResult& result) {
    return format_junit_xml("animate", {&result, 1});
  });
}

std::error_code remove_earlier_grades(const Path& file) {
  try {
    if (!has_replaceable_content(file) || !is_grades_output(read_file(file))) return {};
  } catch (const InputError&) {
    return {};  // unreadable, so not known to be generated
  }
  std::error_code error;
  std::filesystem::remove(get_canonical_path(file), error);
  return error;
}

void check_junit_overwritable(const Path& file) {
  if (get_lowercase_extension(file) == ".xml" || !has_replaceable_content(file) ||
      is_generated_junit(file)) {
    return;
  }
  throw InputError(file, "this is not an earlier JUnit file, so --junit will not replace it");
}

}  // namespace animate
