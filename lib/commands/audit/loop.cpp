#include <fmt/core.h>

#include "base/time.h"
#include "commands/audit/subject.h"
#include "math/facing.h"
#include "rig/motion.h"
#include "rig/pose_change.h"
#include "rig/take_names.h"
#include "text/wording.h"

// Whether a clip is a loop, and how well it closes.
namespace posebake::audit {
namespace {

const TakeWords loop_words{"loop", "looping", "looped", "cycle"};
const TakeWords passage_words{"start", "stop", "to", "end", "enter", "exit", "jump", "land", "turn", "begin"};

// Seconds. A longer capture of walking is no cycle.
constexpr double longest_cycle = 3;

struct Snapshot {
  Snapshot(const Subject& subject, double time)
      : local(subject.take.pose_at(time, subject.figure.skeleton)),
        model(to_model_space(subject.figure.skeleton, local)) {}

  std::vector<Transform> local;
  std::vector<ModelJoint> model;
};

// What takes the travel and the turn between two poses out of the second.
Placement way_back(const Figure& figure, const Snapshot& from, const Snapshot& to) {
  constexpr double least_turn = 30;  // hips twist by less in any gait
  const Legs& legs = figure.legs;
  if (legs.hips < 0) return {};
  const int root = figure.skeleton.joints[legs.hips].parent;
  const auto moved = [&](int joint) {
    return joint < 0 ? Vec3{} : to.model[joint].position() - from.model[joint].position();
  };
  const auto turned = [&](int joint) {
    const Quat turn = joint < 0 ? Quat{} : to.model[joint].rotation * inverse(from.model[joint].rotation);
    const Quat yaw = normalized(Quat{0, turn.y, 0, turn.w});
    return angle_between(turn, yaw) < least_turn ? yaw : Quat{};
  };
  const double least = legs.stature.least_travel();
  const bool hips_turn = angle_between(turned(legs.hips), turned(root)) > least_turn;
  const int carrier = hips_turn || length(on_ground(moved(legs.hips) - moved(root))) > least ? legs.hips : root;
  const Quat undo = inverse(turned(hips_turn ? legs.hips : root));
  Placement back{{}, undo};
  if (carrier >= 0)
    back.position = on_ground(from.model[carrier].position() - rotate(undo, to.model[carrier].position()));
  // On stairs or a ladder the feet rise with the hips.
  const double rise = moved(legs.hips).y;
  const auto rises_too = [&](int ankle) { return std::abs(moved(ankle).y - rise) < least / 2; };
  if (std::abs(rise) > least && std::ranges::all_of(legs.ankles, rises_too)) back.position.y = -rise;
  return back;
}

// How the body differs between two poses.
struct PoseGap {
  PoseGap(const Figure& figure, const Snapshot& from, const Snapshot& to, const Placement& back) {
    for (int joint = 0; joint < figure.skeleton.size(); ++joint) {
      if (!figure.legs.in_body[joint]) continue;
      const Vec3& move = moves.emplace_back(back.point(to.model[joint].position()) - from.model[joint].position());
      total += length(move);
      metres.consider(joint, length(move));
      degrees.consider(joint, joint == figure.legs.hips
                                  ? angle_between(from.model[joint].rotation, back.rotation * to.model[joint].rotation)
                                  : angle_between(from.local[joint].rotation, to.local[joint].rotation));
    }
  }

  // The cosine between the two changes of the whole body.
  double likeness(const PoseGap& other) const {
    double both = 0, own = 0, others = 0;
    for (size_t i = 0; i < moves.size(); ++i) {
      both += dot(moves[i], other.moves[i]);
      own += dot(moves[i], moves[i]);
      others += dot(other.moves[i], other.moves[i]);
    }
    constexpr double noise = 1e-7 * 1e-7;  // a body that only twists in place moves by rounding alone
    return std::min(own, others) > noise ? both / std::sqrt(own * others) : 0;
  }

  std::vector<Vec3> moves;
  Farthest metres, degrees;
  double total = 0;  // metres, of all joints
};

class LoopAudit {
 public:
  LoopAudit(const Subject& subject, ClipAudit& clip)
      : subject_(subject),
        clip_(clip),
        start_(std::min(first_key_time(subject.take), clip.duration)),
        first_(subject, 0),
        last_(subject, clip.duration),
        seam_(subject.figure, first_, last_, way_back(subject.figure, first_, last_)) {}

  void run() {
    clip_.seam_metres = seam_.metres.amount;
    clip_.seam_degrees = seam_.degrees.amount;
    if (!clip_.fingerprint || reached(start_, clip_.duration) || fits_any(subject_.limits.one_shots)) return;
    const Limits& limits = subject_.limits;
    const bool meets = seam_.metres.amount <= limits.seam_metres.value_or(0.005 * subject_.size()) &&
                       seam_.degrees.amount <= limits.seam_degrees.value_or(3);
    const bool must_loop = fits_any(limits.loops) || name_has(loop_words);
    // An action that starts and ends at rest has ends that meet too, but is not played as a loop.
    const bool strides = subject_.gait.contacts.ground_velocity != Vec3{};
    clip_.loops = must_loop || (meets && strides) ||
                  (is_named_as_gait() && (meets || strides || seam_.total < 0.35 * reach())) || moves_through_seam();
    if (!clip_.loops) return;
    if (!meets) raise_seam();
    if (reached(0, start_)) return;
    subject_.raise(
        clip_, "loop-pause", fmt::format("holds still for {} s before its first key", rounded(start_)),
        fmt::format("export it from its first key, or give it `range: [{:.7g}, {:.7g}]`", start_, clip_.duration),
        FrameRange{0, subject_.frame_at(start_)});
  }

