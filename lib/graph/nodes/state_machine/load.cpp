#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "expression/tokens.h"
#include "graph/load/builder.h"
#include "graph/nodes/state_machine/state_machine.h"

namespace posebake {
namespace {

const Keys leg_keys{"a transition",
                    {{"to", "!text", "the state or conduit that it leads to"},
                     {"when", "expression", "its rule, a bool"},
                     {"offset", "number", "how far through its clips the target starts, 0 to 1 (0)"}},
                    {&FadeStyle::keys}};

const Keys transition_keys{
    "a transition",
    {{"bidirectional", "bool", "adds the reverse transition, under the opposite rule (false)"},
     {"exit_time", "number", "it waits until its state is this far through its clip; 1 is the end"},
     {"travel", "bool|'only'", "whether a travel may take it, or nothing else may (true)"}},
    {&leg_keys}};

const Keys any_keys{
    "a transition of `any`", {{"from", "text|[text]", "the states that it applies in (all)"}}, {&transition_keys}};

const Keys state_keys{
    "a state",
    {{"pose", "!pose", "what it plays"},
     {"transitions", "[@]", "its outgoing transitions; the first that holds is taken", &transition_keys},
     {"reset", "bool", "whether entering it at weight 0 restarts what is inside (true)"}}};

const Keys conduit_keys{"a conduit",
                        {{"when", "expression", "a rule that must hold for anything to pass"},
                         {"transitions", "![@]", "its outgoing transitions; one must hold", &leg_keys}}};

const Keys machine_keys{
    "a state machine",
    {{"states", "!{text|@}", "the states, by name", &state_keys},
     {"entry", "text", "the state that it starts in (the first)"},
     {"conduits", "{@}", "junctions with no pose, which share rules among transitions", &conduit_keys},
     {"any", "[@]", "transitions that are tried in every state, before its own", &any_keys},
     {"max_transitions_per_frame", "integer", "how many it may take on one frame (1)"},
     {"travel", "text", "an input of type `request`, whose options are the states that it can be sent to"}},
    {&common_node_keys}};

}  // namespace

extern const NodeType state_machine_node{"state_machine", &machine_keys, load_node<StateMachine>};

class StateMachine::Loader {
 public:
  Loader(StateMachine& machine, NodeLoader& from) : machine_(machine), from_(from) {}

  void load() {
    const Fields& fields = from_.fields;
    name_everything();
    if (const Value* input = fields.find("travel")) load_travel(*input);
    for (const Value& source : fields["any"].items()) load_any(source);
    for (size_t i = 0; i < machine_.states.size(); ++i)
      load_state(fields["states"].entries()[i].value, static_cast<int>(i));
    for (Transition& way_back : ways_back_) {
      const int state = way_back.from;
      machine_.states[state].exits.push_back(add(std::move(way_back)));
    }
    for (size_t i = 0; i < machine_.conduits.size(); ++i)
      load_conduit(fields["conduits"].entries()[i].value, static_cast<int>(i));
    ways_.assign(machine_.conduits.size(), 0);
    for (size_t i = 0; i < machine_.conduits.size(); ++i) count_ways(static_cast<int>(i));
    if (const Value* first = fields.find("entry")) machine_.entry = find_state(*first);
    if (const Value* most = fields.find("max_transitions_per_frame"))
      machine_.max_transitions_per_frame = most->integer(1, 1000);
  }

 private:
  struct Target {
    int index;
    bool is_conduit;
  };

  void name_everything() {
    for (const Value::Entry& state : from_.fields["states"].entries()) {
      targets_[state.name()] = {static_cast<int>(machine_.states.size()), false};
      machine_.states.push_back({state.name(), state.key.place()});
    }
    if (machine_.states.empty()) from_.fields["states"].fail("`states` is empty", "add one, as in idle: {pose: idle}");
    for (const Value::Entry& conduit : from_.fields["conduits"].entries()) {
      if (!targets_.emplace(conduit.name(), Target{static_cast<int>(machine_.conduits.size()), true}).second) {
        conduit.key.fail(fmt::format("\"{}\" is both a state and a conduit", conduit.name()), "rename one of them");
      }
      machine_.conduits.push_back({conduit.name(), conduit.key.place()});
    }
  }

