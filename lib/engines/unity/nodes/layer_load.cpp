#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "engines/unity/nodes/faults.h"
#include "engines/unity/nodes/layer.h"

namespace posebake::unity {
namespace {

const Keys layer_transition_keys{
    "a Unity transition",
    {{"from", "!integer", "a state's index, or past those a conduit's; -1 is Any State"},
     {"to", "!integer", "likewise"},
     {"when", "expression", "its conditions"},
     {"exit_time", "number", "in lengths of its state"},
     {"duration", "number", "of its fade (0)"},
     {"fixed_duration", "bool", "whether that is in seconds, and not in lengths of its state (true)"},
     {"offset", "number", "the normalised time at which its destination starts (0)"},
     {"interruption", "integer", "0 none, 1 source, 2 destination, 3 both in that order, 4 both in the other (0)"},
     {"ordered", "bool", "whether only earlier transitions interrupt it (true)"},
     {"to_self", "bool", "whether Any State takes it in its destination too (false)"},
     {"implied", "bool", "whether it is the way to a default state, which nobody drew (false)"},
     {"off", "text", "why it is never tried"}}};

}  // namespace

const Keys MachineLayer::keys{"a Unity layer",
                              {{"states", "![@]", "its states", &state_keys},
                               {"conduits", "[text]", "its machines' Entry and Exit nodes"},
                               {"transitions", "[@]", "those of one source are in order", &layer_transition_keys},
                               {"entry", "integer", "the state that it starts in (0)"},
                               {"entry_is_start", "bool", "whether that only stands before Entry (false)"},
                               {"faults", "[@]", "what `check` reports", &fault_keys}},
                              {&common_node_keys}};

const NodeType layer_node{"unity.layer", &MachineLayer::keys, load_node<MachineLayer>};

class MachineLayer::Loader {
 public:
  Loader(MachineLayer& layer, NodeLoader& from) : layer_(layer), from_(from) {}

  void load() {
    const Fields& fields = from_.fields;
    for (const Value& item : fields["states"].items()) {
      const Fields own(item, state_keys);
      layer_.add_state(own, from_);
      layer_.states.push_back({own["name"].text(), item.place(), layer_.motions.back()});
    }
    if (layer_.states.empty()) fields["states"].fail("a layer needs a state");
    for (const Value& name : fields["conduits"].items())
      layer_.conduits.push_back({name.text(), name.place(), Expression::constant(1, Type::boolean, name.place())});
    if (const Value* entry = fields.find("entry")) layer_.entry = entry->integer(0, state_count() - 1);
    layer_.entry_is_start_ = fields.flag("entry_is_start", false);
    layer_.own_.resize(layer_.states.size());
    layer_.transitions.reserve(fields["transitions"].items().size());
    for (const Value& item : fields["transitions"].items()) add(Fields(item, layer_transition_keys));
    list_exits();
    mark_yielding();
    depths_.assign(layer_.conduits.size(), 0);
    for (size_t conduit = 0; conduit < depths_.size(); ++conduit) measure_depth(static_cast<int>(conduit), 0);
  }

 private:
  int state_count() const { return static_cast<int>(layer_.states.size()); }

  void add(const Fields& fields) {
    constexpr double most = 1e9;
    const int last = state_count() + static_cast<int>(layer_.conduits.size()) - 1;
    const int source = fields["from"].integer(-1, last), target = fields["to"].integer(0, last);
    Transition& leg = layer_.transitions.emplace_back();
    leg.place = fields.place();
    leg.id = static_cast<int>(layer_.extras_.size());
    leg.from_conduit = source >= state_count();
    leg.to_conduit = target >= state_count();
    leg.from = leg.from_conduit ? source - state_count() : source;
    leg.to = leg.to_conduit ? target - state_count() : target;
    leg.has_rule = fields.find("when") != nullptr;
    leg.when = from_.condition(fields, "when", true);
    if (fields.find("exit_time") != nullptr) leg.wait = Transition::Wait::exit_time;
    leg.exit_time = fields.number("exit_time", 0, -most, most);
    leg.fade.duration = fields.number("duration", 0, 0, most);
    leg.fade_in_lengths = !fields.flag("fixed_duration", true);
    leg.offset = fields.number("offset", 0, -most, most);
    leg.reenters = source < 0 && fields.flag("to_self", false);
    leg.is_implied = fields.flag("implied", false);
    leg.automatic = fields.find("off") == nullptr;
    Extras& extras = layer_.extras_.emplace_back();
    if (const Value* kind = fields.find("interruption"))
      extras.interruption = static_cast<Interruption>(kind->integer(0, 4));
    extras.ordered = fields.flag("ordered", true);
    if (!leg.automatic) extras.why_off = fields["off"].text();
    if (leg.from_conduit && !leg.automatic) fields["off"].fail("a conduit's transition cannot be off");
    (source < 0         ? layer_.any_
     : leg.from_conduit ? layer_.conduits[leg.from].exits
                        : layer_.own_[source])
        .push_back(leg.id);
  }

