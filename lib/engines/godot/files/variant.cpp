#include "engines/godot/files/variant.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "math/functions.h"

namespace posebake::godot {
namespace {

constexpr const char* resave_remedy = "open the file in Godot 4, and save it again";

template <typename Held>
std::shared_ptr<const void> shared(Held held) {
  return std::make_shared<const Held>(std::move(held));
}

}  // namespace

Variant::Variant(Kind kind, Place place, std::shared_ptr<const void> held)
    : kind_(kind), held_(std::move(held)), place_(std::move(place)) {}

Variant Variant::nil(Place place) { return {Kind::nil, std::move(place)}; }

Variant Variant::of_boolean(bool value, Place place) {
  Variant result(Kind::boolean, std::move(place));
  result.number_ = value ? 1 : 0;
  return result;
}

Variant Variant::of_number(double value, Place place) {
  Variant result(Kind::number, std::move(place));
  result.number_ = value;
  return result;
}

Variant Variant::of_text(std::string text, Place place) {
  return {Kind::text, std::move(place), shared(std::move(text))};
}
Variant Variant::of_numbers(std::vector<double> numbers, Place place) {
  return {Kind::numbers, std::move(place), shared(std::move(numbers))};
}
Variant Variant::of_bytes(std::string bytes, Place place) {
  return {Kind::bytes, std::move(place), shared(std::move(bytes))};
}
Variant Variant::of_array(std::vector<Variant> items, Place place) {
  return {Kind::array, std::move(place), shared(std::move(items))};
}
Variant Variant::of_dictionary(std::vector<Entry> entries, Place place) {
  return {Kind::dictionary, std::move(place), shared(std::move(entries))};
}
Variant Variant::of_resource(const Resource& resource, Place place) {
  return {Kind::resource, std::move(place), std::shared_ptr<const void>(std::shared_ptr<const void>(), &resource)};
}
Variant Variant::of_link(Link link, Place place) { return {Kind::link, std::move(place), shared(std::move(link))}; }

template <typename Held>
const Held& Variant::held(Kind kind, std::string_view what) const {
  if (kind_ != kind) fail(fmt::format("expected {}", what), resave_remedy);
  return *static_cast<const Held*>(held_.get());
}

bool Variant::boolean() const { return number() != 0; }

double Variant::number() const {
  if ((kind_ != Kind::number && kind_ != Kind::boolean) || !std::isfinite(number_))
    fail("expected a finite number", resave_remedy);
  return number_;
}

int Variant::integer(int least, int most) const {
  const double value = number();
  if (value < least || value > most || value != math::floor(value))
    fail(fmt::format("expected a whole number from {} to {}, not {}", least, most, value), resave_remedy);
  return static_cast<int>(value);
}

const std::string& Variant::text() const { return held<std::string>(Kind::text, "text"); }
const std::string& Variant::bytes() const { return held<std::string>(Kind::bytes, "a PackedByteArray"); }
const Resource& Variant::resource() const { return held<Resource>(Kind::resource, "a resource"); }
const Link& Variant::link() const { return held<Link>(Kind::link, "an ExtResource"); }

std::span<const double> Variant::numbers() const {
  return held<std::vector<double>>(Kind::numbers, "a vector or a packed array of numbers");
}

std::span<const double> Variant::numbers(size_t count) const {
  const std::span<const double> all = numbers();
  const auto fits_float = [](double number) { return std::abs(number) < 1e38; };
  if (all.size() != count || !std::all_of(all.begin(), all.end(), fits_float))
    fail(fmt::format("expected {} finite numbers", count), resave_remedy);
  return all;
}

std::span<const Variant> Variant::items() const {
  if (is_nil()) return {};
  return held<std::vector<Variant>>(Kind::array, "an array");
}

std::span<const Variant::Entry> Variant::entries() const {
  if (is_nil()) return {};
  return held<std::vector<Entry>>(Kind::dictionary, "a dictionary");
}

const Variant* Variant::find(std::string_view key) const {
  for (const Entry& entry : entries()) {
    if (entry.name == key) return &entry.value;
  }
  return nullptr;
}

const Variant& Variant::at(std::string_view key) const {
  const Variant* found = find(key);
  if (!found) fail(fmt::format("this dictionary lacks \"{}\"", key), resave_remedy);
  return *found;
}

std::string Variant::as_key() const {
  if (kind_ == Kind::text) return text();
  return kind_ == Kind::number ? fmt::format("{}", number_) : std::string();
}

void Variant::fail(std::string message, std::string remedy) const {
  throw Error(place_, std::move(message), std::move(remedy));
}

void Properties::set(const std::string& name, Variant value) {
  const auto [entry, is_new] = index_.try_emplace(name, entries_.size());
  if (is_new) entries_.push_back({name, {}});
  entries_[entry->second].value = std::move(value);
}

const Variant* Properties::find(std::string_view name) const {
  const auto found = index_.find(name);
  return found == index_.end() ? nullptr : &entries_[found->second].value;
}

bool Properties::boolean(std::string_view name, bool otherwise) const {
  const Variant* value = find(name);
  return value && !value->is_nil() ? value->boolean() : otherwise;
}

double Properties::number(std::string_view name, double otherwise) const {
  const Variant* value = find(name);
  return value && !value->is_nil() ? value->number() : otherwise;
}

int Properties::integer(std::string_view name, int least, int most, int otherwise) const {
  const Variant* value = find(name);
  return value && !value->is_nil() ? value->integer(least, most) : otherwise;
}

std::string Properties::text(std::string_view name, std::string_view otherwise) const {
  const Variant* value = find(name);
  return value && !value->is_nil() ? value->text() : std::string(otherwise);
}

}  // namespace posebake::godot
