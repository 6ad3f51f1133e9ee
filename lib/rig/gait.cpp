#include "rig/gait.h"

#include "base/time.h"
#include "rig/loop_closing.h"

namespace posebake {

int steps_in(double duration, double rate) {
  constexpr double most_steps = 200'000;
  return duration > 0 ? static_cast<int>(std::clamp(std::round(duration * rate), 1.0, most_steps)) : 0;
}

std::vector<Gait::Interval> Gait::contacts_of(size_t foot) const {
  std::vector<Interval> intervals;
  if (foot >= contacts.planted.size()) return intervals;
  const std::vector<bool>& planted = contacts.planted[foot];
  for (size_t step = 0; step < planted.size(); ++step) {
    if (!planted[step]) continue;
    if (step == 0 || !planted[step - 1]) intervals.push_back({times[step], 0});
    intervals.back().end = times[step + 1];
  }
  return intervals;
}

std::vector<Gait::Landing> Gait::landings(bool loops) const {
  std::vector<Landing> found;
  for (int foot = 0; foot < 2 && contacts.feet_take_turns; ++foot) {
    std::vector<Interval> stances = contacts_of(foot);
    if (stances.empty()) return {};
    const bool starts_planted = stances[0].start == 0;
    if (starts_planted && (!loops || stances.back().end == times.back())) {
      stances.back().end += loops ? stances[0].end : 0;
      stances.erase(stances.begin());
    }
    double longest = 0;
    for (const auto& [start, end] : stances) longest = std::max(longest, end - start);
    for (const auto& [start, end] : stances) {
      if (end - start > 0.4 * longest) found.push_back({foot, start});
    }
  }
  std::ranges::stable_sort(found, {}, &Landing::time);
  // A foot that lands twice in a row has bounced, and two that land together are one beat.
  const auto repeats = [](const Landing& a, const Landing& b) { return a.foot == b.foot || reached(a.time, b.time); };
  found.erase(std::unique(found.begin(), found.end(), repeats), found.end());
  if (loops && found.size() > 1 && found.front().foot == found.back().foot) found.erase(found.begin());
  return found;
}

Gait measure_gait(const Skeleton& skeleton, const Legs& legs, double duration, double rate, const LegPoser& pose_at) {
  constexpr double fastest_rate = 60.5;  // beyond it, a capture's noise outweighs a foot's motion
  const int steps = steps_in(duration, rate / std::ceil(rate / fastest_rate));
  Gait gait;
  gait.paths.reserve(legs.joints.size());
  for (const Legs::FootJoint& each : legs.joints)
    gait.paths.push_back({std::vector<Vec3>(steps + 1), each.standing_height, each.foot});
  gait.times.resize(steps + 1);
  gait.hips.resize(steps + 1);
  std::vector<Transform> pose = skeleton.rest_pose();
  std::vector<Affine> model(pose.size());
  for (int i = 0; i <= steps; ++i) {
    gait.times[i] = i == steps ? duration : duration * i / steps;
    pose_at(gait.times[i], pose);
    for (const int joint : legs.chain) {
      const int parent = skeleton.joints[joint].parent;
      model[joint] = parent < 0 ? to_affine(pose[joint]) : model[parent] * to_affine(pose[joint]);
    }
    for (size_t path = 0; path < gait.paths.size(); ++path)
      gait.paths[path].positions[i] = model[legs.joints[path].joint].origin;
    if (legs.hips >= 0) gait.hips[i] = model[legs.hips].origin;
  }
  gait.contacts = find_contacts(gait.times, gait.paths, gait.hips, legs.stature);
  return gait;
}

Gait measure_gait(const Skeleton& skeleton, const Legs& legs, const Take& take, double start, double end,
                  std::optional<double> rate) {
  constexpr double widest_frame = 0.1;
  if (!rate) {
    const double spacing = key_spacing(take);
    rate = spacing > 0 && spacing <= widest_frame ? 1 / spacing : 30;
  }

  // After the first pose, only what moves is sampled.
  std::vector<std::array<bool, 3>> moves(take.joints.size());
  for (const int joint : legs.chain) {
    const JointTracks& tracks = take.joints[joint];
    moves[joint] = {!tracks.translation.constant(), !tracks.rotation.constant(), !tracks.scale.constant()};
  }
  bool is_first = true;
  return measure_gait(skeleton, legs, end - start, *rate, [&](double time, std::vector<Transform>& pose) {
    for (const int joint : legs.chain) {
      const JointTracks& tracks = take.joints[joint];
      if (is_first) pose[joint] = tracks.at(start + time, pose[joint]);
      if (moves[joint][0]) pose[joint].translation = to_vec3(tracks.translation.at(start + time));
      if (moves[joint][1]) pose[joint].rotation = to_quat(tracks.rotation.at(start + time));
      if (moves[joint][2]) pose[joint].scale = to_vec3(tracks.scale.at(start + time));
    }
    is_first = false;
  });
}

}  // namespace posebake
