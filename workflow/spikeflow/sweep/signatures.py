"""What an analysis needs, from the names of its function's arguments. Its file is not run."""

import ast
from pathlib import Path
from typing import NamedTuple

from spikeflow.basics.errors import InputError

GRAPHS = ("graph", "weighted_graph", "directed_graph")
# jobs/analyse.py gives these, and docs/own-measures.md describes them.
ARGUMENTS = (
    *GRAPHS,
    *("run", "network", "positions", "labels"),
    *("parameters", "seed", "threads", "precision"),
)


class Signature(NamedTuple):
    """Of the function to call."""

    function: str
    arguments: tuple[str, ...]  # in the order of ARGUMENTS
    optional: tuple[str, ...]  # those with a default


def signature_in(file: Path) -> Signature:
    """Of `measure`, or else of the function named as the file, or else of the only public one."""
    try:
        body = ast.parse(file.read_bytes(), str(file)).body
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{file} is not valid Python: {error}") from None
    functions = {each.name: each.args for each in body if isinstance(each, ast.FunctionDef)}
    public = [name for name in functions if not name.startswith("_")]
    candidates = [name for name in ("measure", file.stem) if name in functions][:1] or public
    if len(candidates) != 1:
        raise InputError(f"{file} must define a function called `measure`, as in measure(graph)")
    function = candidates[0]
    args = functions[function]
    listed = [each.arg for each in (*args.posonlyargs, *args.args)]
    named = {each.arg: d for each, d in zip(args.kwonlyargs, args.kw_defaults, strict=True)}
    optional = listed[len(listed) - len(args.defaults) :] + [name for name in named if named[name]]
    names = [*listed, *named]
    unknown = [name for name in names if name not in (*ARGUMENTS, *optional)]
    if unknown or args.posonlyargs or not {*GRAPHS, "run", "network"} & set(names):
        fault = f"an argument called `{unknown[0]}`" if unknown else "no graph, run or network"
        raise InputError(
            f"{file}: {function}() takes {fault} by name. The names of its arguments say what it "
            f"is given: {', '.join(ARGUMENTS)}"
        )
    return Signature(function, tuple(name for name in ARGUMENTS if name in names), tuple(optional))
