#!/usr/bin/env bash
# Compiles lib/platform for Windows with warnings as errors, and runs clang-tidy on what is Windows's alone. It needs
# none of the libraries that build.sh builds, so it takes seconds.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages "${mingw_packages[@]}" clang-tidy-22 libfmt-dev

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
ln -s /usr/include/fmt "$scratch/fmt"
printf '#include "%s"\n' "$PWD"/lib/platform/windows/*.cpp >"$scratch/windows.cpp"
printf '#include "%s"\n' "$PWD"/lib/platform/{,windows/}*.cpp "$PWD/lib/base/path_text.cpp" >"$scratch/all.cpp"
flags=(-std=c++20 -Ilib -isystem "$scratch" -DNOMINMAX -DWIN32_LEAN_AND_MEAN -D_WIN32_WINNT=0x0A00 -Wall -Wextra -Wshadow
  -Wno-missing-field-initializers -Werror)

compiler=x86_64-w64-mingw32-g++-posix
"$compiler" "${flags[@]}" -c "$scratch/all.cpp" -o "$scratch/all.o"
headers=$(dirname "$("$compiler" -print-libgcc-file-name)")/include/c++
clang-tidy-22 --quiet --config-file=.clang-tidy "$scratch/windows.cpp" -- \
  --target=x86_64-w64-mingw32 "${flags[@]}" -nostdinc++ -isystem "$headers" -isystem "$headers/x86_64-w64-mingw32" \
  -isystem "$headers/backward" 2> >(grep -v ' generated\.$' >&2)
echo "platform for Windows: clean"
