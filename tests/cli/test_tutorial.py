"""Runs the commands of the pages that use the sample data, and checks what they print."""

import os
import re
import shutil
import subprocess

from harness import ROOT, SPARGO, CommandTest

COMMAND_AND_OUTPUT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


class Tutorial(CommandTest):
    def test_each_command_prints_what_the_page_shows(self):
        for name, count in [("tutorial.md", 11), ("events.md", 1), ("typed.md", 3)]:
            with self.subTest(name):
                self.check_page((ROOT / "docs" / name).read_text(), count)

    def check_page(self, page, fewest_steps):
        shutil.copytree(ROOT / "apps/examples/data", self.folder, dirs_exist_ok=True)
        steps = COMMAND_AND_OUTPUT.findall(page)
        self.assertEqual(len(steps), page.count("\n$ "))
        self.assertGreaterEqual(len(steps), fewest_steps)
        for command, shown in steps:
            done = subprocess.run(
                command,
                shell=True,
                cwd=self.folder,
                env=os.environ | {"PATH": f"{SPARGO.parent}{os.pathsep}{os.environ['PATH']}"},
                capture_output=True,
                text=True,
                timeout=100,
            )
            printed = (done.stdout + done.stderr).strip()
            self.assertEqual(done.returncode, shown.startswith("spargo: "), f"{command}\n{printed}")
            pattern = ".*".join(re.escape(part.strip()) for part in shown.split("..."))
            self.assertRegex(printed, re.compile(rf"\A{pattern}\Z", re.DOTALL), command)
