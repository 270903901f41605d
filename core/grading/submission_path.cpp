#include "core/grading/submission_path.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "core/base/strings.hpp"
#include "core/grading/libarchive.hpp"
#include "core/report/grade_formats.hpp"

namespace animate {
namespace {

// The code points of bytes 0x80 to 0xFF.
constexpr std::u16string_view cp437_code_points =
    u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»"
    u"░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀"
    u"αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";
static_assert(cp437_code_points.size() == 128);

bool is_ascii_text(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::string decode_path_component(std::string_view bytes) {
  if (replace_invalid_utf8(bytes) == bytes) return std::string(bytes);
  std::u16string text;
  for (const unsigned char byte : bytes) {
    text += byte < 0x80 ? char16_t{byte} : cp437_code_points[byte - 0x80];
  }
  return std::filesystem::path(text).string();
}

}  // namespace

std::string decode_path(std::string_view bytes) {
  if (is_ascii_text(bytes)) return std::string(bytes);
  return join_strings(split_string(bytes, '/') | std::views::transform(decode_path_component), "/");
}

std::string fold_path(const std::string& path) {
  if (is_ascii_text(path)) return to_lowercase(path);
  // libarchive normalizes to NFC when it converts a UTF-8 name to the locale's encoding.
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
      ANIMATE_LIBARCHIVE(archive_entry_new)(), ANIMATE_LIBARCHIVE(archive_entry_free));
  const bool is_converted =
      ANIMATE_LIBARCHIVE(archive_entry_update_pathname_utf8)(entry.get(), path.c_str()) != 0;
  return to_lowercase(is_converted ? ANIMATE_LIBARCHIVE(archive_entry_pathname)(entry.get())
                                   : path.c_str());
}

}  // namespace animate
