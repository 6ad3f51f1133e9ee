#include "engines/unity/files/yaml_tree.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/limits.h"
#include "text/encoding.h"

namespace posebake::unity {
namespace {

constexpr size_t nowhere = std::string_view::npos;

class YamlParser {
 public:
  explicit YamlParser(std::shared_ptr<const SourceFile> source) : tree_{std::move(source)}, text_(tree_.source->text) {}

  YamlTree parse() {
    const uint32_t root = open({}, Kind::map);
    for (find_content(); !ended();) {
      if (peek() == '%') {
        next_line();
      } else if (at_header()) {
        read_header();
      } else if (column() > 0) {
        fail("this line is indented wrongly");
      } else {
        read_entry(0, 0);
      }
    }
    close(root);
    return std::move(tree_);
  }

 private:
  using Kind = YamlTree::Kind;
  using Span = YamlTree::Span;

  bool ended() const { return at_ >= text_.size(); }
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  size_t column() const { return at_ - line_start_; }
  size_t line_end() const { return std::min(text_.find('\n', at_), text_.size()); }
  bool at_header() const { return column() == 0 && peek() == '-' && peek(1) == '-' && peek(2) == '-'; }
  bool at_item() const { return !ended() && peek() == '-' && (peek(1) == ' ' || peek(1) == '\n'); }
  bool at_quote() const { return peek() == '\'' || peek() == '"'; }
  bool at_bracket() const { return peek() == '{' || peek() == '['; }
  bool deeper_than(size_t indent) const { return !ended() && column() > indent; }

  Span span_of(size_t start, size_t end) const {
    while (end > start && (text_[end - 1] == ' ' || text_[end - 1] == '\n')) --end;
    return {static_cast<uint32_t>(start), static_cast<uint32_t>(end - start)};
  }

  void step() {
    if (text_[at_++] != '\n') return;
    ++line_;
    line_start_ = at_;
  }

  void skip_spaces() {
    while (peek() == ' ') ++at_;
  }

  // Past blank lines and comments, to the first character that counts.
  void find_content() {
    for (skip_spaces(); !ended() && (peek() == '\n' || (peek() == '#' && column() == 0)); skip_spaces()) {
      at_ = line_end();
      if (!ended()) step();
    }
  }

  void next_line() {
    at_ = line_end();
    find_content();
  }

  [[noreturn]] void fail(const std::string& message) const {
    const Place place{tree_.source, line_, static_cast<int>(column()) + 1};
    const std::string_view mark = text_.substr(line_start_, 7);
    if (mark == "<<<<<<<" || mark == "=======" || mark == ">>>>>>>")
      throw Error(place, "this file has an unresolved merge conflict", "resolve it, or check out one side");
    throw Error(place, message, "restore the file from version control, or save it again from Unity");
  }

  uint32_t open(Span key, Kind kind) {
    if (tree_.nodes.size() == most_yaml_values) {
      throw Error({tree_.source, line_}, fmt::format("this file is over the limit of {} values", most_yaml_values),
                  "split it, or reduce its keys");
    }
    const auto index = static_cast<uint32_t>(tree_.nodes.size());
    tree_.nodes.push_back({key, {}, index + 1, line_, static_cast<int>(column()) + 1, kind});
    return index;
  }

  void close(uint32_t node) { tree_.nodes[node].end = static_cast<uint32_t>(tree_.nodes.size()); }

  void check_depth(int depth) const {
    if (depth > limits::nesting) fail(fmt::format("values are nested past the limit of {}", limits::nesting));
  }

  int64_t header_number(std::string_view mark) {
    skip_spaces();
    int64_t number = 0;
    if (text_.substr(at_).starts_with(mark)) {
      const auto [end, problem] =
          std::from_chars(text_.data() + at_ + mark.size(), text_.data() + text_.size(), number);
      at_ = end - text_.data();
      if (problem == std::errc()) return number;
    }
    fail("this is not the header of a Unity object, such as --- !u!1102 &123");
  }

