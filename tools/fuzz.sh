#!/usr/bin/env bash
# fuzz.sh COMPILER [TARGET] [SECONDS]: run by ./dev. Each corpus, and any input that fails, stays in build/fuzz/TARGET.
set -euo pipefail
compiler=$1 target=${2:-all} seconds=${3:-60}
root=$(cd "$(dirname "$0")/.." && pwd)
out=$root/build/fuzz

gcc=$EDDY_PREFIX/bin/x86_64-conda-linux-gnu-g++
flags=(--driver-mode=g++ --sysroot="$("$gcc" -print-sysroot)"
  --gcc-install-dir="$(dirname "$("$gcc" -print-libgcc-file-name)")"
  "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
compile_flags=(-std=gnu++23 -O1 -g1 -fno-rtti -fno-exceptions -D_GLIBCXX_ASSERTIONS
  -I"$root/src" -isystem "$EDDY_PREFIX/include")
link_flags=(-fuse-ld=mold -L"$EDDY_PREFIX/lib" "-Wl,--no-fork,--as-needed,-rpath,$EDDY_PREFIX/lib"
  -luv -lsimdjson -l:libnode.so.147)

build() {
  local main=tests/fuzz/$1_fuzz.cpp sources source objects=()
  read -ra sources < <(sed -n 's|^// Sources: ||p' "$root/$main")
  for source in "$main" tests/fuzz/entry.cpp "${sources[@]/#/src/}"; do
    objects+=("$out/objects/${source//\//-}.o")
    ccache "$compiler" "${flags[@]}" "${compile_flags[@]}" -c "$root/$source" -o "${objects[-1]}"
  done
  "$compiler" "${flags[@]}" "${objects[@]}" "${link_flags[@]}" -o "$out/$1/fuzzer"
}

fuzz() {
  local options=(-max_total_time="$seconds" -timeout=30 -max_len=2048) dictionary=$root/tests/fuzz/$1.dict
  [[ -e $dictionary ]] && options+=(-dict="$dictionary")
  mkdir -p "$out/objects" "$out/$1/corpus"
  build "$1"
  if ! (cd "$out/$1" && ./fuzzer "${options[@]}" corpus 2>log); then
    grep -v -E '^#[0-9]|NEW_FUNC' "$out/$1/log" >&2
    echo "$1: failed. The input is in build/fuzz/$1." >&2
    exit 1
  fi
  echo "$1: $(tail -n 1 "$out/$1/log")"
}

mapfile -t targets < <(basename -s _fuzz.cpp "$root"/tests/fuzz/*_fuzz.cpp)
if [[ $target != all ]]; then
  [[ -e $root/tests/fuzz/${target}_fuzz.cpp ]] || { echo "The targets are: all ${targets[*]}" >&2 && exit 2; }
  targets=("$target")
fi
for each in "${targets[@]}"; do fuzz "$each"; done
