"""Sphinx's settings. Its source folder is the repository, so that links are those of the files."""

import re

import spikeflow

project, release = "spikeflow", spikeflow.__version__
root_doc = "docs/index"
include_patterns = ["*.md", "docs", "docs/**", "config", "config/README.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
default_role = "literal"  # docstrings mark code as Markdown does
autodoc_type_aliases = {"Matrix": "Matrix", "ArrayLike": "ArrayLike"}
python_maximum_signature_line_length = 88

html_theme = "furo"
html_show_copyright = False


def _plain_aliases(app, what, name, member, options, signature, returns):
    """Within a union, Sphinx prints its own wrapper around an alias."""
    return signature and re.sub(r"TypeAliasForwardRef\('(\w+)'\)", r"\1", signature), returns


def setup(app):
    app.connect("autodoc-process-signature", _plain_aliases)
