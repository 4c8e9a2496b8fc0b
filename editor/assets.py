"""Where the files that are not Python live."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

UI_DIR = _ROOT / "static" / "dist"
TEMPLATES_DIR = _ROOT / "templates"
EXAMPLES_DIR = _ROOT / "examples"
