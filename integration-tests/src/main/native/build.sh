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
