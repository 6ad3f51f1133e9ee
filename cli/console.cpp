#include "console.h"

#include <fmt/core.h>

#include "base/text.h"
#include "platform/system.h"
#include "platform/terminal.h"

namespace posebake::cli {

void print(std::string_view text) { write_standard_output(text); }

void print_message(std::string_view text) { write_standard_error(text); }

void print_diagnostic(const Diagnostic& diagnostic, const char* label) {
  print_message(diagnostic.render(label, stderr_is_terminal() && colour_allowed()));
}

void print_warnings(const Warnings& warnings) {
  for (const Diagnostic& warning : warnings) print_diagnostic(warning, "warning");
}

void print_status(const std::string& line) {
  if (stderr_is_terminal()) print_message(printable(line) + '\n');
}

ProgressBar::ProgressBar(const char* unit)
    : unit_(unit),
      on_terminal_(stderr_is_terminal()),
      next_(std::chrono::steady_clock::now() + std::chrono::milliseconds(400)) {}

ProgressBar::~ProgressBar() {
  if (width_shown_ > 0) print_message('\r' + std::string(width_shown_, ' ') + '\r');
}

void ProgressBar::show(int64_t finished, int64_t of) {
  constexpr int64_t cells = 30;
  if (!on_terminal_ || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  const std::string line = fmt::format("[{:<{}}] {:>3}%  {} of {} {}", std::string(cells * finished / of, '#'), cells,
                                       100 * finished / of, finished, of, unit_);
  width_shown_ = line.size();
  print_message('\r' + line);
}

}  // namespace posebake::cli
