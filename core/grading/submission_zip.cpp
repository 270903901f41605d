// libarchive stops at the first corrupt header and discards names that it cannot convert, so the
// entries are indexed here (PKWARE APPNOTE 4.3), and libarchive decompresses each one separately.
#include "core/grading/submission_zip.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <map>
#include <memory>
#include <ranges>
#include <set>

#include "core/base/error.hpp"
#include "core/base/limits.hpp"
#include "core/grading/libarchive.hpp"
#include "core/grading/submission_path.hpp"

namespace animate {
namespace {

constexpr std::string_view local_signature = "PK\3\4";
constexpr std::string_view central_signature = "PK\1\2";
constexpr size_t local_header_size = 30;
constexpr size_t central_header_size = 46;
constexpr uint64_t zip64_marker = 0xFFFFFFFF;

// Like substr, but returns an empty view if `offset` is out of range.
std::string_view slice_bytes(std::string_view bytes, uint64_t offset,
                             uint64_t size = std::string_view::npos) {
  return offset < bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

// Bytes that are out of range read as zero.
uint64_t read_little_endian(std::string_view bytes, uint64_t offset, size_t size) {
  uint64_t value = 0;
  for (const unsigned char byte : slice_bytes(bytes, offset, size) | std::views::reverse) {
    value = value << 8 | byte;
  }
  return value;
}

std::string_view find_extra_field(std::string_view fields, uint64_t field_id) {
  while (!fields.empty()) {
    const uint64_t size = read_little_endian(fields, 2, 2);
    if (read_little_endian(fields, 0, 2) == field_id) return slice_bytes(fields, 4, size);
    fields = slice_bytes(fields, 4 + size);
  }
  return {};
}

std::string_view get_local_name(std::string_view local_header) {
  return slice_bytes(local_header, local_header_size, read_little_endian(local_header, 26, 2));
}

uint64_t get_data_offset(std::string_view local_header) {
  return local_header_size + read_little_endian(local_header, 26, 2) +
         read_little_endian(local_header, 28, 2);
}

std::shared_ptr<const char> map_zip_file(const Path& path, size_t size) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* address =
      descriptor < 0 ? MAP_FAILED : ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const std::error_code error(errno, std::generic_category());
  if (descriptor >= 0) ::close(descriptor);
  if (address == MAP_FAILED) {
    throw UnlocatedInputError(std::format("cannot read {}: {}", path.string(), error.message()));
  }
  return {static_cast<const char*>(address), [=](const char*) { ::munmap(address, size); }};
}

// Decompresses the first entry of the concatenated `chunks`, and verifies its CRC. Enforces the
// limit on decompressed bytes, because the size in the header is untrusted.
std::expected<std::string, std::string> decompress_entry(std::array<std::string_view, 2> chunks) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> zip(
      ANIMATE_LIBARCHIVE(archive_read_new)(), ANIMATE_LIBARCHIVE(archive_read_free));
  const auto make_error = [&] {
    const char* cause = ANIMATE_LIBARCHIVE(archive_error_string)(zip.get());
    return std::unexpected(cause == nullptr ? "the entry is corrupt" : cause);
  };
  const auto read_chunk = [](archive*, void* data, const void** buffer) -> la_ssize_t {
    auto& [current, next] = *static_cast<decltype(chunks)*>(data);
    *buffer = current.data();
    return std::ssize(std::exchange(current, std::exchange(next, {})));
  };
  ANIMATE_LIBARCHIVE(archive_read_support_format_zip_streamable)(zip.get());
  archive_entry* entry = nullptr;
  if (ANIMATE_LIBARCHIVE(archive_read_open)(zip.get(), &chunks, nullptr, read_chunk, nullptr) !=
      ARCHIVE_OK) {
    return make_error();
  }
  const int status = ANIMATE_LIBARCHIVE(archive_read_next_header)(zip.get(), &entry);
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) return make_error();
  std::string bytes;
  std::array<char, 1 << 16> block;  // NOLINT(*-member-init): filled by the read
  while (const la_ssize_t byte_count =
             ANIMATE_LIBARCHIVE(archive_read_data)(zip.get(), block.data(), block.size())) {
    if (byte_count < 0) return make_error();
    limits::max_submission_image_bytes.check_value(static_cast<double>(bytes.size() + byte_count));
    bytes.append(block.data(), byte_count);
  }
  return bytes;
}

