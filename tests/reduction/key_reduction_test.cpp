#include "reduction/key_reduction.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <catch2/catch.hpp>

#include "kernels/kernels.h"
#include "math/functions.h"
#include "rig/take.h"
#include "support/recordings.h"

namespace posebake::test {
namespace {

Track track_of_kept(const Samples& samples, const KeptFrames& kept) {
  Track track{samples.width};
  for (const uint32_t frame : kept) {
    track.times.push_back(frame);
    track.values.insert(track.values.end(), samples.at(frame), samples.at(frame) + samples.width);
  }
  return track;
}

// Plays the kept keys as an imported take, which shares no code with the reducer.
double furthest_joint_strays(const Skeleton& skeleton, const Recording& recording, const Reduction& reduction) {
  Take take;
  for (size_t i = 0; i < recording.joints.size(); ++i) {
    take.joints.push_back({track_of_kept(recording.joints[i].translation, reduction.joints[i].translation),
                           track_of_kept(recording.joints[i].rotation, reduction.joints[i].rotation),
                           track_of_kept(recording.joints[i].scale, reduction.joints[i].scale)});
  }
  double furthest = 0;
  for (int64_t frame = 0; frame < recording.frames; ++frame) {
    const auto played = to_model_space(skeleton, take.pose_at(static_cast<double>(frame), skeleton));
    const auto exact = to_model_space(skeleton, recording.pose_at(frame));
    for (size_t i = 0; i < exact.size(); ++i) {
      furthest = std::max(furthest, length(played[i].position() - exact[i].position()));
    }
  }
  return furthest;
}

Recording record_turning(const Skeleton& skeleton, int64_t frames, const std::function<double(double)>& angle) {
  return record_motion(skeleton, frames, [&](int /*joint*/, int64_t frame) {
    return Transform{{}, axis_angle({0, 1, 0}, angle(static_cast<double>(frame)))};
  });
}

}  // namespace

TEST_CASE("reduced keys stay within the tolerance in model space, and use most of it") {
  const unsigned seed = GENERATE(1, 2, 3);
  const double tolerance = GENERATE(0.001, 0.02);
  Skeleton skeleton = straight_chain(2 + 2 * static_cast<int>(seed));
  if (seed == 2) skeleton.joints[0].rest.scale = {3, 3, 3};
  const Recording recording = record_wandering(skeleton, 400, seed);
  const Reduction reduction = reduce_keys({skeleton, recording}, tolerance);

  CHECK(reduction.keys_before == skeleton.size() * 3 * 400);
  CHECK(reduction.keys_after < reduction.keys_before * 3 / 4);
  CHECK(reduction.error_reached <= tolerance);
  CHECK(reduction.error_reached > tolerance / 2);
  const double measured = furthest_joint_strays(skeleton, recording, reduction);
  CHECK(measured <= reduction.error_reached + 1e-6);
  CHECK(measured > reduction.error_reached / 2);
}

TEST_CASE("straight runs keep only their corners") {
  const Skeleton skeleton = straight_chain(1);
  const Recording recording = record_motion(skeleton, 101, [](int /*joint*/, int64_t frame) {
    return Transform{{static_cast<double>(std::abs(frame - 37)), 0, 0}};
  });
  const Reduction reduction = reduce_keys({skeleton, recording}, 1e-4);
  CHECK(reduction.joints[0].translation == KeptFrames{0, 37, 100});
  CHECK(reduction.joints[0].rotation == KeptFrames{0});
  CHECK(reduction.keys_after == 5);
}

TEST_CASE("a leaf's turn counts although it moves no joint") {
  const Skeleton skeleton = straight_chain(1);
  const Recording nod = record_turning(skeleton, 21, [](double frame) { return 10 - std::abs(frame - 10); });
  // Ten degrees move a point 0.1 m away by 17.4 mm.
  CHECK(reduce_keys({skeleton, nod}, 0.001).joints[0].rotation == KeptFrames{0, 10, 20});
  const Reduction loose = reduce_keys({skeleton, nod}, 0.018);
  CHECK(loose.joints[0].rotation == KeptFrames{0, 20});
  CHECK(loose.error_reached == Approx(0.2 * math::sin(5)).epsilon(1e-5));
}

TEST_CASE("the keys of a steady spin stay well under half a turn apart") {
  const Skeleton skeleton = straight_chain(1);
  const Recording spin = record_turning(skeleton, 721, [](double frame) { return frame; });
  const KeptFrames kept = reduce_keys({skeleton, spin}, 0.001).joints[0].rotation;
  CHECK(kept.size() <= 8);
  for (size_t i = 1; i < kept.size(); ++i) CHECK(kept[i] - kept[i - 1] <= 120);
}

TEST_CASE("reduction follows the interpolation that a format's players use") {
  const Skeleton skeleton = straight_chain(1);
  Samples angles{3};
  for (int frame = 0; frame < 41; ++frame) angles.values.insert(angles.values.end(), {2.0F * frame, 1.0F * frame, 0});
  const Recording curve = record_motion(skeleton, 41, [](int /*joint*/, int64_t frame) {
    return Transform{{}, from_euler(Vec3{2, 1, 0} * static_cast<double>(frame), xyz_order)};
  });
  const std::array as_angles{EulerChannel{&angles, xyz_order, {}}};
  const Reduction reduction = reduce_keys({skeleton, curve, best_export_kernels(), as_angles}, 0.001);
  CHECK(reduction.joints[0].rotation == KeptFrames{0, 40});
  CHECK(reduction.error_reached < 1e-7);
  CHECK(reduce_keys({skeleton, curve}, 0.001).joints[0].rotation.size() > 2);
}

TEST_CASE("a reduction is the same on every instruction set and any number of threads") {
  const Skeleton skeleton = straight_chain(4);
  const Recording recording = record_wandering(skeleton, 333, 5);
  const auto reduced = [&](const Kernels& kernels, int threads) {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] { return reduce_keys({skeleton, recording, *kernels.exports}, 0.01); });
  };
  const Reduction wanted = reduced(available_kernels().back(), 1);
  for (const Kernels& kernels : available_kernels()) {
    const Reduction reduction = reduced(kernels, 5);
    CHECK(reduction.error_reached == wanted.error_reached);
    CHECK(reduction.keys_after == wanted.keys_after);
    CHECK(reduction.joints[3].rotation == wanted.joints[3].rotation);
  }
}

TEST_CASE("reduction copes with one frame and with a scale of zero") {
  Skeleton skeleton = straight_chain(3);
  CHECK(reduce_keys({skeleton, record_rest(skeleton, 1)}, 0.01).keys_after == 9);
  skeleton.joints[1].rest.scale = {0, 0, 0};
  const Recording recording = record_wandering(skeleton, 50, 4);
  CHECK(furthest_joint_strays(skeleton, recording, reduce_keys({skeleton, recording}, 0.01)) <= 0.01);
}

}  // namespace posebake::test
