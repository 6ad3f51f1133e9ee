#include "graph/playback/sync.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "graph/control.h"

namespace posebake {
namespace {

// In the order of play, and in seconds at the clip's own rate.
std::vector<Marker> played_markers(const GraphClip& clip, bool loops) {
  std::vector<Marker> markers = *clip.markers;
  if (clip.rate < 0) std::reverse(markers.begin(), markers.end());
  for (Marker& marker : markers)
    marker.time = (clip.rate < 0 ? clip.duration - marker.time : marker.time) / std::abs(clip.rate);
  if (loops && markers.size() > 1 &&
      reached(markers.back().time - markers[0].time, clip.duration / std::abs(clip.rate))) {
    if (markers.back().name != markers[0].name) {
      throw Error(clip.place, fmt::format("\"{}\" has different markers at its start and its end", clip.name),
                  "in a loop they are one moment; remove one");
    }
    markers.pop_back();
  }
  return markers;
}

std::vector<std::string> names_of(const std::vector<Marker>& markers) {
  std::vector<std::string> names;
  names.reserve(markers.size());
  for (const Marker& marker : markers) names.push_back(marker.name);
  return names;
}

// Turns a loop's markers to start where their names sort first, which is the same place in every clip that has the same
// cycle. Returns the shortest run of names that they repeat.
std::vector<std::string> align_cycle(std::vector<Marker>& markers, double loop) {
  std::vector<std::string> names = names_of(markers), least = names;
  size_t first = 0, period = names.size();
  const std::vector<std::string> original = names;
  for (size_t turn = 1; turn < period; ++turn) {
    std::rotate(names.begin(), names.begin() + 1, names.end());
    if (names == original) period = turn;
    if (names < least) std::tie(least, first) = std::pair(names, turn);
  }
  for (size_t i = 0; i < first; ++i) markers[i].time += loop;
  std::rotate(markers.begin(), markers.begin() + static_cast<std::ptrdiff_t>(first), markers.end());
  least.resize(period);
  return least;
}

}  // namespace

SyncTrack::SyncTrack(const GraphClip& clip, bool loops)
    : duration_(clip.duration),
      rate_(clip.rate),
      loop_seconds_(clip.rate == 0 ? 0 : clip.duration / std::abs(clip.rate)),
      loops_(loops),
      plain_until_(clip.rate <= 0       ? 0
                   : loop_seconds_ == 0 ? 1
                                        : 1 - 2 * time_tolerance / loop_seconds_),
      times_{0, loop_seconds_} {}

std::vector<SyncTrack> SyncTrack::by_markers(std::span<const GraphClip* const> clips, bool loops, const Place& place) {
  std::vector<SyncTrack> tracks;
  std::vector<std::string> pattern;
  const GraphClip* example = nullptr;
  for (const GraphClip* clip : clips) {
    SyncTrack& track = tracks.emplace_back(*clip, loops);
    track.plain_until_ = 0;
    if (track.loop_seconds_ == 0 || (clip->markers && clip->markers->empty())) continue;
    if (!clip->markers) {
      throw Error(place, fmt::format("\"{}\" has no markers to sync by", clip->name),
                  "give it `markers`; with `markers: []` it follows the others evenly, as suits an idle");
    }
    std::vector<Marker> markers = played_markers(*clip, loops);
    const std::vector<std::string> own = loops ? align_cycle(markers, track.loop_seconds_) : names_of(markers);
    if (example != nullptr && own != pattern) {
      throw Error(place,
                  fmt::format("the markers of \"{}\" ({}) do not pair up with those of \"{}\" ({})", clip->name,
                              listed(own), example->name, listed(pattern)),
                  "give both the same names in the same order; a loop may start anywhere in it, and repeat it");
    }
    pattern = own;
    example = clip;
    track.times_.assign(loops ? 0 : 1, 0);
    for (const Marker& marker : markers) track.times_.push_back(marker.time);
    track.times_.push_back(track.times_[0] + track.loop_seconds_);
  }
  if (example == nullptr)
    throw Error(place, "none of these clips has markers to sync by", "add them, or sync by phase");
  const size_t intervals = pattern.size() + (loops ? 0 : 1);
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (tracks[i].loop_seconds_ > 0 && !clips[i]->markers->empty()) continue;
    tracks[i].times_.resize(intervals + 1);
    for (size_t k = 0; k <= intervals; ++k)
      tracks[i].times_[k] = tracks[i].loop_seconds_ * static_cast<double>(k) / static_cast<double>(intervals);
  }
  return tracks;
}

