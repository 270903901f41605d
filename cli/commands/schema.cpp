#include "cli/command_context.hpp"
#include "core/io/scene_json/scene_schema.hpp"

namespace animate::cli {

ExitCode run_schema() {
  const std::string schema = make_scene_schema();
  print_line(stdout, std::string_view(schema).substr(0, schema.find_last_not_of("\r\n") + 1));
  return ExitCode::success;
}

}  // namespace animate::cli
