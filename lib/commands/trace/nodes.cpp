#include "commands/trace/nodes.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "graph/nodes/blend_space/sample_layout.h"
#include "graph/state_chart.h"
#include "text/json.h"

namespace posebake {
namespace {

const std::string& label_of_clip(const Node& node, int index) {
  const std::string& label = node.about.clips[index].label;
  return label.empty() ? node.clips[index]->name : label;
}

// Reports mostly hold the node's own strings.
bool same_name(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.data() == b.data() || a == b);
}

class NodeFields {
 public:
  NodeFields(const Node& node, TraceFormat format)
      : node_(node), machine_(node.about.chart), json_(format == TraceFormat::jsonl) {}

  TraceField all() const {
    TraceField field{.key = node_.name, .node = node_.id};
    std::vector<TraceField>& out = field.children;
    if (json_) out.push_back(fixed_text("type", node_.type));
    out.push_back(leaf("weight", [](const NodeReport& r) { return r.weight; }));
    const NodeDescription& about = node_.about;
    if (!about.state_noun.empty()) out.push_back(text(about.state_noun, &NodeReport::state));
    if (about.montages != nullptr) out.push_back(text("section", &NodeReport::section));
    if (node_.is_plain_clip()) {
      if (json_) out.push_back(fixed_text("clip", node_.clips[0]->name));
      out.push_back(leaf("time", [](const NodeReport& r) { return r.clips[0].time; }));
    }
    for (const std::string& name : node_.readings) out.push_back(reading(name));
    if (about.space != nullptr) out.push_back(axes(about.space->axes.size()));
    if (!node_.labels.empty()) out.push_back(weights());
    if (!node_.labels.empty() && !node_.clips.empty()) out.push_back(json_ ? clips() : times());
    if (about.fades) out.push_back(json_ ? fades() : newest_fade());
    if (machine_ != nullptr) out.push_back(json_ ? rules() : rule_columns());
    return field;
  }

 private:
  template <class Read>
  TraceField leaf(std::string key, const Read& read) const {
    return leaf_field(std::move(key), [id = node_.id, read](const TraceView& view) { return read(*view.nodes[id]); });
  }

  template <class Item, class Write>
  TraceField array(std::string key, std::vector<Item> NodeReport::*items, Write write_members) const {
    return {std::move(key), [=, id = node_.id](const TraceView& view, RowWriter& row) {
              write_objects(view.nodes[id]->*items, row, [&](const Item& item) { write_members(item, row); });
            }};
  }

  static TraceField fixed_text(std::string key, std::string_view text) {
    return {std::move(key),
            [quoted = Snippet(json_string(text))](const TraceView& /*view*/, RowWriter& row) { row.add(quoted); }};
  }

  TraceField text(std::string key, std::string_view NodeReport::*member) const {
    return leaf(std::move(key),
                [=](const NodeReport& r) { return (r.*member).empty() ? std::nullopt : std::optional(r.*member); });
  }

  TraceField reading(const std::string& name) const {
    return leaf_field(name, [name, id = node_.id](const TraceView& view) -> std::optional<double> {
      for (const NamedNumber& number : view.nodes[id]->numbers) {
        if (number.name == name) return number.value;
      }
      for (const Measurement& measurement : view.frame->measurements) {
        if (measurement.node == id && measurement.name == name) return measurement.value;
      }
      return std::nullopt;
    });
  }

  TraceField axes(size_t count) const {
    TraceField field{.key = "axes", .is_list = true};
    for (size_t i = 0; i < count; ++i) {
      field.children.push_back(
          {.key = std::to_string(i),
           .children = {leaf("input", [=](const NodeReport& r) { return r.axes[i].input; }),
                        leaf("position", [=](const NodeReport& r) { return r.axes[i].position; })}});
    }
    return field;
  }

