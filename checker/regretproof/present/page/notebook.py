"""Results as Jupyter shows them: pieces of the report, which bring their own style."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from ...checking.results import ClaimResult, FileResult
from ...language.system import System
from ...running.playing import Run
from ...teach.chains.told import Told
from ...teach.explanation import Explanation
from ...worst_case import WorstTable
from ..text import printable
from .report import Chapter, asset, templates


def cell_html(shown: object) -> str:
    match shown:
        case Explanation():
            return _cell("file", shown.file, shown.proofs, explanation=shown)
        case ClaimResult():
            system = shown.system or System("", "", "", (), None, {}, None, (shown.claim,))  # Enough to typeset it.
            return _cell("claim", FileResult("", system, (shown,)), result=shown)
        case Run():
            return _cell("run", FileResult("", shown.system), run=shown)
        case WorstTable():
            return _cell("worst", FileResult("", shown.system), table=shown)
    raise TypeError(f"a {type(shown).__name__} has no page")


def _cell(kind: str, file: FileResult, proofs: Mapping[str, Told] | None = None, **values: object) -> str:
    """Cells share one document, so ids depend on what is shown."""
    shown = repr((file.system and file.system.text, [each.name for each in file.claims]))
    chapter = Chapter(file, "proof-" + hashlib.sha256(shown.encode()).hexdigest()[:8], proofs or {})
    template, style, script = templates().get_template("cell.html"), asset("report.css"), asset("stepper.js")
    return printable(template.render(kind=kind, c=chapter, level=3, style=style, script=script, **values))
