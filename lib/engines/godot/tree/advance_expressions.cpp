#include "engines/godot/tree/advance_expressions.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "expression/tokens.h"

namespace posebake::godot {
namespace {

// From the loosest to the tightest.
enum Binding { of_or, of_and, of_not, of_in, of_comparison, of_bits, of_sum, of_product, of_sign, of_power, of_atom };

// A longer one comes before its own start.
constexpr std::pair<std::string_view, Binding> binary_operators[] = {
    {"or", of_or},         {"||", of_or},        {"and", of_and},       {"&&", of_and},        {"in", of_in},
    {"<<", of_bits},       {">>", of_bits},      {"==", of_comparison}, {"!=", of_comparison}, {"<=", of_comparison},
    {">=", of_comparison}, {"<", of_comparison}, {">", of_comparison},  {"|", of_bits},        {"&", of_bits},
    {"^", of_bits},        {"+", of_sum},        {"-", of_sum},         {"**", of_power},      {"*", of_product},
    {"/", of_product},     {"%", of_product}};

// Godot's functions that we have too, and their numbers of arguments. Its `absf` and `absi` are our `abs`.
constexpr std::pair<std::string_view, size_t> shared_functions[] = {
    {"abs", 1},  {"sign", 1}, {"floor", 1}, {"ceil", 1},  {"round", 1},
    {"sqrt", 1}, {"min", 2},  {"max", 2},   {"clamp", 3}, {"lerp", 3}};

struct Unparsed {};

// A part of an expression. One that is `unknown` is an input, whose type its use decides.
struct Piece {
  enum class Kind { boolean, number, unknown, literal };

  Kind kind;
  std::string text;  // ours; for the last two kinds, the scene's
  Binding binding = of_atom;
  std::vector<std::pair<std::string, bool>> reads = {};  // each input, and whether as a number
};

bool is_word_byte(char c) { return is_identifier(std::string{'_', c}); }

// As in State.IDLE.
bool is_constant_name(const Piece& piece) {
  const std::string last = piece.text.substr(piece.text.rfind('.') + 1);
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  return piece.kind == Piece::Kind::unknown && is_identifier(last) && std::ranges::none_of(last, is_lower);
}

class Translator {
 public:
  Translator(std::string_view text, const std::map<std::string, AdvanceExpressions::Member>& members)
      : text_(text), members_(members) {}

  Piece whole() {
    Piece piece = as_bool(operation(of_or));
    if (skip_spaces() != text_.size()) throw Unparsed{};
    return within(std::move(piece), of_and);
  }

 private:
  using Kind = Piece::Kind;

  size_t skip_spaces() { return at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }
  bool sees(std::string_view token) {
    const size_t end = skip_spaces() + token.size();
    return text_.substr(at_).starts_with(token) &&
           !(is_word_byte(token[0]) && end < text_.size() && is_word_byte(text_[end]));
  }
  bool takes(std::string_view token) {
    if (!sees(token)) return false;
    at_ += token.size();
    return true;
  }
  Piece unknown_from(size_t start) const {
    return {Kind::unknown, std::string(trimmed(text_.substr(start, at_ - start)))};
  }

  static Piece within(Piece piece, Binding least) {
    if (piece.binding < least) piece = {piece.kind, fmt::format("({})", piece.text), of_atom, piece.reads};
    return piece;
  }

  static Piece joined(Kind kind, const Piece& left, std::string_view sign, const Piece& right, Binding binding) {
    Piece both{kind, fmt::format("{} {} {}", left.text, sign, right.text), binding, left.reads};
    both.reads.insert(both.reads.end(), right.reads.begin(), right.reads.end());
    return both;
  }

  Piece input(std::string name, bool is_number) const {
    // These are a timeline's first column, and parameters of the tree's root.
    if (name == "time" || name == "playback" || name == "blend_position") name.insert(0, "self.");
    const auto known = members_.find(name);
    is_number = is_number || (known != members_.end() && known->second.is_number);
    return {is_number ? Kind::number : Kind::boolean, quoted_name(name), of_atom, {{name, is_number}}};
  }