  void list_exits() {
    for (int state = 0; state < state_count(); ++state) {
      std::vector<int>& exits = layer_.states[state].exits;
      if (state != layer_.entry || !layer_.entry_is_start_) exits = layer_.any_;
      std::erase_if(exits, [&](int id) {
        const Transition& leg = layer_.transitions[id];
        return !leg.reenters && !leg.to_conduit && leg.to == state;
      });
      exits.insert(exits.end(), layer_.own_[state].begin(), layer_.own_[state].end());
    }
  }

  // During a fade, later transitions get a turn that they do not have otherwise: the running one is passed over, and
  // Any State goes by the destination while the source's list is tried.
  void mark_yielding() {
    std::vector<bool> is_entered_with_source(layer_.states.size());
    bool any_source = false, through_conduit = false;
    for (Transition& leg : layer_.transitions) {
      const auto& [interruption, ordered, why_off] = layer_.extras_[leg.id];
      if (!leg.automatic || interruption == Interruption::none) continue;
      leg.may_yield = leg.from >= 0 && !ordered;
      if (interruption == Interruption::destination) continue;
      any_source = true;
      through_conduit |= leg.to_conduit;
      if (!leg.to_conduit) is_entered_with_source[leg.to] = true;
    }
    for (const int id : layer_.any_) {
      Transition& leg = layer_.transitions[id];
      const bool may_be_skipped =
          !leg.reenters && (leg.to_conduit || through_conduit || is_entered_with_source[leg.to]);
      leg.may_yield = any_source && (may_be_skipped || leg.wait == Transition::Wait::exit_time);
    }
  }

  // Refuses conduits that lead nowhere, or round in a loop.
  int measure_depth(int index, int above) {
    constexpr int on_path = -1;
    const Conduit& conduit = layer_.conduits[index];
    if (depths_[index] == on_path || conduit.exits.empty()) {
      throw Error(conduit.place, fmt::format("\"{}\" leads round in a loop, or nowhere", conduit.name),
                  "every path through Entry and Exit must end in a state");
    }
    if (above + depths_[index] > limits::nesting) {
      throw Error(conduit.place,
                  fmt::format("a path has more than the limit of {} Entry and Exit nodes", limits::nesting),
                  "let more of them lead straight to a state");
    }
    if (depths_[index] > 0) return depths_[index];
    depths_[index] = on_path;
    int depth = 1;
    for (const int exit : conduit.exits) {
      const Transition& leg = layer_.transitions[exit];
      if (leg.to_conduit) depth = std::max(depth, 1 + measure_depth(leg.to, above + 1));
    }
    return depths_[index] = depth;
  }

  MachineLayer& layer_;
  NodeLoader& from_;
  std::vector<int> depths_;  // for each conduit
};

MachineLayer::MachineLayer(NodeLoader& from) : faults_(read_faults(from.fields["faults"])) {
  Loader(*this, from).load();
  build_routes();
  for (const State& state : states) labels.push_back(state.name);
  readings = {"state_time", "normalized_time"};
  any_name = "Any State";
  any_is_undone = false;
  first_leg_fades = true;
  unreachable_remedy =
      "add a transition that can be taken, or remove it; if a script enters it with Animator.Play or CrossFade, "
      "silence this finding";
  thrash_remedy = "make the conditions opposites, leave a gap between their thresholds, or use a trigger";
}

void MachineLayer::describe(NodeDescription& out) const {
  StateChart::describe(out);
  out.keeps_still_channels = true;
  out.pop_remedy = "give the transition a duration";
  out.faults = faults_;
}

std::vector<std::string> MachineLayer::event_names(EventType event) const {
  return event <= EventType::transition ? labels : std::vector<std::string>();
}

}  // namespace posebake::unity
