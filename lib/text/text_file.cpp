#include "text/text_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/path_text.h"
#include "base/text.h"
#include "platform/system.h"

namespace posebake {
namespace {

using namespace std::string_view_literals;

constexpr size_t longest_streamed_line = 16 << 20;

void refuse_other_kinds(const std::string& name, std::string_view bytes) {
  const Place place = Place::of_file(name);
  if (bytes.starts_with("version https://git-lfs")) {
    throw Error(place, "this is a Git LFS pointer, not the file itself", "run `git lfs pull`");
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error(place, "this is a workbook or an archive, not a text file", "save it as CSV, or unpack it");
  }
  if (bytes.starts_with("\x1F\x8B")) throw Error(place, "this file is compressed with gzip", "unpack it first");
  if (bytes.starts_with("glTF") || bytes.starts_with("Kaydara FBX") || bytes.starts_with("; FBX")) {
    throw Error(place, "this is a character or a clip, where a YAML or CSV file is expected",
                "`posebake init FILE -o DIR` writes a graph and a timeline for it");
  }
}

// Appends whole lines, the first of which is `line` of the file, without what editors and web pages add to them.
void append_tidied(std::string_view rest, const std::string& name, int line, std::string& text) {
  const size_t start = text.size();
  const auto is_special = [](char c) { return c == '\r' || c == '\0' || c == '`' || c == '\xEF' || c == '\xC2'; };
  for (size_t at = 0; at < rest.size(); ++at) {
    const size_t plain_end = std::find_if(rest.begin() + at, rest.end(), is_special) - rest.begin();
    text += rest.substr(at, plain_end - at);
    at = plain_end;
    if (at == rest.size()) break;
    const char before = text.empty() ? '\n' : text.back();
    // Files that were joined have a byte-order mark at the start of each part.
    if (before == '\n' && rest.substr(at, 3) == "\xEF\xBB\xBF"sv) {
      at += 2;
    } else if (before == '\n' && rest.substr(at, 3) == "```") {
      // The fence of a block that was copied from Markdown.
      at = std::min(rest.find_first_of("\r\n", at), rest.size()) - 1;
    } else if (rest.substr(at, 2) == "\xC2\xA0"sv && " \n:,-"sv.find(before) != std::string_view::npos) {
      // Web pages turn indentation and the space after a colon into no-break spaces. One inside a name stays.
      text += ' ';
      ++at;
    } else if (rest[at] == '\0') {
      const std::string_view lines = std::string_view(text).substr(start);
      throw Error(
          {excerpt_of(name, line, lines), line + static_cast<int>(std::count(lines.begin(), lines.end(), '\n'))},
          "this is not a text file: it has a zero byte", "save it as UTF-8 text");
    } else if (rest[at] != '\r') {
      text += rest[at];
    } else if (!rest.substr(at).starts_with("\r\n") && !rest.substr(at).starts_with("\r\r\n")) {
      text += '\n';
    }
  }
}

// Old editors end a file with Ctrl-Z.
std::string_view without_end_mark(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('\x1A') ? 1 : 0));
}

}  // namespace

std::shared_ptr<const SourceFile> decode_text(std::string name, std::string_view bytes) {
  refuse_other_kinds(name, bytes);
  const std::string decoded = to_utf8(name, bytes);
  auto file = std::make_shared<SourceFile>(SourceFile{with_forward_slashes(std::move(name))});
  file->text.reserve(decoded.size());
  append_tidied(without_end_mark(decoded), file->name, 1, file->text);
  return file;
}

std::shared_ptr<const SourceFile> read_text_file(const std::filesystem::path& path) {
  return decode_text(path.string(), read_file(path, limits::text_file_bytes));
}

TextStream::TextStream(const std::filesystem::path& path)
    : TextStream(path.string(), stream_file(path, limits::scene_file_bytes)) {}

TextStream TextStream::of_bytes(std::string name, std::string bytes) {
  return {std::move(name), [rest = std::move(bytes)]() mutable { return std::exchange(rest, {}); }};
}

// Where the last line that is known to have started does so. A line end may be as long as \r\r\n.
size_t TextStream::whole_lines_end(Encoding encoding) const {
  const std::string feed = ascii_in(encoding, '\n'), carriage = ascii_in(encoding, '\r');
  const size_t unit = feed.size();
  const auto is = [&](size_t at, const std::string& character) { return pending_.compare(at, unit, character) == 0; };
  for (size_t at = pending_.size() / unit * unit; at > 0; at -= unit) {
    if (is(at - unit, feed)) return at;
    if (at + unit <= pending_.size() && is(at - unit, carriage) && !is(at, feed) && !is(at, carriage)) return at;
  }
  return 0;
}

bool TextStream::append_lines(std::string& text) {
  constexpr size_t telling_bytes = 64;
  if (ended_) return false;
  for (size_t searched = 0;;) {
    const std::string part = source_();
    ended_ = part.empty();
    pending_ += part;
    // A long line is searched again only when it has doubled.
    if (!ended_ && pending_.size() < std::max(encoding_ ? 0 : telling_bytes, 2 * searched)) continue;
    searched = pending_.size();
    if (!encoding_) refuse_other_kinds(name_, pending_);
    const Encoding encoding = encoding_.emplace(encoding_.value_or(encoding_of(pending_)));
    const size_t end = ended_ ? pending_.size() : whole_lines_end(encoding), start = text.size();
    if (end == 0 && pending_.size() > longest_streamed_line) {
      throw Error({Place::of_file(name_).file, line_},
                  fmt::format("this line is longer than the limit of {} MB", longest_streamed_line >> 20),
                  "check that the file is a table of text");
    }
    if (end == 0 && !ended_) continue;
    const std::string decoded = to_utf8(name_, std::string_view(pending_).substr(0, end), encoding);
    append_tidied(ended_ ? without_end_mark(decoded) : decoded, name_, line_, text);
    line_ += static_cast<int>(std::count(text.begin() + static_cast<ptrdiff_t>(start), text.end(), '\n'));
    pending_.erase(0, end);
    return true;
  }
}

std::shared_ptr<const SourceFile> excerpt_of(std::string name, int line, std::string_view lines) {
  return std::make_shared<SourceFile>(
      SourceFile{with_forward_slashes(std::move(name)), std::string(line - 1, '\n').append(lines)});
}

}  // namespace posebake