  Piece as_bool(Piece piece) const {
    if (piece.kind >= Kind::unknown) piece = input(piece.text, false);
    return piece.kind == Kind::number ? joined(Kind::boolean, piece, "!=", {Kind::number, "0"}, of_comparison) : piece;
  }
  static bool may_be_number(const Piece& piece) { return piece.kind == Kind::number || piece.kind == Kind::unknown; }
  Piece as_number(const Piece& piece) const { return piece.kind == Kind::unknown ? input(piece.text, true) : piece; }

  static Piece negated(const Piece& piece) {
    return {Kind::boolean, fmt::format("not {}", within(piece, of_atom).text), of_not, piece.reads};
  }

  Piece operation(int least) {
    if (++depth_ > limits::nesting) throw Unparsed{};
    const size_t start = skip_spaces();
    Piece left = operand();
    for (;;) {
      const size_t left_end = at_;
      const auto* found = std::ranges::find_if(binary_operators, [&](const auto& each) { return sees(each.first); });
      if (found == std::end(binary_operators) || found->second < least) break;
      at_ += found->first.size();
      const size_t right_start = at_;
      const Piece right = operation(found->second + 1);
      const std::optional<Piece> both = combined(left, found->first, right, found->second);
      if (both || (found->first != "==" && found->first != "!=")) {
        left = both ? *both : unknown_from(start);
        continue;
      }
      // Both `==` and `!=` read the one input.
      left = as_bool({Kind::unknown, fmt::format("{} == {}", trimmed(text_.substr(start, left_end - start)),
                                                 unknown_from(right_start).text)});
      if (found->first == "!=") left = negated(left);
    }
    --depth_;
    return left;
  }

  std::optional<Piece> combined(const Piece& left, std::string_view sign, const Piece& right, Binding binding) const {
    if (binding <= of_and)
      return joined(Kind::boolean, as_bool(left), binding == of_or ? "or" : "and", as_bool(right), binding);
    if (sign == "==" || sign == "!=") {
      if (left.kind == Kind::literal || right.kind == Kind::literal) return std::nullopt;
      if (left.kind == Kind::boolean || right.kind == Kind::boolean)
        return joined(Kind::boolean, within(as_bool(left), of_atom), sign, within(as_bool(right), of_atom), binding);
      if (left.kind == right.kind && (is_constant_name(left) || is_constant_name(right))) return std::nullopt;
    }
    const bool is_ours = binding == of_comparison || binding == of_sum || sign == "*" || sign == "/";
    if (!is_ours || !may_be_number(left) || !may_be_number(right)) return std::nullopt;
    const Piece both = joined(binding == of_comparison ? Kind::boolean : Kind::number, as_number(left), sign,
                              as_number(right), binding);
    const bool is_whole = both.text.find_first_not_of("0123456789 /") == std::string::npos;
    return sign == "/" && is_whole ? Piece{Kind::number, fmt::format("floor({})", both.text)} : both;
  }

  Piece operand() {
    const size_t start = skip_spaces();
    if (takes("not") || takes("!")) return negated(as_bool(operation(of_not)));
    if (takes("+")) return operation(of_sign);
    if (const bool is_minus = takes("-"); is_minus || takes("~")) {
      const Piece inner = as_number(operation(of_sign));
      if (!is_minus || inner.kind != Kind::number) return unknown_from(start);
      return {Kind::number, fmt::format("-{}", within(inner, of_atom).text), of_sign, inner.reads};
    }
    if (takes("self") && !takes(".")) at_ = start;
    const size_t first = skip_spaces();
    Piece piece = atom();
    for (;;) {
      if (takes(".")) {
        word();
      } else if (const bool is_index = takes("["); is_index || takes("(")) {
        list(is_index ? "]" : ")");
      } else {
        return piece;
      }
      piece = unknown_from(first);
    }
  }

  std::string_view word() {
    const size_t start = skip_spaces();
    while (at_ < text_.size() && is_word_byte(text_[at_])) ++at_;
    if (at_ == start) throw Unparsed{};
    return text_.substr(start, at_ - start);
  }

