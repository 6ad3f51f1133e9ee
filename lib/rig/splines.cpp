#include "rig/splines.h"

#include <map>

namespace posebake {

namespace {

using TracksByUnit = std::map<int, std::vector<PosedTrack>>;

// So that the keys take at most this many times the room of their tracks.
constexpr int most_padding = 8;

int keyed_floats(const std::vector<PosedTrack>& tracks) {
  int floats = 0;
  for (const PosedTrack& posed : tracks) floats += posed.track->width;
  return floats;
}

void copy_spline(const Track& track, int at, Splines& splines) {
  for (int i = 0; i < track.width; ++i) splines.keyed[at + i * lanes] = 1;
  const float* control = track.values.data();
  for (size_t key = 0; key < track.times.size(); ++key) {
    const Track::Value value = track.key(key);
    for (int i = 0; i < track.width; ++i)
      splines.on_keys[key * splines.key_floats + at + i * lanes] = static_cast<float>(value[i]);
    for (size_t row = 3 * key; row < 3 * key + 3; ++row) {
      for (int i = 0; i < track.width; ++i) splines.controls[row * splines.key_floats + at + i * lanes] = *control++;
    }
  }
}

Splines lay_out_splines(const std::vector<double>& times, const TracksByUnit& units, const PoseLayout& layout) {
  Splines splines{times};
  for (const auto& [unit, tracks] : units) {
    const int floats = layout.unit_floats(unit);
    splines.units.push_back(
        {layout.unit_start(unit), splines.key_floats, unit < layout.blocks, keyed_floats(tracks) == floats});
    splines.key_floats += floats;
  }
  splines.keyed.resize(splines.key_floats);
  splines.on_keys.resize(times.size() * splines.key_floats);
  splines.controls.resize(3 * splines.on_keys.size());
  auto placed = splines.units.begin();
  for (const auto& [unit, tracks] : units) {
    for (const auto& [track, offset] : tracks) copy_spline(*track, placed->in_key + offset - placed->in_pose, splines);
    ++placed;
  }
  return splines;
}

}  // namespace

std::vector<Splines> extract_splines(std::vector<PosedTrack>& tracks, const PoseLayout& layout) {
  std::map<std::vector<double>, TracksByUnit> by_times;
  std::vector<PosedTrack> lone;
  for (const PosedTrack& posed : tracks) {
    const bool is_cubic = posed.track->interpolation == Interpolation::cubic;
    (is_cubic ? by_times[posed.track->times][layout.unit_of(posed.offset)] : lone).push_back(posed);
  }
  std::vector<Splines> extracted;
  for (auto& [times, units] : by_times) {
    std::erase_if(units, [&](const auto& entry) {
      const auto& [unit, its_tracks] = entry;
      const bool is_sparse = keyed_floats(its_tracks) * most_padding < layout.unit_floats(unit);
      if (is_sparse) lone.insert(lone.end(), its_tracks.begin(), its_tracks.end());
      return is_sparse;
    });
    if (!units.empty()) extracted.push_back(lay_out_splines(times, units, layout));
  }
  tracks = std::move(lone);
  return extracted;
}

}  // namespace posebake
