#include "graph/fades/fade_style.h"

#include <fmt/core.h>

#include <algorithm>

#include "graph/load/builder.h"
#include "graph/load/joints.h"

namespace posebake {

const Keys FadeStyle::keys{
    "a fade",
    {{"duration", "number", "seconds that the fade takes (0.2)"},
     {"curve", curve_shape, "its shape, or [progress, weight] keys (linear; smoothstep if inertial)"},
     {"blend", "'crossfade'|'inertial'", "inertial stops the old pose, and lets its last motion die away (crossfade)"},
     {"joint_durations", "{number}", "shorter times for some joints and all below them, or for named masks"},
     {"interruptible", "bool", "whether another fade may start before it is over (true)"}}};

FadeCurve::FadeCurve(const Value& source) : shape_(Shape::keys) {
  if (!source.is_list()) {
    shape_ = static_cast<Shape>(source.choice({"linear", "smoothstep", "ease_in", "ease_out", "sine"}, "curves"));
    return;
  }
  for (const Value& key : source.items()) {
    if (!key.is_list() || key.items().size() != 2) {
      key.fail("a key of a fade is a pair of progress and weight", "write the curve as [[0, 0], [0.5, 0.8], [1, 1]]");
    }
    const double least = keys_.empty() ? 0 : keys_.back().first;
    keys_.emplace_back(key.items()[0].number(least, 1), key.items()[1].number(0, 1));
  }
  if (keys_.empty() || keys_.front().first > 0) keys_.insert(keys_.begin(), {0, 0});
  if (keys_.back().first < 1) keys_.emplace_back(1, 1);
}

double FadeCurve::operator()(double progress) const {
  // clang-format off
  switch (shape_) {
    case Shape::linear: return progress;
    case Shape::smoothstep: return progress * progress * (3 - 2 * progress);
    case Shape::ease_in: return progress * progress;
    case Shape::ease_out: return progress * (2 - progress);
    case Shape::sine: return (1 - math::cos(180 * progress)) / 2;
    case Shape::keys: break;
  }
  // clang-format on
  const auto next =
      std::partition_point(keys_.begin() + 1, keys_.end() - 1, [&](auto key) { return key.first <= progress; });
  const auto [from, low] = next[-1];
  const auto [to, high] = *next;
  const double weight = to > from ? low + (high - low) * (progress - from) / (to - from) : high;
  // A source that the curve will come back to must keep running.
  const bool comes_back = weight == 1 && std::any_of(next, keys_.end(), [](auto key) { return key.second < 1; });
  return comes_back ? 1 - 1e-12 : weight;
}

double FadeStyle::weight_after(double elapsed, double over) const {
  return reached(elapsed, over) ? 1 : curve(elapsed / over);
}

FadeStyle FadeStyle::read(const Fields& fields, Builder& builder) {
  FadeStyle style{fields.number("duration", default_duration, 0)};
  if (const Value* blend = fields.find("blend"))
    style.inertial = blend->choice({"crossfade", "inertial"}, "blends") == 1;
  builder.graph().has_inertia |= style.inertial;
  if (style.inertial) style.curve = FadeCurve(FadeCurve::Shape::smoothstep);
  if (const Value* curve = fields.find("curve")) style.curve = FadeCurve(*curve);

  const Skeleton& skeleton = builder.graph().rig.skeleton;
  for (const auto& [name, value] : fields["joint_durations"].entries()) {
    const double seconds = value.number(0);
    if (seconds > style.duration) {
      value.fail(fmt::format("{} s is longer than the fade's duration of {} s", seconds, style.duration),
                 "make `duration` the longest time, and list the quicker joints here");
    }
    const std::vector<double> shares =
        builder.mask(builder.has_mask(name.text()) ? name : Value::list({name}, name.place()));
    style.joint_durations.resize(skeleton.size(), style.duration);
    for (size_t joint = 0; joint < shares.size(); ++joint) {
      style.joint_durations[joint] = style.joint_durations[joint] * (1 - shares[joint]) + seconds * shares[joint];
    }
  }
  return style;
}

}  // namespace posebake
