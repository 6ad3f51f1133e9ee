#pragma once

#include <mutex>
#include <optional>

#include "commands/play/live_run.h"
#include "commands/play/preview.h"

namespace posebake::play {

// What the page can ask for, whatever carries the question. Safe to use from any thread.
class Answers {
 public:
  // Recordings go into that folder.
  Answers(Preview& preview, std::filesystem::path folder) : preview_(preview), folder_(std::move(folder)) {}

  static std::string html();

  // Of the error for a page whose live run is no longer the server's.
  static constexpr Code controls_taken = "controls-taken";

  // Ends all waiting for an answer.
  void close() { preview_.close(); }

  // `question` is JSON. Returns a message, or nothing for an unknown topic. Throws an Error for a bad question.
  std::optional<std::string> answer(std::string_view topic, const std::string& question);

 private:
  std::string next_run(const Value& asked) const;
  std::string start_live();
  std::string save(const Value& name) const;

  Preview& preview_;
  const std::filesystem::path folder_;

  std::mutex live_mutex_;
  std::unique_ptr<LiveRun> live_;
  Constants live_constants_;
  int live_number_ = 0;
};

}  // namespace posebake::play
