#include "commands/diff/compare.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/limits.h"
#include "math/functions.h"
#include "retarget/name_matching.h"

namespace posebake {
namespace {

// A turn or a scale counts as what it does to skin this far from the joint, in metres.
constexpr double skin_distance = 0.1;

double as_distance(const JointError& error, double lever = skin_distance) {
  return error.position + (math::radians(error.rotation) + error.scale) * lever;
}

double scale_error(const Vec3& a, const Vec3& b) {
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] == b[axis]) continue;
    error = std::max(error, std::abs(a[axis] - b[axis]) / std::max(std::abs(a[axis]), std::abs(b[axis])));
  }
  return error;
}

JointError error_between(const ModelJoint& a, const ModelJoint& b) {
  return {length(a.position() - b.position()), angle_between(a.rotation, b.rotation), scale_error(a.scale, b.scale)};
}

bool same_transform(const Transform& a, const Transform& b) {
  return a.translation == b.translation && a.scale == b.scale &&
         (a.rotation == b.rotation || a.rotation == -b.rotation);
}

std::vector<int> equal_names(const std::vector<std::string>& wanted, const std::vector<std::string>& among) {
  std::map<std::string_view, int> index;
  for (size_t i = 0; i < among.size(); ++i) index[among[i]] = static_cast<int>(i);
  std::vector<int> found;
  found.reserve(wanted.size());
  for (const std::string& name : wanted) found.push_back(index.contains(name) ? index[name] : -1);
  return found;
}

void pair_joints(Comparison& comparison) {
  const auto& [a, b] = comparison.sides;
  const std::vector<std::string> names_a = a.skeleton.joint_names(), names_b = b.skeleton.joint_names();
  std::vector<int>& partners = comparison.partners;
  partners = comparison.options.across_formats ? match_names(names_b, names_a, {}, "joints", Place::of_file(b.name))
                                               : equal_names(names_a, names_b);
  std::vector<bool> paired(names_b.size());
  for (size_t joint = 0; joint < partners.size(); ++joint) {
    int& partner = partners[joint];
    if (partner >= 0 && !comparison.options.across_formats) {
      const int above_a = a.skeleton.joints[joint].parent, above_b = b.skeleton.joints[partner].parent;
      const bool same_parent = above_a < 0 || above_b < 0 ? above_a == above_b : names_a[above_a] == names_b[above_b];
      if (!same_parent) comparison.reparented.push_back(names_a[joint]);
    }
    if (partner >= 0 && (a.borrowed[joint] || b.borrowed[partner])) partner = -1;
    if (partner >= 0) paired[partner] = true;
    if (partner < 0 && !a.borrowed[joint]) comparison.only[0].joints.push_back(names_a[joint]);
  }
  for (size_t joint = 0; joint < paired.size(); ++joint) {
    if (!paired[joint] && !b.borrowed[joint]) comparison.only[1].joints.push_back(names_b[joint]);
  }
}

// The rest poses are taken to be the same pose.
void pair_axes(Comparison& comparison) {
  const auto& [a, b] = comparison.sides;
  if (a.has_joint_axes == b.has_joint_axes || !comparison.options.across_formats) return;
  const std::vector<ModelJoint> rest_a = to_model_space(a.skeleton, a.skeleton.rest_pose());
  const std::vector<ModelJoint> rest_b = to_model_space(b.skeleton, b.skeleton.rest_pose());
  for (size_t joint = 0; joint < rest_a.size(); ++joint) {
    const int partner = comparison.partners[joint];
    comparison.axes.push_back(partner < 0 ? Quat{} : inverse(rest_b[partner].rotation) * rest_a[joint].rotation);
  }
}

void pair_frames(Comparison& comparison) {
  const auto& [a, b] = comparison.sides;
  const int64_t first = std::max(a.first_frame(), b.first_frame()), last = std::min(a.last_frame(), b.last_frame());
  comparison.first_frame = first;
  comparison.frames.resize(std::max<int64_t>(last - first + 1, 0));
  // Each side rounds its length to its own frames.
  const int64_t slack = comparison.rates_differ && first <= last ? 1 : 0;
  for (const int i : {0, 1}) {
    const int64_t begin = comparison.sides[i].first_frame(), end = comparison.sides[i].last_frame();
    if (begin < first - slack) comparison.only[i].frames.push_back({begin, std::min(first - 1, end)});
    if (end > last + slack) comparison.only[i].frames.push_back({std::max(last + 1, begin), end});
  }
}

