#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/document.h"

// For writing a graph's document in memory.
namespace posebake {

// With the digits that read back as the same number.
Value number_value(double number, const Place& place);

// A map whose keys, and whose values unless they bring their own, are at one place.
class MapWriter {
 public:
  explicit MapWriter(Place place) : place_(std::move(place)) {}

  MapWriter& add(std::string_view key, Value value);
  MapWriter& text(std::string_view key, std::string text);
  MapWriter& number(std::string_view key, double number);
  MapWriter& flag(std::string_view key, bool flag);
  MapWriter& list(std::string_view key, std::vector<Value> items);

  // An entry of `inputs`, `nodes` or `clips`, whose key is at its value's place.
  MapWriter& define(std::string name, Value value);

  bool empty() const { return entries_.empty(); }
  Value value() const { return Value::map(entries_, place_); }

 private:
  Place place_;
  std::vector<Value::Entry> entries_;
};

}  // namespace posebake
