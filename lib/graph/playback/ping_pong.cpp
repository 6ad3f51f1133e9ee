#include "graph/playback/ping_pong.h"

#include <algorithm>

namespace posebake {

void listen_to_ping_pong(Control& control, const Node& node, const GraphClip& clip, const Stride& in_cycle) {
  if (clip.edges.empty()) return;
  const double duration = clip.duration;
  Notifier::check_count(clip, 2 * std::abs(in_cycle.loop_count), control.tick());
  // A leg is one pass over the clip; the odd ones run backwards.
  const double end = in_cycle.to + 2 * duration * in_cycle.loop_count;
  const double onward = end < in_cycle.from ? -1 : 1;
  double leg = in_cycle.from > duration ? 1 : 0;
  const auto time_at = [&](double at) {
    const double into = std::clamp(at - leg * duration, 0.0, duration);
    return leg == 2 * math::floor(leg / 2) ? into : duration - into;
  };
  Stride stride{.to = time_at(in_cycle.from), .starts = in_cycle.starts};
  for (;; leg += onward, stride.starts = false) {
    stride.from = std::exchange(stride.to, time_at(end));
    control.listen(node, 0, clip, stride, true);
    if (onward > 0 ? reached((leg + 1) * duration, end) : reached(end, leg * duration)) return;
  }
}

}  // namespace posebake