// `local_header` extends to the end of the zip. `central_header` is empty if there is none.
std::string read_zip_entry(const std::string& path, std::string_view local_header,
                           std::string_view central_header) {
  std::expected<std::string, std::string> bytes = std::unexpected("its local header is corrupt");
  if (local_header.starts_with(local_signature)) bytes = decompress_entry({local_header, {}});
  if (!bytes && !central_header.empty()) {
    // The central header repeats the local header's fields, from the version to the sizes.
    const std::string header =
        std::format("{}{}{}", local_signature, slice_bytes(central_header, 6, 22),
                    std::string_view("\1\0\0\0x", 5));
    // The extra fields' size may differ between the headers, and either may be corrupt.
    const uint64_t name_end = local_header_size + read_little_endian(central_header, 28, 2);
    for (const uint64_t extra_size :
         {read_little_endian(local_header, 28, 2), read_little_endian(central_header, 30, 2)}) {
      auto recovered = decompress_entry({header, slice_bytes(local_header, name_end + extra_size)});
      if (recovered) return std::move(*recovered);
    }
  }
  if (!bytes) {
    throw UnlocatedInputError(std::format("cannot read {} from the zip: {}", path, bytes.error()));
  }
  return std::move(*bytes);
}

class ZipIndexer {
 public:
  ZipIndexer(const Path& path, size_t size, Submission& submission)
      : mapping_(map_zip_file(path, size)), bytes_(mapping_.get(), size), submission_(submission) {}

  // Returns whether the central directory is present and intact.
  bool read_central_directory() {
    constexpr size_t max_end_record_size = 22 + 0xFFFF;
    constexpr size_t zip64_records_size = 56 + 20;
    const size_t tail_offset = bytes_.size() - std::min(bytes_.size(), max_end_record_size);
    size_t end_offset = bytes_.substr(tail_offset).rfind("PK\5\6");
    if (end_offset == std::string_view::npos) return false;
    end_offset += tail_offset;
    const bool is_zip64 =
        slice_bytes(bytes_, end_offset - zip64_records_size).starts_with("PK\6\6");
    if (is_zip64) end_offset -= zip64_records_size;
    const size_t field_size = is_zip64 ? 8 : 4;
    const size_t size_offset = end_offset + (is_zip64 ? 40 : 12);
    const uint64_t size = read_little_endian(bytes_, size_offset, field_size);
    const uint64_t declared_offset =
        read_little_endian(bytes_, size_offset + field_size, field_size);
    if (size > end_offset || declared_offset > end_offset - size) return false;
    // A self-extracting zip has a prefix that its offsets may not count.
    const uint64_t prefix_size = end_offset - size - declared_offset;
    std::string_view headers = bytes_.substr(end_offset - size, size);
    if (headers.empty()) return end_offset == 0;
    bool is_intact = true;
    while (!headers.empty()) {
      const uint64_t header_size = central_header_size + read_little_endian(headers, 28, 2) +
                                   read_little_endian(headers, 30, 2) +
                                   read_little_endian(headers, 32, 2);
      if (headers.starts_with(central_signature) && header_size <= headers.size() &&
          (header_size == headers.size() || headers.substr(header_size).starts_with("PK"))) {
        is_intact &= add_central_entry(headers.substr(0, header_size), prefix_size);
        headers.remove_prefix(header_size);
      } else {
        is_intact = false;
        headers = slice_bytes(headers, headers.find(central_signature, 1));
      }
    }
    return is_intact;
  }

  // Adds the entries that the central directory did not list.
  void scan_local_headers() {
    for (size_t offset = bytes_.find(local_signature); offset != std::string_view::npos;) {
      const std::string_view header = bytes_.substr(offset);
      const uint64_t name_size = read_little_endian(header, 26, 2);
      if (!listed_offsets_.contains(offset)) {
        add_entry(get_local_name(header), header, {}, std::nullopt, true);
      }
      // The compressed size is 0 if it follows the data.
      const uint64_t data_size = read_little_endian(header, 18, 4);
      const uint64_t entry_size = get_data_offset(header) + data_size;
      offset = bytes_.find(
          local_signature,
          offset + (entry_size <= header.size() ? entry_size : local_header_size + name_size));
    }
  }

