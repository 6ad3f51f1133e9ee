#include "kernels/exports.h"

#include <bit>
#include <catch2/catch.hpp>
#include <random>

#include "kernels/kernels.h"

namespace posebake::test {
namespace {

constexpr std::array<EulerOrder, 6> every_order{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};

bool identical(const Vec3& a, const Vec3& b) {
  return std::bit_cast<std::array<uint64_t, 3>>(a) == std::bit_cast<std::array<uint64_t, 3>>(b);
}
bool identical(const Quat& a, const Quat& b) {
  return std::bit_cast<std::array<uint64_t, 4>>(a) == std::bit_cast<std::array<uint64_t, 4>>(b);
}

class Motions {
 public:
  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  Vec3 vector(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
  Quat rotation() { return from_euler(vector(180), xyz_order); }

  // Slow and fast turns over many laps, with stays at gimbal lock, about one axis and at no rotation at all.
  Samples turning(const EulerOrder& order, int frames) {
    Samples samples{4};
    Vec3 angles, speed;
    for (int frame = 0; frame < frames; ++frame) {
      if (frame % 23 == 0) {
        const auto kind = random_() % 6;
        speed = vector(kind == 0 ? 150 : kind == 1 ? 40 : 4);
        if (kind == 2) speed[order[1]] = 0, angles[order[1]] = random_() % 2 == 0 ? 90 : -90;
        if (kind == 3) angles = vector(1), speed = {};
      }
      Vec3 shown = angles = angles + speed;
      if (speed == Vec3{})
        shown[order[2]] = frame % 3 == 0 ? shown[order[2]] : 0, shown[order[0]] = shown[order[1]] = 0;
      const Quat q = frame == 100 ? Quat{0, 0, 0, 0} : from_euler(shown, order);
      for (const double part : {q.x, q.y, q.z, q.w}) samples.values.push_back(static_cast<float>(part));
    }
    return samples;
  }

  // With scales that are uneven, and often mirrored.
  Strip<Transform> transforms() {
    Strip<Transform> strip;
    for (int frame = 0; frame < strip_frames; ++frame) {
      strip.translation.set(frame, vector(1));
      strip.rotation.set(frame, rotation());
      strip.scale.set(frame, vector(2));
    }
    return strip;
  }

 private:
  std::mt19937_64 random_{19};
};

Transform transform_at(const Strip<Transform>& strip, int frame) {
  return {strip.translation.at(frame), strip.rotation.at(frame), strip.scale.at(frame)};
}

}  // namespace

TEST_CASE("every instruction set follows Euler angles with the bits of to_euler_near") {
  constexpr int frames = 24 * strip_frames - 5;
  for (const Kernels& kernels : available_kernels()) {
    Motions motions;
    for (const EulerOrder& order : every_order) {
      CAPTURE(kernels.name, order);
      const Samples samples = motions.turning(order, frames);
      const Quat turn = motions.rotation();
      const bool turned = order[0] == 2;
      Strip<Quat> rotations;
      Strip<Vec3> angles;
      Steepness steepness{}, wanted_steepness{};
      Vec3 before, wanted;
      int wrong = 0;
      for (int first = 0; first < frames; first += strip_frames) {
        kernels.exports->read_rotations(samples, first, turned ? &turn : nullptr, rotations);
        kernels.exports->follow_angles(rotations, order, before, angles);
        for (int frame = 0; frame < strip_frames; ++frame) {
          const float* stored = samples.at(std::min(first + frame, frames - 1));
          const Quat raw{stored[0], stored[1], stored[2], stored[3]}, q = normalized(turned ? turn * raw : raw);
          wanted = to_euler_near(q, order, wanted);
          wrong += !identical(rotations.at(frame), q) || !identical(angles.at(frame), wanted);
          const Affine matrix = to_affine({{}, q});
          for (const auto& [inner, middle, outer] : every_order) {
            double& steepest = wanted_steepness[inner][outer];
            steepest = std::max(steepest, std::abs(std::array{matrix.x, matrix.y, matrix.z}[inner][outer]));
          }
        }
        kernels.exports->raise_steepness(rotations, steepness);
        wrong += steepness != wanted_steepness;
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("every instruction set turns angles into the rotations of from_euler") {
  for (const Kernels& kernels : available_kernels()) {
    Motions motions;
    for (const EulerOrder& order : every_order) {
      CAPTURE(kernels.name, order);
      const EulerChannel channel{nullptr, order, motions.rotation()};
      Strip<Vec3> angles;
      for (int frame = 1; frame < strip_frames; ++frame) angles.set(frame, motions.vector(frame < 16 ? 360 : 5000));
      angles.set(2, {90, 0, -180});
      Strip<Quat> rotations;
      kernels.exports->rotations_of_angles(angles, channel, rotations);
      for (int frame = 0; frame < strip_frames; ++frame)
        CHECK(rotations.at(frame) == channel.to_local * from_euler(angles.at(frame), order));
    }
  }
}

TEST_CASE("every instruction set places a chain of BVH joints with the bits of ModelJoint") {
  for (const Kernels& kernels : available_kernels()) {
    CAPTURE(kernels.name);
    Motions motions;
    const Quat up = axis_angle({1, 0, 0}, 90);
    std::vector<BvhStrip> chain(6);
    std::array<ModelJoint, strip_frames> model{};
    std::array<Transform, strip_frames> in_file{};
    for (size_t joint = 1; joint < chain.size(); ++joint) {
      const Strip<Transform> local = motions.transforms();
      const Quat rest = motions.rotation();
      const Vec3 offset = motions.vector(1);
      Strip<Transform> found;
      kernels.exports->turn_bvh_joint(local, rest, up, chain[joint - 1], chain[joint], found.rotation);
      const double stray =
          kernels.exports->move_bvh_joint(local, offset, up, chain[joint - 1], chain[joint], found.translation);
      double furthest = 0;
      for (int frame = 0; frame < strip_frames; ++frame) {
        const Transform above = in_file[frame];
        model[frame] = model[frame].child(transform_at(local, frame));
        in_file[frame] = {rotate(up, model[frame].position()),
                          up * (model[frame].rotation * inverse(rest)) * inverse(up)};
        const Vec3 translation = rotate(inverse(above.rotation), in_file[frame].translation - above.translation);
        furthest = std::max(furthest, length(translation - offset));
        CHECK(identical(found.translation.at(frame), translation));
        CHECK(identical(found.rotation.at(frame), inverse(above.rotation) * in_file[frame].rotation));
      }
      CHECK(stray == furthest);
    }
  }
}

TEST_CASE("every instruction set compares two chains with the bits of Affine") {
  for (const Kernels& kernels : available_kernels()) {
    CAPTURE(kernels.name);
    Motions motions;
    std::vector<ComparedStrip> chain(12);
    std::array<Affine, strip_frames> exact{}, played{};
    for (size_t joint = 1; joint < chain.size(); ++joint) {
      const Strip<Transform> one = motions.transforms(), other = motions.transforms();
      const double skin = motions.between(0, 2);
      double worst = 0;
      for (int frame = 0; frame < strip_frames; ++frame) {
        exact[frame] = exact[frame] * to_affine(transform_at(one, frame));
        played[frame] = played[frame] * to_affine(transform_at(other, frame));
        for (const Vec3& point : {Vec3{}, Vec3{skin, 0, 0}, Vec3{0, skin, 0}, Vec3{0, 0, skin}}) {
          const Vec3 miss = played[frame].point(point) - exact[frame].point(point);
          worst = std::max(worst, dot(miss, miss));
        }
      }
      CHECK(kernels.exports->compare_joint(one, other, skin, chain[joint - 1], chain[joint]) == worst);
    }
  }
}

TEST_CASE("a joint's room is its own until its last child has been placed") {
  std::mt19937 random(19);
  Skeleton skeleton;
  skeleton.joints.resize(200);
  for (int joint = 0; joint < skeleton.size(); ++joint)
    skeleton.joints[joint].parent = std::max(-1, joint - 1 - static_cast<int>(random() % 6));
  JointRooms<int> rooms(skeleton);
  for (int joint = 0; joint < skeleton.size(); ++joint) {
    rooms.of(joint) = joint + 1;
    CHECK(rooms.above(joint) == skeleton.joints[joint].parent + 1);
  }
}

}  // namespace posebake::test
