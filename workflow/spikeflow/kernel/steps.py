"""Compile a step only as far as its callers need.

Numba would optimise each step and make machine code of it, and do both again in every caller, at
every depth. That was a third of the time that the engine takes to compile. A kernel holds a copy
of all its steps, so it is enough to do both there.
"""

from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _ForCallers(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the callers' copy, which is kept
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # LLVM emits no code for it
        super()._finalize_specific()


class StepCompiler(Compiler):
    """Numba's `pipeline_class` for a step."""

    def __init__(self, typing: Any, target: Any, _library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _ForCallers(target.codegen(), "step"), *rest)


def for_any_constant(compiled: Any) -> Any:
    """Compile a numba function once, and not again for each constant that it is given."""
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda arguments, keywords: template_for(
        tuple(map(types.unliteral, arguments)), keywords
    )
    return compiled
