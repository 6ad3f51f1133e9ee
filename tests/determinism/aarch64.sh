#!/usr/bin/env bash
# Checks the committed hashes on 64-bit Arm with NEON, import included, with Debian's cross compiler and qemu-user.
# The arm64 libraries are unpacked into build-arm/, so the system's own packages stay as they are.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages cmake ninja-build g++-aarch64-linux-gnu qemu-user

root=$PWD/build-arm/sysroot
if [[ ! -d $root ]]; then
  apt=$PWD/build-arm/apt
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$root.part"
  touch "$apt/status"
  options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$apt/lists" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt"
    -o Dir::Cache::Archives="$apt/archives" -o Debug::NoLocking=true)
  mapfile -t libraries < <(printf '%s\n' "${build_packages[@]}" | grep -E -- '-dev$|^catch2$')
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --download-only --no-install-recommends "${libraries[@]}" libstdc++6 >/dev/null
  for package in "$apt"/archives/*.deb; do dpkg -x "$package" "$root.part"; done
  # Absolute links and paths would lead out of the sysroot.
  find "$root.part" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfn "$root$(readlink "$link")" "$link"
  done
  find "$root.part" -name '*.cmake' -type f -exec sed -i -E "s#([\";:])/usr/(lib|include)#\\1$root/usr/\\2#g" {} +
  mv "$root.part" "$root"
fi

cmake --preset release -B build-arm/build --log-level=ERROR -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_SYSROOT="$root" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=NEVER \
  -DCMAKE_CXX_FLAGS=-Wno-psabi -DPOSEBAKE_REPORT_PAGE=OFF >/dev/null
ninja -C build-arm/build --quiet -j "$(nproc)" same_bits
qemu-aarch64 -cpu cortex-a72 -L "$root" build-arm/build/tests/same_bits
