#include "core/base/files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/base/strings.hpp"
#include "core/base/termination.hpp"

namespace animate {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

std::error_code get_errno_code() {
  return {errno, std::generic_category()};
}

[[noreturn]] void throw_read_error(const Path& file, std::string_view cause) {
  throw UnlocatedInputError(std::format("cannot read {}: {}", file.string(), cause));
}

[[noreturn]] void throw_write_error(const Path& file, std::error_code error) {
  throw EnvironmentError(std::format("cannot write {}: {}", file.string(), error.message()));
}

template <class Predicate>
std::vector<Path> list_directory_entries(const Path& directory, const Predicate& predicate) {
  std::error_code error;
  std::vector<Path> paths;
  for (const auto& entry : fs::directory_iterator(directory, error)) {
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && predicate(entry.path())) paths.push_back(entry.path());
  }
  if (error) throw_read_error(directory, error.message());
  std::ranges::sort(paths);
  return paths;
}

// A device, a pipe or a file descriptor alias such as /dev/stdout, which a rename must not replace.
bool is_special_file(const Path& file) {
  std::error_code ignored_error;
  if (fs::is_other(file, ignored_error)) return true;
  return file.native().starts_with("/dev/std") || file.native().starts_with("/dev/fd/");
}

FileHandle create_temporary_file(const Path& file) {
  const auto creation_lock = lock_temporary_file_creation();
  return FileHandle(std::fopen(file.c_str(), "wbxe"));
}

}  // namespace

size_t get_readable_file_size(const Path& file) {
  std::error_code error;
  const auto size = fs::file_size(file, error);
  if (error) throw_read_error(file, error.message());
  try {
    limits::max_file_bytes.check_value(static_cast<double>(size));
  } catch (const UnlocatedInputError& limit_error) {
    throw_read_error(file, limit_error.what());
  }
  return size;
}

std::string read_file(const Path& file) {
  const size_t size = get_readable_file_size(file);
  const FileHandle stream(std::fopen(file.c_str(), "rbe"));
  if (!stream) throw_read_error(file, get_errno_code().message());
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), 1, size, stream.get()) != size) {
    throw_read_error(file, "unexpected end of file");
  }
  return bytes;
}

std::string read_text(const Path& file) {
  std::string text = read_file(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw_read_error(file, "the encoding is UTF-16; save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

bool path_exists(const Path& path) {
  std::error_code ignored_error;
  return fs::exists(path, ignored_error);
}

bool is_existing_symlink(const Path& path) {
  std::error_code ignored_error;
  return fs::is_symlink(path, ignored_error);
}

bool is_existing_directory(const Path& path) {
  std::error_code ignored_error;
  return fs::is_directory(path, ignored_error);
}

std::string get_lowercase_extension(const Path& file) {
  return to_lowercase(file.extension().string());
}

Path resolve_relative_path(const Path& referencing_file, std::string_view reference) {
  std::string name(reference);
  std::ranges::replace(name, '\\', '/');
  return referencing_file.parent_path() / name;
}

std::vector<Path> list_files(const Path& directory, std::string_view extension) {
  return list_directory_entries(
      directory, [&](const Path& file) { return get_lowercase_extension(file) == extension; });
}

std::vector<Path> list_subdirectories(const Path& directory) {
  return list_directory_entries(directory, [](const Path& path) {
    return is_existing_directory(path) && !is_existing_symlink(path);
  });
}

Path get_canonical_path(const Path& file) {
  std::error_code error;
  const Path absolute = fs::current_path() / file;
  const Path resolved = fs::weakly_canonical(absolute, error);
  const Path name = error ? absolute.lexically_normal() : resolved;
  return name.has_filename() ? name : name.parent_path();
}

AtomicFileWriter::AtomicFileWriter(Path destination) : destination_(std::move(destination)) {
  if (is_special_file(destination_)) {
    throw_write_error(destination_, std::make_error_code(std::errc::invalid_seek));
  }
  if (is_existing_symlink(destination_)) destination_ = get_canonical_path(destination_);
  // A random name, because process IDs collide between hosts that share a file system.
  thread_local std::mt19937_64 generator(std::random_device{}());
  temporary_path_ = destination_.parent_path() / std::format(".animate-{:016x}.part", generator());
  register_temporary_file(temporary_path_);
}

AtomicFileWriter::~AtomicFileWriter() {
  if (temporary_path_.empty()) return;
  ::unlink(temporary_path_.c_str());
  unregister_temporary_file(temporary_path_);
}

void AtomicFileWriter::commit() {
  std::error_code error;
  const fs::file_status previous_status = fs::status(destination_, error);
  if (fs::is_regular_file(previous_status)) {
    fs::permissions(temporary_path_, previous_status.permissions(), error);
  }
  fs::rename(temporary_path_, destination_, error);
  if (error) throw_write_error(destination_, error);
  unregister_temporary_file(temporary_path_);
  temporary_path_.clear();
}

void ensure_directory(const Path& directory) {
  std::error_code error;
  if (!directory.empty()) fs::create_directories(directory, error);
  if (error) throw_write_error(directory, error);
}

void write_file(const Path& file, std::string_view bytes) {
  const auto write_bytes = [&](FileHandle stream) {
    // Unbuffered, so that the bytes take one system call.
    if (!stream || std::setvbuf(stream.get(), nullptr, _IONBF, 0) != 0 ||
        std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
        std::fclose(stream.release()) != 0) {
      throw_write_error(file, get_errno_code());
    }
  };
  if (is_special_file(file)) return write_bytes(FileHandle(std::fopen(file.c_str(), "abe")));
  AtomicFileWriter writer(file);
  FileHandle stream = create_temporary_file(writer.get_temporary_path());
  if (!stream) {
    ensure_directory(file.parent_path());
    stream = create_temporary_file(writer.get_temporary_path());
  }
  write_bytes(std::move(stream));
  writer.commit();
}

}  // namespace animate
