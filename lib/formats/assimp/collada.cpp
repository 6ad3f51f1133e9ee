#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/path_text.h"
#include "base/text.h"
#include "formats/assimp/collada_keys.h"
#include "text/encoding.h"
#include "text/xml.h"

namespace posebake::via_assimp {
namespace {

constexpr size_t most_collada_nodes = 100'000;  // once instances are expanded
constexpr double most_quarter_turns = 20'000;   // of one channel

using XmlElement = pugi::xml_node;

bool is_named(XmlElement element, std::string_view name) { return element.name() == name; }

std::string_view attribute_of(XmlElement element, const char* key) { return element.attribute(key).value(); }

std::string_view reference_in(XmlElement element, const char* key) {
  const std::string_view url = attribute_of(element, key);
  return url.substr(url.find('#') + 1);
}

double count_of(XmlElement element, const char* child) {
  return static_cast<double>(std::distance(element.children(child).begin(), element.children(child).end()));
}

std::vector<std::string_view> words_in(XmlElement array) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::string_view text = array.text().get();
  std::vector<std::string_view> words;
  for (size_t at = text.find_first_not_of(blanks); at != std::string_view::npos;
       at = text.find_first_not_of(blanks, at + words.back().size())) {
    words.push_back(text.substr(at, text.find_first_of(blanks, at) - at));
  }
  return words;
}

class ColladaValidator {
 public:
  explicit ColladaValidator(Source& source)
      : source_(source), file_(path_text(source.path), source.bytes, deepest_node) {}

  void vet() {
    source_.takes = Source::Takes::one;
    note(file_.root());
    check(file_.root(), false);
    interpolations_.finish(source_);
  }

 private:
  [[noreturn]] void fail(XmlElement element, std::string_view problem) const {
    throw Error(file_.place_of(element), fmt::format("<{}> {}", element.name(), problem), "export the file again");
  }

  void note(XmlElement element) {
    const std::string_view id = attribute_of(element, "id"), name = attribute_of(element, "name");
    if (!id.empty()) by_id_[id].push_back(element);
    if (is_named(element, "COLLADA"))
      source_.description = trimmed(fmt::format("Collada {}", attribute_of(element, "version")));
    if (is_named(element, "animation_clip")) source_.takes = Source::Takes::any;
    if (is_named(element, "up_axis")) source_.up_axis = '+' + lower_case(trimmed(element.text().get()).substr(0, 1));
    if (is_named(element, "node") || is_named(element, "visual_scene")) {
      // Assimp goes by ids, which exporters prefix and mangle.
      const std::string known_as(id.empty() ? attribute_of(element, "sid") : id);
      if (!name.empty()) source_.names.emplace(known_as, name);
      if (!name.empty() && name != id) nodes_by_name_[name].push_back(element);
      if (attribute_of(element, "type") == "JOINT") source_.bones.insert(known_as);
    }
    for (const XmlElement child : element.children()) note(child);
  }

  void check(XmlElement element, bool unchecked_by_assimp) {
    for (const char* key : {"count", "offset", "stride"}) size_in(element, key, 0);
    if (is_named(element, "visual_scene")) expand(element, 0);
    if (is_named(element, "accessor") && unchecked_by_assimp) check_accessor(element);
    if (is_named(element, "channel")) check_channel(element);
    if (is_named(element, "triangles") || is_named(element, "polylist") || is_named(element, "polygons"))
      check_faces(element);
    if (is_named(element, "vertex_weights")) check_weights(element);
    unchecked_by_assimp = unchecked_by_assimp || is_named(element, "animation") || is_named(element, "controller");
    for (const XmlElement child : element.children()) check(child, unchecked_by_assimp);
  }

  // Each thing that is counted takes at least a byte.
  double size_in(XmlElement element, const char* key, double fallback) const {
    if (attribute_of(element, key).empty()) return fallback;
    const std::optional<double> size = parse_number(trimmed(attribute_of(element, key)));
    if (!size || *size < 0 || *size > static_cast<double>(source_.bytes.size())) {
      fail(element, fmt::format("has {}=\"{}\", which the file is too small to hold", key,
                                attribute_of(element, key).substr(0, 40)));
    }
    return *size;
  }

  XmlElement with_id(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? XmlElement() : found->second.back();
  }

  void expand(XmlElement node, int depth) {
    if (depth > deepest_node) fail(node, "is an instance of itself, or nested past the limit");
    if (++nodes_ > most_collada_nodes) fail(node, fmt::format("is past the limit of {} nodes", most_collada_nodes));
    for (const XmlElement child : node.children()) {
      if (is_named(child, "node")) expand(child, depth + 1);
      if (!is_named(child, "instance_node")) continue;
      const std::string_view target = reference_in(child, "url");
      for (const XmlElement other : (by_id_.contains(target) ? by_id_ : nodes_by_name_)[target]) {
        expand(other, depth + 1);
      }
    }
  }

  void check_accessor(XmlElement accessor) const {
    const XmlElement array = with_id(reference_in(accessor, "source"));
    double width = 0;
    for (const XmlElement parameter : accessor.children("param"))
      width += attribute_of(parameter, "type") == "float4x4" ? 16 : 1;
    if (width > 16) fail(accessor, "has more than 16 numbers an element");
    const double count = size_in(accessor, "count", 0);
    const double end = size_in(accessor, "offset", 0) + (count - 1) * size_in(accessor, "stride", 1) + width;
    if (array && count > 0 && end > size_in(array, "count", 0)) {
      fail(accessor, "reaches past the end of its array");
    }
  }

