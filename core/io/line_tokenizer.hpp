#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/files.hpp"

namespace animate {

// With `backslash`, a line that ends in a backslash and contains no '#' continues on the next.
enum class LineContinuation { none, backslash };

// Splits text into lines (LF, CRLF or CR) of tokens separated by spaces or control characters. A
// token that starts with '#' begins a comment. Errors are InputErrors with the line number.
class LineTokenizer {
 public:
  using Tokens = std::span<const std::string_view>;

  // `text` must outlive the tokens, which are views of it.
  LineTokenizer(Path file, std::string_view text,
                LineContinuation continuation = LineContinuation::none)
      : file_(std::move(file)), remaining_text_(text), continuation_(continuation) {}

  // Advances to the next line with a token outside a comment. Returns false at the end of the text.
  bool read_next_line();
  Tokens get_tokens() const { return Tokens(tokens_).first(token_count_); }
  // For names, which may contain " #".
  Tokens get_tokens_with_comment() const { return tokens_; }
  // One-based. For a continued line, the number of its first physical line.
  size_t get_line_number() const { return line_number_; }

  // The value must be finite and within the range of float32.
  double parse_double(std::string_view token) const;
  float parse_float(std::string_view token) const {
    return static_cast<float>(parse_double(token));
  }
  int parse_int(std::string_view token) const;

  [[noreturn]] void throw_error(std::string_view cause) const {
    throw_line_error(line_number_, cause);
  }
  [[noreturn]] void throw_line_error(size_t line_number, std::string_view cause) const;

 private:
  // Appends to tokens_, and returns the line without its terminator.
  std::string_view tokenize_physical_line();

  Path file_;
  std::string_view remaining_text_;
  LineContinuation continuation_;
  std::vector<std::string_view> tokens_;
  size_t token_count_ = 0;  // excluding the comment
  size_t line_number_ = 0;
  size_t physical_line_count_ = 0;
};

// The source text from the first token to the last, with the whitespace between them.
inline std::string_view get_source_text(LineTokenizer::Tokens tokens) {
  return tokens.empty() ? "" : std::string_view(tokens.front().begin(), tokens.back().end());
}

}  // namespace animate
