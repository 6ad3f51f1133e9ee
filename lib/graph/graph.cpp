#include "graph/graph.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "graph/load/builder.h"
#include "graph/load/clip_keys.h"
#include "graph/load/joints.h"

namespace posebake {
namespace {

const Keys socket_keys{"a socket",
                       {{"joint", "!text", "the joint that it is attached to"},
                        {"offset", "[number]", "metres along the joint's own axes ([0, 0, 0])"},
                        {"direction", "[number]", "where it points, in the joint's axes (forward in the rest pose)"},
                        {"aim", "expression", "the rotator, in the world, that it should point along"},
                        {"target", "expression", "or the point, in the world, that it should point at"}}};

const Keys actor_keys{"the actor",
                      {{"position", "expression", "a vector: the character's position in the world"},
                       {"rotation", "expression", "a rotator: which way it faces"}}};

Facing read_facing(const Value* forward) {
  constexpr Vec3 axes[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}};
  return {forward == nullptr ? axes[0] : axes[forward->choice({"z", "-z", "x", "-x", "+z", "+x"}, "forward axes")]};
}

std::optional<Expression> compile_if_given(const Fields& fields, const char* key, Type type, Graph& graph) {
  const Value* source = fields.find(key);
  return source != nullptr ? std::optional(graph.program.compile(*source, type)) : std::nullopt;
}

GraphSocket read_socket(const Value::Entry& entry, Graph& graph) {
  const Fields fields(entry.value, socket_keys);
  fields.exclusive("aim", "target");
  Socket socket = graph.forward_socket(find_joint(fields["joint"], graph.rig.skeleton));
  if (const Value* offset = fields.find("offset")) socket.offset = read_triple(*offset);
  if (const Value* direction = fields.find("direction")) {
    socket.direction = normalized(read_triple(*direction));
    if (socket.direction == Vec3{}) direction->fail("a direction cannot be zero", "write an axis, such as [0, 0, 1]");
  }
  return {entry.name(), entry.key.place(), socket, compile_if_given(fields, "aim", Type::rotator, graph),
          compile_if_given(fields, "target", Type::vector, graph)};
}

struct Owner {
  const Node* node;
  int part;
  std::string name;
  bool qualified;
};

// The nodes that have an event of one of these types under the query's "NAME" or "NODE.NAME"; at least one.
std::vector<Owner> find_owners(const Graph& graph, const Query& query, std::initializer_list<EventType> types,
                               const std::string& what) {
  std::vector<Owner> owners;
  std::set<std::string> known;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    for (const EventType type : types) {
      const std::vector<std::string> names = node->event_names(type);
      known.insert(names.begin(), names.end());
      for (size_t part = 0; part < names.size(); ++part) {
        if (query.name != names[part] && query.name != node->name + "." + names[part]) continue;
        owners.push_back({node.get(), static_cast<int>(part), names[part], query.name != names[part]});
      }
    }
  }
  if (owners.empty()) {
    throw Error(query.place, fmt::format("no {} is called \"{}\"", what, query.name),
                known.empty() ? "the graph has none" : suggestion(query.name, {known.begin(), known.end()}, "names"));
  }
  const auto is_used = [](const Owner& owner) { return owner.node->used; };
  if (std::any_of(owners.begin(), owners.end(), is_used)) std::erase_if(owners, std::not_fn(is_used));
  return owners;
}

void watch(Graph& graph, const Query& query) {
  if (query.op == Op::fired) {
    const auto type =
        static_cast<EventType>(Value::scalar(query.event, query.place).choice(event_type_names, "event types"));
    const Owner owner = find_owners(graph, query, {type}, name_of(type) + " event")[0];
    graph.event_watches.push_back({query.slot, type, owner.qualified ? owner.node : nullptr, owner.name});
    return;
  }
  const std::vector<Owner> owners =
      find_owners(graph, query, {EventType::state_start, EventType::montage_start}, "state or montage");
  if (owners.size() > 1) {
    throw Error(
        query.place, fmt::format("\"{}\" is in several nodes", query.name),
        fmt::format("write \"{0}.{2}\" or \"{1}.{2}\"", owners[0].node->name, owners[1].node->name, query.name));
  }
  graph.weight_watches.push_back({query.slot, owners[0].node, owners[0].part});
}

int count_active_groups(const Graph& graph) {
  const Rig& rig = graph.rig;
  // Only active groups are looked at for numbers that are not finite.
  if (!std::all_of(rig.rest.begin(), rig.rest.end(), [](float x) { return std::isfinite(x); }))
    return rig.layout.groups;
  const auto keeps_still = [](const std::unique_ptr<Node>& node) { return node->about.keeps_still_channels; };
  if (!std::all_of(graph.nodes.begin(), graph.nodes.end(), keeps_still)) return rig.layout.groups;
  // The root joints have the first lanes, and carry the root motion.
  const auto root_joints = static_cast<int>(std::count(rig.parents.begin(), rig.parents.end(), -1));
  int count = (root_joints + lanes - 1) / lanes;
  for (const auto& clip : graph.clips) count = std::max(count, clip->keys->active_groups());
  return count;
}

}  // namespace

