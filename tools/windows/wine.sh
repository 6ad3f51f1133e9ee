# shellcheck shell=bash
# Wine with a prefix of its own in build-windows/. Source this from the top of the checkout.

export TMPDIR=${TMPDIR:-/tmp} WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Without Mono and Gecko, which it would download, and without menu entries.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe='
unset DISPLAY WAYLAND_DISPLAY
wine=/usr/lib/wine/wine64
wineserver=/usr/lib/wine/wineserver64

# The server and Wine's services stay until the script ends, so that each program starts quickly.
start_wine() {
  mkdir -p "$WINEPREFIX"
  "$wineserver" --kill 2>/dev/null && "$wineserver" --wait
  "$wineserver" --persistent
  trap '"$wineserver" --kill' EXIT
  "$wine" wineboot </dev/null >/dev/null 2>&1
}
