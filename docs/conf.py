"""Sphinx's settings. Its source folder is the repository, so that links are those of the files."""

import spikeflow

project, release = "spikeflow", spikeflow.__version__
root_doc = "docs/index"
include_patterns = ["*.md", "docs", "docs/**", "config", "config/README.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

myst_heading_anchors = 4
default_role = "literal"  # docstrings mark code as Markdown does
python_maximum_signature_line_length = 88

html_theme = "furo"
html_show_copyright = False