  void read_header() {
    at_ += 3;
    YamlTree::Header header;
    header.class_id = header_number("!u!");
    header.id = header_number("&");
    skip_spaces();
    header.stripped = text_.substr(at_).starts_with("stripped");
    header.node = static_cast<uint32_t>(tree_.nodes.size());
    next_line();
    if (ended() || column() > 0 || at_header()) fail("the object that starts above has no type");
    tree_.headers.push_back(header);
    read_entry(0, 0);
  }

  // The colon after the key that starts here, if one does.
  size_t find_colon() const {
    if (at_bracket()) return nowhere;
    size_t at = at_;
    if (at_quote()) {
      for (++at; at < text_.size() && text_[at] != '\n' && text_[at] != peek(); ++at) at += text_[at] == '\\';
      return at + 1 < text_.size() && text_[at] == peek() && text_[at + 1] == ':' ? at + 1 : nowhere;
    }
    for (; at < text_.size() && text_[at] != '\n'; ++at) {
      if (text_[at] == ':' && (at + 1 == text_.size() || text_[at + 1] == ' ' || text_[at + 1] == '\n')) return at;
    }
    return nowhere;
  }

  void read_entry(size_t indent, int depth) {
    const size_t colon = at_item() ? nowhere : find_colon();
    if (colon == nowhere) fail("expected a key and a colon here");
    const Span key = span_of(at_, colon);
    const uint32_t node = open(key, Kind::scalar);
    at_ = colon + 1;
    skip_spaces();
    if (peek() != '\n') return read_in_line(node, indent, depth);
    next_line();
    const auto goes_on = [&] { return deeper_than(indent) || (column() == indent && at_item()); };
    // Three quarters of a clip are the editor's copies of its curves.
    if (indent == 2 && (tree_.view(key) == "m_EditorCurves" || tree_.view(key) == "m_EulerEditorCurves")) {
      while (goes_on()) next_line();
    }
    if (goes_on()) read_block(node, indent, depth + 1);
  }

  // What starts here is a list, a map, or a value that may wrap onto lines that are deeper than `indent`.
  void read_block(uint32_t node, size_t indent, int depth) {
    check_depth(depth);
    const size_t own = column();
    if (at_item()) {
      tree_.nodes[node].kind = Kind::list;
      while (column() == own && at_item()) {
        const uint32_t item = open({}, Kind::scalar);
        ++at_;
        find_content();
        if (deeper_than(own)) read_block(item, own, depth + 1);
      }
    } else if (find_colon() != nowhere) {
      tree_.nodes[node].kind = Kind::map;
      while (!ended() && column() == own) read_entry(own, depth);
    } else {
      return read_in_line(node, indent, depth);
    }
    if (deeper_than(indent)) fail("this line is indented wrongly");
    close(node);
  }

  void read_in_line(uint32_t node, size_t indent, int depth) {
    if (at_bracket() || at_quote()) {
      read_flow(node, depth);
      skip_spaces();
      if (peek() != '\n') fail("expected the end of the line here");
      return find_content();
    }
    const size_t start = at_;
    do {
      tree_.nodes[node].text = span_of(start, line_end());
      next_line();
      // Unity quotes a text that has a colon and a space, so this is a key that has slipped.
      if (deeper_than(indent) && find_colon() != nowhere) fail("this line is indented wrongly");
    } while (deeper_than(indent));
  }

  // A quoted text's lines may have any indentation: Unity writes its last quote at the margin.
  Span read_quoted() {
    const size_t start = at_, start_of_line = line_start_;
    const int line = line_;
    const char quote = peek();
    for (step(); !ended(); step()) {
      if (peek() == quote && (quote == '"' || peek(1) != quote)) return span_of(start, ++at_);
      if (peek() == (quote == '"' ? '\\' : quote) && at_ + 1 < text_.size()) step();
    }
    at_ = start;
    line_ = line;
    line_start_ = start_of_line;
    fail("this quote is never closed");
  }

