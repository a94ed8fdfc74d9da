"""Coq accepts what is exported, and nothing that has been tampered with. One file, since the library is built once."""

import math
import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from regretproof import check, parse
from regretproof.coq import data, running
from regretproof.coq.expressions import Translator
from regretproof.kernel.functions import rebuilt
from regretproof.kernel.terms import OutOfReach
from regretproof.language import schedule
from regretproof.language.expressions import built_in
from regretproof.language.system import Assume
from support import terms
from support.command import invoke

pytestmark = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "user_cache_path", lambda name: folder / name)
        yield


def objection(text):
    """Asking for the axioms takes longer than all the rest."""
    return running.objection(re.sub(r"Print Assumptions .*", "", text), math.inf)


def exported(source, params=None):
    result = check(source, params, quick=True, timeout=600, coq="export")
    wanted = [each for each in result.claims if not (each.claim.granted or each.claim.refute)]
    assert {each.name: each.verdict for each in wanted if not each.coq} == {}
    assert [each.coq_reason for each in result.claims if each.coq_reason] == []
    return result.coq


SMALL = """game advice
param eps in (0, 1/2]
state w[i] = 1
state count = 0
predict sum(w[i] * x[i]) >= sum(w[i]) / 2
update w[i] = w[i] * (1 - eps) ** loss[i]
update count = count + 3
invariant weights: w[i] == (1 - eps) ** L[i]
theorem counted: count <= 4 * t
"""
FILES = {
    "names that Coq or the proofs use": """game open
param R in (0, inf)
param fun in [0, 1]
param ε in (0, 1)
reveal r in [0, 1]
reveal Sizes[i] in [0, 1]
state S = 0
state s = 0
state k = 0
state Axiom = 0
state 名 = 0
let c = R * ε
let next = S + r
let defined = S
let one = 1
let same = next
update S = same * one
update 名 = 名 + fun
invariant S: 0 <= defined <= t
invariant at: 名 == fun * t and s == k + Axiom
theorem Statement: c * S <= c * T
lemma assumed: exp(in_ + R) > 0 for in_ in real, R in real
""",
    "no inputs": "game open\nstate s = 1\nupdate s = 2 * s\ninvariant doubling: s == 2 ** t\n",
    "an unwritten invariant of a scope without claims": """game open
param a in real
reveal v in [0, 1]
state s = 0
update s = s + v
refute theorem late: t < 100000
theorem root: sqrt(s) * a >= 0
    assume a >= 0
""",
    "equal first values": """game open
state a[i] = 1
state b[i] = 1
invariant kept: a[i] == 1 and b[i] == 1
invariant both: a[i] / a[i] > 0 and sum(1 / b[i]) == n
""",
    "scopes that cite each other": """game experts
param eta in (0, 1]
param many in nat
assume best <= 5
state s = 0
play 1
update s = s + eta * cost
invariant scaled: s == eta * M
theorem small: s <= eta * t
    assume n >= 2 and eta <= 1 / n
theorem tuned: s <= t / n
    assume n >= 2
    with eta = 1 / n
theorem constant: s == M / 2
    with eta = 1/2
theorem counted: many >= 1
    with many = n + 1
theorem quiet: M == 0
    assume loss[i] == 0
    invariant nothing: M == 0
""",
    "grants of every kind": """game open
reveal v in [0, 1]
draw c from coin(v)
state s = 0
state u = 0
update s = s + binomial(2 * t, t)
update u = u + c * binomial(2 * t, t)
grant lemma central: binomial(2 * k, k) <= a ** k for k in nat, a in [4, inf), b in [0, 1 / a]
grant step growing: s' >= s
grant invariant few: u <= s
grant have on_average: E(u) >= 0
invariant positive: s >= 0
step bounded: s' <= s + 4 ** t by central(t, 4, 0)
theorem both: 0 <= E(u) <= E(s)
""",
    "two draws": """game open
param q in (0, 1)
reveal h[i] in [0, 1]
reveal y in {-1, 1}
draw c from coin(q)
draw a[i] from 1 + c
draw b[i] from 1
state s = 0
update s = s + c
step chance: P(c) == q
step signed: E(c * y) <= q
step same: 0 <= sum(a[i] * b[i]) <= 1
step guarded: t >= 1 implies E(c / t) == q / t
invariant mean: E(s) == q * t
theorem rate: t >= 1 implies E(s / t) == q
theorem halved: E(s) == t / 2
    with q = 1/2
""",
    "guards and cases": """game features
input x[i] in [-1, 1]
input y in {-1, 1}
state seen = False
predict 1 if seen else 0
update seen = seen or y == 1
step cases: (z == 1) if seen else (z == 0)
invariant guarded: M == 0 or ln(M) <= M
step any_of: any(x[i] > 0) implies max(x[i]) > 0
lemma one_order: 1 / (exp(1 / (b - a)) + exp(2 / (b - a))) > 0 for a in (0, 1), b in (2, 3)
lemma other_order: 1 / (exp(1 / (a - b)) + exp(2 / (a - b))) > 0 for a in (0, 1), b in (2, 3)
lemma constants: 0.69 < ln(2) < 0.7 and sqrt(2) < exp(1/2)
lemma domain: ln(b) <= ln(a) for a in (1, inf), b in [1 / a, a]
lemma rounded: ceil(v) - floor(v) <= 1 and abs(v) >= min(v, -v, 0) for v in real
""",
}


