#include "engines/common/document.h"

#include <fmt/core.h>

namespace posebake {

Value number_value(double number, const Place& place) { return Value::scalar(fmt::format("{}", number), place); }

MapWriter& MapWriter::add(std::string_view key, Value value) {
  entries_.push_back({Value::scalar(std::string(key), place_), std::move(value)});
  return *this;
}

MapWriter& MapWriter::text(std::string_view key, std::string text) {
  return add(key, Value::scalar(std::move(text), place_));
}

MapWriter& MapWriter::number(std::string_view key, double number) { return add(key, number_value(number, place_)); }

MapWriter& MapWriter::flag(std::string_view key, bool flag) { return text(key, flag ? "true" : "false"); }

MapWriter& MapWriter::list(std::string_view key, std::vector<Value> items) {
  return add(key, Value::list(std::move(items), place_));
}

MapWriter& MapWriter::define(std::string name, Value value) {
  const Value key = Value::scalar(std::move(name), value.place());
  entries_.push_back({key, std::move(value)});
  return *this;
}

}  // namespace posebake
