#pragma once

#include "graph/playback/ping_pong.h"
#include "graph/playback/sync.h"

namespace posebake {

class ClipPlayer : public SyncMember {
 public:
  explicit ClipPlayer(NodeLoader& from);

  Advance advance(Control& control, const Visit& visit) const override;
  PoseRef emit(Control& control, Recipe& recipe) const override;
  void report(Control& control, NodeReport& report) const override;
  void describe(NodeDescription& out) const override;
  Phase phase(Control& control) const override;

  bool has_markers() const override { return clip.markers.has_value() || clip.duration == 0; }
  bool needs_markers() const override { return false; }
  void follow(std::vector<SyncTrack> tracks) override { track_ = tracks[0]; }
  double first_coordinate(Control& control) const override;
  double lead(Control& control, double coordinate, double dt) const override;

  const GraphClip& clip;
  bool ping_pong;
  bool loop;  // a ping-pong too
  Expression rate;
  Expression start;
  std::optional<Expression> restart;
  std::optional<Expression> time;

 private:
  struct State {
    double time = 0;        // within `length_`
    double loop_count = 0;  // that `time`, the key, had made on the tick before
    bool restart_was_true = false;
  };

  Stride stride_of(Control& control, const Visit& visit, State& state, double speed) const;

  double time_in_clip(double clock) const { return ping_pong ? ping_pong_time(clock, clip.duration) : clock; }

  double length_;  // of one pass, or of a ping-pong's way there and back
  SyncTrack track_;
  bool is_synced_ = false;
};

}  // namespace posebake
