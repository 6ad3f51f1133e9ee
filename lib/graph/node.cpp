#include "graph/node.h"

#include "graph/control.h"

namespace posebake {

const Keys common_node_keys{"a node",
                            {{"type", "text", "what kind of node it is"},
                             {"like", "text", "another node, whose keys this one starts from"},
                             {"cached", "bool", "runs once a frame from frame 0, and may be used in several places"},
                             {"silence", "text|[text]", "codes that `check` does not report for this node"}}};

// Each is defined in its own file under nodes/.
extern const NodeType clip_node, lerp_node, switch_node, blend_space_node, state_machine_node, slot_node, additive_node,
    aim_offset_node, layered_node, mirror_node, look_at_node, two_bone_ik_node, fabrik_node, rest_node, time_scale_node;

namespace {

std::vector<const NodeType*>& known_types() {
  static std::vector<const NodeType*> types{&clip_node,          &lerp_node,   &switch_node,    &blend_space_node,
                                            &state_machine_node, &slot_node,   &additive_node,  &aim_offset_node,
                                            &layered_node,       &mirror_node, &look_at_node,   &two_bone_ik_node,
                                            &fabrik_node,        &rest_node,   &time_scale_node};
  return types;
}

}  // namespace

const std::vector<const NodeType*>& node_types() { return known_types(); }

void add_node_type(const NodeType& type) { known_types().push_back(&type); }

void Node::stop(Control& control) const {
  for (const Node* child : children) control.stop(*child);
}

std::vector<std::string> Node::event_names(EventType event) const {
  std::vector<std::string> names;
  for (const GraphClip* clip : clips) {
    for (const Notify& notify : clip->notifies) {
      const bool edge = event == EventType::notify_begin || event == EventType::notify_end;
      if (notify.end ? edge : event == EventType::notify) names.push_back(notify.name);
    }
  }
  return names;
}

}  // namespace posebake
