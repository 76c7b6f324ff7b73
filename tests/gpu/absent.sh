#!/bin/sh
# Usage: absent.sh SPARGO [PLUGIN]
# Without the plug-in, and then with it but no GPU, the command works and says what is missing.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1" "$scratch/spargo"
printf '1 2\n2 3\n' >"$scratch/edges.txt"

expect_missing() {
    "$scratch/spargo" pagerank "$scratch/edges.txt" >/dev/null
    status=0
    "$scratch/spargo" pagerank "$scratch/edges.txt" --backend cuda 2>"$scratch/said" || status=$?
    cat "$scratch/said"
    test "$status" = 1
    grep -Eq "$1" "$scratch/said"
}

expect_missing 'CUDA plug-in, spargo_cuda.so, is not installed'
if [ $# = 2 ]; then
    cp "$2" "$scratch"
    export CUDA_VISIBLE_DEVICES=
    expect_missing 'NVIDIA driver'
fi
