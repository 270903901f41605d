#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace animate {

struct FramePartition {
  int number = 1;  // from 1
  int count = 1;
};

struct FrameSelection {
  std::vector<int> frames;  // increasing; empty only for a part
  std::optional<FramePartition> part;
};

// "all", "K/N", or a list such as "0,10-20x5,last". Throws UnlocatedInputError.
FrameSelection parse_frame_selection(std::string_view text, int frame_count);

// "frame 7", "frames 0-19", "frames 0-90x30".
std::string format_frame_list(std::span<const int> frames);

}  // namespace animate
