// Pointing a socket at a target, with a frame in each lane. Included once for each instruction set.
#if defined(POSEBAKE_KERNELS_LOOK_AT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef POSEBAKE_KERNELS_LOOK_AT_INL_H
#undef POSEBAKE_KERNELS_LOOK_AT_INL_H
#else
#define POSEBAKE_KERNELS_LOOK_AT_INL_H
#endif

#include "kernels/joint_path-inl.h"

HWY_BEFORE_NAMESPACE();
namespace posebake::HWY_NAMESPACE {

// The turn about `pivot` after which a ray passes through `target`, or as near to it as it can.
inline Quats aiming_turn(const Vec3s& pivot, const Vec3s& origin, const Vec3s& heading, const Vec3s& target) {
  const Vec3s arm = origin - pivot, wanted = target - pivot;
  const Doubles along = dot(arm, heading);
  const Doubles ahead = sqrt(max(0, along * along - dot(arm, arm) + dot(wanted, wanted))) - along;
  return rotation_between(choose(ahead > negligible, arm + heading * ahead, heading), wanted);
}

// Whether all numbers this close to it are stored as the same float. A 0 comes from symmetry, and has no error.
POSEBAKE_INLINE Flags rounds_alike(const Doubles& x, const Doubles& error) {
  return x == 0 || as_floats(x - error) == as_floats(x + error);
}

class Aimer {
 public:
  Aimer(const LookAtChain& chain, const ReachBatch& batch, const Vec3s& goal)
      : goal_(goal), path_(batch, chain.socket.joint), chain_(chain), links_(room_for<Link>(chain.links.size())) {
    for (size_t i = 0; i < chain.links.size(); ++i) {
      links_[i].depth = path_.depth_of(chain.links[i].joint);
      links_[i].share = chain.links[i].share;
    }
  }

  Doubles miss() {
    const Carriers carrier = path_.carrier(path_.tip());
    return angle_between(heading(carrier), goal_ - origin(carrier));
  }

  // Turns each link once, in the lanes that are `open`.
  void turn_links(const Flags& open) {
    // The socket and the shares that are left depend on all later links, which on a long chain is most of the work. So
    // there both are estimated, and worked out in full only where their rounding could change a stored bit.
    constexpr size_t longest_plain_chain = 24;
    const size_t count = chain_.links.size();
    const bool is_long = count > longest_plain_chain;
    const Flags estimates = is_long ? open && path_.note_tip_offsets() : open;
    for (size_t i = count; is_long && i-- > 0;)
      links_[i].share_from_here = i + 1 == count ? links_[i].share : links_[i + 1].share_from_here + links_[i].share;
    for (size_t i = 0; i < count; ++i) {
      if (chain_.links[i].share <= 0) continue;
      const int depth = links_[i].depth;
      const Quats rotation = is_long ? estimated_rotation(i, open, estimates) : exact_rotation(i);
      path_.set_rotation(depth, choose(open, rotation, path_.rotation(depth)));
      keep_to_limit(i, open);
    }
  }

  void finish(const Doubles& weight) {
    for (size_t i = 0; i < chain_.links.size(); ++i) path_.finish(links_[i].depth, weight);
  }

 private:
  struct Link {
    Doubles share, share_from_here;
    int depth;
  };

  Vec3s origin(const Carriers& carrier) const { return position_on(carrier, in_each_lane(chain_.socket.offset)); }
  Vec3s heading(const Carriers& carrier) const {
    return rotate(carrier.rotation, in_each_lane(chain_.socket.direction));
  }

  Quats aimed(int depth, const Carriers& carrier, const Doubles& part) {
    const Quats whole = aiming_turn(path_.position(depth), origin(carrier), heading(carrier), goal_);
    return path_.turned(depth, slerp(identities(), whole, part));
  }

  Quats exact_rotation(size_t link) {
    Doubles shares_left = 0;
    for (size_t i = link; i < chain_.links.size(); ++i) shares_left = shares_left + links_[i].share;
    return aimed(links_[link].depth, path_.carrier(path_.tip()), links_[link].share / shares_left);
  }

  Quats estimated_rotation(size_t link, const Flags& open, const Flags& estimates) {
    constexpr double rounding_error = 1e-15, estimate_error = 1e-12;
    const Link& own = links_[link];
    const Doubles part = own.share / own.share_from_here, error = rounding_error + part * estimate_error;
    const Quats q = aimed(own.depth, path_.tip_estimate(own.depth), part);
    const Flags is_safe = estimates && rounds_alike(q.x, error) && rounds_alike(q.y, error) &&
                          rounds_alike(q.z, error) && rounds_alike(q.w, error);
    return any(open && !is_safe) ? choose(is_safe, q, exact_rotation(link)) : q;
  }

  // A link at its limit keeps only a trace of its share, so that the next round hands what is left to the others.
  void keep_to_limit(size_t link, const Flags& open) {
    const LookAtChain::Link& given = chain_.links[link];
    Link& own = links_[link];
    const Doubles angle = angle_between(path_.incoming_rotation(own.depth), path_.rotation(own.depth));
    const Flags is_over = open && !(angle <= given.limit);
    const Doubles weight = given.limit / angle;
    path_.fade(own.depth, weight, is_over && weight < 1);
    own.share = choose(is_over, given.share * 1e-6, own.share);
  }

  Vec3s goal_;
  JointPath path_;
  const LookAtChain& chain_;
  std::unique_ptr<Link[]> links_;
};

inline void solve_look_at(const LookAtChain& chain, const ReachBatch& batch) {
  constexpr int most_rounds = 8;  // one is enough unless a link meets its limit
  constexpr double close_enough = 1e-3;
  const ReachGoals goals = goals_of(batch);
  Aimer aimer(chain, batch, in_model_space(chain.target, goals.target, batch));
  for (int round = 0; round < most_rounds; ++round) {
    const Flags open = aimer.miss() > close_enough;
    if (!any(open)) break;
    aimer.turn_links(open);
  }
  aimer.finish(goals.weight);
  if (batch.measures) report_misses(aimer.miss(), batch);
}

}  // namespace posebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
