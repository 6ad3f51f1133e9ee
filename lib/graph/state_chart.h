#pragma once

#include <optional>

#include "graph/fades/fade_style.h"
#include "graph/node.h"

namespace posebake {

struct Transition {
  Place place;
  int id = 0;    // its index in the machine's `transitions`
  int from = 0;  // a state, or a conduit if `from_conduit`; -1 for an entry of `any`
  int to = 0;
  bool from_conduit = false;
  bool to_conduit = false;
  bool is_way_back = false;  // added by `bidirectional`
  bool has_rule = true;      // if not, `when` is a constant true
  Expression when;
  FadeStyle fade;

  // Of a route's legs, the first says when it may be taken.
  enum class Wait { nothing, exit_time, end };  // `end`: until no more of its state is left than the fade takes
  Wait wait = Wait::nothing;
  double exit_time = 0;     // in lengths of its state
  bool blocks = false;      // while it waits and its rule holds, no later one is tried
  bool automatic = true;    // its rule takes it
  bool travels = false;     // a travel may take it, whatever its rule
  bool reenters = false;    // an entry of `any` that is tried in the state that it leads to as well
  bool may_yield = false;   // it may be passed over for a later one though its rule holds, as during some fades
  bool is_implied = false;  // nobody wrote it, so no finding is about it

  // For the leg that has the fade.
  double offset = 0;             // where its target starts, in lengths of that
  bool interruptible = true;     // if not, no transition is taken until its fade is over
  bool fade_in_lengths = false;  // the fade's duration is in lengths of the state that it leaves, not in seconds

  bool is_switched_off() const { return !automatic && !travels; }

  // Whether a later transition is never taken while this one's rule holds.
  bool bars(const Transition& later) const {
    return automatic && !may_yield &&
           (wait == Wait::nothing || blocks ||
            (wait == Wait::exit_time && later.wait == wait && later.exit_time == exit_time));
  }

  // As diagrams show them: "jump, at exit time 0.8", and "0.2 s, from 0.5 of its target".
  std::string condition_text() const;
  std::string fade_text() const;
};

// A way to a state: one transition, or several through conduits. It is open while the rules of all its gates hold.
struct Route {
  struct Gate {
    const Transition* leg;
    const Expression* rule;  // the leg's own, or that of the conduit which it enters

    bool is_conduit() const { return rule != &leg->when; }
  };

  std::vector<Gate> gates;
  size_t shared = 0;  // how many of its first gates the route before it has too

  const Transition& first_leg() const { return *gates.front().leg; }
  const Transition& last_leg() const { return *gates.back().leg; }
  int to() const { return last_leg().to; }

  // Unless it reenters, `any` never leads to the current state.
  bool leaves(int state) const { return first_leg().from >= 0 || to() != state || first_leg().reenters; }
};

// A node with states and transitions. Out of the current state, the first route that is open is taken.
class StateChart : public Node {
 public:
  struct State {
    std::string name;
    Place place;
    const Node* pose = nullptr;
    bool reset = true;
    std::vector<int> exits;  // transitions in the order they are tried: those of `any` that apply, then its own
    std::optional<Expression> request = {};  // true on the frame on which a travel to it is asked for
  };

  struct Conduit {
    std::string name;
    Place place;
    Expression when;
    std::vector<int> exits;
  };

  // The states are its first parts, and the transitions that are not switched off follow.
  void describe(NodeDescription& out) const override;
  int part_of(const Transition& transition) const { return parts_[transition.id]; }

  std::string_view source_name(const Transition& t) const {
    if (t.from < 0) return any_name;
    return t.from_conduit ? conduits[t.from].name : states[t.from].name;
  }
  const std::string& target_name(const Transition& t) const {
    return t.to_conduit ? conduits[t.to].name : states[t.to].name;
  }

  std::string name_of(const Transition& transition) const;  // "idle -> walk"

  // Whether it is the leg of its routes that gives the fade and the offset.
  bool has_fade(const Transition& leg) const { return first_leg_fades ? !leg.from_conduit : !leg.to_conduit; }

  // Calls `visit` with each route out of a state, in the order that they are tried.
  template <class Visitor>
  void for_each_route(int state, Visitor visit) const {
    for (const int exit : states[state].exits) {
      for (const Route& route : routes[exit]) {
        if (route.leaves(state)) visit(route);
      }
    }
  }

  std::vector<State> states;  // each has the child of its own index
  std::vector<Conduit> conduits;
  std::vector<Transition> transitions;
  std::vector<std::vector<Route>> routes;  // for each transition, those that start with it, in order
  int entry = 0;
  bool first_leg_fades = false;  // and not the last

  // How tools speak of it.
  std::string_view any_name = "any";
  std::string_view unreachable_remedy = "add a transition to it, or remove it";
  std::string_view thrash_remedy =
      "make the two rules opposites, as `bidirectional: true` does, or leave a gap between their limits";
  bool any_is_undone = true;  // an entry of `any` that an earlier one would undo at once counts as shadowed

  // A travel with no path goes straight to its state. If that is meant, a state with a `request` is never unreachable.
  bool jumps_are_meant = false;

 protected:
  // Gives a `request` to each state that is one of the options of a request input, which `input` reads.
  void accept_travels(const Expression& input, std::span<const std::string> options);

  // Once all else is loaded. Conduits must not lead to each other in a loop.
  void build_routes();

 private:
  const std::vector<Route>& routes_from(const Transition& leg, size_t& gates_left);

  std::vector<int> parts_;  // for each transition
};

}  // namespace posebake