// Both sides on one frame.
struct PosePair {
  PosePair(const Comparison& of, int64_t frame)
      : comparison(of), local{of.sides[0].local_pose(frame), of.sides[1].local_pose(frame)} {}

  bool moved(int joint) const {
    const int partner = comparison.partners[joint];
    return partner >= 0 && !same_transform(local[0][joint], local[1][partner]);
  }

  void measure() {
    for (const int i : {0, 1}) model[i] = to_model_space(comparison.sides[i].skeleton, local[i]);
    errors.resize(local[0].size());
    for (size_t joint = 0; joint < errors.size(); ++joint) {
      if (comparison.partners[joint] < 0) continue;
      ModelJoint& partner = model[1][comparison.partners[joint]];
      if (!comparison.axes.empty())
        partner = {partner.matrix, partner.rotation * comparison.axes[joint], model[0][joint].scale};
      errors[joint] = error_between(model[0][joint], partner);
    }
  }

  // The error that arises between a joint and one above it, or the model's origin for -1.
  JointError added(int above, int joint) const {
    if (above < 0) return errors[joint];
    const auto relative = [&](int side, int top, int below) {
      const ModelJoint &from = model[side][top], &to = model[side][below];
      const Quat back = inverse(normalized(from.rotation));
      return std::pair{rotate(back, to.position() - from.position()), back * to.rotation};
    };
    const auto [offset_a, turn_a] = relative(0, above, joint);
    const auto [offset_b, turn_b] = relative(1, comparison.partners[above], comparison.partners[joint]);
    return {length(offset_a - offset_b), angle_between(turn_a, turn_b),
            std::abs(errors[joint].scale - errors[above].scale)};
  }

  const Comparison& comparison;
  std::array<std::vector<Transform>, 2> local;
  std::array<std::vector<ModelJoint>, 2> model;
  std::vector<JointError> errors;
};

// With the same joints under the same parents, equal local poses need no measuring.
FrameDifference compare_frame(const Comparison& comparison, int64_t frame, const std::vector<JointError>& limits,
                              bool same_rig) {
  PosePair poses(comparison, frame);
  const int joints = static_cast<int>(limits.size());
  bool any_moved = !same_rig;
  for (int joint = 0; joint < joints && !any_moved; ++joint) any_moved = poses.moved(joint);
  if (!any_moved) return {};
  poses.measure();
  FrameDifference difference;
  std::pair worst{false, 0.0};
  for (int joint = 0; joint < joints; ++joint) {
    const JointError& error = poses.errors[joint];
    const bool over = error.exceeds(limits[joint]) || (limits[joint] == JointError{} && poses.moved(joint));
    if (const std::pair rank{over, as_distance(error)}; rank > worst) {
      worst = rank;
      difference.joint = joint;
    }
    JointError& most = difference.error;
    most = {std::max(most.position, error.position), std::max(most.rotation, error.rotation),
            std::max(most.scale, error.scale)};
  }
  difference.differs = worst.first;
  return difference;
}

