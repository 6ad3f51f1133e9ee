#pragma once

#include "timeline/timeline.h"

// What every way of writing a timeline shares: naming an input, and checking its keys.
namespace posebake {

// Of a time or a value. Far inside a double's range, so that no curve overflows between its keys.
constexpr double largest_key = 1e100;

// An input, or one number of it.
struct InputPart {
  const Input* input;
  int part;  // -1 for all of it

  int first() const { return part < 0 ? 0 : part; }
  int count() const { return part < 0 ? input->part_count() : 1; }
};

// `speed` or `control.yaw`, in another letter case too if only one input fits.
InputPart find_input(const Value& name, std::span<const Input> inputs);

// Whether the input, or a part of it, can hold the number.
bool is_value_of(const Input& input, double number);

Curve::Shape read_interpolation(const Value& word);

// Collects one input's keys in order.
class CurveBuilder {
 public:
  // Curves that start from one empty list of `times` share it for as long as their keys' times agree.
  CurveBuilder(const InputPart& target, Curve::Shape shape, const SharedNumbers& times = {});

  bool is_next(double time) const { return curves_[0].times.empty() || time >= curves_[0].times.back(); }
  [[noreturn]] void refuse_order(double time, const Place& place) const;

  // The time must be next. May return a warning about the value, for the caller to give its place.
  std::optional<Diagnostic> add_key(double time, const Vec3& value);

  // `name` is blamed if the timeline already has curves for these numbers.
  void add_to(Timeline& timeline, const Value& name);

 private:
  InputPart target_;
  std::vector<Curve> curves_;
  Vec3 last_written_;
  bool warned_ = false;
};

// `name` is blamed if the timeline already has this trigger or request.
void add_trigger(Timeline& timeline, const Input& input, std::vector<Trigger::Firing> firings, const Value& name);

// For times that were copied from a game's clock, so that the run would show nothing but the first values.
void warn_of_late_start(const Timeline& timeline, const Place& place, Warnings& warnings);

}  // namespace posebake