SyncTrack::CyclePosition SyncTrack::cycle_position_at(double coordinate) const {
  const int count = intervals();
  const double loop_count = !loops_ || (coordinate >= 0 && coordinate < count) ? 0 : math::floor(coordinate / count);
  const double within = std::clamp<double>(coordinate - loop_count * count, 0, count);
  const int marker = std::min(static_cast<int>(within), count - 1);
  const double seconds = times_[marker] + (times_[marker + 1] - times_[marker]) * (within - marker);
  if (!reached(seconds, loop_seconds_)) return {loop_count, seconds};
  if (!loops_) return {0, loop_seconds_};
  return reached(seconds, 2 * loop_seconds_) ? CyclePosition{loop_count + 2, 0}
                                             : CyclePosition{loop_count + 1, std::max(0.0, seconds - loop_seconds_)};
}

Stride SyncTrack::any_stride(double from, double to) const {
  if (loop_seconds_ == 0) return {};
  const CyclePosition a = cycle_position_at(from), b = cycle_position_at(to);
  if (rate_ > 0) return {a.seconds * rate_, b.seconds * rate_, b.loop_count - a.loop_count};
  return {duration_ + a.seconds * rate_, duration_ + b.seconds * rate_, a.loop_count - b.loop_count};
}

double SyncTrack::coordinate_at(double seconds) const {
  if (loop_seconds_ == 0) return 0;
  const double loop_count = loops_ ? math::floor((seconds - times_[0]) / loop_seconds_) : 0;
  seconds = std::clamp(seconds - loop_count * loop_seconds_, times_.front(), times_.back());
  const size_t marker = std::upper_bound(times_.begin() + 1, times_.end() - 1, seconds) - times_.begin() - 1;
  const double span = times_[marker + 1] - times_[marker];
  return loop_count * intervals() + static_cast<double>(marker) + (span > 0 ? (seconds - times_[marker]) / span : 1);
}

double SyncTrack::played_on(double coordinate, double seconds) const {
  if (loop_seconds_ == 0 || seconds == 0) return coordinate;
  const CyclePosition spot = cycle_position_at(coordinate);
  const Stride own = play_on(spot.seconds, seconds, loop_seconds_, loops_);
  return coordinate_at(own.to) + (spot.loop_count + own.loop_count) * intervals();
}

double common_period(std::span<const SyncTrack> tracks) {
  constexpr int64_t longest = int64_t{1} << 30;
  int64_t period = 1;
  for (const SyncTrack& track : tracks) {
    period = std::lcm(period, int64_t{track.intervals()});
    if (period > longest) return std::numeric_limits<double>::max();
  }
  return static_cast<double>(period);
}

void SyncGroup::link() {
  const auto all = [&](bool (SyncMember::*test)() const, bool wanted) {
    return std::all_of(members.begin(), members.end(),
                       [&](const SyncMember* member) { return (member->*test)() == wanted; });
  };
  const bool by_markers = all(&SyncMember::has_markers, true);
  if (!by_markers && !all(&SyncMember::needs_markers, false)) {
    throw Error(place, fmt::format("in sync group \"{}\", some members sync by markers and others cannot", name),
                "give every clip `markers` and every blend space `sync: markers`, or none of the blend spaces");
  }
  std::vector<const GraphClip*> clips;
  for (const SyncMember* member : members) clips.insert(clips.end(), member->clips.begin(), member->clips.end());
  std::vector<SyncTrack> tracks;
  if (by_markers) tracks = SyncTrack::by_markers(clips, true, place);
  for (size_t i = tracks.size(); i < clips.size(); ++i) tracks.emplace_back(*clips[i], true);
  period = common_period(tracks);
  auto next = tracks.begin();
  for (SyncMember* member : members) {
    const auto count = static_cast<std::ptrdiff_t>(member->clips.size());
    member->follow({next, next + count});
    next += count;
  }
}

GroupClock::Move GroupClock::visit(const SyncMember& member, const Visit& visit, double period, Control& control) {
  if (tick_ != control.tick()) {
    const double from = within_period(move_.to, period);
    if (tick_ == control.tick() - 1) {
      const double scale = heaviest_ == &member ? control.time_scale : heaviest_scale_;
      move_ = {from, heaviest_->lead(control, from, control.dt() * scale)};
    } else {
      move_.from = move_.to = visit.restart ? member.first_coordinate(control) : from;
    }
    tick_ = control.tick();
    heaviest_ = nullptr;
  }
  if (heaviest_ == nullptr || visit.weight > heaviest_weight_) {
    heaviest_ = &member;
    heaviest_weight_ = visit.weight;
    heaviest_scale_ = control.time_scale;
  }
  return visit.dt == 0 ? Move{move_.to, move_.to} : move_;
}

}  // namespace posebake