  Target find_target(const Value& state) const {
    if (const auto found = targets_.find(state.text()); found != targets_.end()) return found->second;
    std::vector<std::string> known;
    known.reserve(targets_.size());
    for (const auto& each : targets_) known.push_back(each.first);
    state.fail(fmt::format("no state \"{}\" in \"{}\"", shortened(state.text()), from_.name),
               suggestion(state.text(), known, "states"));
  }

  int find_state(const Value& state) const {
    const Target target = find_target(state);
    if (target.is_conduit)
      state.fail(fmt::format("\"{}\" is a conduit, where a state is needed", state.text()), "name a state");
    return target.index;
  }

  void load_travel(const Value& name) {
    const std::vector<Input>& inputs = from_.builder.graph().program.inputs();
    const auto input =
        std::find_if(inputs.begin(), inputs.end(), [&](const Input& i) { return i.name == name.text(); });
    if (input == inputs.end() || input->options.empty()) {
      name.fail(fmt::format("\"{}\" is not a request with options", shortened(name.text())),
                fmt::format("declare it under `inputs` as {{type: request, options: [{}]}}", machine_.states[0].name));
    }
    for (const std::string& option : input->options)
      machine_.destinations_.push_back(find_state(Value::scalar(option, input->place)));
    machine_.travel_slot_ = input->slot;
    machine_.jumps_are_meant = true;
    machine_.accept_travels(
        from_.expression(Value::scalar(quoted_name(input->name), name.place()), "travel", Type::number),
        input->options);
  }

  // What only the first leg of a route says.
  void read_start(const Fields& fields, Transition& transition) const {
    if (const Value* exit_time = fields.find("exit_time")) {
      transition.wait = Transition::Wait::exit_time;
      transition.exit_time = exit_time->number(0, 1e6);
      machine_.has_exit_times_ = true;
    }
    transition.travels = machine_.travel_slot_ >= 0;
    if (const Value* travel = fields.find("travel")) {
      if (!transition.travels) travel->fail("this machine takes no travels", "name a request in its own `travel`");
      const std::optional<bool> may = parse_bool(travel->text());
      transition.travels = may.value_or(true);
      transition.automatic = may || travel->choice({"true", "false", "only"}, "values") != 2;
      if (!transition.automatic && transition.has_rule)
        fields["when"].fail("a travel does not ask a transition's rule", "remove `when`, or `travel: only`");
    }
    if (transition.has_rule || !transition.automatic) return;
    if (transition.wait == Transition::Wait::nothing) {
      fields.map().fail("a transition needs `when`",
                        "to leave at the clip's end, write when: time_remaining <= 0.2, or exit_time: 1");
    }
    if (fields.flag("bidirectional", false))
      fields["bidirectional"].fail("there is no `when` to reverse", "write the reverse transition in its own state");
  }

  Transition read(const Fields& fields, int source, bool from_conduit) {
    const Target target = find_target(fields["to"]);
    const bool has_rule = fields.map().find("when") != nullptr;
    Transition transition{fields.place(),
                          0,
                          source,
                          target.index,
                          from_conduit,
                          target.is_conduit,
                          false,
                          has_rule,
                          from_.condition(fields, "when", true, Program::Use::rule),
                          FadeStyle::read(fields, from_.builder)};
    transition.offset = fields.number("offset", 0, 0, 1);
    transition.interruptible = fields.flag("interruptible", true);
    if (target.is_conduit && (transition.offset != 0 || !transition.interruptible)) {
      fields[transition.interruptible ? "offset" : "interruptible"].fail(
          "a transition to a conduit has no fade of its own", "move this key to the conduit's transitions");
    }
    if (!from_conduit) read_start(fields, transition);
    return transition;
  }

  int add(Transition transition) {
    transition.id = static_cast<int>(machine_.transitions.size());
    return machine_.transitions.emplace_back(std::move(transition)).id;
  }

