// posebake._core: the public header, as the package's Python needs it. posebake/_core.pyi describes it.
// Arrays cross as plain buffers, so one build works with every version of NumPy.
#include <posebake/posebake.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <map>
#include <mutex>
#include <optional>
#include <tuple>
#include <variant>

#include "threads.h"

namespace {

namespace py = pybind11;
using namespace posebake;
using namespace posebake_python;
using namespace py::literals;
using Path = std::filesystem::path;
using WithoutGil = py::call_guard<Unlocked>;

static_assert(sizeof(Transform) == 10 * sizeof(float), "a pose is an array of 10 floats a joint");

// As bytes, since a file's name and its echoed line need not be UTF-8.
py::tuple parts_of(const Diagnosis& d) {
  return py::make_tuple(py::bytes(d.text()), d.code(), py::bytes(d.file()), d.line(), d.column(), py::bytes(d.cause()),
                        py::bytes(d.remedy()));
}

py::list parts_of_each(const Diagnoses& diagnoses) {
  py::list all;
  for (const Diagnosis& diagnosis : diagnoses) all.append(parts_of(diagnosis));
  return all;
}

template <class Item>
py::bytearray bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

// A contiguous buffer, which cannot be resized or freed while this lives.
template <class Item>
class Items {
 public:
  Items(const py::buffer& buffer, int access) {
    if (PyObject_GetBuffer(buffer.ptr(), &view_, access | PyBUF_C_CONTIGUOUS) != 0) throw py::error_already_set();
  }
  ~Items() { PyBuffer_Release(&view_); }
  Items(const Items&) = delete;
  Items& operator=(const Items&) = delete;

  size_t size() const { return static_cast<size_t>(view_.len) / sizeof(Item); }
  Item* data() const { return static_cast<Item*>(view_.buf); }

 private:
  Py_buffer view_{};
};

template <class Item>
std::vector<Item> copy_of(const py::buffer& buffer) {
  const Items<Item> items(buffer, PyBUF_SIMPLE);
  return {items.data(), items.data() + items.size()};
}

using EventWords = std::tuple<std::string_view, std::string_view, std::string_view>;

EventWords words_of(const Event& event) { return {event.type(), event.node(), event.name()}; }

py::tuple record(const Run& run, const Graph& graph, bool in_model_space, const std::vector<int>& joints,
                 const py::buffer& poses, const py::buffer& curves) {
  const Items<Transform> transforms(poses, PyBUF_WRITABLE);
  const Items<float> numbers(curves, PyBUF_WRITABLE);
  const auto frames = static_cast<size_t>(run.frame_count());
  if (transforms.size() != frames * joints.size() || numbers.size() != frames * graph.curve_names().size())
    throw py::value_error("the buffers do not fit the run");
  // A long run has many events of few kinds: each is its frame and the index of its words.
  std::vector<std::int64_t> events;
  std::map<EventWords, std::int64_t> indices;
  std::vector<EventWords> kinds;
  const auto add_event = [&](std::int64_t frame, const Event& event) {
    const auto [kind, is_new] = indices.emplace(words_of(event), kinds.size());
    if (is_new) kinds.push_back(kind->first);
    events.insert(events.end(), {frame, kind->second});
  };
  interruptibly(run, [&](const Run& polling) {
    polling.record(in_model_space ? PoseSpace::model : PoseSpace::local, joints, transforms.data(), numbers.data(),
                   add_event);
  });
  return py::make_tuple(bytes_of(events), kinds);
}

// A Player that threads may share. Its lock is taken only without the GIL, so neither waits for the other.
class SharedPlayer {
 public:
  // An input's numbers, or a request's option.
  using Settings = std::vector<std::pair<std::string, std::variant<std::string, std::vector<double>>>>;

  explicit SharedPlayer(const Player& player) : player_(std::make_unique<Player>(player)) {}

  std::unique_ptr<SharedPlayer> copy() {
    const std::lock_guard lock(mutex_);
    return std::make_unique<SharedPlayer>(*player_);
  }

  py::tuple step(const Settings& settings) {
    std::int64_t index = 0;
    double time = 0;
    std::vector<Transform> pose;
    std::vector<float> curves;
    std::vector<EventWords> events;
    {
      const Unlocked unlocked;
      const std::lock_guard lock(mutex_);
      set_all(settings);
      const Frame& frame = player_->step();
      index = frame.index();
      time = frame.time();
      pose = frame.pose();
      curves = frame.curves();
      events.reserve(frame.events().size());
      for (const Event& event : frame.events()) events.push_back(words_of(event));
    }
    return py::make_tuple(index, time, bytes_of(pose), bytes_of(curves), events);
  }

  // Of a copy, so that it outlasts the next step.
  std::unique_ptr<Player> reported() {
    const std::lock_guard lock(mutex_);
    player_->report();
    return std::make_unique<Player>(*player_);
  }

 private:
  // All or none: a trigger must not stay set because the value after it was refused.
  void set_all(const Settings& settings) {
    std::unique_ptr<Player> trial = settings.size() > 1 ? std::make_unique<Player>(*player_) : nullptr;
    Player& player = trial ? *trial : *player_;
    for (const auto& [name, value] : settings) {
      const auto* numbers = std::get_if<std::vector<double>>(&value);
      if (numbers == nullptr) {
        player.request(name, std::get<std::string>(value));
      } else if (numbers->size() == 3) {
        player.set(name, (*numbers)[0], (*numbers)[1], (*numbers)[2]);
      } else {
        player.set(name, numbers->at(0));
      }
    }
    if (trial) player_ = std::move(trial);
  }

