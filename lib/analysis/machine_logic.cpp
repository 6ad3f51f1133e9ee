#include "analysis/machine_logic.h"

#include <map>

namespace posebake {

MachineLogic::MachineLogic(const StateChart& of, Logic& logic) : machine(of) {
  for (const Transition& transition : machine.transitions) rules.push_back(logic.of(transition.when));
  std::vector<Claim> conduit_rules;
  conduit_rules.reserve(machine.conduits.size());
  for (const StateChart::Conduit& conduit : machine.conduits) conduit_rules.push_back(logic.of(conduit.when));
  for (const Transition& transition : machine.transitions) {
    std::vector<Way>& own = ways.emplace_back();
    if (!transition.automatic) continue;
    std::map<int, std::vector<Claim>> taken;  // by state
    std::map<int, const Route*> first_routes;
    std::vector<Claim> open_up_to;  // for each gate of the route at hand
    Claim none_before = Logic::always;
    for (const Route& route : machine.routes[transition.id]) {
      open_up_to.resize(route.shared);
      for (const Route::Gate& gate : std::span(route.gates).subspan(route.shared)) {
        const Claim rule = gate.is_conduit() ? conduit_rules[gate.leg->to] : rules[gate.leg->id];
        open_up_to.push_back(logic.all_of({open_up_to.empty() ? Logic::always : open_up_to.back(), rule}));
      }
      first_routes.try_emplace(route.to(), &route);
      taken[route.to()].push_back(logic.all_of({none_before, open_up_to.back()}));
      // A route that some state ignores does not rule the later ones out.
      if (route.leaves(route.to())) none_before = logic.all_of({none_before, ~open_up_to.back()});
    }
    for (auto& [to, claims] : taken)
      own.push_back({&transition, first_routes[to], to, logic.any_of(std::move(claims))});
  }
}

void MachineLogic::add_earlier_failing(int state, const Transition& transition, std::vector<Claim>& claims) const {
  for (const int exit : machine.states[state].exits) {
    if (exit == transition.id) return;
    if (!machine.transitions[exit].bars(transition)) continue;
    for (const Way& way : ways[exit]) {
      if (way.route->leaves(state)) claims.push_back(~way.when);
    }
  }
}

Dependence dependence_of(const Logic& logic, int quantity, const Program& program) {
  Dependence dependence;
  for (const auto& term : logic.quantities()[quantity].sum) {
    for (const int index : logic.formulas.dependencies_of(term.first)) {
      const Formula& part = logic.formulas[index];
      const bool reads = part.op == Op::read;
      const Input* input = reads ? program.input_at(part.slot) : nullptr;
      dependence.on_graph |= part.op == Op::weight_of || (reads && part.slot < Values::first_free_slot);
      dependence.on_moment |= part.op == Op::fired || (input != nullptr && input->fires());
      if (reads && part.slot >= Values::first_free_slot) dependence.inputs.push_back(part.slot);
    }
  }
  return dependence;
}

}  // namespace posebake
