#pragma once

#include <unistd.h>

#include <utility>

namespace animate {

// Owns a file descriptor, or -1.
class FileDescriptor {
 public:
  explicit FileDescriptor(int fd = -1) : fd_(fd) {}
  ~FileDescriptor() { reset(); }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  int get() const { return fd_; }
  void reset(int fd = -1) {
    if (const int previous_fd = std::exchange(fd_, fd); previous_fd >= 0) ::close(previous_fd);
  }

 private:
  int fd_;
};

}  // namespace animate
