import random
from fractions import Fraction

import pytest
from regretproof import run
from regretproof.base.errors import InputError
from regretproof.exact.numbers import figure
from regretproof.exact.witness import Witness
from regretproof.language import fix, load, parse

F = Fraction
FILE = """game experts
param eps in (0, 1/2]
state w[i] = 1
play w[i]
update w[i] = w[i] * (1 - eps) ** loss[i]
lemma square: v * v >= v for v in [0, 2]
invariant positive: w[i] > 0
theorem bound: M <= ln(n) / eps + (1 + eps) * best
refute theorem perfect: M <= best
theorem realizable: M <= 1/4
    assume best == 0
theorem calm: M <= 5
    assume loss[i] < 1
theorem tuned: regret <= T
    assume n >= 2
    with eps = 1 / T
"""


def losses(*rows, **params):
    return Witness(len(rows[0]), len(rows), params, tuple({"loss": tuple(map(F, row))} for row in rows))


def verdicts(result):
    return {claim.name: (claim.verdict, claim.round) for claim in result.claims}


def test_each_claim_is_asserted_while_its_conditions_fit():
    result = run(parse(FILE), losses([1, 0], [1, 0], [0, 1], eps=F(1, 2)))
    assert verdicts(result) == {
        "square": ("skipped", None),
        "positive": ("held", None),
        "bound": ("held", None),
        "perfect": ("violated", 1),
        "realizable": ("violated", 1),
        "calm": ("skipped", None),
        "tuned": ("skipped", None),
    }
    assert result.values == {"M": F(49, 30), "best": 1, "regret": F(19, 30)}
    assert (result.totals, result.best_index, result.status) == ((2, 1), 1, 1)
    assert (result["perfect"].failure.left, result["perfect"].final.slack) == (F(1, 2), F(-19, 30))
    assert float(result["bound"].final.slack) == pytest.approx(1.386294 + 1.5 - 49 / 30)
    assert "assume loss[i] < 1" in result["calm"].reason


def test_a_with_fits_when_the_parameter_has_its_value():
    assert run(parse(FILE), losses([0, 0], [0, 0], eps=F(1, 2)))["tuned"].verdict == "held"


def test_a_theorem_sets_the_parameter_for_every_claim():
    result = run(parse(FILE), losses([0, 0], [0, 0], [0, 0]), theorem="tuned")
    assert (result.params, result["tuned"].verdict, result["bound"].verdict) == ({"eps": F(1, 3)}, "held", "held")
    assert result.status == 0


def test_a_with_outside_its_domain_is_the_fault_of_its_theorem_alone():
    result = run(parse(FILE), losses([0, 0]), theorem="tuned")
    assert (result["tuned"].undefined, result["bound"].verdict, result.status) == (True, "skipped", 1)


def test_a_set_parameter_overrides_the_witness():
    assert run(fix(parse(FILE), {"eps": F(1, 4)}), losses([1], eps=F(1, 2))).params == {"eps": F(1, 4)}


def test_data_outside_a_domain_are_named_by_round_and_index():
    with pytest.raises(InputError, match=r"In round 2, `.*loss.*\(index 2\)"):
        run(parse(FILE), losses([0, 0], [0, 3], eps=F(1, 2)))


def test_a_missing_parameter_names_the_remedies():
    with pytest.raises(InputError, match=r"--set eps=VALUE, .* --theorem tuned"):
        run(parse(FILE), [[0, 0]])


def test_an_algorithm_without_a_value_halts():
    system = parse("game experts\nplay 1 - L[i]\ntheorem it: M <= t\ntheorem guarded: M <= t\n    assume loss[i] < 1")
    result = run(system, losses([1], [0]))
    assert verdicts(result) == {"it": ("violated", 2), "guarded": ("skipped", None)}
    assert (result.halt.round, result.rounds, result.values["M"], result.status) == (2, 1, 1, 1)


def test_a_limit_leaves_the_run_undecided():
    result = run(parse("game experts\nstate s = 2\nplay 1\nupdate s = s*s\ntheorem it: s > 1"), losses(*[[0]] * 50))
    assert (result["it"].verdict, result.halt.undefined, result.status) == ("undecided", False, 3)


def test_a_point_is_tried_on_the_lemmas():
    result = run(parse(FILE), Witness(None, None, {"v": F(1, 2)}))
    assert (result["square"].verdict, result["square"].failure.left, result.status) == ("violated", F(1, 4), 1)
    with pytest.raises(InputError, match="no lemma"):
        run(parse(FILE), Witness(None, None, {"v": F(3)}))


