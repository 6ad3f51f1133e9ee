#!/usr/bin/env bash
# Builds posebake for 64-bit Windows on Debian 12, as build-windows/posebake-VERSION-windows-x64.zip.
# Further arguments are more targets to build. A second run builds only what has changed.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages nodejs npm zip
tools/windows/libraries.sh

work=$PWD/build-windows
cmake --preset mingw --log-level=NOTICE >/dev/null
cmake --build --preset mingw --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target posebake posebake_api "$@"

name=posebake-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$work/build/CMakeCache.txt")-windows-x64
tree=$work/package/$name
rm -rf "$work/package" "$work"/posebake-*.zip
cmake --install "$work/build" --prefix "$tree" --strip >/dev/null

for file in "$tree"/bin/*; do
  imports=$(x86_64-w64-mingw32-objdump -p "$file" | sed -n 's/^\tDLL Name: //p' | sort -fu)
  echo "${file##*/} needs: ${imports//$'\n'/ }"
  if grep -ivxE '(advapi32|kernel32|msvcrt|ws2_32)\.dll' <<<"$imports"; then
    echo "That is not known to be part of Windows." >&2
    exit 1
  fi
done

licences=$tree/licences
cp -r "$work/licences" "$licences"
cp LICENSE "$licences/posebake.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$licences/gcc-runtime.txt"
cp /usr/share/doc/mingw-w64-common/copyright "$licences/mingw-w64.txt"
# The packages that are bundled into the report's page: all but the bundler.
for file in "$work"/build/report_page/node_modules/{,@*/}*/LICENSE*; do
  package=$(basename "$(dirname "$file")")
  [[ $package == esbuild ]] || cp "$file" "$licences/$package.txt"
done
# Debian's files only point to the common licences.
mkdir "$licences/common-licenses"
grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$licences"/*.txt | sort -u |
  xargs cp -t "$licences/common-licenses"

(cd "$work/package" && zip -qr "$work/$name.zip" "$name")
echo "wrote build-windows/$name.zip"
