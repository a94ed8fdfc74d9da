"""From a mistake bound B to a sample size: Theorem 3 of Awasthi's Lecture 8, with its gaps closed.

The learner is shown only the examples that it gets wrong, so it has at most B + 1 hypotheses. Each of the first B is
tested on up to floor(m / B) fresh examples, and the first to pass is the output. If none passes, the last is output
untested: it must be right, or one more mistake could be forced. To fail is to output an error above eps.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from gmpy2 import mpq

from ..base.budget import Budget, Exhausted
from ..base.errors import InputError
from ..exact.figures import EXACT_BITS
from ..exact.numbers import ONE, ZERO, Figure, Number, Undecided, figure, floor, fraction, ln, power, total
from .hypotheses import HypothesisClass
from .learners import learner_for
from .limits import TooLarge, require_between

MAX_BOUND = 10**6
MAX_SAMPLES = 10**24
MAX_DIGITS = 15  # Of the denominator of eps.
MAX_DELTA_DIGITS = 100
MAX_WORK = 10_000_000
_PREDICTION_WORK, _BRANCH_WORK = 4, 150


@dataclass(frozen=True)
class SampleSize:
    """`run` is the length of one test, and `failure` the worst case over all classes, learners and distributions."""

    m: int
    run: int
    failure: Figure
    suffices: bool


@dataclass(frozen=True)
class SampleSizes:
    """`theorem` is None at B = 0, where its formula has no value.

    `finite_class` is ln(n / delta) / eps, rounded up. Without an `n` it takes 2 ** B, the fewest hypotheses that can
    force B mistakes.
    """

    bound: int
    eps: Fraction
    delta: Fraction
    theorem: SampleSize | None
    least: SampleSize
    n: int | None
    finite_class: int


@contextmanager
def _within_reach() -> Iterator[None]:
    try:
        yield
    except Undecided as stop:
        raise TooLarge(f"{stop}; choose a smaller sample or a larger delta") from None
    except Exhausted:
        raise TooLarge(
            f"the ways in which the learner can err here are past the limit of {MAX_WORK:,} steps; "
            "put the distribution on fewer points, or choose a smaller class"
        ) from None


@_within_reach()
def sample_sizes(bound: int, eps: Fraction, delta: Fraction, n: int | None = None) -> SampleSizes:
    """The theorem's sample size, the least that suffices, and the size for a consistent pick among n hypotheses."""
    _require_targets(bound, eps, delta)
    if n is not None:
        require_between("the number of hypotheses", n, 1, 10**1000)

    def examples(log_candidates: Number, tests: int = 1) -> int:
        return -int(floor((ln(mpq(delta)) - log_candidates) * (tests / mpq(eps))))

    def with_run(run: int) -> SampleSize:
        return sample_size(bound, eps, delta, bound * run)

    theorem, least = None, with_run(0)
    if bound:
        theorem = sample_size(bound, eps, delta, examples(ln(mpq(bound)), bound))
        runs = range(examples(ln(mpq(bound))) + 1)  # The last suffices, by the union bound.
        least = with_run(bisect_left(runs, True, key=lambda run: _worst_failure(bound, eps, run) <= mpq(delta)))
    log_n = ln(mpq(2)) * mpq(bound) if n is None else ln(mpq(n))
    return SampleSizes(bound, eps, delta, theorem, least, n, examples(log_n))


@_within_reach()
def sample_size(bound: int, eps: Fraction, delta: Fraction, m: int) -> SampleSize:
    """How the conversion does in the worst case with m examples."""
    _require_targets(bound, eps, delta)
    run = _run(bound, m)
    failure = _worst_failure(bound, eps, run)
    return SampleSize(m, run, figure(failure), failure <= mpq(delta))


def _require_targets(bound: int, eps: Fraction, delta: Fraction) -> None:
    require_between("the mistake bound", bound, 0, MAX_BOUND)
    _require_probability("eps", eps, MAX_DIGITS)
    _require_probability("delta", delta, MAX_DELTA_DIGITS)


