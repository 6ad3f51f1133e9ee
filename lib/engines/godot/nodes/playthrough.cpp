// What a frame's plays pass through on their way: method and audio keys, and the root motion.
#include "engines/godot/nodes/mixer.h"

namespace posebake::godot {
namespace {

// The part of its clip that a play covers, which may wrap at 0 or `end`.
struct Stretch {
  Stretch(const Play& play, double its_end)
      : from(play.time - play.step), to(play.time), end(its_end), backward(std::signbit(play.step)) {
    if (backward ? above(from, end) : below(from, 0)) from = looped(from, end, play.clip->loop);
  }

  bool wraps() const { return backward ? below(from, to) : above(from, to); }

  template <class Visitor>
  void for_each_piece(Visitor visit) const {
    if (!wraps()) return visit(from, to, false);
    visit(from, backward ? 0 : end, false);
    visit(backward ? end : 0, to, true);
  }

  double from, to, end;
  bool backward;
};

// One joint of a clip, for the control pass, which has no poses.
Transform sample_joint(const Clip& clip, const PoseLayout& layout, int joint, double time) {
  Transform own = layout.get(clip.first_pose(), joint);
  const Clip::Position keys = clip.locate(time);
  const int block = layout.lane_of[joint] / lanes, lane = layout.lane_of[joint] % lanes;
  if (const int at = clip.offsets()[block]; at >= 0)
    own.rotation = slerp(load_rotation(keys.from + at + lane), load_rotation(keys.to + at + lane), keys.fraction);
  if (const int at = clip.offsets()[layout.blocks + block]; at >= 0)
    own.translation = lerp(load_vector(keys.from + at + lane), load_vector(keys.to + at + lane), keys.fraction);
  if (!clip.has_loose_tracks()) return own;
  Rows pose(layout.stride());
  layout.set(pose.data(), joint, own);
  available_kernels().front().sample_loose_tracks(clip, time, pose.data());
  return layout.get(pose.data(), joint);
}

}  // namespace

void Mixer::fire_events(const Play& play, const float* weights, Control& control) const {
  const GraphClip& clip = *play.clip->clip;
  const auto fire = [&](const GraphClip::Edge& edge) {
    const int track = play.clip->event_tracks[edge.notify];
    if (clip.notifies[edge.notify].end || weights[track < 0 ? 0 : group_of_track_[track]] == 0) return;
    control.fire({EventType::notify, play.node, clip.notifies[edge.notify].name, clip.name});
  };
  if (play.seeks) {
    // A restart finds a key at its very time, and a TimeSeek each track's last key up to its time.
    std::map<int, const GraphClip::Edge*> found;
    for (const GraphClip::Edge& edge : clip.edges) {
      if (about(edge.time, play.time) || (play.external && edge.time < play.time))
        found[play.clip->event_tracks[edge.notify]] = &edge;
    }
    for (const auto& entry : found) fire(*entry.second);
    return;
  }
  const Stretch stretch(play, clip.duration);
  // Godot looks for no keys on a ping-pong's way to an end and back, nor on the end itself.
  const bool bounces = play.clip->loop == Loop::ping_pong, backward = stretch.backward;
  if (play.step == 0 || (bounces && stretch.wraps())) return;
  stretch.for_each_piece([&](double from, double to, bool has_wrapped) {
    for (size_t i = 0; i < clip.edges.size(); ++i) {
      const GraphClip::Edge& edge = clip.edges[backward ? clip.edges.size() - 1 - i : i];
      if (bounces && about(edge.time, backward ? 0 : clip.duration)) continue;
      const bool is_between = (edge.time > from) != (edge.time > to) || about(edge.time, to);
      if (about(edge.time, from) ? has_wrapped : is_between) fire(edge);
    }
  });
}

Travel Mixer::root_step(const TreeRun& run, const Rig& rig) const {
  const int joint = tracks_[root_track_].joint;
  const Quat rest = rig.skeleton.joints[joint].rest.rotation;
  Vec3 shift;
  Quat turn;
  for (size_t i = 0; i < run.plays.size(); ++i) {
    const Play& play = run.plays[i];
    const double weight = run.play_weights[i * groups() + group_of_track_[root_track_]];
    if (weight == 0 || (play.seeks && !play.external)) continue;
    Stretch(play, play.end).for_each_piece([&](double from, double to, bool /*has_wrapped*/) {
      const Clip& sampled = *play.clip->clip->keys;
      const Transform a = sample_joint(sampled, rig.layout, joint, from),
                      b = sample_joint(sampled, rig.layout, joint, to);
      const Vec3 moved = (b.translation - a.translation) * weight;
      shift = shift + (root_motion_is_local_ ? rotate(rest * inverse(b.rotation), moved) : moved);
      turn = normalized(turn * slerp({}, inverse(a.rotation) * b.rotation, weight));
    });
  }
  const Quat axes = above_root_.rotation * rest, in_model = beside(axes * turn * inverse(axes), {});
  return {rotate(above_root_.rotation, scaled(above_root_.scale, shift)), 0 - 2 * math::atan2(in_model.y, in_model.w)};
}

}  // namespace posebake::godot
