#pragma once

#include <CLI/CLI.hpp>

#include <string>

namespace animate::cli {

// The man page, in roff.
std::string format_man_page(const CLI::App& app);

// The input of completion.bash: one line of "COMMAND OPTION CHOICE..." per option name. COMMAND is
// "." for rendering. The choices are the lowercase alternatives of the option's type name.
std::string format_completion_table(const CLI::App& app);

}  // namespace animate::cli
