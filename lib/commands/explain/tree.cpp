#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "commands/explain/moment.h"
#include "graph/nodes/blend_space/sample_layout.h"
#include "graph/playback/playback.h"

namespace posebake::explaining {
namespace {

std::string clip_position(const PlayReport& play) {
  if (play.clip->duration == 0) return play.clip->name + ", a single pose";
  return fmt::format("{} at {} of {} s", play.clip->name, brief(play.time), brief(play.clip->duration));
}

std::string title_of(const PoseSource& source) {
  return source.noun.empty() ? "" : fmt::format("{} {}: ", source.noun, source.label);
}

class TreeWriter {
 public:
  explicit TreeWriter(const Moment& moment) : moment_(moment) {}

  void write(const NodeReport& report, int depth, const std::string& role = {}) {
    const Node& node = *report.node;
    const bool is_plain_clip = node.is_plain_clip() && !node.named && report.clips.size() == 1;
    const std::string what = is_plain_clip
                                 ? clip_position(report.clips[0])
                                 : fmt::format("{} ({}{})", node.name, node.cached ? "cached " : "", node.type);
    const bool is_new = written_.insert(&node).second;
    out.add(depth,
            fmt::format("{} {}{}{}", percent(report.weight), role, what, is_new ? readings(report) : ", as above"));
    if (!is_new || is_plain_clip) return;
    if (!report.remark.empty()) out.add(depth + 1, report.remark);
    write_axes(report, depth + 1);
    for (const FadeReport& fade : report.fades) {
      out.add(depth + 1, fmt::format("{} to {}: {} through {} s", fade.inertial ? "inertial blend" : "fading",
                                     fade.target, percent(fade.progress), brief(fade.duration)));
    }
    write_clips(report, depth + 1);
    for (size_t i = 0; i < report.children.size(); ++i) {
      const NodeReport* child = moment_.tick.find(*report.children[i].node);
      if (child == nullptr) continue;
      write(*child, depth + 1, title_of(node.about.children[report.children[i].index]));
    }
  }

  bool has_written(const Node& node) const { return written_.contains(&node); }

  Outline out;

 private:
  std::string readings(const NodeReport& report) const {
    std::vector<std::string> parts;
    if (!report.state.empty()) parts.push_back(fmt::format("in {}", report.state));
    if (!report.section.empty()) parts.push_back(fmt::format("section {}", report.section));
    for (const NamedNumber& number : report.numbers) {
      if (number.name != "source_weight")
        parts.push_back(fmt::format("{} {}", number.name, number.value >= never ? "endless" : brief(number.value)));
    }
    for (const Measurement& measured : moment_.measurements) {
      if (measured.node == report.node->id) parts.push_back(fmt::format("{} {}", measured.name, brief(measured.value)));
    }
    return parts.empty() ? "" : ": " + listed(parts);
  }

  void write_axes(const NodeReport& report, int depth) {
    for (size_t i = 0; i < report.axes.size(); ++i) {
      const Axis& axis = report.node->about.space->axes[i];
      const auto [input, position] = report.axes[i];
      const double bounded = axis.bounded(input);
      std::string line = fmt::format("axis {} is {}", axis.value.text, brief(input));
      if (bounded != input) line += fmt::format(", {} to {}", axis.wraps ? "wrapped" : "clamped", brief(bounded));
      if (brief(position) != brief(bounded)) line += ", smoothed to " + brief(position);
      out.add(depth, line);
    }
  }

  void write_clips(const NodeReport& report, int depth) {
    const double scale = report.weight * report.reading("alpha", 1);
    for (const PlayReport& play : report.clips) {
      const PoseSource& source = report.node->about.clips[play.index];
      out.add(depth, fmt::format("{} {}{}{}", percent(scale * play.weight), title_of(source), clip_position(play),
                                 source.role == PoseSource::Role::add ? ", added" : ""));
    }
  }

  const Moment& moment_;
  std::set<const Node*> written_;
};

}  // namespace

std::string node_tree(const Moment& moment) {
  TreeWriter writer(moment);
  writer.write(*moment.tick.find(*moment.graph.output), 1);
  for (const NodeReport& report : moment.tick.nodes()) {
    if (!writer.has_written(*report.node)) writer.write(report, 1);
  }
  return writer.out.text;
}

}  // namespace posebake::explaining
