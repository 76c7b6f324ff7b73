"""Checks the CUDA back end on a real GPU, and then times it beside torch.sparse on the same card.

    python3 apps/bench/gpu.py build

The checks need only the CUDA Toolkit and a build with tests. The timings also need the build's
Python package, and a PyTorch with CUDA.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path


def run(*command: object, **variables: str) -> None:
    words = [str(word) for word in command]
    print("==", *words, flush=True)
    if subprocess.run(words, env=os.environ | variables, check=False).returncode != 0:
        raise SystemExit(f"FAILED: {' '.join(words)}")


def require_gpu(command: Path) -> None:
    listing = subprocess.run([command, "backends"], capture_output=True, text=True, check=True)
    for line in listing.stdout.splitlines():
        if line.split()[:3] == ["cuda", "not", "usable:"]:
            raise SystemExit(f"Nothing was run: {line.partition(': ')[2]}")


def check(build: Path) -> None:
    suite = build / "test_gpu_results_on_device"
    require_gpu(build / "spargo")
    if not suite.exists():
        raise SystemExit(f"There is no {suite}; install Check, and build the tests")
    if not shutil.which("compute-sanitizer"):
        raise SystemExit("compute-sanitizer is not on the PATH; add the CUDA Toolkit's bin folder")
    run("nvidia-smi", "--list-gpus")
    run(build / "spargo", "backends", "--check")
    run(suite, CK_TIMEOUT_MULTIPLIER="10")
    # The kernels have no shared memory or barriers, which are all that its other two tools watch.
    for tool in ["memcheck", "--leak-check", "full"], ["initcheck"]:
        run("compute-sanitizer", "--error-exitcode", 1, "--tool", *tool, suite, CK_FORK="no")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--scale", type=int, default=20, help="graphs have about 2**SCALE nodes")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    check(build)
    sys.path.insert(0, str(build / "python"))
    try:
        import gpu_timings
    except ImportError as missing:
        raise SystemExit(f"The checks passed, but nothing was timed: {missing}") from None
    gpu_timings.report(build, arguments.scale)


if __name__ == "__main__":
    main()
