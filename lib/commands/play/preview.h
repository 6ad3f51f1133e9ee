#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>

#include "commands/play/file_watch.h"
#include "project/scenario.h"

namespace posebake::play {

struct PreviewSetup {
  std::filesystem::path graph;
  GraphChanges changes;  // but for the constants, which come from the request's `set`
  ScenarioRequest request;
  Paths search_paths;
  ImportOptions import_options;
  const Kernels* kernels = &available_kernels().front();
  bool with_mesh = true;
  std::string bake_options;  // of the command line, that a bake of a recording needs too
  std::function<void(const Diagnostic&, const char* label)> tell = [](const Diagnostic&, const char*) {};
};

// One load and run that went well.
struct GoodRun {
  int64_t version;
  std::shared_ptr<const LoadedGraph> loaded;
  FrameRate tick_rate;
  Constants overridden;     // by --set or by the page
  std::string description;  // JSON
  std::string payload;
  std::shared_ptr<const std::string> model;  // a message
  std::string model_digest;
};

struct PreviewState {
  int64_t version = 0;  // counts failures too
  std::shared_ptr<const GoodRun> run;
  std::string error;  // of a later load than that
};

// The run of a graph and a timeline as they are on the disk. One thread calls `update`, and any may call the rest.
class Preview {
 public:
  // Throws an Error if the first run fails, as there is then nothing to show.
  explicit Preview(PreviewSetup setup);

  // Waits a moment, and runs again if a file was saved or a constant was set.
  void update();

  // A map of them, until the next time that a file is saved.
  void set_constants(const Value& constants);

  // Waits until its version is not that one, for a while at most.
  PreviewState state_after(int64_t version) const;
  PreviewState state() const { return state_after(-1); }

  // Ends all waiting.
  void close();

  const PreviewSetup& setup() const { return setup_; }

 private:
  using Clock = std::chrono::steady_clock;

  std::shared_ptr<const GoodRun> run_anew();
  void describe_model(GoodRun& run, Paths& files, Warnings& warnings);
  void fail(const Diagnostic& error, Clock::time_point start);
  void tell_news(const Warnings& warnings);
  void publish(std::shared_ptr<const GoodRun> run, std::string error);

  const PreviewSetup setup_;
  std::optional<Importing> importing_;
  FileWatch watch_;
  Value constants_;
  Paths model_files_;
  std::set<std::string> told_;
  Clock::duration pause_{};
  Clock::time_point next_retry_ = Clock::time_point::max();

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  PreviewState state_;
  std::optional<Value> new_constants_;
  bool closed_ = false;
};

}  // namespace posebake::play
