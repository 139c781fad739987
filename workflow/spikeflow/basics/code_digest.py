"""A digest of the code that a function can reach, which only a change to that code alters.

Comments, docstrings, annotations, layout, error messages, the file that holds a definition, and
all definitions that the function does not use are left out.
"""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from importlib.util import resolve_name
from typing import Any, NamedTuple

from spikeflow.basics.sources import digest_of, file_of, source_of

EVERYTHING = "*"  # in place of a name: the whole module
_ON_IMPORT = ""  # the statements that act when the module is imported
_UNREAD_FIELDS = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx"}

# These check, report or keep results, and decide no number.
_NO_NUMBERS = {
    *(
        f"spikeflow.basics.{name}"
        for name in ("amounts", "errors", "limits", "machine", "parameters")
    ),
    *(f"spikeflow.kernel.{name}" for name in ("cache", "progress")),
    *(f"spikeflow.storage.{name}" for name in ("atomic", "checkpoint")),
    "spikeflow.sweep.stages",
}


class _Piece(NamedTuple):
    """One definition or import, as text, with the (module, name) of each thing that it uses."""

    text: str
    uses: list[tuple[str, str]]


@cache
def numbers_digest(*roots: tuple[str, str]) -> str:
    """`code_digest` of just the code that can change a number."""
    return code_digest(*roots, ignored=_NO_NUMBERS)


def code_digest(*roots: tuple[str, str], ignored: Collection[str] = ()) -> str:
    """Follow each (module, name) through the package, except into the `ignored` modules."""
    seen, waiting, texts = set(), list(roots), set()
    while waiting:
        module, name = wanted = waiting.pop()
        if wanted in seen or module in ignored:
            continue
        seen.add(wanted)
        pieces = _pieces(module)
        for key in pieces if name == EVERYTHING else (name, _ON_IMPORT):
            for piece in pieces.get(key, ()):
                texts.add(piece.text)
                waiting += piece.uses
    return digest_of(*sorted(texts - {""}))


@cache
def _pieces(module: str) -> dict[str, list[_Piece]]:
    """The module's definitions and imports, by the name that each binds."""
    tree, pieces = ast.parse(source_of(module), str(file_of(module))), defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name, piece in _imports(node, module):
                pieces[name].append(piece)
    for statement in filter(_acts, tree.body):
        used: set[str] = set()
        piece = _Piece(_spelled(statement, used), [(module, name) for name in used])
        for name in _bound_by(statement):
            pieces[name].append(piece)
    return dict(pieces)


def _imports(node: ast.Import | ast.ImportFrom, module: str) -> Iterator[tuple[str, _Piece]]:
    origin = ""
    if isinstance(node, ast.ImportFrom):
        origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        whole = f"{origin}.{alias.name}".lstrip(".")
        if not whole.startswith("spikeflow."):
            yield name, _Piece(f"{name} is {whole}", [])
        else:
            target = (whole, EVERYTHING) if file_of(whole).exists() else (origin, alias.name)
            text = f"{name} is {alias.name}" if alias.asname else ""
            yield _ON_IMPORT if name == EVERYTHING else name, _Piece(text, [target])


def _bound_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        # A decorator such as `@overload(f)` puts the definition to use without its name.
        calls = [each.func for each in statement.decorator_list if isinstance(each, ast.Call)]
        registers = any(ast.unparse(call) != "dataclass" for call in calls)
        return [_ON_IMPORT if registers else statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        parts = [part for target in targets for part in ast.walk(target)]
        if not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts):
            return [part.id for part in parts if isinstance(part, ast.Name)]
    return [_ON_IMPORT]


def _acts(node: Any) -> bool:
    """False for a docstring, a type's name, and an import, which counts where it is used."""
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    return not isinstance(node, ast.Import | ast.ImportFrom | ast.TypeAlias)


def _spelled(node: Any, used: set[str]) -> str:
    """The tree as text that is the same in every version of Python. Adds its names to `used`."""
    if isinstance(node, list):
        return f"[{','.join(_spelled(item, used) for item in node if _acts(item))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.Raise):
        return "raise"
    if isinstance(node, ast.Name):
        used.add(node.id)
    if isinstance(node, ast.JoinedStr):  # versions differ in whether they keep empty text
        return "f" + _spelled([part for part in node.values if vars(part)["value"] != ""], used)
    fields = (
        f"{name}={_spelled(value, used)}"
        for name, value in ast.iter_fields(node)
        if name not in _UNREAD_FIELDS and value is not None and value != []
    )
    return f"{type(node).__name__}({','.join(fields)})"
