// Precompiled, and included ahead of every source but the SIMD kernels. Sources must not depend on
// it: tools/lint parses them without it.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cmath>
#include <deque>
#include <expected>
#include <filesystem>
#include <format>
#include <functional>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_precision.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <variant>
#include <vector>

// libstdc++ declares these instantiations only up to C++20. Without them, every translation unit
// compiles its own copy, which is a quarter of its code. instantiations.cpp defines them.
#if _GLIBCXX_RELEASE == 16
extern template class std::basic_string<char>;
extern template std::__format::_Sink_iter<char> std::__format::__do_vformat_to<char, 1>(
    std::__format::_Sink_iter<char>, std::string_view, std::format_context&);
#endif
