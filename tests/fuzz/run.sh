#!/usr/bin/env bash
# Runs libFuzzer targets under the address and undefined-behaviour sanitizers, seeded from our own files.
#
#   tests/fuzz/run.sh SECONDS [csv|expression|graph|fbx|gltf|godot|unity ...]
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
seconds=${1:?give the seconds for each target}
shift
(($#)) || set -- csv expression graph fbx gltf godot unity
install_packages "${build_packages[@]}" clang libclang-rt-dev
cmake --preset fuzz --log-level=ERROR >/dev/null
cmake --build --preset fuzz

seed() {
  case $1 in
    csv) cp examples/*.csv tests/fuzz/seeds/*.csv "$2" ;;
    expression) split --lines=1 tests/fuzz/seeds/expressions.txt "$2/seed-" ;;
    graph) cp tests/fuzz/seeds/*.yaml "$2" ;;
    godot)
      cp tests/fuzz/seeds/godot.* "$2"
      cat examples/godot/hero.tscn examples/godot/mannequin.glb.import >"$2/hero"
      ;;
    unity) cp tests/fuzz/seeds/*.prefab examples/unity/Assets/Hero/Hero.* "$2" ;;
    fbx | gltf)
      build posebake
      build/posebake bake examples/mannequin.yaml --output walk --duration 0.1 --no-mesh -o "$2/walk.${1/gltf/glb}"
      if [[ $1 == fbx ]]; then cp tests/fuzz/seeds/*.fbx "$2"; fi
      ;;
  esac
}

for target; do
  corpus=build-fuzz/corpus/$target
  mkdir -p "$corpus"
  seed "$target" "$corpus"
  "build-fuzz/tests/${target}_fuzzer" "$corpus" -max_total_time="$seconds" -timeout=20 -artifact_prefix=build-fuzz/
done
