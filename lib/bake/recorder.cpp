#include "bake/recorder.h"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>
#include <tbb/task_arena.h>

#include <bit>
#include <cstring>

#include "base/limits.h"
#include "run/poser.h"

namespace posebake {

Recorder::Recorder(const Run& run, void (*prepare)(void*, size_t))
    : run_(run),
      prepare_(prepare),
      active_floats_(run.graph.rig.layout.first_group() + active_groups_of(run) * group_floats),
      changed_bits_(run.graph.rig.layout.pose_floats()) {
  recording_.name = run.take;
  recording_.frame_rate = run.schedule.frame_rate;
  recording_.tick_rate = run.schedule.tick_rate;
  recording_.first_frame = run.schedule.first_frame;
  recording_.joints.resize(run.graph.rig.layout.joints);
  recording_.curves.assign(run.graph.rig.layout.curves, Samples{1});
}

// For each float of a pose, the bits in which some frame differs from the block's first.
void Recorder::encode(std::span<const Frame> frames, std::string& out) const {
  out.assign(changed_bits_.size() * sizeof(uint32_t), 0);
  for (size_t row = 0; row < active_floats_; row += lanes) {
    uint32_t changed[lanes] = {};
    const float* first = frames[0].pose + row;
    for (const Frame& frame : frames) {
      for (int i = 0; i < lanes; ++i)
        changed[i] |= std::bit_cast<uint32_t>(frame.pose[row + i]) ^ std::bit_cast<uint32_t>(first[i]);
    }
    std::memcpy(&out[row * sizeof(uint32_t)], changed, sizeof(changed));
  }
}

void Recorder::note_changes(const float* first_of_block, std::string_view changed_in_block) {
  if (first_pose_.empty()) first_pose_.assign(first_of_block, first_of_block + changed_bits_.size());
  for (size_t i = 0; i < changed_bits_.size(); ++i) {
    uint32_t changed = 0;
    std::memcpy(&changed, &changed_in_block[i * sizeof(changed)], sizeof(changed));
    changed_bits_[i] |=
        changed | (std::bit_cast<uint32_t>(first_of_block[i]) ^ std::bit_cast<uint32_t>(first_pose_[i]));
  }
}

template <class Work>
void Recorder::for_each_channel(Work work) {
  const PoseLayout& layout = run_.graph.rig.layout;
  for (int joint = 0; joint < layout.joints; ++joint) {
    JointSamples& samples = recording_.joints[joint];
    work(samples.translation, layout.translation(joint));
    work(samples.rotation, layout.rotation(joint));
    work(samples.scale, layout.scale(joint));
  }
  for (int curve = 0; curve < layout.curves; ++curve) work(recording_.curves[curve], layout.curve(curve));
}

bool Recorder::has_changed(int offset, int width) const {
  uint32_t changed = 0;
  for (int i = 0; i < width; ++i) changed |= changed_bits_[offset + i * lanes];
  return changed != 0;
}

// For the channels that have just begun to move.
void Recorder::make_room() {
  std::vector<std::vector<float>*> grown;
  for_each_channel([&](Samples& samples, int offset) {
    for (int i = 0; i < samples.width && recording_.frames == 0; ++i)
      samples.values.push_back(first_pose_[offset + i * lanes]);
    const size_t whole = run_.schedule.frames() * samples.width;
    if (samples.values.capacity() >= whole || !has_changed(offset, samples.width)) return;
    if ((bytes_ += whole * sizeof(float)) > limits::recording_bytes) {
      throw Error(run_.timeline.place,
                  fmt::format("{} frames of this character are past the limit of {} GB for this format",
                              run_.schedule.frames(), limits::recording_bytes >> 30),
                  "write it in parts with --from and --to, or as csv, which is streamed");
    }
    grown.emplace_back(&samples.values)->reserve(whole);
  });
  if (prepare_ == nullptr || grown.empty()) return;
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for_each(
        grown, [&](std::vector<float>* values) { prepare_(values->data(), values->capacity() * sizeof(float)); });
  });
}

template <int width>
void Recorder::record(Samples& samples, int offset, std::span<const Frame> frames) {
  if (!has_changed(offset, width)) return;
  std::vector<float>& values = samples.values;
  const size_t before = recording_.frames * width;
  while (values.size() < before) values.push_back(float{values[values.size() - width]});
  values.resize(before + frames.size() * width);
  float* out = &values[before];
  for (const Frame& frame : frames) {
    for (int i = 0; i < width; ++i) *out++ = frame.pose[offset + i * lanes];
  }
}

void Recorder::consume(std::span<const Frame> frames, std::string_view encoded) {
  note_changes(frames[0].pose, encoded);
  make_room();
  for_each_channel([&](Samples& samples, int offset) {
    if (samples.width == 4) return record<4>(samples, offset, frames);
    samples.width == 3 ? record<3>(samples, offset, frames) : record<1>(samples, offset, frames);
  });
  for (const Frame& frame : frames) {
    for (const Event& event : frame.events) {
      recording_.events.push_back({recording_.frames, name_of(event.type), event.node->name, std::string(event.name)});
    }
    ++recording_.frames;
  }
}

}  // namespace posebake
