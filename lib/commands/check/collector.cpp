#include "commands/check/collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace posebake {
namespace {

bool lists_code(const std::vector<std::string>& codes, std::string_view code) {
  return std::find(codes.begin(), codes.end(), code) != codes.end();
}

// A graph keeps no place for each code, so it is looked for in the text from its owner's line on.
Place place_of_code(const Place& owner, const std::string& code) {
  if (!owner.file || code.empty()) return owner;
  const std::vector<std::string_view> lines = split(owner.file->text, '\n');
  bool after_key = false;
  for (size_t line = std::max(owner.line, 1) - 1; line < lines.size(); ++line) {
    const size_t key = lines[line].find("silence");
    after_key = after_key || key != std::string_view::npos;
    const size_t column = lines[line].find(code, key == std::string_view::npos ? 0 : key);
    if (after_key && column != std::string_view::npos) {
      return {owner.file, static_cast<int>(line) + 1, static_cast<int>(column) + 1};
    }
  }
  return owner;
}

void refuse_unknown_codes(const std::vector<std::string>& silenced, const Place& owner) {
  if (silenced.empty()) return;
  std::vector<std::string> codes;
  for (const FindingKind& kind : finding_kinds()) {
    if (kind.severity != Severity::error) codes.emplace_back(kind.code);
  }
  for (const std::string& code : silenced) {
    if (lists_code(codes, code)) continue;
    throw Error(place_of_code(owner, code), fmt::format("no finding \"{}\" to silence", shortened(code)),
                suggestion(code, codes, "codes"));
  }
}

}  // namespace

Collector::Collector(const Graph& graph) : graph_(graph), owners_(graph.nodes.size()) {
  refuse_unknown_codes(graph.silenced, graph.place);
  for (const std::unique_ptr<const GraphClip>& clip : graph.clips) refuse_unknown_codes(clip->silenced, clip->place);
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    refuse_unknown_codes(node->silenced, node->place);
    for (const Node* child : node->children) {
      if (!child->named) owners_[child->id] = node.get();
    }
  }
}

bool Collector::silences(const Node& node, std::string_view code) const {
  for (const Node* at = &node; at != nullptr; at = owners_[at->id]) {
    if (lists_code(at->silenced, code)) return true;
  }
  return false;
}

void Collector::add(Code code, const Subject& about, const Text& text, std::optional<FrameRange> frames,
                    std::optional<Severity> severity) {
  bool silent = lists_code(graph_.silenced, code);
  for (const Node* node : about.nodes) silent = silent || silences(*node, code);
  for (const GraphClip* clip : about.clips) silent = silent || lists_code(clip->silenced, code);
  if (silent) return;
  Finding& finding = findings_.emplace_back(make_finding({code, text.place, text.message, text.remedy}));
  if (!about.nodes.empty()) finding.node = about.nodes[0]->name;
  finding.frames = frames;
  finding.severity = severity.value_or(finding.severity);
}

void Collector::add_if_strict(Code code, const Subject& about, const Text& text, std::optional<FrameRange> frames) {
  const size_t before = findings_.size();
  add(code, about, text, frames, Severity::note);
  if (findings_.size() > before) findings_.back().warns_if_strict = true;
}

std::vector<const StateChart*> used_charts(const Graph& graph) {
  std::vector<const StateChart*> charts;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    if (node->used && node->about.chart != nullptr) charts.push_back(node->about.chart);
  }
  return charts;
}

}  // namespace posebake
