// Between rotations and Euler angles: the twins of math/euler.h. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_EULER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_EULER_INL_H
#undef POSEBAKE_KERNELS_EULER_INL_H
#else
#define POSEBAKE_KERNELS_EULER_INL_H
#endif

#include "kernels/strip-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// The rows of a strip by the order in which their axes turn.
template <class Rows>
inline auto rows_in_order(Rows& rows, const EulerOrder& order) {
  const std::array by_axis{rows.x.data(), rows.y.data(), rows.z.data()};
  return std::array{by_axis[order[0]], by_axis[order[1]], by_axis[order[2]]};
}

// One of the two sets of angles of each rotation, in the order in which they turn.
struct DirectAngles {
  Doubles first, middle, last;
  Flags locked;  // then the outer two mean nothing
};

inline DirectAngles direct_angles(const Strip<Quat>& rotations, int at, const EulerOrder& order) {
  const double parity = parity_of(order);
  const auto rows = rows_in_order(rotations, order);
  const Doubles first = load_doubles(rows[0] + at), middle = load_doubles(rows[1] + at);
  const Doubles last = load_doubles(rows[2] + at) * parity, w = load_doubles(&rotations.w[at]);
  const Doubles sum_cos = w - middle, sum_sin = first + last, gap_cos = w + middle, gap_sin = first - last;
  const Doubles sum_size = sqrt(sum_cos * sum_cos + sum_sin * sum_sin);
  const Doubles gap_size = sqrt(gap_cos * gap_cos + gap_sin * gap_sin);
  const Doubles sum = 2 * atan2(sum_sin, sum_cos), difference = 2 * atan2(gap_sin, gap_cos);
  return {(sum + difference) * 0.5, 2 * atan2(gap_size, sum_size) - 90, (sum - difference) * 0.5 * parity,
          sum_size < gimbal_lock_size || gap_size < gimbal_lock_size};
}

// The whole turns, in degrees, that bring `angle` about as near to `near` as it can come.
inline Doubles turns_toward(const Doubles& angle, const Doubles& near) {
  return 360 * floor((near - angle) * (1.0 / 360) + 0.5) + 0;
}

// Each frame's angles depend on those of the frame before, so a vector's are guessed from the frame before the first,
// and then checked. If each is within 60 degrees of the one before it, `to_euler_near` adds the same whole turns. It
// also takes the same set, at most 60 * sqrt(3) away, since the other's outer angles are both at least 120 off.
inline bool guess_angles(const DirectAngles& direct, const std::array<double, 3>& start,
                         const std::array<double*, 3>& rows) {
  const Flags flipped = abs(direct.first + turns_toward(direct.first, start[0]) - start[0]) > 90;
  const Doubles bases[3] = {choose(flipped, direct.first + 180, direct.first),
                            choose(flipped, 180 - direct.middle, direct.middle),
                            choose(flipped, direct.last + 180, direct.last)};
  Flags sure = !direct.locked;
  for (int i = 0; i < 3; ++i) {
    const Doubles turns = turns_toward(bases[i], start[i]), angle = bases[i] + turns;
    double shifted[double_lanes + 1];
    shifted[0] = start[i];
    store_doubles(angle, shifted + 1);
    const Doubles before = load_doubles(shifted);
    sure = sure && abs(angle - before) <= 60;
    // No turns downward are -0 there, which keeps the sign of an angle of -0.
    store_doubles(choose(turns == 0 && before < bases[i], bases[i], angle), rows[i]);
  }
  return every(sure);
}

POSEBAKE_FLATTEN inline void follow_angles(const Strip<Quat>& rotations, const EulerOrder& order, Vec3& before,
                                           Strip<Vec3>& angles) {
  const auto rows = rows_in_order(angles, order);
  for (int at = 0; at < strip_frames; at += double_lanes) {
    if (!guess_angles(direct_angles(rotations, at, order), {before[order[0]], before[order[1]], before[order[2]]},
                      {rows[0] + at, rows[1] + at, rows[2] + at})) {
      for (int frame = at; frame < at + double_lanes; ++frame)
        angles.set(frame, before = to_euler_near(rotations.at(frame), order, before));
    }
    before = angles.at(at + double_lanes - 1);
  }
}

// `from_euler` also adds products with 0, and leaves out an angle of 0. Neither changes more than a zero's sign.
POSEBAKE_FLATTEN inline Quats rotations_of(const Vec3s& angles, const EulerChannel& channel) {
  const SinsCoses halves[3] = {sin_cos(angles.x * 0.5), sin_cos(angles.y * 0.5), sin_cos(angles.z * 0.5)};
  Doubles v[3] = {0, 0, 0}, w = 1;
  for (const int axis : channel.order) {
    const auto& [sin, cos] = halves[axis];
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    const Doubles along = v[axis], across = v[next];
    v[axis] = cos * along + sin * w;
    v[next] = cos * across - sin * v[last];
    v[last] = cos * v[last] + sin * across;
    w = cos * w - sin * along;
  }
  return in_each_lane(channel.to_local) * Quats{v[0], v[1], v[2], w};
}

inline void rotations_of_angles(const Strip<Vec3>& angles, const EulerChannel& channel, Strip<Quat>& out) {
  for (int at = 0; at < strip_frames; at += double_lanes)
    store_frames(rotations_of(frames_of(angles, at), channel), out, at);
}

POSEBAKE_FLATTEN inline void raise_steepness(const Strip<Quat>& rotations, Steepness& steepness) {
  Doubles xy = 0, xz = 0, yx = 0, yz = 0, zx = 0, zy = 0;
  for (int at = 0; at < strip_frames; at += double_lanes) {
    const Affines matrix = to_affine({in_each_lane(Vec3{}), frames_of(rotations, at), in_each_lane(Vec3{1, 1, 1})});
    xy = max(xy, abs(matrix.x.y));
    xz = max(xz, abs(matrix.x.z));
    yx = max(yx, abs(matrix.y.x));
    yz = max(yz, abs(matrix.y.z));
    zx = max(zx, abs(matrix.z.x));
    zy = max(zy, abs(matrix.z.y));
  }
  auto& [x, y, z] = steepness;
  x[1] = std::max(x[1], largest_lane(xy));
  x[2] = std::max(x[2], largest_lane(xz));
  y[0] = std::max(y[0], largest_lane(yx));
  y[2] = std::max(y[2], largest_lane(yz));
  z[0] = std::max(z[0], largest_lane(zx));
  z[1] = std::max(z[1], largest_lane(zy));
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
