#!/usr/bin/env bash
# Builds posebake's libraries for Windows, static, from Debian's packages, into build-windows/root, and gathers their
# licences in build-windows/licences. What is finished is kept; to start again, remove build-windows.
set -euo pipefail
cd "$(dirname "$0")/../.."
source tools/setup.sh
install_packages "${mingw_packages[@]}" cmake dpkg-dev ninja-build pkgconf

toolchain=$PWD/cmake/mingw.cmake
work=$PWD/build-windows
root=$work/root
prefix=$root/usr
mkdir -p "$work"/{done,licences,logs,sources} "$prefix"/{include,lib/pkgconfig}
export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig

# apt-get with a state of its own, which has the source packages of the system's own Debian repositories.
private_apt() {
  local state=$work/apt
  local options=(-qq -o APT::Sandbox::User="$(id -un)" -o Dir::Etc::SourceList="$state/sources.list"
    -o Dir::Etc::SourceParts="$state/parts" -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state"
    -o Debug::NoLocking=true)
  if [[ ! -e $state/updated ]]; then
    mkdir -p "$state"/{lists/partial,archives/partial,parts}
    # shellcheck disable=SC2016
    apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' 'Created-By: Packages' |
      sort -u | sed -E 's/.*/deb &\ndeb-src &/' >"$state/sources.list"
    [[ -s $state/sources.list ]] || { echo "apt knows no Debian repository; run apt-get update" && return 1; }
    apt-get "${options[@]}" update
    touch "$state/updated"
  fi
  apt-get "${options[@]}" "$@"
}

# Unpacks a source package, and enters it.
enter_source() {
  local folder=$work/sources/$1 release
  if [[ ! -d $folder ]]; then
    rm -rf "$folder.part" && mkdir "$folder.part" && cd "$folder.part"
    if ! private_apt source "$1"; then
      release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
      echo "warning: the newest source of $1 cannot be had; taking that of $release, without security updates" >&3
      private_apt source "$1/$release"
    fi
    mv ./*/ "$folder"
    rm -rf "$folder.part"
  fi
  cd "$folder"
  cp debian/copyright "$work/licences/$1.txt"
}

cmake_install() {
  local source=$1
  shift
  cmake -S "$source" -B built -G Ninja --toolchain "$toolchain" -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF \
    -DBUILD_TESTING=OFF -DCMAKE_FIND_ROOT_PATH="$root" -DCMAKE_PREFIX_PATH=/usr -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_{C,CXX}_COMPILER_LAUNCHER="$(command -v ccache || true)" "$@"
  cmake --build built --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target install
}

# These are the same for every system, so Debian's binary packages serve.
build_headers() {
  local package
  mkdir -p "$work/sources/headers" && cd "$work/sources/headers"
  for package in catch2 libcli11-dev libfast-float-dev libstb-dev libutfcpp-dev libxxhash-dev nlohmann-json3-dev \
    rapidjson-dev; do
    private_apt download "$package"
    dpkg -x "$package"_*.deb "$root"
    [[ $package == catch2 ]] || cp "$prefix/share/doc/$package/copyright" "$work/licences/${package%-dev}.txt"
  done
}

# Debian's source lacks the files that zlib's own build wants for Windows. Assimp reads .zae with minizip.
build_zlib() {
  enter_source zlib
  x86_64-w64-mingw32-gcc-posix -O2 -I. -c ./*.c contrib/minizip/{ioapi,unzip}.c
  x86_64-w64-mingw32-ar rcs "$prefix/lib/libz.a" ./*.o
  cp zlib.h zconf.h contrib/minizip/{ioapi,unzip}.h "$prefix/include"
  printf '%s\n' 'Name: minizip' 'Description: Part of libz.a' 'Version: 1' >"$PKG_CONFIG_LIBDIR/minizip.pc"
}

build_fmt() {
  enter_source fmtlib
  cmake_install . -DFMT_DOC=OFF -DFMT_TEST=OFF
}

build_highway() {
  enter_source highway
  cmake_install . -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF -DCMAKE_CXX_FLAGS=-Wa,-muse-unaligned-vector-move
}

build_httplib() {
  enter_source cpp-httplib
  cmake_install . -DHTTPLIB_USE_{OPENSSL,ZLIB,BROTLI}_IF_AVAILABLE=OFF
}

build_meshoptimizer() {
  enter_source meshoptimizer
  cmake_install .
}

build_pugixml() {
  enter_source pugixml
  cmake_install .
}

build_tbb() {
  enter_source onetbb
  cmake_install . -DTBB_{TEST,STRICT,ENABLE_IPO}=OFF -DTBBMALLOC_BUILD=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON
}

build_tinyexr() {
  enter_source tinyexr
  sed -i 's/add_library(tinyexr SHARED/add_library(tinyexr/' CMakeLists.txt
  cmake_install . -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
}

build_yaml() {
  enter_source yaml-cpp
  cmake_install . -DYAML_CPP_BUILD_{CONTRIB,TESTS,TOOLS}=OFF -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG'
}

build_zstd() {
  enter_source libzstd
  cmake_install build/cmake -DZSTD_BUILD_{PROGRAMS,SHARED,TESTS}=OFF -DZSTD_{LEGACY,MULTITHREAD}_SUPPORT=OFF \
    -DCMAKE_C_FLAGS_RELEASE='-O1 -DNDEBUG'
}

# With the importers of the formats that can hold an animation or a skeleton, and OBJ. docs/windows.md lists them.
build_assimp() {
  enter_source assimp
  # Debian's patch asks for Draco, whose meshes posebake leaves out.
  sed -i -E '/^find_package\(draco|^target_link_libraries\(assimp ..DRACO/d' code/CMakeLists.txt \
    cmake-modules/assimp-plain-config.cmake.in
  # It sets RapidJSON up otherwise than posebake does, so in one program the two need two names.
  cat >>code/CMakeLists.txt <<'EOF'
file(GLOB gltf AssetLib/glTF*/*.cpp)
set_source_files_properties(${gltf} PROPERTIES COMPILE_FLAGS "-Drapidjson=assimp_json -include rapidjson/stringbuffer.h")
EOF
  cmake_install . -DASSIMP_NO_EXPORT=ON -DASSIMP_BUILD_{ALL_IMPORTERS_BY_DEFAULT,ASSIMP_TOOLS,TESTS,ZLIB}=OFF \
    -DASSIMP_WARNINGS_AS_ERRORS=OFF -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' \
    -DASSIMP_BUILD_{3DS,ASE,ASSBIN,B3D,BVH,COLLADA,CSM,FBX,GLTF,IQM,LWO,LWS}_IMPORTER=ON \
    -DASSIMP_BUILD_{MD2,MD5,MDL,MS3D,OBJ,OGRE,SMD,X}_IMPORTER=ON
}

for library in headers zlib fmt highway httplib meshoptimizer pugixml tbb tinyexr yaml zstd assimp; do
  [[ ! -e $work/done/$library ]] || continue
  echo "Building for Windows: $library"
  log=$work/logs/$library.txt
  trap 'tail -n 30 "$log"; echo "$library failed; the whole log is $log"' ERR
  ("build_$library") 3>&2 >"$log" 2>&1
  touch "$work/done/$library"
done
