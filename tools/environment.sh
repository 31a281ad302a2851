# shellcheck shell=bash
# Sourced by every script: finds the checkout, and puts what tools/setup installs on PATH.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
deps=$root/.deps

# CMake is installed only where the system's is too old, so it goes first. PDAL's folder goes last,
# because it holds many other programs that must not hide the system's.
export PATH=$deps/cmake/bin:$PATH:/usr/local/cuda/bin:$deps/pdal/bin

# CMake takes this for a new build folder only, so one made with another generator still works.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

say() { printf '== %s\n' "$*" >&2; }

fail() {
  printf '%s: %s\n' "$0" "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints the comment at the top of the running script and exits, if an argument asks for help.
help_if_asked() {
  local argument
  for argument; do
    if [[ $argument == -h || $argument == --help ]]; then
      sed -n '2,/^[^#]/s/^# \?//p' "$0"
      exit 0
    fi
  done
}

# build_sanitized ON|QUICK TARGET... builds with that ONEPATH_SANITIZE, in the folder $tree.
# A finding then ends a program with a status that is none of onepath's own.
build_sanitized() {
  tree=$root/build-sanitized
  [[ $1 == ON ]] || tree+=-quick
  local options
  options=exitcode=86:external_symbolizer_path=$(type -P llvm-symbolizer || type -P addr2line)
  export ASAN_OPTIONS=$options:handle_abort=1 UBSAN_OPTIONS=$options:print_stacktrace=1
  "$root/tools/setup" test sanitize
  say "Building with AddressSanitizer and UndefinedBehaviorSanitizer"
  CC=$(type -P clang-19 || echo clang) CXX=$(type -P clang++-19 || echo clang++) \
    cmake -S "$root" -B "$tree" --log-level=WARNING \
    "-DONEPATH_SANITIZE=$1" -DONEPATH_CUDA=OFF -DCMAKE_BUILD_TYPE=None
  cmake --build "$tree" --parallel "$(nproc)" --target "${@:2}"
}
