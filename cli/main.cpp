#include <malloc.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <clocale>
#include <exception>
#include <tuple>

#include "cli/command_context.hpp"
#include "cli/signals.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/resource_limits.hpp"
#include "core/base/simd.hpp"
#include "core/base/strings.hpp"
#include "core/base/termination.hpp"
#include "gl/device.hpp"

namespace animate::cli {
namespace {

int select_thread_count(int requested_count) {
  // A container may see all of its host's cores but have a CPU quota for only a few.
  const int cpu_count = tbb::info::default_concurrency();
  const int thread_count = requested_count > 0
                               ? requested_count
                               : std::min(cpu_count, read_cgroup_cpu_limit().value_or(cpu_count));
  return std::min(thread_count, get_memory_limited_thread_count());
}

ExitCode report_exception(const std::exception_ptr& exception, CommandContext& context) {
  const auto report_error = [&](ExitCode code, std::string_view message) {
    print_line(stderr, std::format("animate: {}", message));
    context.json_result["error"] = message;
    return code;
  };
  try {
    std::rethrow_exception(exception);
  } catch (const InputError& error) {
    return report_error(ExitCode::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return report_error(ExitCode::environment_error, "out of memory");
  } catch (const std::exception& error) {
    return report_error(ExitCode::environment_error, error.what());
  }
}

// When the system refuses a thread, oneTBB throws on a worker thread, where nothing can catch it.
void install_terminate_handler(bool has_json_output) {
  static const bool prints_json = has_json_output;
  std::set_terminate([] {
    run_termination_cleanup();
    const std::exception_ptr exception = std::current_exception();
    if (!exception) std::abort();
    CommandContext context({.json = prints_json});
    const ExitCode code = report_exception(exception, context);
    context.print_final_output(code);
    std::_Exit(static_cast<int>(code));
  });
}

ExitCode run_command(const ParsedArguments& parsed, CommandContext& context) {
  try {
    if (get_thread_count() < context.options.thread_count) {
      context.print_warnings(std::array{std::format(
          "--threads {}: using {}, to fit in the process's memory limit (ulimit -d or -v)",
          context.options.thread_count, format_count(get_thread_count(), "thread"))});
    }
    if (const auto& target = context.options.simd_target) select_simd_target(*target);
    return parsed.run_command(context);
  } catch (const std::exception&) {
    return report_exception(std::current_exception(), context);
  }
}

[[noreturn]] void run_and_exit(const ParsedArguments& parsed) {
  CommandContext context(parsed.common);
  ExitCode code = run_command(parsed, context);
  context.print_final_output(code);
  if (std::ferror(stdout) != 0 && errno != EPIPE && code == ExitCode::success) {
    print_line(stderr, "animate: cannot write to standard output");
    code = ExitCode::environment_error;
  }
  // Every file is closed. OpenGL driver teardown would take longer than rendering a frame.
  std::ignore = std::fflush(nullptr);
  std::_Exit(static_cast<int>(code));
}

}  // namespace
}  // namespace animate::cli

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): commands catch theirs
  using namespace animate;
  const auto parsed = cli::parse_arguments(argc, argv);
  if (!parsed) return static_cast<int>(parsed.error());

  // libarchive converts names to this. Nothing else follows the locale.
  std::ignore = std::setlocale(LC_CTYPE, "C.UTF-8");
  // Each frame would otherwise return its pages to the kernel and fault them in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  cli::install_terminate_handler(parsed->common.json);
  const int thread_count = cli::select_thread_count(parsed->common.thread_count);
  gl::configure_mesa_environment(thread_count);
  cli::start_signal_thread();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, thread_count);
  tbb::task_arena(thread_count).execute([&] { cli::run_and_exit(*parsed); });
}
