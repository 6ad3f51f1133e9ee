# shellcheck shell=bash
# What demo.sh, test.sh and CI need, and how they get it. Source this from the top of the checkout.

build_packages=(
  g++ cmake ninja-build pkgconf nodejs npm libassimp-dev libcli11-dev libcpp-httplib-dev libfast-float-dev libfmt-dev
  libhwy-dev libmeshoptimizer-dev libpugixml-dev libtbb-dev libtinyexr-dev libutfcpp-dev
  libxxhash-dev libyaml-cpp-dev libzstd-dev nlohmann-json3-dev rapidjson-dev zlib1g-dev catch2
)

# Independent programs that the tests compare with or drive.
# shellcheck disable=SC2034
test_packages=(
  assimp-testmodels blender chromium fish git graphviz groff-base make parallel python3 python3-jsonschema python3-yaml
  time zsh
)

# For the Python package and its tests. CMake looks for them when it configures.
# shellcheck disable=SC2034
python_packages=(pybind11-dev python3-dev python3-numpy python3-pytest)

# What compiles for Windows.
# shellcheck disable=SC2034
mingw_packages=(g++-mingw-w64-x86-64-posix)

is_installed() {
  case $1 in
    # These often come from elsewhere, and Debian's would clash with them.
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
  esac
}

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Install its equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  echo "Installing: ${missing[*]}"
  "${as_root[@]}" apt-get -qq update
  "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "${missing[@]}" >/dev/null
}

# Builds the targets in build/. A folder that is already configured keeps its settings.
build() {
  install_packages "${build_packages[@]}"
  [[ -f build/build.ninja || -f build/Makefile ]] || cmake --preset release --log-level=NOTICE
  cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$@"
}

install_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}