  void check_faces(XmlElement faces) const {
    const double count = size_in(faces, "count", 0), lists = count_of(faces, "p");
    const bool complete = is_named(faces, "polygons") ? lists == count : count == 0 || lists == 1;
    if (!complete || (count > 0 && is_named(faces, "polylist") && count_of(faces, "vcount") != 1)) {
      fail(faces, "does not have the <p> and <vcount> that its count calls for; polygons with holes are not read");
    }
  }

  std::vector<double> numbers_in(XmlElement array) const {
    std::vector<double> numbers;
    for (const std::string_view word : words_in(array)) {
      const std::optional<double> number = parse_number(word);
      if (!number) fail(array, fmt::format("holds \"{}\", which is NaN or no finite number", word.substr(0, 40)));
      numbers.push_back(*number);
    }
    return numbers;
  }

  // The array of the source that one of an element's inputs names.
  XmlElement input_array(XmlElement element, std::string_view semantic) const {
    for (const XmlElement input : element.children()) {
      const XmlElement holder =
          attribute_of(input, "semantic") == semantic ? with_id(reference_in(input, "source")) : XmlElement();
      if (!holder) continue;
      for (const XmlElement array : holder.children()) {
        if (std::string_view(array.name()).ends_with("_array")) return array;
      }
    }
    return {};
  }

  // Pairs of indices: a joint and a weight.
  void check_weights(XmlElement weights) const {
    const std::array arrays{input_array(weights, "JOINT"), input_array(weights, "WEIGHT")};
    if (!arrays[0] || !arrays[1]) fail(weights, "lacks its joints or its weights");
    const std::array sizes{size_in(arrays[0], "count", 0), size_in(arrays[1], "count", 0)};
    for (const XmlElement child : weights.children("v")) {
      const std::vector<double> indices = numbers_in(child);
      for (size_t i = 0; i < indices.size(); ++i) {
        if (indices[i] < 0 || indices[i] >= sizes[i % 2]) fail(child, "names a joint or a weight that is not there");
      }
    }
  }

  // The node whose transform "NODE/PART.MEMBER" is a part of; empty for anything else, such as visibility.
  std::string moved_node(std::string_view target) const {
    const std::string_view id = target.substr(0, target.find('/')), rest = target.substr(target.find('/') + 1);
    const std::string part(rest.substr(0, rest.find_first_of(".(")));
    const XmlElement node = with_id(id);
    return is_named(node, "node") && node.find_child_by_attribute("sid", part.c_str()) ? std::string(id) : "";
  }

  // Assimp adds a key for each quarter turn, and never finishes if two of those fall on one float time.
  void check_channel(XmlElement channel) {
    const XmlElement sampler = with_id(reference_in(channel, "source"));
    if (!sampler) return;
    const XmlElement input = input_array(sampler, "INPUT"), output = input_array(sampler, "OUTPUT");
    if (!input || !is_named(output, "float_array")) return;
    const std::vector<double> times = numbers_in(input), values = numbers_in(output);
    if (const std::string node = moved_node(attribute_of(channel, "target")); !node.empty())
      interpolations_.add(node, times, values, words_in(input_array(sampler, "INTERPOLATION")));
    if (!attribute_of(channel, "target").ends_with(".ANGLE")) return;
    double all_quarters = 0;
    for (size_t key = 1; key < std::min(times.size(), values.size()); ++key) {
      const double quarters = std::abs(values[key] - values[key - 1]) / 90, span = times[key] - times[key - 1];
      if (quarters < 2 || span <= 0) continue;
      const bool crowded = span / quarters < 1e-6 * std::max(std::abs(times[key]), std::abs(times[key - 1]));
      all_quarters += quarters;
      if (crowded || all_quarters > most_quarter_turns) fail(channel, "turns too fast between its keys");
    }
  }

  using Index = std::map<std::string_view, std::vector<XmlElement>>;

  Source& source_;
  XmlFile file_;
  Index by_id_;
  Index nodes_by_name_;
  ColladaInterpolations interpolations_;
  size_t nodes_ = 0;
};

// Assimp 5.2 refuses a space before the first number of some elements: "<color> 1" becomes "<color >1".
void move_spaces_into_tags(std::string& xml) {
  for (size_t open = xml.find('<'); open != std::string::npos; open = xml.find('<', open)) {
    const size_t close = xml.find('>', open), text = xml.find_first_not_of(" \t\r\n", close + 1);
    if (close == std::string::npos || text == std::string::npos) return;
    const bool starts_element = xml[open + 1] >= 'a' && xml[open + 1] <= 'z' && xml[close - 1] != '/';
    const bool number = xml[text] == '-' || (xml[text] >= '0' && xml[text] <= '9');
    if (starts_element && number) std::swap(xml[close], xml[text - 1]);
    open = text;
  }
}

}  // namespace

bool looks_like_collada(std::string_view bytes) {
  std::string start(bytes.substr(0, 1 << 14));
  if (encoding_of(bytes) != Encoding::utf8_or_latin1) std::erase(start, '\0');
  const size_t first = start.find_first_not_of("\xEF\xBB\xBF\xFE\xFF \t\r\n");
  return first != std::string::npos && start[first] == '<' && start.find("<COLLADA") != std::string::npos;
}

void vet_collada(Source& source) {
  ColladaValidator(source).vet();
  if (encoding_of(source.bytes) == Encoding::utf8_or_latin1) move_spaces_into_tags(source.bytes);
}

}  // namespace posebake::via_assimp
