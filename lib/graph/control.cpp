#include "graph/control.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace posebake {

Control::Control(const Graph& graph, FrameRate tick_rate)
    : values(graph.program.initial_values()),
      waiting_triggers(graph.program),
      graph_(&graph),
      tick_rate_(tick_rate),
      tick_seconds_(tick_rate.time_of(1)),
      states_(graph.nodes.size()),
      caches_(graph.caches.size()),
      groups_(graph.sync_groups.size()) {
  values.facing = graph.facing;
}

void Control::run_tick(Recipe* recipe) {
  if (tick_ >= 0 && !graph_->program.queries().empty()) answer_queries(values);
  values.slots[Values::time_slot] = next_time();
  values.frame = ++tick_;
  values.slots[Values::dt_slot] = dt();
  waiting_triggers.hold(values);
  events_.clear();
  snapshot_requests_.clear();
  if (graph_->program.has_work()) graph_->program.run(values, memories_, tick_ == 0);

  for (size_t i = 0; i < caches_.size(); ++i) {
    const size_t mark = notifier_.mark();
    const double weight = std::exchange(caches_[i].weight, 0);
    caches_[i].advance = graph_->caches[i]->advance(*this, {dt(), tick_ == 0, weight});
    notifier_.set_aside(static_cast<int>(i), mark);
  }
  const Advance whole = advance(*graph_->output, {dt(), tick_ == 0});
  notifier_.finish_tick(events_);
  if (graph_->has_root_motion) {
    root_step_ = whole.step;
    root_ = root_.then(root_step_);
    if (!is_finite(root_.offset) || !std::isfinite(root_.yaw)) {
      throw Error(graph_->place, fmt::format("the root motion is not finite on frame {}", tick_),
                  "lower the clips' rates");
    }
  }

  Recipe* filled = graph_->has_inertia ? &history_[tick_ % 2] : recipe;
  if (filled == nullptr) return;
  filled->clear();
  filled->result = emit(*graph_->output, *filled);
  if (recipe != nullptr && recipe != filled) *recipe = *filled;
}

// A run calls it at the start of the next tick, so that a report of this one shows what its expressions read.
void Control::answer_queries(Values& into) {
  for (const Graph::WeightWatch& watch : graph_->weight_watches) {
    into.slots[watch.slot] = watch.node->part_weight(*this, watch.part);
  }
  for (const Graph::EventWatch& watch : graph_->event_watches) {
    const auto matches = [&](const Event& event) {
      return event.type == watch.type && event.name == watch.name &&
             (watch.node == nullptr || watch.node == event.node);
    };
    into.slots[watch.slot] = std::any_of(events_.begin(), events_.end(), matches) ? 1 : 0;
  }
}

Advance Control::use_cache(int index, const Visit& visit) {
  Cache& cache = caches_[index];
  cache.weight += visit.weight;
  // A fade to it may just have begun, but it does not start anew as other players do.
  if (visit.heard && (visit.weight > 0 || visit.dt > 0)) notifier_.recall(index);
  return cache.advance;
}

PoseRef Control::emit_cache(const Node& node, Recipe& recipe) {
  Cache& cache = caches_[node.cache];
  if (std::exchange(cache.emitted, tick_) != tick_) cache.pose = emit_own(node, recipe);
  return cache.pose;
}

std::shared_ptr<const Rows> Control::snapshot(int64_t tick, const PoseRef& pose) {
  SnapshotRequest& request = snapshot_requests_.emplace_back();
  request = {history_[tick % 2], std::make_shared<Rows>(graph_->rig.layout.stride())};
  request.recipe.result = pose;
  return request.pose;
}

Placement Control::actor() const {
  Placement placement;
  if (graph_->actor_position) placement.position = graph_->actor_position->value(values);
  if (graph_->actor_rotation) placement.rotation = values.facing.rotation_of(graph_->actor_rotation->value(values));
  return placement;
}

void Control::report_branch(const Node& node, double weight, TickReport& report, std::vector<double>& cache_weights) {
  const size_t index = report.node_count++;
  if (index == report.storage.size()) report.storage.emplace_back();
  report.storage[index].reset(node, weight);
  node.report(*this, report.storage[index]);
  // By index, since the storage may grow below.
  for (size_t i = 0; i < report.storage[index].children.size(); ++i) {
    const ChildReport child = report.storage[index].children[i];
    if (child.node->cache >= 0) {
      cache_weights[child.node->cache] += weight * child.weight;
    } else {
      report_branch(*child.node, weight * child.weight, report, cache_weights);
    }
  }
}

void Control::report(TickReport& report) {
  report.tick = tick_;
  report.values = values.slots;
  report.actor = actor();
  report.socket_aims.clear();
  for (const GraphSocket& socket : graph_->sockets) {
    report.socket_aims.push_back(socket.aim      ? values.facing.direction_of(socket.aim->value(values))
                                 : socket.target ? socket.target->value(values)
                                                 : Vec3{});
  }
  report.node_count = 0;
  std::vector<double> cache_weights(caches_.size());
  if (graph_->output->cache >= 0) {
    cache_weights[graph_->output->cache] = 1;
  } else {
    report_branch(*graph_->output, 1, report, cache_weights);
  }
  for (size_t i = caches_.size(); i-- > 0;) report_branch(*graph_->caches[i], cache_weights[i], report, cache_weights);
}

}  // namespace posebake
