#pragma once

#include "graph/node.h"
#include "graph/playback/playback.h"

// Clips that keep in step share a coordinate, which rises by 1 from each marker to the next. Sync by phase is the case
// of a single marker at time 0.
namespace posebake {

// One clip's times along that coordinate.
class SyncTrack {
 public:
  // By phase.
  SyncTrack(const GraphClip& clip, bool loops);

  // By markers, all clips alike. Throws an Error at `place` if their markers do not pair up.
  static std::vector<SyncTrack> by_markers(std::span<const GraphClip* const> clips, bool loops, const Place& place);

  // Seconds that a loop takes at the clip's own rate; 0 for a single pose.
  double loop_seconds() const { return loop_seconds_; }
  double plain_until() const { return plain_until_; }
  int intervals() const { return static_cast<int>(times_.size()) - 1; }

  Stride stride(double from, double to) const {
    const bool plain = from >= 0 && to >= 0 && from < plain_until_ && to < plain_until_;
    return plain ? Stride{from * duration_, to * duration_} : any_stride(from, to);
  }
  double coordinate_at(double seconds) const;

  // The coordinate after the clip has played on by itself.
  double played_on(double coordinate, double seconds) const;

 private:
  struct CyclePosition {
    double loop_count;
    double seconds;
  };

  CyclePosition cycle_position_at(double coordinate) const;
  Stride any_stride(double from, double to) const;

  double duration_;
  double rate_;
  double loop_seconds_;
  bool loops_;
  double plain_until_;         // up to this coordinate, time is just its share of the duration
  std::vector<double> times_;  // played seconds of each marker, and then of the first again, a loop later
};

// After how much of the coordinate all the tracks repeat.
double common_period(std::span<const SyncTrack> tracks);

// A node that plays clips, and so can join a sync group.
class SyncMember : public Node {
 public:
  // Whether it can, and whether it must, follow markers.
  virtual bool has_markers() const = 0;
  virtual bool needs_markers() const = 0;

  // Gives it a track for each of its `clips`.
  virtual void follow(std::vector<SyncTrack> tracks) = 0;

  virtual double first_coordinate(Control& control) const = 0;

  // Where the coordinate gets to on this tick if this player leads.
  virtual double lead(Control& control, double coordinate, double dt) const = 0;

  int group = -1;
};

struct SyncGroup {
  std::string name;
  Place place;
  std::vector<SyncMember*> members;
  double period = 1;

  // Chooses between markers and phase, once all members are known.
  void link();
};

// One group during a run. The heaviest member of the tick before leads, so the order of visits does not matter.
class GroupClock {
 public:
  struct Move {
    double from, to;
  };

  Move visit(const SyncMember& member, const Visit& visit, double period, Control& control);

 private:
  Move move_{0, 0};
  int64_t tick_ = -2;
  const SyncMember* heaviest_ = nullptr;
  double heaviest_weight_ = 0;
  double heaviest_scale_ = 1;  // of its time
};

// Brings a coordinate back near 0, where a double is finest.
inline double within_period(double coordinate, double period) {
  return coordinate >= 0 && coordinate < period ? coordinate : coordinate - period * math::floor(coordinate / period);
}

}  // namespace posebake
