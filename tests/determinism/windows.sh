#!/usr/bin/env bash
# Builds the zip for Windows and tries it under Wine: the committed hashes, the tests of platform/ and of the program,
# and, if they are beside the checkout, the releases' goldens and the acceptance topics.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
source tools/windows/wine.sh
install_packages python3 unzip wine64
tools/windows/build.sh same_bits test_platform

scratch=$(mktemp -d)
start_wine
trap '"$wineserver" --kill; rm -rf "$scratch"' EXIT

failed=()
check() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
  "${@:2}" || failed+=("$1")
}

check "the committed hashes" "$wine" build-windows/build/tests/same_bits.exe
check "platform" "$wine" build-windows/build/tests/test_platform.exe

# The program, its inputs and its outputs are all in the folder.
for name in plain 'Ünï çödé 動'; do
  folder=$scratch/$name
  mkdir -p "$folder/tmp"
  unzip -q build-windows/posebake-*.zip -d "$folder"
  mv "$folder"/posebake-* "$folder/package"
  printf '#!/bin/bash\nexec %q %q "$@"\n' "$wine" "$folder/package/bin/posebake.exe" >"$folder/posebake"
  chmod +x "$folder/posebake"
  export TMPDIR=$folder/tmp
  [[ $name == plain ]] ||
    check "the program, in $name" env WINE="$wine" POSEBAKE_PACKAGE="$folder/package" \
      /usr/bin/python3 -B tests/windows/program_test.py
  if [[ ! -x ../shared/acceptance/run ]]; then
    echo "skipped: the releases' goldens and the acceptance topics in ../shared are not there"
    continue
  fi
  mkdir "$folder/shared"
  cp -r ../shared/{acceptance,data,engines,released,workloads} "$folder/shared"
  check "the releases' promises, in $name" "$folder/shared/released/check" "$folder/posebake"
  check "the acceptance topics, in $name" "$folder/shared/acceptance/run" "$folder/posebake"
done

if ((${#failed[@]})); then
  printf 'FAILED: %s\n' "${failed[@]}"
  exit 1
fi
printf '\nunder Wine: all passed (in %d s)\n' "$SECONDS"