  TraceField weights() const {
    TraceField field{"weights"};
    for (const std::string& label : node_.labels) {
      field.children.push_back(leaf(label, [&label, json = json_](const NodeReport& report) -> std::optional<double> {
        for (const NamedNumber& weight : report.weights) {
          if (same_name(weight.name, label)) return weight.value;
        }
        return json ? std::nullopt : std::optional(0.0);
      }));
    }
    return field;
  }

  TraceField clips() const {
    std::vector<Snippet> leads;
    leads.reserve(node_.clips.size());
    for (int part = 0; part < std::ssize(node_.clips); ++part) {
      leads.emplace_back(fmt::format(R"("name":{},"clip":{},"time":)", json_string(label_of_clip(node_, part)),
                                     json_string(node_.clips[part]->name)));
    }
    return array("clips", &NodeReport::clips, [leads](const PlayReport& play, RowWriter& row) {
      row.member(leads[play.index], play.time);
      row.member(R"(,"weight":)", play.weight);
    });
  }

  // For a montage that plays over itself, the newest play's.
  TraceField times() const {
    TraceField field{"times"};
    for (int part = 0; part < static_cast<int>(node_.clips.size()); ++part) {
      field.children.push_back(leaf(label_of_clip(node_, part), [part](const NodeReport& report) {
        std::optional<double> time;
        for (const PlayReport& play : report.clips) {
          if (play.index == part) time = play.time;
        }
        return time;
      }));
    }
    return field;
  }

  TraceField fades() const {
    return array("fades", &NodeReport::fades, [](const FadeReport& fade, RowWriter& row) {
      row.member(R"("to":)", fade.target);
      row.member(R"(,"progress":)", fade.progress);
      row.member(R"(,"duration":)", fade.duration);
      row.member(R"(,"inertial":)", fade.inertial);
    });
  }

  TraceField newest_fade() const {
    return leaf("fade", [](const NodeReport& r) {
      return r.fades.empty() ? std::nullopt : std::optional(r.fades.back().progress);
    });
  }

  TraceField rules() const {
    std::vector<Snippet> leads;
    leads.reserve(machine_->transitions.size());
    for (const Transition& transition : machine_->transitions) {
      leads.emplace_back(
          fmt::format(R"("from":{},"to":{},"when":{},"result":)", json_string(machine_->source_name(transition)),
                      json_string(machine_->target_name(transition)), json_string(transition.when.text)));
    }
    return array("rules", &NodeReport::rules, [leads](const RuleReport& rule, RowWriter& row) {
      row.member(leads[rule.transition->id], rule.holds());
      row.member(R"(,"taken":)", rule.taken());
      if (rule.on_path) row.member(R"(,"travel":)", true);
      if (rule.waits()) row.member(R"(,"waits":)", rule.obstacle());
    });
  }

  TraceField rule_columns() const {
    TraceField field{"rules"};
    std::map<std::string, int> uses;
    for (const Transition& transition : machine_->transitions) {
      std::string key = fmt::format("{}->{}", machine_->source_name(transition), machine_->target_name(transition));
      if (const int use = ++uses[key]; use > 1) key += fmt::format("~{}", use);
      field.children.push_back(leaf(key, [wanted = &transition](const NodeReport& report) -> std::optional<bool> {
        for (const RuleReport& rule : report.rules) {
          if (rule.transition == wanted) return rule.holds();
        }
        return std::nullopt;
      }));
    }
    return field;
  }

  const Node& node_;
  const StateChart* machine_;
  bool json_;
};

void add_branch(const Node& node, TraceFormat format, std::vector<TraceField>& fields) {
  fields.push_back(NodeFields(node, format).all());
  for (const Node* child : node.children) {
    if (child->cache < 0) add_branch(*child, format, fields);
  }
}

}  // namespace

TraceField nodes_field(const Graph& graph, TraceFormat format) {
  TraceField field{"nodes"};
  if (graph.output->cache < 0) add_branch(*graph.output, format, field.children);
  for (auto cache = graph.caches.rbegin(); cache != graph.caches.rend(); ++cache)
    add_branch(**cache, format, field.children);
  return field;
}

}  // namespace posebake
