#include "commands/report/diagram.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "commands/report/node_views.h"
#include "graph/state_chart.h"

namespace posebake::page {
namespace {

using Lines = std::vector<std::string>;

struct Box {
  enum class Shape { node, state, conduit, start };

  std::string id;  // made of numbers, so that users' names appear only in labels
  Lines label;
  Shape shape = Shape::node;
};

struct Arrow {
  std::string from, to;
  Lines label;
};

struct Group {
  std::string title;
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
};

// Breaks at spaces, and anywhere between two characters of a very long word.
Lines wrapped(std::string_view text) {
  constexpr size_t width = 32, widest = 96;
  Lines lines(1);
  for (const char c : printable(text)) {
    const bool continues_character = (static_cast<unsigned char>(c) & 0xC0) == 0x80;
    const bool breaks = c == ' ' && lines.back().size() >= width;
    if (breaks || (lines.back().size() >= widest && !continues_character)) lines.emplace_back();
    if (!breaks) lines.back() += c;
  }
  return lines;
}

Lines wrapped(const Lines& paragraphs) {
  Lines lines;
  for (const std::string& paragraph : paragraphs) {
    for (std::string& line : paragraph.empty() ? Lines() : wrapped(paragraph)) lines.push_back(std::move(line));
  }
  return lines;
}

// What a child is to its parent.
Lines role_of(const PoseSource& child) {
  if (child.label.empty()) return {};
  return {child.role == PoseSource::Role::layer ? child.noun + ' ' + child.label : child.label};
}

Group node_tree(const std::vector<const Node*>& nodes) {
  const auto id_of = [](const Node* node) { return fmt::format("n{}", node->id); };
  Group tree{"pose nodes", {{"result", {"output"}, Box::Shape::state}}, {{id_of(nodes[0]), "result"}}};
  for (const Node* node : nodes) {
    Lines clips;
    for (const GraphClip* clip : node->clips) {
      if (clip->name != node->name && std::count(clips.begin(), clips.end(), clip->name) == 0)
        clips.push_back(clip->name);
    }
    tree.boxes.push_back({id_of(node), {node->name, node->type + (node->cached ? ", cached" : ""), listed(clips, 10)}});
    for (size_t i = 0; i < node->children.size(); ++i) {
      tree.arrows.push_back({id_of(node->children[i]), id_of(node), role_of(node->about.children[i])});
    }
  }
  return tree;
}

Group state_diagram(const StateChart& machine) {
  const auto id_of = [&](int index, bool conduit) {
    return index < 0 ? fmt::format("n{}any", machine.id)
                     : fmt::format("n{}{}{}", machine.id, conduit ? 'c' : 's', index);
  };
  const std::string start = fmt::format("n{}start", machine.id);
  Group group{machine.name, {{start, {"entry"}, Box::Shape::start}}, {{start, id_of(machine.entry, false)}}};
  for (int i = 0; i < static_cast<int>(machine.states.size()); ++i) {
    group.boxes.push_back({id_of(i, false), {machine.states[i].name}, Box::Shape::state});
  }
  for (int i = 0; i < static_cast<int>(machine.conduits.size()); ++i) {
    group.boxes.push_back(
        {id_of(i, true), {machine.conduits[i].name, machine.conduits[i].when.text}, Box::Shape::conduit});
  }
  if (std::any_of(machine.transitions.begin(), machine.transitions.end(), [](const auto& t) { return t.from < 0; })) {
    group.boxes.push_back({id_of(-1, false), {std::string(machine.any_name)}, Box::Shape::start});
  }
  for (const Transition& each : machine.transitions) {
    Lines sources;
    for (const StateChart::State& state : machine.states) {
      if (each.from < 0 && std::count(state.exits.begin(), state.exits.end(), each.id) > 0)
        sources.push_back(state.name);
    }
    const bool only_some = each.from < 0 && sources.size() + 1 < machine.states.size();
    group.arrows.push_back({id_of(each.from, each.from_conduit),
                            id_of(each.to, each.to_conduit),
                            {each.condition_text(), only_some ? "from " + listed(sources, 10) : "",
                             machine.has_fade(each) ? each.fade_text() : ""}});
  }
  return group;
}

std::vector<Group> groups_of(const Graph& graph) {
  const std::vector<const Node*> nodes = shown_nodes(graph);
  std::vector<Group> groups{node_tree(nodes)};
  for (const Node* node : nodes) {
    if (const StateChart* machine = node->about.chart) groups.push_back(state_diagram(*machine));
  }
  return groups;
}

std::string quoted_label(const Lines& paragraphs, std::string_view line_break, std::string (*escaped)(char)) {
  std::string text;
  for (const std::string& line : wrapped(paragraphs)) {
    if (!text.empty()) text += line_break;
    for (const char c : line) text += escaped(c);
  }
  return '"' + (text.empty() ? " " : text) + '"';
}

// Graphviz reads backslash escapes and HTML entities in a label.
std::string graphviz_label(const Lines& lines) {
  return quoted_label(lines, "\\n", [](char c) {
    return c == '&' ? std::string("&amp;") : c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  });
}

// Mermaid reads HTML, Markdown, icons and its own directives in a label, so only harmless marks stay as they are.
std::string mermaid_label(const Lines& lines) {
  return quoted_label(lines, "<br>", [](char c) {
    constexpr std::string_view marks = "\"#$%&'*:;<>@[\\]^`{|}~";
    return marks.find(c) == std::string_view::npos ? std::string{c} : fmt::format("#{};", static_cast<int>(c));
  });
}

}  // namespace
}  // namespace posebake::page

