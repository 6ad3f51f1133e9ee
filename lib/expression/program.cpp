#include "expression/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "expression/tokens.h"

namespace posebake {
namespace {

bool reads_state(const Expression& expression, int term) {
  const Term& own = expression.terms[term];
  if (own.op == Op::read) return own.slot == Values::state_time_slot || own.slot == Values::time_remaining_slot;
  return std::any_of(own.arguments, own.arguments + own.count,
                     [&](int inner) { return reads_state(expression, inner); });
}

std::string source_text(const Value& source, const char* constructor) {
  if (source.is_null() || source.is_map()) {
    source.fail("expected a value or an expression",
                "put quotes around an expression that starts with ! or has a colon");
  }
  if (!source.is_list()) return source.text();
  if (source.items().size() != 3) source.fail("a list stands for a vector or a rotator, and needs three items");
  const auto parts = source.items();
  return fmt::format("{}({}, {}, {})", constructor, parts[0].text(), parts[1].text(), parts[2].text());
}

void check_name(const Value& name) {
  const std::string& text = name.text();
  if (text.find(')') != std::string::npos) {
    name.fail("a comma ended the expression before this", "inside { } or [ ], put quotes around an expression");
  }
  if (!is_identifier(text)) {
    name.fail(fmt::format("\"{}\" cannot be used in an expression", shortened(text)),
              "use letters, digits and _, and do not start with a digit");
  }
  if (is_reserved_word(text)) {
    name.fail(fmt::format("\"{}\" already has a meaning in expressions", text), "choose another name");
  }
}

}  // namespace

Constants read_constants(const Value& written) {
  const auto constants = std::make_shared<Constants>();
  for (const auto& [name, value] : written.entries()) {
    check_name(name);
    constants->emplace(name.text(), value.with_constants(constants).number());
  }
  return *constants;
}

class Program::Names : public Scope {
 public:
  Names(const Program& program, Use use) : program_(program), use_(use) {}

  Meaning meaning_of(std::string_view name, const std::function<Place()>& where) override {
    const auto found = program_.names_.find(unquoted_name(name));
    if (found != program_.names_.end() && !is_reserved_word(name)) return declared(found->second);
    if (const auto constant = program_.constants_.find(name); constant != program_.constants_.end())
      return {.slot = -1, .type = Type::number, .constant = constant->second};
    const int slot = std::find(built_in_names.begin(), built_in_names.end(), name) - built_in_names.begin();
    if (slot <= Values::dt_slot || (use_ == Use::rule && slot < Values::first_free_slot)) {
      return {slot, Type::number, slot != Values::dt_slot};
    }
    if (slot < Values::first_free_slot) {
      throw Error(where(), fmt::format("`{}` is known only in a transition's rule", name), "use it in `when`");
    }
    std::vector<std::string> known(built_in_names.begin(), built_in_names.begin() + (use_ == Use::rule ? 4 : 2));
    for (const auto& entry : program_.names_) known.push_back(quoted_name(entry.first));
    for (const auto& entry : program_.constants_) known.push_back(entry.first);
    throw Error(where(), fmt::format("no input or variable \"{}\"", shortened(name)), suggestion(name, known, "names"));
  }

 private:
  Meaning declared(size_t index) const {
    if (index >= program_.inputs_.size()) {
      const Variable& variable = program_.variables_[index - program_.inputs_.size()];
      const Expression& expression = variable.expression;
      return {variable.slot, expression.type(), expression.terms.back().is_time, expression.triggers};
    }
    const Input& input = program_.inputs_[index];
    Meaning meaning{input.slot, input.type()};
    if (input.fires()) meaning.triggers.push_back(input.slot);
    return meaning;
  }

