#include "platform/signals.h"

#include <atomic>
#include <cstdlib>
#include <exception>
#include <thread>

#include "base/error.h"
#include "base/path_text.h"
#include "base/text.h"
#include "platform/last_words.h"
#include "platform/machine.h"
#include "platform/temporary_file.h"

namespace posebake {
namespace {

thread_local const std::string* crash_line = nullptr;

bool say_last_words(std::string_view text) { return !write_to_descriptor(2, text); }

// TBB's threads start one another, and what they throw when they cannot reaches no `catch` of ours.
[[noreturn]] void on_terminate() {
  try {
    if (std::current_exception()) std::rethrow_exception(std::current_exception());
  } catch (const std::exception& error) {
    if (is_out_of_resources(error)) {
      static std::atomic_flag ending;
      while (ending.test_and_set()) std::this_thread::sleep_for(std::chrono::hours(1));
      TemporaryFile::remove_all();
      say_last_words(out_of_resources_text);
      std::_Exit(static_cast<int>(Fault::system));
    }
    say_last_words(error.what());
    say_last_words("\n");
  } catch (...) {
    say_last_words("an unknown exception\n");
  }
  std::abort();
}

}  // namespace

void on_crash() {
  TemporaryFile::remove_all();
  if (crash_line != nullptr) std::_Exit(static_cast<int>(say_last_words(*crash_line) ? Fault::input : Fault::system));
}

void handle_fatal_signals() {
  catch_fatal_events();
  std::set_terminate(on_terminate);
}

CrashNote::CrashNote(const std::filesystem::path& file)
    : line_(printable(path_text(file)) + ": error: Assimp crashed on this file; export it again, as FBX 7 or glTF\n"),
      outer_(crash_line) {
  reserve_stack_for_handler();
  crash_line = &line_;
}

CrashNote::~CrashNote() { crash_line = outer_; }

}  // namespace posebake
