#include "api/internals.h"

namespace posebake::v1 {

struct RunOptions::Data {
  ScenarioRequest request;
  std::vector<std::shared_ptr<const InputKeys>> keys;
  Carry carry = Carry::root_motion;
  Value threads;
};

struct Run::Data {
  std::shared_ptr<const Scenario> scenario;
  Carry carry;
  int threads;
  PublicWarnings warnings;
  std::function<void()> callers_poll = {};

  void poll() const {
    if (callers_poll) as_callback(callers_poll);
  }

  posebake::Run run() const {
    posebake::Run run = scenario->run();
    run.carry = carry;
    if (callers_poll) run.progress = [this](int64_t /*done*/, int64_t /*of*/) { poll(); };
    return run;
  }

  // Most formats are written after the last frame is played, so the writing polls too.
  void write_polling(OutputFile& out, std::string_view bytes) const {
    constexpr size_t piece = size_t{4} << 20;
    for (size_t start = 0; start < bytes.size(); start += piece) {
      poll();
      out.write(bytes.substr(start, piece));
    }
  }

  Warnings write(const std::filesystem::path& file, Mesh mesh) const {
    const auto format = static_cast<Format>(format_by_extension(file, format_names, "end its name with"));
    Paths inputs = scenario->files;
    Warnings found;
    std::optional<Model> model;
    if (mesh == Mesh::keep && holds_meshes(format)) model = scenario->loaded->skeleton->model(found, inputs);
    RunFiles files;
    files.add_inputs(inputs);
    survey_scenes(files, scenario->loaded->named_files, {});
    const Output output{.path = file, .format = format_names[static_cast<size_t>(format)]};
    const std::vector<Output> companions = companions_of(format, output);
    OutputFile out(files, output);
    OutputFile polled(file, [&](std::string_view bytes) { write_polling(out, bytes); });
    const ExportOptions options{.source = scenario->loaded->skeleton->notes};
    const ExportReport report =
        bake_into(callers_poll ? polled : out, format, run(), model ? &*model : nullptr, options);
    out.finish();
    poll();
    write_companions(files, companions, report);
    out.commit();
    found.insert(found.end(), report.warnings.begin(), report.warnings.end());
    return found;
  }
};

namespace {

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

// Each frame has its own part of the caller's memory, so the threads write to it with no copy between.
class ArraySink : public VisitingSink {
 public:
  ArraySink(const posebake::Run& run, const std::vector<int>& joints, Transform* poses, float* curves,
            std::function<void(const posebake::Frame&)> visit)
      : VisitingSink(std::move(visit)),
        layout_(run.graph.rig.layout),
        frames_(run.schedule.frames()),
        poses_(poses),
        curves_(curves) {
    joints_.reserve(joints.size());
    for (const int joint : joints) {
      if (joint < 0 || joint >= layout_.joints) {
        throw posebake::Error(Place::of_file("Run::record"), fmt::format("there is no joint {}", joint),
                              fmt::format("give indices from 0 to {}", layout_.joints - 1));
      }
      joints_.emplace_back(layout_, joint);
    }
  }

  Needs needs() const override { return {.poses = layout_.curves > 0, .signs = !joints_.empty()}; }

  void encode(std::span<const posebake::Frame> frames, std::string& /*out*/) const override {
    map_ahead(frames.front().index, frames.back().index + 1);
    for (const posebake::Frame& frame : frames) {
      Transform* out = poses_ + frame.index * std::ssize(joints_);
      for (const JointChannels& joint : joints_) *out++ = joint.read(frame.pose);
      std::copy_n(frame.pose + layout_.curve(0), layout_.curves, curves_ + frame.index * layout_.curves);
    }
  }

 private:
  // Fresh memory is cleared a huge page at a time. Threads with neighbouring blocks would each clear one for the same
  // address, so the block in which a page starts has a later page mapped before anyone comes to it.
  void map_ahead(int64_t first_frame, int64_t end_frame) const {
    constexpr size_t page = size_t{2} << 20, lead = 2 * page;
    const size_t frame_bytes = joints_.size() * sizeof(Transform), skew = reinterpret_cast<uintptr_t>(poses_) % page;
    const size_t first = (first_frame * frame_bytes + skew + page - 1) / page * page - skew;
    for (size_t at = first; at < end_frame * frame_bytes && at + lead + page <= frames_ * frame_bytes; at += page)
      prefault(reinterpret_cast<char*>(poses_) + at + lead, page);
  }

  const PoseLayout& layout_;
  int64_t frames_;
  std::vector<JointChannels> joints_;
  Transform* poses_;
  float* curves_;
};

}  // namespace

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

RunOptions& RunOptions::keys(const std::string& input, std::vector<double> times, std::vector<double> values,
                             const std::string& interpolation) {
  InputKeys given{argument_of("RunOptions::keys", input), std::move(values), std::move(times),
                  argument_of("RunOptions::keys", interpolation)};
  edit(data_).keys.push_back(std::make_shared<const InputKeys>(std::move(given)));
  return *this;
}

RunOptions& RunOptions::per_frame(const std::string& input, std::vector<double> values) {
  InputKeys given{argument_of("RunOptions::per_frame", input), std::move(values)};
  edit(data_).keys.push_back(std::make_shared<const InputKeys>(std::move(given)));
  return *this;
}

Run::Run(const Graph& graph, const RunOptions& options) {
  data_ = as_library_call([&] {
    const RunOptions::Data how = copy_of(options.data_);
    const int threads = how.threads.is_null() ? 0 : how.threads.integer(0, 1024);
    const auto scenario = std::make_shared<Scenario>(graph.data_->loaded, how.request);
    add_input_keys(*scenario, how.keys);
    return std::make_shared<const Data>(Data{scenario, how.carry, threads, PublicWarnings(scenario->warnings)});
  });
}

std::int64_t Run::frame_count() const { return data_->scenario->schedule.frames(); }
const Messages& Run::warnings() const { return data_->warnings.messages; }
const Diagnoses& Run::diagnoses() const { return data_->warnings.diagnoses; }

std::array<double, 2> Run::frame_rate() const {
  const FrameRate& rate = data_->scenario->schedule.frame_rate;
  return {rate.frames, rate.seconds};
}

Run Run::polling(std::function<void()> poll) const {
  Data data = *data_;
  data.callers_poll = std::move(poll);
  Run copy = *this;
  copy.data_ = std::make_shared<const Data>(std::move(data));
  return copy;
}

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
      const FloatMode callers(mode.outer());
      as_callback([&] { visit(Frame(&shown)); });
    });
    bake(run, sink);
  });
}

void Run::record(PoseSpace space, const std::vector<int>& joints, Transform* poses, float* curves,
                 const std::function<void(std::int64_t, const Event&)>& on_event) const {
  on_own_threads(data_->threads, [&] {
    posebake::Run run = data_->run();
    run.in_model_space = space == PoseSpace::model;
    Frame::Data shown;
    ArraySink sink(run, joints, poses, curves, [&](const posebake::Frame& frame) {
      if (!on_event) return;
      shown.show_events(frame.events);
      for (const Event& event : shown.events) as_callback([&] { on_event(frame.index, event); });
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
  return on_own_threads(data_->threads, [&] { return PublicWarnings(data_->write(file, mesh)).messages; });
}

Diagnoses Run::write_diagnosed(const std::filesystem::path& file, Mesh mesh) const {
  return on_own_threads(data_->threads, [&] { return PublicWarnings(data_->write(file, mesh)).diagnoses; });
}

}  // namespace posebake::v1
