#pragma once

#include "engines/unity/nodes/motion.h"
#include "graph/control.h"

namespace posebake::unity {

class AnimatorState;

// One clip of a state, at a time and with a weight in its layer.
struct Voice {
  const AnimatorState* state;
  int leaf;
  double time;
  double weight;
};

// A state of a layer. It may be playing twice at once, so its clock is its layer's; run alone, it has one of its own.
// A `position` is where the motion is sampled, in its lengths and unwrapped.
class AnimatorState : public Node {
 public:
  // The part of the motion that one playing of the state goes through.
  struct Stretch {
    double from, to;
    bool starts;
    int64_t player_id;
  };

  explicit AnimatorState(NodeLoader& from);

  const Motion::Blend& blend(Control& control) const;

  // Of its normalised time, before that is divided by the length.
  double speed(const Values& values) const;
  double position_at(double normalized_time, const Values& values) const;

  // Fires its clips' events if it is heard, and returns their root motion.
  Travel play(Control& control, const Stretch& stretch, bool heard) const;
  void add_voices(Control& control, double position, double weight, std::vector<Voice>& voices) const;

  // What its next report shows: those of the voices that are its own, and which together have `weight`.
  void show(Control& control, std::span<const Voice> voices, double weight) const;

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;

  const Motion motion;
  const bool writes_defaults;

 private:
  struct Memory {
    int64_t weighed_on = -1;
    Motion::Blend blend;
    std::vector<Voice> shown;
    double normalized_time = 0, position = 0;  // when it runs alone
  };

  double speed_;
  Expression rate_;
  Expression cycle_offset_;
  std::optional<Expression> time_;
};

// The voices' poses, mixed. Weight that they lack, and channels that a clip has no keys for, come from `backdrop`.
PoseRef mix_over(Control& control, Recipe& recipe, std::span<const Voice> voices, const PoseRef& backdrop);

// Their differences from their references, mixed.
PoseRef mix_differences_of(Control& control, Recipe& recipe, std::span<const Voice> voices);

extern const NodeType state_node;

}  // namespace posebake::unity
