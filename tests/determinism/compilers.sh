#!/usr/bin/env bash
# Checks the committed hashes with g++ and clang, each at -O0 and at -O3 -march=native.
# The clang -O0 build is made a second time with ThreadSanitizer, for what threads share.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages "${build_packages[@]}" clang libclang-rt-dev

check() {
  local folder=build-bits/$1 compiler=$2 flags=$3
  shift 3
  echo "$compiler $flags"
  cmake --preset release -B "$folder" --log-level=ERROR -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_CXX_FLAGS="$flags" >/dev/null
  ninja -C "$folder" --quiet -j "$(nproc)" same_bits
  # ThreadSanitizer cannot start under the wide address randomisation of recent kernels.
  setarch --addr-no-randomize "$folder/tests/same_bits" "$@"
}

check gcc-O0 g++ "-O0"
check gcc-native g++ "-O3 -march=native"
check clang-O0 clang++ "-O0"
check clang-native clang++ "-O3 -march=native"
check threads clang++ "-O0 -fsanitize=thread" --std-threads
