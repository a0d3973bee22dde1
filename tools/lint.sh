#!/usr/bin/env bash
# lint.sh check|format [FILE...]: run by ./dev, which puts the tools on PATH.
set -uo pipefail
mode=$1
shift
cd "$(dirname "$0")/.." || exit

mapfile -t files < <(git ls-files --cached --others --exclude-standard -- "$@" | xargs -r ls -d 2>/dev/null)
matching() { printf '%s\n' "${files[@]}" | grep -E "$1"; }
native='\.(cpp|h|c)$'
scripts='\.([cm]?[jt]s|json)$'

if [[ $mode == format ]]; then
  matching "$native" | xargs -r clang-format -i
  matching "$scripts" | xargs -r biome check --write --linter-enabled=false --no-errors-on-unmatched
  exit 0
fi

tidy() {
  local gcc=$EDDY_PREFIX/bin/x86_64-conda-linux-gnu-g++ header=build/release/tidy.pch
  local flags=(-std=gnu++23 -fno-rtti -fno-exceptions -Isrc -DEDDY_VERSION='""'
    -isystem "$EDDY_PREFIX/include/node" -isystem "$EDDY_PREFIX/include"
    --sysroot="$("$gcc" -print-sysroot)" --gcc-install-dir="$(dirname "$("$gcc" -print-libgcc-file-name)")")
  [[ $header -nt src/engine/precompiled.h ]] ||
    clang-22 "${flags[@]}" -x c++-header src/engine/precompiled.h -o "$header" || return
  xargs -r -P "${EDDY_JOBS:-$(nproc)}" -I{} clang-tidy --quiet {} -- "${flags[@]}" -include-pch "$header"
}

status=0
matching "$native" | xargs -r clang-format --dry-run --Werror
((PIPESTATUS[1] == 0)) || status=1
matching "$scripts" | xargs -r biome check --error-on-warnings --no-errors-on-unmatched --colors=off
((PIPESTATUS[1] == 0)) || status=1
tsc --pretty false || status=1
matching '\.cpp$' | tidy 2> >(grep -v ' generated\.$' >&2)
((PIPESTATUS[1] == 0)) || status=1
((status == 0)) && echo "Lint is clean."
exit $status
