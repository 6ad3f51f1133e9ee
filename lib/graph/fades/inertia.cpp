#include "graph/fades/inertia.h"

#include <utility>

#include "graph/fades/crossfade.h"

namespace posebake {

void Inertia::start(Control& control, const FadeStyle& style, const Travel& step) {
  style_ = last_.tick == control.tick() - 1 && !reached(0, style.duration) ? &style : nullptr;
  if (style_ == nullptr) return;
  elapsed_ = 0;
  tick_at_cut_ = tick_now_ = control.dt() * (control.time_scale > 0 ? control.time_scale : 1);
  step_ = step;
  last_pose_ = control.snapshot(last_.tick, last_.pose);
  pose_before_ =
      before_last_.tick == last_.tick - 1 ? control.snapshot(before_last_.tick, before_last_.pose) : last_pose_;
}

void Inertia::advance(double dt) {
  if (style_ == nullptr) return;
  tick_now_ = dt;
  if (reached(elapsed_ += dt, style_->duration)) style_ = nullptr;
}

Travel Inertia::blended(const Travel& step) const {
  if (style_ == nullptr) return step;
  const double weight = style_->weight_after(elapsed_);
  Travel mixed;
  mixed.add(step_, (1 - weight) * (tick_now_ / tick_at_cut_));
  mixed.add(step, weight);
  return mixed;
}

PoseRef Inertia::remember(Control& control, Recipe& recipe, const PoseRef& pose) {
  PoseRef result = pose;
  if (style_ != nullptr) {
    // Velocity falls by e in each third of the duration. `ticks` is how many ticks' worth of motion that adds up to.
    const double decay = style_->duration / 3;
    const double ticks = 1 + decay * (1 - math::exp(-elapsed_ / decay)) / tick_at_cut_;
    const PoseRef extrapolated[] = {PoseRef::of(*last_pose_).weighted(1 + ticks),
                                    PoseRef::of(*pose_before_).weighted(-ticks)};
    recipe.snapshots.insert(recipe.snapshots.end(), {last_pose_, pose_before_});
    result = fade_by_joint(recipe, mix_poses(recipe, extrapolated), pose, *style_, elapsed_);
  }
  before_last_ = std::exchange(last_, {control.tick(), result});
  return result;
}

void Inertia::report(NodeReport& report, std::string_view target) const {
  if (style_ != nullptr) report.fades.push_back({target, elapsed_ / style_->duration, style_->duration, true});
}

}  // namespace posebake
