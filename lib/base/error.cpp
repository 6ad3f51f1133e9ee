#include "base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "base/path_text.h"
#include "base/text.h"

namespace posebake {
namespace {

// Findings come in order of line, so each search starts where the last in its file ended.
std::string_view line_of(const Place& place) {
  thread_local struct {
    std::weak_ptr<const SourceFile> file;
    int line = 1;
    size_t start = 0;
  } at;
  const std::string_view text = place.file->text;
  if (at.file.lock() != place.file || at.line > place.line || at.start > text.size()) at = {place.file};
  for (; at.line < place.line; ++at.line) {
    const size_t end = text.find('\n', at.start);
    if (end == std::string_view::npos) return {};
    at.start = end + 1;
  }
  return text.substr(at.start, text.find_first_of("\r\n", at.start) - at.start);
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

// The source line and a caret under the column. A long line is cut to the part around the caret.
std::string echo(const Place& place) {
  constexpr size_t reach = 100;
  std::string_view line = line_of(place);
  if (line.empty()) return {};
  size_t caret = std::min<size_t>(std::max(place.column, 1) - 1, line.size());
  size_t start = caret > reach ? caret - reach : 0;
  while (start > 0 && continues_character(line[start])) --start;
  line = line.substr(start, 2 * reach);
  caret -= start;
  const std::string before = printable(line.substr(0, caret));
  const size_t width = before.size() - std::count_if(before.begin(), before.end(), continues_character);
  std::string shown = fmt::format("{:>5} | {}\n", place.line, printable(line));
  if (place.column > 0) shown += fmt::format("      | {}^\n", std::string(width, ' '));
  return shown;
}

}  // namespace

Place Place::of_file(std::string name) {
  return {std::make_shared<SourceFile>(SourceFile{with_forward_slashes(std::move(name)), {}})};
}

std::string Place::to_string() const {
  if (!file) return "posebake";
  if (line == 0) return file->name;
  return fmt::format("{}:{}:{}", file->name, line, std::max(column, 1));
}

std::string Diagnostic::headline() const {
  if (code == bad_input_code || code == system_fault_code) return message;
  return fmt::format("{} [{}]", message, std::string_view(code));
}

std::string Diagnostic::render(const std::string& label, bool colour) const {
  const std::string where = printable(place.to_string());
  const int hue = label == "error" ? 31 : label == "warning" ? 35 : 36;
  std::string text =
      colour ? fmt::format("\033[1m{}: \033[{}m{}:\033[0m ", where, hue, label) : fmt::format("{}: {}: ", where, label);
  text += printable(headline()) + '\n';
  if (place.file && place.line > 0) text += echo(place);
  if (remedy.empty()) return text;
  for (const std::string_view line : split(remedy, '\n')) text += "  " + printable(line) + '\n';
  return text;
}

Error::Error(Place place, std::string message, std::string remedy, Fault fault)
    : Error({fault == Fault::input ? bad_input_code : system_fault_code, std::move(place), std::move(message),
             std::move(remedy)},
            fault) {}

Error::Error(Diagnostic diagnostic, Fault fault)
    : diagnostic_(std::move(diagnostic)), fault_(fault), rendered_(diagnostic_.render("error")) {}

}  // namespace posebake
