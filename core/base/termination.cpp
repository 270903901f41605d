#include "core/base/termination.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <set>
#include <string>

namespace animate {
namespace {

struct TerminationRegistry {
  std::mutex mutex;
  std::shared_mutex file_creation_mutex;
  std::set<std::string> temporary_files;
  std::set<pid_t> process_groups;
};

TerminationRegistry& get_termination_registry() {
  static TerminationRegistry registry;
  return registry;
}

}  // namespace

void register_temporary_file(const Path& file) {
  TerminationRegistry& registry = get_termination_registry();
  const std::lock_guard lock(registry.mutex);
  registry.temporary_files.insert(file.native());
}

void unregister_temporary_file(const Path& file) {
  TerminationRegistry& registry = get_termination_registry();
  const std::lock_guard lock(registry.mutex);
  registry.temporary_files.erase(file.native());
}

std::shared_lock<std::shared_mutex> lock_temporary_file_creation() {
  return std::shared_lock(get_termination_registry().file_creation_mutex);
}

pid_t register_process_group(std::function_ref<pid_t()> spawn_process) {
  TerminationRegistry& registry = get_termination_registry();
  const std::lock_guard lock(registry.mutex);
  return *registry.process_groups.insert(spawn_process()).first;
}

void unregister_process_group(pid_t process_id) {
  TerminationRegistry& registry = get_termination_registry();
  const std::lock_guard lock(registry.mutex);
  registry.process_groups.erase(process_id);
}

void run_termination_cleanup() {
  TerminationRegistry& registry = get_termination_registry();
  registry.mutex.lock();
  registry.file_creation_mutex.lock();
  // Children are reaped first, as they could create the files again.
  for (const pid_t process_id : registry.process_groups) {
    ::kill(-process_id, SIGKILL);
    ::waitpid(process_id, nullptr, 0);
  }
  for (const std::string& file : registry.temporary_files) ::unlink(file.c_str());
}

}  // namespace animate
