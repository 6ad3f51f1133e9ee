#pragma once

#include "graph/events.h"
#include "graph/playback/playback.h"

namespace posebake {

// Turns what players play through into events. It collects cues first and decides at the end of the tick, because
// whether a player has weight is known only after the nodes above it have made their transitions.
class Notifier {
 public:
  struct Cue {
    enum class Kind { moment, begin, end, inside, cache };

    Kind kind;
    const Node* node;
    int64_t player_id = 0;  // tells a node's players apart; for `cache`, which cached pose
    const GraphClip* clip = nullptr;
    const Notify* notify = nullptr;
    bool at_last_moment = false;  // of a clip that does not loop
    bool muted = false;
  };

  void listen(const Node& node, int64_t player_id, const GraphClip& clip, const Stride& stride, bool loops,
              int64_t frame);

  // Refuses so many passes over a clip on one frame that its notifies would be past the limit.
  static void check_count(const GraphClip& clip, double passes, int64_t frame);

  size_t mark() const { return cues_.size(); }

  // For players that a cut left with no weight. A one-shot's very end stays: reaching it is what the cut waited for.
  void mute(size_t from, size_t to);

  // For players that had no weight before either.
  void discard(size_t from, size_t to);

  // A cached pose's cues are set aside, and count once if any user that has weight recalls them.
  void set_aside(int cache, size_t from);
  void recall(int cache) { cues_.push_back({Cue::Kind::cache, nullptr, cache}); }

  // A notify state that nothing is inside any longer ends, whatever the reason.
  void finish_tick(std::vector<Event>& events) {
    if (!cues_.empty() || !open_.empty()) settle(events);
  }

 private:
  struct Open {
    Cue cue;
    bool confirmed;
  };

  void settle(std::vector<Event>& events);
  void announce(const std::vector<Cue>& cues, std::vector<Event>& events);

  std::vector<Cue> cues_;
  std::vector<std::vector<Cue>> aside_;
  std::vector<Open> open_;
};

}  // namespace posebake
