#pragma once

#include <fmt/core.h>
#include <tbb/task_arena.h>

#include "api/keys.h"
#include "bake/digest.h"
#include "base/text.h"
#include "formats/bake_file.h"
#include "math/float_mode.h"
#include "platform/machine.h"
#include "platform/output_path.h"
#include "project/input_survey.h"
#include "project/scenario.h"
#include "rig/model_pose.h"
#include "run/player.h"
#include "text/yaml.h"
#include "timeline/load.h"
// Last of all headers, because it brings its names into the namespace of those above. Below, `Graph` is the public
// class and `posebake::Graph` the library's own.
#include "posebake/posebake.h"

// What the public classes' sources share.
namespace posebake::v1 {

// Warnings in both of their public forms.
struct PublicWarnings {
  explicit PublicWarnings(const Warnings& warnings = {});

  Messages messages;
  Diagnoses diagnoses;
};

struct Graph::Data {
  explicit Data(LoadedGraph graph);

  std::shared_ptr<const LoadedGraph> loaded;
  std::vector<std::string> joint_names;
  std::vector<std::string> curve_names;
  std::vector<std::string> input_names;
  PublicWarnings warnings;
};

template <size_t size>
std::array<float, size> channel_at(const float* x) {
  std::array<float, size> channel;
  for (size_t i = 0; i < size; ++i) channel[i] = x[i * lanes];
  return channel;
}

// Where one joint lies among a pose's floats.
struct JointChannels {
  JointChannels(const PoseLayout& layout, int joint)
      : translation(layout.translation(joint)), rotation(layout.rotation(joint)), scale(layout.scale(joint)) {}

  Transform read(const float* rows) const {
    return {channel_at<3>(rows + translation), channel_at<4>(rows + rotation), channel_at<3>(rows + scale)};
  }

  int translation, rotation, scale;
};

struct Frame::Data {
  int64_t index = -1;
  double time = 0;
  std::vector<Transform> pose;
  std::vector<float> curves;
  std::vector<Event> events;

  void show_pose(const PoseLayout& layout, const float* rows);
  void show_events(const std::vector<posebake::Event>& fired);
};

// Carries the caller's own exception past `as_library_call`.
struct ThrownByCaller {
  std::exception_ptr exception;
};

template <class Work>
void as_callback(const Work& work) {
  try {
    work();
  } catch (const std::exception&) {
    throw ThrownByCaller{std::current_exception()};
  }
}

[[noreturn]] void throw_public(const posebake::Error& error);

// Every way into the library that computes goes through here.
template <class Work>
auto as_library_call(const Work& work) {
  const FloatMode default_mode;
  try {
    return work();
  } catch (const ThrownByCaller& thrown) {
    std::rethrow_exception(thrown.exception);
  } catch (const posebake::Error& error) {
    throw_public(error);
  } catch (const std::bad_alloc&) {
    throw_public({{}, "out of memory", "write csv, which is streamed, or a shorter run", Fault::system});
  } catch (const std::exception& error) {
    throw_public({{}, error.what(), {}, Fault::system});
  }
}

// An arena of our own, where the program sets a limit for the whole process: that would bind the caller's TBB work too.
// Its threads also take the floating-point mode of the one that made it.
template <class Work>
auto on_own_threads(int threads, const Work& work) {
  // Asked for more than there are, TBB prints a warning.
  const int most = tbb::this_task_arena::max_concurrency();
  return as_library_call([&] { return tbb::task_arena(threads == 0 ? most : std::min(threads, most)).execute(work); });
}

// Options that nothing was set on hold no data.
template <class Data>
Data copy_of(const std::shared_ptr<const Data>& data) {
  return data ? *data : Data();
}

// Copies of an options object share their data, so a change goes to a new one.
template <class Data>
Data& edit(std::shared_ptr<const Data>& data) {
  const auto copy = std::make_shared<Data>(copy_of(data));
  data = copy;
  return *copy;
}

// An error about the value names the setter, as the program's names the option.
template <class Printable>
Value argument_of(const char* setter, const Printable& value) {
  return Value::scalar(fmt::format("{}", value), Place::of_file(setter));
}

inline Value rate_of(const char* setter, double count, double seconds) {
  return seconds == 1 ? argument_of(setter, count) : argument_of(setter, fmt::format("{}/{}", count, seconds));
}

inline Value triple_of(const char* setter, double x, double y, double z) {
  return Value::list({argument_of(setter, x), argument_of(setter, y), argument_of(setter, z)}, Place::of_file(setter));
}

}  // namespace posebake::v1
