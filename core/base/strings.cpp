#include "core/base/strings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/error.hpp"

namespace animate {
namespace {

template <class Number>
std::optional<Number> parse_exact(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

template <class Number>
std::string format_shortest(Number value) {
  const bool is_fixed = value == 0 || (std::abs(value) >= Number(1e-4) && std::abs(value) < 1e16);
  std::array<char, 32> buffer{};
  const auto notation = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, notation).ptr};
}

size_t compute_edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const char character : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t substitution_cost = diagonal + (character == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({substitution_cost, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string to_lowercase(std::string_view text) {
  std::string lowercase(text);
  for (char& character : lowercase) {
    character = static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  }
  return lowercase;
}

std::vector<std::string_view> split_string(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    fields.push_back(text.substr(0, end));
  }
  return fields;
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_exact<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  return parse_exact<int64_t>(text);
}

std::string format_number(float value) {
  return format_shortest(value);
}

std::string format_number(double value) {
  return format_shortest(value);
}

std::string format_count(size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view find_closest_match(std::string_view name,
                                    std::span<const std::string_view> candidates) {
  const std::string lowercase = to_lowercase(name.substr(0, 64));
  return *std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return compute_edit_distance(lowercase, candidate);
  });
}

size_t parse_choice_index(std::string_view name, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw UnlocatedInputError(
      std::format("\"{}\" is not one of: {}", name, join_strings(names, ", ")));
}

size_t find_by_name_or_index(std::string_view selector, std::span<const std::string> names,
                             std::string_view noun) {
  const auto found = std::ranges::find(names, selector);
  if (found != names.end()) return found - names.begin();
  const int64_t index = parse_integer(selector).value_or(-1);
  if (index >= 0 && index < std::ssize(names)) return index;
  std::string listing;
  for (size_t i = 0; i < names.size(); ++i) {
    listing += std::format("{} {} \"{}\"", i == 0 ? ':' : ',', i, names[i]);
  }
  throw UnlocatedInputError(std::format("there is no {} \"{}\"; it has {}{}", noun, selector,
                                        format_count(names.size(), noun), listing));
}

}  // namespace animate