@pytest.mark.parametrize("name", FILES)
def test_coq_accepts(name):
    assert objection(exported(parse(FILES[name]))) is None


def test_coq_accepts_parameters_that_are_set():
    system = parse("game open\nparam a in real\nparam q[i] in real\ntheorem set: a * sum(q[i]) == 6 and n == 2\n")
    assert objection(exported(system, {"a": 2, "q": [1, 2]})) is None


def test_check_marks_what_coq_has_accepted(tmp_path):
    (tmp_path / "small.proof").write_text(SMALL + "refute theorem wrong: count <= t\n")
    outcome = invoke("check", tmp_path / "small.proof", "--coq", "--json", "--timeout", 600)
    assert outcome.status == 0
    assert [each.get("coq") for each in outcome.json["files"][0]["claims"]] == ["accepted", "accepted", None]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("count s <= 4 * t s", "count s <= 2 * t s"),
        ("count s <= 4 * t s", "count s <= 5 * t s"),
        ("count s + 3", "count s + 5"),
        ("w i := 1", "w i := 2"),
        ("0 < eps c <= 1 / 2", "0 < eps c <= 3 / 2"),
        ("-> 0 < 1 - eps c", "-> 1 < 1 - eps c"),
    ],
)
def test_a_changed_constant_in_the_statement_is_refused(old, new):
    text = exported(parse(SMALL))
    assert old in text.partition("Module Proofs.")[0]
    assert "refused" in objection(text.replace(old, new, 1))


def test_an_axiom_is_noticed():
    text = "Axiom oops : False.\nTheorem anything : 0 = 1.\nProof. destruct oops. Qed.\nPrint Assumptions anything.\n"
    assert running.objection(text, math.inf) == "Coq found that it rests on oops"


@pytest.mark.parametrize("fault", ["update", "assumption"])
def test_a_fault_in_the_schedule_does_not_get_past_coq(fault, monkeypatch):
    right = schedule._round

    def wrong(*arguments):
        made = right(*arguments)
        if fault == "update":
            made.actions[-1] = replace(made.actions[-1], value=built_in("s"))
        else:
            made.actions.insert(2, Assume(built_in("v <= 0"), "v <= 0"))
        return made

    monkeypatch.setattr(schedule, "_round", wrong)
    system = parse(
        "game open\nreveal v in [0, 1]\nstate s = 0\nupdate s = s + v\ninvariant none: s <= 0\nlemma one: 0 < 1"
    )
    result = check(system, quick=True, timeout=600, coq="run")
    assert [(each.verdict, each.coq) for each in result.claims] == [("proved", "left out"), ("proved", "accepted")]
    assert result.status == 3 and "Theorem one" in result.coq and "Theorem none" not in result.coq


@settings(max_examples=3)
@given(st.lists(terms.texts, min_size=150, max_size=150))
def test_the_two_normal_forms_agree(texts):
    sentences, names = data.Sentences(), list(terms.SORTS)
    writer, reader = data.Data(sentences, names), Translator(terms.SYSTEM.scope, terms.SYSTEM.symbols)
    unknowns = {name: reader.number(terms.SYSTEM.symbols[name].reference) for name in names}
    table = data.listed(f"({writer.node(unknowns[name])}, {writer.poly(terms.UNKNOWNS[name])})" for name in names)
    for text in dict.fromkeys(texts):
        try:
            poly = rebuilt(terms.term(text))
        except OutOfReach:
            continue
        form = f"number_of {table} (fun _ _ => None) {writer.node(reader.number(terms.tree(text)))}"
        sentences.lines.append(
            f"Goal match {form} with Some p => same_poly p {writer.poly(poly)} | _ => false end = true."
        )
        sentences.lines.append("Proof. by_running. Qed.")
    assert sentences.lines
    assert objection("\n".join(["From Regretproof.Library Require Import Reflection.", *sentences.lines])) is None