 private:
  // Returns whether `header` points to a local header with the same name.
  bool add_central_entry(std::string_view header, uint64_t prefix_size) {
    const uint64_t name_size = read_little_endian(header, 28, 2);
    const std::string_view extra_fields =
        slice_bytes(header, central_header_size + name_size, read_little_endian(header, 30, 2));
    std::string_view zip64_values = find_extra_field(extra_fields, 0x0001);
    const auto read_field = [&](size_t offset) {
      const uint64_t value = read_little_endian(header, offset, 4);
      if (value != zip64_marker) return value;
      return read_little_endian(std::exchange(zip64_values, slice_bytes(zip64_values, 8)), 0, 8);
    };
    const uint64_t byte_count = read_field(24);
    read_field(20);  // the compressed size precedes the offset in the Zip64 field
    const uint64_t offset = read_field(42) + prefix_size;
    const std::string_view local_header = slice_bytes(bytes_, offset);
    const std::string_view raw_name = slice_bytes(header, central_header_size, name_size);
    const bool is_consistent =
        local_header.starts_with(local_signature) && get_local_name(local_header) == raw_name;
    // Entries that share an offset would multiply the decompression work.
    if (!(is_consistent ? listed_offsets_ : inconsistent_offsets_).insert(offset).second) {
      return false;
    }
    // Info-ZIP's Unicode Path field has a version and a CRC before the UTF-8 name.
    std::string_view name = slice_bytes(find_extra_field(extra_fields, 0x7075), 5);
    if (name.empty()) name = raw_name;
    const bool is_symlink = (read_little_endian(header, 40, 2) & S_IFMT) == S_IFLNK;
    if (!is_symlink) add_entry(name, local_header, header, byte_count, is_consistent);
    if (is_consistent) return true;
    if (submission_.read_error.empty()) {
      submission_.read_error = std::format("a zip header for {} is corrupt", decode_path(name));
    }
    return false;
  }

  // A consistent entry replaces an inconsistent one with the same path.
  void add_entry(std::string_view name, std::string_view local_header,
                 std::string_view central_header, std::optional<uint64_t> byte_count,
                 bool is_consistent) {
    limits::max_submission_file_count.check_value(
        static_cast<double>(submission_.files.size() + 1));
    const Path path = resolve_relative_path("", decode_path(name)).lexically_normal();
    if (!path.has_filename()) return;
    SubmittedFile file{
        .path = path,
        .byte_count = byte_count,
        .reader = [mapping = mapping_, name = path.string(), local_header, central_header] {
          return read_zip_entry(name, local_header, central_header);
        }};
    if (!is_consistent) {
      inconsistent_indices_[path] = submission_.files.size();
    } else if (const auto replaced = inconsistent_indices_.extract(path)) {
      submission_.files[replaced.mapped()] = std::move(file);
      return;
    }
    submission_.files.push_back(std::move(file));
  }

  std::shared_ptr<const char> mapping_;  // shared with the readers, whose views point into it
  std::string_view bytes_;
  Submission& submission_;
  std::set<uint64_t> listed_offsets_;
  std::set<uint64_t> inconsistent_offsets_;
  std::map<Path, size_t> inconsistent_indices_;  // into submission_.files
};

}  // namespace

void list_zip_files(const Path& path, Submission& submission) {
  const size_t size = std::filesystem::file_size(path);
  if (size > 0) {
    ZipIndexer indexer(path, size, submission);
    if (indexer.read_central_directory()) return;
    indexer.scan_local_headers();
  }
  if (!submission.read_error.empty()) return;
  submission.read_error = submission.files.empty()
                              ? "the submission cannot be read as a zip: it has no intact header"
                              : "the zip is truncated, or its central directory is corrupt";
}

}  // namespace animate
