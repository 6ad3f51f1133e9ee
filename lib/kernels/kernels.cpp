#include "kernels/kernels.h"

#include "base/error.h"
#include "base/text.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/additive-inl.h"
#include "kernels/digest-inl.h"
#include "kernels/finish-inl.h"
#include "kernels/layer-inl.h"
#include "kernels/mirror-inl.h"
#include "kernels/mix-inl.h"
#include "kernels/planned_mix-inl.h"
#include "kernels/splines-inl.h"
#include "kernels/superpose-inl.h"

namespace posebake::HWY_NAMESPACE {

// In reach.cpp.
void look_at(const LookAtChain& chain, const ReachBatch& batch);
void reach(const IkChain& chain, const ReachBatch& batch);

extern const ExportKernels export_table;

constexpr Kernels table{
    .width = width,
    .frames_at_once = double_lanes,
    .sample_loose_tracks = sample_loose_tracks,
    .mix = mix,
    .mix_as_planned = mix_as_planned,
    .superpose = superpose,
    .subtract = subtract,
    .subtract_in_mesh = subtract_in_mesh,
    .add = add,
    .add_in_mesh = add_in_mesh,
    .subtract_in_joint = subtract_in_joint,
    .add_in_joint = add_in_joint,
    .pick = pick,
    .layer = layer,
    .layer_in_mesh = layer_in_mesh,
    .to_mesh = to_mesh,
    .mirror = mirror,
    .look_at = look_at,
    .reach = reach,
    .settle = settle,
    .follow_signs = follow_signs,
    .digest = digest,
    .exports = &export_table,
};

}  // namespace posebake::HWY_NAMESPACE

#if HWY_ONCE
namespace posebake {
namespace {

// Merely loading Highway's library calibrates a timer, which would be a third of the program's start-up. Nothing else
// here calls into it, so it is asked only where the compiler cannot say.
[[maybe_unused]] int64_t supported_targets() {
#if HWY_ARCH_X86_64 && defined(__GNUC__)
  __builtin_cpu_init();
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 =
      ssse3 && __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
  const bool avx2 =
      sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  return (ssse3 ? HWY_SSSE3 : 0) | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
#else
  return hwy::SupportedTargets();
#endif
}

}  // namespace

const std::vector<Kernels>& available_kernels() {
  static const std::vector<Kernels> available = [] {
    std::vector<Kernels> found;
    [[maybe_unused]] const auto offer = [&](int64_t target, const char* name, const Kernels& kernels) {
      if ((supported_targets() & target) != 0) found.emplace_back(kernels).name = name;
    };
#if HWY_TARGETS & HWY_AVX3
    offer(HWY_AVX3, "avx512", N_AVX3::table);
#endif
#if HWY_TARGETS & HWY_AVX2
    offer(HWY_AVX2, "avx2", N_AVX2::table);
#endif
#if HWY_TARGETS & HWY_SSE4
    offer(HWY_SSE4, "sse4", N_SSE4::table);
#endif
#if HWY_TARGETS & HWY_SSSE3
    offer(HWY_SSSE3, "ssse3", N_SSSE3::table);
#endif
#if HWY_TARGETS & HWY_NEON
    offer(HWY_NEON, "neon", N_NEON::table);
#endif
    found.emplace_back(N_SCALAR::table).name = "scalar";
    return found;
  }();
  return available;
}

const Kernels& find_kernels(const std::string& name) {
  const std::string wanted = lower_case(name) == "avx3" ? "avx512" : lower_case(name);
  std::vector<std::string> names{"auto"};
  for (const Kernels& kernels : available_kernels()) {
    if (wanted == "auto" || wanted == kernels.name) return kernels;
    names.emplace_back(kernels.name);
  }
  throw Error({}, "this processor has no instruction set \"" + name + "\"", "--simd can be: " + listed(names));
}

}  // namespace posebake
#endif