  std::mutex mutex_;
  std::unique_ptr<Player> player_;
};

Graph load(const Path& file, const std::optional<std::string>& text, const std::vector<Path>& search_paths,
           const std::optional<std::string>& output, const std::optional<Path>& skeleton) {
  const Unlocked unlocked;
  LoadOptions options;
  for (const Path& folder : search_paths) options.search_path(folder);
  if (output) options.output(*output);
  if (skeleton) options.skeleton(*skeleton);
  return text ? Graph::from_text(*text, file, options) : Graph(file, options);
}

void bind_graph(py::module_& module) {
  py::class_<Graph>(module, "Graph")
      .def(py::init(&load), "file"_a, "text"_a, "search_paths"_a, "output"_a, "skeleton"_a)
      .def("joint_names", &Graph::joint_names)
      .def("joint_parents", &Graph::joint_parents)
      .def("curve_names", &Graph::curve_names)
      .def("input_names", &Graph::input_names)
      .def("warnings", [](const Graph& graph) { return parts_of_each(graph.diagnoses()); })
      .def(
          "input",
          [](const Graph& graph, const std::string& name) {
            const GraphInput input = graph.input(name);
            return py::make_tuple(input.name(), input.type(), input.parts(), input.options());
          },
          "name"_a)
      .def("rest_pose", [](const Graph& graph) { return bytes_of(graph.rest_pose()); })
      .def("bind_pose",
           [](const Graph& graph) {
             std::optional<Unlocked> unlocked(std::in_place);
             const std::vector<Transform> pose = graph.bind_pose();
             unlocked.reset();
             return bytes_of(pose);
           })
      .def(
          "in_model_space",
          [](const Graph& graph, const py::buffer& pose) {
            return bytes_of(graph.in_model_space(copy_of<Transform>(pose)));
          },
          "pose"_a);
}

void bind_run(py::module_& module) {
  constexpr auto itself = py::return_value_policy::reference;
  py::class_<RunOptions>(module, "RunOptions")
      .def(py::init<>())
      .def("timeline", &RunOptions::timeline, "file"_a, itself)
      .def("fps", &RunOptions::fps, "frames"_a, "seconds"_a, itself)
      .def("tick_rate", &RunOptions::tick_rate, "ticks"_a, "seconds"_a, itself)
      .def("duration", &RunOptions::duration, "seconds"_a, itself)
      .def("in_place", &RunOptions::in_place, "on"_a, itself)
      .def("threads", &RunOptions::threads, "count"_a, itself)
      .def(
          "keys",
          [](RunOptions& options, const std::string& input, const py::buffer& times, const py::buffer& values,
             const std::string& interpolation) {
            options.keys(input, copy_of<double>(times), copy_of<double>(values), interpolation);
          },
          "input"_a, "times"_a, "values"_a, "interpolation"_a)
      .def(
          "per_frame",
          [](RunOptions& options, const std::string& input, const py::buffer& values) {
            options.per_frame(input, copy_of<double>(values));
          },
          "input"_a, "values"_a);

  py::class_<Run>(module, "Run")
      .def(py::init([](const Graph& graph, const RunOptions& options) {
             const Unlocked unlocked;
             return Run(graph, options);
           }),
           "graph"_a, "options"_a)
      .def("frame_count", &Run::frame_count)
      .def("frame_rate", &Run::frame_rate)
      .def("warnings", [](const Run& run) { return parts_of_each(run.diagnoses()); })
      .def("record", &record, "graph"_a, "in_model_space"_a, "joints"_a, "poses"_a, "curves"_a)
      .def("hash",
           [](const Run& run) {
             std::string hash;
             interruptibly(run, [&](const Run& polling) { hash = polling.hash(); });
             return hash;
           })
      .def(
          "write",
          [](const Run& run, const Path& file, bool mesh) {
            Diagnoses warnings;
            interruptibly(run, [&](const Run& polling) {
              warnings = polling.write_diagnosed(file, mesh ? Mesh::keep : Mesh::leave_out);
            });
            return parts_of_each(warnings);
          },
          "file"_a, "mesh"_a);
}

void bind_player(py::module_& module) {
  // A Player that Python cannot step, so it needs no lock.
  py::class_<Player>(module, "Report")
      .def(
          "value", [](const Player& at, const std::string& name) { return at.report().value(name); }, "name"_a)
      .def(
          "state", [](const Player& at, const std::string& node) { return at.report().state(node); }, "node"_a)
      .def(
          "weight",
          [](const Player& at, const std::string& node, const std::optional<std::string>& part) {
            return part ? at.report().weight(node, *part) : at.report().weight(node);
          },
          "node"_a, "part"_a);

  py::class_<SharedPlayer>(module, "Player")
      .def(py::init([](const Graph& graph, double ticks, double seconds, bool in_place) {
             return std::make_unique<SharedPlayer>(
                 Player(graph, PlayerOptions().tick_rate(ticks, seconds).in_place(in_place)));
           }),
           "graph"_a, "ticks"_a, "seconds"_a, "in_place"_a)
      .def("copy", &SharedPlayer::copy, WithoutGil())
      .def("step", &SharedPlayer::step, "settings"_a)
      .def("report", &SharedPlayer::reported, WithoutGil());
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  // Never freed, since the translator below may outlive the module.
  static PyObject* const failure = PyErr_NewException("posebake._core.Failure", nullptr, nullptr);
  module.attr("Failure") = py::handle(failure);
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 asks for this signature
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const DiagnosedError& error) {
      PyErr_SetObject(failure, py::make_tuple(parts_of(error.diagnosis()), error.exit_status()).ptr());
    }
  });
  py::module_::import("atexit").attr("register")(py::cpp_function(&stop_all_work));
  module.def("version", &version);
  bind_graph(module);
  bind_run(module);
  bind_player(module);
}
