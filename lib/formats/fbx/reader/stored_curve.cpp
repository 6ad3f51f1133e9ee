#include "formats/fbx/reader/stored_curve.h"

#include <algorithm>
#include <cmath>

#include "base/time.h"

namespace posebake::fbx {
namespace {

namespace flag = key_flag;

// The straight way from a key to a neighbour. Its span is 0 if there is none.
struct Chord {
  double span = 0, rise = 0;

  Chord() = default;
  Chord(const Key& from, const Key& to) : span(to.time - from.time), rise(to.value - from.value) {}
  double slope() const { return span > 0 ? rise / span : 0; }
};

// MotionBuilder's bias is in percent; past 500 it also adds a slope of its own.
double slope_from_excess(double bias) {
  const double excess = std::max(0.0, std::abs(bias) / 100 - 5);
  return 40 * excess * excess;
}

double automatic_end_slope(const Chord& chord, uint32_t flags, double bias) {
  if ((flags & flag::no_overshoot) || ((flags & flag::flat_beside_equal) && chord.rise == 0)) return 0;
  return chord.slope() + (flags & flag::time_independent ? 0 : std::copysign(slope_from_excess(bias), bias));
}

double automatic_slope(const Key& key, const Chord& left, const Chord& right, uint32_t flags, double bias) {
  if ((flags & flag::flat_beside_equal) && (left.rise == 0 || right.rise == 0)) return 0;
  const double span = left.span + right.span;
  double slope = (left.rise + right.rise) / span;
  if (!(flags & flag::time_independent)) {
    // Halfway between the secant and the tangent of the parabola through the three keys.
    slope = (slope + (left.slope() * right.span + right.slope() * left.span) / span) / 2;
    const double pull = (bias > 0 ? right : left).slope() - slope;
    slope += pull * std::abs(bias) / 100 + std::copysign(slope_from_excess(bias), std::abs(pull) > 1e-5 ? pull : bias);
  }
  if (!(flags & flag::no_overshoot)) return slope;

  // Neither handle may pass the value of the neighbour that it points to.
  const double sign = slope < 0 ? -1 : 1;
  const auto steepest = [&](const Chord& chord, double weight) {
    return weight > 0 ? std::max(0.0, sign * chord.slope() / weight) : 0;
  };
  return sign * std::min({sign * slope, steepest(left, key.in.weight), steepest(right, key.out.weight)});
}

void set_automatic_slopes(Key& key, const Chord& left, const Chord& right, uint32_t flags) {
  const double in_bias = -key.in.slope, out_bias = key.out.slope;
  if (left.span > 0 && right.span > 0) {
    key.in.slope = automatic_slope(key, left, right, flags, in_bias);
    key.out.slope = automatic_slope(key, left, right, flags, out_bias);
  } else if (left.span > 0) {
    key.in.slope = key.out.slope = automatic_end_slope(left, flags, in_bias);
  } else {
    key.in.slope = key.out.slope = right.span > 0 ? automatic_end_slope(right, flags, out_bias) : 0;
  }
}

// Kochanek and Bartels's tangents, from the chords' slopes.
void set_tcb_slopes(Key& key, const Chord& left, const Chord& right, const KeyAttributes& attributes) {
  const double tension = attributes.data[0], continuity = attributes.data[1], bias = attributes.data[2];
  const double scale = (1 - tension) / (left.span > 0 && right.span > 0 ? 2 : 1);
  const double behind = scale * (1 + bias) * left.slope(), ahead = scale * (1 - bias) * right.slope();
  key.in.slope = behind * (1 - continuity) + ahead * (1 + continuity);
  key.out.slope = behind * (1 + continuity) + ahead * (1 - continuity);
}

// A key's attributes describe the way to the next key, so they also give that one's incoming tangent.
void shape_key(std::vector<Key>& keys, size_t index, const KeyAttributes& attributes) {
  Key& key = keys[index];
  const bool last = index + 1 == keys.size();
  const Chord left = index > 0 ? Chord(keys[index - 1], key) : Chord();
  const Chord right = last ? Chord() : Chord(key, keys[index + 1]);
  const uint32_t flags = attributes.flags;
  Tangent next_in;
  if (flags & flag::constant) {
    key.shape = flags & flag::takes_next_value ? Key::Shape::hold_next : Key::Shape::hold;
  } else if (!(flags & flag::cubic)) {
    key.out.slope = next_in.slope = right.slope();
  } else if (flags & flag::tcb) {
    key.shape = Key::Shape::cubic;
    set_tcb_slopes(key, left, right, attributes);
  } else {
    key.shape = Key::Shape::cubic;
    key.out = {attributes.data[0], attributes.out_weight};
    next_in = {attributes.data[1], attributes.next_in_weight};
    if (!(flags & flag::user)) set_automatic_slopes(key, left, right, flags);
  }
  if (!last) keys[index + 1].in = next_in;
}

bool is_straight(const KeyAttributes& run) { return !(run.flags & (flag::constant | flag::cubic)); }

// Whether keys of one value could still have a slope.
bool may_slope(const KeyAttributes& run) {
  return (run.flags & flag::cubic) && ((run.flags & flag::tcb) || run.data[0] != 0 || run.data[1] != 0);
}

}  // namespace

KeyTimes::KeyTimes(std::vector<double> seconds) : seconds_(std::move(seconds)) {
  const auto close = [](double earlier, double later) { return later - earlier <= 4 * time_tolerance; };
  distinct_ = std::adjacent_find(seconds_.begin(), seconds_.end(), close) == seconds_.end();
}

void KeyTimes::move_to(double time) {
  asked_ = time;
  const auto is_past = [&](double key_time) { return time - key_time > time_tolerance / 2; };
  const auto is_first_ahead = [&](size_t key) {
    return key > 0 && key < seconds_.size() && is_past(seconds_[key - 1]) && !is_past(seconds_[key]);
  };
  size_t key = is_first_ahead(spot_.key) ? spot_.key : spot_.key + 1;
  if (!is_first_ahead(key)) key = std::ranges::partition_point(seconds_, is_past) - seconds_.begin();

  spot_ = {Spot::Kind::unsure, key};
  if (!distinct_ || key == seconds_.size()) return;
  const double ahead = seconds_[key] - time;
  if (ahead <= time_tolerance / 2) {
    spot_.kind = Spot::Kind::on_key;
  } else if (key > 0 && std::min(ahead, time - seconds_[key - 1]) > time_tolerance) {
    spot_ = {Spot::Kind::before_key, key, (time - seconds_[key - 1]) / (seconds_[key] - seconds_[key - 1])};
  }
}

StoredCurve::StoredCurve(std::shared_ptr<KeyTimes> times, std::vector<double> values, std::vector<KeyAttributes> runs,
                         Extrapolation before, Extrapolation after)
    : times_(std::move(times)),
      values_(std::move(values)),
      runs_(std::move(runs)),
      straight_(std::ranges::all_of(runs_, is_straight)),
      shaped_{{}, before, after} {
  // Baked files key every channel on every frame, though most never change.
  if (constant() || !is_flat()) return;
  values_ = std::vector{values_[0]};
  runs_ = std::vector<KeyAttributes>();
  shaped_ = Curve();
}

bool StoredCurve::is_flat() {
  if (std::ranges::any_of(values_, [&](double value) { return value != values_[0]; })) return false;
  return std::ranges::none_of(runs_, may_slope) ||
         std::ranges::all_of(shaped().keys, [](const Key& key) { return key.in.slope == 0 && key.out.slope == 0; });
}

double StoredCurve::varying_at(double time, Side side) {
  using Kind = KeyTimes::Spot::Kind;
  const auto [kind, key, share] = times_->spot_of(time);
  if (kind == Kind::on_key && side == Side::on) return values_[key];
  if (kind == Kind::before_key && straight_) return values_[key - 1] + (values_[key] - values_[key - 1]) * share;
  return shaped().at(time, side);
}

const Curve& StoredCurve::shaped() {
  std::vector<Key>& keys = shaped_.keys;
  if (!keys.empty()) return shaped_;
  keys.reserve(values_.size());
  for (size_t i = 0; i < values_.size(); ++i) keys.push_back({times_->seconds()[i], values_[i]});
  size_t index = 0;
  for (const KeyAttributes& run : runs_) {
    for (int32_t count = 0; count < run.keys && index < keys.size(); ++count) shape_key(keys, index++, run);
  }
  return shaped_;
}

bool StoredCurve::add_jumps(double start, double end, size_t most, std::vector<Jump>& jumps) {
  const auto steps = [](const KeyAttributes& run) { return (run.flags & flag::constant) != 0; };
  if (constant() || (times_->distinct() && std::ranges::none_of(runs_, steps))) return true;
  return shaped().add_jumps(start, end, most, jumps);
}

}  // namespace posebake::fbx
