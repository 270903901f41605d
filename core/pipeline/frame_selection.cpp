#include "core/pipeline/frame_selection.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/strings.hpp"

namespace animate {
namespace {

int parse_frame_number(std::string_view token) {
  const auto number = parse_integer(token);
  if (number && *number >= 0 && *number <= std::numeric_limits<int>::max()) {
    return static_cast<int>(*number);
  }
  throw UnlocatedInputError(std::format(
      "\"{}\" is not a frame number; try all, 1/3, 7, last, 10-20, 0-59x5 or 0,10-20,last", token));
}

FrameSelection select_part_frames(FramePartition part, int frame_count) {
  if (part.number < 1 || part.number > part.count) {
    throw UnlocatedInputError(
        std::format("there is no part {} of {}: K/N needs K from 1 to N", part.number, part.count));
  }
  const auto compute_part_start = [&](int64_t part_index) {
    return static_cast<int>(frame_count < part.count ? std::min<int64_t>(part_index, frame_count)
                                                     : part_index * frame_count / part.count);
  };
  FrameSelection selection{
      std::vector<int>(compute_part_start(part.number) - compute_part_start(part.number - 1)),
      part};
  std::iota(selection.frames.begin(), selection.frames.end(), compute_part_start(part.number - 1));
  return selection;
}

void select_range(std::string_view range, std::vector<bool>& is_selected) {
  const auto parse_frame = [&](std::string_view token) {
    const int last = static_cast<int>(is_selected.size()) - 1;
    const int frame = token == "last" ? last : parse_frame_number(token);
    if (frame > last) {
      throw UnlocatedInputError(
          std::format("frame {} is out of range: the last frame is {}", frame, last));
    }
    return frame;
  };
  const size_t step_offset = range.find_first_of("x:");
  const int step =
      step_offset == std::string_view::npos ? 1 : parse_frame_number(range.substr(step_offset + 1));
  range = range.substr(0, step_offset);
  if (range == "all") range = "0-last";
  const size_t dash = range.find('-', 1);
  const int first = parse_frame(range.substr(0, dash));
  const int last = dash == std::string_view::npos ? first : parse_frame(range.substr(dash + 1));
  if (step < 1) throw UnlocatedInputError("a step must be at least 1");
  if (last < first) {
    throw UnlocatedInputError(std::format("the range {} ends before it starts", range));
  }
  for (int64_t frame = first; frame <= last; frame += step) is_selected[frame] = true;
}

}  // namespace

FrameSelection parse_frame_selection(std::string_view text, int frame_count) {
  std::string normalized = to_lowercase(text);
  for (size_t offset = 0; (offset = normalized.find(", ")) != std::string::npos;) {
    normalized.erase(offset + 1, 1);
  }
  if (const auto fraction = split_string(normalized, '/'); fraction.size() == 2) {
    return select_part_frames({parse_frame_number(fraction[0]), parse_frame_number(fraction[1])},
                              frame_count);
  }
  std::vector<bool> is_selected(frame_count);
  for (const std::string_view range : split_string(normalized, ',')) {
    select_range(range, is_selected);
  }
  FrameSelection selection;
  for (int frame = 0; frame < frame_count; ++frame) {
    if (is_selected[frame]) selection.frames.push_back(frame);
  }
  return selection;
}

std::string format_frame_list(std::span<const int> frames) {
  if (frames.size() <= 1) return frames.empty() ? "no frames" : std::format("frame {}", frames[0]);
  const int step = frames[1] - frames[0];
  const bool has_constant_step = std::ranges::adjacent_find(frames, [&](int a, int b) {
                                   return b - a != step;
                                 }) == frames.end();
  if (!has_constant_step) {
    return std::format("{} frames from {} to {}", frames.size(), frames.front(), frames.back());
  }
  return std::format("frames {}-{}{}", frames.front(), frames.back(),
                     step == 1 ? "" : std::format("x{}", step));
}

}  // namespace animate
