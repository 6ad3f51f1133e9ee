#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")"
source tools/setup.sh

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_node_modules
build all
ctest --test-dir build --output-on-failure --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"

# ctest hides the output of a test that passes, and so its word that it left something out.
grep -i 'skipped' build/Testing/Temporary/LastTest.log | sort -u || true
