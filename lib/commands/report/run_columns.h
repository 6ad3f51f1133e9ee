#pragma once

#include "commands/report/node_views.h"
#include "run/run.h"

namespace posebake::page {

// What a page says of one kind of event.
JsonObject event_json(const Event& event);

// The columns that a page has for a run of a graph: its pose, sockets, nodes and values.
class RunColumns {
 public:
  RunColumns(const Graph& graph, const FrameRate& rate, Page& page);

  // Fills the page's next row. The frame needs its pose and its report.
  void record(const Frame& frame);

  JsonObject details() const;

 private:
  struct SocketColumns {
    int pose;  // position, direction and wanted direction
    int error;
  };

  void add_value(const char* group, const std::string& name, int slot, Type type, const std::vector<std::string>& parts,
                 bool fires);
  void add_socket(const GraphSocket& socket);
  void record_pose(const Frame& frame);
  void record_sockets(const Frame& frame);

  const Graph& graph_;
  FrameRate rate_;
  Page& page_;
  Figure figure_;
  NodeViews nodes_;
  std::vector<std::pair<int, int>> values_;  // a slot and its signal
  std::vector<SocketColumns> sockets_;
  JsonList socket_views_;
  JsonObject options_;  // of each request
  int root_speed_ = -1;
  Quat heading_;
};

}  // namespace posebake::page
