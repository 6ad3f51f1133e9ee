#pragma once

#include <cstring>

#include "analysis/findings.h"
#include "bake/bake.h"
#include "text/wording.h"

namespace posebake {

// Takes the findings of all checks, and drops those that the graph silences.
class Collector {
 public:
  // What a finding is about. Any of these may silence it, and so may the nodes that they are written inside.
  struct Subject {
    std::vector<const Node*> nodes;  // the first is named in the finding
    std::vector<const GraphClip*> clips = {};
  };

  struct Text {
    Place place;
    std::string message;
    std::string remedy;
  };

  // Throws an Error if a `silence` key names an unknown code.
  explicit Collector(const Graph& graph);

  void add(Code code, const Subject& about, const Text& text, std::optional<FrameRange> frames = {},
           std::optional<Severity> severity = {});

  // For a fault that release 1.0 did not see, under a code that it had: a note, unless `--strict` is given.
  void add_if_strict(Code code, const Subject& about, const Text& text, std::optional<FrameRange> frames = {});

  bool silences(const Node& node, std::string_view code) const;

  Findings take() { return std::move(findings_); }

 private:
  const Graph& graph_;
  std::vector<const Node*> owners_;  // of each node that is written in place
  Findings findings_;
};

// One check of a run. Its memory does not grow with the run's length.
class Watcher {
 public:
  virtual ~Watcher() = default;

  // Work that needs no other block, on any thread. It appends to `out`.
  virtual void measure(std::span<const Frame> /*frames*/, std::string& /*out*/) const {}

  // Blocks in order, each with what `measure` made of it.
  virtual void watch(std::span<const Frame> frames, std::string_view measured) = 0;

  virtual void conclude(Collector& out) const = 0;
};

template <class Plain>
void append_measured(std::string& out, const Plain& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Plain>
Plain take_measured(std::string_view& measured) {
  Plain value{};
  std::memcpy(&value, measured.data(), sizeof value);
  measured.remove_prefix(sizeof value);
  return value;
}

// The state charts that lead to the graph's output.
std::vector<const StateChart*> used_charts(const Graph& graph);

// The graph's nodes of one type that lead to its output, for a check that is about that type alone.
template <class Kind>
std::vector<const Kind*> used_nodes(const Graph& graph) {
  std::vector<const Kind*> found;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    if (const auto* own = dynamic_cast<const Kind*>(node.get()); own != nullptr && own->used) found.push_back(own);
  }
  return found;
}

}  // namespace posebake
