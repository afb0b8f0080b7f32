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

# The flags of the library's code, which the check of its hooks has to see as it is built.
compile_for_library() {
  compile -fPIC -fvisibility=hidden $([ "$architecture" = aarch64 ] && echo -mno-outline-atomics) "$@"
}

library() {
  folder=target/classes/dev/linger/native/linux-$architecture
  mkdir -p "$folder"
  # Linked against no C library, its symbols have no versions, and bind to whichever the JVM has.
  compile_for_library -shared -nostdlib -s -Wl,-z,now,-z,nodelete \
    -o "$folder/liblinger.so" src/main/c/*.c
}

# A function in a file that is not named here counts as one that a hook may not call.
check_hooks() {
  for source in src/main/c/hooks.c src/main/c/blocks.c src/main/c/picker.c \
    src/main/c/stack_request.c src/test/c/bad_hooks.c; do
    compile_for_library -fcallgraph-info=su -c -o "$folder/$(basename "$source" .c).o" "$source"
  done
  awk -f check-hooks.awk "$folder/hooks.ci" "$folder/blocks.ci" "$folder/picker.ci" \
    "$folder/stack_request.ci"
  refused=$(awk -f check-hooks.awk "$folder/bad_hooks.ci" 2>&1 || true)
  for hook in $(grep -o 'hook_[a-z_]*' src/test/c/bad_hooks.c); do
    echo "$refused" | grep -qw "$hook" || { echo "check-hooks.awk lets $hook pass" >&2; exit 1; }
  done
}

# Each test is a program of its own, which includes the source that it tests.
tests() {
  folder=target/c-tests/$architecture
  mkdir -p "$folder"
  if $compiler -fcallgraph-info=su -fsyntax-only -xc /dev/null -o "$folder/probe" 2>/dev/null; then
    check_hooks
  else
    echo "The rule of the hooks was not checked, since that needs gcc 10 or later." >&2
  fi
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
