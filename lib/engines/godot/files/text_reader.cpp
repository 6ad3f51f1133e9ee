#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "base/text.h"
#include "engines/godot/files/readers.h"
#include "formats/scene/scene_folder.h"
#include "text/encoding.h"
#include "text/text_file.h"

namespace posebake::godot {
namespace {

bool is_word_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

void append_code_point(std::string& text, uint32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(tail == 0 ? code : (0xFF80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

class TextParser {
 public:
  TextParser(const std::string& name, std::string_view bytes)
      : source_(decode_text(name, bytes)), text_(source_->text), budget_(Place{source_}, "its values") {}

  std::unique_ptr<const ResourceFile> resource_file() {
    if (peek() != '[') not_a_resource();
    const Resource header = tag();
    if (header.type != "gd_scene" && header.type != "gd_resource") not_a_resource();
    const int format = header.properties.integer("format", 0, 1000, 3);
    if (format < 3) refuse_godot3(header.place);
    if (format > 4) refuse_newer_format(header.place, format);
    while (peek() != 0) section(header);
    if (!file_->main && file_->nodes.empty()) fail("the file ends before its first node or its [resource]");
    return std::move(file_);
  }

  std::unique_ptr<const ResourceFile> settings_file() {
    assignments();
    while (peek() != 0) {
      Resource section = tag();
      section.properties = assignments();
      file_->resources.push_back(std::move(section));
    }
    return std::move(file_);
  }

 private:
  Place here() const { return {source_, line_, static_cast<int>(at_ - line_start_) + 1}; }

  [[noreturn]] void fail(std::string message) const {
    const bool conflict = text_.find("\n<<<<<<< ") != std::string_view::npos;
    throw Error(here(), std::move(message),
                conflict ? "the file holds a merge conflict: resolve it"
                         : "if Godot 4 opens the file, save it again there; if not, restore it");
  }

  [[noreturn]] void not_a_resource() const {
    throw Error(Place::of_file(source_->name), "this is not a Godot scene or resource",
                "such a file starts with [gd_scene or [gd_resource, or is a binary .scn or .res");
  }

  char next() {
    if (at_ == text_.size()) fail("the file ends in the middle of a value");
    if (text_[at_] == '\n') ++line_, line_start_ = at_ + 1;
    return text_[at_++];
  }

  // The next character that is no space or comment; 0 at the end.
  char peek() {
    for (bool comment = false; at_ < text_.size(); next()) {
      const char c = text_[at_];
      comment = c == ';' || (comment && c != '\n');
      if (!comment && static_cast<unsigned char>(c) > ' ') return c;
    }
    return 0;
  }

  bool accept(char c) {
    if (peek() != c) return false;
    next();
    return true;
  }

  void expect(char c) {
    if (!accept(c)) fail(fmt::format("expected {}{}", c, peek() == 0 ? ", but the file ends" : ""));
  }

  // After an item of a list: true if another follows.
  bool continues(char close) {
    if (accept(close)) return false;
    expect(',');
    return !accept(close);
  }

  std::string word() {
    peek();
    const size_t start = at_;
    while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
    if (at_ == start)
      fail(at_ == text_.size() ? "the file ends in the middle of a value" : "expected a name or a value");
    return std::string(text_.substr(start, at_ - start));
  }

  uint32_t hex(int digits) {
    uint32_t code = 0;
    for (int i = 0; i < digits; ++i) {
      const size_t digit = std::string_view("0123456789abcdef").find(static_cast<char>(next() | 0x20));
      if (digit == std::string_view::npos) fail("expected a hexadecimal digit");
      code = code * 16 + static_cast<uint32_t>(digit);
    }
    return code;
  }

  void escape(std::string& text) {
    const char c = next();
    if (c != 'u' && c != 'U') {
      const size_t control = std::string_view("btnfr").find(c);
      text += control == std::string_view::npos ? c : "\b\t\n\f\r"[control];
      return;
    }
    uint32_t code = hex(c == 'u' ? 4 : 6);
    if ((code & ~0x3FFU) == 0xD800 && text_.substr(at_, 2) == "\\u") {
      at_ += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (hex(4) & 0x3FF);
    }
    append_code_point(text, code);
  }

  std::string quoted() {
    expect('"');
    std::string text;
    for (char c = next(); c != '"'; c = next()) {
      if (c == '\\') {
        escape(text);
      } else {
        text += c;
      }
    }
    return valid_utf8(text);
  }

  double number() {
    peek();
    double value = 0;
    const auto [end, problem] = fast_float::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (problem == std::errc::invalid_argument) fail("expected a number");
    at_ = end - text_.data();
    if (text_.substr(at_, 4) != "_neg") return value;
    at_ += 4;  // inf_neg
    return -value;
  }

  // Rounded as the engine holds them, so that a text file and a binary one give the same bits.
  std::vector<double> number_list(std::string_view type) {
    const bool single = !type.ends_with('i') && type.find("Int") == type.npos && type != "PackedFloat64Array";
    std::vector<double> numbers;
    for (bool more = !accept(')'); more; more = continues(')')) {
      const double value = number();
      numbers.push_back(single && std::abs(value) < 1e38 ? static_cast<float>(value) : value);
    }
    budget_.spend(numbers.size(), sizeof(double));
    return numbers;
  }

  std::vector<Variant> list(char close, int depth) {
    std::vector<Variant> items;
    for (bool more = !accept(close); more; more = continues(close)) items.push_back(value(depth));
    return items;
  }

  std::vector<Variant::Entry> pairs(char close, int depth) {
    std::vector<Variant::Entry> entries;
    for (bool more = !accept(close); more; more = continues(close)) {
      std::string key = value(depth).as_key();
      expect(':');
      entries.push_back({std::move(key), value(depth)});
    }
    return entries;
  }

  Variant byte_array(const Place& place) {
    if (peek() == '"') {
      std::optional<std::string> bytes = from_base64(quoted());
      if (!bytes) fail("this PackedByteArray is not valid base64");
      expect(')');
      return Variant::of_bytes(std::move(*bytes), place);
    }
    std::string bytes;
    for (bool more = !accept(')'); more; more = continues(')')) {
      const double byte = number();
      if (!(byte >= 0 && byte <= 255)) fail("expected a byte");
      bytes += static_cast<char>(static_cast<int>(byte));
    }
    return Variant::of_bytes(std::move(bytes), place);
  }

  Variant inline_object(const Place& place, int depth) {
    Resource object{word(), place};
    if (continues(')')) {
      for (Variant::Entry& entry : pairs(')', depth)) object.properties.set(entry.name, std::move(entry.value));
    }
    return Variant::of_resource(file_->resources.emplace_back(std::move(object)), place);
  }

  Variant reference(const std::string& kind, const std::string& id, const Place& place) {
    if (const auto link = links_.find(id); kind == "ExtResource" && link != links_.end()) {
      budget_.spend(1, link->second.path.size() + link->second.uid.size() + link->second.type.size());
      return Variant::of_link(link->second, place);
    }
    if (const auto own = own_.find(id); kind == "SubResource" && own != own_.end())
      return Variant::of_resource(*own->second, place);
    throw Error(place, fmt::format("no {} above this line has the id \"{}\"", kind, shortened(id)),
                "Godot cannot open this either; a merge may have dropped or moved its section");
  }

  // What follows NAME and its opening bracket.
  Variant constructed(const std::string& name, const Place& place, int depth) {
    if (name == "Object") return inline_object(place, depth);
    if (name == "PackedByteArray") return byte_array(place);
    const char first = peek();
    const bool starts_number = first == '-' || (first >= '0' && first <= '9') || first == 'i' || first == 'n';
    const bool is_empty_packed = first == ')' && name.starts_with("Packed") && name != "PackedStringArray";
    if (!name.ends_with("Resource") && (starts_number || is_empty_packed))
      return Variant::of_numbers(number_list(name), place);
    std::vector<Variant> arguments = list(')', depth);
    if (name == "PackedStringArray") return Variant::of_array(std::move(arguments), place);
    if (arguments.empty()) return Variant::nil(place);
    if (name == "Resource") {
      Link link{"", "", "", place};
      for (const Variant& part : arguments) (part.text().starts_with("uid://") ? link.uid : link.path) = part.text();
      return Variant::of_link(std::move(link), place);
    }
    return name.ends_with("Resource") ? reference(name, arguments[0].as_key(), place) : arguments[0];
  }

  Variant value(int depth) {
    const char c = peek();
    const Place place = here();
    if (++depth > limits::nesting) fail(fmt::format("values nest past the limit of {}", limits::nesting));
    budget_.spend(1, 2 * sizeof(Variant::Entry));
    if (c == '"' || accept('&') || accept('^') || accept('@')) return Variant::of_text(quoted(), place);
    if (accept('[')) return Variant::of_array(list(']', depth), place);
    if (accept('{')) return Variant::of_dictionary(pairs('}', depth), place);
    if (accept('#')) return Variant::of_text(word(), place);
    const std::string_view start = text_.substr(at_, 3);
    if (c == '-' || c == '.' || (c >= '0' && c <= '9') || start == "inf" || start == "nan")
      return Variant::of_number(number(), place);
    const std::string name = word();
    if (name == "true" || name == "false") return Variant::of_boolean(name == "true", place);
    if (name == "null" || name == "nil") return Variant::nil(place);
    if ((name == "Array" || name == "Dictionary") && accept('[')) skip_element_types();
    expect('(');
    return constructed(name, place, depth);
  }

  void skip_element_types() {
    while (!accept(']')) {
      if (peek() == '"') {
        quoted();
      } else {
        next();
      }
    }
  }

  Resource tag() {
    peek();
    const Place place = here();
    expect('[');
    budget_.spend(1, sizeof(NodeRecord));
    Resource result{word(), place};
    while (!accept(']')) {
      const std::string name = word();
      expect('=');
      result.properties.set(name, value(0));
    }
    return result;
  }

  std::string property_name() {
    if (peek() == '"') return quoted();
    const size_t start = at_;
    at_ = std::min(text_.find_first_of("=\n", at_), text_.size());
    if (text_.substr(at_, 1) != "=") at_ = start, fail("expected NAME = VALUE, or a [section]");
    return std::string(trimmed(text_.substr(start, at_ - start)));
  }

  Properties assignments() {
    Properties properties;
    while (peek() != 0 && peek() != '[') {
      const std::string name = property_name();
      expect('=');
      properties.set(name, value(0));
    }
    return properties;
  }

  void section(const Resource& header) {
    const Resource head = tag();
    const Properties& fields = head.properties;
    Resource body{(head.type == "resource" ? header.properties : fields).text("type"), head.place, assignments()};
    const Variant* id = fields.find("id");
    if (head.type == "ext_resource" && id) {
      links_[id->as_key()] = {body.type, fields.text("path"), fields.text("uid"), head.place};
    } else if (head.type == "sub_resource" && id) {
      own_[id->as_key()] = &file_->resources.emplace_back(std::move(body));
    } else if (head.type == "resource") {
      file_->main = &file_->resources.emplace_back(std::move(body));
    } else if (head.type == "node") {
      const Variant* instance = fields.find("instance");
      file_->nodes.push_back(
          {std::move(body), fields.text("name"), fields.text("parent"), instance ? *instance : Variant()});
    }
  }

  std::shared_ptr<const SourceFile> source_;
  std::string_view text_;
  MemoryBudget budget_;
  size_t at_ = 0;
  size_t line_start_ = 0;
  int line_ = 1;
  std::unique_ptr<ResourceFile> file_ = std::make_unique<ResourceFile>();
  std::map<std::string, Link> links_;
  std::map<std::string, const Resource*> own_;
};

}  // namespace

void refuse_godot3(const Place& place) {
  throw Error(place, "this file is from Godot 3 or earlier, whose AnimationTree follows other rules",
              "open the project in Godot 4, let it convert, and save the file again");
}

void refuse_newer_format(const Place& place, int format) {
  throw Error(place, fmt::format("format {} is newer than any of Godot's that this release knows", format),
              "update posebake");
}

std::unique_ptr<const ResourceFile> read_resource_file(const std::string& name, std::string_view bytes) {
  return is_binary_resource(bytes) ? read_binary_resource(name, bytes) : TextParser(name, bytes).resource_file();
}

std::unique_ptr<const ResourceFile> read_settings_file(const std::string& name, std::string_view bytes) {
  return TextParser(name, bytes).settings_file();
}

std::string stated_uid(std::string_view start) {
  if (is_binary_resource(start)) {
    try {
      return uid_of_binary_resource(start);
    } catch (const Error&) {
      return {};
    }
  }
  start = start.substr(0, start.find("[ext_resource"));
  const size_t key = start.find("uid=\"uid://");
  if (key == std::string_view::npos) return {};
  start.remove_prefix(key + 5);
  return std::string(start.substr(0, start.find('"')));
}

}  // namespace posebake::godot
