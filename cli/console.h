#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "base/error.h"

namespace posebake::cli {

// A command's result, to standard output. Throws an Error if it cannot be written.
void print(std::string_view text);

// The rest goes to standard error.
void print_message(std::string_view text);
void print_diagnostic(const Diagnostic& diagnostic, const char* label);
void print_warnings(const Warnings& warnings);

// A line for a person at a terminal; in a pipe, success is quiet.
void print_status(const std::string& line);

// Appears on a terminal once the work has taken a noticeable time, and is wiped when it ends.
class ProgressBar {
 public:
  explicit ProgressBar(const char* unit);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  // From one thread at a time.
  void show(int64_t finished, int64_t of);

 private:
  const char* unit_;
  bool on_terminal_;
  size_t width_shown_ = 0;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace posebake::cli
