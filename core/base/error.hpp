#pragma once

#include <filesystem>
#include <format>
#include <stdexcept>
#include <string_view>

namespace animate {

// Invalid input files or arguments. Programming errors throw std::logic_error instead.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  InputError(const std::filesystem::path& file, std::string_view cause)
      : std::runtime_error(std::format("{}: {}", file.string(), cause)) {}
  InputError(const std::filesystem::path& file, std::string_view location, std::string_view cause)
      : InputError(file, std::format("{}: {}", location, cause)) {}
};

// A failure of the environment, with valid input: no OpenGL, no ffmpeg, a full disk.
struct EnvironmentError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Invalid input detected by code that does not know its source. The calling importer catches it and
// adds the file and the location.
struct UnlocatedInputError : InputError {
  using InputError::InputError;
};

}  // namespace animate
