#include <algorithm>
#include <array>

#include "base/limits.h"
#include "engines/godot/files/animation.h"
#include "engines/godot/files/transforms.h"
#include "math/euler.h"
#include "math/functions.h"

namespace posebake::godot {
namespace {

double power(double base, double exponent) { return base <= 0 ? 0 : math::exp(math::log(base) * exponent); }

// Over 1 eases in, under 1 eases out, and under 0 does both.
double eased(double x, double easing) {
  if (easing == 1) return x;
  if (easing > 1) return power(x, easing);
  if (easing > 0) return 1 - power(1 - x, 1 / easing);
  return x < 0.5 ? power(2 * x, -easing) / 2 : 1 - power(2 - 2 * x, -easing) / 2;
}

// The engine leaves the axis of a turn under half a degree unnormalised, which all but drops that turn.
Vec3 rotation_log(const Quat& q) {
  const double sine = length(q.axis_part()), angle = 2 * math::radians(math::atan2(sine, q.w));
  return q.axis_part() * (std::abs(q.w) > 1 - 1e-5 ? angle : angle / sine);
}

Quat rotation_exp(const Vec3& v) {
  return length(v) < 1e-5 ? Quat{} : axis_angle(normalized(v), math::degrees(length(v)));
}

// The way from one key to the next, with the keys on either side of them.
class KeySpan {
 public:
  KeySpan(const AnimationTrack& track, const std::array<Key, 4>& keys)
      : track_(track), keys_(keys), is_quaternion_(track.width() == 4 && !track.has_euler_keys) {
    if (is_quaternion_) {
      for (Key& key : keys_) key.value = key_value(normalized(to_quat(key.value)));
    }
    bring_beside(0, 1);
    bring_beside(2, 1);
    bring_beside(3, 2);
  }

  double start() const { return keys_[1].time; }
  double end() const { return keys_[2].time; }
  bool holds() const {
    return track_.interpolation == Interpolation::step || keys_[1].easing == 0 || end() - start() < 1e-5;
  }
  bool is_straight() const {
    return holds() || (track_.interpolation == Interpolation::linear && keys_[1].easing == 1 && !track_.has_euler_keys);
  }

  Track::Value at(double time) const {
    const Track::Value value =
        holds() ? keys_[1].value
                : part_way(eased(std::clamp((time - start()) / (end() - start()), 0.0, 1.0), keys_[1].easing));
    return posed_value(track_, value);
  }

 private:
  void bring_beside(int key, int other) {
    Track::Value& value = keys_[key].value;
    const Track::Value& near = keys_[other].value;
    if (is_quaternion_) value = key_value(beside(to_quat(value), to_quat(near)));
    if (!track_.has_euler_keys || !track_.takes_short_way) return;
    for (int i = 0; i < 3; ++i)
      value[i] = near[i] + math::radians(math::normalize_angle(math::degrees(value[i] - near[i])));
  }

  // Barry and Goldman's pyramid of straight blends, which is a Catmull-Rom spline on uneven times.
  Vec3 spline(const std::array<Vec3, 4>& points, double fraction) const {
    const double time = start() + (end() - start()) * fraction;
    const auto along = [&](int from, int to) {
      const double span = keys_[to].time - keys_[from].time;
      return span == 0 ? (from == 0 ? 0.0 : 1.0) : (time - keys_[from].time) / span;
    };
    const Vec3 middle = lerp(points[1], points[2], fraction);
    return lerp(lerp(lerp(points[0], points[1], along(0, 1)), middle, along(0, 2)),
                lerp(middle, lerp(points[2], points[3], along(2, 3)), along(1, 3)), fraction);
  }

  Quat spline_about(int key, double fraction) const {
    const Quat centre = to_quat(keys_[key].value);
    std::array<Vec3, 4> logs;
    for (int i = 0; i < 4; ++i) logs[i] = rotation_log(inverse(centre) * to_quat(keys_[i].value));
    return centre * rotation_exp(spline(logs, fraction));
  }

  Track::Value part_way(double fraction) const {
    const bool cubic = track_.interpolation == Interpolation::cubic;
    // A cubic loop with unlike keys at both its ends misses them, as the engine's does.
    if (!cubic && (fraction == 0 || fraction == 1)) return keys_[fraction == 0 ? 1 : 2].value;
    if (is_quaternion_) {
      return key_value(cubic ? slerp(spline_about(1, fraction), spline_about(2, fraction), fraction)
                             : slerp(to_quat(keys_[1].value), to_quat(keys_[2].value), fraction));
    }
    std::array<Vec3, 4> points;
    for (int i = 0; i < 4; ++i) points[i] = to_vec3(keys_[i].value);
    return key_value(cubic ? spline(points, fraction) : lerp(points[1], points[2], fraction));
  }

