#pragma once

#include <posebake/posebake.h>
#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <thread>

// Working without the GIL, and stopping that work.
namespace posebake_python {

// Releases the GIL while it lives. Python unwinds a daemon thread that asks for it back during the exit, which from a
// destructor such as pybind11's would abort the process. Here that thread waits for the end.
class Unlocked {
 public:
  Unlocked() : state_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;

  ~Unlocked() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

 private:
  PyThreadState* state_;
};

constexpr std::chrono::milliseconds poll_interval(20);
inline std::atomic<int> works_under_way{0}, calls_to_stop{0};

// For Python's exit, so that a daemon thread's work leaves no temporary file and does not outlive the library. The wait
// has a limit, since a forked process counts its parent's work too.
inline void stop_all_work() {
  ++calls_to_stop;
  const Unlocked unlocked;
  for (int polls = 0; polls < 500 && works_under_way > 0; ++polls) std::this_thread::sleep_for(poll_interval);
}

// Python hears of Ctrl-C only on its main thread, and only when asked. So the work goes to another thread, and this one
// asks. It returns only once the work has stopped, and so has removed its temporary file and let go of the buffers.
inline void interruptibly(const posebake::Run& run, const std::function<void(const posebake::Run&)>& work) {
  struct Stopped : std::exception {};
  struct Counted {
    Counted() { ++works_under_way; }
    ~Counted() { --works_under_way; }
  };
  const Counted counted;
  const int earlier_calls = calls_to_stop;
  std::atomic<bool> interrupted{false};
  const posebake::Run polling = run.polling([&] {
    if (interrupted || calls_to_stop != earlier_calls) throw Stopped();
  });
  std::future<void> done = std::async(std::launch::async, [&] { work(polling); });
  const auto is_done = [&] {
    const Unlocked unlocked;
    return done.wait_for(poll_interval) == std::future_status::ready;
  };
  while (!is_done()) {
    if (!interrupted && PyErr_CheckSignals() != 0) interrupted = true;
  }
  if (interrupted) throw pybind11::error_already_set();
  try {
    done.get();
  } catch (const Stopped&) {
    PyErr_SetNone(PyExc_SystemExit);  // which ends a thread in silence
    throw pybind11::error_already_set();
  }
}

}  // namespace posebake_python
