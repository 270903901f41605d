#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace animate {

std::string to_lowercase(std::string_view text);

// Retains empty fields: "a," gives two, and "" gives one (std::views::split gives none).
std::vector<std::string_view> split_string(std::string_view text, char separator);

// All of `text` must be one finite number.
std::optional<double> parse_number(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);

// The shortest text that parses back to `value`. std::format would write 100000 as 1e+05.
std::string format_number(float value);
std::string format_number(double value);

// Each element is a string or a number.
template <std::ranges::input_range Range>
std::string join_strings(Range&& elements, std::string_view separator) {
  std::string joined;
  for (std::string_view prefix; const auto& element : elements) {
    joined += std::exchange(prefix, separator);
    if constexpr (std::is_floating_point_v<std::remove_cvref_t<decltype(element)>>) {
      joined += format_number(element);
    } else {
      joined += element;
    }
  }
  return joined;
}

// "1 frame", "2 frames".
std::string format_count(size_t count, std::string_view noun);

// The candidate with the minimum Levenshtein distance to `name`. `candidates` must not be empty.
std::string_view find_closest_match(std::string_view name,
                                    std::span<const std::string_view> candidates);

// The index of `name` in `names`. Throws UnlocatedInputError, listing `names`, if it is absent.
size_t parse_choice_index(std::string_view name, std::span<const std::string_view> names);

// The index of the element that `selector`, a name or a decimal index, identifies. Otherwise throws
// UnlocatedInputError, listing `names`; `noun` is the element type in that message.
size_t find_by_name_or_index(std::string_view selector, std::span<const std::string> names,
                             std::string_view noun);

}  // namespace animate
