#include "rig/key_times.h"

#include <algorithm>
#include <map>

#include "base/time.h"

namespace posebake {
namespace {

// The kernels' slerp polynomial is good to a float's last bit for turns up to this many degrees.
constexpr double widest_turn = 36;
constexpr double widest_turn_dot = 0.952;  // a little over the cosine of half of it

// Shared times may always take this many floats, and beyond that a few times what the tracks themselves take.
constexpr size_t free_floats = size_t{8} << 20;
constexpr size_t most_growth = 12;

struct Moment {
  double time;
  bool jump;
};

void add_moments(const Track& track, double start, double end, std::vector<Moment>& moments) {
  const auto add = [&](double time, bool jump) {
    if (time > start + time_tolerance && time <= end + time_tolerance) moments.push_back({time - start, jump});
  };
  for (size_t key = 0; key < track.times.size(); ++key) {
    const double span = key > 0 ? track.times[key] - track.times[key - 1] : 0;
    const bool stepped = track.interpolation == Interpolation::step || span <= 2 * time_tolerance;
    add(track.times[key], key > 0 && stepped);
    if (key == 0 || stepped || track.width != 4) continue;
    const Quat from = to_quat(track.key(key - 1)), to = to_quat(track.key(key));
    if (std::abs(dot(from, to)) > widest_turn_dot) continue;
    const int parts = static_cast<int>(angle_between(from, to) / widest_turn) + 1;
    for (int part = 1; part < parts; ++part) add(track.times[key - 1] + span * part / parts, false);
  }
}

std::vector<double> merged_times(const std::vector<const Track*>& tracks, const std::vector<bool>& covers, double start,
                                 double end) {
  const double duration = end - start;
  std::vector<Moment> moments{{duration, false}};
  const auto sort_and_merge = [&] {
    std::sort(moments.begin(), moments.end(), [](const Moment& a, const Moment& b) {
      return a.time < b.time || (a.time == b.time && a.jump && !b.jump);
    });
    const auto same_time = [](const Moment& a, const Moment& b) { return a.time == b.time; };
    moments.erase(std::unique(moments.begin(), moments.end(), same_time), moments.end());
  };
  size_t merged = 1;
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (covers[i]) add_moments(*tracks[i], start, end, moments);
    if (moments.size() < 4 * merged) continue;
    sort_and_merge();
    merged = moments.size();
  }
  sort_and_merge();

  std::vector<double> times{0};
  for (const Moment& moment : moments) {
    const double time = reached(moment.time, duration) ? duration : moment.time;
    if (time == duration ? times.back() < duration : time - times.back() > time_tolerance) times.push_back(time);
    if (moment.jump && times.size() > 1 && times[times.size() - 2] != times.back()) times.push_back(times.back());
  }
  return times;
}

}  // namespace

SharedTimes share_key_times(const std::vector<const Track*>& tracks, double start, double end, int floats_per_key) {
  SharedTimes shared;
  size_t own_floats = 0;
  for (const Track* track : tracks) {
    shared.covers.push_back(track->interpolation != Interpolation::cubic);
    own_floats += track->values.size();
  }
  shared.times = merged_times(tracks, shared.covers, start, end);
  if (shared.times.size() * floats_per_key <= std::max(free_floats, most_growth * own_floats)) return shared;

  // Too scattered: keep only the times that most tracks have, if enough have them to be worth a full key.
  std::map<std::vector<double>, size_t> floats_on;
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (shared.covers[i]) floats_on[tracks[i]->times] += tracks[i]->width;
  }
  const auto commonest = std::max_element(floats_on.begin(), floats_on.end(),
                                          [](const auto& a, const auto& b) { return a.second < b.second; });
  const bool worthwhile = commonest != floats_on.end() && commonest->second * most_growth >= size_t(floats_per_key);
  for (size_t i = 0; i < tracks.size(); ++i) {
    shared.covers[i] = shared.covers[i] && worthwhile && tracks[i]->times == commonest->first;
  }
  shared.times = merged_times(tracks, shared.covers, start, end);
  return shared;
}

}  // namespace posebake
