#include "platform/command_line.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <io.h>

#include <algorithm>
#include <span>

#include "base/path_text.h"
#include "base/text.h"
#include "platform/file_system.h"
#include "platform/folder_listing.h"
#include "platform/folders.h"
#include "platform/windows/calls.h"

// The C runtime's own parser. CommandLineToArgvW would load the whole desktop shell at each start.
#ifdef _MSC_VER
#include <vcruntime_startup.h>
#else
extern "C" int __wgetmainargs(int* count, wchar_t*** words, wchar_t*** environment, int expand, int* start_info);
#endif

namespace posebake {
namespace {

std::span<wchar_t*> wide_arguments() {
#ifdef _MSC_VER
  _configure_wide_argv(_crt_argv_unexpanded_arguments);
  return {__wargv, static_cast<size_t>(__argc)};
#else
  int count = 0, start_info = 0;
  wchar_t **words = nullptr, **environment = nullptr;
  __wgetmainargs(&count, &words, &environment, 0, &start_info);
  return {words, static_cast<size_t>(count)};
#endif
}

// As a POSIX shell would, but in any letter case.
void add_matches(const std::string& prefix, std::span<const std::string_view> parts, std::vector<std::string>& found) {
  std::vector<std::string> names{std::string(parts[0])};
  if (is_glob(parts[0])) {
    FolderListing listing = list_folder_if_readable(prefix.empty() ? "." : prefix);
    names = std::move(listing.files);
    for (const auto* more : {&listing.folders, &listing.linked_folders})
      names.insert(names.end(), more->begin(), more->end());
    const std::string pattern = comparable_name(std::string(parts[0]));
    std::erase_if(names, [&](const std::string& name) { return !fits_glob(pattern, comparable_name(name)); });
    std::ranges::sort(names);
  }
  for (std::string& name : names) {
    name.insert(0, prefix);
    if (parts.size() > 1) {
      add_matches(name += '/', parts.subspan(1), found);
    } else if (path_exists(name)) {
      found.push_back(std::move(name));
    }
  }
}

}  // namespace

std::vector<std::string> start_command_line(int /*argc*/, char** /*argv*/) {
  for (const int descriptor : {0, 1, 2}) _setmode(descriptor, _O_BINARY);
  std::vector<std::string> words;
  const std::span<wchar_t*> given = wide_arguments();
  for (const wchar_t* wide : given.subspan(given.empty() ? 0 : 1)) {
    std::string& word = words.emplace_back(from_wide(wide));
    if (word.starts_with(R"(\\?\)")) word = with_forward_slashes(word);
  }
  return words;
}

std::vector<std::string> with_wildcards_expanded(std::vector<std::string> words) {
  std::vector<std::string> expanded;
  for (std::string& word : words) {
    const size_t before = expanded.size();
    if (const std::string pattern = with_forward_slashes(word); is_glob(pattern))
      add_matches({}, split(pattern, '/'), expanded);
    if (expanded.size() == before) expanded.push_back(std::move(word));
  }
  return expanded;
}

// Double quotes are the only ones that both cmd and PowerShell know, and no file's name has one.
std::string quoted_for_shell(const std::string& word) {
  if (lower_case(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./:-") == std::string::npos) return word;
  return fmt::format("\"{}\"", word);
}

}  // namespace posebake
