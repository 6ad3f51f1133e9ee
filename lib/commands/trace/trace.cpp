#include "commands/trace/trace.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "text/json.h"

namespace posebake {
namespace {

// Prunes the tree to the fields that the patterns choose. A path's first part may be left out, as in `speed`.
class Choice {
 public:
  explicit Choice(std::span<const Value> patterns) : patterns_(patterns), used_(patterns.size()) {}

  void prune(std::vector<TraceField>& fields, const std::string& prefix, bool parent_chosen) {
    for (TraceField& field : fields) {
      const std::string path = prefix + field.key;
      const bool chosen = matches(path) || parent_chosen || path == "frame" || path == "time";
      const size_t items = field.children.size();
      prune(field.children, path + ".", chosen);
      // Part of a list would shift its items, so it keeps their names.
      field.is_list = field.is_list && field.children.size() == items;
      if (!chosen) field.write = nullptr;
    }
    std::erase_if(fields, [](const TraceField& field) { return !field.write && field.children.empty(); });
  }

  void check_all_used() const {
    for (size_t i = 0; i < patterns_.size(); ++i) {
      if (used_[i]) continue;
      const std::string& text = patterns_[i].text();
      patterns_[i].fail(fmt::format("the trace has no field \"{}\"", text), remedy_for(text));
    }
  }

 private:
  std::string remedy_for(const std::string& wrong) const {
    const std::string hint = suggestion(wrong, paths_, "fields");
    return hint.starts_with("did you mean") ? hint : "the first line of a csv trace without --only lists them all";
  }

  bool matches(const std::string& path) {
    const std::string brief = path.substr(path.find('.') + 1);
    paths_.push_back(brief);
    bool any = false;
    for (size_t i = 0; i < patterns_.size(); ++i) {
      if (matches_glob(patterns_[i].text(), path) || matches_glob(patterns_[i].text(), brief)) used_[i] = any = true;
    }
    return any;
  }

  std::span<const Value> patterns_;
  std::vector<bool> used_;
  std::vector<std::string> paths_;
};

bool is_absent(const TraceField& field, const TraceView& view) {
  return field.node >= 0 && view.nodes[field.node] == nullptr;
}

void append_json(const TraceField& parent, const TraceView& view, RowWriter& row) {
  row.add(parent.is_list ? '[' : '{');
  const size_t start = row.size();
  for (const TraceField& field : parent.children) {
    if (is_absent(field, view)) continue;
    const size_t before_key = row.size();
    if (!parent.is_list) row.add(field.lead);
    const size_t before_value = row.size();
    field.write ? field.write(view, row) : append_json(field, view, row);
    row.size() == before_value ? row.cut_to(before_key) : row.add(',');
  }
  if (row.size() > start) row.cut_to(row.size() - 1);
  row.add(parent.is_list ? ']' : '}');
}

void append_row(const TraceField& field, const TraceView& view, bool absent, RowWriter& row) {
  absent = absent || is_absent(field, view);
  for (const TraceField& child : field.children) append_row(child, view, absent, row);
  if (!field.write) return;
  if (!absent) field.write(view, row);
  row.add(',');
}

void visit_fields(TraceField& parent, const std::string& prefix,
                  const std::function<void(TraceField&, const std::string&)>& visit) {
  for (TraceField& field : parent.children) {
    const std::string path = prefix + field.key;
    visit(field, path);
    visit_fields(field, path + ".", visit);
  }
}

}  // namespace

TraceSink::TraceSink(const Graph& graph, TraceFormat format, std::span<const Value> only, OutputFile& out)
    : graph_(graph), format_(format), root_{.children = trace_fields(graph, format)}, out_(out) {
  if (!only.empty()) {
    Choice choice(only);
    choice.prune(root_.children, "", false);
    choice.check_all_used();
  }
  std::string headings;
  visit_fields(root_, "", [&](TraceField& field, const std::string& path) {
    needs_.poses |= path == "sockets" || path == "curves" || field.key == "miss";
    needs_.digests |= path == "hash";
    if (field.write) headings.append(headings.empty() ? "" : ",").append(csv_cell(path));
    field.lead = Snippet(json_string(field.key) + ':');
  });
  if (format == TraceFormat::csv) out.write(headings + '\n');
}

void TraceSink::encode(std::span<const Frame> frames, std::string& out) const {
  TraceView view{nullptr, std::vector<const NodeReport*>(graph_.nodes.size())};
  RowWriter row(format_, out);
  for (const Frame& frame : frames) {
    view.frame = &frame;
    for (const NodeReport& report : frame.report->nodes()) view.nodes[report.node->id] = &report;
    view.sockets.clear();
    for (size_t i = 0; needs_.poses && i < graph_.sockets.size(); ++i)
      view.sockets.push_back(read_socket(graph_, i, frame));
    if (format_ == TraceFormat::jsonl) {
      append_json(root_, view, row);
    } else {
      append_row(root_, view, false, row);
      row.cut_to(row.size() - 1);
    }
    row.add('\n');
    for (const NodeReport& report : frame.report->nodes()) view.nodes[report.node->id] = nullptr;
  }
}

}  // namespace posebake
