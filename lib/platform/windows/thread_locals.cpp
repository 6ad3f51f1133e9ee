// MinGW's GCC frees the memory of a std::thread's thread_local objects and then runs their destructors (its bug 80816).
// CMakeLists.txt has the linker send the calls that schedule them here, so that they run first.
#if defined(__MINGW32__) && !defined(__clang__)

#include <pthread.h>

#include <new>

namespace {

struct PendingDestructor {
  void (*destroy)(void*);
  void* object;
  PendingDestructor* earlier;
};

pthread_key_t pending_destructors;

void run_pending_destructors(void* latest) {
  // A destructor may schedule another.
  for (; latest != nullptr; latest = pthread_getspecific(pending_destructors)) {
    auto* pending = static_cast<PendingDestructor*>(latest);
    pthread_setspecific(pending_destructors, pending->earlier);
    pending->destroy(pending->object);
    delete pending;
  }
}

// Keys are cleaned up in the order in which they were made, and the runtime makes its own at the first thread_local.
[[gnu::constructor(101)]] void make_first_key() { pthread_key_create(&pending_destructors, run_pending_destructors); }

}  // namespace

extern "C" int __wrap___cxa_thread_atexit(void (*destroy)(void*), void* object, void* /*library*/) noexcept {
  auto* earlier = static_cast<PendingDestructor*>(pthread_getspecific(pending_destructors));
  auto* pending = new (std::nothrow) PendingDestructor{destroy, object, earlier};
  return pending == nullptr ? -1 : pthread_setspecific(pending_destructors, pending);
}

#endif
