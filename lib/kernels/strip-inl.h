// Between a recording, its strips and vectors. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_STRIP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_STRIP_INL_H
#undef POSEBAKE_KERNELS_STRIP_INL_H
#else
#define POSEBAKE_KERNELS_STRIP_INL_H
#endif

#include <hwy/cache_control.h>

#include <algorithm>

#include "kernels/exports.h"
#include "kernels/geometry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

static_assert(strip_frames % double_lanes == 0);

// From a strip or a track: the frames from `at` on.
inline Vec3s frames_of(const Strip<Vec3>& rows, int at) {
  return {load_doubles(&rows.x[at]), load_doubles(&rows.y[at]), load_doubles(&rows.z[at])};
}
template <class Rotations>
inline Quats frames_of(const Rotations& rows, int64_t at) {
  return {load_doubles(&rows.x[at]), load_doubles(&rows.y[at]), load_doubles(&rows.z[at]), load_doubles(&rows.w[at])};
}
inline Transforms frames_of(const Strip<Transform>& rows, int at) {
  return {frames_of(rows.translation, at), frames_of(rows.rotation, at), frames_of(rows.scale, at)};
}
inline Affines frames_of(const Strip<Affine>& rows, int at) {
  return {frames_of(rows.x, at), frames_of(rows.y, at), frames_of(rows.z, at), frames_of(rows.origin, at)};
}

inline void store_frames(const Vec3s& v, Strip<Vec3>& rows, int at) {
  store_doubles(v.x, &rows.x[at]);
  store_doubles(v.y, &rows.y[at]);
  store_doubles(v.z, &rows.z[at]);
}
inline void store_frames(const Quats& q, Strip<Quat>& rows, int at) {
  store_doubles(q.x, &rows.x[at]);
  store_doubles(q.y, &rows.y[at]);
  store_doubles(q.z, &rows.z[at]);
  store_doubles(q.w, &rows.w[at]);
}
inline void store_frames(const Affines& matrix, Strip<Affine>& rows, int at) {
  store_frames(matrix.x, rows.x, at);
  store_frames(matrix.y, rows.y, at);
  store_frames(matrix.z, rows.z, at);
  store_frames(matrix.origin, rows.origin, at);
}

// `first`, `first + 1` and so on.
inline Doubles counting_from(int64_t first) {
  static constexpr double steps[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load_doubles(steps) + static_cast<double>(first);
}

inline double largest_lane(const Doubles& values) {
  double each[double_lanes];
  store_doubles(values, each);
  double largest = each[0];
  for (const double one : each) largest = std::max(largest, one);
  return largest;
}

// Callers take turns among more channels than the processor follows by itself, so the next strip is sent for.
template <int floats, class Value, class Make>
inline void copy_frames(const Samples& samples, int64_t first, Strip<Value>& out, const Make& value_of) {
  const int64_t last = sample_count(samples) - 1;
  const float* values = samples.values.data();
  if (first + 2 * int64_t{strip_frames} > last) {
    for (int frame = 0; frame < strip_frames; ++frame)
      out.set(frame, value_of(values + std::min(first + frame, last) * floats));
    return;
  }
  values += first * floats;
  constexpr int strip_floats = strip_frames * floats, line_floats = 16;
  for (int ahead = strip_floats; ahead < 2 * strip_floats; ahead += line_floats) hwy::Prefetch(values + ahead);
  for (int frame = 0; frame < strip_frames; ++frame, values += floats) out.set(frame, value_of(values));
}

POSEBAKE_FLATTEN inline void read_vectors(const Samples& samples, int64_t first, Strip<Vec3>& out) {
  const auto vector_of = [](const float* v) { return Vec3{v[0], v[1], v[2]}; };
  if (!samples.constant()) return copy_frames<3>(samples, first, out, vector_of);
  const Vec3s still = in_each_lane(vector_of(samples.values.data()));
  for (int at = 0; at < strip_frames; at += double_lanes) store_frames(still, out, at);
}

POSEBAKE_FLATTEN inline void read_rotations(const Samples& samples, int64_t first, const Quat* turn, Strip<Quat>& out) {
  copy_frames<4>(samples, first, out, [](const float* q) { return Quat{q[0], q[1], q[2], q[3]}; });
  for (int at = 0; at < strip_frames; at += double_lanes) {
    const Quats q = frames_of(out, at);
    store_frames(normalized(turn != nullptr ? in_each_lane(*turn) * q : q), out, at);
  }
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
