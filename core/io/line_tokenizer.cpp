#include "core/io/line_tokenizer.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "core/base/strings.hpp"
#include "core/io/decimal.hpp"

namespace animate {

std::string_view LineTokenizer::tokenize_physical_line() {
  ++physical_line_count_;
  const char* const begin = remaining_text_.data();
  const char* const end = begin + remaining_text_.size();
  const char* cursor = begin;
  for (; cursor != end; ++cursor) {
    const char* const token = cursor;
    while (cursor != end && static_cast<unsigned char>(*cursor) > ' ') ++cursor;
    if (cursor != token) tokens_.emplace_back(token, cursor);
    if (cursor == end || *cursor == '\n' || *cursor == '\r') break;
    if (*cursor == '\0') throw_line_error(physical_line_count_, "not a text file: NUL byte");
  }
  remaining_text_ = {cursor, end};
  if (cursor != end) remaining_text_.remove_prefix(remaining_text_.starts_with("\r\n") ? 2 : 1);
  return {begin, cursor};
}

bool LineTokenizer::read_next_line() {
  token_count_ = 0;
  while (token_count_ == 0 && !remaining_text_.empty()) {
    tokens_.clear();
    line_number_ = physical_line_count_ + 1;
    std::string_view line = tokenize_physical_line();
    while (continuation_ == LineContinuation::backslash && line.ends_with('\\') &&
           !line.contains('#')) {
      tokens_.back().remove_suffix(1);
      if (tokens_.back().empty()) tokens_.pop_back();
      line = tokenize_physical_line();
    }
    const auto starts_comment = [](std::string_view token) { return token.front() == '#'; };
    token_count_ = std::ranges::find_if(tokens_, starts_comment) - tokens_.begin();
  }
  return token_count_ > 0;
}

double LineTokenizer::parse_double(std::string_view token) const {
  const char* const end = token.data() + token.size();
  double value = 0;
  const auto [next, error] =
      parse_decimal(token.data() + (token.starts_with('+') ? 1 : 0), end, value);
  if (error == std::errc() && next == end && std::abs(value) <= std::numeric_limits<float>::max()) {
    return value;
  }
  throw_error(
      std::format("\"{}\" is not a finite number{}", token.substr(0, 40),
                  token.contains(',') ? "; use a decimal point, and spaces between numbers" : ""));
}

int LineTokenizer::parse_int(std::string_view token) const {
  constexpr int max_value = std::numeric_limits<int>::max();
  const double value = parse_double(token);
  if (value != std::floor(value)) {
    throw_error(std::format("{} is not an integer", format_number(value)));
  }
  if (std::abs(value) > max_value) {
    throw_error(std::format("{} exceeds the maximum of {}", format_number(value), max_value));
  }
  return static_cast<int>(value);
}

void LineTokenizer::throw_line_error(size_t line_number, std::string_view cause) const {
  throw InputError(file_, std::format("line {}", std::max<size_t>(line_number, 1)), cause);
}

}  // namespace animate
