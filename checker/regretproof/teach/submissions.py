"""What was handed in: which files belong together, and whether a run among them breaks a claim."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.budget import Budget, Exhausted
from ..base.errors import InputError
from ..data.arguments import TableOptions
from ..data.rounds import read_rounds
from ..data.sources import SavedWitness, read_source
from ..exact.replay import replay
from ..exact.witness import Witness
from ..language import library
from ..language.system import Claim
from .exercise import Exercise

_RUN_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xlsx")


@dataclass(frozen=True)
class Submission:
    """One student's files."""

    proof: Path | None
    runs: tuple[Path, ...] = ()

    @property
    def path(self) -> str:
        return str(self.proof or self.runs[0])


def files_in(paths: Sequence[Path]) -> list[Path]:
    """These files, and all in these folders that are not hidden."""
    found = []
    for path in paths:
        inside = (each for each in sorted(path.rglob("*")) if not each.is_dir())
        visible = [each for each in inside if not any(part[0] == "." for part in each.relative_to(path).parts)]
        found += visible if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def is_run(path: Path) -> bool:
    return path.suffix.lower() in _RUN_SUFFIXES


def collect(exercise: Exercise, paths: Sequence[Path], *, as_one: bool) -> tuple[list[Submission], tuple[str, ...]]:
    """The submissions, and the other files of the folders. `ada.csv` and `ada.CLAIM.csv` go with `ada.proof`."""
    if missing := [path for path in paths if not path.exists()]:
        raise InputError("There is no such file or folder. Check the path.", str(missing[0]))
    files = [path for path in files_in(paths) if path.resolve() != Path(exercise.system.path).resolve()]
    runs = [path for path in files if exercise.counterexamples and is_run(path)]
    named = set(library.find(paths)) - set(runs) if paths else set()
    proofs = [path for path in files if path in named]
    others = tuple(str(path) for path in files if path not in named and path not in runs)
    if not proofs and not runs:
        besides = f" These are none: {', '.join(map(repr, others))}." if others else ""
        raise InputError(
            f"There is no submission to grade. Name a folder that holds .proof files, or runs for a --counterexample."
            f"{besides}"
        )
    if as_one:
        if len(proofs) > 1:
            raise InputError(f"Gradescope takes one submission, and there are {len(proofs)} .proof files.")
        return [Submission(proofs[0] if proofs else None, tuple(runs))], others
    asked = {f".{claim.name}" for claim in exercise.counterexamples}
    by_student: dict[Path, list[Path]] = {}
    for run in runs:
        stem = run.with_suffix("")
        by_student.setdefault(stem.with_suffix("") if stem.suffix in asked else stem, []).append(run)
    found = [Submission(proof, tuple(by_student.pop(proof.with_suffix(""), ()))) for proof in proofs]
    found += (Submission(None, tuple(own)) for own in by_student.values())
    return sorted(found, key=lambda each: each.path), others


def why_unbroken(claim: Claim, runs: Sequence[Path], timeout: float) -> str | None:
    """None if the evaluator finds the exercise's own claim false on one of the runs."""
    reasons = []
    for path in [each for each in runs if each.stem.endswith(f".{claim.name}")] or runs:
        try:
            shown = replay(claim, _witness(claim, path), Budget.lasting(timeout))
        except InputError as error:
            reasons.append(f"{path.name}{f', line {error.line}' if error.line else ''}: {error.message}")
            continue
        except Exhausted:
            reasons.append(f"{path.name} could not be replayed within --timeout")
            continue
        if shown.outcome == "refuted":
            return None
        when = f"in round {shown.round}" if shown.round else "at the start"
        what = "not allowed" if shown.outcome == "illegal" else shown.outcome
        is_held = shown.outcome == "held"
        reasons.append(f"it holds on {path.name}" if is_held else f"{path.name} is {what} {when}: {shown.reason}")
    return "; ".join(reasons) or "no run was handed in"


def _witness(claim: Claim, path: Path) -> Witness:
    source = read_source(path, TableOptions())
    if isinstance(source, SavedWitness):
        return source.witness
    if free := [each.name for each in claim.scope.parameters if not each.is_optional]:
        raise InputError(f"A table cannot give `{free[0]}` its value. Hand in a witness, as JSON.")
    rounds = read_rounds(source, claim.scope)
    return Witness(len(rounds.names), len(rounds.rounds), {}, rounds.rounds)
