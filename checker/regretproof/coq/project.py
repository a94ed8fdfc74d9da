"""A folder that Coq can build: exported files, and the library that they need."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path

from .export import HEAD
from .wording import Identifiers

ROOT = "Regretproof"
LISTING = "_CoqProject"


def library() -> dict[str, str]:
    """The text of each file of the library, by its path in a project."""
    sources = sorted(files(__package__).joinpath("Library").iterdir(), key=lambda each: each.name)
    return {f"Library/{each.name}": each.read_text(encoding="utf-8") for each in sources if each.name.endswith(".v")}


def file_names(labels: Iterable[str]) -> list[str]:
    """As near to each label as Coq allows."""
    names = Identifiers()
    return [f"{names.fresh(label)}.v" for label in labels]


def exported_to(folder: Path) -> list[str]:
    """The files that earlier exports have left there."""
    found = (path for path in sorted(folder.glob("*.v")) if [path.name] == file_names([path.stem]) and path.is_file())
    return [path.name for path in found if path.read_bytes().startswith(HEAD.encode())]


def project(exported: Mapping[str, str], others: Iterable[str] = ()) -> dict[str, str]:
    """The text of every file, by its path. The `others` are to be built too."""
    sources = library() | dict(exported)
    return sources | {LISTING: "\n".join([f"-Q . {ROOT}", *sorted({*sources, *others}), ""])}
