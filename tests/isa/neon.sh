#!/bin/sh
# neon.sh BUILD: cross-compiles the kernels for 64-bit Arm, and checks them under qemu-user.
set -eu
cmake -S "$(dirname "$0")/cross" -B "$1" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_C_FLAGS_RELEASE=-O2 -DSPARGO_WERROR=ON -DSPARGO_GRAPHBLAS=OFF -DSPARGO_OPENBLAS=OFF
cmake --build "$1" --parallel "$(nproc)"
qemu-aarch64 -L /usr/aarch64-linux-gnu "$1/check_kernels" neon
