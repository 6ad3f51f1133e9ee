#pragma once

#include "timeline/timeline.h"

namespace posebake {

extern const Keys timeline_keys;

Timeline load_timeline(const Value& document, std::span<const Input> inputs, Warnings& warnings);

// 30, 29.97 or 30000/1001.
FrameRate read_frame_rate(const Value& value);

// An input, or one number of it.
struct InputPart {
  const Input* input;
  int part;  // -1 for all of it

  int first() const { return part < 0 ? 0 : part; }
  int count() const { return part < 0 ? slots_of(input->type()) : 1; }
};

// `speed` or `control.yaw`, in another letter case too if only one input fits.
InputPart find_input(const Value& name, std::span<const Input> inputs);

// Holds an input at a constant, over whatever the timeline has for it.
void set_input(Timeline& timeline, const InputPart& target, const Value& value);

// Collects one input's keys in order, and checks them.
class CurveBuilder {
 public:
  CurveBuilder(const InputPart& target, Curve::Shape shape);

  void add_key(const Value& time, const Value& value, Warnings& warnings);

  // `name` is blamed if the timeline already has curves for these numbers.
  void add_to(Timeline& timeline, const Value& name);

 private:
  InputPart target_;
  std::vector<Curve> curves_;
  Vec3 last_written_;
  bool warned_ = false;
};

}  // namespace posebake
