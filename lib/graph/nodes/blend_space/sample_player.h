#pragma once

#include "graph/control.h"
#include "graph/nodes/blend_space/sample_layout.h"
#include "graph/playback/idle_children.h"

namespace posebake {

// What a blend space and an aim offset share: samples that are weighed by one or two axes and played in step.
class SamplePlayer : public SyncMember {
 public:
  enum class Sync { phase, markers, none };

  static const Keys keys;

  explicit SamplePlayer(NodeLoader& from);

  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  Phase phase(Control& control) const override;

  bool has_markers() const override { return sync == Sync::markers; }
  bool needs_markers() const override { return sync == Sync::markers; }
  void follow(std::vector<SyncTrack> tracks) override;
  double first_coordinate(Control& control) const override;
  double lead(Control& control, double coordinate, double dt) const override;

  SampleLayout layout;
  bool loop;
  Expression rate;
  double weight_speed;
  Sync sync = Sync::phase;

 protected:
  // The samples that are clips, and after that those that are poses, if it has any.
  Advance play_samples(Control& control, const Visit& visit) const;
  Advance play_poses(Control& control, const Visit& visit, const Advance& of_clips, bool pauses) const;
  bool has_poses() const { return !poses_.empty(); }

  // Those with weight, in listed order, and their times.
  const std::vector<SampleWeight>& playing(Control& control) const { return control.state<State>(*this).weights; }
  const Clip* keys_of(int sample) const { return timings_[sample].keys; }

 private:
  struct State {
    int64_t steered = -1;  // the tick for which the weights are
    AxisReport axes[2] = {};
    double easing[2] = {};  // the part of its gap that each axis closes in a tick
    double eased_over = 0;  // that tick's length
    Point weighed_at{};
    int triangle = 0;
    std::vector<SampleWeight> targets;  // only with `weight_speed`
    std::vector<SampleWeight> weights;
    double speed = 1;
    double cycle = 0;  // seconds that a loop takes at rate 1
    int leader = 0;    // the heaviest sample that has a duration
    double coordinate = 0;
    std::vector<double> clocks;  // only with `sync: none`
    IdleChildren idle;           // the poses
  };

  // What each tick needs of a sample, side by side.
  struct Timing {
    const Clip* keys;
    double duration;
    double loop_length;
  };

  Advance play_in_full(Control& control, const Visit& visit, State& state, const GroupClock::Move& move) const;
  void note_timings();
  void steer(Control& control, State& state, double dt, bool restart) const;
  void move_weights(State& state, double reach) const;
  double next_coordinate(const State& state, double coordinate, double dt) const;

  // A pose counts as a clip with no length, notifies or root motion.
  const GraphClip& clip_of(int sample) const;
  double weight_of_clips(const State& state) const;

  std::vector<int> poses_;  // the samples that are
  std::vector<int> busy_;
  std::vector<SyncTrack> tracks_;
  std::vector<Timing> timings_;

  // Below this coordinate a tick has nothing to work out but times. It is 0 if a sample has notifies or root motion.
  double only_times_until_ = 0;
  double period_ = 1;
};

}  // namespace posebake
