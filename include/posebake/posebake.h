#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#if defined(_WIN32) && defined(posebake_api_EXPORTS)
#define POSEBAKE_API __declspec(dllexport)
#elif defined(_WIN32)
#define POSEBAKE_API __declspec(dllimport)
#elif defined(__GNUC__)
#define POSEBAKE_API __attribute__((visibility("default")))
#else
#define POSEBAKE_API
#endif

// The whole public interface; it needs C++17. Metres, seconds and degrees; right-handed, +Y up.
// Each class keeps its data behind a pointer, so that a later version can add to it without breaking a compiled caller.
namespace posebake {
namespace v1 {

// Of the library that was loaded, such as "1.0.0".
POSEBAKE_API const char* version() noexcept;

// All that the library throws. what() is the message as the program prints it: file, line, cause and remedy.
class POSEBAKE_API Error : public std::runtime_error {
 public:
  Error(const std::string& message, int exit_status);

  // What the program would exit with: 2 for bad input, 3 if the system failed.
  int exit_status() const noexcept;

 private:
  int exit_status_;
};

// Each is worded as the program prints it. The library itself prints nothing.
using Messages = std::vector<std::string>;

// An error or a warning, in its parts.
class POSEBAKE_API Diagnosis {
 public:
  const std::string& text() const;  // all of it, as the program prints it
  std::string_view code() const;    // such as "unbound-channel"; "bad-input" or "system-fault" for most errors
  std::string_view file() const;    // or the call, such as "RunOptions::fps"; may be empty
  int line() const;                 // from 1; 0 if there is none
  int column() const;               // in bytes, likewise
  const std::string& cause() const;
  const std::string& remedy() const;  // may be empty

  struct Data;  // only the library can make one
  explicit Diagnosis(std::shared_ptr<const Data> data);

 private:
  std::shared_ptr<const Data> data_;
};

using Diagnoses = std::vector<Diagnosis>;

// Each Error that the library throws is one of these.
class POSEBAKE_API DiagnosedError : public Error {
 public:
  DiagnosedError(const Diagnosis& diagnosis, int exit_status);
  const Diagnosis& diagnosis() const noexcept;

 private:
  Diagnosis diagnosis_;
};

// A joint relative to its parent: scales, then rotates, then translates.
struct Transform {
  std::array<float, 3> translation;
  std::array<float, 4> rotation;  // x, y, z, w
  std::array<float, 3> scale;
};

// What a Transform is relative to: its joint's parent, or the character's origin.
enum class PoseSpace { local, model };

// One of a graph's inputs, or one number of it.
class POSEBAKE_API GraphInput {
 public:
  const std::string& name() const;                  // of the whole input, as the graph spells it
  std::string_view type() const;                    // as the graph declares it: "float", "trigger", "rotator", ...
  const std::vector<std::string>& parts() const;    // those that are meant, such as pitch, yaw and roll; or none
  const std::vector<std::string>& options() const;  // of a request

