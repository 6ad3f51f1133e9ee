#include "analysis/assertions.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/assertion.h"
#include "base/text.h"
#include "run/sockets.h"
#include "text/wording.h"

namespace posebake {

const Keys assertion_keys{
    "an assertion",
    {{"at", "number|text", "the one time that it is about: seconds, or a frame as in 120f"},
     {"from", "number|text", "where its range starts (the run's start)"},
     {"to", "number|text", "where its range ends (the run's end)"},
     {"ever", "bool", "one frame of the range is enough (false: every frame)"},
     {"state", "text", "the current state or playing montage: NAME or NODE.NAME"},
     {"weight", "text", "the state or montage whose weight is bounded: NAME or NODE.NAME"},
     {"value", "expression", "an input, a variable or an expression of them; a bool must be true"},
     {"event", "text", "the type of event that is counted over the range"},
     {"name", "text", "counts only events of this NAME or NODE.NAME"},
     {"socket", "text", "the socket whose `position` or `aim_error` is bounded"},
     {"equals", "number|bool|[number]", "what the value or the weight must be"},
     {"min", "number", "the least value, weight or count"},
     {"max", "number", "the greatest value, weight or count"},
     {"count", "integer", "exactly how many events (at least one)"},
     {"position", "[number]", "where the socket must be in the world"},
     {"within", "number", "how far from `equals` (0.000001) or from `position` (0.001) is still right"},
     {"aim_error", "number", "the most degrees by which the socket may miss its `aim` or `target`"}}};

namespace {

struct NamedPart {
  const Node* node;
  std::string name;
};

// The nodes that run and have an event of one of these types under NAME or NODE.NAME; at least one.
std::vector<NamedPart> find_parts(const Graph& graph, const Value& name, std::initializer_list<EventType> types,
                                  const std::string& what) {
  std::vector<NamedPart> parts;
  std::vector<std::string> known;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    if (!node->used && node->cache < 0) continue;
    for (const EventType type : types) {
      for (const std::string& own : node->event_names(type)) {
        known.push_back(own);
        if (name.text() == own || name.text() == node->name + "." + own) parts.push_back({node.get(), own});
      }
    }
  }
  if (!parts.empty()) return parts;
  std::sort(known.begin(), known.end());
  known.erase(std::unique(known.begin(), known.end()), known.end());
  name.fail(fmt::format("no {} is called \"{}\"", what, shortened(name.text())),
            known.empty() ? "the graph has none" : suggestion(name.text(), known, "names"));
}

NamedPart find_state_or_montage(const Graph& graph, const Value& name) {
  const std::vector<NamedPart> parts =
      find_parts(graph, name, {EventType::state_start, EventType::montage_start}, "state or montage");
  if (parts.size() == 1) return parts[0];
  name.fail(fmt::format("\"{}\" is in several nodes", name.text()),
            fmt::format("write \"{0}.{2}\" or \"{1}.{2}\"", parts[0].node->name, parts[1].node->name, name.text()));
}

// `equals` and `within`, or `min` and `max`.
class AllowedValues {
 public:
  AllowedValues(const Fields& fields, Type type)
      : type_(type),
        within_(fields.number("within", 1e-6, 0)),
        least_(fields.number("min", -Value::unbounded)),
        most_(fields.number("max", Value::unbounded, least_)) {
    const bool ranged = fields.find("min") != nullptr || fields.find("max") != nullptr;
    fields.exclusive("equals", "min");
    fields.exclusive("equals", "max");
    if (ranged && type != Type::number) {
      fields.map().fail(fmt::format("`min` and `max` bound a number, and this is a {}", type_name(type)),
                        "use `equals`, or name one part, as in velocity.x");
    }
    if (const Value* equals = fields.find("equals")) {
      equals_ = type == Type::boolean  ? Vec3{equals->boolean() ? 1.0 : 0.0}
                : type == Type::number ? Vec3{equals->number()}
                                       : read_triple(*equals, type);
    } else if (type == Type::boolean) {
      equals_ = Vec3{1};
    } else if (!ranged) {
      fields.map().fail("this assertion has no bound", "add `equals`, `min` or `max`");
    }
  }

