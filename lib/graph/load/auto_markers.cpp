#include "graph/load/auto_markers.h"

#include <fmt/core.h>

#include "rig/gait.h"

namespace posebake {

std::vector<Marker> markers_from_contacts(const GraphClip& clip, const Take& take, const Skeleton& skeleton,
                                          double start, double end) {
  const Legs legs = find_legs(skeleton, {.motion = [&take] { return &take; }});
  if (legs.ankles.size() < 2) {
    throw Error(clip.place,
                fmt::format("\"{}\" has `markers: auto`, but no two feet were found in the skeleton", clip.name),
                "write the markers, as in [{name: left, time: 0.1}, {name: right, time: 0.6}]");
  }
  std::vector<Marker> markers;
  for (const auto& [foot, time] : measure_gait(skeleton, legs, take, start, end).landings(clip.loop)) {
    const char* side = foot == left_side ? "left" : "right";
    markers.push_back({legs.is_humanoid ? side : skeleton.joints[legs.ankles[foot]].name, time});
  }
  return markers;
}

}  // namespace posebake
