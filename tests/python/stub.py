"""Makes the text of spargo/_algorithms.pyi from the algorithms' descriptors."""

import inspect
import re
import textwrap

import spargo
from spargo._descriptors import ALGORITHMS
from spargo._flags import JobFlags, RunFlags

HEAD = """# Written by tests/python/stub.py; `SPARGO_RECORD=1 pytest tests/python` writes it again.
from collections.abc import Hashable
from typing import Any, Literal, TypedDict, Unpack, overload

from ._flags import JobFlags, RunFlags
from ._running import Prediction
from ._table import Table
from ._tensor import Tensor
"""
TYPES = {"switch": "bool", "integer": "int | None", "real": "float | None"}
SELECT_THE_RESULT = {"top": ("int", "dict[Hashable, Any]"), "memory": ("int | str", "None")}


def type_of(option):
    if option.choices and option.choices[0] not in ("no", "0", "float16", "float32"):
        return f"Literal{option.choices} | None"
    return TYPES.get(option.kind, "Any")


def class_name(title):
    return "_" + "".join(word.capitalize() for word in re.findall(r"\w+", title))


def declarations(name, algorithm, classes):
    """Adds a class for each group of keywords to `classes`, and yields the function's overloads."""
    parameters = inspect.signature(getattr(spargo, name)).parameters.values()
    positional = [each for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    base = RunFlags if algorithm.reads_its_own_file else JobFlags
    taken = {*base.__annotations__, *SELECT_THE_RESULT, "features", "labels"}
    taken |= {each.name for each in positional}
    groups = {}
    for keyword, option in algorithm.keywords.items():
        if keyword not in taken:
            groups.setdefault(class_name(option.group), []).append(f"{keyword}: {type_of(option)}")
    for title, fields in groups.items():
        classes[title] = list(dict.fromkeys([*classes.get(title, []), *fields]))
    head = [
        f"{each.name}: Any{'' if each.default is each.empty else ' = ...'}" for each in positional
    ]
    named = ["labels: Any = ..."] * (
        "labels" in {each.name for each in parameters} - {each.name for each in positional}
    )
    result = "Prediction" if "valid" in algorithm.options else "Tensor"
    result = {"modularity": "float", "path": "dict[Hashable, float]"}.get(name, result)
    forms = [([], "dict[str, Any]" if algorithm.reads_its_own_file else result)]
    for keyword in SELECT_THE_RESULT.keys() & algorithm.options.keys():
        kind, selected = SELECT_THE_RESULT[keyword]
        forms = [([f"{keyword}: None = ..."], result), ([f"{keyword}: {kind}"], selected)]
    if name == "similar":
        forms = [(["top: int | None = ..."], "Table")]
    any_top = ["top: int | None = ..."] * ("top" in algorithm.options)
    forms = [([*given, "as_table: Literal[False] = ..."], kind) for given, kind in forms]
    forms.append(([*any_top, "as_table: Literal[True]"], "Table"))
    own = class_name(f"{algorithm.name} flags")
    yield f"class {own}({', '.join([base.__name__, *groups])}): ..."
    for keywords, returned in forms:
        listed = [
            *head,
            "*",
            *named,
            *keywords,
            f"**flags: Unpack[{own}]",
        ]
        yield f"@overload\ndef {name}({', '.join(listed)}) -> {returned}:"
        yield f'    """{inspect.getdoc(getattr(spargo, name)).splitlines()[0]}"""'


def text():
    classes = {}
    functions = [line for item in ALGORITHMS.items() for line in declarations(*item, classes)]
    names = textwrap.fill(f"__all__ = {list(ALGORITHMS)}", 100, subsequent_indent="    ")
    groups = [
        "\n    ".join([f"class {title}(TypedDict, total=False):", *fields])
        for title, fields in classes.items()
    ]
    return "\n".join([HEAD, names, "", *groups, "", *functions, ""])