def test_rounds_are_streamed():
    seen, counts = [], []
    run(
        parse(FILE),
        losses([1, 0], [1, 0], eps=F(1, 2)),
        on_round=lambda row: seen.append((row.round, row.during("cost"), row.after("w"))),
        progress=counts.append,
    )
    assert seen == [(0, None, (1, 1)), (1, F(1, 2), (F(1, 2), 1)), (2, F(1, 3), (F(1, 4), 1))]
    assert counts[-1] == "Round 2 of 2"


@pytest.mark.parametrize(
    ("theorem", "steps", "rounds"), [(None, 1, 1000), ("tuned", 1, 500), (None, 100, 300), ("tuned", 100, 300)]
)
def test_a_long_run_decides_every_claim_and_agrees_with_floats(theorem, steps, rounds):
    draw = random.Random(0)
    rows = [[F(round(steps * draw.random() ** power), steps) for power in (0.2, 1, 1, 3)] for _ in range(rounds)]
    result = run(load("rwm_experts"), losses(*rows, eps=F(1, 2) - F(1, 10**6)), theorem=theorem)
    totals, wanted, rate = [0.0] * 4, 0.0, 1 - float(result.params["eps"])
    for row in rows:
        weights = [rate ** (total - min(totals)) for total in totals]
        wanted += sum(w * loss for w, loss in zip(weights, row, strict=True)) / sum(weights)
        totals = [total + loss for total, loss in zip(totals, row, strict=True)]
    assert float(result.values["M"]) == pytest.approx(wanted, rel=1e-9)
    assert result.status == 0
    assert result["shrink_exactly"].verdict == ("held" if steps == 1 else "violated")


def test_a_value_whose_digits_are_lost_is_reported_without_them():
    system = parse("game experts\nstate s = 1/3\nplay 1\nupdate s = 4*s*(1-s)\ntheorem it: 0 <= s <= 1")
    assert run(system, losses(*[[0] * 16] * 2500))["it"].verdict == "undecided"


def test_an_equation_about_the_whole_history_is_carried_from_round_to_round():
    system = parse(
        "game experts\nstate a = 0\nstate b = 0\nstate g = 1\nplay exp(-L[i])\n"
        "update a = a + cost / 3\nupdate b = b + 2 * cost / 3\nupdate g = g * exp(cost)\n"
        "invariant split: a + b == M\ninvariant grown: g == exp(M)\n"
        "invariant late: a + b == M + (t >= 158) / 10 ** 400"
    )
    result = run(system, losses(*[[F(k % 7, 7), F(k % 5, 5)] for k in range(160)]))
    assert [claim.verdict for claim in result.claims[:2]] == ["held", "held"]
    assert result["late"].round == 158


def test_state_that_feeds_on_the_cost_keeps_its_digits():
    system = parse(
        "game experts\nstate w[i] = 1\nplay w[i]\nupdate w[i] = w[i] * (1 + (cost - loss[i]) / 2)\n"
        "invariant positive: w[i] > 0\ninvariant mass: sum(w[i]) < n + 1e-20"
    )
    assert run(system, losses(*[[k % 2, 1 - k % 2, F(k % 3, 2)] for k in range(500)])).status == 0


def test_a_long_run_of_many_experts_agrees_with_plain_fractions():
    draw, weights, paid = random.Random(0), [F(1)] * 8, F(0)
    rows = [tuple(F(draw.random() < i / 8) for i in range(1, 9)) for _ in range(120)]
    for row in rows:
        paid += sum(weight for weight, loss in zip(weights, row, strict=True) if loss) / sum(weights)
        weights = [weight * F(9, 10) ** loss for weight, loss in zip(weights, row, strict=True)]
    seen = []
    witness = Witness(8, 120, {"eps": F(1, 10)}, tuple({"loss": row} for row in rows))
    result = run(parse(FILE), witness, on_round=lambda row: seen.append(row.after("w")))
    assert result.totals == tuple(map(sum, zip(*rows, strict=True)))
    assert result.values["M"].low <= paid <= result.values["M"].high
    assert list(map(figure, seen[-1])) == weights
    assert [result[name].verdict for name in ("positive", "bound", "perfect")] == ["held", "held", "violated"]


@pytest.mark.parametrize(("rounds", "verdict"), [(1, "skipped"), (2, "held")])
def test_a_theorems_assumption_guards_the_start_after_its_with(rounds, verdict):
    system = parse(
        "game experts\nparam eps in [0, 1]\nstate s = 1 / eps\nplay 1\n"
        "theorem c: s >= 1\n  assume eps > 0\n  with eps = (T - 1) / T"
    )
    result = run(system, Witness(1, rounds, {}, ({"loss": (0,)},) * rounds), theorem="c")
    assert (result["c"].verdict, result.status) == (verdict, 0)
