#include "expression/tokens.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_byte(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

size_t end_of_number(std::string_view text, size_t at) {
  while (at < text.size() && (is_name_byte(text[at]) || text[at] == '.')) {
    const bool exponent = text[at] == 'e' || text[at] == 'E';
    at += exponent && at + 1 < text.size() && (text[at + 1] == '-' || text[at + 1] == '+') ? 2 : 1;
  }
  return at;
}

Token token_at(std::string_view text, size_t at, const Place& place) {
  const auto token = [&](Token::Kind kind, size_t end, std::string_view spelling) {
    return Token{kind, spelling, static_cast<uint32_t>(at), static_cast<uint32_t>(end)};
  };
  const char first = text[at];
  if (is_digit(first) || (first == '.' && at + 1 < text.size() && is_digit(text[at + 1]))) {
    const size_t end = end_of_number(text, at);
    return token(Token::Kind::number, end, text.substr(at, end - at));
  }
  if (is_name_byte(first)) {
    const size_t end = std::find_if_not(text.begin() + at, text.end(), is_name_byte) - text.begin();
    const std::string_view word = text.substr(at, end - at);
    for (const std::string_view keyword : {"and", "or", "not"}) {
      if (same_letters(word, keyword)) return token(Token::Kind::symbol, end, keyword);
    }
    return token(Token::Kind::name, end, word);
  }
  if (first == '`') {
    size_t close = text.find(first, at + 1);
    while (close != std::string_view::npos && text.substr(close, 2) == "``") close = text.find(first, close + 2);
    if (close != std::string_view::npos)
      return token(Token::Kind::quoted_name, close + 1, text.substr(at, close + 1 - at));
    throw Error(place_within(place, text, at), "this backtick is never closed", "end the name with another");
  }
  if (first == '"' || first == '\'') {
    const size_t close = text.find(first, at + 1);
    if (close != std::string_view::npos)
      return token(Token::Kind::text, close + 1, text.substr(at + 1, close - at - 1));
    throw Error(place_within(place, text, at), "this quote is never closed", "end the name with the same quote");
  }
  const std::string_view pair = text.substr(at, 2);
  if (pair == "&&" || pair == "||") return token(Token::Kind::symbol, at + 2, pair == "&&" ? "and" : "or");
  if (pair == "<=" || pair == ">=" || pair == "==" || pair == "!=") return token(Token::Kind::symbol, at + 2, pair);
  if (first == '!') return token(Token::Kind::symbol, at + 1, "not");
  if (std::string_view("+-*/%<>(),.").find(first) != std::string_view::npos) {
    return token(Token::Kind::symbol, at + 1, text.substr(at, 1));
  }
  throw Error(place_within(place, text, at), fmt::format("an expression cannot contain \"{}\"", first),
              first == '=' ? "compare with ==" : "the operators are + - * / % < <= > >= == != and or not");
}

}  // namespace

std::vector<Token> tokenize(std::string_view text, const Place& place) {
  std::vector<Token> tokens;
  for (size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos; at = tokens.back().end) {
    const Token& token = tokens.emplace_back(token_at(text, at, place));
    const size_t space = text.substr(at, token.end - at).find("\xC2\xA0");
    if (space != std::string_view::npos && token.kind != Token::Kind::quoted_name)
      throw Error(place_within(place, text, at + space), "this is a no-break space", "type a plain space in its place");
  }
  tokens.push_back({Token::Kind::end, {}, static_cast<uint32_t>(text.size()), static_cast<uint32_t>(text.size())});
  return tokens;
}

Place place_within(const Place& place, std::string_view text, size_t offset) {
  if (!place.file || place.line < 1 || place.column < 1) return place;
  const std::vector<std::string_view> lines = split(place.file->text, '\n');
  if (static_cast<size_t>(place.line) > lines.size()) return place;
  const size_t found = lines[place.line - 1].find(text.substr(0, offset + 1), place.column - 1);
  if (found == std::string_view::npos) return place;
  return {place.file, place.line, static_cast<int>(found + offset + 1)};
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_name_byte);
}

bool is_reserved_word(std::string_view name) {
  const auto words = {"true", "false", "and", "or", "not"};
  return std::count(built_in_names.begin(), built_in_names.end(), name) > 0 ||
         std::any_of(words.begin(), words.end(), [&](const char* word) { return same_letters(name, word); });
}

std::string quoted_name(std::string_view name) {
  if (is_identifier(name) && !is_reserved_word(name) && name.find("\xC2\xA0") == std::string_view::npos)
    return std::string(name);
  std::string quoted = "`";
  for (const char c : name) quoted.append(c == '`' ? 2 : 1, c);
  return quoted + '`';
}

std::string unquoted_name(std::string_view spelling) {
  if (spelling.size() < 2 || !spelling.starts_with('`') || !spelling.ends_with('`')) return std::string(spelling);
  std::string name;
  for (size_t at = 1; at + 1 < spelling.size(); at += spelling[at] == '`' ? 2 : 1) name += spelling[at];
  return name;
}

}  // namespace posebake
