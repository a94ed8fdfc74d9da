"""The last resort: z3's nonlinear solvers, on small groups of facts, since they drown when they are given everything.

They only say which group is contradictory. `positivity` then finds out why, or else the search goes on. A sum of
squares can be too much for them, so it is also sought without their word.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from ...base.budget import Budget, Exhausted
from ...kernel.formulas import FALSE, Formula, every
from ...kernel.terms import Atom, OutOfReach
from ..facts import Fact, from_ledger
from ..prices import GAMBLE, LAST_RESORT, STEP
from ..search import Search
from ..solving import seem_contradictory

MAX_ATOMS = 18
MAX_FACTS = 70
MAX_RESIDUE_ATOMS = 7
WORK_OF_A_PROOF = 8_000_000
WORK_OF_A_GUESS = 600_000
SHARE_OF_A_FAILURE = 0.25
_ALGEBRAIC = ("over", "sqrt", "max", "floor", "zero", "nonnegative")


def last_resort(search: Search) -> None:
    search.later(LAST_RESORT, _grow, _closed(search, (each for fact in search.denial for each in fact.atoms)), 0)


def on_residue(search: Search, denial: Fact) -> None:
    if search.denials[denial] and len(denial.atoms) <= MAX_RESIDUE_ATOMS:
        search.later(2 * GAMBLE, _around, denial)


def _around(search: Search, denial: Fact) -> None:
    atoms = _closed(search, denial.atoms)
    _ask(search, [denial, *_facts_about(search, atoms)], "nlsat", 20_000)


def _grow(search: Search, atoms: dict[Atom, None], size: int) -> None:
    """Ask about these atoms, and later about those of one more relevant fact."""
    facts = _facts_about(search, atoms)
    _ask(search, facts, "nlsat", 60_000)
    search.later(GAMBLE, _ask, facts, "smt", 60_000)
    if not size:
        search.later(2 * GAMBLE, _unaided, atoms)
    search.later(GAMBLE + LAST_RESORT, _ask, facts, "smt", 500_000)
    known = set(search.known)
    options = [(fact, [each for each in fact.atoms if each not in atoms]) for fact in search.relevant if fact in known]
    options = [(fact, new) for fact, new in options if 0 < len(new) < len(fact.atoms)]
    options.sort(key=lambda o: len(o[1]) / (len(o[0].atoms) - len(o[1])) + o[0].incidental)
    for rank, (_, new) in enumerate(options[: 1 if size else 5]):
        more = _closed(search, [*atoms, *new])
        if len(more) <= MAX_ATOMS and search.is_first(_grow, frozenset(more)):
            search.later(STEP * (2 + rank), _grow, more, size + 1)


def _closed(search: Search, atoms: Iterable[Atom]) -> dict[Atom, None]:
    """With the arguments of algebraic functions, and the values of parameters that a `with` has set."""
    found: dict[Atom, None] = {}
    pending = list(atoms)
    while pending:
        each = pending.pop()
        if each in found:
            continue
        found[each] = None
        is_average = each.kind == "over" and any(inner.kind == "sum" for inner in each.args[0].atoms)
        if each.kind in _ALGEBRAIC and not is_average:
            pending += (inner for arg in each.args for inner in arg.atoms)
        elif each.kind == "var" and not each.index:
            for fact, literal, _ in search.occurrences(((each, 1),)):
                is_setting = fact.formula is literal and literal.op == "==" and not fact.incidental
                if is_setting and any(inner.kind in _ALGEBRAIC for inner in fact.atoms):
                    pending += fact.atoms
    return found


def _facts_about(search: Search, atoms: dict[Atom, None]) -> list[Fact]:
    """Those that speak of nothing else, but for variables such as t that link two of the atoms."""
    search.budget.spend(10 * len(search.known))
    links: dict[Atom, set[Atom]] = {}
    for fact in search.known:
        outside = [each for each in fact.atoms if each not in atoms]
        if len(outside) == 1 and not fact.incidental and outside[0].kind == "var" and _degree(fact) <= 2:
            links.setdefault(outside[0], set()).update(each for each in fact.atoms if each in atoms)
    allowed = {*atoms, *(each for each, linked in links.items() if len(linked) > 1)}
    inside = [fact for fact in search.known if allowed.issuperset(fact.atoms)]
    inside.sort(key=lambda fact: len(fact.literals) > 1 and fact.incidental)
    return inside[:MAX_FACTS]


def _degree(fact: Fact) -> int:
    return max((sum(max(1, int(abs(power))) for _, power in each) for each in fact.monomials), default=0)


def _ask(search: Search, facts: list[Fact], method: str, resources: int) -> None:
    formulas = [fact.formula for fact in facts]
    if all(_degree(fact) <= 1 for fact in facts) or not seem_contradictory(formulas, method, resources, search.budget):
        return
    # The goal is known to be true, so its proof has a budget of its own, and the search pays only for a failure.
    budget = Budget(WORK_OF_A_PROOF, deadline=search.budget.deadline)
    if not _explain(
        search, facts, partial(seem_contradictory, method=method, resources=resources, budget=budget), budget
    ):
        search.budget.spend((WORK_OF_A_PROOF - budget.work) * SHARE_OF_A_FAILURE)


def _unaided(search: Search, atoms: dict[Atom, None]) -> None:
    """For a lemma of plain algebra, from its domains and its quotients."""
    if search.context.bits and all(each.kind in ("var", "over") for each in atoms):
        stated = (fact for fact in _facts_about(search, atoms) if not fact.incidental and fact not in search.denials)
        quotients = (from_ledger("quotient", *each.args) for each in atoms if each.kind == "over")
        with search.budget.lending(WORK_OF_A_GUESS) as budget:
            _explain(search, list(dict.fromkeys([*search.denial, *stated, *quotients])), lambda _: False, budget)


def _explain(search: Search, facts: list[Fact], contradict: Callable[[list[Formula]], bool], budget: Budget) -> bool:
    from ..positivity.splitting import Splitter  # Only now, since FLINT is slow to import.

    splitter = Splitter(contradict, search.context.solvers, budget)
    with suppress(Exhausted, OutOfReach):
        needed = splitter.trimmed([fact.formula for fact in facts])
        if search.is_first(Splitter, frozenset(needed)) and (denial := splitter.denial(every(needed))):
            search.tell(Fact(FALSE, (denial, *(fact for fact in facts if fact.formula in needed))))
            return True
    return False
