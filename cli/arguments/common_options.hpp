#pragma once

#include <CLI/CLI.hpp>

#include "cli/options.hpp"

namespace animate::cli {

// Option groups that several commands share.
void add_scene_options(CLI::App& app, Overrides& overrides);
void add_comparison_options(CLI::App& app, CommonOptions& common);
void add_runtime_options(CLI::App& app, CommonOptions& common, bool uses_renderer);

}  // namespace animate::cli
