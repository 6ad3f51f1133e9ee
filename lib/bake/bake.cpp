#include "bake/bake.h"

#include <tbb/global_control.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "run/poser.h"
#include "run/sequencer.h"

namespace posebake {
namespace {

// Frames that pass through the stages together, with all the memory that they need. Blocks are reused.
struct Block {
  Block(const Run& run, size_t capacity, bool keeps_poses, size_t sinks)
      : frames(capacity), poser(run), encoded(sinks) {
    if (!keeps_poses) return;
    const Rows& rest = run.graph.rig.rest;
    poses.reserve(rest.size() * capacity);
    for (Frame& frame : frames) {
      poses.insert(poses.end(), rest.begin(), rest.end());
      frame.pose = &poses[poses.size() - rest.size()];
    }
  }

  std::vector<Frame> frames;
  size_t count = 0;
  size_t skipped = 0;  // frames before the first that is written
  Rows poses;
  Poser poser;
  std::vector<std::string> encoded;

  std::span<Frame> filled() { return {frames.data(), count}; }
  std::span<const Frame> written() const { return {frames.data() + skipped, count - skipped}; }
};

Sink::Needs needs_of(std::span<Sink* const> sinks) {
  Sink::Needs all;
  for (const Sink* sink : sinks) {
    const Sink::Needs own = sink->needs();
    all = {all.poses || own.poses || own.signs, all.signs || own.signs, all.digests || own.digests,
           all.reports || own.reports};
  }
  return all;
}

class Baker {
 public:
  Baker(const Run& run, std::span<Sink* const> sinks)
      : run_(run),
        layout_(run.graph.rig.layout),
        kernels_(*run.kernels),
        sinks_(sinks),
        needs_(needs_of(sinks)),
        sequencer_(run, needs_.poses || needs_.digests, needs_.reports),
        last_pose_(identity_pose(layout_)) {}

  void run() {
    // Signs depend on every frame before, so a part of a run poses those too, and then has the whole run's bytes.
    if (!needs_.signs) skip_to(run_.schedule.first_frame);
    const size_t threads =
        run_.parallel && frames_left() > 2 * capacity() ? tbb::this_task_arena::max_concurrency() : 1;
    if (threads > 1) return run_in_parallel(threads);
    // With nothing to schedule, small blocks are best: their recipes stay in the nearest cache.
    Block block(run_, std::min({capacity(), frames_left(), size_t{needs_.poses ? 64U : 16U}}), needs_.poses,
                sinks_.size());
    while (control(block)) {
      pose(block);
      follow_signs(block);
      encode(block);
      consume(block);
    }
  }

 private:
  size_t frames_left() const { return run_.schedule.last_frame + 1 - next_frame_; }

  // Enough work to outweigh the scheduling, and little enough to stay in a core's cache.
  size_t capacity() const {
    const size_t bytes = needs_.poses ? size_t{192} << 10 : size_t{768} << 10;
    return std::clamp<size_t>(bytes / (layout_.stride() * sizeof(float)), 4, needs_.reports ? 64 : 256);
  }

  void skip_to(int64_t frame) {
    for (Frame skipped; next_frame_ < frame; ++next_frame_) sequencer_.next(skipped, false);
  }

  void run_in_parallel(size_t threads) {
    using tbb::filter_mode;
    // The last stage is in order, so by the time a block's turn comes round again it has been consumed.
    std::vector<std::unique_ptr<Block>> blocks(3 * threads);
    size_t turn = 0;
    tbb::filter<void, Block*> stages =
        tbb::make_filter<void, Block*>(filter_mode::serial_in_order, [&](tbb::flow_control& flow) {
          std::unique_ptr<Block>& block = blocks[turn++ % blocks.size()];
          if (!block) block = std::make_unique<Block>(run_, capacity(), needs_.poses, sinks_.size());
          if (!control(*block)) flow.stop();
          return block.get();
        });
    const auto then = [&](filter_mode mode, auto work) {
      stages = stages & tbb::make_filter<Block*, Block*>(mode, [work](Block* block) {
                 work(*block);
                 return block;
               });
    };
    if (needs_.signs) {
      then(filter_mode::parallel, [this](Block& block) { pose(block); });
      then(filter_mode::serial_in_order, [this](Block& block) { follow_signs(block); });
    }
    then(filter_mode::parallel, [this](Block& block) {
      if (!needs_.signs) pose(block);
      encode(block);
    });
    const auto last =
        tbb::make_filter<Block*, void>(filter_mode::serial_in_order, [this](Block* block) { consume(*block); });
    // Isolated, so that a thread that waits here does not start another job of a batch on top of this one.
    tbb::this_task_arena::isolate([&] { tbb::parallel_pipeline(blocks.size(), stages & last); });
  }

  bool control(Block& block) {
    block.count = std::min(block.frames.size(), frames_left());
    block.skipped = std::clamp<int64_t>(run_.schedule.first_frame - next_frame_, 0, static_cast<int64_t>(block.count));
    for (Frame& frame : block.filled()) sequencer_.next(frame, true);
    next_frame_ += static_cast<int64_t>(block.count);
    return block.count > 0;
  }

  void pose(Block& block) const {
    if (!needs_.poses && !needs_.digests) return;
    block.poser.pose(block.filled(), needs_);
  }

  void follow_signs(Block& block) {
    if (!needs_.signs) return;
    const float* before = last_pose_.data();
    for (Frame& frame : block.filled()) {
      kernels_.follow_signs(layout_, before, frame.pose);
      before = frame.pose;
    }
    std::copy_n(before, layout_.first_group(), last_pose_.data());
  }

  void encode(Block& block) const {
    for (size_t i = 0; i < sinks_.size() && !block.written().empty(); ++i) {
      block.encoded[i].clear();
      sinks_[i]->encode(block.written(), block.encoded[i]);
    }
  }

  void consume(Block& block) {
    for (size_t i = 0; i < sinks_.size() && !block.written().empty(); ++i)
      sinks_[i]->consume(block.written(), block.encoded[i]);
    if (run_.progress) run_.progress(block.filled().back().index + 1, run_.schedule.last_frame + 1);
  }

  const Run& run_;
  const PoseLayout& layout_;
  const Kernels& kernels_;
  std::span<Sink* const> sinks_;
  Sink::Needs needs_;
  Sequencer sequencer_;
  int64_t next_frame_ = 0;
  Rows last_pose_;
};

}  // namespace

void bake(const Run& run, std::span<Sink* const> sinks) { Baker(run, sinks).run(); }

void on_threads(int threads, const std::function<void()>& work) {
  if (threads == 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

}  // namespace posebake
