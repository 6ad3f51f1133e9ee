#include "rig/take.h"

#include <algorithm>

#include "rig/key_place.h"

namespace posebake {
namespace {

Track::Value from_quat(const Quat& q) { return {q.x, q.y, q.z, q.w}; }

Track::Value value_at(const Track& track, const KeyPlace& place) {
  if (place.part == 0 || track.interpolation == Interpolation::step) return track.key(place.key);
  Track::Value value{};
  if (track.interpolation == Interpolation::linear) {
    const Track::Value a = track.key(place.key), b = track.key(place.key + 1);
    if (track.width == 4) return from_quat(slerp(to_quat(a), to_quat(b), place.part));
    for (int i = 0; i < track.width; ++i) value[i] = a[i] + (b[i] - a[i]) * place.part;
    return value;
  }
  const int width = track.width;
  const float* from = &track.values[place.key * 3 * width + width];  // value, out, then the next in, value
  const double rise = place.rise(), out = place.leaving(), in = place.arriving();
  for (int i = 0; i < width; ++i) {
    const double start = from[i], end = from[3 * width + i];
    value[i] = start + (end - start) * rise + from[width + i] * out + from[2 * width + i] * in;
  }
  return width == 4 ? from_quat(normalized(to_quat(value))) : value;
}

}  // namespace

bool Track::constant() const {
  if (times.size() <= 1) return true;
  const size_t stride = values.size() / times.size();
  if (!std::equal(values.begin() + stride, values.end(), values.begin())) return false;
  if (interpolation != Interpolation::cubic) return true;
  for (int i = 0; i < width; ++i) {
    if (values[i] != 0 || values[2 * width + i] != 0) return false;
  }
  return true;
}

Track::Value Track::key(size_t index) const {
  const float* first = &values[interpolation == Interpolation::cubic ? (index * 3 + 1) * width : index * width];
  const auto part = [&](int i) -> double { return i < width ? first[i] : 0; };
  const Value value{part(0), part(1), part(2), part(3)};
  // A key that is as unit as floats can be keeps its bits, so that a baked file reads back unchanged.
  const bool needs_normalizing = width == 4 && std::abs(dot(to_quat(value), to_quat(value)) - 1) > 1e-6;
  return needs_normalizing ? from_quat(normalized(to_quat(value))) : value;
}

Track::Value Track::at(double time) const { return value_at(*this, KeyPlace::among(times, time)); }

Track::Value Track::just_before(double time) const {
  const size_t next = std::lower_bound(times.begin(), times.end(), time - time_tolerance) - times.begin();
  if (interpolation == Interpolation::step && next > 0) return key(next - 1);
  const bool on_key = next < times.size() && times[next] - time <= time_tolerance;
  return value_at(*this, KeyPlace::before(next, times, on_key ? times[next] : time));
}

Transform JointTracks::at(double time, const Transform& rest) const {
  return {translation.empty() ? rest.translation : to_vec3(translation.at(time)),
          rotation.empty() ? rest.rotation : to_quat(rotation.at(time)),
          scale.empty() ? rest.scale : to_vec3(scale.at(time))};
}

std::vector<Transform> Take::pose_at(double time, const Skeleton& skeleton) const {
  std::vector<Transform> pose(joints.size());
  for (size_t i = 0; i < joints.size(); ++i) pose[i] = joints[i].at(time, skeleton.joints[i].rest);
  return pose;
}

}  // namespace posebake
