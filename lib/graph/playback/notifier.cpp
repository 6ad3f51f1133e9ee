#include "graph/playback/notifier.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"

namespace posebake {
namespace {

Event event_of(const Notifier::Cue& cue, EventType type) { return {type, cue.node, cue.notify->name, cue.clip->name}; }

}  // namespace

void Notifier::check_count(const GraphClip& clip, double passes, int64_t frame) {
  if (passes * static_cast<double>(clip.edges.size()) > limits::events_per_frame) {
    throw Error(clip.place,
                fmt::format("\"{}\" would fire more than the limit of {} notifies on frame {}", clip.name,
                            limits::events_per_frame, frame),
                "lower its rate");
  }
}

void Notifier::listen(const Node& node, int64_t player_id, const GraphClip& clip, const Stride& stride, bool loops,
                      int64_t frame) {
  const double loop_count = std::abs(stride.loop_count);
  check_count(clip, loop_count, frame);
  // Played backwards, the clip is read as its mirror image in time.
  const bool backwards = stride.backwards();
  const auto along = [&](double time) { return backwards ? clip.duration - time : time; };
  for (int loop = 0; loop <= static_cast<int>(loop_count); ++loop) {
    for (size_t i = 0; i < clip.edges.size(); ++i) {
      const GraphClip::Edge& edge = clip.edges[backwards ? clip.edges.size() - 1 - i : i];
      const double time = along(edge.time);
      const bool at_start = stride.starts && reached(time, along(stride.from));
      if (loop == 0 && reached(along(stride.from), time) && !at_start) continue;
      if (loop == loop_count && !reached(along(stride.to), time)) break;
      if (stride.stops_short && reached(time, stride.to) && !edge.is_end) continue;
      const Notify& notify = clip.notifies[edge.notify];
      const Cue::Kind kind = !notify.end                ? Cue::Kind::moment
                             : edge.is_end != backwards ? Cue::Kind::end
                                                        : Cue::Kind::begin;
      cues_.push_back({kind, &node, player_id, &clip, &notify, !loops && reached(time, clip.duration)});
    }
  }
  for (const Notify& notify : clip.notifies) {
    if (!notify.end || stride.stops_short) continue;
    const auto [first, last] = std::minmax({along(notify.time), along(*notify.end)});
    if (reached(along(stride.to), first) && !reached(along(stride.to), last)) {
      cues_.push_back({Cue::Kind::inside, &node, player_id, &clip, &notify});
    }
  }
}

void Notifier::mute(size_t from, size_t to) {
  for (size_t i = from; i < to; ++i) cues_[i].muted = true;
}

void Notifier::discard(size_t from, size_t to) {
  mute(from, to);
  for (size_t i = from; i < to; ++i) cues_[i].at_last_moment = false;
}

void Notifier::set_aside(int cache, size_t from) {
  if (aside_.size() <= static_cast<size_t>(cache)) aside_.resize(cache + 1);
  aside_[cache].assign(cues_.begin() + static_cast<std::ptrdiff_t>(from), cues_.end());
  cues_.resize(from);
}

void Notifier::announce(const std::vector<Cue>& cues, std::vector<Event>& events) {
  for (const Cue& cue : cues) {
    if (cue.kind == Cue::Kind::cache) {
      if (cue.muted) continue;
      announce(aside_[cue.player_id], events);
      aside_[cue.player_id].clear();
      continue;
    }
    if (cue.muted && !cue.at_last_moment) continue;
    if (cue.kind == Cue::Kind::moment) {
      events.push_back(event_of(cue, EventType::notify));
      continue;
    }
    auto open = std::find_if(open_.begin(), open_.end(), [&](const Open& o) {
      return o.cue.node == cue.node && o.cue.player_id == cue.player_id && o.cue.notify == cue.notify;
    });
    if (open != open_.end() && cue.kind != Cue::Kind::inside) {
      events.push_back(event_of(cue, EventType::notify_end));
      open_.erase(open);
      open = open_.end();
    }
    if (cue.kind == Cue::Kind::end) continue;
    if (open == open_.end()) {
      events.push_back(event_of(cue, EventType::notify_begin));
      open = open_.insert(open, {cue, false});
    }
    open->confirmed = cue.kind == Cue::Kind::inside;
  }
}

void Notifier::settle(std::vector<Event>& events) {
  announce(cues_, events);
  cues_.clear();
  for (const Open& open : open_) {
    if (!open.confirmed) events.push_back(event_of(open.cue, EventType::notify_end));
  }
  std::erase_if(open_, [](const Open& open) { return !open.confirmed; });
  for (Open& open : open_) open.confirmed = false;
}

}  // namespace posebake