  const Program& program_;
  Use use_;
};

Program::Program(const Value& inputs, const Value& variables, Constants constants) : constants_(std::move(constants)) {
  for (const Value::Entry& entry : inputs.entries()) {
    if (unquoted_name(entry.name()) == entry.name()) check_name(entry.key);
    declare(entry.key, static_cast<int>(inputs_.size()), "an input");
    inputs_.push_back(Input::declared(entry));
    inputs_.back().slot = allocate(inputs_.back().type());
  }
  for (const Value::Entry& entry : variables.entries()) {
    check_name(entry.key);
    declare(entry.key, static_cast<int>(inputs_.size() + variables_.size()), "a variable");
    variables_.push_back({entry.name(), entry.key.place()});
  }
  compile_variables(variables.entries());
}

void Program::declare(const Value& name, int index, const char* kind) {
  const std::string text = unquoted_name(name.text());
  if (constants_.contains(text)) {
    name.fail(fmt::format("\"{}\" is both a constant and {}", text, kind), "rename one of them");
  }
  if (!names_.emplace(text, index).second) {
    name.fail(fmt::format("\"{}\" is both an input and {}", text, kind), "rename one of them");
  }
}

// Each after those that it reads. The stack is explicit, since a chain of variables may be long.
void Program::compile_variables(std::span<const Value::Entry> entries) {
  const auto first_needed = [&](size_t index) -> std::optional<size_t> {
    const std::string text = source_text(entries[index].value, "vector");
    const std::vector<Token> tokens = tokenize(text, entries[index].value.place());
    for (size_t i = 0; i + 1 < tokens.size(); ++i) {
      const bool call_or_part = tokens[i + 1].spelling == "(" || (i > 0 && tokens[i - 1].spelling == ".");
      const auto found = names_.find(unquoted_name(tokens[i].spelling));
      const bool is_name = tokens[i].kind == Token::Kind::name || tokens[i].kind == Token::Kind::quoted_name;
      if (!is_name || call_or_part || found == names_.end()) continue;
      const size_t named = found->second;
      if (named >= inputs_.size() && variables_[named - inputs_.size()].slot < 0) return named - inputs_.size();
    }
    return std::nullopt;
  };
  std::vector<bool> waiting(entries.size());
  for (size_t first = 0; first < entries.size(); ++first) {
    for (std::vector<size_t> stack{first}; variables_[first].slot < 0;) {
      waiting[stack.back()] = true;
      const std::optional<size_t> needed = first_needed(stack.back());
      if (!needed) {
        Variable& variable = variables_[stack.back()];
        variable.expression = compile(entries[stack.back()].value);
        variable.slot = allocate(variable.expression.type());
        steps_.push_back(
            {std::make_shared<Expression>(variable.expression), variable.expression.root(), variable.slot, -1});
        stack.pop_back();
      } else if (waiting[*needed]) {
        std::string cycle;
        for (auto at = std::find(stack.begin(), stack.end(), *needed); at != stack.end(); ++at) {
          cycle += variables_[*at].name + " -> ";
        }
        entries[*needed].key.fail("variables read each other in a cycle: " + cycle + variables_[*needed].name,
                                  "to follow a value over time, use interp_to");
      } else {
        stack.push_back(*needed);
      }
    }
  }
}

int Program::allocate(Type type) {
  slots_ += slots_of(type);
  return slots_ - slots_of(type);
}

void Program::assign_slots(Expression& expression) {
  const size_t first_step = steps_.size();
  for (int index = 0; index <= expression.root(); ++index) {
    Term& term = expression.terms[index];
    const auto place = [&] { return place_within(expression.place, expression.text, term.begin); };
    if (has_memory(term.op)) {
      if (reads_state(expression, index)) {
        throw Error(place(), "a stateful function cannot read `state_time` or `time_remaining`",
                    "it runs on every frame, also when this rule is not tried; give it an input or a variable");
      }
      term.slot = allocate(term.type);
      steps_.push_back({nullptr, index, term.slot, memories_++});
    } else if (term.op == Op::weight_of || term.op == Op::fired) {
      const auto unquoted = [&](int argument) {
        const std::string_view quoted = expression.text_of(term.arguments[argument]);
        return std::string(quoted.substr(1, quoted.size() - 2));
      };
      term.slot = allocate(term.type);
      queries_.push_back(
          {term.op, term.count == 2 ? unquoted(0) : "", unquoted(term.count - 1), expression.place, term.slot});
    }
  }
  if (steps_.size() == first_step) return;
  const auto shared = std::make_shared<const Expression>(expression);
  for (size_t step = first_step; step < steps_.size(); ++step) steps_[step].expression = shared;
}

Expression Program::compile(const Value& source, Use use) {
  Names names(*this, use);
  Expression expression = parse_expression(source_text(source, "vector"), source.place(), names);
  assign_slots(expression);
  return expression;
}

Expression Program::compile(const Value& source, Type wanted, Use use) {
  const std::string text = source_text(source, wanted == Type::rotator ? "rotator" : "vector");
  const bool declared = names_.contains(text) || constants_.contains(text);
  const std::optional<bool> word = wanted == Type::boolean && !declared ? parse_bool(text) : std::nullopt;
  if (word) return Expression::constant(*word ? 1 : 0, Type::boolean, source.place());
  Expression expression = compile(Value::scalar(text, source.place()), use);
  const Type found = expression.type();
  if (found == wanted || (use == Use::index && found == Type::boolean)) return expression;
  const char* remedy = wanted == Type::boolean   ? "compare it with something, as in speed > 0"
                       : wanted == Type::vector  ? "make one with vector(x, y, z) or forward(rotator)"
                       : wanted == Type::rotator ? "make one with rotator(pitch, yaw, roll) or look_at(from, to)"
                       : found == Type::boolean  ? "if(x, 1, 0) makes a bool a number"
                       : found == Type::vector   ? "take a part such as .x, or length() or size2d()"
                                                 : "take .pitch, .yaw or .roll";
  source.fail(
      fmt::format("`{}` is a {}, but a {} is needed here", shortened(text), type_name(found), type_name(wanted)),
      remedy);
}

const Input* Program::input_at(int slot) const {
  const auto found =
      std::partition_point(inputs_.begin(), inputs_.end(), [&](const Input& i) { return i.slot < slot; });
  return found == inputs_.end() || found->slot != slot ? nullptr : &*found;
}

const Variable* Program::variable_at(int slot) const {
  const auto found =
      std::find_if(variables_.begin(), variables_.end(), [&](const Variable& v) { return v.slot == slot; });
  return found == variables_.end() ? nullptr : &*found;
}

Values Program::initial_values() const {
  Values values{std::vector<double>(slots_)};
  for (const Input& input : inputs_) values.set(input.slot, input.type(), input.fallback);
  return values;
}

void Program::run(Values& values, std::vector<Memory>& memories, bool first_tick) const {
  if (first_tick) memories.assign(memories_, {});
  for (const Step& step : steps_) {
    const Expression& expression = *step.expression;
    values.set(step.slot, expression.terms[step.term].type,
               step.memory < 0 ? expression.value(values)
                               : memories[step.memory].next_value(expression, step.term, values, first_tick));
  }
}

}  // namespace posebake
