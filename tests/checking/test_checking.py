"""Verdicts, and what is said when there is no proof."""

from dataclasses import replace
from fractions import Fraction

import pytest
from regretproof.base.errors import InputError
from regretproof.checking.claims import check_system
from regretproof.checking.files import check_paths
from regretproof.checking.options import CheckOptions
from regretproof.checking.verdicts import Contradiction, Evidence, decide
from regretproof.exact.witness import Witness
from regretproof.language import fix, parse
from regretproof.prove.attempts import Prover, prove_system
from regretproof.refute.counterexamples import Finding

SMALL = CheckOptions(max_n=2, max_rounds=2)
GAME = "game experts\nparam eps in (0, 1/2]\nplay (1 - eps) ** L[i]\n"
COUNTERS = "game advice\nstate a = 0\nstate b = 0\npredict any\nupdate a = a + 1\nupdate b = b + 2\n"


def check(text):
    return check_system(parse(text), SMALL)


@pytest.mark.parametrize(
    ("claim", "verdict", "status"),
    [
        ("theorem a: M <= t", "proved", 0),
        ("theorem a: regret <= 0", "refuted", 1),
        ("theorem a: M / t <= 1", "undefined", 1),
        ("refute theorem a: regret <= 0", "refuted", 0),
        ("refute theorem a: M <= t", "proved", 1),
        ("theorem a: regret <= 0\n  assume eps > 1", "vacuous", 1),
        ("theorem a: regret <= 0\n  assume 2 < n < 3", "vacuous", 1),
        ("theorem a: M == 0\n  assume t == 0", "vacuous", 1),
        ("theorem a: M == 1\n  assume t == 0", "refuted", 1),
        ("theorem a: t > T implies regret <= 0", "vacuous", 1),
        ("lemma a: v < 0 for v in (1, 1/2]", "vacuous", 1),
        ("theorem a: t <= T\n  assume n >= 200", "proved", 0),
    ],
)
def test_verdicts(claim, verdict, status):
    result = check(GAME + claim)["a"]
    assert (result.verdict, result.status) == (verdict, status)


@pytest.mark.parametrize("text", ["game advice\npredict 2\n", GAME + "assume n < 3 or sqrt(-n) < 0\nassume n >= 3\n"])
def test_a_run_that_is_undefined_is_not_called_vacuous_when_the_search_misses_it(text):
    assert check_system(parse(text + "theorem a: M <= t"), replace(SMALL, max_rounds=0))["a"].verdict == "unproved"


@pytest.mark.parametrize(("entries", "verdict"), [((2, 1, 1), "proved"), ((2, 1), "vacuous")])
def test_a_vector_that_is_set_reaches_the_prover(entries, verdict):
    system = parse("game experts\nparam q[i] in (0, 1]\nassume sum(q[i]) == 1\nplay q[i]\ntheorem a: q[i] <= 1/2")
    assert check_system(fix(system, {"q": tuple(Fraction(k, 4) for k in entries)}))["a"].verdict == verdict


def test_very_many_arguments_end_in_a_verdict():
    terms = ", ".join(f"v + {k} * u" for k in range(400))
    result = check_system(parse(f"lemma a: max({terms}) >= v for v in real, u in real"), replace(SMALL, timeout=5))
    assert result["a"].verdict in ("proved", "unproved")


def test_a_proof_lists_what_it_used():
    result = check(
        COUNTERS + "have idle: t <= T\ninvariant twice: b == 2 * a\ntheorem c: b >= 2 * a - n + 2\n  assume n >= 2"
    )["c"]
    assert (result.uses, result.assumptions) == (("twice",), ("assume n >= 2",))
    assert result.proof[0].assumptions == ("assume n >= 2",)


def test_a_true_claim_that_does_not_follow_comes_with_a_state_and_is_blamed_once():
    result = check(COUNTERS + "invariant weak: b * a <= 2 * t ** 2\ntheorem c: b * a <= 2 * T ** 2")
    weak, dependent = result["weak"], result["c"]
    assert (weak.verdict, weak.obstacle.cause, weak.obstacle.goal) == (
        "unproved",
        "does not follow",
        "b' * a' <= 2 * t' ** 2",
    )
    a, b, t = (Fraction(dict(weak.obstacle.state)[name]) for name in "abt")
    assert a * b <= 2 * t**2 and (a + 1) * (b + 2) > 2 * (t + 1) ** 2
    assert (dependent.obstacle.cause, dependent.obstacle.rests_on) == ("rests on", ("weak",))


def test_a_claim_that_follows_from_a_false_one_says_so():
    result = check(COUNTERS + "have wrong: a * b <= 0\ntheorem c: a * b <= 2 * t ** 2")
    assert (result["wrong"].verdict, result["c"].obstacle.rests_on) == ("refuted", ("wrong",))


def test_a_claim_out_of_the_kernels_reach_is_unproved():
    result = check(GAME + "theorem a: (1 + eps) ** 1000 >= 1")["a"]
    assert (result.verdict, result.obstacle.cause, "too large" in result.reason) == ("unproved", "gave up", True)


