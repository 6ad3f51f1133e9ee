#include <tbb/task_arena.h>

#include "api/internals.h"

namespace posebake::v1 {

struct LoadOptions::Data {
  Paths search_paths;
  GraphChanges changes;
};

struct RunOptions::Data {
  ScenarioRequest request;
  Carry carry = Carry::root_motion;
  Value threads;
};

struct Run::Data {
  Scenario scenario;
  Carry carry;
  int threads;
  Messages warnings;

  posebake::Run run() const {
    posebake::Run run = scenario.run();
    run.carry = carry;
    return run;
  }
};

namespace {

// An arena of our own, where the program sets a limit for the whole process: that would bind the caller's TBB work too.
// Its threads also take the floating-point mode of the one that made it.
template <class Work>
auto on_own_threads(int threads, const Work& work) {
  // Asked for more than there are, TBB prints a warning.
  const int most = tbb::this_task_arena::max_concurrency();
  return as_library_call([&] { return tbb::task_arena(threads == 0 ? most : std::min(threads, most)).execute(work); });
}

Messages rendered(const Warnings& warnings) {
  Messages messages;
  for (const Diagnostic& warning : warnings) messages.push_back(warning.render("warning"));
  return messages;
}

class VisitingSink : public Sink {
 public:
  explicit VisitingSink(std::function<void(const posebake::Frame&)> visit) : visit_(std::move(visit)) {}

  Needs needs() const override { return {.signs = true}; }

  void consume(std::span<const posebake::Frame> frames, std::string_view /*encoded*/) override {
    for (const posebake::Frame& frame : frames) visit_(frame);
  }

 private:
  std::function<void(const posebake::Frame&)> visit_;
};

}  // namespace

const char* version() noexcept { return POSEBAKE_VERSION; }

Error::Error(const std::string& message, int exit_status) : std::runtime_error(message), exit_status_(exit_status) {}

int Error::exit_status() const noexcept { return exit_status_; }

LoadOptions& LoadOptions::search_path(const std::filesystem::path& folder) {
  edit(data_).search_paths.push_back(folder);
  return *this;
}

LoadOptions& LoadOptions::skeleton(const std::filesystem::path& file) {
  const Value key = argument_of("LoadOptions::skeleton", "skeleton");
  edit(data_).changes.keys = Value::map({{key, Value::scalar(file.string(), key.place())}}, key.place());
  return *this;
}

LoadOptions& LoadOptions::output(const std::string& pose) {
  edit(data_).changes.output = argument_of("LoadOptions::output", pose);
  return *this;
}

Graph::Graph(const std::filesystem::path& file, const LoadOptions& options) {
  data_ = on_own_threads(0, [&] {
    const LoadOptions::Data how = copy_of(options.data_);
    Importing importing(how.search_paths);
    const auto loaded = std::make_shared<const LoadedGraph>(load_graph(file, importing, how.changes));
    const Skeleton& skeleton = loaded->graph->rig.skeleton;
    Data data{loaded, skeleton.joint_names(), skeleton.curve_names(), rendered(loaded->warnings)};
    return std::make_shared<const Data>(std::move(data));
  });
}

const std::vector<std::string>& Graph::joint_names() const { return data_->joint_names; }
const std::vector<int>& Graph::joint_parents() const { return data_->loaded->graph->rig.parents; }
const std::vector<std::string>& Graph::curve_names() const { return data_->curve_names; }
const Messages& Graph::warnings() const { return data_->warnings; }

RunOptions& RunOptions::timeline(const std::filesystem::path& file) {
  edit(data_).request.timeline = file;
  return *this;
}

RunOptions& RunOptions::fps(double frames, double seconds) {
  edit(data_).request.fps = rate_of("RunOptions::fps", frames, seconds);
  return *this;
}

RunOptions& RunOptions::tick_rate(double ticks, double seconds) {
  edit(data_).request.tick_rate = rate_of("RunOptions::tick_rate", ticks, seconds);
  return *this;
}

RunOptions& RunOptions::duration(double seconds) {
  edit(data_).request.duration = argument_of("RunOptions::duration", seconds);
  return *this;
}

RunOptions& RunOptions::set(const std::string& input, double value) {
  edit(data_).request.set.push_back({argument_of("RunOptions::set", input), argument_of("RunOptions::set", value)});
  return *this;
}

RunOptions& RunOptions::set(const std::string& input, double x, double y, double z) {
  edit(data_).request.set.push_back({argument_of("RunOptions::set", input), triple_of("RunOptions::set", x, y, z)});
  return *this;
}

RunOptions& RunOptions::in_place(bool on) {
  edit(data_).carry = on ? Carry::nothing : Carry::root_motion;
  return *this;
}

RunOptions& RunOptions::threads(int count) {
  edit(data_).threads = argument_of("RunOptions::threads", count);
  return *this;
}

Run::Run(const Graph& graph, const RunOptions& options) {
  data_ = as_library_call([&] {
    const RunOptions::Data how = copy_of(options.data_);
    const int threads = how.threads.is_null() ? 0 : how.threads.integer(0, 1024);
    Data data{Scenario(graph.data_->loaded, how.request), how.carry, threads};
    data.warnings = rendered(data.scenario.warnings);
    return std::make_shared<const Data>(std::move(data));
  });
}

std::int64_t Run::frame_count() const { return data_->scenario.schedule.frames(); }
const Messages& Run::warnings() const { return data_->warnings; }

void Run::for_each_frame(const std::function<void(const Frame&)>& visit) const {
  const FloatMode mode;
  as_library_call([&] {
    posebake::Run run = data_->run();
    run.parallel = false;
    Frame::Data shown;
    VisitingSink sink([&](const posebake::Frame& frame) {
      shown.index = frame.index;
      shown.time = frame.time;
      shown.show_pose(run.graph.rig.layout, frame.pose);
      shown.show_events(frame.events);
      try {
        const FloatMode callers(mode.outer());
        visit(Frame(&shown));
      } catch (const std::exception&) {
        throw ThrownByCaller{std::current_exception()};
      }
    });
    bake(run, sink);
  });
}

std::string Run::hash() const {
  return on_own_threads(data_->threads, [&] {
    DigestSink sink;
    bake(data_->run(), sink);
    return digest_text(sink.digest());
  });
}

Messages Run::write(const std::filesystem::path& file, Mesh mesh) const {
  return on_own_threads(data_->threads, [&] {
    const auto format = static_cast<Format>(format_by_extension(file, format_names, "end its name with"));
    Paths inputs = data_->scenario.files;
    Warnings warnings;
    std::optional<Model> model;
    if (mesh == Mesh::keep && holds_meshes(format)) {
      model = data_->scenario.loaded->skeleton->model(warnings, inputs);
    }
    RunFiles files;
    files.add_inputs(inputs);
    survey_scenes(files, data_->scenario.loaded->named_files, {});
    const Output output{.path = file, .format = format_names[static_cast<size_t>(format)]};
    const std::vector<Output> companions = companions_of(format, output);
    OutputFile out(files, output);
    const ExportOptions options{.source = data_->scenario.loaded->skeleton->notes};
    const ExportReport report = bake_into(out, format, data_->run(), model ? &*model : nullptr, options);
    out.finish();
    write_companions(files, companions, report);
    out.commit();
    warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
    return rendered(warnings);
  });
}

}  // namespace posebake::v1
