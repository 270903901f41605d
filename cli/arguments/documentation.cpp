#include "cli/arguments/documentation.hpp"

#include <format>
#include <vector>

#include "core/base/strings.hpp"

namespace animate::cli {
namespace {

// A format string. Its arguments are the version, the synopsis, the options and the commands.
constexpr char man_page_template[] = {
#embed "tools/packaging/animate.1.in" suffix(, 0)
};

std::vector<const CLI::Option*> list_visible_options(const CLI::App& app) {
  return app.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::vector<std::string> list_option_names(const CLI::Option& option) {
  std::vector<std::string> names;
  for (const std::string& name : option.get_snames()) names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) names.push_back("--" + name);
  return names;
}

std::string escape_roff(std::string_view text) {
  // The zero-width prefix keeps a leading period or apostrophe from starting a request.
  std::string escaped = "\\&";
  for (const char character : text) {
    if (character == '-' || character == '\\') escaped += '\\';
    escaped += character == '\\' ? 'e' : character;
  }
  return escaped;
}

std::string format_synopsis(std::string_view invocation, const CLI::App& command) {
  std::string line = std::format("\\fB{}\\fR", invocation);
  for (const CLI::Option* option : list_visible_options(command)) {
    if (!option->get_positional()) continue;
    line += std::format(" \\fI{}\\fR{}", option->get_name(),
                        option->get_expected_max() > 1 ? "..." : "");
  }
  return line + " [\\fIoptions\\fR]\n";
}

std::string format_option_entry(const CLI::Option& option) {
  const std::string names =
      option.get_positional() ? option.get_name() : join_strings(list_option_names(option), ", ");
  return std::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escape_roff(names),
                     escape_roff(option.get_type_name()), escape_roff(option.get_description()));
}

// Lists in full only the options that `app` lacks.
std::string format_command_section(const CLI::App& command, const CLI::App& app) {
  std::string section =
      std::format(".SS {}\n{}.\n", command.get_name(), escape_roff(command.get_description()));
  std::vector<std::string> shared_names;
  for (const CLI::Option* option : list_visible_options(command)) {
    if (option->nonpositional() && app.get_option_no_throw(option->get_name()) != nullptr) {
      shared_names.push_back(option->get_name());
    } else {
      section += format_option_entry(*option);
    }
  }
  return section +
         std::format(".PP\nAlso accepts {}.\n", escape_roff(join_strings(shared_names, ", ")));
}

void append_completions(std::string_view command_name, const CLI::App& command,
                        std::vector<std::string>& lines) {
  for (const CLI::Option* option : list_visible_options(command)) {
    const std::string type_name = option->get_type_name();
    std::vector<std::string_view> choices = split_string(type_name, '|');
    std::erase_if(choices, [](std::string_view choice) { return to_lowercase(choice) != choice; });
    for (const std::string& name : list_option_names(*option)) {
      lines.push_back(std::format("{} {} {}", command_name, name, join_strings(choices, " ")));
    }
  }
}

}  // namespace

std::string format_man_page(const CLI::App& app) {
  std::string options;
  for (const std::string& group : app.get_groups()) {
    if (group.empty()) continue;
    if (!options.empty()) options += std::format(".SS {}\n", group);
    for (const CLI::Option* option : list_visible_options(app)) {
      if (option->get_group() == group) options += format_option_entry(*option);
    }
  }
  std::string synopsis = format_synopsis(app.get_name(), app);
  std::string commands;
  for (const CLI::App* command : app.get_subcommands({})) {
    synopsis += format_synopsis(app.get_name() + " " + command->get_name(), *command);
    commands += format_command_section(*command, app);
  }
  return std::format(man_page_template, ANIMATE_VERSION, synopsis, options, commands);
}

std::string format_completion_table(const CLI::App& app) {
  std::vector<std::string> lines;
  append_completions(".", app, lines);
  for (const CLI::App* command : app.get_subcommands({})) {
    append_completions(command->get_name(), *command, lines);
  }
  return join_strings(lines, "\n");
}

}  // namespace animate::cli