  void skip_white() {
    while (!ended() && (peek() == ' ' || peek() == '\n')) step();
    if (ended() || at_header()) fail("a bracket above is never closed");
  }

  Span read_flow_scalar() {
    if (at_quote()) return read_quoted();
    const size_t start = at_;
    for (; !ended() && !at_header(); step()) {
      const char c = peek();
      if (c == ',' || c == '}' || c == ']' || (c == ':' && (peek(1) == ' ' || peek(1) == '\n'))) break;
    }
    return span_of(start, at_);
  }

  void read_flow(uint32_t node, int depth) {
    check_depth(depth);
    if (!at_bracket()) {
      tree_.nodes[node].text = read_flow_scalar();
      return;
    }
    const bool is_map = peek() == '{';
    const char closing = is_map ? '}' : ']';
    tree_.nodes[node].kind = is_map ? Kind::map : Kind::list;
    ++at_;
    for (skip_white(); peek() != closing; skip_white()) {
      const uint32_t child = open({}, Kind::scalar);
      if (is_map) {
        tree_.nodes[child].key = read_flow_scalar();
        if (peek() != ':') fail("expected a key and a colon here");
        ++at_;
        skip_white();
      }
      read_flow(child, depth + 1);
      skip_white();
      if (peek() == closing) break;
      if (peek() != ',') fail(fmt::format("expected a comma or {} here", closing));
      ++at_;
    }
    ++at_;
    close(node);
  }

  YamlTree tree_;
  std::string_view text_;
  size_t at_ = 0, line_start_ = 0;
  int line_ = 1;
};

// Takes an escape, after its backslash, from the front of `rest`.
std::string take_escape(std::string_view& rest) {
  const char letter = rest[0];
  rest.remove_prefix(1);
  const size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
  const auto take_code = [&](size_t skipped) {
    uint32_t code = 0;
    const std::string_view hex = rest.substr(skipped, digits);
    std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
    rest.remove_prefix(skipped + hex.size());
    return code;
  };
  if (letter == '\n') rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  if (letter == '\n') return {};
  if (digits == 0) return {letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter};
  uint32_t code = take_code(0);
  if (code >> 10 == 0x36 && rest.starts_with("\\u")) code = 0x10000 + ((code & 0x3FF) << 10) + (take_code(2) & 0x3FF);
  if (code == 0 || code > 0x10FFFF || code >> 11 == 0x1B) code = 0xFFFD;
  const char bytes[] = {0, static_cast<char>(code >> 16), static_cast<char>(code >> 8), static_cast<char>(code)};
  return to_utf8({}, {bytes, 4}, Encoding::utf32_big);
}

}  // namespace

YamlTree parse_yaml(std::shared_ptr<const SourceFile> source) { return YamlParser(std::move(source)).parse(); }

std::string scalar_text(std::string_view written) {
  const char quote = written.starts_with('"') || written.starts_with('\'') ? written[0] : '\0';
  std::string_view rest = quote != 0 ? written.substr(1, written.size() - 2) : written;
  std::string text;
  while (!rest.empty()) {
    const char c = rest[0];
    if (c == ' ' || c == '\n') {
      // One line break is a space, and further ones are line breaks.
      const std::string_view white = rest.substr(0, rest.find_first_not_of(" \n"));
      const auto breaks = static_cast<size_t>(std::count(white.begin(), white.end(), '\n'));
      text += breaks == 0 ? std::string(white) : breaks == 1 ? " " : std::string(breaks - 1, '\n');
      rest.remove_prefix(white.size());
      continue;
    }
    rest.remove_prefix(c == '\'' && quote == '\'' && rest.size() > 1 ? 2 : 1);
    if (c == '\\' && quote == '"' && !rest.empty()) {
      text += take_escape(rest);
    } else {
      text += c;
    }
  }
  return text;
}

}  // namespace posebake::unity