// The highest joint over the worst one that adds a real share of its error.
int find_origin(const Comparison& comparison, int64_t frame) {
  PosePair poses(comparison, frame);
  poses.measure();
  const int worst = comparison.frames[frame - comparison.first_frame].joint;
  std::vector<int> chain;
  for (int joint = worst; joint >= 0; joint = comparison.sides[0].skeleton.joints[joint].parent) {
    if (comparison.partners[joint] >= 0) chain.push_back(joint);
  }
  std::reverse(chain.begin(), chain.end());
  std::vector<double> shares;
  std::vector<int> causes = chain;
  for (size_t i = 0; i < chain.size(); ++i) {
    const double reach = length(poses.model[0][worst].position() - poses.model[0][chain[i]].position());
    const double share = as_distance(poses.added(i > 0 ? chain[i - 1] : -1, chain[i]), reach + skin_distance);
    // What is added over a joint that the other side lacks is that joint's doing, unless this one has moved too.
    const int parent = comparison.sides[0].skeleton.joints[chain[i]].parent;
    const int others_parent = comparison.sides[1].skeleton.joints[comparison.partners[chain[i]]].parent;
    const bool follows_gap = parent >= 0 && comparison.partners[parent] < 0;
    const bool others_gap = others_parent >= 0 && (parent < 0 || comparison.partners[parent] != others_parent);
    if (follows_gap && !poses.moved(chain[i])) causes[i] = parent;
    shares.push_back(follows_gap || others_gap || poses.moved(chain[i]) ? share : 0);
  }
  const double least = *std::max_element(shares.begin(), shares.end()) / 10;
  for (size_t i = 0; i < chain.size(); ++i) {
    if (shares[i] > least) return causes[i];
  }
  return worst;
}

Peak find_peak(const Comparison& comparison, double JointError::*kind) {
  const std::vector<FrameDifference>& frames = comparison.frames;
  const auto frame = std::max_element(frames.begin(), frames.end(),
                                      [&](const auto& a, const auto& b) { return a.error.*kind < b.error.*kind; });
  if (frame == frames.end() || frame->error.*kind == 0) return {};
  Peak peak{frame->error.*kind, comparison.first_frame + (frame - frames.begin())};
  peak.joint = comparison.worst_joint(peak.frame, kind);
  return peak;
}

void compare_poses(Comparison& comparison) {
  const std::vector<JointError> limits = comparison.options.tolerance.limits_for(comparison.sides[0].skeleton);
  const bool same_rig = !comparison.options.across_formats && comparison.reparented.empty() &&
                        comparison.only[0].joints.empty() && comparison.only[1].joints.empty();
  const auto count = static_cast<int64_t>(comparison.frames.size());
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(int64_t{0}, count, [&](int64_t i) {
      comparison.frames[i] = compare_frame(comparison, comparison.first_frame + i, limits, same_rig);
    });
  });
  for (int64_t i = 0; i < count; ++i) {
    if (!comparison.frames[i].differs) continue;
    if (i == 0 || !comparison.frames[i - 1].differs) comparison.ranges.push_back({comparison.first_frame + i});
    comparison.ranges.back().last = comparison.first_frame + i;
  }
  if (!comparison.ranges.empty()) {
    const int64_t frame = comparison.ranges[0].first;
    const int worst = comparison.frames[frame - comparison.first_frame].joint;
    comparison.origin = find_origin(comparison, frame);
    if (!comparison.options.tolerance.exact())
      comparison.excess = {frame, worst, comparison.joint_errors(frame)[worst], limits[worst]};
  }
  comparison.position = find_peak(comparison, &JointError::position);
  comparison.rotation = find_peak(comparison, &JointError::rotation);
  comparison.scale = find_peak(comparison, &JointError::scale);
}

void compare_curves(Comparison& comparison) {
  const auto& [a, b] = comparison.sides;
  for (const NamedCurve& curve : b.skeleton.curves) {
    if (a.skeleton.find_curve(curve.name) < 0) comparison.only[1].curves.push_back(curve.name);
  }
  for (size_t own = 0; own < a.skeleton.curves.size(); ++own) {
    CurveDifference difference{a.skeleton.curves[own].name, -1, -1, comparison.options.tolerance.curve};
    const int other = b.skeleton.find_curve(difference.name);
    if (other < 0) comparison.only[0].curves.push_back(difference.name);
    for (size_t i = 0; other >= 0 && i < comparison.frames.size(); ++i) {
      const int64_t frame = comparison.first_frame + static_cast<int64_t>(i);
      const double error = std::abs(double{*a.recording.curves[own].at(frame - a.first_frame())} -
                                    *b.recording.curves[other].at(frame - b.first_frame()));
      if (error <= difference.error) continue;
      if (difference.first_frame < 0) difference.first_frame = frame;
      difference.worst_frame = frame;
      difference.error = error;
    }
    if (difference.first_frame >= 0) comparison.curves.push_back(std::move(difference));
  }
}

