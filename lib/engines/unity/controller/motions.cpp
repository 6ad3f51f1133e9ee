#include "engines/unity/controller/motions.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "engines/unity/files/clip_reading.h"

namespace posebake::unity {

Value MotionTree::value(Character* additive_on) const {
  MapWriter out = keys;
  if (clip != nullptr) out.text("clip", clip->name);
  if (clip != nullptr && additive_on != nullptr) out.text("reference", additive_on->additive_reference(*clip));
  std::vector<Value> items;
  items.reserve(children.size());
  for (const MotionTree& child : children) items.push_back(child.value(additive_on));
  if (!items.empty()) out.list("children", std::move(items));
  return out.value();
}

void Motions::add_overrides(const Object& overrides) {
  for (const Property& pair : overrides["m_Clips"].items()) {
    const Property original = pair["m_OriginalClip"], replacement = pair["m_OverrideClip"];
    if (original.reference().is_null() || replacement.reference().is_null()) continue;
    replacements_.emplace(original.reference(), replacement);
    if (const Object* embedded = project_.follow(original)) embedded_replacements_.emplace(embedded, replacement);
  }
}

Property Motions::replacement_of(const Property& reference) {
  if (const auto found = replacements_.find(reference.reference()); found != replacements_.end()) return found->second;
  const auto embedded = embedded_replacements_.find(project_.follow(reference));
  return embedded != embedded_replacements_.end() ? embedded->second : reference;
}

MotionTree Motions::read(const Property& reference, const std::string& state, bool mirrored) {
  return read_motion(reference, {state, mirrored});
}

MotionTree Motions::read_motion(const Property& reference, const Setting& setting) {
  constexpr int64_t tree_class = 206;
  // Trees may share trees, so a small file can hold any number.
  if (++count_ > limits::graph_nodes)
    reference.fail(fmt::format("the controller plays more than the limit of {} motions", limits::graph_nodes),
                   "split it");
  MotionTree out{MapWriter(reference.place())};
  if (const Object* tree = project_.follow(reference); tree != nullptr && tree->class_id == tree_class) {
    if (!open_trees_.insert(tree).second)
      reference.fail("this blend tree is inside itself", "remove it from its children");
    if (open_trees_.size() > limits::nesting)
      reference.fail(fmt::format("blend trees are nested deeper than the limit of {}", limits::nesting),
                     "flatten them");
    read_tree(*tree, setting, out);
    open_trees_.erase(tree);
  } else if (!reference.reference().is_null()) {
    const Property played = replacement_of(reference);
    out.clip = clips_.add(played, setting.state);
    if (out.clip == nullptr)
      dead_.push_back(why_no_clip(project_, played, fmt::format("a motion of \"{}\"", setting.state)));
    if (out.clip != nullptr && setting.mirrored) out.clip = &clips_.mirrored(*out.clip);
  }
  const double cycle_offset = setting.cycle_offset + (out.clip != nullptr ? out.clip->cycle_offset : 0);
  if (cycle_offset != 0) out.keys.number("cycle_offset", cycle_offset);
  return out;
}

void Motions::read_tree(const Object& tree, const Setting& setting, MotionTree& out) {
  constexpr const char* kinds[] = {"1d", "simple_directional", "freeform_directional", "freeform_cartesian", "direct"};
  const int64_t kind = tree["m_BlendType"].integer();
  if (kind < 0 || kind > 4)
    tree["m_BlendType"].fail(fmt::format("{} is no kind of blend tree that Unity has", kind), "save it again in Unity");
  const std::vector<Property> children = tree["m_Childs"].items();
  if (children.empty()) return;
  const bool is_direct = kind == 4, is_line = kind == 0;
  std::vector<Value> axes;
  if (!is_direct) axes.push_back(parameters_.number(tree["m_BlendParameter"]));
  if (!is_direct && !is_line) axes.push_back(parameters_.number(tree["m_BlendParameterY"]));
  out.keys.text("tree", kinds[kind]).list("axes", std::move(axes));
  if (is_direct) out.keys.flag("normalize", tree["m_NormalizedBlendValues"].flag());
  out.children.reserve(children.size());
  for (const Property& child : children) {
    const Setting own{setting.state, setting.mirrored != child["m_Mirror"].flag(), child["m_CycleOffset"].number()};
    MapWriter& keys = out.children.emplace_back(read_motion(child["m_Motion"], own)).keys;
    const auto number = [](const Property& written) { return number_value(written.number(), written.place()); };
    keys.number("time_scale", child["m_TimeScale"].number(1));
    if (is_direct) keys.add("weight", parameters_.number(child["m_DirectBlendParameter"]));
    if (is_line) keys.list("at", {number(child["m_Threshold"])});
    if (!is_direct && !is_line) keys.list("at", {number(child["m_Position"]["x"]), number(child["m_Position"]["y"])});
  }
}

}  // namespace posebake::unity
