#pragma once

#include "engines/unity/nodes/layer.h"

namespace posebake::unity {

// Tries a layer's transitions once, in Unity's order, and records why each was taken or not.
class MachineLayer::Chooser {
 public:
  // How a state's normalised time would move if nothing were taken.
  struct Window {
    int state;
    double from, to;
  };

  struct Choice {
    const Route* route = nullptr;
    double share = 0;  // of the window, that passes before it is taken
  };

  // `rules` is nullptr if nobody reads them. `spent` are the slots of triggers that this layer has used on this tick.
  Chooser(const MachineLayer& layer, const Values& values, std::span<const int> spent, const RuleReport& blank,
          std::vector<RuleReport>* rules)
      : layer_(layer), values_(values), spent_(spent), blank_(blank), rules_(rules) {}

  Choice in_state(const Window& current);
  Choice in_fade(const Transition& running, const Window& source, const Window& destination);

 private:
  using Verdict = RuleReport::Verdict;

  void try_any_state(const Window& current);
  void try_own(const Window& window);
  void try_transition(const Transition& transition, const Window& window);
  Verdict judge(const Transition& transition, const Window& window);
  const Route* open_route(const Transition& transition);
  void record(const Transition& transition, size_t gate, Verdict verdict);
  void record_taken(const Route& route);

  const MachineLayer& layer_;
  const Values& values_;
  std::span<const int> spent_;
  RuleReport blank_;
  std::vector<RuleReport>* rules_;
  const Transition* running_ = nullptr;
  bool may_interrupt_ = true;
  Choice choice_;
};

}  // namespace posebake::unity
