#!/bin/sh
# exports.sh LIBRARY [--update]: compares the library's exported symbols with exports.txt, or
# rewrites that list.
set -eu
list=$(dirname "$0")/exports.txt
symbols=$(nm --dynamic --defined-only --format=posix "$1" | cut -d ' ' -f 1 | LC_ALL=C sort)

if [ "${2-}" = --update ]; then
    echo "$symbols" >"$list"
elif ! echo "$symbols" | diff -u "$list" -; then
    echo "Exports are permanent once released. If these are meant, build the target update_exports."
    exit 1
fi
