"""The verdicts of `check`, for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.console import RenderableType
from rich.text import Text

from ...base.status import Status
from ...checking.results import ClaimResult, FileResult, InCoq, Verdict
from ...language.system import Claim, System
from ...prove.outcomes import Cause, Obstacle
from ...teach.argument import claim_text
from ...teach.run_table import has_indices
from ..claims import verdict_words
from ..text import command_line, count, short_path
from ..witnesses import WitnessText, witness_texts
from .layout import BAD, OPEN, QUIET, STYLES, Lines, claim_list, indent, labelled, marked
from .rounds import FittedTable

Fact = tuple[str, RenderableType]

_MOST_FACTS = 12


def closing_view(results: Sequence[FileResult]) -> Lines:
    if any(result.system for result in results):
        yield summary(results)
    if len(results) > 1 and (unsettled := [short_path(result.path) for result in results if result.status]):
        yield f"Not as expected: {', '.join(unsettled)}"


def next_commands(results: Sequence[FileResult], *, saving: bool) -> Iterator[str]:
    """What can be done about the claims that are false against expectation."""
    false = [
        (result.path, each.claim)
        for result in results
        for each in result.claims
        if each.status is Status.WRONG and each.witness and not each.claim.about_classes
    ]
    if false and not saving:
        yield "To replay a witness with `regretproof run`, add --save DIR."
    if path := next((path for path, claim in false if claim.kind == "theorem"), None):
        yield f"To look for a repair: {command_line('suggest', path)}"


def has_early_news(result: FileResult) -> bool:
    """Whether anything is worth showing before the long search, besides that a `refute` is not met yet."""
    return any(each.status and not _awaits_witness(each, result) for each in result.claims)


def _awaits_witness(each: ClaimResult, result: FileResult) -> bool:
    return each.claim.refute and each.name in result.searching


def file_view(result: FileResult, *, brief: bool = False, full: bool = False) -> Lines:
    """A line for each claim, then the evidence.

    `brief` keeps to theorems and to what needs attention. `full` says all that was searched.
    """
    system = result.system
    assert system
    has_theorems = any(each.claim.kind == "theorem" for each in result.claims)
    listed = [
        each for each in result.claims if not brief or each.status or each.claim.kind == "theorem" or not has_theorems
    ]
    heading = Text.assemble((short_path(result.path), "bold"))
    if hidden := len(result.claims) - len(listed):
        heading.append(f"  ({count(hidden, 'more claim')} as expected)", QUIET)
    yield heading
    shared = _shared_assumptions(result.claims)
    if shared:
        yield indent(Text("; ".join(shared), QUIET))
    lines = (_line(each, result, shared, brief=brief) for each in listed)
    yield indent(claim_list(lines) if listed else "It makes no claim.")
    for each in result.claims:
        if each.coq_reason:
            yield indent(Text(f"`{each.name}` is left out of the proof for Coq: {each.coq_reason}", OPEN))
    for each in result.claims:
        if _has_evidence(each, brief=brief) and not _awaits_witness(each, result):
            yield ""
            yield from claim_view(system, each, full=full, searching=each.name in result.searching)
    others = [each for each in result.claims if _is_main(each.claim) and not _has_evidence(each, brief=brief)]
    ranges = [_range(each, full=full) for each in others if each.searched and each.name not in result.searching]
    if ranges and not brief:
        yield from ("", indent(labelled(ranges)))
    if result.searching:
        yield from ("", Text(f"Searching longer for a counterexample to {_names(result.searching)}.", QUIET))
        yield Text("To skip this, add --quick.", QUIET)


def long_search_view(early: FileResult, final: FileResult, *, brief: bool, full: bool) -> Lines:
    """What the long search adds to the view of the `early` verdicts."""
    assert final.system
    before = {each.name: each for each in early.claims}
    news = [
        each for each in final.claims if each.verdict is not before[each.name].verdict or _awaits_witness(each, early)
    ]
    if news:
        shared = _shared_assumptions(final.claims)
        yield indent(claim_list(_line(each, final, shared, brief=brief) for each in news))
    for each in news:
        if _has_evidence(each, brief=brief):
            yield from ("", *claim_view(final.system, each, full=full))
    in_vain = [each for each in final.claims if each.name in early.searching and each not in news]
    if in_vain and news:
        yield ""
    if in_vain:
        yield f"None was found for {_names([each.name for each in in_vain])}."
        shown = in_vain if full else [min(in_vain, key=lambda each: each.claim.kind != "theorem")]
        yield indent(labelled(_range(each, full=full) for each in shown))


def _is_main(claim: Claim) -> bool:
    """Whether a reader must see what it says, and how far it was searched."""
    return claim.kind == "theorem" or claim.granted


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _range(result: ClaimResult, *, full: bool) -> Fact:
    label = "checked" if result.verdict is Verdict.CHECKED else "searched"
    return label, f"{result.name}: {_searched(result, full=full)}"


def _searched(result: ClaimResult, *, full: bool) -> str:
    return (None if full else result.searched_briefly) or result.searched or ""


def _has_evidence(result: ClaimResult, *, brief: bool) -> bool:
    """Whether the claim gets a section of its own. One that only rests on another does not: the cause is told once."""
    is_own_cause = not (result.rests_on or result.granted or result.verdict is Verdict.GRANTED)
    return bool((result.status and is_own_cause) or (result.witness and not brief))


def summary(results: Sequence[FileResult]) -> Text:
    """Such as `2 files: 9 proved, 1 refuted as expected`."""
    tally = Counter((each.status, verdict_words(each)) for result in results for each in result.claims)
    parts = [
        Text(f"{number} {words}", STYLES[status] if status else "") for (status, words), number in sorted(tally.items())
    ]
    if broken := sum(result.error is not None for result in results):
        parts.append(Text(f"{count(broken, 'file')} not read", BAD))
    in_coq = Counter(each.coq for result in results for each in result.claims)
    for outcome, words in ((InCoq.ACCEPTED, "accepted by Coq"), (InCoq.LEFT_OUT, "left out for Coq")):
        if in_coq[outcome]:
            parts.append(Text(f"{in_coq[outcome]} {words}", OPEN if outcome is InCoq.LEFT_OUT else ""))
    files = f"{count(len(results), 'file')}: " if len(results) > 1 else ""
    return Text(files) + (Text(", ").join(parts) or Text("no claims"))


def _shared_assumptions(results: Sequence[ClaimResult]) -> list[str]:
    """Those under every verdict about the game, to be shown once."""
    lists = [each.assumptions for each in results if each.claim.scope.has_game]
    return [text for text in lists[0] if all(text in others for others in lists)] if lists else []


def _line(result: ClaimResult, file: FileResult, shared: Sequence[str], *, brief: bool) -> tuple[Text, Claim, Text]:
    claim = result.claim
    if _awaits_witness(result, file):
        return Text("… searching", QUIET), claim, Text("expected to be false", QUIET)
    notes = [text for text in result.assumptions if text not in shared] + list(_notes(result, brief=brief))
    about = []
    if _is_main(claim) and not _has_evidence(result, brief=brief):
        about.append(Text(claim_text(claim.statement)))
    if notes:
        about.append(Text("; ".join(notes), QUIET))
    if result.ruled_out:
        about.append(Text(f"caution: {result.caution}", OPEN))
    return marked(result.status, result.verdict), claim, Text("\n").join(about)


def _notes(result: ClaimResult, *, brief: bool) -> Iterator[str]:
    if result.coq is InCoq.ACCEPTED:
        yield "accepted by Coq"
    if result.claim.refute:
        yield "expected to be false" if result.status else "as expected"
    if result.witness and result.witness.n is not None:
        rounds = count(result.witness.length, "round")
        yield rounds if result.system and not has_indices(result.system) else f"n = {result.witness.n}, {rounds}"
    if result.obstacle:
        yield f"rests on {_names(result.rests_on)}" if result.rests_on else "see below"
    if result.granted:
        yield f"if {_names(result.granted)} {'holds' if len(result.granted) == 1 else 'hold'}"
    if result.claim.source and not brief:
        yield f"from {Path(result.claim.source).stem}"
    if result.uses and not brief:
        yield f"uses {', '.join(result.uses)}"


def claim_view(system: System, result: ClaimResult, *, full: bool = False, searching: bool = False) -> Lines:
    """What is known about one claim: the run that breaks it, or where its proof stops."""
    claim = result.claim
    yield Text.assemble(
        (f"{short_path(system.path)}:{claim.line}: ", "bold"),
        f"{claim.kind} {claim.name} is ",
        (verdict_words(result), STYLES[result.status]),
    )
    yield from evidence_view(system, result, searched="" if searching else _searched(result, full=full))


def evidence_view(system: System, result: ClaimResult, searched: str = "") -> Lines:
    facts: list[Fact] = [("claim", claim_text(result.claim.statement))]
    if result.assumptions:
        facts.append(("given", "; ".join(result.assumptions)))
    if not result.witness:
        yield indent(labelled([*facts, *_without_witness(system, result, searched)]))
        return
    first, *others = witness_texts(system, result)
    if result.hypotheses is not None:
        found = ("class", " ".join(result.hypotheses)) if first.table else ("fails", first.failure)
        yield indent(labelled([*facts, found, ("figures", first.setting)]))
        return
    setting = Text(first.setting)
    if result.found_by:
        setting.append(f"  (found by {result.found_by})", QUIET)
    yield from _witness([*facts, ("at" if result.witness.n is None else "run", setting)], first)
    for other in others:
        yield from ("", *_witness([("also", other.setting)], other))
    if result.is_false_from_the_start and not result.claim.refute:
        advice = "Make it true at t = 0, where the state has its first values."
        yield from ("", indent(labelled([("next ", advice)])))


def _witness(opening: Sequence[Fact], witness: WitnessText) -> Lines:
    rounds = [("rounds", witness.rounds)] if witness.rounds else []
    yield indent(labelled([*opening, *rounds, ("fails", witness.failure)]))
    if witness.table:
        yield from ("", indent(FittedTable(witness.table)))


def _without_witness(system: System, result: ClaimResult, searched: str) -> Iterator[Fact]:
    obstacle = result.obstacle
    if result.reason:
        yield "why", result.reason
    if obstacle:
        yield from _obstacle(obstacle)
    if searched:
        yield "searched", searched
    if advice := "\n".join(_advice(system, result)):
        yield "next", advice


def _obstacle(obstacle: Obstacle) -> Iterator[Fact]:
    if obstacle.goal:
        yield "goal", obstacle.goal
    if obstacle.facts:
        facts = list(obstacle.facts[:_MOST_FACTS])
        if len(obstacle.facts) > _MOST_FACTS:
            facts.append(f"… and {len(obstacle.facts) - _MOST_FACTS} more")
        yield "known", "\n".join(facts)
    if obstacle.piece:
        yield "missing", obstacle.piece
    if obstacle.state:
        state = Text(", ".join(f"{name} = {value}" for name, value in obstacle.state))
        yield "state", state.append("\nIt meets what is known and breaks the goal, but may be unreachable.", QUIET)


def _advice(system: System, result: ClaimResult) -> Iterator[str]:
    claim, cause = result.claim, result.obstacle.cause if result.obstacle else None
    if result.verdict is Verdict.VACUOUS:
        yield "Loosen the assumptions or the premise: as it stands, the claim is about no run."
    elif not result.verdict.is_open:
        finding = "The claim is true." if result.verdict is Verdict.PROVED else "No class that was tried breaks it."
        yield f"{finding} Remove `refute`, or change the claim."
    elif cause == Cause.NO_POINT:
        yield "Check that no domain is empty, and widen any that holds only irrational numbers."
    elif claim.refute and result.searched_briefly and not result.searched_long:
        yield "Search further by leaving out --quick."
    elif claim.refute:
        yield "Search further with --max-n, --max-rounds or --timeout, or remove `refute`."
    elif result.timed_out:
        yield "Allow more time with --timeout."
    elif result.obstacle and result.obstacle.about_algorithm:
        yield "Guard that line with an `if` or an `assume`, or add an invariant that keeps it defined."
    elif cause == Cause.DOES_NOT_FOLLOW and claim.scope.has_game:
        yield "If no run reaches such a state, add an invariant or a step that rules it out."
    elif result.obstacle and result.obstacle.piece:
        yield "Put the missing line above it. Prove that from smaller steps or a `lemma`, or put `grant` before it."
    elif cause == Cause.GAVE_UP:
        yield "Split it into smaller steps, each a `have` or a `lemma` above it, or name the instance with `by`."
        yield "To check the rest in the meantime, put `grant` before it."
    is_bare = claim.kind == "theorem" and all(other.theorem != claim.name for other in system.claims)
    if (
        is_bare
        and cause != Cause.NO_RUN
        and result.verdict is Verdict.UNPROVED
        and claim.scope.has_game
        and not claim.refute
    ):
        yield f"To look for a proof: {command_line('suggest', system.path)}"
