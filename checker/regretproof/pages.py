"""Gathering what a page shows about one file, and having it rendered: a chapter of a report, or a notebook's cell."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from .base.budget import Budget
from .base.threads import one_at_a_time

if TYPE_CHECKING:
    from .checking.results import ClaimResult, FileResult
    from .present.page.report import Chapter

_REPAIR_SECONDS = 30.0


@one_at_a_time
def notebook_html(result: object) -> str:
    """What Jupyter shows. A file gets its chapter less the searches, which would keep the cell waiting."""
    from .checking.results import FileResult
    from .present.page.notebook import cell_html
    from .teach.explanation import explanation_with_proofs

    return cell_html(explanation_with_proofs(result) if isinstance(result, FileResult) else result)


@one_at_a_time
def written_chapter(chapter: Chapter, alone: bool, timeout: float) -> str:
    from .present.page.report import chapter_html
    from .teach.explanation import explanation_with_proofs, with_tightness

    budget = Budget.lasting(timeout)
    found = explanation_with_proofs(chapter.file, seconds=timeout)
    found = replace(found, repairs=_repairs(chapter.file, budget))
    found = with_tightness(found, budget.seconds)
    return chapter_html(chapter, replace(found, timed_out=not budget.seconds), alone=alone)


def _repairs(file: FileResult, budget: Budget) -> dict[str, ClaimResult]:
    from .teach.corrections import could_repair, uncorrected

    repairs = {}
    for false in uncorrected(file):
        if file.system and budget.seconds:
            from .suggest import suggest

            seconds = min(_REPAIR_SECONDS, budget.seconds / 2)  # Its final check takes as long again.
            advice = suggest(file.system, theorem=false.name, timeout=seconds)
            found = (advice.result[each.theorem] for each in advice.suggestions if each.kind == "repair")
            if repair := next((each for each in found if could_repair(each.claim, false.claim)), None):
                repairs[false.name] = repair
    return repairs
