#include "engines/unity/files/track_edits.h"

#include <algorithm>

#include "base/time.h"
#include "math/functions.h"
#include "rig/model_pose.h"

namespace posebake::unity {
namespace {

Track::Value read_track(const Track& track, double time, bool just_before) {
  return just_before ? track.just_before(time) : track.at(time);
}

Track cut_track(const Track& track, double start, double duration) {
  if (track.empty()) return track;
  const std::vector<double>& times = track.times;
  const size_t after_start = std::upper_bound(times.begin(), times.end(), start) - times.begin();
  const size_t after_end =
      std::upper_bound(times.begin(), times.end(), start + duration + time_tolerance) - times.begin();
  const size_t first = std::max<size_t>(after_start, 1) - 1, end = std::min(after_end + 1, times.size());
  const size_t stride = track.values.size() / times.size();
  Track part{
      track.width, track.interpolation, {}, {track.values.data() + first * stride, track.values.data() + end * stride}};
  part.times.reserve(end - first);
  for (size_t key = first; key < end; ++key) part.times.push_back(times[key] - start);
  return part;
}

void spread_gap(Track& track, const Track& measured, double duration) {
  if (track.empty() || measured.empty()) return;
  const Track::Value first = measured.at(0), last = measured.at(duration);
  if (first == last) return;
  const Quat turn = beside(inverse(to_quat(last)) * to_quat(first), {});
  const bool is_rotation = track.width == 4;
  const double rate = track.interpolation == Interpolation::cubic ? curve_rate : is_rotation ? 30 : 0;
  track = sampled_track(track.width, track.times, 0, duration, rate, [&](double time, bool just_before) {
    const double part = time / duration;
    const Track::Value value = read_track(track, time, just_before);
    if (is_rotation) return value_of(to_quat(value) * normalized(Quat{} * (1 - part) + turn * part));
    return value_of(to_vec3(value) + (to_vec3(first) - to_vec3(last)) * part);
  });
}

}  // namespace

Track sampled_track(int width, const std::vector<double>& stops, double start, double end, double rate,
                    const ValueAt& value_at) {
  constexpr double most_added_keys = 20'000;
  Track track{width};
  const auto add = [&](double time, const Track::Value& value) {
    track.times.push_back(time);
    for (int i = 0; i < width; ++i) track.values.push_back(static_cast<float>(value[i]));
  };
  const auto go_to = [&](double stop) {
    const double from = track.times.back(), span = stop - from;
    if (span <= time_tolerance) return;
    const int parts = static_cast<int>(math::floor(span * std::min(rate, most_added_keys / (end - start)) + 0.99));
    for (int part = 1; part < parts; ++part)
      add(from + span * part / parts, value_at(from + span * part / parts, false));
    const Track::Value before = value_at(stop, true), value = value_at(stop, false);
    if (before != value) add(stop, before);
    add(stop, value);
  };
  add(start, value_at(start, false));
  for (const double stop : stops) go_to(std::min(stop, end));
  go_to(end);
  return track;
}

Take cut_take(const Take& take, double start, double duration) {
  Take part{take.name, duration};
  const auto cut = [&](const Track& track) { return cut_track(track, start, duration); };
  part.joints.reserve(take.joints.size());
  for (const JointTracks& own : take.joints)
    part.joints.push_back({cut(own.translation), cut(own.rotation), cut(own.scale)});
  part.curves.reserve(take.curves.size());
  for (const Track& curve : take.curves) part.curves.push_back(cut(curve));
  return part;
}

void spread_loop_gap(Take& take, const Take& measured) {
  if (take.duration == 0) return;
  for (size_t joint = 0; joint < take.joints.size(); ++joint) {
    for (const auto channel : {&JointTracks::translation, &JointTracks::rotation, &JointTracks::scale})
      spread_gap(take.joints[joint].*channel, measured.joints[joint].*channel, take.duration);
  }
  for (size_t curve = 0; curve < take.curves.size(); ++curve)
    spread_gap(take.curves[curve], measured.curves[curve], take.duration);
}

void move_in_model(Take& take, const Skeleton& skeleton, int joint, const Quat& turn, const Vec3& shift) {
  std::vector<int> chain;
  std::vector<double> stops;
  for (int link = joint; link >= 0; link = skeleton.joints[link].parent) {
    if (link != joint) chain.insert(chain.begin(), link);
    for (const Track* track : {&take.joints[link].translation, &take.joints[link].rotation})
      stops.insert(stops.end(), track->times.begin(), track->times.end());
  }
  std::sort(stops.begin(), stops.end());
  const auto moved = [&](double time) {
    PosedJoint parent;
    for (const int link : chain) parent = parent.child(take.joints[link].at(time, skeleton.joints[link].rest));
    const Transform local = take.joints[joint].at(time, skeleton.joints[joint].rest);
    const PosedJoint own = parent.child(local);
    return Transform{inverse(parent.matrix).point(rotate(turn, own.position()) + shift),
                     parent.rotation_for_child(turn * own.rotation, local.scale)};
  };
  Track translation = sampled_track(3, stops, 0, take.duration, 0, [&](double time, bool /*just_before*/) {
    return value_of(moved(time).translation);
  });
  take.joints[joint].rotation = sampled_track(
      4, stops, 0, take.duration, 0, [&](double time, bool /*just_before*/) { return value_of(moved(time).rotation); });
  take.joints[joint].translation = std::move(translation);
}

}  // namespace posebake::unity
