#include <fmt/core.h>

#include <cmath>

#include "engines/godot/files/readers.h"
#include "formats/scene/scene_folder.h"

namespace posebake::godot {
namespace {

// A bundle's nodes are one run of integers, which index its tables of names, values and paths.
class SceneBundle {
 public:
  explicit SceneBundle(const Variant& bundle)
      : bundle_(bundle),
        fields_(bundle.at("nodes").numbers()),
        names_(bundle.at("names").items()),
        values_(bundle.at("variants").items()),
        budget_(bundle.place(), "its nodes") {
    if (const Variant* paths = bundle.find("node_paths")) paths_ = paths->items();
  }

  std::vector<NodeRecord> nodes() {
    std::vector<NodeRecord> all;
    for (int count = bundle_.at("node_count").integer(1, none); count > 0; --count) all.push_back(node(all));
    if (const Variant* base = bundle_.find("base_scene")) all[0].instance = item(values_, base->integer(0, none));
    return all;
  }

 private:
  static constexpr int none = 0x7FFFFFFF;
  static constexpr int flag = 1 << 30;  // a parent by path, a placeholder for an instance, or a property that is a node
  static constexpr int name_mask = (1 << 18) - 1;

  [[noreturn]] void damaged() const {
    bundle_.fail("the file is damaged: its table of nodes does not fit", "restore it, or save it again in Godot 4");
  }

  int next() {
    if (at_ == fields_.size() || !(std::abs(fields_[at_]) <= none)) damaged();
    return static_cast<int>(fields_[at_++]);
  }

  const Variant& item(std::span<const Variant> table, int index) const {
    if (index < 0 || index >= std::ssize(table)) damaged();
    return table[index];
  }

  std::string kept(const std::string& text) {
    budget_.spend(2, text.size() + sizeof(NodeRecord));
    return text;
  }

  std::string parent_path(int parent, const std::vector<NodeRecord>& earlier) {
    if (parent < 0 || parent == none) return {};
    if (parent & flag) return kept(item(paths_, parent & ~flag).text());
    if (parent >= std::ssize(earlier)) damaged();
    const NodeRecord& above = earlier[parent];
    return above.parent.empty() ? "." : kept(fmt::format("{}/{}", above.parent, above.name));
  }

  NodeRecord node(const std::vector<NodeRecord>& earlier) {
    NodeRecord record;
    record.place = bundle_.place();
    record.parent = parent_path(next(), earlier);
    next();  // its owner
    if (const int type = next(); type != none) record.type = kept(item(names_, type).text());
    record.name = kept(item(names_, next() & name_mask).text());
    if (const int instance = next(); instance >= 0 && !(instance & flag)) record.instance = item(values_, instance);
    for (int count = next(); count > 0; --count) {
      const std::string name = kept(item(names_, next() & ~flag).text());
      record.properties.set(name, item(values_, next()));
    }
    for (int groups = next(); groups > 0; --groups) next();
    return record;
  }

  const Variant& bundle_;
  std::span<const double> fields_;
  std::span<const Variant> names_, values_, paths_;
  MemoryBudget budget_;
  size_t at_ = 0;
};

}  // namespace

std::vector<NodeRecord> unpack_scene(const Variant& bundle) { return SceneBundle(bundle).nodes(); }

}  // namespace posebake::godot
