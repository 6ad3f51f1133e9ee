#include "timeline/timeline.h"

namespace posebake {

void SharedNumbers::push_back(double number) {
  if (size_ < all_->size() && (*all_)[size_] != number)
    all_ = std::make_shared<std::vector<double>>(all_->begin(), all_->begin() + static_cast<ptrdiff_t>(size_));
  if (size_++ == all_->size()) all_->push_back(number);
}

void Curve::add_key(double time, double value) {
  if (is_angle) {
    value =
        values.empty() ? math::normalize_angle(value) : values.back() + math::normalize_angle(value - values.back());
  }
  times.push_back(time);
  values.push_back(value);
}

void Curve::finish() {
  if (shape != Shape::cubic) return;
  slopes.assign(times.size(), 0);
  for (size_t key = 1; key + 1 < times.size(); ++key) {
    const double before = times[key] - times[key - 1], after = times[key + 1] - times[key];
    if (before <= time_tolerance || after <= time_tolerance) continue;
    const double in = (values[key] - values[key - 1]) / before, out = (values[key + 1] - values[key]) / after;
    // Fritsch and Butland's weighted harmonic mean.
    if (in * out > 0) slopes[key] = 3 * (before + after) / ((before + 2 * after) / in + (2 * before + after) / out);
  }
}

double Curve::cubic_rise(size_t key, double past) const {
  if (key + 1 == times.size()) return 0;
  const double span = times[key + 1] - times[key], t = past / span, rise = values[key + 1] - values[key];
  return rise * t * t * (3 - 2 * t) + span * t * (1 - t) * (slopes[key] * (1 - t) - slopes[key + 1] * t);
}

void Timeline::hold(const Input& input, const Vec3& value) {
  for (int part = 0; part < input.part_count(); ++part) hold_part(input, part, value[part]);
}

void Timeline::hold_part(const Input& input, int part, double value) {
  const int slot = input.slot + part;
  std::erase_if(curves, [&](const Curve& curve) { return curve.slot == slot; });
  std::erase_if(triggers, [&](const Trigger& trigger) { return trigger.slot == slot; });
  if (input.kind == Input::Kind::request) return triggers.push_back({slot, Input::no_request, {{0, value}}});
  curves.push_back({slot, Curve::Shape::step, input.kind == Input::Kind::rotator});
  curves.back().add_key(0, value);
}

TimelinePlayer::TimelinePlayer(const Timeline& timeline)
    : timeline_(&timeline), keys_(timeline.curves.size() + timeline.triggers.size()) {}

void TimelinePlayer::write(double time, Values& values) {
  size_t* key = keys_.data();
  for (const Curve& curve : timeline_->curves) values.slots[curve.slot] = curve.at(time, *key++);
  for (const Trigger& trigger : timeline_->triggers) {
    const size_t first = *key;
    while (*key < trigger.firings.size() && reached(time, trigger.firings[*key].time)) ++*key;
    values.slots[trigger.slot] = *key > first ? trigger.firings[*key - 1].value : trigger.between;
    ++key;
  }
}

}  // namespace posebake
