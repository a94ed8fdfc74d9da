"""Derivations: the plain data that the prover hands to the kernel. Nothing in one is taken on trust."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..language.system import Claim, Scope
from .arithmetic import EVIDENT, Refutation
from .formulas import Formula, rebuilt_formula
from .functions import rebuilt, rebuilt_index
from .terms import EVERY, Index, Poly


@dataclass(frozen=True)
class Use:
    """A fact to use, read at `index`. By `source`, `name` is:

    "given"   the number of one of the goal's givens
    "line"    the number of an earlier line
    "mean"    the number of an earlier line, averaged as the goal's claim averages
    "rule"    an entry of the ledger, applied to `terms`
    "lemma"   a lemma, applied to `terms`
    a view    a claim about runs, read "now", "before", "after" or as a "step"
    """

    source: str
    name: str | int
    terms: tuple[Poly, ...] = ()
    index: Index = EVERY


@dataclass(frozen=True)
class Line:
    """A formula that follows, for every i, from its uses by arithmetic alone.

    The `refutation` is of their facts together with its negation.
    """

    formula: Formula
    uses: tuple[Use, ...]
    refutation: Refutation = EVIDENT


def rebuilt_line(line: Line) -> Line:
    """The line with every term made again, so that all of them are in the kernel's normal form."""
    uses = (Use(use.source, use.name, tuple(map(rebuilt, use.terms)), rebuilt_index(use.index)) for use in line.uses)
    return Line(rebuilt_formula(line.formula), tuple(uses), line.refutation)


# Its last line is the goal.
Derivation = tuple[Line, ...]


def cites(derivations: Iterable[Derivation]) -> frozenset[str]:
    """The names of the claims that these rest on."""
    uses = (use for derivation in derivations for line in derivation for use in line.uses)
    return frozenset(str(use.name) for use in uses if use.source not in ("given", "line", "mean", "rule"))


@dataclass(frozen=True)
class Argument:
    """One derivation for each of the goals that the kernel builds for the claim. A granted claim has none."""

    claim: Claim
    inductive: bool
    derivations: tuple[Derivation, ...]


@dataclass(frozen=True)
class Certificate:
    """Arguments about one file, in an order in which they rest on each other.

    For each scope it also says why its runs are defined and, if an argument uses them, why its game's guarantees hold.
    """

    arguments: tuple[Argument, ...]
    safety: Mapping[Scope, tuple[Derivation, ...]]
    guarantees: Mapping[Scope, tuple[Derivation, ...]]