def _require_probability(name: str, value: Fraction, digits: int) -> None:
    if not 0 < value < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, such as 1/10")
    if value.denominator > 10**digits:
        raise TooLarge(f"{name} is past the limit of {digits} decimal places; round it")


def _run(bound: int, m: int) -> int:
    require_between("the number of examples", m, 0, MAX_SAMPLES)
    return m // bound if bound else 0


def _raised(base: Number, exponent: int, plain_bits: int = EXACT_BITS) -> Number:
    return power(base, mpq(exponent), plain_bits, whole=True) if exponent else ONE


def _worst_failure(bound: int, eps: Fraction, run: int) -> Number:
    """Each of the B hypotheses has an error just above eps, and so its own chance of passing."""
    return ONE - _raised(ONE - _raised(ONE - mpq(eps), run), bound)


@dataclass(frozen=True)
class Conversion:
    """`untested` is the chance that every test fails. The procedure as printed then has no output at all."""

    learner: str
    bound: int
    m: int
    run: int
    first_error: Fraction
    failure: Figure
    untested: Figure


@_within_reach()
def conversion(
    hypotheses: HypothesisClass,
    target: int,
    distribution: Sequence[Fraction] | None,
    eps: Fraction,
    m: int,
    *,
    learner: str = "soa",
    bound: int | None = None,
) -> Conversion:
    """The exact chance of failure, summed over all the ways in which the learner can err.

    `target` is a row of the class. `distribution` defaults to the uniform one, and `bound` to the learner's own.
    """
    _require_probability("eps", eps, MAX_DIGITS)
    budget = Budget(MAX_WORK)
    student = learner_for(learner, hypotheses, budget)
    bound = student.mistake_bound() if bound is None else bound
    require_between("the mistake bound", bound, 0, MAX_BOUND)
    run, masses = _run(bound, m), _masses(distribution, hypotheses.points)
    labels = {point: hypotheses.label(target, point) for point in masses}

    def wrong_points(alive: int) -> Iterator[int]:
        for point, label in labels.items():
            budget.spend(_PREDICTION_WORK * (1 + hypotheses.size // 2000))
            if student.rule(alive, point) != label:
                yield point

    # After so many mistakes: each set of hypotheses that they can leave, with its chance.
    reached: dict[int, Number] = {hypotheses.everyone: ONE}
    failures, untested, errors = [], ZERO, []
    for tested in range(bound + 1):
        following = defaultdict(list)
        for alive, chance in reached.items():
            wrong = list(wrong_points(alive))
            budget.spend(_BRANCH_WORK * len(wrong))
            error = sum((masses[point] for point in wrong), ZERO)
            errors.append(error)
            passes = ONE if tested == bound else _raised(ONE - error, run, EXACT_BITS // bound)
            if error > eps:
                failures.append(chance * passes)
            if tested == bound:
                untested += chance
            elif wrong and run:
                share = chance * (ONE - passes) / error
                for point in wrong:
                    following[hypotheses.agreeing(alive, point, labels[point])].append(share * masses[point])
        reached = {alive: total(chances) for alive, chances in following.items()}
        if not reached:
            break
    return Conversion(learner, bound, m, run, fraction(errors[0]), figure(total(failures)), figure(untested))


def _masses(distribution: Sequence[Fraction] | None, points: int) -> dict[int, mpq]:
    """The points that can be drawn, each with its probability."""
    if distribution is None:
        return dict.fromkeys(range(points), mpq(1, points))
    if len(distribution) != points:
        raise InputError(f"the distribution has {len(distribution)} entries for {points} points; give one for each")
    if min(distribution) < 0:
        raise InputError("the distribution has a negative entry; a probability is at least 0")
    if (mass := sum(distribution)) != 1:
        side = "more" if mass > 1 else "less"
        raise InputError(f"the distribution adds up to {side} than 1; write exact entries, such as 1/3 and not 0.33")
    return {point: mpq(mass) for point, mass in enumerate(distribution) if mass}


@dataclass(frozen=True)
class PacStudy:
    """`chosen` is the worst case at a sample size of the caller's, and `instance` the outcome on a given target."""

    sizes: SampleSizes
    chosen: SampleSize | None
    instance: Conversion | None
    notes: tuple[str, ...]
