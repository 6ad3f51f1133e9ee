#include "formats/bvh/writer.h"

#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "formats/bvh/poser.h"
#include "formats/scene/export.h"
#include "formats/scene/hierarchy.h"
#include "math/euler.h"
#include "text/decimals.h"

namespace posebake {
namespace {

// Channels are listed outermost first: "Zrotation Xrotation Yrotation".
constexpr EulerOrder bvh_order{1, 0, 2};

struct BvhJoint {
  std::string name;
  int parent = -1;
  Vec3 offset;
  bool slides = false;
};

// A strip of frames on its way to the file. Blocks are reused.
struct MotionBlock {
  MotionBlock(const Skeleton& skeleton, size_t joints) : scratch(skeleton), channels(joints), angles(joints) {}

  int64_t first = 0;
  JointRooms<BvhStrip> scratch;
  std::vector<BvhChannels> channels;
  std::vector<Strip<Vec3>> angles;
  std::string text;
};

class BvhWriter {
 public:
  BvhWriter(const Export& what, OutputFile& out)
      : what_(what),
        out_(out),
        tops_(std::ranges::count(what.skeleton.joints, -1, &Joint::parent)),
        added_(tops_ == 1 ? 0 : 1),
        poser_(what, added_ == 0) {}

  ExportReport run() {
    if (added_) joints_.push_back({.name = "root", .slides = true});
    for (int i = 0; i < what_.skeleton.size(); ++i) {
      const Joint& joint = what_.skeleton.joints[i];
      joints_.push_back({joint.name, joint.parent + added_, poser_.offset(i), poser_.slides(i)});
    }
    name_joints();
    if (added_)
      warn(fmt::format("BVH has one root joint, so \"{}\" was added above the skeleton's {}", joints_[0].name, tops_),
           "");
    warn_of_losses();
    write_hierarchy();
    write_motion();
    return std::move(report_);
  }

 private:
  void warn(std::string message, std::string remedy = "write fbx or glb to keep them") {
    report_.warnings.push_back(
        {"lost-in-format", Place::of_file(out_.path().string()), std::move(message), std::move(remedy)});
  }

  // A name is one word. Those that already are keep theirs.
  void name_joints() {
    const auto breaks_word = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '{' || c == '}'; };
    std::vector<BvhJoint*> order;
    for (size_t i = joints_.size(); i-- > 0;) order.push_back(&joints_[i]);
    std::stable_partition(order.begin(), order.end(), [&](const BvhJoint* joint) {
      return std::none_of(joint->name.begin(), joint->name.end(), breaks_word);
    });
    std::vector<std::string> names, changes;
    for (const BvhJoint* joint : order) {
      std::string& name = names.emplace_back(joint->name.empty() ? "joint" : joint->name);
      std::replace_if(name.begin(), name.end(), breaks_word, '_');
    }
    make_names_unique(names);
    for (size_t i = order.size(); i-- > 0;) {
      const bool changed = order[i]->name != names[i] && order[i] - joints_.data() >= added_;
      if (changed) changes.push_back(fmt::format("\"{}\" is {}", printable(order[i]->name), printable(names[i])));
      order[i]->name = names[i];
    }
    if (!changes.empty()) warn("a name in BVH is one word: " + listed(changes, 5));
  }

  void warn_of_losses() {
    const Skeleton& skeleton = what_.skeleton;
    std::vector<std::string> scaled_joints, curves;
    for (int joint = 0; joint < skeleton.size(); ++joint) {
      const std::vector<float>& values = what_.recording.joints[joint].scale.values;
      const double even = skeleton.joints[joint].rest.scale.x;
      if (std::all_of(values.begin(), values.end(), [&](float value) { return std::abs(value - even) <= 1e-3 * even; }))
        continue;
      scaled_joints.push_back(printable(skeleton.joints[joint].name));
    }
    for (size_t i = 0; i < skeleton.curves.size(); ++i) {
      const std::vector<float>& values = what_.recording.curves[i].values;
      if (std::all_of(values.begin(), values.end(), [](float value) { return value == 0; })) continue;
      curves.push_back(printable(skeleton.curves[i].name));
    }
    if (!scaled_joints.empty()) {
      warn(fmt::format("BVH holds no scale: the scales of {} only move the joints below them",
                       listed(scaled_joints, 5)));
    }
    if (!curves.empty()) warn(fmt::format("BVH holds no curves: {} left out", listed(curves, 5)));
    if (what_.options.reduce > 0)
      warn("BVH holds every frame, so keys were not reduced", "write fbx or glb to reduce them");
  }

  void add_position(TextBuffer& text, const Vec3& metres) const {
    for (int axis = 0; axis < 3; ++axis) {
      add_six_decimals(text, metres[axis] * what_.options.units_per_metre);
      text.add(' ');
    }
  }

  void write_line(size_t depth, std::string_view text) {
    constexpr size_t most_tabs = 64;
    out_.write(std::string(std::min(depth, most_tabs), '\t').append(text) += '\n');
  }

