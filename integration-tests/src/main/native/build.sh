#!/bin/sh
# Builds the test programs' native libraries into target/native. usage: build.sh JAVA_HOME
set -eu
cd "$(dirname "$0")"
out=../../../target/native
mkdir -p "$out"
flags="-O2 -Wall -Wextra -Werror -shared -fPIC -pthread"

# One binds its imports lazily, and the other at once, into pages that are then read-only.
[ "$out/libworkshop.so" -nt workshop.cpp ] ||
  g++ -std=c++17 $flags -isystem "$1/include" -isystem "$1/include/linux" -Wl,-z,lazy \
    -o "$out/libworkshop.so" workshop.cpp -ldl
[ "$out/libplugin.so" -nt plugin.c ] ||
  gcc $flags -fno-plt -Wl,-z,relro,-z,now -o "$out/libplugin.so" plugin.c

[ "$out/libhazards.so" -nt hazards.c ] ||
  gcc $flags -fno-builtin -isystem "$1/include" -isystem "$1/include/linux" \
    -Wl,-z,now,-soname,libhazards.so -o "$out/libhazards.so" hazards.c -ldl -Wl,--no-as-needed -lstdc++
[ "$out/libslowstart.so" -nt slowstart.cpp ] ||
  g++ $flags -o "$out/libslowstart.so" slowstart.cpp -L"$out" -lhazards
[ "$out/libcopies.so" -nt copies.c ] ||
  gcc $flags -fno-builtin -Wl,-z,lazy -o "$out/libcopies.so" copies.c
