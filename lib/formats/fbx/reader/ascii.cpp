#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "formats/fbx/reader/records.h"

namespace posebake::fbx {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; }

bool ends_word(char letter) {
  static constexpr auto ends = [] {
    std::array<bool, 256> table{};
    for (const char end : std::string_view(" \t\r\n,:{};\"")) table[static_cast<unsigned char>(end)] = true;
    return table;
  }();
  return ends[static_cast<unsigned char>(letter)];
}

int line_breaks_in(std::string_view text) {
  int count = 0;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

// Unlike parse_number it takes "nan" and "inf", and "1.#IND" as Microsoft's library prints them, so that they can be
// named where they matter and ignored where they do not.
std::optional<double> ascii_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = fast_float::from_chars(word.data(), end, number);
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (stop == end || *stop == '(') return number;
  if (*stop != '#') return std::nullopt;
  const bool infinite = word.find("#INF") != std::string_view::npos;
  return infinite ? number * std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

// A place in the text that steps over blanks and comments.
struct AsciiCursor {
  std::string_view text;
  size_t at = 0;
  int line = 1;

  bool done() const { return at >= text.size(); }

  // The next character that matters, or 0 at the end.
  char peek() { return !done() && text[at] > ' ' && text[at] != ';' ? text[at] : skip_blanks(); }

  [[gnu::noinline]] char skip_blanks() {
    for (; !done(); ++at) {
      if (text[at] == ';')
        at = std::min(text.find('\n', at), text.size() - 1);
      else if (!is_blank(text[at]))
        return text[at];
      if (text[at] == '\n') ++line;
    }
    return 0;
  }

  bool accept(char letter) {
    if (peek() != letter) return false;
    ++at;
    return true;
  }

  std::string_view word() {
    peek();
    const std::string_view rest = text.substr(at);
    const std::string_view found(rest.begin(),
                                 std::find_if(rest.begin(), rest.end(), [](char letter) { return ends_word(letter); }));
    at += found.size();
    return found;
  }
};

class AsciiParser {
 public:
  explicit AsciiParser(File& file) : file_(file), in_{file.bytes_} {}

  void run() {
    if (in_.text.starts_with("\xEF\xBB\xBF")) in_.at = 3;
    const int64_t announced = version_in_first_line();
    // Older versions have another syntax, so they are refused before it trips us.
    if (announced > 0 && announced < 6000) file_.accept_version(announced);
    check_for_holes();
    for (in_.peek(); !in_.done(); in_.peek()) {
      read_record(0, 1);
      const Record& stated = open_lists_.back()["FBXVersion"];
      if (stated && file_.version_ == 0) file_.accept_version(stated.integer(0));
    }
    file_.root_.children = file_.arena_.keep_end(open_lists_, 0);
    if (file_.version_ != 0) return;
    if (announced == 0) file_.damaged({}, "it states no version");
    file_.accept_version(announced);
  }

 private:
  // In a comment or a string a hole would pass, and take the lines that it covers with it.
  void check_for_holes() const {
    const std::string_view before = in_.text.substr(0, in_.text.find('\0'));
    if (before.size() == in_.text.size()) return;
    file_.damaged({.line = 1 + line_breaks_in(before)}, "its text has a hole of zero bytes");
  }

  // From "; FBX 7.4.0 project file"; 0 without such a line.
  int64_t version_in_first_line() const {
    const std::string_view start = in_.text.substr(in_.at, 9);
    const auto digit = [&](size_t i) { return start[i] >= '0' && start[i] <= '9'; };
    if (start.size() < 9 || !start.starts_with("; FBX ") || !digit(6) || start[7] != '.' || !digit(8)) return 0;
    return (start[6] - '0') * 1000 + (start[8] - '0') * 100;
  }

  [[noreturn]] void fail(std::string_view expected) {
    in_.peek();
    if (in_.done()) file_.truncated(in_.line);
    file_.damaged({.line = in_.line}, fmt::format("expected {}", expected));
  }

  bool at_record_name() const {
    AsciiCursor ahead = in_;
    return !ahead.word().empty() && ahead.accept(':');
  }

  void read_record(int parent_line, int depth) {
    file_.check_depth(depth, parent_line);
    file_.charge(sizeof(Record));
    Record record{in_.word()};
    record.line = in_.line;
    if (record.name.empty() || !in_.accept(':')) fail("a record's name and a colon");

    in_.accept(',');  // embedded files start with one
    for (char next = in_.peek(); next != '{' && next != '}' && !in_.done() && !at_record_name(); next = in_.peek()) {
      file_.charge(sizeof(Value));
      values_.push_back(next == '"' ? read_string() : next == '*' ? read_array() : read_word());
      if (!in_.accept(',')) break;
    }
    record.values = file_.arena_.keep_end(values_, 0);
    if (in_.done() && record.values.empty()) file_.truncated(in_.line);
    if (in_.accept('{')) {
      const size_t first_child = open_lists_.size();
      while (!in_.accept('}')) read_record(record.line, depth + 1);
      record.children = file_.arena_.keep_end(open_lists_, first_child);
    }
    open_lists_.push_back(record);
  }

  Value read_string() {
    const size_t start = in_.at + 1, end = in_.text.find('"', start);
    if (end == std::string_view::npos) file_.truncated(in_.line);
    const std::string_view text = in_.text.substr(start, end - start);
    in_.line += line_breaks_in(text);
    in_.at = end + 1;
    return Value::of_text(text);
  }

  Value read_word() {
    const std::string_view word = in_.word();
    if (word.empty()) fail("a value");
    int64_t integer = 0;
    const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), integer);
    if (error == std::errc() && stop == word.data() + word.size()) return Value::of_integer(integer);
    if (const auto number = ascii_number(word)) return Value::of_real(*number);
    return Value::of_text(word);
  }

  // "*3 { a: 1,2,3 }"
  Value read_array() {
    ++in_.at;
    const Value count = read_word();
    if (count.kind() != Value::Kind::integer || count.integer() < 0 || count.integer() > UINT32_MAX ||
        !in_.accept('{')) {
      fail("an array's length and a brace");
    }
    if (in_.peek() != '}' && (in_.word() != "a" || !in_.accept(':'))) fail("an array's \"a:\"");
    const size_t start = in_.at;
    for (size_t brace = 0; in_.peek() != '}';) {
      if (in_.done()) file_.truncated(in_.line);
      if (brace < in_.at) brace = in_.text.find('}', in_.at);
      // The brace may yet turn out to lie in a comment.
      const std::string_view ahead = in_.text.substr(in_.at, brace - in_.at),
                             numbers = ahead.substr(0, ahead.find(';'));
      in_.line += line_breaks_in(numbers);
      in_.at += numbers.size();
    }
    const std::string_view text = in_.text.substr(start, in_.at++ - start);
    file_.charge(count.integer() * sizeof(double));
    return Value::of_array(file_.arena_.keep({Array{text, static_cast<uint32_t>(count.integer())}})[0]);
  }

  File& file_;
  AsciiCursor in_;
  std::vector<Record> open_lists_;  // the records so far of each list that is being read
  std::vector<Value> values_;       // of the record that is being read
};

void File::parse_ascii() { AsciiParser(*this).run(); }

std::vector<double> File::ascii_numbers(const Record& record, const Array& array) const {
  std::vector<double> numbers;
  numbers.reserve(std::min<size_t>(array.count, array.bytes.size()));
  AsciiCursor in{array.bytes};
  for (in.peek(); !in.done() && numbers.size() <= array.count; in.peek()) {
    const std::string_view word = in.word();
    const std::optional<double> number = ascii_number(word);
    if (!number) damaged(record, fmt::format("\"{}\" in {} is not a number", word.substr(0, 40), record.name));
    numbers.push_back(*number);
    in.accept(',');
  }
  if (numbers.size() != array.count) {
    damaged(record, fmt::format("{} does not hold the {} numbers that it states; was it written with decimal commas?",
                                record.name, array.count));
  }
  return numbers;
}

}  // namespace posebake::fbx
