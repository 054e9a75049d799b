"""The website. Build it with: python -m sphinx -W --keep-going docs build/site"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "extensions"))

project = "cbirlib"
language = "en"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "sphinx.ext.viewcode",
    "api_pages",
    "lesson_pages",
    "mathml",
]

myst_enable_extensions = ["deflist", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"  # the solutions hold their outputs, and the tests keep those true
nb_merge_streams = True

autosummary_generate = False
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
add_module_names = False
default_role = "code"
napoleon_use_ivar = True
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "cbirlib"
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_search_scorer = str(Path(__file__).with_name("search_scorer.js"))
html_copy_source = False
html_show_search_summary = False  # an excerpt could quote a solution
html_show_copyright = False
