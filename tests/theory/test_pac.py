import math
from fractions import Fraction
from itertools import product

import pytest
import regretproof
from hypothesis import given, settings
from hypothesis import strategies as st
from regretproof.base.errors import InputError
from regretproof.theory import pac
from regretproof.theory.families import family
from regretproof.theory.hypotheses import HypothesisClass
from regretproof.theory.learners import LEARNERS
from regretproof.theory.limits import TooLarge
from regretproof.theory.pac import conversion, sample_size, sample_sizes
from support.classes import classes

HALF, TENTH = Fraction(1, 2), Fraction(1, 10)
probabilities = st.fractions(Fraction(1, 40), Fraction(39, 40), max_denominator=40)


def formula(bound, eps, m):
    return 1 - (1 - (1 - eps) ** (m // bound)) ** bound


@pytest.mark.parametrize(
    ("bound", "eps", "delta", "m", "failure"),
    [
        (1, "1/4", "1/2", 3, "27/64"),
        (2, "1/2", "1/10", 12, "127/4096"),
        (2, "1/4", "1/2", 12, "5440527/16777216"),
        (3, "1/2", "1/2", 11, "169/512"),
        (3, "1/4", "1/10", 41, "21032884776738918234123/302231454903657293676544"),
    ],
)
def test_known_worst_cases(bound, eps, delta, m, failure):
    size = sample_sizes(bound, Fraction(eps), Fraction(delta)).theorem
    assert (size.m, size.failure) == (m, Fraction(failure))


@settings(max_examples=200)
@given(st.integers(1, 8), probabilities, probabilities, st.integers(1, 1000))
def test_the_theorem_suffices_and_nothing_below_the_least_size_does(bound, eps, delta, n):
    sizes = sample_sizes(bound, eps, delta, n)
    assert sizes.theorem.m == math.ceil(bound / eps * math.log(bound / delta))
    assert sizes.finite_class == math.ceil(math.log(n / delta) / eps)
    assert sizes.theorem.suffices
    assert sizes.least.m <= sizes.theorem.m
    assert formula(bound, eps, sizes.least.m) <= delta < formula(bound, eps, sizes.least.m - 1)


def test_a_failure_of_exactly_delta_suffices():
    assert sample_sizes(1, HALF, Fraction(1, 8)).least.m == 3


def test_a_chance_too_long_to_write_is_enclosed():
    size = sample_sizes(10, Fraction(1, 100), Fraction(1, 100)).theorem
    assert size.failure.low <= formula(10, Fraction(1, 100), size.m) <= size.failure.high
    huge = sample_sizes(10**6, Fraction(1, 10**15), Fraction(1, 10**100))
    assert huge.least.suffices
    assert huge.least.m <= huge.theorem.m


def test_no_mistakes_need_no_examples():
    found = regretproof.pac(eps=TENTH, delta=TENTH, source=HypothesisClass.of(["01"]), target="0")
    assert (found.sizes.theorem, found.sizes.least.m, found.instance.failure) == (None, 0, 0)


def sampled(hypotheses, target, distribution, eps, m, name):
    """The chances of failure and of an untested output, by running the procedure on every sample."""
    learner, failure, untested = LEARNERS[name](hypotheses), 0, 0
    bound = learner.mistake_bound()
    for sample in product(range(hypotheses.points), repeat=m):
        alive, mistakes, streak = hypotheses.everyone, 0, 0
        for point in sample:
            if mistakes == bound or streak == m // bound:
                break
            label, streak = hypotheses.label(target, point), streak + 1
            if learner.rule(alive, point) != label:
                alive, mistakes, streak = hypotheses.agreeing(alive, point, label), mistakes + 1, 0
        error = sum(p for x, p in enumerate(distribution) if learner.rule(alive, x) != hypotheses.label(target, x))
        chance = math.prod(distribution[point] for point in sample)
        failure += chance * (error > eps)
        untested += chance * (mistakes == bound)
    return failure, untested


@settings(max_examples=120)
@given(classes(most_points=3), st.sampled_from(list(LEARNERS)), st.integers(0, 6), st.data())
def test_the_conversion_agrees_with_enumerating_samples(hypotheses, name, m, data):
    target = data.draw(st.integers(0, hypotheses.size - 1))
    weights = data.draw(st.tuples(*[st.integers(0, 3)] * hypotheses.points).filter(any))
    distribution, eps = [Fraction(weight, sum(weights)) for weight in weights], Fraction(1, 4)
    found = conversion(hypotheses, target, distribution, eps, m, learner=name)
    assert (found.failure, found.untested) == sampled(hypotheses, target, distribution, eps, m, name)
    assert found.failure <= sample_size(found.bound, eps, HALF, m).failure


def test_the_worst_case_is_approached():
    """The learner copies hypotheses that are each wrong on one point, of a mass just above eps."""
    hypotheses, mass = HypothesisClass.of(["1000", "0100", "0010", "0000"]), TENTH + Fraction(1, 10**9)
    found = conversion(hypotheses, 3, [mass, mass, mass, 1 - 3 * mass], TENTH, 30, learner="consistent")
    assert 0 < sample_size(3, TENTH, HALF, 30).failure - found.failure < Fraction(1, 10**6)


def test_a_long_conversion_is_enclosed():
    found = conversion(family("thresholds", 1), 0, None, HALF, 10**6)
    assert (found.failure, found.untested) == (0, 1)
    found = conversion(HypothesisClass.of(["10", "00"]), 1, None, TENTH, 14000, learner="consistent")
    assert found.failure.low <= HALF**14000 <= found.failure.high


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distribution": [HALF, HALF]}, "2 entries for 3 points"),
        ({"distribution": [HALF, HALF, HALF]}, "more than 1"),
        ({"distribution": [1, HALF, -HALF]}, "negative"),
        ({"bound": 1}, "on this class is 2"),
        ({"learner": "oracle"}, "no learner"),
        ({"n": 9}, "its own size"),
        ({"m": -1}, "at least 0"),
        ({"m": 10**20}, "smaller sample"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        regretproof.pac(eps=TENTH, delta=TENTH, source=family("thresholds", 3), target="0", **options)


def test_too_many_ways_to_err_are_refused(monkeypatch):
    monkeypatch.setattr(pac, "MAX_WORK", 1000)
    with pytest.raises(TooLarge, match="limit"):
        conversion(family("cube", 6), 0, None, TENTH, 100)
