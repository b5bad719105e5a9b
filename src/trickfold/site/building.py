"""An exercise, to the files of its site.

Each file but `index.html` is in a folder whose name changes with its contents. So no cache can mix
two builds.
"""

import json
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path

from trickfold.classroom import CannotCheck
from trickfold.classroom.generation.suite import TestSuite
from trickfold.site.forms import ASSETS
from trickfold.site.packing import python_zip
from trickfold.site.page import Addresses, page

CDN = "https://cdn.jsdelivr.net/npm"
VERSIONS = {"pyodide": "314.0.8", "codemirror": "5.65.21"}
NPM_FILES = {
    "pyodide": "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm python_stdlib.zip pyodide-lock.json",
    "codemirror": "lib/codemirror.js lib/codemirror.css mode/python/python.js LICENSE",
}
INDEX, BUILD = "index.html", r"trickfold-[0-9a-f]{16}"


def site_files(suite: TestSuite, node_modules: Path | None) -> dict[str, bytes]:
    """By their paths, with `INDEX` last. With `node_modules`, the site needs no other host."""
    exercise = suite.exercise
    if not exercise.settings.practice:
        raise CannotCheck(
            f"a site sends {exercise.name}'s solution to every browser, so it is only for "
            "an exercise with SETTINGS = Settings(practice=True)"
        )
    copies = dict(_copies(node_modules)) if node_modules else {}
    scripts = (*sorted(ASSETS.glob("*.js")), ASSETS / "style.css")
    own = {file.name: file.read_bytes() for file in scripts} | {"python.zip": python_zip(suite)}
    unplaced = page(suite, _addresses("", bool(copies))).encode()
    build = f"trickfold-{_checksum({**own, INDEX: unplaced})}"
    placed = {f"{build}/{name}": data for name, data in own.items()}
    return copies | placed | {INDEX: page(suite, _addresses(build, bool(copies))).encode()}


def _checksum(files: Mapping[str, bytes]) -> str:
    return sha256(b"".join(sha256(data).digest() for data in files.values())).hexdigest()[:16]


def _addresses(build: str, has_copies: bool) -> Addresses:
    def address(package: str, file: str) -> str:
        return (
            _copy_of(package, file) if has_copies else f"{CDN}/{package}@{VERSIONS[package]}/{file}"
        )

    pyodide = [address("pyodide", file) for file in NPM_FILES["pyodide"].split()]
    return Addresses(build, address("codemirror", ""), pyodide)


def _copy_of(package: str, file: str) -> str:
    """A browser runs a module only if it is served as one, and nginx has no type for `.mjs`."""
    return f"{package}-{VERSIONS[package]}/{file.replace('.mjs', '.js')}"


def _copies(node_modules: Path) -> Iterator[tuple[str, bytes]]:
    install = "npm install " + " ".join(f"{name}@{version}" for name, version in VERSIONS.items())
    for name, version in VERSIONS.items():
        about = node_modules / name / "package.json"
        if not about.is_file() or json.loads(about.read_bytes()).get("version") != version:
            raise CannotCheck(f"{node_modules} has no {name} {version}; run: {install}")
        for file in NPM_FILES[name].split():
            if not (node_modules / name / file).is_file():
                raise CannotCheck(f"{node_modules / name} lacks {file}; run: {install}")
            yield _copy_of(name, file), (node_modules / name / file).read_bytes()