 private:
  friend class Graph;
  struct Data;
  explicit GraphInput(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

class POSEBAKE_API LoadOptions {
 public:
  LoadOptions& search_path(const std::filesystem::path& folder);  // adds a folder to look for a graph's files in
  LoadOptions& output(const std::string& pose);                   // runs this node or clip alone
  LoadOptions& skeleton(const std::filesystem::path& file);       // the character, in place of the graph's

 private:
  friend class Graph;
  struct Data;
  std::shared_ptr<const Data> data_;
};

// A graph with its skeleton and clips. It never changes: copies are cheap, and threads may share one.
class POSEBAKE_API Graph {
 public:
  explicit Graph(const std::filesystem::path& file, const LoadOptions& options = {});

  // From YAML or JSON in memory, as if it were in that file, which need not exist: paths start from its folder.
  static Graph from_text(const std::string& text, const std::filesystem::path& file, const LoadOptions& options = {});

  // A parent comes before its children. A joint with none has parent -1.
  const std::vector<std::string>& joint_names() const;
  const std::vector<int>& joint_parents() const;

  // Morph weights and other numbers that are animated beside the joints.
  const std::vector<std::string>& curve_names() const;
  const Messages& warnings() const;
  const Diagnoses& diagnoses() const;  // the same warnings

  const std::vector<std::string>& input_names() const;
  GraphInput input(const std::string& name) const;  // or a part such as "aim.yaw", as a timeline names it

  // Each has a Transform for every joint.
  std::vector<Transform> rest_pose() const;
  std::vector<Transform> bind_pose() const;  // in which the mesh was skinned, so it reads that; else the rest pose
  std::vector<Transform> in_model_space(const std::vector<Transform>& pose) const;

 private:
  friend class Player;
  friend class Run;
  struct Data;
  explicit Graph(std::shared_ptr<const Data> data);
  std::shared_ptr<const Data> data_;
};

// Values are checked when a Run is made. Each overrides what the timeline says.
class POSEBAKE_API RunOptions {
 public:
  RunOptions& timeline(const std::filesystem::path& file);  // YAML or CSV
  RunOptions& fps(double frames, double seconds = 1);       // fps(60), or fps(30000, 1001)
  RunOptions& tick_rate(double ticks, double seconds = 1);  // how often the graph advances
  RunOptions& duration(double seconds);                     // with neither this nor a timeline, a run is one frame
  RunOptions& set(const std::string& input, double value);  // holds a number, a bool, or a part such as "aim.yaw"
  RunOptions& set(const std::string& input, double x, double y, double z);  // a vector, or pitch, yaw and roll
  RunOptions& in_place(bool on = true);                                     // leaves the root motion out of the pose
  RunOptions& threads(int count);  // for hash, write and record; 0, the default, is one for each core

  // An input over time, in place of what the timeline or `set` has for it. A key has a number for each of the input's
  // parts. A trigger fires where it is 1. A request is its option's index, or its number, and -1 where there is none.
  RunOptions& keys(const std::string& input, std::vector<double> times, std::vector<double> values,
                   const std::string& interpolation = "linear");

  // The same with a key on each frame. A run with no duration gets that many frames, and any other must have them.
  RunOptions& per_frame(const std::string& input, std::vector<double> values);

 private:
  friend class Run;
  struct Data;
  std::shared_ptr<const Data> data_;
};

// Valid as long as its Frame. The text that it returns lasts as long as the Graph, or a Run or a Player of it.
class POSEBAKE_API Event {
 public:
  std::string_view type() const;  // as in a trace: "state_start", "transition", "notify", ...
  std::string_view node() const;
  std::string_view name() const;  // of the state, notify, montage or section

 private:
  friend class Frame;
  explicit Event(const void* event) : event_(event) {}
  const void* event_;
};

// Valid during the call that it is passed to, or until its Player's next step.
class POSEBAKE_API Frame {
 public:
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  std::int64_t index() const;
  double time() const;
  const std::vector<Transform>& pose() const;  // in the order of Graph::joint_names
  const std::vector<float>& curves() const;    // in the order of Graph::curve_names
  const std::vector<Event>& events() const;    // since the frame before

 private:
  friend class Player;
  friend class Run;
  struct Data;
  explicit Frame(const Data* data) : data_(data) {}
  const Data* data_;
};

enum class Mesh { keep, leave_out };

// A graph with its inputs over time. It never changes: each call below plays it from the start, with the same result.
class POSEBAKE_API Run {
 public:
  explicit Run(const Graph& graph, const RunOptions& options = {});

  std::int64_t frame_count() const;
  std::array<double, 2> frame_rate() const;  // frames and seconds, as in RunOptions::fps
  const Messages& warnings() const;          // about the timeline
  const Diagnoses& diagnoses() const;        // the same warnings

  // In order, on the calling thread. An exception from `visit` ends the run, and reaches the caller unchanged.
  void for_each_frame(const std::function<void(const Frame&)>& visit) const;

  // What `posebake bake --hash` prints, without the newline.
  std::string hash() const;

  // The extension picks glb, gltf, fbx, bvh or csv. On failure an old file stays. Returns warnings about the export.
  Messages write(const std::filesystem::path& file, Mesh mesh = Mesh::keep) const;
  Diagnoses write_diagnosed(const std::filesystem::path& file, Mesh mesh = Mesh::keep) const;  // the same

  // Fills the caller's memory, on all threads. For each frame, `poses` has room for the `joints`, which are indices
  // into Graph::joint_names, and `curves` for all curves. `on_event` is called in order, on any one thread at a time.
  void record(PoseSpace space, const std::vector<int>& joints, Transform* poses, float* curves,
              const std::function<void(std::int64_t frame, const Event&)>& on_event = {}) const;

  // The same run, which calls `poll` often as it plays or writes, on any one thread at a time. An exception from `poll`
  // ends that work, and reaches the caller unchanged.
  Run polling(std::function<void()> poll) const;

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

// What the graph did on a Player's last step, under the names that a trace shows. Valid until its next step. A name
// that the graph lacks is an Error.
class POSEBAKE_API Report {
 public:
  Report(const Report&) = delete;
  Report& operator=(const Report&) = delete;

  double value(const std::string& name) const;   // an input, a variable, or a part such as "aim.yaw"; a bool is 0 or 1
  double weight(const std::string& node) const;  // in the output; 0 if it did not run
  double weight(const std::string& node, const std::string& part) const;  // of a state, a sample, a layer or a montage
  std::string_view state(const std::string& node) const;  // its current state or playing montage; empty if it has none

 private:
  friend class Player;
  struct Data;
  explicit Report(const Data* data) : data_(data) {}
  const Data* data_;
};

// Values are checked when a Player is made.
class POSEBAKE_API PlayerOptions {
 public:
  PlayerOptions& tick_rate(double ticks, double seconds = 1);  // steps in a second; 30 by default
  PlayerOptions& in_place(bool on = true);                     // leaves the root motion out of the pose

 private:
  friend class Player;
  struct Data;
  std::shared_ptr<const Data> data_;
};

// Plays a graph one tick at a time, with inputs that the caller sets. A copy carries on from the same state, on its
// own. One thread may use a Player at a time.
class POSEBAKE_API Player {
 public:
  explicit Player(const Graph& graph, const PlayerOptions& options = {});
  Player(const Player& other);
  Player& operator=(const Player& other);
  ~Player();

  // From the next step on. A trigger that is set fires on that step alone.
  Player& set(const std::string& input, double value);                  // a number, a bool, or a part such as "aim.yaw"
  Player& set(const std::string& input, double x, double y, double z);  // a vector, or pitch, yaw and roll

  // Asks for one of a request's options, such as a state to travel to, on the next step alone.
  Player& request(const std::string& input, const std::string& option);

  // The first step is frame 0. After one that throws, the Player is spent: go on from a copy.
  const Frame& step();

  // About the last step; an Error before the first.
  const Frame& frame() const;
  const Report& report() const;

 private:
  struct Data;
  std::unique_ptr<Data> data_;
};

}  // namespace v1

// Not an inline namespace, since the library's hidden classes use some of the same names.
using namespace v1;

}  // namespace posebake
