#include "cli/arguments/option_types.hpp"

#include <format>
#include <utility>

#include "core/base/error.hpp"

namespace animate::cli {

CLI::Option* add_path_option(CLI::App& app, const std::string& name, Path& target,
                             const std::string& help, const std::string& type_name) {
  return app
      .add_option_function<std::string>(
          name, [&target](const std::string& text) { target = text; }, help)
      ->type_name(type_name);
}

CLI::Option* add_paths_option(CLI::App& app, const std::string& name, std::vector<Path>& target,
                              const std::string& help) {
  return app
      .add_option(
          name,
          [&target](const CLI::results_t& values) {
            target.assign(values.begin(), values.end());
            return true;
          },
          help)
      ->expected(1, -1)
      ->allow_extra_args()
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

CLI::Option* add_validated_option(CLI::App& app, const std::string& names, const std::string& help,
                                  std::function<void(const std::string&)> on_value,
                                  bool is_repeatable) {
  return app
      .add_option(
          names,
          [on_value = std::move(on_value), is_repeatable,
           name = names.substr(names.find("--"))](const CLI::results_t& values) {
            if (!is_repeatable && values.size() > 1) {
              throw CLI::ValidationError(
                  name, std::format("given {} times, but it takes one value", values.size()));
            }
            try {
              for (const std::string& value : values) on_value(value);
            } catch (const UnlocatedInputError& error) {
              throw CLI::ValidationError(name, error.what());
            }
            return true;
          },
          help)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace animate::cli
