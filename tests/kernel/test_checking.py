"""The kernel against a prover that cheats."""

import math
from contextlib import suppress
from dataclasses import replace

import pytest
from gmpy2 import mpq
from regretproof.base.budget import Budget
from regretproof.kernel.arithmetic import EVIDENT
from regretproof.kernel.checking import Kernel, Rejected, Theorem, read
from regretproof.kernel.derivations import Argument, Certificate, Line, Use
from regretproof.kernel.formulas import FALSE, TRUE
from regretproof.kernel.terms import ONE, Poly, Sort, as_poly, atom
from regretproof.language import find_claim, fix, parse, rational
from regretproof.language.games import EXPERTS, GAMES
from regretproof.prove.attempts import Prover
from regretproof.prove.certifying import refutation
from regretproof.prove.planning import Effort

HALVING = """
game advice
assume best == 0
state alive[i] = True
let U = sum(alive[i])
predict sum(alive[i] * x[i]) >= U / 2
update alive[i] = alive[i] and x[i] == y
invariant consistent: alive[i] == (L[i] == 0)
step halves: mistake implies U' <= U / 2
invariant potential: U * 2 ** M <= n
theorem bound: M <= log2(n)
theorem too_good: M <= ln(n)
"""


@pytest.fixture(scope="module")
def honest():
    system = parse(HALVING)
    return system, Prover(system, math.inf, false=["too_good"]).certificate


def accepted(system, certificate):
    return {name for name, outcome in Kernel(system).check(certificate).items() if isinstance(outcome, Theorem)}


def changed(certificate, name, change):
    arguments = (change(each) if each.claim.name == name else each for each in certificate.arguments)
    return replace(certificate, arguments=tuple(filter(None, arguments)))


def last_line(change):
    def tamper(argument):
        *others, last = argument.derivations
        return replace(argument, derivations=(*others, change(last)))

    return tamper


def givens(goal):
    return [Use("given", k) for k in range(len(goal.givens))]


def by_using(system, goal, *uses):
    """A line with the refutation that it would have if every claim could be cited, and every term were well formed."""
    claims = {claim.name: claim for claim in system.claims}
    facts = []
    for use in uses:
        with suppress(Rejected):
            facts.append(read(use, goal, [], claims, claims))
    return Line(goal.formula, uses, refutation([*facts, ~goal.formula], Budget()) or EVIDENT)


def by_citing(system, name, *uses, inductive=False):
    """An argument that claims to reach each goal from the givens and these uses."""
    claim = find_claim(system, name)
    goals = Kernel(system).goals(claim.scope).of_claim(claim, inductive=inductive)
    lines = [by_using(system, goal, *givens(goal), *(u for u in uses if u.source in goal.views)) for goal in goals]
    return Argument(claim, inductive, tuple((line,) for line in lines))


def with_safety(system, *arguments):
    return replace(Prover(system, math.inf).certificate, arguments=arguments)


def test_an_honest_certificate_is_accepted(honest):
    assert accepted(*honest) == {"consistent", "halves", "potential", "bound"}


@pytest.mark.parametrize(
    "tamper",
    [
        lambda argument: None,
        lambda argument: replace(argument, derivations=argument.derivations[:1]),
        lambda argument: replace(argument, derivations=argument.derivations[::-1]),
        lambda argument: replace(argument, inductive=False),
        last_line(lambda lines: ()),
        last_line(lambda lines: (Line(TRUE, ()),)),
        last_line(lambda lines: (replace(lines[-1], uses=()),)),
        last_line(lambda lines: (replace(lines[-1], uses=(Use("line", 0),)),)),
        last_line(lambda lines: (replace(lines[-1], uses=(Use("line", -1),)),)),
        last_line(lambda lines: (Line(FALSE, ()), replace(lines[-1], uses=(Use("line", 0),)))),
        last_line(lambda lines: (replace(lines[-1], uses=(Use("rule", "anything"),)),)),
        last_line(lambda lines: (replace(lines[-1], uses=(Use("after", "potential"),)),)),
        last_line(lambda lines: (replace(lines[-1], uses=(Use("lemma", "consistent"),)),)),
        last_line(lambda lines: (*lines[:-1], replace(lines[-1], refutation="trust me"))),
        last_line(lambda lines: tuple(replace(line, refutation=EVIDENT) for line in lines)),
    ],
)
def test_a_tampered_argument_falls_with_all_that_rests_on_it(honest, tamper):
    system, certificate = honest
    assert accepted(system, changed(certificate, "potential", tamper)) == {"consistent", "halves"}


def test_a_derivation_shows_only_its_own_claim(honest):
    system, certificate = honest
    stolen = changed(certificate, "bound", lambda argument: replace(argument, claim=find_claim(system, "too_good")))
    assert "too_good" not in accepted(system, stolen)


