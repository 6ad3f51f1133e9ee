#pragma once

#include <functional>

#include "bake/bake.h"
#include "commands/trace/row_writer.h"
#include "run/sockets.h"

// What a trace holds, as a tree that both of its formats are written from.
namespace posebake {

// One frame, indexed for the fields to read.
struct TraceView {
  const Frame* frame = nullptr;
  std::vector<const NodeReport*> nodes;  // by id; nullptr for one that did not run
  std::vector<SocketReading> sockets;
};

struct TraceField {
  std::string key;
  std::function<void(const TraceView&, RowWriter&)> write = {};  // for a leaf; nothing, if it has no value
  std::vector<TraceField> children = {};
  bool is_list = false;  // in JSON; a CSV names its items by their keys
  int node = -1;         // it is left out on frames on which this node does not run
  Snippet lead{};        // what stands before its value in JSON
};

// A leaf with the value that `read` takes from a view.
template <class Read>
TraceField leaf_field(std::string key, const Read& read) {
  return {std::move(key), [read](const TraceView& view, RowWriter& row) { row.value(read(view)); }};
}

// A JSON array, with an object for each item. `write_members` gives what stands between its braces.
template <class Items, class Write>
void write_objects(const Items& items, RowWriter& row, const Write& write_members) {
  row.add('[');
  for (const auto& item : items) {
    if (&item != items.data()) row.add(',');
    row.add('{');
    write_members(item);
    row.add('}');
  }
  row.add(']');
}

std::vector<TraceField> trace_fields(const Graph& graph, TraceFormat format);

// "from" for a transition, "clip" for a notify and "montage" for a section; else nullptr.
const char* source_key(EventType type);

}  // namespace posebake
