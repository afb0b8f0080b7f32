#!/bin/sh
# Builds the C library, runs its tests, or checks its source. Architectures have Java's names.
# usage: native.sh library|test ARCHITECTURE...
#        native.sh check
# The first architecture is this machine's, and uses $CC or cc. Others need a cross compiler.
set -eu
cd "$(dirname "$0")"
goal=$1
shift

if [ "$goal" = check ]; then
  exec cppcheck --quiet --error-exitcode=1 --enable=warning,performance,portability \
    --inline-suppr -DJNIEXPORT= -DJNICALL= -Isrc/main/c src/main/c src/test/c
fi

# Fortified calls and the stack protector would tie the library to glibc.
compile() {
  $compiler -std=gnu11 -O2 -Wall -Wextra -Werror -U_FORTIFY_SOURCE -fno-stack-protector \
    -Isrc/main/c -isystem "$JAVA_HOME/include" -isystem "$JAVA_HOME/include/linux" -pthread "$@"
}

library() {
  folder=target/classes/dev/linger/native/linux-$architecture
  mkdir -p "$folder"
  # Linked against no C library, its symbols have no versions, and bind to whichever the JVM has.
  compile -shared -nostdlib -fPIC -fvisibility=hidden -s -Wl,-z,now,-z,nodelete \
    $([ "$architecture" = aarch64 ] && echo -mno-outline-atomics) \
    -o "$folder/liblinger.so" src/main/c/*.c
}

# Each test is a program of its own, which includes the source that it tests.
tests() {
  folder=target/c-tests/$architecture
  mkdir -p "$folder"
  for source in src/test/c/*_test.c; do
    program=$folder/$(basename "$source" .c)
    if [ "$architecture" = "$host" ]; then
      compile -g -fsanitize=address,undefined -fno-sanitize-recover=all -o "$program" "$source"
      "$program"
    else
      compile -o "$program" "$source"
      "qemu-$architecture" -L "/usr/$architecture-linux-gnu" "$program"
    fi
    echo "$source passed on $architecture"
  done
}

host=$1
for architecture in "$@"; do
  if [ "$architecture" = "$host" ]; then
    compiler=${CC:-cc}
    if ! command -v "${compiler%% *}" >/dev/null; then
      rm -rf "target/classes/dev/linger/native/linux-$architecture"
      echo "There is no C compiler ($compiler), so the agent has no native library." \
        "It will sample with bytecode hooks, and will not see malloc." >&2
      continue
    fi
  else
    compiler=$architecture-linux-gnu-gcc
  fi
  if [ "$goal" = library ]; then library; else tests; fi
done
