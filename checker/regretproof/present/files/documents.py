"""The JSON of every command. Its keys are a contract. Numbers are strings or pairs of strings, never floats."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from gmpy2 import mpq

from ...base.errors import InputError
from ...exact.numbers import Figure, Quantity, figure, figures, to_json
from ...exact.reals import log2
from ...exact.witness import Witness
from ...language import show
from ...language.syntax import Expr
from ..claims import sentence_text

if TYPE_CHECKING:  # A command loads no engine but its own.
    from ...checking.results import ClaimResult, FileResult
    from ...running.playing import Run
    from ...running.referee import ClaimRun, Comparison
    from ...suggest import Advice
    from ...teach.chains.told import Chain
    from ...teach.explanation import Explanation
    from ...teach.grading import Grades
    from ...teach.necessity import Need
    from ...teach.run_table import Round
    from ...teach.run_tree import OneRun, RunTree
    from ...theory.certificates import MistakeTree
    from ...theory.figures import Figures
    from ...theory.limits import Bracket
    from ...theory.minimax import GameValue
    from ...theory.pac import PacStudy, SampleSize
    from ...tightness import CloseRun, ConstantRange, RunFamily, Tightness
    from ...worst_case import WorstCell, WorstTable

WORST_FIGURES = ("value", "bound", "gap", "upper_bound", "minimax")


def check_document(results: Sequence[FileResult]) -> dict[str, object]:
    return {
        "files": [
            {
                "path": result.path,
                "error": error_document(result.error),
                "cautions": result.cautions,
                "claims": list(map(claim_document, result.claims)),
            }
            for result in results
        ]
    }


def error_document(error: InputError | None) -> dict[str, object] | None:
    return None if error is None else {"line": error.line, "column": error.column, "message": error.message}


def claim_document(result: ClaimResult) -> dict[str, object]:
    claim = result.claim
    document: dict[str, object] = {
        "name": claim.name,
        "kind": claim.kind,
        "line": claim.line,
        "verdict": result.verdict.value,
        "refute": claim.refute,
        "theorem": claim.theorem,
        "assumptions": result.assumptions,
        "uses": result.uses,
        "granted": result.granted,
        "witness": result.witness and result.witness.to_json(),
    }
    if result.witness:
        document["found_by"] = result.found_by
    if result.witness and result.system and claim.over_runs:
        from ...teach.run_tree import tree_of_claim

        document["tree"] = _runs_document(tree_of_claim(result.system, claim, result.witness))
    if result.witness_with_two:
        document["witness_with_two"] = result.witness_with_two.to_json()
    if result.hypotheses is not None:
        document["hypotheses"] = result.hypotheses
    for key, text in (("reason", result.reason), ("searched", result.searched)):
        if text or result.verdict == "unproved":
            document[key] = text or ""
    if result.coq:
        document |= {"coq": result.coq.value, "coq_reason": result.coq_reason}
    if result.obstacle:
        document["obstacle"] = asdict(result.obstacle) | {"state": dict(result.obstacle.state)}
    return document


def _runs_document(tree: RunTree) -> dict[str, object]:
    def values(names: Iterable[Expr], found: Iterable[Quantity | None]) -> dict[str, object]:
        named = {show(name): value for name, value in zip(names, found, strict=True)}
        return dict.fromkeys(named) | _figures({name: figures(v) for name, v in named.items() if v is not None})

    def case(each: OneRun) -> dict[str, object]:
        return {"chance": to_json(figure(each.chance)), "values": values(averaged, each.values)}

    averaged = [call.args[0] for call in tree.means]
    runs = [{"rounds": Witness(1, 1, {}, each.rounds).to_json()["rounds"], **case(each)} for each in tree.runs]
    return {"means": values(tree.means, tree.means.values()), "runs": runs or None, "law": list(map(case, tree.law))}


def run_document(run: Run) -> dict[str, object]:
    return {
        "n": run.witness.n,
        "T": run.witness.T,
        "rounds": run.rounds,
        "theorem": run.theorem,
        "params": _figures(run.params),
        "set": _figures(run.witness.set) or None,
        "seed": run.seed,
        "all_runs": run.all_runs,
        "experts": run.names,
        "notes": run.notes,
        "values": _figures(run.values),
        "totals": list(map(to_json, run.totals)),
        "best_expert": run.best_name,
        "halt": run.halt and asdict(run.halt),
        "claims": list(map(_claim_run, run.claims)),
    }


def _figures(values: Mapping[str, Figure | tuple[Figure, ...]]) -> dict[str, object]:
    return {
        name: list(map(to_json, value)) if isinstance(value, tuple) else to_json(value)
        for name, value in values.items()
    }


def _claim_run(each: ClaimRun) -> dict[str, object]:
    return {
        "name": each.name,
        "kind": each.claim.kind,
        "refute": each.claim.refute,
        "verdict": each.verdict,
        "round": each.round,
        "reason": each.reason,
        "failure": _comparison(each.failure),
        "final": _comparison(each.final),
    }


def _comparison(found: Comparison | None) -> dict[str, object] | None:
    if found is None:
        return None
    sides = _figures({"left": found.left, "right": found.right, "slack": found.slack})
    return {**sides, "op": found.op, "index": found.index}


def worst_document(result: WorstTable) -> dict[str, object]:
    results = list(map(_cell_document, result.cells))
    if result.has_mean:
        from ...teach.run_tree import tree_of_cell

        for document, cell in zip(results, result.cells, strict=True):
            if tree := tree_of_cell(result, cell):
                document["tree"] = _runs_document(tree)
    return {
        "maximize": result.maximize,
        "theorem": result.theorem and result.theorem.name,
        "where": result.where,
        "assumptions": [condition.text for condition in result.scope.conditions],
        "results": results,
    }


def _cell_document(cell: WorstCell) -> dict[str, object]:
    return {
        "n": cell.n,
        "T": cell.T,
        **{name: _optional(getattr(cell, name)) for name in WORST_FIGURES},
        "optimal": cell.optimal,
        "exhaustive": cell.exhaustive,
        "reason": cell.reason,
        "bound_from": cell.bound_from,
        "attained": cell.attained,
        "violated": cell.violated,
        "says_nothing": cell.says_nothing,
        "full_length": cell.full_length,
        "proved_by": cell.proved_by,
        "tried": {name: list(map(str, values)) for name, values in cell.tried.items()},
        "states": cell.states,
        "reductions": cell.reductions,
        "witness": cell.witness and cell.witness.to_json(),
        "undefined": cell.undefined and cell.undefined.to_json(),
    }


def tightness_document(result: Tightness) -> dict[str, object]:
    best, lower = result.best, result.lower_bound
    return {
        "path": result.system.path,
        "theorem": result.theorem.name,
        "verdict": result.verdict and result.verdict.value,
        "attained": result.attained,
        "ratio": _optional(best.ratio if best else None),
        "witness": best.witness.to_json() if best and not result.constant else None,
        "runs": list(map(_close_run_document, result.runs)),
        "family": result.family and _family_document(result.family),
        "lower_bound": lower and {"text": lower.text, "theorems": list(map(claim_document, lower.theorems))},
        "constant": result.constant and _constant_document(result.constant),
        "notes": result.notes,
        "timed_out": result.timed_out,
    }


def _optional(value: Figure | None) -> str | list[str] | None:
    return None if value is None else to_json(value)


def _close_run_document(run: CloseRun) -> dict[str, object]:
    witness = run.witness
    figures = {name: _optional(getattr(run, name)) for name in ("value", "bound", "ratio", "refutes")}
    sizes = {"n": witness.n, "T": witness.T, "rounds": len(witness.rounds)}
    return {**sizes, "params": _figures(witness.named_params), **figures, "attained": run.attained}


def _family_document(family: RunFamily) -> dict[str, object]:
    return {
        "n": family.n,
        "params": _figures(family.witness(0).named_params),
        **{part: list(map(_figures, getattr(family, part))) for part in ("start", "block", "end")},
        "times": family.times,
        **{name: _optional(getattr(family, name)) for name in ("rate", "bound_rate", "limit")},
        "steady": family.steady,
    }


def _constant_document(found: ConstantRange) -> dict[str, object]:
    return {
        "name": found.name,
        "refuted_at": _optional(found.refuted_at),
        "witness": found.witness and found.witness.to_json(),
        "proved_at": _optional(found.proved_at),
    }


def advice_document(advice: Advice) -> dict[str, object]:
    return {
        "suggestions": [
            {"kind": each.kind, "about": each.about, "theorem": each.theorem, "lines": each.lines}
            for each in advice.suggestions
        ],
        "notes": [{"theorem": name, "reason": reason} for name, reason in advice.notes],
        **check_document([advice.result]),
    }


def class_document(figures: Figures) -> dict[str, object]:
    """A figure known only within bounds is a pair, and its evidence is for the lower end."""
    hypotheses, run, randomized = figures.hypotheses, figures.halving_run, figures.randomized
    return {
        "size": hypotheses.size,
        "points": hypotheses.points,
        "vc": _bounds(figures.vc),
        "littlestone": _bounds(figures.littlestone),
        "halving": _bounds(figures.halving),
        "randomized": str(randomized.low) if randomized.exact else [str(randomized.low), str(randomized.high)],
        "exact": figures.exact,
        "log2_size": to_json(log2(mpq(hypotheses.size))),
        "consistent_bound": hypotheses.size - 1,
        "shattered": list(figures.shattered),
        "halving_run": {
            "target": hypotheses.name(run.target),
            "labels": hypotheses.rows[run.target],
            "points": list(run.points),
            "mistakes": list(figures.errs),
        },
        "point_names": list(hypotheses.point_names),
        "notes": list(hypotheses.notes),
        "tree": _tree_document(figures.tree),
    }


def _bounds(bounds: Bracket[int]) -> int | list[int]:
    return bounds.low if bounds.exact else [bounds.low, bounds.high]


def _tree_document(tree: MistakeTree | None) -> dict[str, object] | None:
    if tree is None:
        return None
    return {"point": tree.point, "0": _tree_document(tree.zero), "1": _tree_document(tree.one)}


def pac_document(study: PacStudy) -> dict[str, object]:
    sizes, instance = study.sizes, study.instance
    return {
        "B": sizes.bound,
        "eps": str(sizes.eps),
        "delta": str(sizes.delta),
        "theorem": _size_document(sizes.theorem),
        "least": _size_document(sizes.least),
        "chosen": _size_document(study.chosen),
        "finite_class": {"n": sizes.n, "m": sizes.finite_class},
        "instance": instance
        and {
            "learner": instance.learner,
            "m": instance.m,
            "run": instance.run,
            "first_error": to_json(instance.first_error),
            "failure": to_json(instance.failure),
            "untested": to_json(instance.untested),
        },
        "notes": list(study.notes),
    }


def _size_document(size: SampleSize | None) -> dict[str, object] | None:
    if size is None:
        return None
    return {"m": size.m, "run": size.run, "worst_failure": to_json(size.failure), "suffices": size.suffices}


def minimax_document(values: Sequence[GameValue]) -> dict[str, object]:
    results = []
    for each in values:
        value = to_json(each.low) if each.exact else [str(each.low), str(each.high)]
        results.append({**each.sizes, "value": value, "optimal": each.exact})
    return {"results": results}


def explanation_document(found: Explanation) -> dict[str, object]:
    return {
        "path": found.file.path,
        "argument": [
            {"title": idea.title, "formulas": [show(formula) for formula, _ in idea.formulas]} for idea in found.ideas
        ],
        "claims": [
            claim_document(each)
            | {"prose": each.claim.statement.prose, "proof": list(map(asdict, each.proof))}
            | {
                "chains": list(map(_chain_document, found.proofs[each.name].chains))
                if each.name in found.proofs
                else []
            }
            for each in found.claims
        ],
        "run": found.example and found.example.witness.to_json(),
        "sides": list(map(_round_document, found.example.rounds)) if found.example else [],
        "assumptions": None if found.needs is None else list(map(_need_document, found.needs)),
    }


def _chain_document(chain: Chain) -> dict[str, object]:
    links = [
        {
            "op": each.op,
            "value": show(each.value),
            "reason": sentence_text(each.reason),
            "signs": each.signs,
            "leap": each.is_leap,
        }
        for each in chain.links
    ]
    return {"supposing": list(map(show, chain.supposing)), "first": show(chain.first), "links": links}


def _round_document(played: Round) -> dict[str, object]:
    return {
        each.claim.name: {
            "left": to_json(sides.left),
            "op": sides.op,
            "right": to_json(sides.right),
            "holds": each.holds,
        }
        for each in played.claims
        if (sides := each.sides)
    }


def _need_document(need: Need) -> dict[str, object]:
    broken = need.broken
    return {
        "claim": need.claim.name,
        "assumption": need.assumption,
        "change": need.change,
        "verdict": broken and broken.verdict.value,
        "witness": broken and broken.witness and broken.witness.to_json(),
        "searched": need.searched or None,
    }


def grades_document(grades: Grades) -> dict[str, object]:
    submissions = [
        {
            "path": grade.path,
            "mark": grade.mark.value,
            "credit": str(grade.credit),
            "points": list(map(asdict, grade.points)),
            "untouched": grade.is_untouched,
            "failures": [each.name for each in grade.failures],
            "shortfalls": grade.shortfalls,
            "alterations": grade.alterations,
            "timed_out": grade.timed_out,
            "error": error_document(grade.error),
            "claims": list(map(claim_document, grade.goals)),
        }
        for grade in grades.submissions
    ]
    return {"exercise": grades.exercise, "needs_no_work": grades.needs_no_work, "submissions": submissions}


def witness_file(witness: Witness, claim: str | None = None) -> str:
    """What `run` replays. `claim` is the one that it was found for."""
    named = {"claim": claim} if claim else {}
    return json.dumps(named | witness.to_json()) + "\n"
