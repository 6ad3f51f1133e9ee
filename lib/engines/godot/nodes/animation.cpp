#include "engines/godot/nodes/tree_node.h"

namespace posebake::godot {
namespace {

const Keys animation_keys{"an Animation node",
                          {{"clip", "!text", "the clip to play"},
                           {"backward", "bool", "mirrors the sampled time (false)"},
                           {"advance_on_start", "bool", "a restart begins one step in (false)"},
                           {"length", "number", "of a custom timeline (the clip's)"},
                           {"loop", "integer", "a custom timeline's loop mode (the clip's)"},
                           {"stretch", "bool", "whether the clip is fitted to that length (true)"},
                           {"offset", "number", "seconds added to its position (0)"}},
                          {&tree_node_keys}};

class AnimationPlayer : public GraphNode<> {
 public:
  explicit AnimationPlayer(NodeLoader& from)
      : GraphNode(from),
        clip_(mixer_->clip(from, from.fields["clip"])),
        clip_length_(static_cast<float>(clip_.clip->duration)),
        length_(from.fields.number("length", clip_length_, 0, longest_time)),
        loop_(static_cast<Loop>(from.fields.number("loop", static_cast<double>(clip_.loop), 0, 2))),
        scale_(from.fields.flag("stretch", true) && !is_zero(length_) ? clip_length_ / length_ : 1),
        offset_(from.fields.number("offset", 0, -longest_time, longest_time)),
        is_mirrored_(from.fields.flag("backward", false)),
        advances_on_start_(from.fields.flag("advance_on_start", false)) {}

  const GraphClip* endless_loop() const override { return loop_ == Loop::none ? nullptr : clip_.clip; }

  void report(Control& control, NodeReport& report) const override {
    report.add_clip(0, clip_time(own_clock(control).position), 1);
  }

  void describe(NodeDescription& out) const override {
    GraphNode::describe(out);
    out.clips[0].mask = mixer_->posed_joints();
    // Only a whole lap of the clip crosses its seam.
    out.clips[0].loops = loop_ == Loop::linear && (offset_ + length_) * scale_ > clip_length_ - slack;
    out.clip_remedies = &NodeDescription::of_imported_clips;
    out.pop_remedy = "give the transition that restarts it an xfade_time, or turn its `reset` off";
  }

 private:
  double clip_time(double position) const {
    const double time = looped((position + offset_) * scale_, clip_length_, loop_);
    return is_mirrored_ ? clip_length_ - time : time;
  }

  // A step that runs past an end grows by its overshoot, as Godot's does, and one that starts at the end is none.
  double clamped_step(double before, double time, double step) const {
    if (below(time, 0)) step += time;
    if (above(time, length_)) step += time - length_;
    return !is_zero(step) && (is_mirrored_ ? !above(before, 0) : !below(before, length_)) ? 0 : step;
  }

  Timing play(const Turn& turn) const override {
    TreeRun::Clock& own = clock(turn);
    const double time = advances_on_start_ && turn.restarts() ? turn.step : turn.time;
    Timing timing{length_, looped(time, length_, loop_), turn.step, loop_ != Loop::none,
                  !below(turn.time + turn.step, length_)};
    if (loop_ == Loop::none) timing.step = clamped_step(own.position, time, turn.step);
    const bool bounces = below(time, 0) || above(time, length_);
    turn.store(own.backward, loop_ == Loop::ping_pong && own.backward != bounces);
    if (turn.is_dry) return timing;

    const bool returns =
        loop_ == Loop::ping_pong &&
        !below(looped((timing.position + offset_) * scale_, 2 * clip_length_, Loop::linear), clip_length_);
    const double step = timing.step * (returns != is_mirrored_ ? -scale_ : scale_);
    TreeRun& run = turn.pass->run;
    run.plays.push_back({this, &clip_, clip_time(timing.position), step, length_, turn.seeks, turn.external});
    for (const float weight : std::span(turn.weights, mixer_->groups())) run.play_weights.push_back(weight);
    return timing;
  }

  const TreeClip& clip_;
  double clip_length_;
  double length_;
  Loop loop_;
  double scale_;
  double offset_;
  bool is_mirrored_;
  bool advances_on_start_;
};

}  // namespace

extern const NodeType animation_type{"godot.animation", &animation_keys, load_node<AnimationPlayer>};

}  // namespace posebake::godot
