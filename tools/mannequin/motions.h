#pragma once

#include <functional>
#include <initializer_list>

#include "rig/recording.h"
#include "stance.h"

namespace posebake::mannequin {

struct Motion {
  std::string name;
  double duration = 0;
  std::function<Stance(double time)> at;
  double frame_rate = 30;
};

std::vector<Motion> gaits();
std::vector<Motion> actions();

// Every motion, solved on each of its frames.
std::vector<Recording> record_takes(const Skeleton& skeleton);

template <class Value>
struct Key {
  double time;
  Value value;
};

// Eases from each key to the next, and holds the first and the last.
template <class Value = double>
Value eased(double time, std::initializer_list<Key<std::type_identity_t<Value>>> keys) {
  const Key<Value>* from = keys.begin();
  while (from + 1 != keys.end() && from[1].time <= time) ++from;
  if (from + 1 == keys.end() || time <= from->time) return from->value;
  const double t = (time - from->time) / (from[1].time - from->time);
  return from->value + (from[1].value - from->value) * (t * t * (3 - 2 * t));
}

// Goes once round as `phase` goes from 0 to 1.
inline double wave(double phase) { return math::sin(360 * phase); }

// The same from 0 up to 1 and back.
inline double swell(double phase) { return (1 - math::cos(360 * phase)) / 2; }

}  // namespace posebake::mannequin
