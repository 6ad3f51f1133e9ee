#include <fmt/core.h>

#include "commands/check/body.h"
#include "commands/check/checks.h"
#include "graph/nodes/blend_space/sample_layout.h"

namespace posebake {

namespace {

// Rotations are summed in order, each flipped to the side of the sum. Three give one result in any order only if they
// can all be flipped to the same side of each other.
bool order_matters(const Quat& a, const Quat& b, const Quat& c) { return dot(a, b) * dot(b, c) * dot(a, c) < 0; }

void find_order_dependence(const Body& body, const Node& node, Collector& out) {
  constexpr int phases = 8;
  const SampleLayout& space = *node.about.space;
  for (int phase = 0; phase < phases && !space.map.triangles().empty(); ++phase) {
    std::vector<LocalPose> poses;
    poses.reserve(space.samples.size());
    for (const Sample& sample : space.samples)
      poses.push_back(sample.clip == nullptr ? LocalPose()
                                             : body.pose_of(*sample.clip, sample.clip->duration * phase / phases));
    for (const Triangle& corners : space.map.triangles()) {
      const auto sample_at = [&](int corner) { return space.map.sites()[corners[corner]].sample; };
      const int a = sample_at(0), b = sample_at(1), c = sample_at(2);
      if (poses[a].empty() || poses[b].empty() || poses[c].empty()) continue;
      for (int joint = 0; joint < body.joints(); ++joint) {
        if (!order_matters(poses[a][joint].rotation, poses[b][joint].rotation, poses[c][joint].rotation)) continue;
        const GraphClip *first = space.samples[a].clip, *second = space.samples[b].clip, *third = space.samples[c].clip;
        return out.add("order-dependent-blend", {{&node}, {first, second, third}},
                       {space.samples[c].place,
                        fmt::format("\"{}\" mixes \"{}\", \"{}\" and \"{}\", which between them turn \"{}\" over more "
                                    "than half a circle, so "
                                    "the blend depends on the order of the samples",
                                    node.name, first->name, second->name, third->name, body.name(joint)),
                        "add a sample between the two that are furthest apart, so that no triangle has both"});
      }
    }
  }
}

}  // namespace

void check_blend_order(const Graph& graph, Collector& out) {
  const Body body(graph.rig);
  for (const Node* node : used_nodes<Node>(graph)) {
    // `aim-range-too-wide` speaks for differences.
    if (node->about.space != nullptr && !node->clips.empty() && node->about.clips[0].role == PoseSource::Role::blend)
      find_order_dependence(body, *node, out);
  }
}

}  // namespace posebake
