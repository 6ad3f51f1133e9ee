#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "commands/check/checks.h"
#include "commands/check/episodes.h"
#include "run/sockets.h"

namespace posebake {
namespace {

// A sound nine-pose aim offset is some degrees off between its samples.
constexpr double allowed_degrees = 10;
constexpr double allowed_lag = 0.3;  // seconds, for smoothing and replication
constexpr double lasting_error = 0.5;

struct AimDirections {
  Vec3 direction, wanted;
};

class SocketWatcher : public Watcher {
 public:
  explicit SocketWatcher(const Run& run) : graph_(run.graph), schedule_(run.schedule) {
    for (size_t socket = 0; socket < graph_.sockets.size(); ++socket) {
      if (graph_.sockets[socket].aim || graph_.sockets[socket].target) sockets_.push_back({socket});
    }
    for (const Node* node : used_nodes<Node>(graph_)) {
      if (node->about.aims) aimers_.push_back(node);
    }
  }

  void measure(std::span<const Frame> frames, std::string& out) const override {
    for (const Frame& frame : frames) {
      for (const Watched& watched : sockets_) {
        const SocketReading reading = read_socket(graph_, watched.socket, frame);
        append_measured(out, AimDirections{reading.direction, reading.wanted.value_or(Vec3{})});
      }
    }
  }

  void watch(std::span<const Frame> frames, std::string_view measured) override {
    if (sockets_.empty()) return;
    for (const Frame& frame : frames) {
      const bool judged = is_aiming(*frame.report);
      for (Watched& watched : sockets_) {
        const auto now = take_measured<AimDirections>(measured);
        remember(watched.recent, frame.time, now.wanted);
        const double error = angle_between(now.direction, now.wanted);
        const auto was_right = [&](const Past& past) { return dot(now.direction, past.wanted) >= allowed_cosine_; };
        if (!judged || error <= allowed_degrees || std::any_of(watched.recent.begin(), watched.recent.end(), was_right))
          continue;
        watched.misses.note(frame.index, error, now);
      }
    }
  }

  void conclude(Collector& out) const override {
    for (const Watched& watched : sockets_) {
      const auto& episode = watched.misses.longest();
      if (!watched.misses.lasts(lasting_error, schedule_.frame_rate) && episode.length() < schedule_.frames()) continue;
      const GraphSocket& socket = graph_.sockets[watched.socket];
      const Vec3 has = graph_.facing.rotator_of(episode.evidence.direction),
                 wanted = graph_.facing.rotator_of(episode.evidence.wanted);
      out.add("aim-error", {aimers_},
              {socket.place,
               fmt::format("\"{}\" misses its aim by up to {} degrees on {}: on frame {} it has pitch {:.1f} and yaw "
                           "{:.1f}, and should have {:.1f} and {:.1f}",
                           socket.name, rounded(episode.amount), describe(episode.frames), episode.worst_frame, has.x,
                           has.y, wanted.x, wanted.y),
               "check that each sample's `at` is the angle that it really aims at, that the axes are relative to the "
               "actor,\n"
               "and that the aim is added in mesh space; a `look_at` node removes what is left"},
              episode.frames);
    }
  }

 private:
  struct Past {
    double time;
    Vec3 wanted;
  };

  struct Watched {
    size_t socket;
    std::deque<Past> recent = {};
    Episodes<AimDirections> misses = {};
  };

  static void remember(std::deque<Past>& recent, double time, const Vec3& wanted) {
    if (recent.empty() || time - recent.back().time >= allowed_lag / 32) recent.push_back({time, wanted});
    while (time - recent.front().time > allowed_lag + time_tolerance) recent.pop_front();
  }

  // Not while a montage moves the weapon, nor while the graph has switched its aim off.
  bool is_aiming(const TickReport& tick) const {
    bool is_on = aimers_.empty();
    for (const NodeReport& report : tick.nodes()) {
      const auto is_montage = [&](const PlayReport& play) { return report.node->about.clips[play.index].on_demand; };
      if (report.weight > 0 && std::any_of(report.clips.begin(), report.clips.end(), is_montage)) return false;
      const auto plays = [&](const ChildReport& child) { return report.node->about.children[child.index].on_demand; };
      if (report.weight > 0 && std::any_of(report.children.begin(), report.children.end(), plays)) return false;
      is_on = is_on || (report.node->about.aims && report.weight * report.reading("alpha", 1) > 0.9);
    }
    return is_on;
  }

  const Graph& graph_;
  Schedule schedule_;
  double allowed_cosine_ = math::cos(allowed_degrees);
  std::vector<Watched> sockets_;
  std::vector<const Node*> aimers_;
};

}  // namespace

std::unique_ptr<Watcher> watch_sockets(const Run& run) { return std::make_unique<SocketWatcher>(run); }

}  // namespace posebake
