"""How the library's errors, notes and progress reach a Python user. native/events.c calls these."""

from __future__ import annotations

import contextvars
import logging
import re
import sys
import threading

from ._descriptors import ALGORITHMS, keyword_for

log = logging.getLogger("spargo")
is_quiet = contextvars.ContextVar("is_quiet", default=False)

_BAR_WIDTH, _LINE_WIDTH = 30, 76
_OPTIONS = [option for each in ALGORITHMS.values() for option in each.options.values()]
# Quoted text and a file's rows, which are indented by four, are the user's own, and are kept.
_KEPT = r'"[^"\n]*"|`[^`\n]*`|\n    .*'
_VALUE = r"""'[^'\n]*'|"[^"\n]*"|(?!--)[^\s;,()]*[^\s;,.:?()]"""
_FLAG = re.compile(
    rf"({_KEPT})|(?<![^\s(])(?:--([a-z][a-z-]*)|-o)(?![\w/])(?: ({_VALUE}))?( (?=--))?"
)
# The words that follow a flag in a message without being its value.
_PROSE = {"and", "or", "takes", "names", "needs", "writes", "lists", "give", "draws", "cannot"}


def _spell(found: re.Match[str]) -> str:
    kept, name, word, gap = found.groups()
    options = [option for option in _OPTIONS if option.name == (name or "output")]
    if kept or not options:
        return found[0]
    if name == "each-source":
        return found[0].replace("--each-source", "personalized_pagerank").replace(" FILE", "")
    keyword, comma = keyword_for(name or "output"), ", " if gap else ""
    rest = f" {word}{gap or ''}" if word else comma
    if options[0].kind == "switch":
        return ("header=False" if name == "no-header" else f"{keyword}=True") + rest
    if not word or word == options[0].value:
        return keyword + comma
    if re.fullmatch(r"\d[\d.]*", word):
        return f"{keyword}={word}{comma}"
    is_text = options[0].kind in ("text", "words") and word not in _PROSE
    if is_text or any(word in each.choices for each in options):
        value = word.strip("'\"")
        return f"{keyword}={value!r}{comma}"
    return keyword + rest


def respell(message: str) -> str:
    """Turns the flags in a message into keywords: --norm none becomes norm='none'."""
    return _FLAG.sub(_spell, message)


def note(text: str) -> None:
    if log.isEnabledFor(logging.INFO):
        log.info("%s", respell(text))


def _has_audience() -> bool:
    if (
        is_quiet.get()
        or sys.stderr is None
        or threading.current_thread() != threading.main_thread()
    ):
        return False
    return type(sys.stderr).__module__.startswith("ipykernel") or sys.stderr.isatty()


def show_progress(
    task: str, fraction: float, seconds: float, left: str = "", advice: str | None = None
) -> None:
    """Draws over the previous bar, in a terminal or a notebook. No `task` erases the bar."""
    if not _has_audience():
        return
    if advice:
        print(f"\r{f'about {left} left: {respell(advice)}':{_LINE_WIDTH}}", file=sys.stderr)
    filled = "#" * int(min(fraction, 1) * _BAR_WIDTH)
    bar = f"[{filled:{_BAR_WIDTH}}] {fraction:4.0%}  " if fraction >= 0 else ""
    line = f"{task:12} {bar}{seconds:.0f} s{left and ', left: '}{left}" if task else ""
    print(f"\r{line:{_LINE_WIDTH}}", end="" if task else "\r", file=sys.stderr, flush=True)
