"""The manual's reference agrees with the code. `.ci/docs` builds it and runs its examples."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

import spikeflow as sf
from spikeflow.storage import schemas
from spikeflow.sweep.stages import ANALYSES, CORE
from spikeflow.tables.meanings import OWN, SHARED, meaning_of
from spikeflow.tables.reference import SECTIONS, columns_page

DOCS = Path(__file__).parent.parent / "docs"
TABLES = {name: schema for part in SECTIONS.values() for name, (schema, _) in part.items()}


def test_every_column_has_a_meaning_and_every_meaning_a_column():
    for name, schema in TABLES.items():
        assert all(meaning_of(name, column) for column in schema.names)
    assert set(SHARED) <= {column for schema in TABLES.values() for column in schema.names}
    assert set(OWN) <= set(TABLES)
    for column in ("unheard_of", "unheard_of_sd"):
        with pytest.raises(KeyError):
            meaning_of("hubs", column)


def test_the_reference_has_every_table():
    assert {stage.name for stage in ANALYSES} <= set(TABLES)
    assert {stem for stage in CORE for stem in stage.writes} <= set(TABLES)
    for stage in ANALYSES:
        module = sys.modules.get(f"spikeflow.tables.{stage.name}")
        assert hasattr(module, "SUMMARY") == (f"{stage.name}_summary" in TABLES)
    unlisted = {
        name
        for name, schema in vars(schemas).items()
        if isinstance(schema, pa.Schema) and name[0] != "_" and schema not in TABLES.values()
    }
    parts = {"AXIS_COLUMNS", "POINT", "MEASURES", "FITTED_GRAPH", "FIT_POINT", "FIT_SCORES"}
    assert unlisted == parts


def test_the_page_of_columns_is_up_to_date():
    remedy = "run: python -m spikeflow.tables.reference > docs/columns.md"
    assert (DOCS / "columns.md").read_text("utf-8") == columns_page(), remedy


@pytest.mark.parametrize("name", sf.__all__)
def test_a_public_name_is_typed_and_documented(name):
    public = getattr(sf, name)
    assert inspect.getdoc(public)
    if inspect.isfunction(public):
        assert f"`{name}`" in (DOCS / "python.md").read_text("utf-8")
        signature = inspect.signature(public)
        assert signature.return_annotation is not signature.empty
        arguments = public.__doc__.partition("Args:")[2].partition("Returns:")[0]
        assert set(re.findall(r"^ {4,8}(\w+): ", arguments, re.M)) <= set(signature.parameters)


def test_the_stub_exports_every_name_and_hides_the_lazy_lookup():
    """A type checker takes `x as x` for an export, and with a `__getattr__` any name for Any."""
    stub = Path(sf.__file__).with_suffix(".pyi")
    statements = ast.parse(stub.read_text("utf-8")).body
    aliases = [a for each in statements if isinstance(each, ast.ImportFrom) for a in each.names]
    assert [alias.asname for alias in aliases] == sf.__all__
    assert not any(isinstance(each, ast.FunctionDef) for each in statements)
    assert stub.with_name("py.typed").exists()


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, spikeflow; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
