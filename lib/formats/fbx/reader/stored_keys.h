#pragma once

#include <array>
#include <functional>

#include "formats/fbx/reader/curve.h"
#include "formats/fbx/reader/document.h"

// A curve's keys as a file has them: in parallel arrays since FBX 7, and in one list of numbers and letters before.
namespace posebake::fbx {

// The bits of KeyAttrFlags.
namespace key_flag {
constexpr uint32_t constant = 0x2, linear = 0x4, cubic = 0x8;
constexpr uint32_t takes_next_value = 0x100;  // of a constant key
constexpr uint32_t tcb = 0x200, user = 0x400;
constexpr uint32_t flat_beside_equal = 0x1000, time_independent = 0x2000, no_overshoot = 0x4000;
constexpr uint32_t weighted_out = 0x1000000, weighted_next_in = 0x2000000;
}  // namespace key_flag

// What a run of keys has in common. For a user tangent `data` is the slope out of the key and the slope into the next.
// An automatic tangent has biases for slopes; a TCB key has its three parameters.
struct KeyAttributes {
  int32_t keys = 1;
  uint32_t flags = 0;
  std::array<float, 3> data{};
  double out_weight = Tangent::plain_weight, next_in_weight = Tangent::plain_weight;
  bool guessed = false;  // no file that we know shows what the stored tangent means
};

struct StoredKeys {
  const Record* value_record = nullptr;
  std::vector<double> values;
  std::vector<double> listed_times;  // of FBX 6, in ticks; a later file's are an array that `key_times` decodes
  std::vector<KeyAttributes> runs;
  bool consistent = true;  // the runs cover the keys exactly, and each has an interpolation
};

// Whether an AnimationCurve has a key, without decoding it.
bool has_keys(const Object& curve);

// Names the animated property. It is called only for a message.
using CurveName = std::function<std::string()>;

StoredKeys stored_keys(const Document& document, const Object& curve, const CurveName& what);

// In ticks.
std::vector<double> key_times(const Document& document, const Object& curve);

}  // namespace posebake::fbx