  void open_block(size_t depth, const std::string& title, const Vec3& offset) {
    write_line(depth, title);
    write_line(depth, "{");
    std::string line = "OFFSET ";
    {
      TextBuffer text(line);
      add_position(text, offset);
    }
    line.pop_back();
    write_line(depth + 1, line);
  }

  void write_hierarchy() {
    out_.write("HIERARCHY\n");
    std::vector<int> open;
    for (int i = 0; i < std::ssize(joints_); ++i) {
      const BvhJoint& joint = joints_[i];
      open_block(open.size(), (i == 0 ? "ROOT " : "JOINT ") + joint.name, joint.offset);
      open.push_back(i);
      write_line(open.size(), fmt::format("CHANNELS {} Zrotation Xrotation Yrotation",
                                          joint.slides ? "6 Xposition Yposition Zposition" : "3"));
      const int next_parent = i + 1 < std::ssize(joints_) ? joints_[i + 1].parent : -1;
      if (next_parent == i) continue;
      // The skeleton does not say where its last bones end; they go on a little the way they came.
      constexpr double tip = 0.05;
      open_block(open.size(), "End Site",
                 length(joint.offset) > BvhPoser::still ? normalized(joint.offset) * tip : Vec3{0, tip, 0});
      write_line(open.size(), "}");
      for (; !open.empty() && open.back() != next_parent; open.pop_back()) write_line(open.size() - 1, "}");
    }
  }

  void print_frames(MotionBlock& block) const {
    block.text.clear();
    TextBuffer text(block.text);
    for (int frame = 0; frame < std::min<int64_t>(strip_frames, what_.recording.frames - block.first); ++frame) {
      for (size_t i = 0; i < joints_.size(); ++i) {
        if (joints_[i].slides) add_position(text, block.channels[i].translation.at(frame));
        const Vec3 angles = block.angles[i].at(frame);
        for (const int axis : {bvh_order[2], bvh_order[1], bvh_order[0]}) {
          add_six_decimals(text, angles[axis]);
          text.add(' ');
        }
      }
      text.cut_to(text.size() - 1);
      text.add('\n');
    }
  }

  void write_motion() {
    const Recording& recording = what_.recording;
    out_.write(
        fmt::format("MOTION\nFrames: {}\nFrame Time: {:.12f}\n", recording.frames, recording.frame_rate.time_of(1)));
    // The last stage is in order, so by the time a block's turn comes round again it has been written.
    const size_t threads = tbb::this_task_arena::max_concurrency();
    std::vector<std::unique_ptr<MotionBlock>> blocks(2 * threads - 1);
    std::vector<Vec3> last_angles(joints_.size());
    int64_t strip = 0;
    const auto start = [&](tbb::flow_control& flow) -> MotionBlock* {
      if (strip == strips_of(recording.frames)) return flow.stop(), nullptr;
      std::unique_ptr<MotionBlock>& block = blocks[strip % blocks.size()];
      if (!block) block = std::make_unique<MotionBlock>(what_.skeleton, joints_.size());
      block->first = strip++ * strip_frames;
      return block.get();
    };
    // An added root keeps the channels that it is made with, of no movement.
    const auto pose = [&](MotionBlock* block) {
      poser_.pose(block->first, block->scratch, std::span(block->channels).subspan(added_));
      return block;
    };
    const auto follow_angles = [&](MotionBlock* block) {
      for (size_t i = 0; i < joints_.size(); ++i)
        what_.options.kernels->follow_angles(block->channels[i].rotation, bvh_order, last_angles[i], block->angles[i]);
      return block;
    };
    const auto print = [&](MotionBlock* block) {
      print_frames(*block);
      return block;
    };
    const auto write = [&](const MotionBlock* block) { out_.write(block->text); };
    constexpr auto in_order = tbb::filter_mode::serial_in_order, parallel = tbb::filter_mode::parallel;
    // Isolated, so that a thread that waits here does not start another job of a batch on top of this one.
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_pipeline(blocks.size(), tbb::make_filter<void, MotionBlock*>(in_order, start) &
                                                tbb::make_filter<MotionBlock*, MotionBlock*>(parallel, pose) &
                                                tbb::make_filter<MotionBlock*, MotionBlock*>(in_order, follow_angles) &
                                                tbb::make_filter<MotionBlock*, MotionBlock*>(parallel, print) &
                                                tbb::make_filter<MotionBlock*, void>(in_order, write));
    });
  }

  const Export& what_;
  OutputFile& out_;
  int64_t tops_;
  int added_;  // 1 if a root was put above the skeleton's root joints
  BvhPoser poser_;
  std::vector<BvhJoint> joints_;
  ExportReport report_;
};

}  // namespace

ExportReport write_bvh(const Export& what, OutputFile& out) { return BvhWriter(what, out).run(); }

}  // namespace posebake
