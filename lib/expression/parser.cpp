#include "expression/parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "expression/functions.h"
#include "expression/tokens.h"

namespace posebake {
namespace {

// `a + b + c` nests to the left, though nobody would call it nested. Whatever walks an expression recurses that deep,
// so each term has a height, in which an operation on numbers counts for less than a level of nesting.
constexpr int longest_chain = 1'000;
constexpr int nesting_height = 5;
static_assert(limits::nesting * nesting_height == longest_chain);

// From the loosest binding to the tightest.
enum Level { none, either, both, negation, comparison, sum, product, sign };

Level level_of(const Token& token) {
  if (token.kind != Token::Kind::symbol) return none;
  const std::string_view s = token.spelling;
  if (s == "or") return either;
  if (s == "and") return both;
  if (s == "<" || s == "<=" || s == ">" || s == ">=" || s == "==" || s == "!=") return comparison;
  if (s == "+" || s == "-") return sum;
  return s == "*" || s == "/" || s == "%" ? product : none;
}

class Parser {
 public:
  Parser(Expression& out, Scope& scope) : out_(out), scope_(scope), tokens_(tokenize(out.text, out.place)) {}

  void parse() {
    binary(either);
    if (peek().kind != Token::Kind::end) unexpected("an operator");
    if (out_.type() == Type::text) fail(0, "quoted text is not a value", "remove the inner quotes");
  }

 private:
  const Token& peek() const { return tokens_[next_]; }

  bool accept(std::string_view symbol) {
    const bool found = peek().kind == Token::Kind::symbol && peek().spelling == symbol;
    next_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void fail(size_t offset, std::string message, std::string remedy) const {
    throw Error(place_within(out_.place, out_.text, offset), std::move(message), std::move(remedy));
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (peek().kind == Token::Kind::end) {
      fail(0, fmt::format("the expression `{}` ends where {} should follow", shortened(out_.text), wanted),
           "inside { } or [ ], put quotes around an expression that has a comma");
    }
    fail(peek().begin, fmt::format("expected {}, but found \"{}\"", wanted, shortened(peek().spelling)),
         peek().spelling == "," ? "write decimals with a point" : "");
  }

  [[noreturn]] void too_deep() const {
    fail(0, fmt::format("the expression is nested deeper than the limit of {}", limits::nesting),
         "split it into variables");
  }

  [[noreturn]] void too_long() const {
    fail(0, fmt::format("the expression joins more than the limit of {} terms", longest_chain),
         "split it into variables");
  }

  int add(Term term, uint32_t begin) {
    term.begin = begin;
    term.end = tokens_[next_ - 1].end;
    const bool chains = (term.op >= Op::add && term.op <= Op::modulo) || term.op == Op::min || term.op == Op::max;
    int height = 0;
    for (int i = 0; i < term.count; ++i)
      height = std::max(height, heights_[term.arguments[i]] + (chains ? 1 : nesting_height));
    if (height >= longest_chain) chains ? too_long() : too_deep();
    heights_.push_back(height);
    out_.terms.push_back(term);
    return out_.root();
  }

  int apply(const Function& function, const std::vector<int>& arguments, uint32_t begin, uint32_t blame) {
    std::vector<Type> types;
    std::vector<std::string> names;
    for (const int argument : arguments) {
      types.push_back(out_.terms[argument].type);
      names.emplace_back(type_name(types.back()));
    }
    const std::optional<Type> result = function.result_for(types);
    if (!result) {
      std::string remedy = "it takes " + function.usage();
      if (std::count(types.begin(), types.end(), Type::boolean) > 0) remedy += "\nif(x, 1, 0) makes a bool a number";
      fail(blame, fmt::format("`{}` cannot take ({})", function.name, listed(names)), remedy);
    }
    Term term{.op = function.op, .type = *result, .count = static_cast<uint8_t>(arguments.size())};
    std::copy(arguments.begin(), arguments.end(), term.arguments);
    for (const Op carries_time :
         {Op::add, Op::subtract, Op::multiply, Op::divide, Op::modulo, Op::min, Op::max, Op::abs, Op::negate}) {
      for (const int argument : arguments) term.is_time |= term.op == carries_time && out_.terms[argument].is_time;
    }
    return add(term, begin);
  }

  int binary(Level loosest) {
    if (++depth_ > limits::nesting) too_deep();
    const uint32_t begin = peek().begin;
    int left = unary();
    for (Level level = level_of(peek()); level >= loosest; level = level_of(peek())) {
      if (level <= both) {
        left = logical_chain(left, level, begin);
        continue;
      }
      const Token& symbol = tokens_[next_++];
      const int right = binary(static_cast<Level>(level + 1));
      if (level == comparison && level_of(peek()) == comparison) {
        fail(peek().begin, "comparisons cannot be chained", "write a < b and b < c");
      }
      left = apply(*find_function(symbol.spelling), {left, right}, begin, symbol.begin);
    }
    --depth_;
    return left;
  }

  // `and` and `or` give one result however they are grouped, so a long chain is held as a chain of short runs. The
  // analyses follow rules through variables, and would run out of stack otherwise.
  int logical_chain(int first, Level level, uint32_t begin) {
    constexpr int run_terms = 32;
    const Function& function = *find_function(peek().spelling);
    int earlier_runs = -1, run = first;
    uint32_t run_begin = begin;
    const auto all_so_far = [&] {
      return earlier_runs < 0 ? run : apply(function, {earlier_runs, run}, begin, run_begin);
    };
    for (int terms = 1; level_of(peek()) == level; ++terms) {
      if (terms == longest_chain) too_long();
      const bool starts_run = terms % run_terms == 0;
      if (starts_run) earlier_runs = all_so_far();
      const Token& symbol = tokens_[next_++];
      if (starts_run) run_begin = peek().begin;
      const int right = binary(static_cast<Level>(level + 1));
      run = starts_run ? right : apply(function, {run, right}, run_begin, symbol.begin);
    }
    return all_so_far();
  }

  int unary() {
    const uint32_t begin = peek().begin;
    if (accept("not")) return apply(*find_function("not"), {binary(negation)}, begin, begin);
    if (accept("+")) return binary(sign);
    if (accept("-")) {
      const int operand = binary(sign);
      Term& term = out_.terms[operand];
      if (term.op != Op::constant || term.type != Type::number) {
        return apply(*find_function("negative"), {operand}, begin, begin);
      }
      term.value = -term.value;
      term.begin = begin;
      term.end = tokens_[next_ - 1].end;
      return operand;
    }
    int term = primary();
    while (accept(".")) term = component(term, begin);
    return term;
  }

  int component(int of, uint32_t begin) {
    if (peek().kind != Token::Kind::name) unexpected("a part's name");
    const Token& name = tokens_[next_++];
    const Type type = out_.terms[of].type;
    const std::vector<std::string> parts = component_names(type);
    const auto found = std::find(parts.begin(), parts.end(), lower_case(name.spelling));
    if (found == parts.end()) {
      fail(name.begin, fmt::format("a {} has no part \"{}\"", type_name(type), shortened(name.spelling)),
           "a vector has x, y and z; a rotator has pitch, yaw and roll");
    }
    return add(
        {.op = Op::component, .count = 1, .arguments = {of}, .slot = static_cast<int32_t>(found - parts.begin())},
        begin);
  }

  int primary() {
    if (accept("(")) {
      const int inner = binary(either);
      if (!accept(")")) unexpected("\")\"");
      return inner;
    }
    const Token& token = peek();
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) unexpected("a value");
    ++next_;
    if (token.kind == Token::Kind::text) return add({.type = Type::text}, token.begin);
    if (token.kind == Token::Kind::quoted_name) return named(token);
    if (token.kind == Token::Kind::name) return accept("(") ? call(token) : named(token);
    const std::optional<double> number = parse_number(token.spelling);
    if (!number) fail(token.begin, fmt::format("\"{}\" is not a finite number", shortened(token.spelling)), "");
    return add({.value = *number}, token.begin);
  }

