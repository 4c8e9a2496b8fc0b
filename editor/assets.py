"""Where the files that are not Python live."""

from pathlib import Path
from wsgiref.headers import Headers

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

UI_DIR = _ROOT / "static" / "dist"
TEMPLATES_DIR = _ROOT / "templates"
EXAMPLES_DIR = _ROOT / "examples"
DOCS_DIR = _ROOT / "docs"


def cache_hashed_files(headers: Headers, path: str, url: str) -> None:
    """servestatic's middleware knows only Django's hashed names, and ignores SERVESTATIC_IMMUTABLE_FILE_TEST."""
    if url.startswith("/static/assets/"):
        headers["Cache-Control"] = "max-age=31536000, public, immutable"
