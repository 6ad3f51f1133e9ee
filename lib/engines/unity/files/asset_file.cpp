#include "engines/unity/files/asset_file.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "engines/unity/files/yaml_tree.h"
#include "text/text_file.h"

namespace posebake::unity {
namespace {

constexpr const char* resave_remedy = "restore the file from version control, or save it again from Unity";

// A serialized file starts with big-endian sizes and a small version number, where no encoding of text has three zero
// bytes and then a control character.
bool is_binary_asset(std::string_view bytes) {
  return bytes.starts_with("UnityFS") ||
         (bytes.size() > 20 && bytes.substr(8, 3) == std::string_view("\0\0\0", 3) && bytes[11] > 0 && bytes[11] < 32);
}

}  // namespace

Property Property::operator[](std::string_view key) const {
  if (!present_) return *this;
  const YamlTree& tree = *file_->tree_;
  const YamlTree::Node& own = tree.nodes[node_];
  if (own.kind != YamlTree::Kind::map && (own.text.size > 0 || own.end > node_ + 1))
    fail(fmt::format("expected a map with the key {} here", key), resave_remedy);
  for (uint32_t child = node_ + 1; child < own.end; child = tree.nodes[child].end) {
    if (tree.view(tree.nodes[child].key) == key) return {file_, child};
  }
  return {file_, node_, false};
}

std::vector<Property> Property::items() const {
  std::vector<Property> all;
  if (!present_) return all;
  const std::vector<YamlTree::Node>& nodes = file_->tree_->nodes;
  if (nodes[node_].text.size > 0) fail("expected a list here", resave_remedy);
  for (uint32_t child = node_ + 1; child < nodes[node_].end; child = nodes[child].end) all.push_back({file_, child});
  return all;
}

std::string_view Property::key() const {
  return present_ ? file_->tree_->view(file_->tree_->nodes[node_].key) : std::string_view();
}

std::string_view Property::scalar(std::string_view expected) const {
  if (!present_) return {};
  const YamlTree::Node& own = file_->tree_->nodes[node_];
  if (own.kind != YamlTree::Kind::scalar) fail(fmt::format("expected {} here", expected), resave_remedy);
  return file_->tree_->view(own.text);
}

std::string Property::text() const { return scalar_text(scalar("a text")); }

double Property::number_or_infinity(double fallback) const {
  const std::string_view written = scalar("a number");
  if (written.empty()) return fallback;
  if (const std::optional<double> value = parse_number(written)) return *value;
  const double infinity = std::numeric_limits<double>::infinity();
  const std::string_view word = written.substr(written.starts_with('-') ? 1 : 0);
  if (word == "Infinity" || word == "∞") return word == written ? infinity : -infinity;
  fail(fmt::format("\"{}\" is not a number", shortened(written)), resave_remedy);
}

double Property::number(double fallback) const {
  const double value = number_or_infinity(fallback);
  if (std::abs(value) > 1e30) fail("this number is infinite, or all but", "give it a finite value in Unity");
  return value;
}

int64_t Property::integer(int64_t fallback) const {
  const std::string_view written = scalar("a whole number");
  if (written.empty()) return fallback;
  int64_t value = 0;
  const auto [end, problem] = std::from_chars(written.data(), written.data() + written.size(), value);
  if (problem != std::errc() || end != written.data() + written.size())
    fail(fmt::format("\"{}\" is not a whole number", shortened(written)), resave_remedy);
  return value;
}

bool Property::flag(bool fallback) const {
  const std::optional<bool> word = parse_bool(scalar("0 or 1"));
  return word ? *word : integer(fallback ? 1 : 0) != 0;
}

Reference Property::reference() const {
  Reference found{(*this)["fileID"].integer(), lower_case((*this)["guid"].text())};
  if (found.guid.find_first_not_of('0') == std::string::npos) found.guid.clear();
  return found;
}

Place Property::place() const {
  if (file_ == nullptr) return {};
  const YamlTree::Node& own = file_->tree_->nodes[node_];
  return {file_->tree_->source, own.line, own.column};
}

void Property::fail(std::string message, std::string remedy) const {
  throw Error(place(), std::move(message), std::move(remedy));
}

AssetFile::AssetFile(std::filesystem::path path, std::string_view bytes) : path_(std::move(path)) {
  if (is_binary_asset(bytes)) {
    throw Error(Place::of_file(path_.string()), "Unity saved this asset as binary, which posebake cannot read",
                "in Unity, set Edit > Project Settings > Editor > Asset Serialization > Mode to Force Text");
  }
  tree_ = std::make_unique<YamlTree>(parse_yaml(decode_text(path_.string(), bytes)));
  objects_.reserve(tree_->headers.size());
  for (const YamlTree::Header& header : tree_->headers) {
    const Object object{Property(this, header.node), header.id, header.class_id, header.stripped};
    const auto [earlier, is_new] = by_id_.try_emplace(header.id, objects_.size());
    if (!is_new) {
      object.fail(fmt::format("this object has the id of the one on line {}", objects_[earlier->second].place().line),
                  "a merge may have kept both sides: remove one");
    }
    objects_.push_back(object);
  }
}

AssetFile::~AssetFile() = default;

Place AssetFile::place() const { return {tree_->source}; }

const Object* AssetFile::find(int64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : &objects_[found->second];
}

const Object* AssetFile::first_of_class(int64_t class_id) const {
  for (const Object& object : objects_) {
    if (object.class_id == class_id) return &object;
  }
  return nullptr;
}

}  // namespace posebake::unity