  const AnimationTrack& track_;
  std::array<Key, 4> keys_;
  bool is_quaternion_;
};

// Past either end the keys stop, repeat, or repeat mirrored.
Key unrolled_key(const Keys& keys, int64_t index, double length, LoopMode wrap) {
  const int64_t count = std::ssize(keys);
  if (wrap == LoopMode::none || (index >= 0 && index < count)) return keys[std::clamp<int64_t>(index, 0, count - 1)];
  if (wrap == LoopMode::linear) {
    Key key = keys[(index + count) % count];
    key.time += index < 0 ? -length : length;
    return key;
  }
  Key key = keys[index < 0 ? -1 - index : 2 * count - 1 - index];
  key.time = (index < 0 ? 0 : 2 * length) - key.time;
  return key;
}

class TrackWriter {
 public:
  explicit TrackWriter(const AnimationTrack& source) : source_(source), track_{source.width()} {
    if (source.interpolation == Interpolation::step) track_.interpolation = Interpolation::step;
  }

  void add_span(const KeySpan& span, double from, double to) {
    const Track::Value first = span.at(from);
    if (track_.empty() || apart(first, last_) > 0) add(from, first);
    if (to <= from || track_.interpolation == Interpolation::step) return;
    if (span.is_straight()) return add(to, span.at(to));
    add_curve(span, to, span.at(to));
  }

  void add(double time, const Track::Value& value) {
    if (std::ssize(track_.times) > limits::keys / 10)
      throw Error(source_.place, "this track's curves need too many keys to follow", "make it linear, or split it");
    track_.times.push_back(time);
    for (int i = 0; i < track_.width; ++i)
      track_.values.push_back(static_cast<float>(std::clamp(value[i], -1e38, 1e38)));
    last_ = value;
  }

  Track finish() { return std::move(track_); }

 private:
  double apart(const Track::Value& a, Track::Value b) const {
    if (track_.width == 4) b = key_value(beside(to_quat(b), to_quat(a)));
    double most = 0;
    for (int i = 0; i < track_.width; ++i)
      most = std::max(most, std::abs(a[i] - b[i]) / std::max(1.0, std::abs(a[i]) / 4));
    return most < 1e-9 ? 0 : most;
  }

  // Halving gives tracks with the same key times the same new times too, which a Clip can share.
  void add_curve(const KeySpan& span, double to, const Track::Value& end) {
    constexpr double tolerance = 5e-6, shortest = 1e-4;
    const double from = track_.times.back();
    const auto strays = [&](double fraction) {
      const Track::Value straight = track_.width == 4 ? key_value(slerp(to_quat(last_), to_quat(end), fraction))
                                                      : key_value(lerp(to_vec3(last_), to_vec3(end), fraction));
      return apart(span.at(from + (to - from) * fraction), straight) > tolerance;
    };
    if (to - from < shortest || !(strays(0.5) || strays(0.2) || strays(0.8))) return add(to, end);
    add_curve(span, (from + to) / 2, span.at((from + to) / 2));
    add_curve(span, to, end);
  }

  const AnimationTrack& source_;
  Track track_;
  Track::Value last_{};
};

}  // namespace

Track::Value posed_value(const AnimationTrack& track, const Track::Value& value) {
  if (track.has_euler_keys) return key_value(from_euler(to_vec3(value) * math::degrees(1), {2, 0, 1}));
  return track.width() == 4 ? key_value(normalized(to_quat(value))) : value;
}

Track sample_track(const AnimationTrack& track, double length, LoopMode loop_mode) {
  Keys keys = track.keys();
  const auto is_late = [&](const Key& key) { return key.time > length && !nearly_equal(length, key.time); };
  if (!track.is_compressed) std::erase_if(keys, is_late);
  TrackWriter writer(track);
  const LoopMode wrap = track.loop_wrap && keys.size() > 1 ? loop_mode : LoopMode::none;
  const int64_t count = std::ssize(keys);
  for (int64_t i = -1; i < count && count > 0 && (i < 0 || !is_late(keys[i])); ++i) {
    const double from = i < 0 ? 0 : std::clamp(keys[i].time, 0.0, length);
    const double to = i + 1 < count ? std::min(keys[i + 1].time, length) : length;
    if (to <= from && i + 1 < count) continue;
    std::array<Key, 4> around;
    for (int k = 0; k < 4; ++k) around[k] = unrolled_key(keys, i - 1 + k, length, wrap);
    writer.add_span(KeySpan(track, around), from, to);
  }
  return writer.finish();
}

}  // namespace posebake::godot