def test_a_proof_needs_a_run_and_a_refutation_needs_a_replay():
    system = parse(GAME + "theorem a: M <= t")
    claim, attempt = system.claims[0], prove_system(system)["a"]
    run = Witness(1, 1, {"eps": Fraction(1, 2)}, ({"loss": (Fraction(1),)},))
    assert decide(system, Evidence(claim, attempt=attempt, run=run)).verdict == "proved"
    assert decide(system, Evidence(claim, attempt=attempt, run=replace(run, rounds=()))).verdict == "unproved"
    assert decide(system, Evidence(claim, finding=Finding(run, "a liar", None, ""))).verdict == "unproved"


def test_a_proof_beside_a_witness_is_an_internal_error():
    system = parse(GAME + "theorem a: M <= t\ntheorem b: M < t")
    attempt, false = prove_system(system, only=["a"])["a"], system.claims[1]
    forged = replace(attempt, theorem=replace(attempt.theorem, claim=false))
    with pytest.raises(Contradiction):
        decide(system, Evidence(false, Finding(Witness(1, 1, {"eps": Fraction(1, 2)}, ()), "", None, ""), forged))


def test_a_proof_does_not_depend_on_what_was_checked_before():
    def leaves():
        prover = Prover(
            parse(GAME + "step a: sum((1 - eps) ** L'[i]) <= sum((1 - eps) ** L[i]) * (1 - eps * cost)"), float("inf")
        )
        return [part.leaves for part in prover.leaves(prover.claims[0])]

    first = leaves()
    check(GAME.replace("eps", "beta") + "step b: p[i] <= 1")
    assert first == leaves() != []


def test_leaves_are_kept_for_the_proved_claims_beside_refuted_ones():
    result = check_system(parse(GAME + "theorem a: M <= t\ntheorem b: M < t"), replace(SMALL, keep_leaves=True))
    assert {name for name, _ in result.leaves} == {"a"}


def test_a_broken_file_does_not_stop_the_others_and_a_setting_goes_where_it_fits(tmp_path):
    texts = {"a": GAME + "theorem c: eps == 1/4", "b": "game chess", "c": "lemma c: 1 < 2"}
    for name, text in texts.items():
        (tmp_path / f"{name}.proof").write_text(text)
    results = check_paths([tmp_path], SMALL, settings={"eps": Fraction(1, 4)}, jobs=1)
    assert [result.status for result in results] == [0, 2, 0]
    assert results[0]["c"].assumptions == ("eps = 1/4",)


@pytest.mark.parametrize(
    "options", [{"engine": "oracle"}, {"min_n": 3, "max_n": 2}, {"timeout": float("nan")}, {"max_rounds": -1}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        CheckOptions(**options)


def test_the_clock_and_an_undefined_algorithm_are_told_apart_as_data():
    late = prove_system(parse(GAME + "theorem a: M <= t"), deadline=0)["a"]
    assert (late.proved, late.timed_out, late.obstacle.about_algorithm) == (False, True, False)
    unsafe = prove_system(parse("game experts\nstate a = 0\nplay 1\nupdate a = 1 / cost\ntheorem c: t <= T"))["c"]
    assert (unsafe.proved, unsafe.timed_out, unsafe.obstacle.about_algorithm) == (False, False, True)


def test_an_assumption_about_the_set_alone_is_not_taken_for_one_about_sizes():
    result = check("game convex\nplay 0\nassume project(0) == 0\ntheorem b: t <= 100000\n")["b"]
    assert result.verdict in ("unproved", "refuted")


def test_a_known_theorem_is_shown_with_its_own_assumptions():
    text = (
        "game open\nreveal v in [0, 1]\nstate S = 0\nupdate S = S + v\ninvariant few: S <= t\n"
        "theorem short: S <= 5\n    assume T <= 5\ntheorem long: S <= 5 or T <= 100000\n"
    )
    assert "short: S <= 5 (assume T <= 5)" in prove_system(parse(text))["long"].obstacle.facts


def test_forced_losses_that_no_convex_function_has_are_named_as_the_obstacle():
    text = "game convex\nplay any\nforce grad[i] = 0\nforce cost = 1\nforce loss = 0\ntheorem lb: regret >= t\n"
    obstacle = prove_system(parse(text))["lb"].obstacle
    assert "by convexity" in obstacle.goal


def test_a_false_claim_does_not_hide_that_the_algorithm_may_be_undefined():
    algorithm = (
        "game open\nreveal v in [0, 1]\nstate S = 0\nstate Z = 1\nupdate S = S + v\nupdate Z = 1 / (100000 - t)\n"
    )
    system = parse(f"{algorithm}invariant false: S <= t / 2\ninvariant true: S <= t\n")
    held_up = check_system(system, CheckOptions(quick=True, timeout=600))["true"]
    assert (held_up.verdict, held_up.rests_on, held_up.obstacle.about_algorithm) == ("unproved", (), True)
