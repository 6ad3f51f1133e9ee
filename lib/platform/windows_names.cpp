#include "platform/windows_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace posebake {
namespace {

// With any extension, and with spaces before that.
bool is_device_name(std::string_view part) {
  std::string stem = lower_case(part.substr(0, part.find('.')));
  stem.erase(stem.find_last_not_of(' ') + 1);
  constexpr std::string_view devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
  if (std::ranges::count(devices, stem) > 0) return true;
  if (!stem.starts_with("com") && !stem.starts_with("lpt")) return false;
  const std::string_view port = std::string_view(stem).substr(3);
  constexpr std::string_view superscripts[] = {"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
  return (port.size() == 1 && port[0] >= '1' && port[0] <= '9') || std::ranges::count(superscripts, port) > 0;
}

bool starts_with_drive(std::string_view path) {
  return path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

}  // namespace

std::string windows_name_fault(std::string_view path) {
  if (windows_stream_named(path).kind != WindowsStream::Kind::none) return {};
  if (path.starts_with("//./")) return "it names a device";
  if (starts_with_drive(path)) path.remove_prefix(2);
  constexpr std::string_view volume = "//?/Volume{";  // one that has no letter
  if (path.starts_with(volume)) path.remove_prefix(volume.size());
  for (const std::string_view part : split(path, '/')) {
    if (part.empty() || part == "." || part == "..") continue;
    if (std::ranges::any_of(part, [](unsigned char c) { return c < ' '; })) return "it has a control character";
    // After a colon comes the name of a hidden stream of the file before it.
    if (const size_t at = part.find_first_of("<>:\"|?*"); at != std::string_view::npos)
      return fmt::format("\"{}\" has a {}", part, part[at]);
    if (part.ends_with('.') || part.ends_with(' '))
      return fmt::format("\"{}\" ends with a {}, which would be dropped", part, part.ends_with('.') ? "dot" : "space");
    if (is_device_name(part)) return fmt::format("\"{}\" is taken for a device", part);
  }
  return {};
}

WindowsStream windows_stream_named(std::string_view path) {
  using Kind = WindowsStream::Kind;
  if (same_letters(path, "nul") || same_letters(path, "//./nul") || path == "/dev/null") return {Kind::null_device};
  if (same_letters(path.substr(0, 9), "//./pipe/")) return {Kind::pipe};
  constexpr std::string_view standard[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"}, numbered = "/dev/fd/";
  if (const auto* found = std::ranges::find(standard, path); found != std::end(standard))
    return {Kind::descriptor, static_cast<int>(found - standard)};
  if (!path.starts_with(numbered)) return {};
  int number = -1;
  const char* end = path.data() + path.size();
  if (std::from_chars(path.data() + numbered.size(), end, number).ptr != end || number < 0) return {};
  return {Kind::descriptor, number};
}

}  // namespace posebake
