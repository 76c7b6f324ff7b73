"""Runs the code and the commands of docs/warehouse.md, in the page's order."""

import re
import shlex
import subprocess
from pathlib import Path

from test_tables import COMMAND

PAGE = Path(__file__).resolve().parents[2] / "docs/warehouse.md"


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```(python|console)\n(.*?)```", PAGE.read_text(), re.DOTALL)
    assert len(blocks) == 5
    names = {}
    for language, text in blocks:
        if language == "python":
            exec(text, names)
            continue
        line, shown = text.removeprefix("$ spargo ").split("\n", 1)
        done = subprocess.run([*COMMAND, *shlex.split(line)], capture_output=True, text=True)
        pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
        assert done.returncode == 0, done.stderr
        assert re.fullmatch(pattern, (done.stdout + done.stderr).strip(), re.DOTALL)
