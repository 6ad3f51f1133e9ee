#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands/check/checks.h"
#include "rig/anatomy.h"
#include "rig/legs.h"

namespace posebake {
namespace {

// As parts of the skeleton's size: a second, and in one stretch.
constexpr double creeping_speed = 0.15, visible_slide = 0.2;

// Seconds. A stretch ends after this long in the air, or once a foot has gripped: a heel may skid as it lands.
constexpr double longest_pause = 0.3, grip = 0.06;

// Of the character's own step. A blend of two sound gaits slips by less.
constexpr double sliding_share = 0.25;

// Seconds of support over which a gait's usual slip is judged.
constexpr double slip_seconds = 1;

// Degrees that a character turns on the spot before it is seen that its feet turn with it.
constexpr double visible_spin = 45;

struct FootReading {
  Vec3 place;  // on the ground
  bool is_low;
};

// A frame slides by what the character's support moves: one that stands on a still point does not slide.
class FootWatcher : public Watcher {
 public:
  explicit FootWatcher(const Run& run)
      : graph_(run.graph),
        body_(run.graph.rig.skeleton),
        legs_(find_legs(body_.skeleton)),
        rate_(run.schedule.frame_rate),
        last_(legs_.joints.size()),
        steps_(legs_.joints.size()) {
    legs_.stature.size = body_.size;
  }

  void measure(std::span<const Frame> frames, std::string& out) const override {
    std::vector<ModelJoint> model(body_.joints());
    for (const Frame& frame : frames) {
      for (const int joint : legs_.chain) {
        const int parent = graph_.rig.parents[joint];
        model[joint] = (parent < 0 ? ModelJoint{} : model[parent]).child(graph_.rig.layout.get(frame.pose, joint));
      }
      for (const Legs::FootJoint& foot : legs_.joints) {
        const Vec3 point = frame.to_world.point(model[foot.joint].position());
        const double height = point.y - frame.report->actor.position.y - frame.root.offset.y;
        append_measured(out,
                        FootReading{on_ground(point), height <= foot.standing_height + legs_.stature.contact_height()});
      }
    }
  }

  void watch(std::span<const Frame> frames, std::string_view measured) override {
    for (const Frame& frame : frames) {
      const Placement stand = frame.report->actor * frame.root.placement(), before = std::exchange(last_stand_, stand);
      const Vec3 step = stand.position - before.position;
      for (size_t i = 0; i < last_.size(); ++i) {
        const auto now = take_measured<FootReading>(measured);
        steps_[i] = {now.place - last_[i].place, now.is_low && last_[i].is_low};
        last_[i] = now;
      }
      const Vec3& actor = frame.report->actor.position;
      actor_moves_ = actor != last_actor_.value_or(actor);
      actor_travels_ = actor_travels_ || actor_moves_;
      last_actor_ = actor;

      const int support = find_support(steps_, step);
      if (support < 0) continue;
      const double moved = length(steps_[support].over_ground);
      const double creep = creeping_speed * body_.size * rate_.time_of(1);
      if (moved > creep && moved > sliding_share * length(step)) note(frame, legs_.joints[support].joint, moved);
      if (length(step) <= creep) {
        note_spin(frame, support, before, stand);
        slip_ = {};
      } else {
        note_slip(frame, support, on_ground(step));
      }
      gripping_frames_ = moved <= creep ? gripping_frames_ + 1 : 0;
      if (rate_.time_of(gripping_frames_) >= grip) travelling_.latest = in_place_.latest = {};
    }
  }

  void conclude(Collector& out) const override {
    const bool travels = travelling_.worst.distance > visible_slide * body_.size;
    if (!travels && std::abs(worst_slip_.distance) > Slip::allowed) return conclude_slip(out);
    if (!travels && spins_.worst.distance >= visible_spin) return conclude_spin(out);
    const Slide& slide = (travels ? travelling_ : in_place_).worst;
    if (slide.distance <= visible_slide * body_.size) return;
    const Collector::Subject about = subject_of(slide);
    const std::string message = fmt::format(
        "planted feet slide {} m over the ground on {}, at {} m/s, starting with \"{}\"{}", rounded(slide.distance),
        describe(slide.frames), rounded(slide.distance / rate_.time_of(slide.sliding_frames)), body_.name(slide.foot),
        in_clip(slide));
    if (!travels) {
      return out.add("foot-slide", about,
                     {about.nodes[0]->place, message + ", as they do when a gait plays in place",
                      "to have the feet judged, give the clips `root_motion` or the graph an `actor` position"},
                     slide.frames, Severity::note);
    }
    const Collector::Text text{about.nodes[0]->place, message,
                               "match the clips' speed to the character's, by each sample's `at` or by `rate`; keep "
                               "gaits in step with `sync: markers`"};
    // Release 1.0 knew only the feet that rest near the ground.
    if (body_.feet.empty()) return out.add_if_strict("foot-slide", about, text, slide.frames);
    out.add("foot-slide", about, text, slide.frames);
  }

 private:
  struct Source {
    const Node* player = nullptr;
    const GraphClip* clip = nullptr;
  };

  struct Slide {
    FrameRange frames;
    int64_t sliding_frames = 0;
    double distance = 0;  // metres; of a spin, degrees; of a slip, its share
    int foot = 0;
    Source source = {};
  };

  struct Slides {
    Slide latest, worst;
  };

