#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace animate {

using Path = std::filesystem::path;

// These throw UnlocatedInputError with the path. read_text strips a UTF-8 byte order mark.
size_t get_readable_file_size(const Path& file);  // in bytes
std::string read_file(const Path& file);
std::string read_text(const Path& file);

// These return false if the path is inaccessible.
bool path_exists(const Path& path);
bool is_existing_symlink(const Path& path);
bool is_existing_directory(const Path& path);

// Includes the leading dot.
std::string get_lowercase_extension(const Path& file);

// Resolves `reference` against the directory of `referencing_file`. Backslashes are separators too.
Path resolve_relative_path(const Path& referencing_file, std::string_view reference);

// The entries of `directory` with that lowercase extension, sorted. Not recursive; skips dotfiles.
std::vector<Path> list_files(const Path& directory, std::string_view extension);

// Sorted. Skips dotfiles and symbolic links.
std::vector<Path> list_subdirectories(const Path& directory);

// The absolute, normalized path with symbolic links resolved. The file need not exist.
Path get_canonical_path(const Path& file);

// Provides a temporary file that commit() renames to the destination, so that readers never see a
// partial file. The destructor removes it if uncommitted. Follows a symbolic link, and preserves
// the permissions of a replaced file. Throws EnvironmentError for a device or a pipe.
class AtomicFileWriter {
 public:
  explicit AtomicFileWriter(Path destination);
  ~AtomicFileWriter();
  AtomicFileWriter(const AtomicFileWriter&) = delete;
  AtomicFileWriter& operator=(const AtomicFileWriter&) = delete;

  const Path& get_temporary_path() const { return temporary_path_; }
  void commit();

 private:
  Path destination_;
  Path temporary_path_;
};

// These throw EnvironmentError. write_file is atomic and creates parent directories; it appends
// directly to a device or a pipe.
void ensure_directory(const Path& directory);
void write_file(const Path& file, std::string_view bytes);

}  // namespace animate
