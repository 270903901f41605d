#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>
#include <tuple>

#include "core/base/termination.hpp"

namespace animate::cli {
namespace {

[[noreturn]] void terminate_on_signal(sigset_t signals) {
  int signal_number = 0;
  sigwait(&signals, &signal_number);
  // SIGALRM terminates the process if a stalled file system blocks the cleanup.
  ::alarm(1);
  run_termination_cleanup();
  // The parent must see death by this signal: a shell stops a loop only then.
  std::ignore = std::signal(signal_number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::ignore = std::raise(signal_number);
  // Default signal actions do not apply to process 1 of a container.
  std::_Exit(128 + signal_number);
}

}  // namespace

void start_signal_thread() {
  // These become errors of the write that caused them.
  for (const int signal_number : {SIGPIPE, SIGXFSZ}) {
    std::ignore = std::signal(signal_number, SIG_IGN);
  }
  // An inherited SIG_IGN would discard ffmpeg's exit status.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // SIGHUP stays ignored under nohup.
  struct sigaction hangup_action{};
  sigaction(SIGHUP, nullptr, &hangup_action);
  if (hangup_action.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread(terminate_on_signal, signals).detach();
}

}  // namespace animate::cli
