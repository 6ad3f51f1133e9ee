#pragma once

#include "engines/godot/nodes/timing.h"
#include "graph/control.h"
#include "graph/load/builder.h"
#include "recipe/superposition.h"

namespace posebake::godot {

class TreeNode;

// A clip, with what Godot knows of it and a GraphClip does not.
struct TreeClip {
  const GraphClip* clip = nullptr;
  Loop loop = Loop::none;
  int tracks = -1;                // its set, if the tree is not deterministic
  std::vector<int> event_tracks;  // for each notify
};

// One clip's part in a frame.
struct Play {
  const Node* node;
  const TreeClip* clip;  // null for the scene's own pose
  double time = 0;
  double step = 0;
  double end = 0;  // of the node's timeline
  bool seeks = false;
  bool external = false;
};

// What a tree remembers during a run.
struct TreeRun {
  struct Clock {
    double position = 0;
    bool backward = false;  // a ping-pong on its way back
    bool is_known = false;  // it has had a turn, if only a dry one
    int64_t ran = -1;       // the last pass on which it had a real one
    float weight = 0;       // in its parent, on that pass
  };

  int64_t pass = -1;
  int64_t tick = -1;
  std::vector<Clock> clocks;        // for each node
  std::vector<float> weights;       // for each level of the tree, one for each group
  std::vector<Play> plays;          // in the order that they are mixed
  std::vector<float> play_weights;  // for each play, one for each group

  // For each group, what last posed it, if the tree is not deterministic.
  std::vector<std::vector<std::pair<Play, float>>> held;
};

// What all the nodes of one AnimationTree share. They multiply a weight for each track on the way down, and leave a
// list of plays, which this turns into a pose, root motion and events. Tracks that every filter treats alike are one
// *group*, and share a weight.
class Mixer {
 public:
  static const Keys keys;

  explicit Mixer(NodeLoader& from);

  // For nodes that are being loaded. A set is a list of tracks, by their indices.
  int add_node() { return nodes_++; }
  void add_listener(const TreeNode& node) { listeners_.push_back(&node); }
  int add_set(const Value& tracks);
  std::vector<float> joint_mask(int set) const;
  std::span<const float> posed_joints() const { return posed_joints_; }  // as a mask
  const TreeClip& clip(NodeLoader& from, const Value& name);

  // Once all are. The run is kept as the owner's state.
  void finish(NodeLoader& from, const Node& owner, int height);

  int groups() const { return static_cast<int>(first_of_group_.size()); }
  bool has(int set, int group) const { return sets_[set][first_of_group_[group]] != 0; }
  bool keeps_still_channels() const { return keeps_still_channels_; }
  TreeRun& run(Control& control) const { return control.state<TreeRun>(*owner_); }

  // One step of the tree, from `top` down.
  Advance advance(const TreeNode& top, Control& control, const Visit& visit) const;
  PoseRef emit(Control& control, Recipe& recipe) const;

 private:
  struct Target {
    int joint = -1;
    int curve = -1;
  };

  void form_groups();
  void normalize(TreeRun& run) const;
  void add_held_poses(TreeRun& run) const;
  void fire_events(const Play& play, const float* weights, Control& control) const;
  Travel root_step(const TreeRun& run, const Rig& rig) const;

  const Node* owner_ = nullptr;
  bool is_deterministic_;
  std::vector<Target> tracks_;
  std::map<std::string, Value> clip_facts_;
  std::map<std::string, TreeClip> clips_;
  std::vector<std::vector<char>> sets_;
  std::vector<int> group_of_track_;
  std::vector<int> first_of_group_;
  std::vector<const TreeNode*> listeners_;
  int nodes_ = 0;
  int height_ = 0;
  int joints_;
  Rows scene_pose_;
  std::optional<Superposition> superposition_;
  bool keeps_still_channels_ = true;

  int root_track_ = -1;
  std::vector<float> posed_joints_;
  bool root_motion_is_local_;
  ModelJoint above_root_;  // the root motion bone's parent, at rest
};

}  // namespace posebake::godot
