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

# Wine looks for its server under TMPDIR, which the checks below change.
launcher() {
  printf '#!/bin/bash\nexec env TMPDIR=%q %s "$@"\n' "$TMPDIR" "$(printf '%q ' "$wine" "${@:2}")" >"$1"
  chmod +x "$1"
}
launcher "$scratch/wine"

failed=()
check() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
  "${@:2}" || failed+=("$1")
}

check "the committed hashes" "$wine" build-windows/build/tests/same_bits.exe
check "platform" "$wine" build-windows/build/tests/test_platform.exe

# The program, its inputs and its outputs are all in the folder.
for name in 'Ünï çödé 動' plain; do
  folder=$scratch/$name
  mkdir -p "$folder/tmp"
  unzip -q build-windows/posebake-*.zip -d "$folder"
  mv "$folder"/posebake-* "$folder/package"
  launcher "$folder/posebake" "$folder/package/bin/posebake.exe"
  in_folder=(env TMPDIR="$folder/tmp")
  [[ $name == plain ]] ||
    check "the program, in $name" "${in_folder[@]}" WINE="$scratch/wine" POSEBAKE_PACKAGE="$folder/package" \
      /usr/bin/python3 -B tests/windows/program_test.py
  if [[ ! -x ../shared/acceptance/run ]]; then
    echo "skipped: the releases' goldens and the acceptance topics in ../shared are not there"
    continue
  fi
  cp -r ../shared/. "$folder/shared"
  check "the releases' promises, in $name" "${in_folder[@]}" "$folder/shared/released/check" "$folder/posebake"
  check "the acceptance topics, in $name" "${in_folder[@]}" "$folder/shared/acceptance/run" "$folder/posebake"
done

if ((${#failed[@]})); then
  printf 'FAILED: %s\n' "${failed[@]}"
  exit 1
fi
printf '\nunder Wine: all passed (in %d s)\n' "$SECONDS"