def test_claims_cannot_prove_each_other_at_the_same_time():
    system = parse("game experts\nplay 1\nhave a: M <= 0\nhave b: 2 * M <= 0")
    arguments = by_citing(system, "a", Use("now", "b")), by_citing(system, "b", Use("now", "a"))
    assert not accepted(system, with_safety(system, *arguments))


def test_a_step_and_an_invariant_cannot_prove_each_other_within_a_round():
    system = parse("game experts\nplay 1\nstep free: cost <= 0\ninvariant never: M <= 0")
    step = by_citing(system, "free", Use("after", "never"))
    invariant = by_citing(system, "never", Use("step", "free"), Use("before", "never"), inductive=True)
    assert not accepted(system, with_safety(system, step, invariant))
    assert not accepted(system, with_safety(system, invariant, step))


def test_nothing_is_proved_of_an_algorithm_that_is_not_shown_defined():
    system = parse("game advice\npredict sum(x[i]) / 2\ntheorem clock: t <= T")
    assert not accepted(system, Certificate((by_citing(system, "clock"),), {}, {}))


@pytest.mark.parametrize(
    ("condition", "formula"),
    [
        ("assume best == 0", "best <= 0"),
        ("assume n >= 2", "n >= 2"),
        ("with eps = 1/4", "eps <= 1/4"),
        ("assume y", "ones == t"),
    ],
)
def test_a_theorem_keeps_its_conditions(condition, formula):
    system = parse(
        "game advice\nparam eps in (0, 1)\nstate ones = 0\npredict any\nupdate ones = ones + y\n"
        f"theorem narrow: {formula}\n    {condition}\ntheorem wide: {formula}"
    )
    certificate = Prover(system, math.inf, false=["wide"]).certificate
    cheat = replace(certificate, arguments=(*certificate.arguments, by_citing(system, "wide", Use("now", "narrow"))))
    assert accepted(system, cheat) & {"narrow", "wide"} == {"narrow"}


def test_a_parameter_set_from_outside_does_not_reach_a_with():
    text = "game advice\nparam eps in (0, 1)\npredict any\nhave half: eps == 1/2\n"
    text += "theorem other: eps == 1/2\n  with eps = 1/4"
    system = fix(parse(text), {"eps": rational("1/2")})
    certificate = Prover(system, math.inf, false=["other"]).certificate
    cheat = replace(certificate, arguments=(*certificate.arguments, by_citing(system, "other", Use("now", "half"))))
    assert accepted(system, cheat) == {"half"}


def test_a_certificate_is_about_one_file(honest):
    assert not accepted(parse(HALVING), honest[1])


def test_a_scope_with_runs_cannot_be_called_empty(honest):
    system = honest[0]
    (goal,) = Kernel(system).goals(system.scope).of_no_run()
    with pytest.raises(Rejected):
        Kernel(system).check_no_run(system.scope, [(by_using(system, goal, *givens(goal)),)])


def test_a_lemmas_n_is_not_the_number_of_indices():
    system = parse("lemma bad: n >= 1 for n in nat")
    (goal,) = Kernel(system).goals(system.claims[0].scope).of_claim(system.claims[0], inductive=False)
    line = by_using(system, goal, Use("rule", "lift", (ONE,)))
    assert not accepted(system, Certificate((Argument(system.claims[0], False, ((line,),)),), {}, {}))


def test_a_claim_about_runs_cannot_pose_as_a_lemma_to_show_its_own_scope_defined():
    system = parse("game advice\nparam a in real\nparam b in real\npredict any\ntheorem h: a != 0\n    with b = 1 / a")
    honest = by_citing(system, "h")
    posing = replace(honest, claim=replace(honest.claim, statement=replace(honest.claim.statement, keyword="lemma")))
    moments = Kernel(system).goals(honest.claim.scope)
    (goal,) = moments.of_safety()
    safety = ((Line(goal.formula, (Use("lemma", "h", (moments.start.meaning.values["a"],)),)),),)
    assert not accepted(system, Certificate((posing,), {honest.claim.scope: safety}, {}))


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(TypeError):
        Theorem(None, (), (), (), object())


def forged(text, *formulas):
    """What the kernel accepts of a lemma, given lines that would each follow if their terms were well formed."""
    system = parse(text)
    (claim,) = system.claims
    moments = Kernel(system).goals(claim.scope)
    (goal,) = moments.of_claim(claim, inductive=False)
    uses = tuple(each(moments.start.meaning.values["v"]) for each in formulas)
    line = by_using(system, goal, *givens(goal), *uses)
    return accepted(system, Certificate((Argument(claim, False, ((line,),)),), {}, {}))


def test_a_negative_power_does_not_make_a_variable_invertible():
    def inverse_is_a_number(v):
        return Use("rule", "rounding", (Poly({((v.atoms[0], -1),): mpq(1)}),))

    assert not forged("lemma bad: v != 0 for v in real", inverse_is_a_number)


