#pragma once

#include "engines/unity/nodes/state.h"

namespace posebake::unity {

// What a state machine did on one tick. Its own layer and those synced to it each play this with their own states.
struct Playback {
  struct Played {
    int state;
    AnimatorState::Stretch stretch;
    double weight;  // the mean over the stretch
  };

  struct Shown {
    int state;
    double position;
    double weight;
  };

  std::vector<Played> played;
  std::vector<Shown> shown;  // at the tick's end
  bool freezes = false;      // an interruption makes the pose of the tick before the frozen one
  double frozen_weight = 0;
};

// The clips that one layer shows. A frozen pose is its clips, held at their times, so it is no work for the pose pass
// to keep, and the layers below it go on moving wherever it lets them through.
class Mixer {
 public:
  using States = std::span<const AnimatorState* const>;

  // Returns the root motion.
  Travel follow(Control& control, const Playback& playback, States states, bool heard);

  const std::vector<Voice>& voices() const { return now_.voices; }
  double weight_of(int state) const;
  bool shows_direct_tree(States states) const;

  // The share of its pose that comes from clips with root motion.
  double root_share() const;

  // Adds the states as children.
  void report(Control& control, States states, NodeReport& report) const;

 private:
  struct Sound {
    std::vector<SampleWeight> states;
    std::vector<Voice> voices;

    void add_state(int state, double weight);
  };

  void freeze();

  Sound now_, frozen_;
};

// What an animator needs of both kinds of layer.
class LayerNode {
 public:
  virtual ~LayerNode() = default;
  virtual const Mixer& mixer(Control& control) const = 0;

  std::vector<const AnimatorState*> motions;  // for each state

 protected:
  // Loads an item of `states` as the node's next child.
  void add_state(const Fields& fields, NodeLoader& from);

  static const Keys state_keys;
};

}  // namespace posebake::unity
