"""Builds the web UI into static/dist, unless what is there was built from the same sources."""

import gzip
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "static" / "dist"
STAMP = DIST / ".sources"
COMPRESSIBLE = (".js", ".css", ".svg")


def main() -> None:
    sources = _digest_of_sources()
    if STAMP.exists() and STAMP.read_text() == sources:
        return
    installed = ROOT / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (ROOT / "package-lock.json").stat().st_mtime:
        _npm("ci")
    _npm("run", "build")
    compress(DIST)
    STAMP.write_text(sources)


def _digest_of_sources() -> str:
    # Content rather than times, which neither git nor a source archive keeps.
    files = [ROOT / name for name in ("package.json", "package-lock.json", "tsconfig.json", "vite.config.ts")]
    files += [file for folder in ("src", "public") for file in (ROOT / "static" / folder).rglob("*") if file.is_file()]
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.relative_to(ROOT).as_posix().encode() + b"\0" + file.read_bytes())
    return digest.hexdigest()


def _npm(*arguments: str) -> None:
    npm = shutil.which("npm")
    if npm is None:
        sys.exit("Building the web UI needs Node 20.19 or later, with npm. Install it, or install a built wheel.")
    if subprocess.run([npm, *arguments], cwd=ROOT, check=False).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed, for the reason above.")


def compress(folder: Path) -> None:
    """servestatic sends NAME.gz in place of NAME to browsers that accept it."""
    for file in list(folder.rglob("*")):
        if file.suffix in COMPRESSIBLE:
            file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