  bool admit(const Vec3& value) const {
    if (!equals_) return value.x >= least_ - within_ && value.x <= most_ + within_;
    Vec3 gap = value - *equals_;
    for (int i = 0; i < 3 && type_ == Type::rotator; ++i) gap[i] = math::normalize_angle(gap[i]);
    return length(gap) <= within_;
  }

  std::string text() const {
    if (equals_) return format_value(*equals_, type_) + (within_ > 1e-6 ? fmt::format(" within {:.6g}", within_) : "");
    if (most_ == Value::unbounded) return fmt::format("at least {:.6g}", least_);
    if (least_ == -Value::unbounded) return fmt::format("at most {:.6g}", most_);
    return fmt::format("from {:.6g} to {:.6g}", least_, most_);
  }

 private:
  Type type_;
  double within_, least_, most_;
  std::optional<Vec3> equals_;
};

class StateAssertion : public Assertion {
 public:
  StateAssertion(const Fields& fields, const Run& run)
      : Assertion(fields, run.schedule), part_(find_state_or_montage(run.graph, fields["state"])) {
    node_ = part_.node->name;
    wanted_ = fmt::format("\"{}\" to be in \"{}\"", node_, part_.name);
  }

 private:
  bool holds(const Frame& frame) override {
    const NodeReport* report = frame.report->find(*part_.node);
    return report != nullptr && report->state == part_.name;
  }

  std::string found(const Frame& frame) const override {
    const NodeReport* report = frame.report->find(*part_.node);
    if (report == nullptr) return "not running";
    return report->state.empty() ? "playing no montage" : fmt::format("in \"{}\"", report->state);
  }

  NamedPart part_;
};

// A value that is read from each frame and held to bounds.
class BoundedAssertion : public Assertion {
 public:
  BoundedAssertion(const Fields& fields, const Run& run, Type type, const std::string& subject)
      : Assertion(fields, run.schedule), type_(type), bounds_(fields, type) {
    wanted_ = fmt::format("{} to be {}", subject, bounds_.text());
  }

 private:
  virtual Vec3 read(const Frame& frame) = 0;
  bool holds(const Frame& frame) override { return bounds_.admit(last_ = read(frame)); }
  std::string found(const Frame& /*frame*/) const override { return format_value(last_, type_); }

  Type type_;
  AllowedValues bounds_;
  Vec3 last_;
};

class WeightAssertion : public BoundedAssertion {
 public:
  WeightAssertion(const Fields& fields, const Run& run)
      : BoundedAssertion(fields, run, Type::number, fmt::format("the weight of \"{}\"", fields["weight"].text())),
        part_(find_state_or_montage(run.graph, fields["weight"])) {
    node_ = part_.node->name;
  }

 private:
  Vec3 read(const Frame& frame) override {
    const NodeReport* report = frame.report->find(*part_.node);
    for (size_t i = 0; report != nullptr && i < report->weights.size(); ++i) {
      if (report->weights[i].name == part_.name) return {report->weights[i].value};
    }
    return {};
  }

  NamedPart part_;
};

// A run has no slots for further memories or queries, so an expression that needs one is refused.
Expression compile_reading(const Value& source, const Graph& graph) {
  Program program = graph.program;
  Expression expression = program.compile(source);
  if (expression.type() != Type::text &&
      program.initial_values().slots.size() == graph.program.initial_values().slots.size())
    return expression;
  source.fail(fmt::format("an assertion cannot work out `{}`", shortened(expression.text)),
              "make it one of the graph's `variables`, or use `weight` or `event`");
}

class ValueAssertion : public BoundedAssertion {
 public:
  ValueAssertion(const Fields& fields, const Run& run, Expression expression)
      : BoundedAssertion(fields, run, expression.type(), fmt::format("`{}`", shortened(expression.text))),
        expression_(std::move(expression)),
        values_{{}, run.graph.facing} {}

