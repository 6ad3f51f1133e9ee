#include <fmt/core.h>

#include "base/time.h"
#include "commands/audit/subject.h"
#include "math/functions.h"
#include "rig/pose_change.h"
#include "text/wording.h"

// What single channels show: sudden changes, and scale. Each is sampled once, which also gives the fingerprint.
namespace posebake::audit {
namespace {

constexpr double flip_degrees = 100;

// The worst of one kind of fault, and how many channels have it.
struct Worst {
  int joint = -1;
  FrameRange frames;
  double amount = 0;
  int count = 0;

  void consider(int other, FrameRange when, double its_amount) {
    ++count;
    if (its_amount > amount) *this = {other, when, its_amount, count};
  }
};

// Between two values of a track. For rotations it is the chord, which grows with the angle and costs less.
double chord(const Track::Value& a, const Track::Value& b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

class ChannelAudit {
 public:
  explicit ChannelAudit(const Subject& subject)
      : subject_(subject), values_(steps_in(subject.take.duration, subject.rate) + 1), steps_(values_.size() - 1) {}

  void run(ClipAudit& clip) {
    const Figure& figure = subject_.figure;
    for (int joint = 0; joint < figure.skeleton.size(); ++joint) {
      const JointTracks& tracks = subject_.take.joints[joint];
      const Transform& rest = figure.skeleton.joints[joint].rest;
      const auto [x, y, z, w] = rest.rotation;
      if (!figure.matters(joint)) continue;
      if (sample(tracks.rotation, {x, y, z, w})) find_turns(joint, tracks.rotation);
      const double unit = figure.units[joint];
      if (sample(tracks.translation, as_value(rest.translation), unit / subject_.size()))
        find_shifts(joint, tracks.translation, unit);
      find_scaling(joint, rest.scale,
                   sample(tracks.scale, as_value(rest.scale), 1 / std::max(length(rest.scale), 1e-9)));
    }
    for (size_t curve = 0; curve < figure.skeleton.curves.size(); ++curve)
      sample(subject_.take.curves[curve], {figure.skeleton.curves[curve].rest});
    for (double& sum : fingerprint_) sum /= std::sqrt(std::max(terms_, 1.0));
    if (moves_) clip.fingerprint = fingerprint_;
    raise(clip);
  }

 private:
  static Track::Value as_value(const Vec3& v) { return {v.x, v.y, v.z, 0}; }

  double time_of(int64_t frame) const {
    return subject_.take.duration * static_cast<double>(frame) / static_cast<double>(steps_.size());
  }

  // Returns whether the track moves. If not, only the first of `values_` is filled in. Neighbouring rotations are put
  // on one side.
  bool sample(const Track& track, const Track::Value& rest, double weight = 1) {
    constexpr double noise = 1e-5;
    ++channel_;
    values_[0] = track.empty() ? rest : track.at(0);
    bool moves = false;
    size_t key = 0;
    for (size_t i = 1, count = track.constant() ? 0 : values_.size(); i < count; ++i) {
      const double time = time_of(static_cast<int64_t>(i));
      while (key + 1 < track.times.size() && reached(time, track.times[key + 1])) ++key;
      values_[i] = std::abs(track.times[key] - time) <= time_tolerance ? track.key(key) : track.at(time);
      if (track.width == 4 && dot(to_quat(values_[i]), to_quat(values_[i - 1])) < 0) {
        for (double& part : values_[i]) part = -part;
      }
      steps_[i - 1] = chord(values_[i - 1], values_[i]);
      moves = moves || steps_[i - 1] * weight > noise;
    }
    add_to_fingerprint(moves ? values_.size() : 1, track.width == 4, weight);
    moves_ = moves_ || moves;
    return moves;
  }

  void add_to_fingerprint(size_t count, bool is_rotation, double weight) {
    uint64_t signs = channel_ * 0x9E3779B97F4A7C15;
    for (size_t i = 0; i < count; ++i) {
      const auto& [x, y, z, w] = values_[i];
      const double mixed = 0.53 * x + 0.67 * y + 0.41 * z + 0.31 * w;
      const double term = (is_rotation ? mixed * (0.37 * x - 0.59 * y + 0.23 * z + 0.71 * w) : mixed) * weight;
      signs = signs * 6364136223846793005 + 1442695040888963407;
      for (size_t sum = 0; sum < fingerprint_.size(); ++sum)
        fingerprint_[sum] += term * (static_cast<double>(signs >> (63 - sum) & 1) * 2 - 1);
    }
    terms_ += static_cast<double>(count);
  }

  // A step that is far larger than those around it, or the way out to one frame that is out of line.
  struct Jump {
    FrameRange frames;
    bool is_stray_frame;
  };

  // A joint that is scaled to nothing may be anywhere.
  bool is_hidden(int joint, int64_t frame) const {
    const std::vector<Joint>& joints = subject_.figure.skeleton.joints;
    for (; joint >= 0; joint = joints[joint].parent) {
      const Track& scale = subject_.take.joints[joint].scale;
      if (!scale.empty() && length(to_vec3(scale.at(time_of(frame)))) < 0.01 * length(joints[joint].rest.scale))
        return true;
    }
    return false;
  }

  // Two negative scales are also a half turn. So where a scale passes through zero, the rotation may turn over while
  // the joint's scaled axes move on as they did.
  bool scale_undoes_turn(int joint, int64_t frame) const {
    const JointTracks& tracks = subject_.take.joints[joint];
    if (tracks.scale.constant() || steps_[frame] <= flip_chord_) return false;
    const auto axes_at = [&](int64_t at) {
      const double time = time_of(std::clamp<int64_t>(at, 0, std::ssize(steps_)));
      return to_affine({{}, to_quat(tracks.rotation.at(time)), to_vec3(tracks.scale.at(time))});
    };
    const auto step_from = [&](int64_t at) {
      const Affine a = axes_at(at), b = axes_at(at + 1);
      return std::max({length(a.x - b.x), length(a.y - b.y), length(a.z - b.z)});
    };
    // The lesser of its neighbours, since one frame that is out of line has a large step to each side.
    return step_from(frame) <= 2 * std::min(step_from(frame - 1), step_from(frame + 1)) + 1e-4;
  }

  // The latest channel's largest.
  std::optional<Jump> find_jump(int joint, double least, bool is_rotation) const {
    const auto step = [&](int64_t i) { return i >= 0 && i < std::ssize(steps_) ? steps_[i] : 0; };
    std::optional<Jump> found;
    for (int64_t i = 0; i < std::ssize(steps_) && steps_.size() > 2; ++i) {
      if (steps_[i] <= least || (found && steps_[i] <= 1.001 * steps_[found->frames.first])) continue;
      const bool is_step = steps_[i] > 4 * std::max({step(i - 2), step(i - 1), step(i + 1), step(i + 2)});
      const double detour =
          i + 1 < std::ssize(steps_) ? (steps_[i] + steps_[i + 1] - chord(values_[i], values_[i + 2])) / 2 : 0;
      const bool is_stray = detour > least && detour > 2 * std::max(step(i - 1), step(i + 2));
      if ((!is_step && !is_stray) || is_hidden(joint, i) || is_hidden(joint, i + 1)) continue;
      if (!is_rotation || !scale_undoes_turn(joint, i)) found = Jump{{i, i + 1}, is_stray};
    }
    return found;
  }

  void find_turns(int joint, const Track& track) {
    if (track.interpolation == Interpolation::step) return;
    // A spline between a rotation and its negative goes the long way round.
    for (size_t key = 1; track.interpolation == Interpolation::cubic && key < track.times.size(); ++key) {
      if (dot(to_quat(track.key(key - 1)), to_quat(track.key(key))) > -0.5) continue;
      return sign_flips_.consider(joint, {subject_.frame_at(track.times[key - 1]), subject_.frame_at(track.times[key])},
                                  1);
    }
    const std::optional<Jump> jump = find_jump(joint, least_chord_, true);
    if (!jump) return;
    const double degrees = angle_between(to_quat(values_[jump->frames.first]), to_quat(values_[jump->frames.last]));
    const Legs& legs = subject_.figure.legs;
    const bool is_of_leg = joint > legs.hips && std::ranges::binary_search(legs.chain, joint);
    const bool is_snap = is_of_leg && !jump->is_stray_frame && !subject_.limits.pop_degrees;
    (degrees > flip_degrees ? flips_ : is_snap ? leg_snaps_ : turns_).consider(joint, jump->frames, degrees);
  }

  void find_shifts(int joint, const Track& track, double unit) {
    if (track.interpolation == Interpolation::step || unit == 0) return;
    if (const auto jump = find_jump(joint, subject_.limits.pop_metres.value_or(0.04 * subject_.size()) / unit, false))
      shifts_.consider(joint, jump->frames, steps_[jump->frames.first] * unit);
  }

  void find_scaling(int joint, const Vec3& rest, bool moves) {
    Farthest change;  // by frame
    for (int i = 0; i < (moves ? std::ssize(values_) : 1); ++i)
      change.consider(i, largest_part(to_vec3(values_[i]) - rest) / std::max(largest_part(rest), 1e-9));
    if (change.amount > subject_.limits.scale_change)
      scales_.consider(joint, {change.joint, change.joint}, change.amount);
  }

  void raise(ClipAudit& clip) const {
    const auto tell = [&](const Worst& worst, Code code, const char* verb, const std::string& amount,
                          const char* remedy, bool may_be_meant = false) {
      if (worst.joint < 0) return;
      const std::string others =
          worst.count > 1 ? fmt::format(", and {} too", counted(worst.count - 1, "other joint")) : "";
      const std::string when = worst.frames.first == worst.frames.last
                                   ? fmt::format("on frame {}", worst.frames.last)
                                   : fmt::format("from frame {} to {}", worst.frames.first, worst.frames.last);
      subject_.raise(clip, code,
                     fmt::format("{} \"{}\" {} {}{}", verb, subject_.joint_name(worst.joint), amount, when, others),
                     remedy, FrameRange{worst.frames.last, worst.frames.last}, may_be_meant);
    };
    const char* smooth = "remove the stray key, or spread the change over more frames";
    tell(flips_, "flip", "turns", fmt::format("{} degrees", rounded(flips_.amount)),
         "look for an IK pole or an Euler curve that flips there");
    tell(sign_flips_, "flip", "spins", "the long way round",
         "the spline's keys change sign there: export them on one side, or as linear keys");
    tell(turns_, "pop", "jerks", fmt::format("{} degrees", rounded(turns_.amount)), smooth);
    tell(leg_snaps_, "pop", "snaps", fmt::format("{} degrees", rounded(leg_snaps_.amount)),
         "a leg does so as its IK locks or it lands; ease it, unless that is the style", true);
    tell(shifts_, "pop", "jerks", fmt::format("{} mm", rounded(1000 * shifts_.amount)), smooth);
    tell(scales_, "scale-keys", "scales", fmt::format("by {}%", rounded(100 * scales_.amount)),
         "remove the scale keys or, if your engine plays them, silence this");
  }

  const Subject& subject_;
  const double flip_chord_ = 2 * math::sin(flip_degrees / 4);
  const double least_chord_ = 2 * math::sin(std::min(subject_.limits.pop_degrees.value_or(25), flip_degrees) / 4);
  std::vector<Track::Value> values_;  // of the latest channel, on each frame
  std::vector<double> steps_;         // between them
  Worst flips_, sign_flips_, turns_, leg_snaps_, shifts_, scales_;
  Fingerprint fingerprint_{};
  uint64_t channel_ = 0;
  double terms_ = 0;
  bool moves_ = false;
};

}  // namespace

void audit_channels(const Subject& subject, ClipAudit& clip) { ChannelAudit(subject).run(clip); }

}  // namespace posebake::audit
