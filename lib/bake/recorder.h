#pragma once

#include "bake/bake.h"
#include "rig/recording.h"

namespace posebake {

// Keeps a whole run in memory, for formats that store channel after channel. A channel takes no memory until it moves.
class Recorder : public Sink {
 public:
  // `prepare` is told of each channel's memory before it is filled, on any thread.
  explicit Recorder(const Run& run, void (*prepare)(void*, size_t) = nullptr);

  Needs needs() const override { return {.signs = true}; }
  void encode(std::span<const Frame> frames, std::string& out) const override;
  void consume(std::span<const Frame> frames, std::string_view encoded) override;

  Recording& recording() { return recording_; }

 private:
  template <class Work>
  void for_each_channel(Work work);
  bool has_changed(int offset, int width) const;
  void make_room();
  template <int width>
  void record(Samples& samples, int offset, std::span<const Frame> frames);
  void note_changes(const float* first_of_block, std::string_view changed_in_block);

  const Run& run_;
  void (*prepare_)(void*, size_t);
  size_t active_floats_;
  Recording recording_;
  Rows first_pose_;
  std::vector<uint32_t> changed_bits_;  // for each float of a pose
  uint64_t bytes_ = 0;
};

}  // namespace posebake