  std::vector<Piece> list(std::string_view closer) {
    std::vector<Piece> items;
    while (!takes(closer)) {
      items.push_back(operation(of_or));
      if (!takes(",") && !sees(closer)) throw Unparsed{};
    }
    return items;
  }

  Piece atom() {
    const size_t start = at_;
    if (takes("(")) {
      Piece inner = operation(of_or);
      if (!takes(")")) throw Unparsed{};
      return within(std::move(inner), of_atom);
    }
    if (takes("[")) {
      list("]");
      return {Kind::literal, unknown_from(start).text};
    }
    if (takes("\"") || takes("&\"") || takes("'")) {
      const char quote = text_[at_ - 1];
      while (at_ < text_.size() && text_[at_] != quote) at_ += text_[at_] == '\\' ? 2 : 1;
      if (at_++ >= text_.size()) throw Unparsed{};
      return {Kind::literal, unknown_from(start).text};
    }
    if (at_ < text_.size() && (text_[at_] == '.' || (text_[at_] >= '0' && text_[at_] <= '9'))) return number();
    const std::string name(word());
    if (name == "true" || name == "false") return {Kind::boolean, name};
    if (name == "PI" || name == "TAU") return {Kind::number, name == "PI" ? "3.141592653589793" : "6.283185307179586"};
    if (!takes("(")) return {name == "null" ? Kind::literal : Kind::unknown, name};
    const std::optional<Piece> known = call(name, list(")"));
    return known ? *known : unknown_from(start);
  }

  Piece number() {
    const size_t start = at_;
    while (at_ < text_.size() && (is_word_byte(text_[at_]) || text_[at_] == '.' ||
                                  ((text_[at_] == '-' || text_[at_] == '+') && text_[at_ - 1] == 'e')))
      ++at_;
    Piece piece = unknown_from(start);
    if (parse_number(piece.text)) piece.kind = Kind::number;
    return piece;
  }

  std::optional<Piece> call(std::string_view name, const std::vector<Piece>& arguments) const {
    if (arguments.empty() || !std::ranges::all_of(arguments, may_be_number)) return std::nullopt;
    Piece all = as_number(arguments[0]);
    for (const Piece& argument : std::span(arguments).subspan(1)) {
      const Piece next = as_number(argument);
      all.text.append(", ").append(next.text);
      all.reads.insert(all.reads.end(), next.reads.begin(), next.reads.end());
    }
    if (name == "is_zero_approx" && arguments.size() == 1)
      return Piece{Kind::boolean, fmt::format("abs({}) < 0.00001", all.text), of_comparison, all.reads};
    for (const auto& [ours, count] : shared_functions) {
      const std::string_view suffix = name.substr(std::min(name.size(), ours.size()));
      if (name.starts_with(ours) && (suffix.empty() || suffix == "f" || suffix == "i") && arguments.size() == count)
        return Piece{Kind::number, fmt::format("{}({})", ours, all.text), of_atom, all.reads};
    }
    return std::nullopt;
  }

  std::string_view text_;
  const std::map<std::string, AdvanceExpressions::Member>& members_;
  size_t at_ = 0;
  int depth_ = 0;
};

}  // namespace

std::optional<std::string> AdvanceExpressions::translate(std::string_view written, const Place& place) {
  constexpr size_t longest = 10'000;
  if (written.size() > longest)
    throw Error(place, fmt::format("this expression is longer than the limit of {} bytes", longest), "call a function");
  try {
    const Piece whole = Translator(written, members).whole();
    for (const auto& [name, is_number] : whole.reads) {
      Member& member = members.try_emplace(name, Member{place}).first->second;
      (is_number ? member.is_number : member.was_bool) = true;
    }
    return whole.text;
  } catch (const Unparsed&) {
    return std::nullopt;
  }
}

bool AdvanceExpressions::is_stale() const {
  return std::ranges::any_of(members, [](const auto& each) { return each.second.is_number && each.second.was_bool; });
}

}  // namespace posebake::godot
