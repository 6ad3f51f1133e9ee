#include "bake/recorder.h"

#include <fmt/core.h>

#include <bit>

#include "base/limits.h"

namespace posebake {

Recorder::Recorder(const Run& run) : run_(run), changed_bits_(run.graph.rig.layout.pose_floats()) {
  recording_.frame_rate = run.schedule.frame_rate;
  recording_.tick_rate = run.schedule.tick_rate;
  recording_.first_frame = run.schedule.first_frame;
  recording_.joints.resize(run.graph.rig.layout.joints);
  recording_.curves.assign(run.graph.rig.layout.curves, Samples{1});
}

void Recorder::note_changes(std::span<const Frame> frames) {
  const size_t count = changed_bits_.size();
  if (first_pose_.empty()) first_pose_.assign(frames[0].pose, frames[0].pose + count);
  const float* first = first_pose_.data();
  uint32_t* changed = changed_bits_.data();
  for (const Frame& frame : frames) {
    const float* pose = frame.pose;
    for (size_t i = 0; i < count; ++i)
      changed[i] |= std::bit_cast<uint32_t>(pose[i]) ^ std::bit_cast<uint32_t>(first[i]);
  }
}

template <int width>
void Recorder::record(Samples& samples, int offset, std::span<const Frame> frames) {
  std::vector<float>& values = samples.values;
  uint32_t changed = 0;
  for (int i = 0; i < width; ++i) {
    changed |= changed_bits_[offset + i * lanes];
    if (recording_.frames == 0) values.push_back(first_pose_[offset + i * lanes]);
  }
  if (changed == 0) return;
  const size_t whole = run_.schedule.frames() * width, before = recording_.frames * width;
  if (values.capacity() < whole) {
    if ((bytes_ += whole * sizeof(float)) > limits::recording_bytes) {
      throw Error(run_.timeline.place,
                  fmt::format("{} frames of this character are past the limit of {} GB for this format",
                              run_.schedule.frames(), limits::recording_bytes >> 30),
                  "write it in parts with --from and --to, or as csv, which is streamed");
    }
    values.reserve(whole);
  }
  while (values.size() < before) values.push_back(float{values[values.size() - width]});
  values.resize(before + frames.size() * width);
  float* out = &values[before];
  for (const Frame& frame : frames) {
    for (int i = 0; i < width; ++i) *out++ = frame.pose[offset + i * lanes];
  }
}

void Recorder::consume(std::span<const Frame> frames, std::string_view /*encoded*/) {
  const PoseLayout& layout = run_.graph.rig.layout;
  note_changes(frames);
  for (int joint = 0; joint < layout.joints; ++joint) {
    JointSamples& samples = recording_.joints[joint];
    record<3>(samples.translation, layout.translation(joint), frames);
    record<4>(samples.rotation, PoseLayout::rotation(joint), frames);
    record<3>(samples.scale, layout.scale(joint), frames);
  }
  for (int curve = 0; curve < layout.curves; ++curve) record<1>(recording_.curves[curve], layout.curve(curve), frames);
  for (const Frame& frame : frames) {
    for (const Event& event : frame.events) {
      recording_.events.push_back({recording_.frames, name_of(event.type), event.node->name, std::string(event.name)});
    }
    ++recording_.frames;
  }
}

}  // namespace posebake
