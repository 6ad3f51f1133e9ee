#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests.
#
#   ./test.sh [CTEST ARGUMENTS]           all of them, on the release build
#   ./test.sh --quick [CTEST ARGUMENTS]   on the debug build: none that is slow or needs Blender, a browser or npm
set -euo pipefail
cd "$(dirname "$0")"
source tools/setup.sh
cores=$(getconf _NPROCESSORS_ONLN)

if [[ ${1:-} == --quick ]]; then
  shift
  folder=build-debug
  install_packages "${build_packages[@]}"
  [[ -f $folder/build.ninja ]] || cmake --preset debug --log-level=NOTICE
  cmake --build --preset debug --parallel "$cores"
  ctest --preset quick --no-tests=error --parallel "$cores" "$@"
else
  folder=build
  install_packages "${build_packages[@]}" "${python_packages[@]}" "${test_packages[@]}"
  install_node_modules
  # A folder that demo.sh configured before those packages came would leave the Python package out.
  [[ ! -f $folder/CMakeCache.txt || -d $folder/python/posebake ]] || cmake $folder --log-level=NOTICE
  build all
  ctest --test-dir $folder --output-on-failure --no-tests=error --parallel "$cores" "$@"
fi

# ctest lists the tests that were skipped, but not why.
grep -E "^skipped|\.\.\. skipped " $folder/Testing/Temporary/LastTest.log | sort -u || true
