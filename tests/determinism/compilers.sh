#!/usr/bin/env bash
# Checks the committed hashes with g++ and clang, each at -O0 and at -O3 -march=native.
# The clang -O0 build has ThreadSanitizer, and is run a second time for what threads share.
# --quick leaves out g++ at -O0, which shows the least, so that CI keeps to its time.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages "${build_packages[@]}" clang libclang-rt-dev

# ThreadSanitizer cannot start under the wide address randomisation of recent kernels.
same_bits() { setarch --addr-no-randomize "build-bits/$1/tests/same_bits" "${@:2}"; }

check() {
  echo "$2 $3"
  cmake --preset release -B "build-bits/$1" --log-level=ERROR -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER="$2" \
    -DCMAKE_CXX_FLAGS="$3" -DPOSEBAKE_REPORT_PAGE=OFF >/dev/null
  ninja -C "build-bits/$1" --quiet -j "$(nproc)" same_bits
  same_bits "$1"
}

[[ ${1:-} == --quick ]] || check gcc-O0 g++ "-O0"
check gcc-native g++ "-O3 -march=native"
# TBB is not built for the sanitizer, which would report every hand-over between its threads.
TSAN_OPTIONS=report_bugs=0 check clang-O0 clang++ "-O0 -fsanitize=thread"
same_bits clang-O0 --std-threads
check clang-native clang++ "-O3 -march=native"
