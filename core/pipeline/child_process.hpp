#pragma once

#include <sys/types.h>

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/file_descriptor.hpp"

namespace animate {

// A program that reads a pipe as its standard input, and whose standard output goes to standard
// error. It and its descendants are killed on destruction and by run_termination_cleanup().
// The calling program must ignore SIGPIPE.
class ChildProcess {
 public:
  // Searches PATH for arguments[0]. Throws std::system_error.
  explicit ChildProcess(std::vector<std::string> arguments);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Returns false if the process has closed its standard input.
  bool write_input(std::string_view bytes);
  // Closes the pipe and reaps the process. The error is a predicate: "exited with status 1".
  std::expected<void, std::string> wait_for_exit();

 private:
  FileDescriptor pipe_;
  pid_t process_id_ = -1;
};

}  // namespace animate
