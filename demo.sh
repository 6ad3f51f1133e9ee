#!/usr/bin/env bash
# Installs what is missing, builds posebake, and bakes an example.
set -euo pipefail
cd "$(dirname "$0")"
source tools/setup.sh

build posebake
example=(examples/shooter.yaml examples/shooter.timeline.yaml)
build/posebake bake "${example[@]}" -o build/shooter.glb
build/posebake report "${example[@]}" -o build/shooter.html
cat <<END

The program is $PWD/build/posebake.
It baked examples/shooter.yaml to $PWD/build/shooter.glb, which plays in any glTF viewer.
To see what the graph did, open $PWD/build/shooter.html in a browser.
END
