"""What counts as an edit of a stage's code."""

import pytest

from spikeflow.basics import code_digest, sources
from spikeflow.sweep.methods import EDITED, methods

FILES = {
    "main": '''
"""A module."""
from math import floor
from spikeflow.helper import scaled
UNUSED = 1
def entry(x: int) -> int:
    """A function."""
    if x < 0:
        raise ValueError("below zero")
    return floor(scaled(x))  # a comment
''',
    "helper": """
from . import tables
FACTOR, OFFSET = 2, 0
def scaled(x):
    return FACTOR * x + tables.SHIFT[0]
def other():
    return 1
""",
    "tables": "SHIFT = [0]\nSHIFT[0] = 3\n",
}


@pytest.fixture
def digest(tmp_path, monkeypatch):
    def forget():
        sources.source_of.cache_clear()
        code_digest._pieces.cache_clear()

    def after_edit(old, new):
        assert any(old in text for text in FILES.values())
        for name, text in FILES.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
        forget()
        return code_digest.code_digest(("spikeflow.main", "entry"))

    monkeypatch.setattr(sources, "PACKAGE", tmp_path)
    yield after_edit
    forget()


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("a comment", "another", False),
        ("A function.", "Other words.", False),
        ("x: int", "x: float", False),
        ("below zero", "negative", False),
        ("UNUSED = 1", "UNUSED = 2", False),
        ("return 1", "return 2", False),
        ("FACTOR * x", "(FACTOR\n      * x)", False),
        ("x < 0", "x <= 0", True),
        ("= 2, 0", "= 2.0, 0", True),
        ("SHIFT[0] = 3", "SHIFT[0] = 4", True),
        ("import floor", "import ceil as floor", True),
        ("import scaled", "import other as scaled", True),
        ("UNUSED = 1", "print(1)", True),
        ("def other", "@overload(len)\ndef other", True),
    ],
)
def test_only_code_that_can_be_reached_counts(digest, old, new, counts):
    assert (digest(old, new) != digest(old, old)) == counts


def test_the_code_is_pinned(tmp_path):
    edited = [stage for stage, method in methods(tmp_path).items() if EDITED in method]
    assert not edited, "if numbers change, raise their method in methods.json; run `spikeflow pin`"
