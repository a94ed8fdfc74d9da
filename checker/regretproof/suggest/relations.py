"""Linear relations that held on every sampled state, and the choice of those that make an argument inductive."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import sympy

from ..language.building import comparison
from ..language.syntax import ONE, TRUE, ZERO, Binary, Call, Expr, Name, Reduce, Unary
from ..language.trees import substitute, walk
from ..sampling.float_eval import Array, FloatFrame
from .dynamics import Dynamics
from .lines import ProofLine
from .samples import NOISE, holds

_MOST_QUANTITIES, _MOST_PARTS, _MOST_RELATIONS, _FEWEST_SAMPLES = 24, 3, 7, 40


@dataclass(frozen=True)
class LinearRelation:
    """Where the guard holds, the sum of these multiples is at most 0, or is equal to it."""

    parts: tuple[tuple[Fraction | int, Expr], ...]
    op: str = "<="
    guard: Expr = TRUE

    def holds(self, frame: FloatFrame) -> Array:
        values = [float(factor) * frame.value(quantity) for factor, quantity in self.parts]
        excess = np.abs(sum(values)) if self.op == "==" else sum(values)
        met = (excess <= NOISE * sum(map(np.abs, values))) & np.isfinite(excess)
        return np.asarray(frame.spread(met | (frame.value(self.guard) == 0), vector=True).all(axis=0))

    def lines(self, runs: Dynamics, goal: Expr) -> tuple[ProofLine, ...]:
        """The invariant. If it charges the mistakes to something, also how that grows, and what the goal asks of it."""
        excess = sympy.expand(sum(factor * runs.term(each) for factor, each in self.parts), log=False)
        rising = [each for each in sympy.Add.make_args(excess) if not each.could_extract_minus_sign()]
        left = sympy.Add(*filter(runs.moving, rising)) or sympy.Add(*rising)
        right = left - excess
        invariant = runs.line("invariant", "relation", f"{{}} {self.op} {{}}", left, right, premise=self.guard)
        if left != runs.M or self.op == "==" or not runs.booleans(runs.cost):
            return (invariant,)
        grows = runs.line("step", "charged", "{} >= {}", runs.primed(right), right + 1, premise=runs.tree(runs.cost))
        enough = runs.line("have", "enough", "{}", runs.symbol(substitute(goal, {left.name: runs.tree(right)})))
        # That no term of a sum falls is plain for a name, but not for a term such as `min(L[i], best + 1)`.
        bodies = (node.body for node in walk(runs.tree(right)) if isinstance(node, Reduce) and node.op == "sum")
        terms = [runs.symbol(body) for body in bodies if not isinstance(body, Name)]
        rises = (runs.line("step", "each_grows", "{} >= {}", runs.primed(each), each) for each in terms)
        return runs.those_plausible(*rises, grows, invariant, enough)


class Support:
    """A disturbed round is a gap in an argument if its invariants hold before it, and some line or the goal fails."""

    def __init__(self, runs: Dynamics) -> None:
        self.runs = runs
        self.before, self.after = runs.samples.disturbed([each.name.removesuffix("[i]") for each in runs.counters])

    @cached_property
    def _pool(self) -> list[tuple[LinearRelation, Array, Array]]:
        return [(each, each.holds(self.before), each.holds(self.after)) for each in _relations(self.runs)]

    def completed(self, lines: Sequence[ProofLine], goal: Expr) -> tuple[tuple[ProofLine, ...], int]:
        """The lines after the relations that they need, and the number of gaps that are left."""
        claims = [(line.kind, self.runs.formula(line)) for line in lines if line.kind not in ("lemma", "import")]
        claims += [("have", goal), *(("invariant", each) for each in self.runs.stated_invariants())]
        assumed = [~self.before.blurred, *(holds(each, self.before) for kind, each in claims if kind == "invariant")]
        shown = [~self.after.blurred, *(holds(each, self.before) for _, each in claims)]
        shown += (holds(each, self.after) for kind, each in claims if kind != "step")
        chosen, gaps = self._chosen(np.all(assumed, axis=0), np.all(shown, axis=0))
        return (*(line for each in chosen for line in each.lines(self.runs, goal)), *lines), gaps

    def _chosen(self, assumed: Array, shown: Array) -> tuple[list[LinearRelation], int]:
        """Add the relation that leaves the fewest gaps while that helps, then drop those that later ones replaced."""

        def gaps(among: Sequence[int]) -> int:
            before = np.all([assumed, *(self._pool[at][1] for at in among)], axis=0)
            return int(np.sum(before & ~np.all([shown, *(self._pool[at][2] for at in among)], axis=0)))

        chosen: list[int] = []
        while gaps(chosen) and len(chosen) < _MOST_RELATIONS:
            better = min([chosen, *([*chosen, at] for at in range(len(self._pool)))], key=gaps)
            if better == chosen:
                break
            chosen = better
        for at in sorted(chosen, reverse=True):
            chosen = min([each for each in chosen if each != at], chosen, key=gaps)
        return [self._pool[at][0] for at in sorted(chosen)], gaps(chosen)


def _relations(runs: Dynamics) -> list[LinearRelation]:
    """The simplest come first. Most compare what some quantities have gained since the start, and so begin tight."""
    quantities = runs.quantities[:_MOST_QUANTITIES]
    logs = [Call(log, (each,)) for each in runs.stocks for log in ("log2", "ln")]
    gains = [Binary("-", each, runs.at_start(each)) for each in (*quantities, *logs)]
    gains = [each for each in gains if np.isfinite(runs.samples.values(each, in_round=False)).all()]
    found = list(_equalities(runs, gains, TRUE))
    free = [each for each in gains if each not in (relation.parts[0][1] for relation in found)]
    ends = (
        LinearRelation(((-sign, end), (sign, each))) for each in quantities for end in (ZERO, ONE) for sign in (1, -1)
    )
    found += [*(each for each in ends if each.holds(runs.samples.states).all()), *_inequalities(runs, free)]
    flags = list(filter(runs.is_boolean, [*(each.reference for each in runs.parameters), *quantities]))
    flags += (comparison(runs.tree(each), "==", ZERO) for each in (runs.t, runs.L) if each is not None)
    guards = [*flags, *(Unary("not", each) for each in flags)]
    return found + [each for guard in guards for each in _equalities(runs, free, guard)]


def _equalities(runs: Dynamics, gains: Sequence[Expr], guard: Expr) -> Iterator[LinearRelation]:
    """Each quantity that is a plain combination of constants and of those before it."""
    where = np.flatnonzero(runs.samples.values(guard, in_round=False) == 1)[::3]
    if len(where) < _FEWEST_SAMPLES:
        return
    basis: list[Expr] = [ONE]
    for quantity in (Name("n"), *(each.reference for each in runs.parameters), *gains):
        table = np.stack([runs.samples.values(each, in_round=False)[where] for each in (*basis, quantity)], axis=1)
        table /= np.abs(table).max(axis=1, keepdims=True)
        fit = np.linalg.lstsq(table[:, :-1], table[:, -1], rcond=NOISE)[0]
        parts = [(-Fraction(factor).limit_denominator(12), each) for factor, each in zip(fit, basis, strict=True)]
        relation = LinearRelation(((1, quantity), *(part for part in parts if part[0])), "==", guard)
        if not relation.holds(runs.samples.states).all():
            basis.append(quantity)
        elif quantity in gains:
            yield relation


def _inequalities(runs: Dynamics, gains: Sequence[Expr]) -> Iterator[LinearRelation]:
    """Sums and differences that are never positive, unless that follows from two shorter ones."""
    found: set[frozenset[tuple[int, int]]] = set()
    glimpse = [runs.samples.values(each, in_round=False)[::29] for each in gains]
    for size in range(1, _MOST_PARTS + 1):
        for chosen in itertools.combinations(range(len(gains)), size):
            for signs in itertools.product((1, -1), repeat=size):
                parts = list(zip(signs, chosen, strict=True))
                follows = any({part} in found and set(parts) - {part} in found for part in parts)
                if not follows and np.max(sum(sign * glimpse[at] for sign, at in parts)) < 1e-6:
                    relation = LinearRelation(tuple((sign, gains[at]) for sign, at in parts))
                    if relation.holds(runs.samples.states).all():
                        found.add(frozenset(parts))
                        yield relation
