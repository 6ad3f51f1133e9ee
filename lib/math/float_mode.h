#pragma once

#include <cfenv>

#if defined(__MINGW32__) && defined(__SSE__)
#include <xmmintrin.h>
#endif

namespace posebake {

// Sets the thread's floating-point mode while it lives. The default, which all our bits depend on, rounds to nearest
// and keeps denormals; a host that is linked with -ffast-math does not.
class FloatMode {
 public:
  struct Saved {
    std::fenv_t environment;
    unsigned sse;
  };

  // nullptr is the default.
  explicit FloatMode(const Saved* wanted = nullptr) {
    std::fegetenv(&outer_.environment);
    outer_.sse = exchange_sse(wanted);
    std::fesetenv(wanted == nullptr ? FE_DFL_ENV : &wanted->environment);
  }
  ~FloatMode() {
    std::fesetenv(&outer_.environment);
    exchange_sse(&outer_);
  }
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

  const Saved* outer() const { return &outer_; }

 private:
  // MinGW's <cfenv> sets only the x87 unit, and our arithmetic is SSE's.
  static unsigned exchange_sse([[maybe_unused]] const Saved* wanted) {
#if defined(__MINGW32__) && defined(__SSE__)
    const unsigned before = _mm_getcsr();
    _mm_setcsr(wanted == nullptr ? _MM_MASK_MASK : wanted->sse);
    return before;
#else
    return 0;
#endif
  }

  Saved outer_{};
};

}  // namespace posebake
