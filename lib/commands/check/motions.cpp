#include <fmt/core.h>

#include <map>
#include <optional>

#include "commands/check/body.h"
#include "commands/check/checks.h"
#include "commands/check/neighbours.h"
#include "graph/nodes/blend_space/sample_layout.h"
#include "rig/gait.h"

// How clips move: over their seams, and over the ground.
namespace posebake {
namespace {

void find_seam(const Body& body, const GraphClip& clip, const std::vector<const Node*>& players, Collector& out) {
  const Node& player = *players[0];
  const PoseSource& source = player.about.clips[std::ranges::find(player.clips, &clip) - player.clips.begin()];
  const std::optional<SeamJump> jump = find_seam_jump(body, clip.duration, [&](double time) {
    LocalPose pose = body.pose_of(clip, time);
    for (int joint = 0; joint < body.joints(); ++joint) {
      if (source.share_of(joint) == 0) pose[joint] = {};
    }
    return pose;
  });
  if (!jump) return;
  constexpr const char* units[] = {"degrees", "m", "of its size"};
  const std::string& joint = body.name(jump->joint);
  out.add(
      "loop-seam", {players, {&clip}},
      {clip.place,
       fmt::format("\"{}\" is played as a loop, but \"{}\" jumps {} {} from its end to its start; no joint does more "
                   "than {} in 1/30 s of the clip",
                   clip.name, joint, rounded(jump->amount), units[jump->kind], rounded(jump->usual)),
       player.about.clip_remedies != nullptr ? std::string(player.about.clip_remedies->seam)
       : jump->kind == SeamJump::shift && !clip.root_motion
           ? fmt::format("if it travels, give it `root_motion: {{joint: {}}}`; if it plays once, `loop: false`", joint)
           : "give it `loop: false`, or a `range` that ends in the pose that it starts in"});
}

// Blender counts frames from 1, so its glTF loops have their first key one frame late.
void find_pause(const GraphClip& clip, const std::vector<const Node*>& players, Collector& out) {
  const auto [start, end, first_key] = clip.in_take;
  if (reached(start, first_key) || reached(first_key, end)) return;
  const NodeDescription::ClipRemedies* remedies = players[0]->about.clip_remedies;
  out.add("loop-pause", {players, {&clip}},
          {clip.place,
           fmt::format("\"{}\" is played as a loop, but holds still for {} s before its first key", clip.name,
                       rounded(first_key - start)),
           remedies != nullptr ? fmt::format("trim its first {:.7g} s in {}", first_key - start, remedies->settings)
                               : fmt::format("give it `range: [{:.7g}, {:.7g}]`", first_key, end)});
}

// Metres a second over the ground, by its root motion or else by its gait.
Vec3 ground_velocity(const Body& body, const Legs& legs, const GraphClip& clip) {
  if (clip.duration == 0) return {};
  if (clip.root_motion) {
    const Vec3 travel = clip.root_motion->at(clip.duration).offset;
    if (length(travel) > 0.02 * body.size) return on_ground(travel) * (clip.rate / clip.duration);
  }
  if (legs.ankles.empty()) return {};
  const auto pose_at = [&](double time, LocalPose& pose) { pose = body.pose_of(clip, time); };
  return measure_gait(body.skeleton, legs, clip.duration, 30, pose_at).contacts.velocity() * clip.rate;
}

void find_opposed(const Body& body, const Legs& legs, const Node& space, std::map<const GraphClip*, Vec3>& velocities,
                  Collector& out) {
  constexpr double opposite_degrees = 140;
  const std::vector<Sample>& samples = space.about.space->samples;
  for (const Sample& sample : samples) {
    if (sample.clip != nullptr && !velocities.contains(sample.clip))
      velocities[sample.clip] = ground_velocity(body, legs, *sample.clip);
  }
  for (const auto& [one, other] : neighbouring_samples(space.about.space->map)) {
    const GraphClip *first = samples[one].clip, *second = samples[other].clip;
    const Vec3 a = velocities[first], b = velocities[second];
    if (a == Vec3{} || b == Vec3{} || angle_between(a, b) < opposite_degrees) continue;
    const Collector::Subject about{{&space}, {first, second}};
    const Collector::Text text{
        samples[other].place,
        fmt::format("\"{}\" mixes \"{}\" with \"{}\", whose directions are {} degrees apart, so the legs cancel out "
                    "between them",
                    space.name, first->name, second->name, rounded(angle_between(a, b))),
        "put a sample between them: an idle, or a gait that moves at a right angle to both"};
    // Release 1.0 knew only the feet that rest near the ground.
    if (body.feet.empty() && !(first->root_motion && second->root_motion)) {
      out.add_if_strict("opposed-samples", about, text);
    } else {
      out.add("opposed-samples", about, text);
    }
  }
}

}  // namespace

void check_motions(const Graph& graph, Collector& out) {
  const Body body(graph.rig);
  std::optional<Legs> legs;
  std::map<const GraphClip*, std::vector<const Node*>> looped;
  std::map<const GraphClip*, Vec3> velocities;
  for (const Node* node : used_nodes<Node>(graph)) {
    if (node->about.space != nullptr && !node->about.aims)
      find_opposed(body, legs ? *legs : legs.emplace(find_legs(body.skeleton)), *node, velocities, out);
    for (size_t i = 0; i < node->clips.size(); ++i) {
      if (node->about.clips[i].loops && node->about.clips[i].runs) looped[node->clips[i]].push_back(node);
    }
  }
  for (const std::unique_ptr<const GraphClip>& clip : graph.clips) {
    const auto found = looped.find(clip.get());
    if (found == looped.end() || clip->rate == 0) continue;
    // One player that silences a code does not speak for the others.
    const auto minding = [&](std::string_view code) {
      std::vector<const Node*> players = found->second;
      std::erase_if(players, [&](const Node* player) { return out.silences(*player, code); });
      return players;
    };
    if (const auto players = minding("loop-seam"); !players.empty() && clip->keys->moves())
      find_seam(body, *clip, players, out);
    if (const auto players = minding("loop-pause"); !players.empty()) find_pause(*clip, players, out);
  }
}

}  // namespace posebake