 private:
  bool fits_any(const std::vector<Value>& globs) const {
    return std::ranges::any_of(globs, [&](const Value& glob) { return subject_.names.fit(glob.text()); });
  }

  bool name_has(const TakeWords& words) const {
    return std::ranges::any_of(subject_.names.telling,
                               [&](const auto& name) { return words_among(words_in(name), words) > 0; });
  }

  bool is_named_as_gait() const {
    const auto is_gait = [](const std::string& name) { return names_a_gait(words_in(name)); };
    return std::ranges::any_of(subject_.names.telling, is_gait) && !name_has(passage_words) &&
           (clip_.duration < longest_cycle || !subject_.gait.contacts.feet_take_turns);
  }

  PoseGap gap_over(const Snapshot& from, const Snapshot& to) const {
    const int hips = subject_.figure.legs.hips;
    const bool travels = subject_.gait.contacts.travel_velocity != Vec3{};
    const Vec3 back = travels ? on_ground(from.model[hips].position() - to.model[hips].position()) : Vec3{};
    return {subject_.figure, from, to, {back, {}}};
  }

  // The furthest that the body gets from its first pose.
  double reach() const {
    constexpr int parts = 5;
    double furthest = 0;
    for (int part = 1; part < parts; ++part) {
      const double time = start_ + (clip_.duration - start_) * part / parts;
      furthest = std::max(furthest, gap_over(first_, {subject_, time}).total);
    }
    return furthest;
  }

  // The first frame's step, and the last's.
  std::array<PoseGap, 2> end_steps() const {
    const double frame = std::min(1 / subject_.rate, clip_.duration - start_);
    return {gap_over(first_, {subject_, start_ + frame}), gap_over({subject_, clip_.duration - frame}, last_)};
  }

  // It ends moving as it starts, at its usual pace, and within a few frames of its first pose.
  bool moves_through_seam() const {
    constexpr double most_missing_seconds = 0.15;
    const auto [opening, closing] = end_steps();
    const double pace = std::min(opening.total, closing.total) * subject_.rate;
    // In a quick gait the limbs turn about within those frames. A dash, whose feet make little of its travel, is none.
    const Contacts& contacts = subject_.gait.contacts;
    const bool is_gait = contacts.feet_take_turns && contacts.velocity() != Vec3{} && clip_.duration < longest_cycle &&
                         contacts.slip < 0.6;
    if ((!is_gait && opening.likeness(closing) < 0.3) || seam_.total > most_missing_seconds * pace) return false;
    const double furthest = reach();
    return pace * (clip_.duration - start_) > furthest && seam_.total < 0.7 * furthest;
  }

  void raise_seam() const {
    const auto [opening, closing] = end_steps();
    const double frames = 2 * seam_.total / std::max(opening.total + closing.total, 1e-12);
    const bool is_cut_short = seam_.likeness(closing) < -0.5 && seam_.likeness(opening) < -0.5 && frames > 0.5;
    const bool lacks_only_last = is_cut_short && frames < 1.4 &&
                                 seam_.metres.amount < 2 * std::max(opening.metres.amount, closing.metres.amount) &&
                                 seam_.degrees.amount < 2 * std::max(opening.degrees.amount, closing.degrees.amount);
    const auto worst = [&](const Farthest& gap, double factor, const char* unit) {
      if (gap.joint < 0) return fmt::format("0 {}", unit);
      return fmt::format("{} {} at \"{}\"", rounded(gap.amount * factor), unit, subject_.joint_name(gap.joint));
    };
    const int64_t last = subject_.frame_at(clip_.duration);
    subject_.raise(
        clip_, "loop-seam",
        fmt::format("ends away from its first pose, by {} and {}{}", worst(seam_.metres, 1000, "mm"),
                    worst(seam_.degrees, 1, "degrees"), lacks_only_last ? ", which is one frame's motion" : ""),
        lacks_only_last ? "export it with its first pose again at the end, or give it `close_loop: true`"
        : is_cut_short  ? "it looks cut short: export the whole cycle"
                        : "make its last pose its first; if it plays once, list it under `one_shots`",
        FrameRange{last, last}, lacks_only_last && !subject_.limits.seam_metres && !subject_.limits.seam_degrees);
  }

  const Subject& subject_;
  ClipAudit& clip_;
  double start_;  // of its motion
  Snapshot first_, last_;
  PoseGap seam_;
};

}  // namespace

void audit_loop(const Subject& subject, ClipAudit& clip) { LoopAudit(subject, clip).run(); }

}  // namespace posebake::audit