  // The heaviest clip, where layers and aims, which come after their base, lose a tie.
  static Source source_of(const TickReport& tick) {
    Source source;
    double heaviest = 0;
    for (const NodeReport& report : tick.nodes()) {
      double total = 0;
      const PlayReport* most = nullptr;
      for (const PlayReport& play : report.clips) {
        if (report.node->about.clips[play.index].role == PoseSource::Role::add) continue;
        total += play.clip->duration > 0 ? play.weight * report.weight : 0;
        if (most == nullptr || play.weight > most->weight) most = &play;
      }
      if (most == nullptr || total <= heaviest + 1e-6) continue;
      heaviest = total;
      source = {report.node, most->clip};
    }
    return source;
  }

  // A dodge or a lunge that drags its feet by its own root motion was animated that way.
  bool drags_by_design(const Frame& frame) const {
    const GraphClip* clip = source_of(*frame.report).clip;
    return !actor_moves_ && clip != nullptr && !clip->loop && clip->root_motion;
  }

  // Feet that move unevenly grip now and then at any speed, and so never make one long slide.
  void note_slip(const Frame& frame, int support, const Vec3& body_step) {
    if (body_step == Vec3{} || drags_by_design(frame)) return;
    if (slip_.steps() == 0) slip_start_ = frame.index;
    slip_.add(steps_[support], body_step);
    if (!reached(rate_.time_of(static_cast<int64_t>(slip_.steps())), slip_seconds)) return;
    const double usual = std::exchange(slip_, {}).usual();
    if (std::abs(usual) > std::abs(worst_slip_.distance))
      worst_slip_ = {{slip_start_, frame.index}, 0, usual, legs_.joints[support].joint, source_of(*frame.report)};
  }

  void note(const Frame& frame, int foot, double moved) {
    if (drags_by_design(frame)) return;
    extend(actor_travels_ || frame.root_step != Travel{} ? travelling_ : in_place_, frame, foot, moved,
           visible_slide * body_.size);
  }

  // Feet spin while even the stillest of their joints goes round with the character.
  void note_spin(const Frame& frame, int support, const Placement& before, const Placement& now) {
    const double turn = angle_between(before.rotation, now.rotation);
    if (turn == 0) return;
    const Vec3 to = last_[support].place, from = to - steps_[support].over_ground;
    const Vec3 carried = on_ground(now.point(before.inverted().point(from)));
    if (length(to - carried) < length(carried - from) / 2) {
      extend(spins_, frame, legs_.joints[support].joint, turn, visible_spin);
    } else {
      spins_.latest = {};
    }
  }

  // The clip that is named is the one that plays as the stretch becomes visible.
  void extend(Slides& slides, const Frame& frame, int foot, double amount, double visible) const {
    Slide& slide = slides.latest;
    if (slide.distance == 0 || rate_.time_of(frame.index - slide.frames.last - 1) > longest_pause)
      slide = {{frame.index, frame.index}, 0, 0, foot};
    if (slide.distance <= visible) slide.source = source_of(*frame.report);
    slide.frames.last = frame.index;
    slide.distance += amount;
    ++slide.sliding_frames;
    if (slide.distance > slides.worst.distance) slides.worst = slide;
  }

  Collector::Subject subject_of(const Slide& slide) const {
    Collector::Subject about{{slide.source.player != nullptr ? slide.source.player : graph_.output, graph_.output}};
    if (slide.source.clip != nullptr) about.clips.push_back(slide.source.clip);
    return about;
  }

  static std::string in_clip(const Slide& slide) {
    return slide.source.clip != nullptr ? fmt::format(" in \"{}\"", slide.source.clip->name) : "";
  }

  void conclude_slip(Collector& out) const {
    const Collector::Subject about = subject_of(worst_slip_);
    out.add_if_strict(
        "foot-slide", about,
        {about.nodes[0]->place,
         fmt::format("planted feet step at {}% of the character's speed on {}{}",
                     rounded(100 * (1 - worst_slip_.distance)), describe(worst_slip_.frames), in_clip(worst_slip_)),
         "put each sample `at` the speed that `posebake audit` measures, or change its `rate`"},
        worst_slip_.frames);
  }

  void conclude_spin(Collector& out) const {
    const Slide& spin = spins_.worst;
    const Collector::Subject about = subject_of(spin);
    out.add_if_strict("foot-slide", about,
                      {about.nodes[0]->place,
                       fmt::format("planted feet turn {} degrees on the spot with the character on {}{}",
                                   rounded(spin.distance), describe(spin.frames), in_clip(spin)),
                       "play a clip that steps round, with `root_motion: {yaw: true}`, or turn the upper body alone"},
                      spin.frames);
  }

  const Graph& graph_;
  Anatomy body_;
  Legs legs_;
  FrameRate rate_;
  std::vector<FootReading> last_;
  std::vector<FootStep> steps_;
  std::optional<Vec3> last_actor_;
  Placement last_stand_;
  bool actor_moves_ = false;    // on this frame
  bool actor_travels_ = false;  // on any so far
  int64_t gripping_frames_ = 0;
  Slides travelling_, in_place_, spins_;
  Slip slip_;
  int64_t slip_start_ = 0;
  Slide worst_slip_;
};

}  // namespace

std::unique_ptr<Watcher> watch_feet(const Run& run) { return std::make_unique<FootWatcher>(run); }

}  // namespace posebake