 private:
  Vec3 read(const Frame& frame) override {
    values_.slots = frame.report->values;
    values_.frame = frame.index;
    return expression_.value(values_);
  }

  Expression expression_;
  Values values_;
};

class EventAssertion : public Assertion {
 public:
  EventAssertion(const Fields& fields, const Run& run)
      : Assertion(fields, run.schedule),
        type_(static_cast<EventType>(fields["event"].choice(event_type_names, "event types"))) {
    fields.exclusive("count", "min");
    fields.exclusive("count", "max");
    const auto bound = [&](const char* key, int64_t least, int64_t otherwise) {
      const Value* given = fields.find("count") != nullptr ? fields.find("count") : fields.find(key);
      return given != nullptr ? given->integer(static_cast<int>(least), std::numeric_limits<int>::max()) : otherwise;
    };
    least_ = bound("min", 0, fields.find("max") != nullptr ? 0 : 1);
    most_ = bound("max", least_, endless);
    wanted_ = least_ == most_    ? std::to_string(least_)
              : most_ == endless ? fmt::format("at least {}", least_)
                                 : fmt::format("{} to {}", least_, most_);
    wanted_ += fmt::format(" {} event{}", name_of(type_), (most_ == endless ? least_ : most_) == 1 ? "" : "s");
    if (const Value* name = fields.find("name")) {
      parts_ = find_parts(run.graph, *name, {type_}, name_of(type_) + " event");
      wanted_ += fmt::format(" \"{}\"", name->text());
    }
  }

  Sink::Needs needs() const override { return {}; }

  std::optional<Finding> failure() const override {
    if (count_ >= least_ && count_ <= most_) return std::nullopt;
    const std::string last = count_ > 0 ? fmt::format(", the last on frame {}", frames_.last) : "";
    return failed(fmt::format("on {}, but counted {}{}", describe(range_), count_, last),
                  count_ > 0 ? frames_ : range_);
  }

 private:
  static constexpr int64_t endless = std::numeric_limits<int64_t>::max();

  bool holds(const Frame& frame) override {
    for (const Event& event : frame.events) {
      const auto is_it = [&](const NamedPart& part) { return part.node == event.node && part.name == event.name; };
      if (event.type != type_ || (!parts_.empty() && std::none_of(parts_.begin(), parts_.end(), is_it))) continue;
      frames_ = {count_++ == 0 ? frame.index : frames_.first, frame.index};
    }
    return true;
  }

  std::string found(const Frame& /*frame*/) const override { return std::to_string(count_); }

  EventType type_;
  std::vector<NamedPart> parts_;
  int64_t least_ = 0, most_ = 0, count_ = 0;
  FrameRange frames_;
};

class SocketAssertion : public Assertion {
 public:
  SocketAssertion(const Fields& fields, const Run& run) : Assertion(fields, run.schedule), graph_(run.graph) {
    std::vector<std::string> names;
    names.reserve(graph_.sockets.size());
    for (const GraphSocket& socket : graph_.sockets) names.push_back(socket.name);
    const Value& name = fields["socket"];
    if (names.empty()) name.fail("the graph has no sockets", "declare one under `sockets`");
    const auto exact = std::find(names.begin(), names.end(), name.text());
    socket_ = exact != names.end() ? exact - names.begin() : name.choice(names, "sockets");
    fields.exclusive("position", "aim_error");
    fields.exclusive("within", "aim_error");
    if (const Value* position = fields.find("position")) {
      position_ = read_triple(*position);
      most_ = fields.number("within", 0.001, 0);
      wanted_ =
          fmt::format("\"{}\" to be within {:.6g} m of {}", name.text(), most_, format_value(*position_, Type::vector));
      return;
    }
    if (fields.find("aim_error") == nullptr)
      fields.map().fail("this assertion has no bound", "add `position` or `aim_error`");
    if (!graph_.sockets[socket_].aim && !graph_.sockets[socket_].target) {
      name.fail(fmt::format("\"{}\" has nothing to aim at", name.text()), "give the socket an `aim` or a `target`");
    }
    most_ = fields["aim_error"].number(0, 180);
    wanted_ = fmt::format("\"{}\" to aim within {:.6g} degrees", name.text(), most_);
  }

