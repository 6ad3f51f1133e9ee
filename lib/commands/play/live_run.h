#pragma once

#include "bake/digest.h"
#include "commands/play/controls.h"
#include "commands/report/run_columns.h"
#include "project/scenario.h"
#include "run/poser.h"
#include "run/sequencer.h"
#include "timeline/script.h"

namespace posebake::play {

// A run whose inputs come from the page, a frame at a time. It keeps their changes, and nothing else that grows.
class LiveRun {
 public:
  static constexpr size_t most_frames_at_once = 256;
  static constexpr int64_t most_frames = 36'000;
  static constexpr size_t most_changes = 500'000;

  LiveRun(std::shared_ptr<const LoadedGraph> loaded, const FrameRate& rate, const Kernels& kernels);

  // As of a run with no frames.
  page::PageData page_data();

  // `frames` has a list of changes for each frame to make. Returns a message with their rows. After an error in a frame
  // it has those before and the error, and no more can be made.
  std::string step(const Value& frames);

  // The changes that would bring a node's blend space to a point, from the inputs as they are.
  JsonList changes_for_point(int node, const Value& point);

  // What was played, and its digest. Throws an Error if a bake of it would give another.
  std::string timeline_text() const;
  std::string digest() const { return digest_text(digests_.digest()); }

  const Graph& graph() const { return run_.graph; }

 private:
  void make_frame(const std::vector<InputChange>& changes);
  JsonList rule_values() const;

  Scenario scenario_;
  Run run_;
  Sequencer sequencer_;
  Poser poser_;
  page::Page page_;
  page::RunColumns columns_;
  Frame frame_;
  Rows pose_, pose_before_;
  Values inputs_;  // as they stand, with no trigger or request
  Script script_;
  int64_t frames_ = 0;
  DigestSink digests_;
  std::string failure_;
};

}  // namespace posebake::play
