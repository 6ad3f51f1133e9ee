#include "rig/recent_bodies.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

namespace posebake {
namespace {

struct RecentBody {
  std::vector<Joint> joints;
  RoleJoints given;
  HumanoidReading reading;
};

// Down to the sign of a zero, so that no bit of a result depends on what was read before.
bool is_same_joint(const Joint& a, const Joint& b) {
  using Bits = std::array<uint64_t, sizeof(Transform) / sizeof(uint64_t)>;
  return a.parent == b.parent && std::bit_cast<Bits>(a.rest) == std::bit_cast<Bits>(b.rest) && a.name == b.name;
}

struct RecentBodies {
  std::mutex mutex;
  std::deque<RecentBody> latest_first;
};

RecentBodies& recent_bodies() {
  static RecentBodies bodies;
  return bodies;
}

}  // namespace

std::optional<HumanoidReading> recent_body(const Skeleton& skeleton, const RoleJoints& given) {
  auto& [mutex, bodies] = recent_bodies();
  const std::scoped_lock lock(mutex);
  for (const RecentBody& body : bodies) {
    if (body.given == given && std::ranges::equal(body.joints, skeleton.joints, is_same_joint)) return body.reading;
  }
  return std::nullopt;
}

void remember_body(const Skeleton& skeleton, const RoleJoints& given, const HumanoidReading& reading) {
  constexpr size_t most_kept = 8;
  auto& [mutex, bodies] = recent_bodies();
  const std::scoped_lock lock(mutex);
  if (bodies.size() == most_kept) bodies.pop_back();
  bodies.push_front({skeleton.joints, given, reading});
}

}  // namespace posebake
