#include "text/encoding.h"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>
#include <yaml-cpp/binary.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/error.h"
#include "base/path_text.h"
#include "base/text.h"

namespace posebake {
namespace {

template <class Unit>
std::basic_string<Unit> code_units(std::string_view bytes, std::endian order) {
  if (bytes.size() % sizeof(Unit) != 0) throw utf8::not_enough_room();
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), 0);
  char* raw = static_cast<char*>(std::memcpy(units.data(), bytes.data(), bytes.size()));
  for (size_t at = 0; order != std::endian::native && at < bytes.size(); at += sizeof(Unit))
    std::reverse(raw + at, raw + at + sizeof(Unit));
  return units;
}

}  // namespace

// The rule of YAML 1.2, section 5.2: a byte-order mark, or else the zeros of the first, ASCII character. Libraries that
// tell encodings apart guess from statistics, which differ between their versions.
Encoding encoding_of(std::string_view start) {
  const auto zero = [&](size_t at) { return at < start.size() && start[at] == 0; };
  if (zero(0) && zero(1) && !zero(3)) return Encoding::utf32_big;
  if (zero(2) && zero(3) && !zero(0)) return Encoding::utf32_little;
  if (start.starts_with("\xFE\xFF") || (zero(0) && !zero(1))) return Encoding::utf16_big;
  if (start.starts_with("\xFF\xFE") || (zero(1) && !zero(0))) return Encoding::utf16_little;
  return Encoding::utf8_or_latin1;
}

std::string ascii_in(Encoding encoding, char character) {
  const bool widest = encoding == Encoding::utf32_little || encoding == Encoding::utf32_big;
  std::string unit(encoding == Encoding::utf8_or_latin1 ? 1 : widest ? 4 : 2, '\0');
  (encoding == Encoding::utf16_big || encoding == Encoding::utf32_big ? unit.back() : unit.front()) = character;
  return unit;
}

std::string to_utf8(const std::string& file_name, std::string_view bytes, Encoding encoding) try {
  switch (encoding) {
    case Encoding::utf16_little:
      return utf8::utf16to8(code_units<char16_t>(bytes, std::endian::little));
    case Encoding::utf16_big:
      return utf8::utf16to8(code_units<char16_t>(bytes, std::endian::big));
    case Encoding::utf32_little:
      return utf8::utf32to8(code_units<char32_t>(bytes, std::endian::little));
    case Encoding::utf32_big:
      return utf8::utf32to8(code_units<char32_t>(bytes, std::endian::big));
    default:
      return valid_utf8(bytes);
  }
} catch (const utf8::exception&) {
  throw Error(Place::of_file(file_name), "the file's Unicode text is cut off or broken", "save it again as UTF-8");
}

std::string to_utf8(const std::string& file_name, std::string_view bytes) {
  return to_utf8(file_name, bytes, encoding_of(bytes));
}

std::string to_base64(std::string_view bytes) {
  return YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

std::optional<std::string> from_base64(std::string_view text) {
  // yaml-cpp reads whole groups of four only.
  std::string groups(text);
  std::erase_if(groups, [](unsigned char c) { return c <= ' '; });
  groups.append((4 - groups.size() % 4) % 4, '=');
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(groups);
  if (bytes.empty() && !groups.empty()) return std::nullopt;
  return std::string(bytes.begin(), bytes.end());
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    bytes += is_escape ? static_cast<char>(code) : text[at];
    if (is_escape) at += 2;
  }
  return bytes;
}

std::string uri_of_file(const std::filesystem::path& path) {
  constexpr std::string_view plain = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  const std::string name = path_text(normal_path(path));
  // file:///home/a, file:///C:/a and file://server/share/a.
  const std::string drive = has_windows_paths && name.find(":/") == 1 ? name.substr(0, 2) : "";
  std::string uri = !drive.empty()           ? fmt::format("file:///{}", drive)
                    : name.starts_with("//") ? "file:"
                    : name.starts_with('/')  ? "file://"
                                             : "";
  for (const char c : name.substr(drive.size()))
    uri +=
        plain.find(c) != std::string_view::npos ? std::string(1, c) : fmt::format("%{:02X}", static_cast<uint8_t>(c));
  return uri;
}

}  // namespace posebake
