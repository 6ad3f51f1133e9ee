#pragma once

#include "bake/bake.h"
#include "rig/recording.h"

namespace posebake {

// Keeps a whole run in memory, for formats that store channel after channel. A channel takes no memory until it moves.
class Recorder : public Sink {
 public:
  explicit Recorder(const Run& run);

  Needs needs() const override { return {.signs = true}; }
  void consume(std::span<const Frame> frames, std::string_view encoded) override;

  Recording& recording() { return recording_; }

 private:
  template <int width>
  void record(Samples& samples, int offset, std::span<const Frame> frames);
  void note_changes(std::span<const Frame> frames);

  const Run& run_;
  Recording recording_;
  Rows first_pose_;
  std::vector<uint32_t> changed_bits_;  // for each float of a pose
  uint64_t bytes_ = 0;
};

}  // namespace posebake
