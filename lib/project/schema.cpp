#include "project/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "graph/node.h"
#include "text/json.h"

namespace posebake {
namespace {

// A schema is built by merging and editing trees.
using Schema = nlohmann::ordered_json;

// The parts between the `|` that no bracket encloses.
std::vector<std::string_view> alternatives_of(std::string_view shape) {
  std::vector<std::string_view> parts;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= shape.size(); ++i) {
    const char letter = i < shape.size() ? shape[i] : '|';
    if (letter == '[' || letter == '{') ++depth;
    if (letter == ']' || letter == '}') --depth;
    if (letter != '|' || depth != 0) continue;
    parts.push_back(shape.substr(start, i - start));
    start = i + 1;
  }
  return parts;
}

Schema schema_with(const char* keyword, Schema value) { return Schema::object({{keyword, std::move(value)}}); }
Schema one_of_types(const std::vector<const char*>& types) { return schema_with("type", types); }
Schema having_key(const char* key) { return schema_with("required", Schema::array({key})); }
Schema any_of(const Schema& choices) { return choices.size() == 1 ? choices[0] : schema_with("anyOf", choices); }
Schema reference_to(const std::string& name) { return schema_with("$ref", "#/definitions/" + name); }

// The merge key is a pattern, not a property, so that editors accept it without offering it.
Schema map_schema(Schema other_keys, bool may_be_empty) {
  Schema map = may_be_empty ? one_of_types({"object", "null"}) : schema_with("type", "object");
  map["patternProperties"]["^<<$"] = true;
  map["additionalProperties"] = std::move(other_keys);
  return map;
}

// "a transition of `any`" gives "transition_of_any".
std::string definition_name(std::string_view what) {
  std::string name = lower_case(what.substr(what.find(' ') + 1));
  std::replace(name.begin(), name.end(), ' ', '_');
  std::erase_if(name, [](char letter) { return letter != '_' && (letter < 'a' || letter > 'z'); });
  return name;
}

JsonValue as_json(const Schema& schema) {
  if (schema.is_array()) return json_list(schema, as_json);
  if (!schema.is_object()) return RawJson{schema.dump()};
  JsonObject object;
  for (const auto& member : schema.items()) object.add(member.key(), as_json(member.value()));
  return object;
}

class SchemaWriter {
 public:
  explicit SchemaWriter(const std::vector<Key>& refined) : refined_(refined) {}

  Schema file(const Keys& keys) {
    in_graph_ = has_key(keys, "constants");
    Schema schema = schema_with("$schema", "http://json-schema.org/draft-07/schema#");
    schema["title"] = "posebake " + definition_name(keys.what);
    schema.update(map_of(keys));
    schema["definitions"] = definitions_;
    return schema;
  }

 private:
  Schema shape(std::string_view text, const Key& key) {
    Schema words = Schema::array(), choices = Schema::array();
    for (const std::string_view part : alternatives_of(text)) {
      if (part.starts_with('\'')) {
        words.push_back(part.substr(1, part.size() - 2));
      } else {
        choices.push_back(alternative(part, key));
      }
    }
    if (!words.empty()) choices.insert(choices.begin(), schema_with("enum", words));
    return any_of(choices);
  }

  Schema alternative(std::string_view text, const Key& key) {
    if (text.starts_with('{')) return map_schema(shape(text.substr(1, text.size() - 2), key), !key.required());
    if (text.starts_with('[')) {
      Schema list = key.required() ? schema_with("type", "array") : one_of_types({"array", "null"});
      list["items"] = shape(text.substr(1, text.size() - 2), key);
      return list;
    }
    if (text == "@" && key.nested != nullptr) return defined(*key.nested, definition_name(key.nested->what));
    if (text == "any") return Schema::object();
    if (text == "number" || text == "integer") {
      if (!in_graph_ || key.name == std::string_view("version")) return schema_with("type", text);
      return defined(fmt::format("{}_or_constant", text), [&] { return number_or_constant(text); });
    }
    if (text == "text") return one_of_types({"string", "number"});  // a name may be all digits
    if (text == "bool") return defined("bool", bool_schema);
    if (text == "expression") return defined("expression", expression_schema);
    if (text == "node") return defined("node", [&] { return node_schema(); });
    if (text == "pose") return defined("pose", [&] { return shape("text|node", key); });
    throw std::logic_error(fmt::format("the key `{}` has the unknown shape `{}`", key.name, text));
  }

