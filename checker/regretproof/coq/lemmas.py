"""Each case of a fact as a lemma, which runs its script and takes the other facts that it needs as hypotheses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ..kernel.functions import drawn
from ..kernel.goals import Purpose
from ..language.system import Scope, Symbol
from .data import Sentences, listed
from .expressions import Time
from .facts import FactCase, FileFacts, Phase, ShownFact
from .hypotheses import ROUNDS, Hypotheses, variables, wording
from .scripts import ScriptWriter, computed_in_a_round
from .statement import GameText, StatementModule
from .timeline import suppositions

# A fact, and the number of rounds at which it is needed.
Need = tuple[ShownFact, str]


@dataclass(frozen=True)
class Lemma:
    """It gives its fact at `rounds`, from the parameters, a number of rounds k and its `needs`."""

    name: str
    rounds: str
    needs: tuple[Need, ...]


class Lemmas:
    """Writes the lemmas of one file as they are asked for."""

    def __init__(self, statement: StatementModule, facts: FileFacts, sentences: Sentences) -> None:
        self._statement, self._facts, self._sentences = statement, facts, sentences
        self.name, self.of = cache(self._declare), cache(self._of)
        self.scopes: list[Scope] = []  # Those of the game that have been spoken of.

    def _game(self, scope: Scope) -> GameText | None:
        if not scope.has_game:
            return None
        game = self._statement.game
        if not self.scopes:
            self._sentences.lines += _about_the_game(game, scope)
        if scope not in self.scopes:
            self.scopes.append(scope)
        return game

    def _declare(self, fact: ShownFact) -> str:
        """Define what the fact says. One that depends on the number of rounds takes c and k."""
        game, name = self._game(fact.scope), self._sentences.fresh("fact")
        words = wording(game, fact.scope)
        says = words.claim(fact.says(fact.phase.time))
        given = words.premises(suppositions(fact.after or ()))
        if not game:
            binders = "".join(f"forall {each} : R, " for each in variables(fact.scope))
            text = f":= {binders}{given}{says}"
        elif fact.phase is Phase.SETUP:
            text = f":= forall c, Statement.{game.word('sizes')} c -> {given}{says}"
        else:
            algorithm = f"(Statement.{game.word('algorithm')} c)"
            assumed, allowed, legal = (
                f"(Statement.{game.of_scope(each, fact.scope)} c)" for each in ("assumed", "allowed", "legal")
            )
            if fact.over_runs:
                text = f"c := on_average {algorithm} {assumed} {allowed} (fun s E => {says})"
            elif fact.phase is Phase.NOW:
                text = f"c := between_rounds {algorithm} {assumed} {legal} (fun s => {says})"
            else:
                reached = f"{assumed} -> reachable {algorithm} {legal} k s -> (k < horizon {algorithm})%nat"
                given = f"{legal} s r -> " if fact.after is None else given
                text = f"c k := forall s (r : Statement.{game.word('inputs')}), {reached} -> {given}{says}"
        self._sentences.lines.append(f"Definition {name} {text}.")
        return name

    def type_of(self, need: Need) -> str:
        fact, rounds = need
        return f"{self.name(fact)} c {rounds}" if rounds else self.name(fact)

    def hypothesis(self, need: Need) -> str:
        fact, rounds = need
        return self.name(fact).replace(
            "fact", {ROUNDS[Time.AFTER]: "Next", ROUNDS[Time.START]: "First"}.get(rounds, "Now")
        )

    def _of(self, fact: ShownFact) -> tuple[Lemma, ...]:
        return () if fact.claim and fact.claim.granted else tuple(self._write(fact, case) for case in fact.cases)

    def _write(self, fact: ShownFact, case: FactCase) -> Lemma:
        needs: dict[Need, None] = {}

        def use(other: ShownFact, rounds: str) -> str:
            needs[other, rounds] = None
            return self.hypothesis((other, rounds))

        game = self._game(fact.scope)
        hypotheses = Hypotheses(fact, case.phase, self._facts.of_scope(fact.scope), game, use)
        valuation, names = _valuation(game, fact.scope, case)
        script = ScriptWriter(fact, case, self._facts, hypotheses, self._sentences, names, use)
        name = self._sentences.fresh("case")
        rounds = "" if case.phase is Phase.SETUP else ROUNDS[case.phase.time]
        binders = ["c (k : nat)"] if rounds else []
        binders += (f"({self.hypothesis(need)} : {self.type_of(need)})" for need in needs)
        number = name.removeprefix("case")
        tactics = [*_opening(fact, case, hypotheses), *_conclusion(fact, case, script, number, valuation, game)]
        head = " ".join([f"Lemma {name}", *binders, f": {self.type_of((fact, rounds))}."])
        self._sentences.lines += (
            f"Definition script{number} := {script.text(len(game.parameters) + 2 if game else 0)}.",
            f"Lemma checked{number} : check script{number} = true.\nProof. by_running. Qed.",
            "\n  ".join([f"{head}\nProof.", *tactics]) + "\nQed.",
        )
        return Lemma(name, rounds, tuple(needs))


def _about_the_game(game: GameText, scope: Scope) -> list[str]:
    """The valuations, in the order of `_valuation`, and what holds of the game by computation."""
    words = wording(game, scope)

    def values(names: Sequence[Symbol]) -> list[str]:
        return [f"fun i => {words.text(game.reader.node(each.reference))}" for each in names]

    fixed = values([game.symbols["T"], *game.parameters])
    now = fixed + values(game.state)
    during = now + values(_inputs(game))
    opened = during + values([game.symbols[each.name] for each in computed_in_a_round(scope)])
    algorithm, sizes = (f"Statement.{game.word(each)} c" for each in ("algorithm", "sizes"))
    state, inputs = (f"Statement.{game.word(each)}" for each in ("state", "inputs"))
    horizon, projects = ("proj1 (proj2 Sizes)", "proj2 (proj2 Sizes)")
    if not game.projects:
        horizon, projects = "proj2 Sizes", f"identity_is_projection ({words.size})"
    proper = "sure_proper _"
    for draw in reversed(scope.draws):
        proper = f"then_proper _ _ ({'index_by_proper _ _' if draw.is_vector else 'coin_proper _'}) (fun _ => {proper})"
    return [
        f"Definition shared' c (t : R) : valuation := {listed([*fixed, 'fun i => t'])}.",
        f"Definition now' c (s : {state}) : valuation := {listed(now)}.",
        f"Definition during' c (s : {state}) (r : {inputs}) : valuation := {listed(during)}.",
        f"Definition opened' c (s : {state}) (r : {inputs}) : valuation := {listed(opened)}.",
        f"Definition horizon_of' c (Sizes : {sizes}) := {horizon}.",
        f"Definition projects' c (Sizes : {sizes}) := {projects}.",
        f"Lemma clock' c : counts_rounds ({algorithm}) Statement.{game.names['t']}.\nProof. now split. Qed.",
        f"Lemma afresh' c : draws_afresh ({algorithm}).\nProof. split; intros; [exact ({proper}) | reflexivity]. Qed.",
    ]


def _inputs(game: GameText) -> list[Symbol]:
    """Of two drawn vectors in one sum, Coq goes by the first in the valuation and the kernel by the first in rank."""
    return sorted(game.inputs, key=lambda each: drawn(each.name).atoms[0].rank)


def _valuation(game: GameText | None, scope: Scope, case: FactCase) -> tuple[str, list[str]]:
    """Its text, and the name of each of its values."""
    if not game:
        values = listed(f"fun _ => {each}" for each in variables(scope))
        return f"({values} : valuation)", [each.name for each in scope.parameters]
    names = ["T", *(each.name for each in (*game.parameters, *game.state))]
    if case.phase.time is Time.START:
        return f"(now' c (Statement.{game.word('start')} c))", names
    if case.phase is Phase.NOW:
        return "(now' c s)", names
    names += (each.name for each in _inputs(game))
    if case.checked and case.checked.goal.purpose is Purpose.GUARANTEE:
        return "(opened' c s r)", names + [each.name for each in computed_in_a_round(scope)]
    return "(during' c s r)", names


def _opening(fact: ShownFact, case: FactCase, hypotheses: Hypotheses) -> list[str]:
    """Name the hypotheses as `hypotheses` expects them."""
    given = " ".join(f"Given{position}" for position, _ in enumerate(suppositions(fact.after or ())))
    index = "pose (i := 0%nat)."
    if not fact.scope.has_game:
        return [f"red. intros {hypotheses.variables} {given}. {index} pose proof (le_n 1 : (i < 1)%nat) as Hi."]
    if fact.over_runs:
        opening = {
            Phase.START: "apply mean_by_start. intros plan Assumed Keeps Outcome.",
            Phase.NOW: "intros plan s Assumed Keeps Outcome.",
            Phase.STEP: "apply (mean_by_round (afresh' c)). intros plan x Assumed Keeps Outcome.",
        }[case.phase]
    else:
        opening = {
            Phase.SETUP: f"intros c Sizes {given}.",
            Phase.START: "apply by_start. intros Assumed.",
            Phase.NOW: "intros s Assumed Reached.",
            Phase.ROUND: f"intros s r Assumed Reached Left {'Legal' if fact.after is None else given}.",
            Phase.STEP: "apply by_round. intros s r Assumed Reached Left Legal.",
        }[case.phase]
    sizes = "" if case.phase is Phase.SETUP else f"pose proof {hypotheses.sizes} as Sizes. "
    return [opening, f"{sizes}{index} pose proof (proj1 Sizes : (i < {hypotheses.wording.size})%nat) as Hi."]


@dataclass(frozen=True)
class _Cases:
    """The outcomes that a goal with a mean holds at: why they are closed, how one is bound, and this one."""

    stationary: str
    outcome: str
    named: str
    known: str
    this: str


def _cases(fact: ShownFact, case: FactCase) -> _Cases:
    reached = "outcome_reachable (afresh' c)"
    if not fact.over_runs:
        legal = "let Legal := any_outcome (afresh' c) (proj2 Legal) Outcome in"
        return _Cases("draws_of_a_round (afresh' c) s r", "r", "", legal, "r (proj1 Legal)")
    if case.phase is Phase.START:
        return _Cases("runs_so_far (afresh' c) plan 0", "_", "", "", "_ Outcome")
    if case.phase is Phase.NOW:
        known = f"let Reached := {reached} Keeps Outcome in"
        return _Cases("runs_so_far (afresh' c) plan k", "s", "", known, "s Outcome")
    known = (
        f"let Reached := {reached} (keeps_earlier Keeps) (outcome_before (afresh' c) Outcome) in "
        "let Left := proj1 Keeps in let Legal := outcome_legal (afresh' c) Keeps Outcome in"
    )
    named = "let s := fst x in let r := snd x in"
    return _Cases("runs_with_a_round (afresh' c) plan k", "x", named, known, "x Outcome")


def _conclusion(
    fact: ShownFact, case: FactCase, script: ScriptWriter, number: str, valuation: str, game: GameText | None
) -> list[str]:
    """Apply the checker's theorem: first to the proofs of what the script takes as known, and then to what it shows."""
    sizes = "(proj1 Sizes) (projects' c Sizes)" if game else "(le_n 1) (identity_is_projection 1)"
    at_i = "" if any(each.indexed for each in fact.says(case.phase.time)) else " i Hi"
    if not script.has_means or not game:
        return [
            f"pose (w := plain_world {sizes}). pose (round := no_draws).",
            f"refine (at_one_valuation script{number} w {valuation} _ checked{number} eq_refl eq_refl eq_refl _ _).",
            f"- intros points. exact_no_check (let v := ({valuation} ++ points)%list in {script.proofs}).",
            f"- intros points Shown. exact_no_check (Shown{at_i}).",
        ]
    cases = _cases(fact, case)
    see = f"(fun {cases.outcome} => {cases.named} {valuation})"
    theorem, timed = f"over_draws script{number} w Cases {see} _ eq_refl", []
    if fact.over_runs:
        is_start = case.phase is Phase.START
        time = "0" if is_start else f"{cases.named} Statement.{game.names['t']} s"
        theorem = (
            f"over_runs script{number} w Cases {see} _ (shared' c) (fun {cases.outcome} => {time}) "
            f"{'0' if is_start else '(INR k)'} _ eq_refl eq_refl _ _"
        )
        same_time = "eq_refl" if is_start else f"{cases.named} {cases.known} time_is (clock' c) Reached"
        timed = ["- by_computation.", f"- exact (fun {cases.outcome} Outcome => {same_time})."]
    # At the start there is one outcome, whose proof is already at hand.
    outcome = "_" if case.phase is Phase.START else "Outcome"
    return [
        f"pose proof ({cases.stationary}) as Cases.",
        f"pose (w := world_of {sizes} Cases {see}). pose (round := redraw w (draws script{number})).",
        f"refine ({theorem} checked{number} eq_refl _ _ _ _).",
        *timed,
        "- by_computation.",
        "- by_computation.",
        f"- intros other Possible. exact_no_check (let {cases.outcome} := other in let {outcome} := Possible in",
        f"    {cases.named} {cases.known} let v := {valuation} in {script.proofs}).",
        f"- intros Shown. exact_no_check (Shown {cases.this}{at_i}).",
    ]