  Sink::Needs needs() const override { return {.poses = true, .reports = true}; }

 private:
  bool holds(const Frame& frame) override {
    last_ = read_socket(graph_, socket_, frame);
    return (position_ ? length(last_.position - *position_) : last_.error) <= most_;
  }

  std::string found(const Frame& /*frame*/) const override {
    if (!position_) return rounded(last_.error) + " degrees off";
    return fmt::format("{} m away, at {}", rounded(length(last_.position - *position_)),
                       format_value(last_.position, Type::vector));
  }

  const Graph& graph_;
  size_t socket_ = 0;
  std::optional<Vec3> position_;
  double most_ = 0;
  SocketReading last_;
};

// Which of the five subjects it has. A key that means nothing beside that one is refused.
std::string_view subject_of(const Fields& fields) {
  constexpr std::string_view uses[] = {"state ever", "weight ever equals within min max",
                                       "value ever equals within min max", "event name count min max",
                                       "socket ever position within aim_error"};
  for (const std::string_view use : uses) {
    std::vector<std::string_view> keys = split(use, ' ');
    if (fields.find(keys[0]) == nullptr) continue;
    keys.insert(keys.end(), {"at", "from", "to"});
    for (const Value::Entry& entry : fields.map().entries()) {
      if (std::any_of(keys.begin(), keys.end(), [&](std::string_view key) { return same_letters(key, entry.name()); }))
        continue;
      entry.key.fail(fmt::format("`{}` does not go with `{}`", entry.name(), keys[0]),
                     "remove it, or make it an assertion of its own");
    }
    return keys[0];
  }
  fields.map().fail("this assertion is about nothing", "give it `state`, `weight`, `value`, `event` or `socket`");
}

std::unique_ptr<Assertion> read_assertion(const Value& source, const Run& run) {
  const Fields fields(source, assertion_keys);
  const std::string_view subject = subject_of(fields);
  if (subject == "state") return std::make_unique<StateAssertion>(fields, run);
  if (subject == "weight") return std::make_unique<WeightAssertion>(fields, run);
  if (subject == "event") return std::make_unique<EventAssertion>(fields, run);
  if (subject == "socket") return std::make_unique<SocketAssertion>(fields, run);
  return std::make_unique<ValueAssertion>(fields, run, compile_reading(fields["value"], run.graph));
}

}  // namespace

AssertionsSink::AssertionsSink(const Run& run, std::span<const Value> lists) {
  for (const Value& list : lists) {
    for (const Value& source : list.items()) assertions_.push_back(read_assertion(source, run));
  }
}

AssertionsSink::~AssertionsSink() = default;

Sink::Needs AssertionsSink::needs() const {
  Needs all;
  for (const std::unique_ptr<Assertion>& assertion : assertions_) {
    all.poses = all.poses || assertion->needs().poses;
    all.reports = all.reports || assertion->needs().reports;
  }
  return all;
}

void AssertionsSink::consume(std::span<const Frame> frames, std::string_view /*encoded*/) {
  for (const std::unique_ptr<Assertion>& assertion : assertions_) {
    for (const Frame& frame : frames) assertion->see(frame);
  }
}

Findings AssertionsSink::failures() const {
  Findings all;
  for (const std::unique_ptr<Assertion>& assertion : assertions_) {
    if (std::optional<Finding> failure = assertion->failure()) all.push_back(std::move(*failure));
  }
  return all;
}

}  // namespace posebake
