"""A folder that Coq can build: exported files, and the library that they need."""

from __future__ import annotations

from collections.abc import Mapping
from importlib.resources import files

from .wording import Identifiers

ROOT = "Regretproof"


def library() -> dict[str, str]:
    """The text of each file of the library, by its path in a project."""
    sources = sorted(files(__package__).joinpath("Library").iterdir(), key=lambda each: each.name)
    return {f"Library/{each.name}": each.read_text(encoding="utf-8") for each in sources if each.name.endswith(".v")}


def project(exported: Mapping[str, str]) -> dict[str, str]:
    """The text of every file, by its path. Each of `exported` is named as nearly as Coq allows."""
    names = Identifiers()
    sources = library() | {f"{names.fresh(label)}.v": text for label, text in exported.items()}
    return sources | {"_CoqProject": "\n".join([f"-Q . {ROOT}", *sources, ""])}
