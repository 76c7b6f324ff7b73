#!/bin/sh
# Fails where the archives that are given define one name twice. A static link would take the
# first without a word.
set -eu
names=$(nm --defined-only --extern-only "$@" | awk '$2 ~ /^[TDRB]$/ { print $3 }')
[ -n "$names" ]
! echo "$names" | sort | uniq -d | grep .