  static Schema number_or_constant(std::string_view type) {
    Schema schema = schema_with("type", Schema::array({type, "string"}));
    schema["pattern"] = "^-?[^-+*/%(),.\\s0-9][^-+*/%(),.\\s]*$";
    return schema;
  }

  static Schema bool_schema() {
    Schema schema = one_of_types({"boolean", "string", "integer"});
    schema.update({{"pattern", "^(true|false|yes|no|on|off)$"}, {"minimum", 0}, {"maximum", 1}});
    return schema;
  }

  static Schema expression_schema() {
    Schema schema = one_of_types({"string", "number", "boolean", "array"});
    schema.update({{"items", one_of_types({"string", "number"})}, {"minItems", 3}, {"maxItems", 3}});
    return schema;
  }

  // A node that takes its type from another one may have the keys of any one type.
  Schema node_schema() {
    Schema node = map_of(common_node_keys), names = Schema::array(), all_types = Schema::array();
    node.erase("additionalProperties");
    for (const NodeType* type : node_types()) {
      if (type->is_internal()) continue;
      names.push_back(type->name);
      all_types.push_back(defined(*type->keys, fmt::format("{}_node", type->name)));
      Schema is_this_type = having_key("type");
      is_this_type["properties"]["type"]["const"] = type->name;
      node["allOf"].push_back({{"if", is_this_type}, {"then", all_types.back()}});
    }
    Schema untyped = schema_with("if", inherits(common_node_keys));
    untyped.update({{"then", any_of(all_types)}, {"else", having_key("type")}});
    node["allOf"].push_back({{"if", having_key("type")}, {"else", untyped}});
    node["type"] = "object";
    node["properties"]["type"].update({{"type", "string"}, {"enum", names}});
    return node;
  }

  static bool has_key(const Keys& keys, std::string_view name) {
    const std::vector<Key> all = keys.all();
    return std::any_of(all.begin(), all.end(), [&](const Key& key) { return key.name == name; });
  }

  // Holds for a map that may get its required keys from another.
  static Schema inherits(const Keys& keys) {
    Schema ways = Schema::array({having_key("<<")});
    if (has_key(keys, "like")) ways.push_back(having_key("like"));
    return any_of(ways);
  }

  Schema property(Key key) {
    const bool left_open = std::string_view(key.shape).find("any") != std::string_view::npos;
    for (const Key& finer : refined_) {
      if (left_open && key.name == std::string_view(finer.name)) key = {key.name, finer.shape, key.help, finer.nested};
    }
    // A job's clips and output become a graph's.
    const bool outside = !in_graph_;
    in_graph_ |= key.name == std::string_view("clips") || key.name == std::string_view("output");
    Schema schema = schema_with("description", key.help);
    schema.update(shape(key.shape + (key.required() ? 1 : 0), key));
    in_graph_ = !outside;
    return schema;
  }

  Schema map_of(const Keys& keys) {
    Schema properties = Schema::object(), required = Schema::array();
    for (const Key& key : keys.all()) {
      if (properties.contains(key.name)) continue;
      properties[key.name] = property(key);
      if (key.required()) required.push_back(key.name);
    }
    // Any key of a file that can include, or be included, may be in the other file.
    if (has_key(keys, "include")) required.clear();
    Schema map = map_schema(false, required.empty());
    map["properties"] = std::move(properties);
    if (!required.empty()) map.update({{"if", inherits(keys)}, {"else", schema_with("required", required)}});
    return map;
  }

  // The name is taken before the definition is made, since a node holds nodes.
  Schema defined(const std::string& name, const std::function<Schema()>& make) {
    if (!definitions_.contains(name)) {
      definitions_[name] = nullptr;
      Schema made = make();
      definitions_[name] = std::move(made);
    }
    return reference_to(name);
  }

  Schema defined(const Keys& keys, const std::string& wanted) {
    if (!names_.contains(&keys)) {
      std::string name = wanted;
      for (int repeat = 2; definitions_.contains(name); ++repeat) name = fmt::format("{}_{}", wanted, repeat);
      names_[&keys] = name;
    }
    return defined(names_[&keys], [&] { return map_of(keys); });
  }

  const std::vector<Key>& refined_;
  bool in_graph_ = false;  // where a constant may stand for a number
  Schema definitions_ = Schema::object();
  std::map<const Keys*, std::string> names_;
};

}  // namespace

std::string json_schema(const Keys& file, const std::vector<Key>& refined) {
  return readable_json(as_json(SchemaWriter(refined).file(file)));
}

}  // namespace posebake
