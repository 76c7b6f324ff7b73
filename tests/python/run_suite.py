"""run_suite.py FILE [PACKAGE...]: runs one suite, or tells CTest that it lacks a package."""

import importlib.util
import sys

SKIPPED = 77

suite, *packages = sys.argv[1:]
missing = [name for name in ["pytest", "numpy", *packages] if not importlib.util.find_spec(name)]
if missing:
    print(f"Skipped: {sys.executable} lacks {', '.join(missing)}")
    sys.exit(SKIPPED)
sys.exit(importlib.import_module("pytest").main([suite]))
