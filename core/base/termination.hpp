#pragma once

#include <sys/types.h>

#include <functional>
#include <shared_mutex>

#include "core/base/files.hpp"

// A registry of the temporary files and child processes that must not outlive the process, so that
// it can exit at any time without unwinding its threads. All functions are thread-safe.

namespace animate {

void register_temporary_file(const Path& file);
void unregister_temporary_file(const Path& file);

// Hold this lock while creating a registered file, so that it cannot appear after the cleanup.
[[nodiscard]] std::shared_lock<std::shared_mutex> lock_temporary_file_creation();

// Calls `spawn_process`, which returns the ID of a child that leads its own process group, and
// registers that group atomically. Unregister it before reaping the child, as its ID is then
// reused.
pid_t register_process_group(std::function_ref<pid_t()> spawn_process);
void unregister_process_group(pid_t process_id);

// Kills the registered process groups and removes the registered files. Every later call to a
// function of this header blocks forever, so the caller must then terminate the process.
void run_termination_cleanup();

}  // namespace animate