def test_a_root_cannot_be_labelled_whole():
    def labelled(v):
        return atom("sqrt", v, sort=Sort.WHOLE)

    def its_own_floor(v):
        return Use("rule", "gap", (labelled(v),))

    def is_a_root(v):
        return Use("rule", "enclosure", (labelled(as_poly(mpq(1, 2))), as_poly(64)))

    assert not forged("lemma bad: v != 1/2 for v in [0, 1]", lambda v: its_own_floor(as_poly(mpq(1, 2))), is_a_root)


def test_a_lemma_must_be_the_files_own():
    system = parse("lemma same: v == v for v in real")
    copy = replace(system.claims[0])
    assert not accepted(system, Certificate((Argument(copy, False, ((Line(TRUE, ()),),)),), {}, {}))
    assert accepted(system, Certificate((Argument(system.claims[0], False, ((Line(TRUE, ()),),)),), {}, {}))


def test_a_guarantee_counts_only_once_it_is_proved():
    system = parse("game experts\nplay 1\ntheorem bounded: M <= t")
    certificate = Prover(system, math.inf).certificate
    assert accepted(system, certificate) == {"bounded"}
    assert not accepted(system, replace(certificate, guarantees={}))


def test_a_game_that_guarantees_something_false_proves_nothing_by_it(monkeypatch):
    dear = replace(EXPERTS.totals[0], text="2 * cost")
    monkeypatch.setitem(GAMES, "dear", replace(EXPERTS, name="dear", totals=(dear, *EXPERTS.totals[1:])))
    system = parse("game dear\nplay 1\ntheorem false: M <= t + 1000\ntheorem true: t <= T")
    assert accepted(system, Prover(system, math.inf).certificate) == {"true"}


@pytest.mark.parametrize("domain", ["[0, 1]", "(-1, 2)", "{0, 1}", "{0, 1/2, a}", "nat", "[-a, sqrt(T)]", "(-inf, a]"])
def test_the_guarantees_of_every_game_are_proved(domain):
    for game in GAMES.values():
        inputs = "".join(
            f"input {each.written} in {domain}\n" for each in game.inputs if each.adjustable and each.is_vector
        )
        system = parse(f"game {game.name}\nparam a in (0, 1]\n{inputs}{game.verb or 'play'} 1 / n")
        prover = Prover(system, math.inf)
        found = prover.planner.reach(prover.kernel.goals(system.scope).of_guarantees(), [], [], Effort.FULL)
        assert isinstance(found, tuple), game.name


GRANTS = """
game experts
state d = 1/2
state s = 0
play 1
update d = d * d
update s = s + 1 / (2 - d)
grant lemma bold: exp(v) <= 1 + v + v ** 2 for v in [0, 2]
grant invariant low: d <= 1
grant have cheap: M <= 0
have direct: 2 * M <= 0
have indirect: 3 * M <= 0
have clock: t <= T
have guaranteed: M >= 0
"""


def grants(system, certificate):
    outcomes = Kernel(system).check(certificate)
    return {name: set(each.granted) for name, each in outcomes.items() if isinstance(each, Theorem)}


@pytest.fixture(scope="module")
def granting():
    system = parse(GRANTS)
    certificate = Prover(system, math.inf).certificate
    return system, changed(certificate, "indirect", lambda _: by_citing(system, "indirect", Use("now", "direct")))


def test_a_theorem_names_every_grant_behind_it_and_behind_its_safety(granting):
    found = grants(*granting)
    assert (found["bold"], found["clock"], found["indirect"]) == ({"bold"}, {"low"}, {"low", "cheap"})


def test_a_grant_reaches_an_invariant_that_was_argued_before_it():
    system = parse("game experts\nplay 1\ninvariant a: M <= 1\nhave b: M <= 2\ngrant invariant c: M <= 0")
    first = by_citing(system, "a", Use("before", "c"), inductive=True)
    arguments = first, by_citing(system, "b", Use("now", "a")), Argument(find_claim(system, "c"), False, ())
    assert grants(system, with_safety(system, *arguments)) == {"a": {"c"}, "b": {"c"}, "c": {"c"}}


@pytest.mark.parametrize(
    "tamper",
    [
        lambda each: None,
        lambda each: replace(each, claim=replace(each.claim)),
        lambda each: replace(each, claim=replace(each.claim, statement=replace(each.claim.statement, granted=False))),
    ],
)
def test_a_grant_cannot_be_hidden(granting, tamper):
    system, certificate = granting
    assert not {"cheap", "direct", "indirect"} & accepted(system, changed(certificate, "cheap", tamper))


@pytest.mark.parametrize("granted", [False, True])
def test_the_prover_cannot_grant_a_claim(honest, granted):
    def unargued(argument):
        statement = replace(argument.claim.statement, granted=granted)
        return Argument(replace(argument.claim, statement=statement), False, ())

    system, certificate = honest
    assert accepted(system, changed(certificate, "potential", unargued)) == {"consistent", "halves"}
