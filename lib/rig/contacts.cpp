#include "rig/contacts.h"

#include <limits>

namespace posebake {
namespace {

// In lengths of the leg.
constexpr double creeping_legs = 0.15;    // a second: slower than this is still
constexpr double shortest_stride = 0.25;  // and a foot that goes less far has made no step
constexpr double highest_floor = 0.15;    // a gait that never comes lower is in the air

bool overtakes(const FootStep& step, const Vec3& body_step) {
  return dot(step.over_ground, body_step) > 1.1 * dot(body_step, body_step);
}

Vec3 step_over_ground(const std::vector<Vec3>& path, size_t step, double seconds, const Vec3& ground_velocity) {
  return on_ground(path[step + 1] - path[step] - ground_velocity * seconds);
}

// The value that has this share of them below it.
double quantile_of(std::vector<double> values, double share) {
  const auto nth = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

class ContactFinder {
 public:
  ContactFinder(std::span<const double> times, std::span<const FootPath> paths, std::span<const Vec3> hips,
                const Stature& stature)
      : times_(times), paths_(paths), hips_(hips), stature_(stature), steps_(times.size() - 1) {
    for (const FootPath& path : paths) {
      if (static_cast<size_t>(path.foot) == ankles_.size()) ankles_.push_back(&path.positions);
    }
  }

  Contacts find() {
    const Vec3 travel = on_ground(hips_.back() - hips_.front());
    if (length(travel) > stature_.least_travel()) contacts_.travel_velocity = travel / (times_.back() - times_.front());
    if (paths_.empty()) return contacts_;
    contacts_.feet_take_turns = feet_take_turns();
    find_floor();
    if (contacts_.feet_take_turns && !hips_roam()) contacts_.ground_velocity = find_ground_velocity();
    find_planted();
    for (size_t foot = 0; foot < ankles_.size(); ++foot) join_contacts(foot);
    return contacts_;
  }

 private:
  double seconds_of(size_t step) const { return times_[step + 1] - times_[step]; }
  double creep_in(size_t step) const { return creeping_legs * stature_.leg_length * seconds_of(step); }

  static double clearance(const FootPath& path, size_t step) {
    return std::max(path.positions[step].y, path.positions[step + 1].y) - path.standing_height;
  }
  bool is_low(const FootPath& path, size_t step) const {
    return clearance(path, step) <= floor_ + stature_.contact_height();
  }
  const FootPath& lowest_in(size_t step) const {
    return *std::min_element(paths_.begin(), paths_.end(), [step](const FootPath& a, const FootPath& b) {
      return clearance(a, step) < clearance(b, step);
    });
  }

  // A capture may walk a circle, and end where it began.
  bool hips_roam() const {
    return contacts_.travel_velocity != Vec3{} || std::ranges::any_of(hips_, [&](const Vec3& place) {
             return length(on_ground(place - hips_[0])) > stature_.leg_length;
           });
  }

  // Each foot goes a stride to and fro under the hips, and not as one with all the others.
  bool feet_take_turns() const {
    const auto swings = [&](const std::vector<Vec3>& path, std::span<const Vec3> beside) {
      const auto at = [&](size_t i) { return on_ground(path[i] - beside[i]); };
      const auto farthest_from = [&](size_t start) {
        size_t farthest = start;
        for (size_t i = 0; i <= steps_; ++i) {
          if (length(at(i) - at(start)) > length(at(farthest) - at(start))) farthest = i;
        }
        return farthest;
      };
      const size_t one_end = farthest_from(0);
      const double stride = length(at(farthest_from(one_end)) - at(one_end));
      double covered = 0;
      for (size_t i = 0; i < steps_; ++i) covered += length(at(i + 1) - at(i));
      return stride > shortest_stride * stature_.leg_length && covered > 1.5 * stride;
    };
    const auto stepping = std::ranges::count_if(ankles_, [&](const auto* ankle) { return swings(*ankle, hips_); });
    return stepping >= 2 &&
           std::ranges::any_of(ankles_, [&](const auto* ankle) { return swings(*ankle, *ankles_[0]); });
  }

  // Many gaits hover a little, and any clip may be sunk as a whole.
  void find_floor() {
    std::vector<double> clearances(steps_);
    for (size_t step = 0; step < steps_; ++step) clearances[step] = clearance(lowest_in(step), step);
    const double low = quantile_of(clearances, 0.1), usual = quantile_of(clearances, 0.5);
    if (low > 0 && low < highest_floor * stature_.leg_length && contacts_.feet_take_turns) floor_ = low;
    if (usual < -stature_.contact_height()) floor_ = usual;
  }

  // The ground moves as the lowest foot mostly does, unless some foot mostly stands.
  Vec3 find_ground_velocity() const {
    std::vector<double> along_x, along_z;
    size_t grounded = 0, standing = 0;
    for (size_t step = 0; step < steps_; ++step) {
      const FootPath& lowest = lowest_in(step);
      const double seconds = seconds_of(step);
      if (seconds <= 0 || !is_low(lowest, step)) continue;
      const Vec3 velocity = step_over_ground(lowest.positions, step, seconds, {}) / seconds;
      ++grounded;
      // A frame that is held, as before a first key, says nothing of the pace.
      if (velocity != Vec3{}) {
        along_x.push_back(velocity.x);
        along_z.push_back(velocity.z);
      }
      standing += std::ranges::any_of(paths_, [&](const FootPath& path) {
        return is_low(path, step) && length(step_over_ground(path.positions, step, seconds, {})) < creep_in(step);
      });
    }
    if (2 * standing >= grounded) return {};
    const Vec3 velocity{quantile_of(along_x, 0.5), 0, quantile_of(along_z, 0.5)};
    const double legs_a_second = length(velocity) / stature_.leg_length;
    const bool gets_anywhere = legs_a_second * (times_.back() - times_.front()) > 2 * shortest_stride;
    return legs_a_second > creeping_legs && gets_anywhere ? velocity : Vec3{};
  }

  void find_planted() {
    contacts_.support.reserve(steps_);
    contacts_.planted.assign(ankles_.size(), std::vector<bool>(steps_));
    std::vector<FootStep> moves(paths_.size());
    Slip slip;
    size_t supported = 0;
    for (size_t step = 0; step < steps_; ++step) {
      const double seconds = seconds_of(step);
      const Vec3 body_step = on_ground(hips_[step + 1] - hips_[step] - contacts_.ground_velocity * seconds);
      for (size_t i = 0; i < paths_.size(); ++i) {
        moves[i] = {step_over_ground(paths_[i].positions, step, seconds, contacts_.ground_velocity),
                    seconds > 0 && is_low(paths_[i], step)};
        if (moves[i].is_low && length(moves[i].over_ground) <= std::max(creep_in(step), length(body_step) / 2))
          contacts_.planted[paths_[i].foot][step] = true;
      }
      int& support = contacts_.support.emplace_back(find_support(moves, body_step));
      // With both feet flat on the ground neither swings, however the hips sway.
      if (support < 0 && std::ranges::all_of(moves, &FootStep::is_low)) support = find_support(moves, {});
      if (support < 0) continue;
      ++supported;
      contacts_.planted[paths_[support].foot][step] = true;
      if (length(body_step) > creep_in(step) / 3) slip.add(moves[support], body_step);
    }
    if (4 * slip.steps() > supported) contacts_.slip = slip.usual();
  }

  // A foot that shuffles or bounces has not left the ground.
  void join_contacts(size_t foot) {
    std::vector<bool>& planted = contacts_.planted[foot];
    const std::vector<Vec3>& ankle = *ankles_[foot];
    size_t lifted = 0;  // the step after the latest contact
    double strayed = std::numeric_limits<double>::max();
    for (size_t step = 0; step < steps_; ++step) {
      const Vec3 away = ankle[step] - ankle[lifted] - contacts_.ground_velocity * (times_[step] - times_[lifted]);
      strayed = std::max({strayed, length(on_ground(away)), 3 * std::abs(away.y)});
      if (!planted[step]) continue;
      if (strayed < shortest_stride * stature_.leg_length) {
        for (size_t between = lifted; between < step; ++between) planted[between] = true;
      }
      lifted = step + 1;
      strayed = 0;
    }
  }

  std::span<const double> times_;
  std::span<const FootPath> paths_;
  std::span<const Vec3> hips_;
  Stature stature_;
  size_t steps_;
  std::vector<const std::vector<Vec3>*> ankles_;  // each foot's first path
  double floor_ = 0;                              // above the standing height
  Contacts contacts_;
};

}  // namespace

void Slip::add(const FootStep& support, const Vec3& body_step) {
  shares_.push_back(dot(support.over_ground, body_step) / dot(body_step, body_step));
}

double Slip::usual() const { return shares_.empty() ? 0 : quantile_of(shares_, 0.5); }

int find_support(std::span<const FootStep> steps, const Vec3& body_step) {
  int support = -1;
  for (int i = 0; i < static_cast<int>(steps.size()); ++i) {
    if (!steps[i].is_low || overtakes(steps[i], body_step)) continue;
    if (support < 0 || length(steps[i].over_ground) < length(steps[support].over_ground)) support = i;
  }
  return support;
}

Contacts find_contacts(std::span<const double> times, std::span<const FootPath> paths, std::span<const Vec3> hips,
                       const Stature& stature) {
  if (times.size() < 2 || times.back() <= times.front()) return {};
  return ContactFinder(times, paths, hips, stature).find();
}

double slide_in_step(std::span<const double> times, std::span<const FootPath> paths, const Contacts& contacts,
                     size_t step) {
  const int support = contacts.support[step];
  if (support < 0) return 0;
  const double seconds = times[step + 1] - times[step];
  return length(step_over_ground(paths[support].positions, step, seconds, contacts.ground_velocity));
}

double measure_slide(std::span<const double> times, std::span<const FootPath> paths, const Contacts& contacts) {
  double slide = 0;
  for (size_t step = 0; step < contacts.support.size(); ++step) slide += slide_in_step(times, paths, contacts, step);
  return slide;
}

}  // namespace posebake
