#include "formats/fbx/reader/stored_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace posebake::fbx {
namespace {

// Both weights are packed into the bits of the third number.
double packed_weight(const KeyAttributes& run, uint32_t weighted, int shift) {
  if (!(run.flags & weighted)) return Tangent::plain_weight;
  return std::min(1.0, (std::bit_cast<uint32_t>(run.data[2]) >> shift & 0xffff) / 10000.0);
}

void read_runs(const Document& document, const Object& curve, StoredKeys& keys) {
  const std::vector<int32_t> flags = document.integers(curve["KeyAttrFlags"]);
  const std::vector<int32_t> counts = document.integers(curve["KeyAttrRefCount"]);
  const std::vector<double> data = document.numbers(curve["KeyAttrDataFloat"]);
  // From 7.2 on, an ASCII file prints these floats' bits as integers.
  const bool as_bits = !document.binary() && document.version() >= 7200;
  // Assimp writes no flags at all, and means linear keys.
  const bool needs_interpolation = document.written_by_sdk();
  keys.runs.resize(std::min({counts.size(), flags.size(), data.size() / 4}));
  int64_t covered = 0;
  for (size_t index = 0; index < keys.runs.size(); ++index) {
    KeyAttributes& run = keys.runs[index] = {counts[index], static_cast<uint32_t>(flags[index])};
    for (size_t i = 0; i < run.data.size(); ++i) {
      const double number = data[4 * index + i];
      const bool bits = as_bits && number == std::floor(number) && std::abs(number) <= UINT32_MAX;
      run.data[i] =
          bits ? std::bit_cast<float>(static_cast<uint32_t>(static_cast<int64_t>(number))) : static_cast<float>(number);
    }
    run.out_weight = packed_weight(run, key_flag::weighted_out, 0);
    run.next_in_weight = packed_weight(run, key_flag::weighted_next_in, 16);
    covered += run.keys;
    const bool interpolates = (run.flags & (key_flag::constant | key_flag::linear | key_flag::cubic)) != 0;
    keys.consistent &= run.keys >= 0 && (interpolates || !needs_interpolation);
  }
  keys.consistent &=
      covered == std::ssize(keys.values) && flags.size() == counts.size() && data.size() == 4 * counts.size();
}

StoredKeys keys_of_arrays(const Document& document, const Object& curve, const CurveName& what) {
  const Record& floats = curve["KeyValueFloat"];
  const Record& values = floats ? floats : curve["KeyValueDouble"];
  StoredKeys keys{&values, document.numbers(values)};
  if (const size_t times = curve["KeyTime"].length(); times != keys.values.size()) {
    document.damaged(*curve.record,
                     fmt::format("{} has {} key times and {} values", what(), times, keys.values.size()));
  }
  read_runs(document, curve, keys);
  return keys;
}

// FBX 6's list. Each key is a time, a value, and a letter for its interpolation that says what else follows.
class KeyList {
 public:
  KeyList(const Document& document, const Object& curve, const CurveName& what)
      : document_(document),
        list_(curve["Key"]),
        what_(what),
        count_(curve["KeyCount"].integer(0)),
        version_(curve["KeyVer"].integer(0, 4005)) {}

  StoredKeys read() {
    StoredKeys keys{&list_};
    while (at_ < list_.values.size()) {
      keys.listed_times.push_back(number());
      keys.values.push_back(number());
      keys.runs.push_back(interpolation());
    }
    if (std::ssize(keys.listed_times) != count_)
      fail(fmt::format("are {}, and not the {} stated", keys.listed_times.size(), count_));
    return keys;
  }

 private:
  [[noreturn]] void fail(const std::string& fault) const {
    document_.damaged(list_, fmt::format("the keys of {} {}", what_(), fault));
  }

  const Value& next() {
    if (at_ == list_.values.size()) fail("end in the middle of one");
    return list_.values[at_++];
  }

  double number() {
    const Value& value = next();
    if (!value.is_number()) fail("have a letter where a number belongs");
    return value.real();
  }

  // A binary file has a letter's code.
  char letter(std::string_view allowed) {
    const Value& value = next();
    const bool is_text = value.text().size() == 1;
    const int64_t code = is_text ? value.text()[0] : document_.binary() ? value.integer() : 0;
    const auto found = std::find(allowed.begin(), allowed.end(), code);
    if (found == allowed.end()) fail("have an unknown kind of interpolation or tangent");
    return *found;
  }

  void read_data(KeyAttributes& key, size_t count) {
    for (size_t i = 0; i < count; ++i) key.data[i] = static_cast<float>(number());
  }

  // None, all, right or left. 'c' and 'd' are seen in files, and have no numbers either.
  void read_weights(KeyAttributes& key) {
    const char sides = letter("narlcd");
    if (sides == 'a' || sides == 'r') key.out_weight = std::clamp(number(), 0.0, 1.0);
    if (sides == 'a' || sides == 'l') key.next_in_weight = std::clamp(number(), 0.0, 1.0);
  }

  KeyAttributes interpolation() {
    const char kind = letter("CLU");
    if (kind == 'L') return {.flags = key_flag::linear};
    if (kind == 'U') return cubic();
    const bool takes_next = version_ >= 4004 && letter("sn") == 'n';
    return {.flags = key_flag::constant | (takes_next ? key_flag::takes_next_value : 0)};
  }

  KeyAttributes cubic() {
    constexpr uint32_t automatic = key_flag::cubic | key_flag::time_independent | key_flag::no_overshoot;
    KeyAttributes key{.flags = automatic};
    switch (letter("sbatpqd")) {
      case 's':  // the user's slopes, joined or broken
      case 'b':
        key.flags = key_flag::cubic | key_flag::user;
        read_data(key, 2);
        if (version_ != 4003) read_weights(key);
        return key;
      case 'a':
        if (version_ >= 4005) read_weights(key);
        return key;
      case 't':
        key = {.flags = key_flag::cubic | key_flag::tcb, .guessed = true};
        read_data(key, 3);
        return key;
      case 'd':
        read_data(key, 1);
        read_weights(key);
        break;
      default:  // automatic with two biases, joined or broken
        read_data(key, 2);
        for (int list = version_ >= 4005 ? 2 : 1; list > 0; --list) read_weights(key);
    }
    key.data = {};
    key.guessed = true;
    return key;
  }

  const Document& document_;
  const Record& list_;
  const CurveName& what_;
  int64_t count_, version_;
  size_t at_ = 0;
};

}  // namespace

bool has_keys(const Object& curve) {
  return curve["KeyTime"].length() > 0 || curve["Key"].length() > 0 || curve["KeyCount"].integer(0) != 0;
}

StoredKeys stored_keys(const Document& document, const Object& curve, const CurveName& what) {
  StoredKeys keys =
      document.version() < 7000 ? KeyList(document, curve, what).read() : keys_of_arrays(document, curve, what);
  if (keys.values.empty()) document.damaged(*curve.record, fmt::format("the keys of {} are missing", what()));
  return keys;
}

std::vector<double> key_times(const Document& document, const Object& curve) {
  if (document.version() >= 7000) return document.numbers(curve["KeyTime"]);
  return has_keys(curve) ? stored_keys(document, curve, [] { return "a curve"; }).listed_times : std::vector<double>();
}

}  // namespace posebake::fbx
