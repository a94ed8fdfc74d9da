"""One file's theorems as a file of Coq: the statement, the lemmas, and the induction over rounds that joins them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from ..kernel.checking import Rejected, Theorem
from ..kernel.terms import OutOfReach
from ..language.system import Claim, Scope, System
from .data import CannotExport, Sentences
from .expressions import Time
from .facts import FileFacts, Phase, ShownFact
from .hypotheses import ROUNDS, conjoined, conjunct
from .lemmas import Lemma, Lemmas, Need
from .statement import StatementModule, stages
from .timeline import Entry, suppositions
from .wording import Identifiers, sentence

_FIRST, _NOW, _NEXT = ROUNDS[Time.START], ROUNDS[Time.NOW], ROUNDS[Time.AFTER]
HEAD = """\
(** Written by regretproof. To know what is proved, read the module Statement, Library/Vocabulary.v, and the theorems
    at the end. Coq checks all that lies between. *)

From Regretproof.Library Require Import Vocabulary.
From Regretproof.Library Require Reflection."""


@dataclass(frozen=True)
class Export:
    """The text of a `.v` file, the claims behind each one that it proves, and why it leaves out any other."""

    text: str
    rests_on: Mapping[str, frozenset[str]]
    left_out: Mapping[str, str]


def export(system: System, outcomes: Mapping[str, Theorem | Rejected], claims: Sequence[Claim]) -> Export:
    """`outcomes` are all that the kernel has made of the file, and `claims` those that are to be stated."""
    writer = _FileWriter(system, {name: each for name, each in outcomes.items() if isinstance(each, Theorem)})
    rests_on, left_out = {}, {}
    for claim in claims:
        try:
            rests_on[claim.name] = writer.add(claim)
        except (CannotExport, OutOfReach) as error:
            left_out[claim.name] = str(error)
        except RecursionError:
            left_out[claim.name] = "its proof is nested too deeply"
    exported = [claim for claim in claims if claim.name not in left_out]
    return Export(writer.text(exported), rests_on, left_out)


class _FileWriter:
    def __init__(self, system: System, theorems: Mapping[str, Theorem]) -> None:
        self._system = system
        self.statement = StatementModule(system)
        self._facts, self._sentences = FileFacts(system.symbols, theorems), Sentences()
        self._lemmas = Lemmas(self.statement, self._facts, self._sentences)
        self._closure, self._proved, self._induction = cache(self._needed), cache(self._prove), cache(self._induct)
        self._roots: dict[Claim, list[ShownFact]] = {}

    def add(self, claim: Claim) -> frozenset[str]:
        """Write the lemmas that the claim needs, with those that its scope is defined. They rest on these claims."""
        roots = [self._facts.of_claim(claim.name), *self._facts.of_scope(claim.scope).duties.values()]
        needed = frozenset(each.claim.name for fact in roots for each in self._closure(fact) if each.claim)
        self._roots[claim] = roots
        return needed

    def _needed(self, fact: ShownFact) -> tuple[ShownFact, ...]:
        """The fact and all that it rests on."""
        seen, pending = {fact: None}, [fact]
        while pending:
            fresh = {
                each: None for lemma in self._lemmas.of(pending.pop()) for each, _ in lemma.needs if each not in seen
            }
            seen |= fresh
            pending += fresh
        return tuple(seen)

    def _grants(self, facts: Iterable[ShownFact]) -> tuple[Claim, ...]:
        needed = {each.claim for fact in facts for each in self._closure(fact)}
        return tuple(claim for claim in self._system.claims if claim.granted and claim in needed)

    def _granted(self, grants: Sequence[Claim], *, typed: bool = False) -> list[str]:
        """The hypotheses that stand for these grants."""
        names = {f"Granted'{self._system.claims.index(each)}": self.statement.names[each] for each in grants}
        return [f"({name} : Statement.{stated})" if typed else name for name, stated in names.items()]

    def _term(self, need: Need) -> str:
        """A proof of a fact, where c, k and the grants that it needs are in scope."""
        fact, rounds = need
        if fact.claim and fact.claim.granted:
            return self._from_grant(fact, fact.claim, rounds)
        arguments = [*self._granted(self._grants([fact])), *(("c", rounds) if rounds else ())]
        return f"({' '.join([self._proved(fact), *arguments])})"

    def _from_grant(self, fact: ShownFact, claim: Claim, rounds: str) -> str:
        (name,) = self._granted([claim])
        entries = self._facts.of_scope(claim.scope).setup
        if rounds:
            return f"({name} c {rounds} : {self._lemmas.type_of((fact, rounds))})"
        values = " ".join(f"v{position}" for position in range(len(claim.scope.parameters)))
        proof = f"{name} {values}"
        binders: list[str] = []
        for run, duty in stages(entries):
            given = [f"Given{len(binders) + position}" for position in range(len(run))]
            proof, binders = " ".join([proof, *given]), binders + given
            if duty:
                proof = f"proj2 ({proof})"
        return f"({_function([*values.split(), *binders], proof)} : {self._lemmas.name(fact)})"

    def _prove(self, fact: ShownFact) -> str:
        """Define a proof of the fact for every c and k."""
        grants = self._grants([fact])
        if fact.phase is Phase.NOW:
            name, members = self._induction(grants)
            whole = f"({' '.join([name, *self._granted(grants)])} c k)"
            proof = conjunct(lambda: whole, members.index(fact), len(members))
        else:
            (lemma,) = self._lemmas.of(fact)
            proof = _applied(lemma, "k", map(self._term, lemma.needs))
        name, rounds = self._lemmas.name(fact).replace("fact", "proof"), "" if fact.phase is Phase.SETUP else _NOW
        binders = " ".join([*self._granted(grants, typed=True), *(["c k"] if rounds else [])])
        self._sentences.lines.append(
            f"Definition {name} {binders} : {self._lemmas.type_of((fact, rounds))} := {proof}."
        )
        return name

    def _induct(self, grants: tuple[Claim, ...]) -> tuple[str, list[ShownFact]]:
        """One induction over rounds, for all facts about states that need no other grant."""
        every = {each: None for roots in self._roots.values() for root in roots for each in self._closure(root)}
        members = [each for each in every if each.phase is Phase.NOW and set(self._grants([each])) <= set(grants)]
        hypothesis = self._lemmas.hypothesis

        def branch(rounds: str, known: set[Need]) -> list[str]:
            tactics: list[str] = []

            def derive(need: Need) -> str:
                fact, at = need
                if not at or (fact.claim and fact.claim.granted):
                    return self._term(need)
                if need not in known:
                    known.add(need)
                    lemmas = self._lemmas.of(fact)
                    lemma = next((each for each in lemmas if each.rounds == at), lemmas[0])
                    # A lemma about k rounds serves at any number, and so do its needs.
                    shift = {_NOW: at} if lemma.rounds == _NOW else {}
                    needs = [derive((each, shift.get(when, when))) for each, when in lemma.needs]
                    count = at if shift or at == _FIRST else _NOW
                    tactics.append(f"pose proof {_applied(lemma, count, needs)} as {hypothesis(need)}.")
                return hypothesis(need)

            proof = conjoined([derive((each, rounds)) for each in members])
            return [*tactics, f"exact {proof}."]

        earlier = [(each, _NOW) for each in members]
        first, later = branch(_FIRST, set()), branch(_NEXT, set(earlier))
        name, pattern = self._sentences.fresh("induction"), " & ".join(map(hypothesis, earlier))
        claimed = " /\\ ".join(map(self._lemmas.type_of, earlier))
        self._sentences.lines += (
            f"Lemma {' '.join([name, *self._granted(grants, typed=True)])} c k : {claimed}.",
            f"Proof.\n  induction k as [|k {f'({pattern})' if len(members) > 1 else pattern}].",
            *("  - " + "\n    ".join(tactics) for tactics in (first, later)),
            "Qed.",
        )
        return name, members

    def _in_order(
        self, scope: Scope, entries: Sequence[Entry], arguments: Sequence[str], last: ShownFact | None
    ) -> str:
        """A proof of what `statement.in_order` says."""
        duties = self._facts.of_scope(scope).duties
        steps = [(run, duties[duty] if duty else last) for run, duty in stages(entries) if duty or last]
        given = [f"Given{position}" for position in range(len(suppositions(entries)))]
        proof = ""
        for run, fact in reversed(steps):
            assert fact
            count = len(suppositions(fact.after or ()))
            term = self._term((fact, "" if fact.phase is Phase.SETUP else _NOW))
            own = f"({' '.join([term, *arguments, *given[:count]])})"
            proof = _function(given[count - len(run) : count], f"(conj {own} {proof})" if proof else own)
        return proof

    def _theorem(self, claim: Claim) -> str:
        """A proof of the claim as it is stated, after one that its algorithm is defined."""
        fact, facts = self._roots[claim][0], self._facts.of_scope(claim.scope)
        if not claim.scope.has_game:
            values = [f"v{position}" for position in range(len(claim.scope.parameters))]
            return _function(values, self._in_order(claim.scope, facts.setup, values, fact))
        before = self._in_order(claim.scope, facts.setup, ["c Sizes"], None)
        during = self._in_order(claim.scope, facts.round, ["s r Assumed Reached Left"], None)
        parts = (("c Sizes", before), ("c k s r Assumed Reached Left", during))
        defined = conjoined([f"(fun {binders} => {proof})" for binders, proof in parts if proof])
        return f"(conj {defined} (fun c k => {self._term((fact, _NOW))}))"

    def text(self, claims: Sequence[Claim]) -> str:
        names, theorems = self.statement.names, []
        identifiers = Identifiers()
        titles = {claim: identifiers.fresh(claim.name) for claim in claims}
        grants = {claim: self._grants(self._roots[claim]) for claim in claims}
        # Asking for the axioms takes a second or so each time, so the lines of proofs are asked about together.
        main = [claim for claim in claims if claim.kind == "theorem"] or [
            each for each in claims if each.kind == "lemma"
        ]
        for claim in claims:
            says = [f"Statement.{names[each]} ->" for each in grants[claim]]
            if claim.scope.has_game:
                says.append(f"Statement.{self.statement.game.of_scope('defined', claim.scope)} /\\")
            says.append(f"Statement.{names[claim]}.")
            proof, name = _function(self._granted(grants[claim]), self._theorem(claim)), self._sentences.fresh("claim")
            self._sentences.lines.append(f"Lemma {name} : {' '.join(says)}\nProof. exact {proof}. Qed.")
            theorems.append(
                sentence(f"Theorem {titles[claim]} :", *says, indent=0) + f"\nProof. exact Proofs.{name}. Qed."
            )
            if claim in main:
                theorems[-1] += f"\nPrint Assumptions {titles[claim]}."
        if others := [titles[claim] for claim in claims if claim not in main]:
            theorems.append(sentence("Definition others' :=", f"({', '.join(others)}).", indent=0))
            theorems[-1] += "\nPrint Assumptions others'."
        stated = {*claims, *(each for own in grants.values() for each in own)}
        statement = self.statement.text([each for each in self._system.claims if each in stated], self._lemmas.scopes)
        proofs = "\n".join(["Module Proofs.", "Import Reflection.", *self._sentences.lines, "End Proofs."])
        return "\n\n".join([HEAD, statement, proofs, *theorems]) + "\n"


def _applied(lemma: Lemma, rounds: str, needs: Iterable[str]) -> str:
    return f"({' '.join([lemma.name, *(('c', rounds) if lemma.rounds else ()), *needs])})"


def _function(binders: Sequence[str], body: str) -> str:
    return f"(fun {' '.join(binders)} => {body})" if binders else body
