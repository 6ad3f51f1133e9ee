#include <fmt/core.h>

#include <map>

#include "commands/check/body.h"
#include "commands/check/checks.h"
#include "commands/check/neighbours.h"
#include "graph/nodes/blend_space/sample_layout.h"

// How clips move: over their seams, and over the ground.
namespace posebake {
namespace {

// The furthest that a joint turns, moves and grows between two poses.
std::array<Farthest, 3> leap_between(const Body& body, const PoseSource& source, const LocalPose& a,
                                     const LocalPose& b) {
  std::array<Farthest, 3> leap;
  for (int joint = 0; joint < body.joints(); ++joint) {
    if (source.share_of(joint) == 0) continue;
    if (a[joint].rotation != b[joint].rotation)
      leap[0].consider(joint, angle_between(a[joint].rotation, b[joint].rotation));
    leap[1].consider(joint, body.shift(a, b, joint));
    leap[2].consider(joint, scale_change(a[joint].scale, b[joint].scale));
  }
  return leap;
}

void find_seam(const Body& body, const GraphClip& clip, const std::vector<const Node*>& players, Collector& out) {
  // A loop that leaves out its last frame jumps by one frame of its own, which at 24 a second is more than 1/30 s.
  constexpr double step_seconds = 1.0 / 30, allowance = 1.3;
  const double unseen[] = {1, 0.003 * body.size, 0.01};
  const Node& player = *players[0];
  const PoseSource& source = player.about.clips[std::ranges::find(player.clips, &clip) - player.clips.begin()];
  LocalPose before = body.pose_of(clip, 0);
  const std::array<Farthest, 3> seam = leap_between(body, source, before, body.pose_of(clip, clip.duration));
  double usual[3] = {};
  const auto first_excess = [&] {
    int kind = 0;
    while (kind < 3 && seam[kind].amount <= std::max(unseen[kind], allowance * usual[kind])) ++kind;
    return kind;
  };
  const double step = std::max(step_seconds, clip.duration / 100'000);
  for (int i = 1; first_excess() < 3 && !reached((i - 1) * step, clip.duration); ++i) {
    LocalPose pose = body.pose_of(clip, i * step);
    const std::array<Farthest, 3> leap = leap_between(body, source, before, pose);
    for (int kind = 0; kind < 3; ++kind) usual[kind] = std::max(usual[kind], leap[kind].amount);
    before = std::move(pose);
  }
  const int kind = first_excess();
  if (kind == 3) return;
  constexpr const char* units[] = {"degrees", "m", "of its size"};
  const std::string& joint = body.name(seam[kind].joint);
  out.add(
      "loop-seam", {players, {&clip}},
      {clip.place,
       fmt::format("\"{}\" is played as a loop, but \"{}\" jumps {} {} from its end to its start; no joint does more "
                   "than {} in 1/30 s of the clip",
                   clip.name, joint, rounded(seam[kind].amount), units[kind], rounded(usual[kind])),
       kind == 1 && !clip.root_motion
           ? fmt::format("if it travels, give it `root_motion: {{joint: {}}}`; if it plays once, `loop: false`", joint)
           : "give it `loop: false`, or a `range` that ends in the pose that it starts in"});
}

// Blender counts frames from 1, so its glTF loops have their first key one frame late.
void find_pause(const GraphClip& clip, const std::vector<const Node*>& players, Collector& out) {
  const auto [start, end, first_key] = clip.in_take;
  if (reached(start, first_key) || reached(first_key, end)) return;
  out.add("loop-pause", {players, {&clip}},
          {clip.place,
           fmt::format("\"{}\" is played as a loop, but holds still for {} s before its first key", clip.name,
                       rounded(first_key - start)),
           fmt::format("give it `range: [{:.7g}, {:.7g}]`", first_key, end)});
}

// Metres a second over the ground: by its root motion, or else by how fast the ground would pass under its lowest foot.
Vec3 ground_velocity(const Body& body, const GraphClip& clip) {
  constexpr int steps = 32;
  if (clip.duration == 0) return {};
  const auto per_second = [&](const Vec3& travel) { return scaled(travel, {1, 0, 1}) * (clip.rate / clip.duration); };
  const auto is_far = [&](const Vec3& travel) { return length(scaled(travel, {1, 0, 1})) > 0.1 * body.size; };
  if (clip.root_motion) {
    const Vec3 travel = clip.root_motion->at(clip.duration).offset;
    if (length(travel) > 0.02 * body.size) return per_second(travel);
  }
  if (body.feet.empty()) return {};
  std::vector<std::vector<ModelJoint>> poses;
  for (const LocalPose& pose : body.poses_of(clip, steps)) poses.push_back(to_model_space(body.rig.skeleton, pose));
  const Vec3 carried = poses.back()[body.feet[0]].position() - poses[0][body.feet[0]].position();
  if (is_far(carried)) return per_second(carried);
  Vec3 travel;
  for (size_t i = 1; i < poses.size(); ++i) {
    const auto lift = [&](int foot) {
      return (poses[i - 1][foot].position().y + poses[i][foot].position().y) / 2 - body.soles[foot];
    };
    const int foot =
        *std::min_element(body.feet.begin(), body.feet.end(), [&](int a, int b) { return lift(a) < lift(b); });
    if (lift(foot) < 0.03 * body.size) travel = travel + poses[i - 1][foot].position() - poses[i][foot].position();
  }
  return is_far(travel) ? per_second(travel) : Vec3{};
}

void find_opposed(const Body& body, const Node& space, std::map<const GraphClip*, Vec3>& velocities, Collector& out) {
  constexpr double opposite_degrees = 140;
  const std::vector<Sample>& samples = space.about.space->samples;
  for (const Sample& sample : samples) {
    if (sample.clip != nullptr && !velocities.contains(sample.clip))
      velocities[sample.clip] = ground_velocity(body, *sample.clip);
  }
  for (const auto& [one, other] : neighbouring_samples(space.about.space->map)) {
    const GraphClip *first = samples[one].clip, *second = samples[other].clip;
    const Vec3 a = velocities[first], b = velocities[second];
    if (a == Vec3{} || b == Vec3{} || angle_between(a, b) < opposite_degrees) continue;
    out.add("opposed-samples", {{&space}, {first, second}},
            {samples[other].place,
             fmt::format("\"{}\" mixes \"{}\" with \"{}\", whose directions are {} degrees apart, so the legs cancel "
                         "out between them",
                         space.name, first->name, second->name, rounded(angle_between(a, b))),
             "put a sample between them: an idle, or a gait that moves at a right angle to both"});
  }
}

}  // namespace

void check_motions(const Graph& graph, Collector& out) {
  const Body body(graph.rig);
  std::map<const GraphClip*, std::vector<const Node*>> looped;
  std::map<const GraphClip*, Vec3> velocities;
  for (const Node* node : used_nodes<Node>(graph)) {
    if (node->about.space != nullptr && !node->about.aims) find_opposed(body, *node, velocities, out);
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
