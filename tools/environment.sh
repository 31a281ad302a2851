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

# Builds those targets in build-sanitized/, and has their reports name the lines.
build_sanitized() {
  "$root/tools/setup" test sanitize
  export ASAN_OPTIONS=allow_addr2line=1:handle_abort=1 UBSAN_OPTIONS=allow_addr2line=1:print_stacktrace=1
  say "Building with AddressSanitizer and UndefinedBehaviorSanitizer"
  CC=$(type -P clang-19 || echo clang) CXX=$(type -P clang++-19 || echo clang++) \
    cmake -S "$root" -B "$root/build-sanitized" --log-level=WARNING \
    -DONEPATH_SANITIZE=ON -DONEPATH_CUDA=OFF -DCMAKE_BUILD_TYPE=None
  cmake --build "$root/build-sanitized" --parallel "$(nproc)" --target "$@"
}
