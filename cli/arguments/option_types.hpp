#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <string>
#include <vector>

#include "core/base/files.hpp"

namespace animate::cli {

// Paths are read as strings: CLI11 would read one as a stream, up to its first space.
CLI::Option* add_path_option(CLI::App& app, const std::string& name, Path& target,
                             const std::string& help, const std::string& type_name = "");
CLI::Option* add_paths_option(CLI::App& app, const std::string& name, std::vector<Path>& target,
                              const std::string& help);

// Calls on_value, and reports an UnlocatedInputError with the option name. A second occurrence is
// an error unless `is_repeatable`.
CLI::Option* add_validated_option(CLI::App& app, const std::string& names, const std::string& help,
                                  std::function<void(const std::string&)> on_value,
                                  bool is_repeatable = false);

}  // namespace animate::cli
