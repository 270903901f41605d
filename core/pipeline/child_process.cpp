#include "core/pipeline/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <format>
#include <system_error>
#include <utility>

#include "core/base/termination.hpp"

namespace animate {
namespace {

pid_t spawn_process_group(std::vector<std::string>& arguments, int input_fd) {
  std::vector<char*> argv(arguments.size() + 1, nullptr);
  for (size_t index = 0; index < arguments.size(); ++index) argv[index] = arguments[index].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // Replaces the inherited mask. Blocking SIGTTOU lets a background group write to the terminal.
  sigset_t blocked_signals;
  sigemptyset(&blocked_signals);
  sigaddset(&blocked_signals, SIGTTOU);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked_signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  pid_t process_id = -1;
  const int error = posix_spawnp(&process_id, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return process_id;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  std::array<int, 2> pipe_fds{};
  if (::pipe2(pipe_fds.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
  const FileDescriptor read_end(pipe_fds[0]);
  pipe_.reset(pipe_fds[1]);
  ::fcntl(pipe_.get(), F_SETPIPE_SZ, 1 << 20);
  process_id_ =
      register_process_group([&] { return spawn_process_group(arguments, read_end.get()); });
}

ChildProcess::~ChildProcess() {
  if (process_id_ < 0) return;
  ::kill(-process_id_, SIGKILL);
  unregister_process_group(process_id_);
  ::waitpid(process_id_, nullptr, 0);
}

bool ChildProcess::write_input(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(pipe_.get(), bytes.data(), bytes.size());
    if (written < 0) return false;
    bytes.remove_prefix(written);
  }
  return true;
}

std::expected<void, std::string> ChildProcess::wait_for_exit() {
  pipe_.reset();
  siginfo_t status{};
  // WNOWAIT keeps the process ID valid for as long as it is registered.
  if (process_id_ < 0 || ::waitid(P_PID, process_id_, &status, WEXITED | WNOWAIT) != 0) {
    return std::unexpected("has no exit status");
  }
  unregister_process_group(process_id_);
  ::waitpid(std::exchange(process_id_, -1), nullptr, 0);
  if (status.si_code != CLD_EXITED) {
    return std::unexpected(std::format("was killed by signal {}", status.si_status));
  }
  if (status.si_status != 0) {
    return std::unexpected(std::format("exited with status {}", status.si_status));
  }
  return {};
}

}  // namespace animate