namespace posebake {

std::string graphviz_of(const Graph& graph) {
  constexpr const char* shapes[] = {"shape=box", "shape=box, style=rounded", "shape=diamond", "shape=plaintext"};
  std::string text =
      "digraph posebake {\n  rankdir=LR\n  fontname=Helvetica\n  node [fontname=Helvetica, fontsize=11]\n"
      "  edge [fontname=Helvetica, fontsize=9]\n";
  int count = 0;
  for (const page::Group& group : page::groups_of(graph)) {
    text += fmt::format("  subgraph cluster{} {{\n    label={}\n    color=gray\n", count++,
                        page::graphviz_label({group.title}));
    for (const page::Box& box : group.boxes) {
      text += fmt::format("    {} [label={}, {}]\n", box.id, page::graphviz_label(box.label),
                          shapes[static_cast<int>(box.shape)]);
    }
    for (const auto& [from, to, label] : group.arrows) {
      text += fmt::format("    {} -> {}{}\n", from, to,
                          label.empty() ? "" : " [label=" + page::graphviz_label(label) + ']');
    }
    text += "  }\n";
  }
  return text + "}\n";
}

std::string mermaid_of(const Graph& graph, Warnings& warnings) {
  constexpr std::pair<const char*, const char*> brackets[] = {{"[", "]"}, {"(", ")"}, {"{", "}"}, {"((", "))"}};
  std::string text = "flowchart LR\n";
  size_t edges = 0;
  int count = 0;
  for (const page::Group& group : page::groups_of(graph)) {
    text += fmt::format("  subgraph g{} [{}]\n    direction LR\n", count++, page::mermaid_label({group.title}));
    for (const page::Box& box : group.boxes) {
      const auto& [open, close] = brackets[static_cast<int>(box.shape)];
      text += fmt::format("    {}{}{}{}\n", box.id, open, page::mermaid_label(box.label), close);
    }
    for (const auto& [from, to, label] : group.arrows) {
      text += fmt::format("    {} -->{} {}\n", from, label.empty() ? "" : '|' + page::mermaid_label(label) + '|', to);
    }
    text += "  end\n";
    edges += group.arrows.size();
  }
  constexpr size_t most_edges = 500, most_characters = 50'000;
  if (edges > most_edges || text.size() > most_characters) {
    warnings.push_back(
        {"diagram-too-large", Place::of_file(graph.place.file_name()),
         fmt::format("the diagram has {} edges and {} characters, and Mermaid draws no more than {} and {}", edges,
                     text.size(), most_edges, most_characters),
         "write .dot for Graphviz, or raise maxEdges and maxTextSize where Mermaid is set up"});
  }
  return text;
}

}  // namespace posebake