const Keys graph_keys{
    "a graph",
    {{"version", "integer", "the format's version (1)"},
     {"include", "text|[text]", "graphs that this one starts from"},
     {"skeleton", "!text|@", "the file whose joints are posed", &source_keys},
     {"importer", "'exact'|'assimp'", "what reads its FBX and glTF files (exact)"},
     {"forward", "'z'|'-z'|'x'|'-x'|'+z'|'+x'", "the way the character faces (z)"},
     {"libraries", "text|@|[text|@]", "files or globs whose takes are all clips, under their own names", &source_keys},
     {"clips", "{text|@}", "for each name, FILE#TAKE or a clip's keys", &clip_keys},
     {"retarget", "bool|@",
      "retargets each clip whose rig is not the skeleton's; a map corrects what is guessed (false)",
      &retarget_map_keys},
     {"rename", "{text}", "the clips' joint and curve names to the skeleton's"},
     {"constants", "{number}", "named numbers, allowed wherever a number is; --set and a job's `set` override them"},
     {"inputs", "{'float'|'int'|'bool'|'trigger'|'vector'|'rotator'|'vector2'|'request'|@}",
      "what the timeline feeds in", &Input::keys},
     {"variables", "{expression}", "expressions that are evaluated on every frame"},
     {"masks", "{{number}|[text|@]}", "mask weights of joints, or branches, that layers can name", &branch_keys},
     {"sockets", "{@}", "points on joints, such as a muzzle", &socket_keys},
     {"actor", "@", "the character's world transform", &actor_keys},
     {"mirror_pairs", "{text}", "left and right joints that their names do not pair"},
     {"nodes", "{node}", "named nodes"},
     {"output", "pose", "the pose that is baked"},
     {"silence", "text|[text]", "codes that `check` does not report anywhere"}}};

const Node* Graph::find_node(std::string_view name) const {
  const auto found = std::find_if(nodes.begin(), nodes.end(), [&](const auto& node) { return node->name == name; });
  return found == nodes.end() ? nullptr : found->get();
}

std::vector<const GraphClip*> Graph::played_clips() const {
  std::vector<bool> runs(nodes.size());
  std::set<const GraphClip*> played;
  for (size_t id = nodes.size(); id-- > 0;) {
    const Node& node = *nodes[id];
    if (!runs[id] && !node.used && node.cache < 0) continue;
    for (const Node* child : node.children) runs[child->id] = true;
    played.insert(node.clips.begin(), node.clips.end());
  }
  std::vector<const GraphClip*> in_order;
  for (const auto& clip : clips) {
    if (played.contains(clip.get())) in_order.push_back(clip.get());
  }
  return in_order;
}

Socket Graph::forward_socket(int joint) const {
  return {joint, {}, rotate(inverse(rig.in_model_space(rig.rest.data(), joint).rotation), facing.forward)};
}

std::unique_ptr<const Graph> build_graph(const Value& written, const Value& written_output, Assets& assets,
                                         Warnings& warnings) {
  check_version(written, graph_version);
  if (written.find("skeleton") == nullptr && (written.find("curves") != nullptr || written.find("duration") != nullptr))
    written.fail("this is a timeline, where a graph is expected", "name the graph first and the timeline second");
  const auto constants = std::make_shared<const Constants>(read_constants(Fields(written, graph_keys)["constants"]));
  const Value document = constants->empty() ? written : written.with_constants(constants);
  const Value output = written_output.with_constants(constants);
  const Fields fields(document, graph_keys);
  const Value* own_output = fields.find("output");
  if (own_output == nullptr && output.is_null()) {
    document.fail("a graph needs `output`", "name the node or the clip to bake, there or with --output");
  }
  auto graph = std::make_unique<Graph>();
  graph->place = document.place();
  graph->facing = read_facing(fields.find("forward"));
  graph->program = Program(fields["inputs"], fields["variables"], *constants);
  for (const Value& code : fields["silence"].one_or_more()) graph->silenced.push_back(code.text());

  ClipSet clips(fields, graph->facing, assets, warnings);
  graph->rig = Rig(clips.skeleton());
  for (const Value::Entry& entry : fields["sockets"].entries()) graph->sockets.push_back(read_socket(entry, *graph));
  const Fields actor(fields["actor"], actor_keys);
  graph->actor_position = compile_if_given(actor, "position", Type::vector, *graph);
  graph->actor_rotation = compile_if_given(actor, "rotation", Type::rotator, *graph);

  Builder builder(*graph, fields, clips, warnings);
  if (own_output != nullptr) graph->output = &builder.pose(*own_output, "output");
  builder.build_the_rest();
  if (!output.is_null()) {
    const Node* inner = output.is_scalar() && !clips.has(output.text()) ? graph->find_node(output.text()) : nullptr;
    graph->output = inner != nullptr ? inner : &builder.pose(output, output.is_scalar() ? output.text() : "output");
  }
  builder.connect(!output.is_null());
  for (const Query& query : graph->program.queries()) watch(*graph, query);
  graph->clips = clips.release_used();
  graph->active_groups = count_active_groups(*graph);
  return graph;
}

}  // namespace posebake
