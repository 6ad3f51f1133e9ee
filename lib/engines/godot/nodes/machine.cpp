#include "engines/godot/nodes/machine.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"

namespace posebake::godot {
namespace {

const Keys terms_keys{"a transition's terms",
                      {{"advance_mode", "number", "0 is never, 1 by travel, and 2 also by its rule (1)"},
                       {"when", "expression", "its condition and its expression (true)"},
                       {"written", "text", "that expression as the scene has it"},
                       {"priority", "number", "the lowest wins, and a travel's cost is times this (1)"},
                       {"switch_mode", "number", "0 is at once, 1 in sync, and 2 at the end (0)"},
                       {"fade", "number", "seconds (0)"},
                       {"curve", "[[number]]", "a Curve's points"},
                       {"break_loop", "bool", "a loop ends with its lap (false)"},
                       {"reset", "bool", "whether its target restarts (true)"}}};

const Keys edge_keys{"a transition",
                     {{"from", "!integer", "a state's index"},
                      {"to", "!integer", "a state's index"},
                      {"lent", "@", "the terms that a group takes from its parent", &terms_keys}},
                     {&terms_keys}};

const Keys machine_state_keys{
    "a state",
    {{"name", "!text", "its own"}, {"pose", "!pose", "what it plays"}, {"at", "![number]", "its place in the editor"}}};

const Keys godot_machine_keys{"a state machine",
                              {{"kind", "number", "0 is root, 1 nested and 2 grouped (0)"},
                               {"states", "![@]", "from Start to End", &machine_state_keys},
                               {"transitions", "[@]", "in the file's order", &edge_keys},
                               {"travel", "expression", "a request for a state's name; a group has its parent's"},
                               {"start", "expression", "the same for start()"},
                               {"prefix", "text", "what a group's states start with among that request's options"},
                               {"to_self", "bool", "whether a travel to the current state restarts it (false)"},
                               {"reset_ends", "bool", "whether Start and End fade like other states (false)"}},
                              {&tree_node_keys}};

}  // namespace

extern const NodeType machine_type{"godot.state_machine", &godot_machine_keys, load_node<Machine>};

Machine::Machine(NodeLoader& from)
    : GraphNode(from),
      kind_(static_cast<Kind>(from.fields.number("kind", 0, 0, 2))),
      allows_self_(from.fields.flag("to_self", false)),
      resets_ends_(from.fields.flag("reset_ends", false) && kind_ != Kind::grouped) {
  load_states(from);
  for (const Value& source : from.fields["transitions"].items()) load_transition(from, source);
  // The lowest priority wins, and of those the last.
  const auto rank = [&](int edge) { return std::pair(edges_[edge].usual().priority, -edge); };
  for (size_t state = 0; state < states.size(); ++state) {
    states[state].exits = outgoing_[state];
    std::ranges::sort(states[state].exits, {}, rank);
  }
  load_requests(from);
  build_routes();
  find_faults(from.name);
  readings = {"state_time", "time_remaining"};
}

void Machine::load_states(NodeLoader& from) {
  const std::span<const Value> written = from.fields["states"].items();
  if (written.size() < 2) from.fields["states"].fail("a state machine has at least Start and End");
  end_state_ = static_cast<int>(written.size()) - 1;
  const bool has_end = std::ranges::any_of(from.fields["transitions"].items(), [&](const Value& transition) {
    return Fields(transition, edge_keys)["to"].number() == end_state_;
  });
  const TreeScope outer = std::any_cast<TreeScope>(from.builder.enclosing);
  if (kind_ == Kind::grouped && from.fields.find("prefix") != nullptr) {
    parent_ = outer.machine;
    state_in_parent_ = outer.state;
  }
  for (int index = 0; index <= end_state_; ++index) {
    const Fields state(written[index], machine_state_keys);
    const Vec3 at = read_triple(state["at"]);
    spots_.push_back({static_cast<float>(at.x), static_cast<float>(at.y)});
    if (index == end_state_ && !has_end) break;
    from.builder.enclosing = TreeScope{mixer_, this, index};
    load_input(from, state["pose"]);
    const auto* inner = dynamic_cast<const Machine*>(inputs_.back());
    groups_.push_back(inner != nullptr && inner->parent_ == this ? inner : nullptr);
    labels.push_back(state["name"].text());
    states.push_back({labels.back(), state.place(), dynamic_cast<const Node*>(inputs_.back())});
  }
  from.builder.enclosing = outer;
  outgoing_.resize(written.size());
}

Machine::Terms Machine::read_terms(NodeLoader& from, const Fields& fields) {
  const double mode = fields.number("advance_mode", 1), switch_mode = fields.number("switch_mode", 0);
  Terms terms{mode != 0, mode == 2, from.condition(fields, "when", true)};
  const Value* written = fields.find("written");
  if (written != nullptr && terms.when.text.find(written->text()) == std::string::npos)
    terms.remark = fmt::format("its advance_expression is {}", written->text());
  terms.priority = static_cast<int>(fields.number("priority", 1, -1e9, 1e9));
  terms.fade = fields.number("fade", 0, 0);
  terms.curve = Easing(fields["curve"]);
  terms.syncs = switch_mode == 1;
  terms.waits_for_end = switch_mode == 2;
  terms.breaks_loop = fields.flag("break_loop", false);
  terms.resets = fields.flag("reset", true);
  return terms;
}

void Machine::load_transition(NodeLoader& from, const Value& source) {
  const Fields fields(source, edge_keys);
  Edge& edge = edges_.emplace_back(Edge{read_terms(from, fields)});
  if (const Value* lent = fields.find("lent")) edge.lent = read_terms(from, Fields(*lent, terms_keys));
  const Terms& terms = edge.usual();
  Transition& shown = transitions.emplace_back();
  shown.place = source.place();
  shown.id = static_cast<int>(transitions.size()) - 1;
  shown.from = fields["from"].integer(0, end_state_ - 1);
  shown.to = fields["to"].integer(1, end_state_);
  shown.has_rule = !terms.when.is_constant() || terms.when.terms.back().value == 0;
  shown.when = terms.when;
  shown.fade.duration = terms.fade;
  shown.wait = terms.waits_for_end && shown.from != start_state ? Transition::Wait::end : Transition::Wait::nothing;
  shown.blocks = true;
  shown.automatic = terms.is_automatic;
  shown.travels = terms.is_enabled;
  outgoing_[shown.from].push_back(shown.id);
}

// A path that ends at a group goes on to the state that the group starts with.
std::vector<int> Machine::address_of(std::string_view path, const Value& source) const {
  std::vector<int> address;
  const Machine* machine = this;
  for (const std::string_view part : split(path, '/')) {
    if (machine == nullptr) source.fail(fmt::format("\"{}\" leads through a state that is no group", path));
    const auto found = std::ranges::find(machine->labels, part) - machine->labels.begin();
    address.push_back(std::min(static_cast<int>(found), machine->end_state_));
    machine = machine->group_at(address.back());
  }
  for (; machine != nullptr && !machine->outgoing_[start_state].empty(); machine = machine->group_at(address.back()))
    address.push_back(machine->transitions[machine->outgoing_[start_state][0]].to);
  return address;
}

void Machine::load_requests(NodeLoader& from) {
  const Value* travel = from.fields.find("travel");
  if (travel == nullptr) return;
  travel_request_ = from.number("travel", -1);
  const Input* input = from.builder.graph().program.input_at(travel_request_.terms.back().slot);
  if (input == nullptr) travel->fail("a travel is asked for by a request input");
  std::vector<std::string> options = input->options;
  if (const Value* prefix = from.fields.find("prefix")) {
    for (std::string& option : options)
      option = option.starts_with(prefix->text()) ? option.substr(prefix->text().size()) : "/";
  } else {
    start_request_ = from.number("start", -1);
    for (const std::string& option : options) addresses_.push_back(address_of(option, *travel));
    mixer_->add_listener(*this);
  }
  accept_travels(travel_request_, options);
}

void Machine::find_faults(const std::string& own_name) {
  for (const Transition& transition : transitions) {
    const GraphClip* loop = inputs_[transition.from]->endless_loop();
    if (transition.wait != Transition::Wait::end || transition.is_switched_off() || loop == nullptr ||
        edges_[transition.id].usual().breaks_loop)
      continue;
    faults_.push_back({"waits-for-a-loop", transition.place,
                       fmt::format("in \"{}\", {} is never taken: it waits for the end of \"{}\", which loops",
                                   own_name, name_of(transition), loop->name),
                       "turn on its break_loop_at_end, set its switch_mode to Immediate, or make the clip play once"});
  }
}

const std::string& Machine::state_name(int state) const {
  static const std::string end = "End";
  return state == end_state_ ? end : states[std::max(state, start_state)].name;
}

void Machine::take_requests(Control& control) const {
  const auto address = [&](const Expression& request) {
    const double option = request.number(control.values);
    const bool is_made = option >= 0 && option < static_cast<double>(addresses_.size());
    return is_made ? Address(addresses_[static_cast<size_t>(option)]) : Address();
  };
  Playback& own = playback(control);
  if (const Address start = address(start_request_); !start.empty()) {
    own.start = start;
    own.travel = {};
    own.path.clear();
    own.restart_is_due = true;
  }
  if (const Address travel = address(travel_request_); !travel.empty()) {
    own.travel = travel;
    own.resets_after_jump = true;
  }
}

void Machine::report(Control& control, NodeReport& report) const {
  report_inputs(control, report);
  const Playback& own = playback(control);
  report.state = state_name(own.current);
  report.state_index = own.current >= 0 && own.current < static_cast<int>(states.size()) ? own.current : start_state;
  report.clock = {own.state_time, own.timing.remaining()};
  report.numbers = {{"state_time", report.clock.state_time}, {"time_remaining", report.clock.time_remaining}};
  if (own.shown_fade.duration > 0) report.fades.push_back(own.shown_fade);
  report.rules = own.rules;
  report.path = own.path;
  report.remark = own.is_playing ? own.remark : "nothing has restarted it, so it has not started and plays nothing";
}

void Machine::describe(NodeDescription& out) const {
  describe_inputs(*this, out);
  StateChart::describe(out);  // NOLINT(bugprone-parent-virtual-call): GraphNode's lacks the chart
  out.pop_remedy = "give the transition an xfade_time; start(), and a travel() that finds no path, always cut";
}

std::vector<std::string> Machine::event_names(EventType event) const {
  return event <= EventType::transition ? labels : std::vector<std::string>();
}

double Machine::part_weight(Control& control, int part) const { return input_weight(control, part).value_or(0); }

}  // namespace posebake::godot
