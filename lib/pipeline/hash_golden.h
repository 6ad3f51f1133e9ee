#pragma once

#include <map>

#include "bake/bake.h"
#include "commands/diff/compare.h"
#include "rig/recording.h"

namespace posebake {

constexpr int hash_golden_version = 1;

// A golden with no poses: a digest of those of each second, and the events.
struct HashGolden {
  int arithmetic = hash_version;
  FrameRate frame_rate;
  FrameRate tick_rate;
  int64_t first_frame = 0;
  int64_t last_frame = 0;
  std::string skeleton;  // a digest of the names of joints and curves, and of the hierarchy
  std::map<int64_t, std::string> seconds;
  std::vector<RecordedEvent> events;  // with the run's frame numbers
  std::vector<std::string> corrections;
};

class HashGoldenSink : public Sink {
 public:
  explicit HashGoldenSink(const Run& run);

  Needs needs() const override { return {.digests = true}; }
  void consume(std::span<const Frame> frames, std::string_view encoded) override;

  const HashGolden& golden() const { return golden_; }

 private:
  HashGolden golden_;
  std::string digests_;  // of this second's frames so far
};

std::string hash_golden_text(const HashGolden& golden);

// Throws an Error for a broken file or a newer format.
HashGolden read_hash_golden(const Value& document);

struct HashDifference {
  bool in_poses = false;
  std::vector<FrameSpan> seconds;                    // the frames of each second that both have, and that differs
  std::vector<std::string> lines;                    // none if the two are the same; the rates are left to the caller
  std::array<std::vector<RecordedEvent>, 2> events;  // that only the golden, or only the bake, has
};

HashDifference compare_hashes(const HashGolden& golden, const HashGolden& baked);

}  // namespace posebake
