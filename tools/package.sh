#!/usr/bin/env bash
# Gathers the executable, its libraries, their licences and the type declarations into a tree that runs anywhere.
# ./dev calls it, after a build and with EDDY_PREFIX set.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
binary=$root/build/release/eddy

fail() {
  echo "$1" >&2
  exit 1
}

# Every shared library that an executable loads, as a path.
libraries_of() {
  env -u LD_LIBRARY_PATH ldd "$1" | sed -n 's/.* => \(.*\) (0x[0-9a-f]*)$/\1/p; s/^\s*\(.* => not found\)/\1/p'
}

stage() {
  local tree=$1 library
  local -a bundled=()
  mkdir -p "$tree/bin" "$tree/lib/eddy" "$tree/share/eddy"
  install -m 755 "$binary" "$tree/bin/eddy"
  # shellcheck disable=SC2016
  patchelf --set-rpath '$ORIGIN/../lib/eddy' "$tree/bin/eddy"
  # The C library stays the system's. The others already look for each other in their own folder.
  while read -r library; do
    if [[ $library == "$EDDY_PREFIX"/* ]]; then
      install -m 644 "$library" "$tree/lib/eddy/"
      bundled+=("$library")
    fi
  done < <(libraries_of "$binary")
  if libraries_of "$tree/bin/eddy" | grep -F -e "$EDDY_PREFIX/" -e 'not found' >&2; then
    fail "The libraries above were not bundled."
  fi
  node "$root/tools/collect-licences.mjs" "$tree/share/eddy/licenses" "${bundled[@]}"
  if [[ -d $root/types ]]; then cp -R "$root/types" "$tree/share/eddy/"; fi
  chmod -R a+rX "$tree"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case ${1:-}:$# in
  archive:[12])
    name=eddy-$(sed -n 's/^project(eddy VERSION \([^ ]*\).*/\1/p' "$root/CMakeLists.txt")-linux-x64
    archive=${2:-$root/build}/$name.tar.gz
    stage "$work/$name"
    tar --create --gzip --owner=0 --group=0 --sort=name --file "$archive" --directory "$work" "$name"
    echo "$archive"
    ;;
  install:2)
    [[ -n $2 ]] || fail "The prefix is empty."
    stage "$work"
    mkdir -p -- "$2/bin" "$2/lib" "$2/share"
    # Files are replaced, not overwritten, so that an Eddy that is running keeps its own.
    for part in lib/eddy share/eddy bin/eddy; do
      rm -rf -- "${2:?}/$part"
      mv -- "$work/$part" "$2/$part"
    done
    echo "$2/bin/eddy"
    ;;
  *) fail "usage: ./dev package, or ./dev install PREFIX" ;;
esac