  void add_way_back(Transition transition, int state, const Fields& keys) {
    if (transition.to_conduit) {
      keys["bidirectional"].fail("a transition out of a conduit cannot be bidirectional",
                                 "write the reverse transition in the state that it leads to");
    }
    transition.from = std::exchange(transition.to, state);
    transition.is_way_back = true;
    if (transition.has_rule) transition.when = transition.when.negated();
    // These are places in the clips of the way there.
    transition.wait = Transition::Wait::nothing;
    transition.exit_time = transition.offset = 0;
    ways_back_.push_back(std::move(transition));
  }

  void load_any(const Value& source) {
    const Fields fields(source, any_keys);
    const int added = add(read(fields, -1, false));
    std::vector<bool> applies(machine_.states.size(), fields.find("from") == nullptr);
    for (const Value& state : fields["from"].one_or_more()) applies[find_state(state)] = true;
    if (fields.flag("bidirectional", false)) {
      if (fields["from"].one_or_more().size() != 1) {
        fields["bidirectional"].fail("the reverse transition needs one state to return to",
                                     "name one in `from`, or write the reverse transition in the target");
      }
      add_way_back(machine_.transitions[added], find_state(fields["from"].one_or_more()[0]), fields);
    }
    // The route would never be taken, and a trace should not list it.
    if (const Transition& t = machine_.transitions[added]; !t.to_conduit) applies[t.to] = false;
    for (size_t state = 0; state < applies.size(); ++state) {
      if (applies[state]) machine_.states[state].exits.push_back(added);
    }
  }

  void load_state(const Value& source, int index) {
    State& state = machine_.states[index];
    if (source.is_scalar()) {
      state.pose = from_.pose(source, state.name);
      return;
    }
    const Fields fields(source, state_keys);
    state.pose = from_.pose(fields["pose"], state.name);
    state.reset = fields.flag("reset", true);
    for (const Value& item : fields["transitions"].items()) {
      const Fields keys(item, transition_keys);
      state.exits.push_back(add(read(keys, index, false)));
      if (keys.flag("bidirectional", false)) add_way_back(machine_.transitions.back(), index, keys);
    }
  }

  void load_conduit(const Value& source, int index) {
    const Fields fields(source, conduit_keys);
    Conduit& conduit = machine_.conduits[index];
    conduit.when = from_.condition(fields, "when", true, Program::Use::rule);
    for (const Value& item : fields["transitions"].items())
      conduit.exits.push_back(add(read(Fields(item, leg_keys), index, true)));
    if (conduit.exits.empty()) source.fail("this conduit leads nowhere", "give it a transition");
  }

  // How many ways lead on from a conduit. A frame may try them all, so they are bounded, and a loop is refused.
  int count_ways(int index) {
    constexpr int most_ways = 10'000;
    if (ways_[index] > 0) return ways_[index];
    const Conduit& conduit = machine_.conduits[index];
    path_.push_back(index);
    int ways = 0;
    for (const int exit : conduit.exits) {
      const Transition& leg = machine_.transitions[exit];
      if (const auto again = std::find(path_.begin(), path_.end(), leg.to); leg.to_conduit && again != path_.end()) {
        std::string loop;
        for (auto at = again; at != path_.end(); ++at) loop += machine_.conduits[*at].name + " -> ";
        throw Error(leg.place, "conduits lead to each other in a loop: " + loop + machine_.target_name(leg),
                    "every path through conduits must end in a state");
      }
      if (path_.size() > limits::nesting || (ways += leg.to_conduit ? count_ways(leg.to) + 1 : 1) > most_ways) {
        throw Error(conduit.place,
                    fmt::format("conduits are past the limit of {} deep or {} paths", limits::nesting, most_ways),
                    "let more of them lead straight to a state");
      }
    }
    path_.pop_back();
    return ways_[index] = ways;
  }

  StateMachine& machine_;
  NodeLoader& from_;
  std::map<std::string, Target> targets_;
  std::vector<Transition> ways_back_;
  std::vector<int> ways_;
  std::vector<int> path_;
};

StateMachine::StateMachine(NodeLoader& from) {
  Loader(*this, from).load();
  build_routes();
  for (const State& state : states) labels.push_back(state.name);
  readings = {"state_time", "time_remaining"};
  if (has_exit_times_) readings.emplace_back("played");
}

}  // namespace posebake