void compare_events(Comparison& comparison) {
  std::array<std::vector<RecordedEvent>, 2> events;
  for (const int i : {0, 1}) {
    events[i] = comparison.sides[i].recording.events;
    for (RecordedEvent& event : events[i]) event.frame += comparison.sides[i].first_frame();
  }
  const double allowed = (comparison.options.tolerance.event + time_tolerance) * comparison.frame_rate.per_second();
  const auto slack = static_cast<int64_t>(std::clamp<double>(allowed, comparison.rates_differ ? 1 : 0, limits::frames));
  events = unmatched_events(std::move(events), slack);
  for (const int i : {0, 1}) comparison.only[i].events = std::move(events[i]);
}

}  // namespace

std::array<std::vector<RecordedEvent>, 2> unmatched_events(std::array<std::vector<RecordedEvent>, 2> events,
                                                           int64_t slack) {
  const auto kind = [](const RecordedEvent& event) { return std::tie(event.type, event.node, event.name); };
  const auto well_before = [&](int64_t gap) {
    return [&kind, gap](const RecordedEvent& a, const RecordedEvent& b) {
      return kind(a) != kind(b) ? kind(a) < kind(b) : a.frame + gap < b.frame;
    };
  };
  for (std::vector<RecordedEvent>& list : events) std::sort(list.begin(), list.end(), well_before(0));
  std::array<std::vector<RecordedEvent>, 2> lone;
  auto a = events[0].begin(), b = events[1].begin();
  while (a != events[0].end() || b != events[1].end()) {
    if (b == events[1].end() || (a != events[0].end() && well_before(slack)(*a, *b))) {
      lone[0].push_back(*a++);
    } else if (a == events[0].end() || well_before(slack)(*b, *a)) {
      lone[1].push_back(*b++);
    } else {
      ++a;
      ++b;
    }
  }
  for (std::vector<RecordedEvent>& list : lone)
    std::stable_sort(list.begin(), list.end(), [](const auto& x, const auto& y) { return x.frame < y.frame; });
  return lone;
}

bool Comparison::same() const {
  const bool shares_a_pose =
      !frames.empty() && std::any_of(partners.begin(), partners.end(), [](int i) { return i >= 0; });
  return shares_a_pose && ranges.empty() && curves.empty() && reparented.empty() &&
         (!rates_differ || options.across_formats) && (options.shared_only || (only[0].empty() && only[1].empty()));
}

std::optional<int64_t> Comparison::first_differing_frame() const {
  std::optional<int64_t> first;
  const auto consider = [&](int64_t frame) { first = std::min(frame, first.value_or(frame)); };
  if (!ranges.empty()) consider(ranges[0].first);
  for (const CurveDifference& curve : curves) consider(curve.first_frame);
  if (options.shared_only) return first;
  for (const OneSided& lone : only) {
    if (!lone.frames.empty()) consider(lone.frames[0].first);
    if (!lone.events.empty()) consider(lone.events[0].frame);
    if (!lone.joints.empty() || !lone.curves.empty()) consider(first_frame);
  }
  return first;
}

std::vector<JointError> Comparison::joint_errors(int64_t frame) const {
  PosePair poses(*this, frame);
  poses.measure();
  return std::move(poses.errors);
}

Comparison compare(AlignedPair pair, CompareOptions options) {
  Comparison comparison{std::move(pair), std::move(options)};
  const auto& [a, b] = comparison.sides;
  pair_joints(comparison);
  pair_axes(comparison);
  pair_frames(comparison);
  compare_poses(comparison);
  if (a.has_curves && b.has_curves) compare_curves(comparison);
  if (a.has_events && b.has_events) compare_events(comparison);
  return comparison;
}

int Comparison::worst_joint(int64_t frame, double JointError::*kind) const {
  const std::vector<JointError> errors = joint_errors(frame);
  double most = 0;
  for (const JointError& error : errors) most = std::max(most, error.*kind);
  // A turn is the same on all joints below it but for rounding, and the highest is the one to name.
  const auto joint = std::find_if(errors.begin(), errors.end(),
                                  [&](const JointError& error) { return !(error.*kind < most * (1 - 1e-6)); });
  return static_cast<int>(joint - errors.begin());
}

}  // namespace posebake
