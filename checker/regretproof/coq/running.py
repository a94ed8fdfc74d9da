"""Having Coq check an export. The library is built once, and kept in the user's cache."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from ..base.errors import InputError
from ..language.system import Claim
from .export import Export
from .project import ROOT, library

# What the standard library's real numbers and classical logic rest on.
AXIOMS = frozenset({"sig_forall_dec", "sig_not_dec", "functional_extensionality_dep", "classic"})
_LONGEST = 10**6  # The system cannot wait for an infinite number of seconds.
_HOW_TO_INSTALL = "On Debian 12, run `apt install coq`; elsewhere, `opam install coq.8.16.1`."


def _run(*command: str, folder: Path | None = None, seconds: float | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        timeout=seconds,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def built_library(say: Callable[[str], object] = lambda _: None) -> Path:
    """The folder that has it compiled by the Coq on the path."""
    if not (shutil.which("coqc") and shutil.which("coqdep")):
        raise InputError(f"Coq is not installed: `coqc` and `coqdep` must be on the path. {_HOW_TO_INSTALL}")
    sources, version = library(), _run("coqc", "--version").stdout
    folder = user_cache_path("regretproof") / f"coq-{sha256(repr((version, sources)).encode()).hexdigest()[:16]}"
    if not folder.is_dir():
        say("building the library for Coq, which is done once")
        try:
            _build(sources, folder)
        except OSError as error:
            cause = f"The library for Coq cannot be kept here: {error.strerror}. Set XDG_CACHE_HOME to another place."
            raise InputError(cause, str(folder.parent)) from None
    return folder


def _build(sources: Mapping[str, str], folder: Path) -> None:
    """The folder appears whole or not at all."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        for name, text in sources.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_text(text, encoding="utf-8")
        for name in _run("coqdep", "-Q", ".", ROOT, "-sort", *sources, folder=draft).stdout.split() or sources:
            done = _run("coqc", "-Q", ".", ROOT, name, folder=draft)
            if done.returncode:
                raise InputError(
                    f"This Coq cannot build the library, which is for 8.16: {_error(done)} {_HOW_TO_INSTALL}"
                )
        with suppress(OSError):  # Another process may have been quicker.
            draft.rename(folder)


def _error(done: subprocess.CompletedProcess[str]) -> str:
    message = " ".join(done.stderr.rpartition("Error:")[2].split()) or f"It ended with status {done.returncode}."
    return message if len(message) < 200 else f"{message[:200]}…"


def objection(text: str, seconds: float) -> str | None:
    """None if Coq accepts the file, and finds no axioms behind it but the usual ones."""
    compiled = built_library()
    with TemporaryDirectory() as scratch:
        Path(scratch, "Exported.v").write_text(text, encoding="utf-8")
        try:
            done = _run(
                "coqc", "-Q", str(compiled), ROOT, "Exported.v", folder=Path(scratch), seconds=min(seconds, _LONGEST)
            )
        except subprocess.TimeoutExpired:
            return "Coq did not finish in time. Allow more with --timeout"
    if done.returncode:
        return f"Coq refused its proof. Please report this: {_error(done)}"
    assumed = {
        each.rpartition(".")[2] for each in re.findall(r"^(?!Axioms:|Closed )[^\s:]+", done.stdout, re.MULTILINE)
    }
    return f"Coq found that it rests on {', '.join(sorted(assumed - AXIOMS))}" if assumed - AXIOMS else None


def confirmed(write: Callable[[Sequence[Claim]], Export], claims: Sequence[Claim], seconds: float) -> Export:
    """An export that Coq has accepted. If it refuses the whole, each claim is tried by itself, with time of its own."""
    whole = write(claims)
    if not whole.rests_on or not objection(whole.text, seconds):
        return whole
    exported = [claim for claim in claims if claim.name in whole.rests_on]
    refused: dict[str, str] = {}
    for claim in sorted(exported, key=lambda each: len(whole.rests_on[each.name])):
        if fallen := sorted(whole.rests_on[claim.name] & refused.keys()):
            refused[claim.name] = f"it rests on `{fallen[0]}`"
        elif why := objection(write([claim]).text, seconds):
            refused[claim.name] = why
    rest = write([claim for claim in exported if claim.name not in refused])
    return replace(rest, left_out={**whole.left_out, **refused})