  int named(const Token& name) {
    if (same_letters(name.spelling, "true")) return add({.type = Type::boolean, .value = 1}, name.begin);
    if (same_letters(name.spelling, "false")) return add({.type = Type::boolean}, name.begin);
    const Scope::Meaning meaning =
        scope_.meaning_of(name.spelling, [&] { return place_within(out_.place, out_.text, name.begin); });
    if (meaning.constant) return add({.value = *meaning.constant}, name.begin);
    for (const int trigger : meaning.triggers) {
      if (std::count(out_.triggers.begin(), out_.triggers.end(), trigger) == 0) out_.triggers.push_back(trigger);
    }
    return add({.op = Op::read, .type = meaning.type, .is_time = meaning.is_time, .slot = meaning.slot}, name.begin);
  }

  int call(const Token& name) {
    const Function* function = find_function(lower_case(name.spelling));
    if (function == nullptr) {
      fail(name.begin, fmt::format("no function \"{}\"", shortened(name.spelling)),
           suggestion(name.spelling, function_names(), "functions"));
    }
    std::vector<int> arguments;
    while (!accept(")")) {
      if (!arguments.empty() && !accept(",")) unexpected("\",\" or \")\"");
      if (arguments.size() == 2 && (function->op == Op::min || function->op == Op::max)) {
        arguments = {apply(*function, arguments, name.begin, name.begin)};
      }
      arguments.push_back(binary(either));
    }
    return apply(*function, arguments, name.begin, name.begin);
  }

  Expression& out_;
  Scope& scope_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
  std::vector<int> heights_;  // of each term, which bounds the evaluator's recursion
};

}  // namespace

Expression parse_expression(std::string text, Place place, Scope& scope) {
  Expression expression{std::move(text), std::move(place)};
  Parser(expression, scope).parse();
  return expression;
}

}  // namespace posebake
