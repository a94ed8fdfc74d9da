"""The hypotheses of one case, and the Coq terms that prove what follows from them without any arithmetic.

In a proof, `c` is the parameters, `s` the state after `k` rounds and `r` the next round's inputs. A term for a
statement with a free i proves it at the `i` in scope, for which `Hi` says that it is an index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from ..language.expressions import built_in
from ..language.system import Scope
from .data import CannotExport
from .expressions import TRUE, CoqExpr, Time, is_whole
from .facts import Phase, ScopeFacts, ShownFact
from .statement import Binders, GameText
from .timeline import Entry, suppositions
from .wording import PlainCoq

Proof = Callable[[], str]
SIZES = tuple(map(built_in, ("n >= 1", "T >= 1")))
TIME_RANGE, TIME_LEFT = built_in("0 <= t <= T"), built_in("t + 1 <= T")
# The number of rounds that a fact is needed at. One that holds once and for all has none.
ROUNDS = {Time.START: "0%nat", Time.NOW: "k", Time.AFTER: "(S k)"}


def conjoined(proofs: Sequence[str]) -> str:
    return "".join(f"(conj {each} " for each in proofs[:-1]) + (proofs[-1] if proofs else "I") + ")" * (len(proofs) - 1)


def conjunct(proof: Proof, position: int, count: int) -> str:
    text = "(proj2 " * position + proof() + ")" * position
    return text if position == count - 1 else f"(proj1 {text})"


class KnownProofs:
    """Statements with their proofs. A proof is written only when it is used, since it may call on another fact."""

    def __init__(self, size: str) -> None:
        self.size = size
        self._proofs: dict[CoqExpr, Proof] = {TRUE: lambda: "I"}

    def copy(self) -> KnownProofs:
        other = KnownProofs(self.size)
        other._proofs = dict(self._proofs)
        return other

    def __contains__(self, statement: CoqExpr) -> bool:
        return statement in self._proofs or (
            statement.detail == "OAnd" and all(map(self.__contains__, statement.parts))
        )

    def learn(self, says: Sequence[CoqExpr], proof: Proof) -> None:
        """`proof` is of all of these, for every i."""
        at_i = (lambda: f"({proof()} i Hi)") if any(each.indexed for each in says) else proof
        for position, each in enumerate(says):
            self._learn_at_i(each, partial(conjunct, at_i, position, len(says)))

    def learn_each(self, statements: Sequence[CoqExpr], proof: Proof) -> None:
        """`proof` is of a conjunction, each of whose parts is for every i by itself."""
        for position, each in enumerate(statements):
            self.learn([each], partial(conjunct, proof, position, len(statements)))

    def _learn_at_i(self, statement: CoqExpr, proof: Proof) -> None:
        self._proofs.setdefault(statement, proof)
        if statement.detail == "OAnd":
            for position, part in enumerate(statement.parts):
                self._learn_at_i(part, partial(conjunct, proof, position, 2))

    def at_i(self, statement: CoqExpr) -> str:
        if statement in self._proofs:
            return self._proofs[statement]()
        if statement.detail != "OAnd":
            raise CannotExport("it needs an assumption or a condition that the statement does not have at that point")
        return conjoined(list(map(self.at_i, statement.parts)))

    def whole(self, statement: CoqExpr) -> str:
        return self.for_every_i(self.at_i(statement)) if statement.indexed else self.at_i(statement)

    def for_every_i(self, proof: str) -> str:
        return f"(fun i (Hi : (i < {self.size})%nat) => {proof})"


@dataclass(frozen=True)
class Cited:
    """A claim as a script takes it: it `says` this if the premises hold."""

    premises: tuple[CoqExpr, ...]
    says: tuple[CoqExpr, ...]
    proof: str


class Hypotheses:
    """What is known in one case of a fact. `use` names another fact at a number of rounds, and notes the need."""

    def __init__(
        self,
        fact: ShownFact,
        phase: Phase,
        facts: ScopeFacts,
        game: GameText | None,
        use: Callable[[ShownFact, str], str],
    ) -> None:
        self._fact, self._phase, self._facts, self._game, self._use = fact, phase, facts, game, use
        self.variables = "c" if game else " ".join(variables(fact.scope))
        self.wording = wording(game, fact.scope)
        self.known = KnownProofs(self.wording.size)
        if game:
            self.known.learn([facts.reader.statement(SIZES[0])], lambda: "(size_at_least_one (proj1 Sizes))")
            horizon = facts.reader.statement(SIZES[1])
            self.known.learn([horizon], lambda: "(size_at_least_one (horizon_of' c Sizes))")
            self.known.learn([is_whole(horizon.parts[0])], lambda: f"(size_is_whole (horizon {self.game}))")
        if phase is Phase.SETUP:
            self._learn_entries(fact.after or ())
            return
        assert game
        self.known.learn_each(game.assumed(fact.scope), lambda: "(proj2 Assumed)")
        self._learn_facts(facts.duties[each] for each in facts.setup if not each.supposed)
        if phase is not Phase.START:
            self.known.learn([facts.reader.statement(TIME_RANGE)], lambda: "(time_range (clock' c) Reached)")
            self._learn_facts(facts.of_states)
        if phase.in_round:
            self.known.learn([facts.reader.statement(TIME_LEFT)], lambda: "(time_left (clock' c) Reached Left)")
            if fact.after is None:
                self.known.learn_each(game.allowed(fact.scope), lambda: self._allowed)
                self._learn_facts(facts.duties[each] for each in facts.round if not each.supposed)
            else:
                self._learn_entries(fact.after)
            reached = len(facts.round if fact.after is None else fact.after)
            self._learn_facts(each for each in facts.of_rounds if each is not fact and len(each.after or ()) <= reached)

    @property
    def game(self) -> str:
        assert self._game
        return f"(Statement.{self._game.word('algorithm')} c)"

    @property
    def sizes(self) -> str:
        assert self._game
        return "(proj1 Assumed)" if self._game.assumed(self._facts.scope) else "Assumed"

    @property
    def _allowed(self) -> str:
        return "(this_outcome Legal)" if self._facts.scope.draws else "Legal"

    def _learn_entries(self, entries: Sequence[Entry]) -> None:
        for position, supposed in enumerate(suppositions(entries)):
            self.known.learn([supposed], partial(str, f"Given{position}"))
        self._learn_facts(self._facts.duties[each] for each in entries if not each.supposed)

    def _learn_facts(self, facts: Iterable[ShownFact]) -> None:
        for fact in facts:
            time = fact.phase.time
            self.known.learn(fact.says(time), partial(self._applied, fact, time, self.known))

    def cite(self, fact: ShownFact, time: Time, theirs: ScopeFacts) -> Cited:
        """A claim about runs. What its scope assumes beyond ours becomes its premises."""
        premises = tuple(each for each in suppositions(theirs.setup) if each not in self.known)
        known, binders = self.known.copy(), ""
        for position, premise in enumerate(premises):
            known.learn([premise], partial(str, f"Premise{position}"))
            binders += f"fun Premise{position} : {self.wording.claim([premise])} => "
        says, proof = fact.says(time), self._applied(fact, time, known)
        at_i = f"{proof} i Hi" if any(each.indexed for each in says) else proof
        return Cited(premises, says, known.for_every_i(binders + at_i))

    def _applied(self, fact: ShownFact, time: Time, known: KnownProofs) -> str:
        given = [known.whole(each) for each in suppositions(fact.after or ())]
        if fact.phase is Phase.SETUP:
            sizes = ["Sizes"] if self._game else []
            return f"({' '.join([self._use(fact, ''), self.variables, *sizes, *given])})"
        name = self._use(fact, ROUNDS[time])
        assumed, wider = self._in_scope(fact.scope, known)
        if fact.over_runs:
            keeps = f"(keeps_under {wider} Keeps)" if wider else "Keeps"
            if time is Time.NOW and self._phase is Phase.STEP:
                return f"(mean_before (afresh' c) {name} {assumed} {keeps} Outcome)"
            outcome = "(outcome_next (afresh' c) Outcome)" if time is Time.AFTER else "Outcome"
            return f"({name} plan _ {assumed} {keeps} {outcome})"
        if wider and fact.scope.draws:
            wider = f"(drawn_under {wider})"
        reached = {
            Time.START: f"(at_the_start {self.game} _)",
            Time.NOW: "Reached",
            Time.AFTER: "(after_a_round _ _ _ _ _ Reached Left Legal)",
        }[time]
        if wider and time is not Time.START:
            reached = f"(reachable_under {wider} {reached})"
        if fact.phase is Phase.NOW:
            return f"({name} _ {assumed} {reached})"
        legal = given if fact.after is not None else [f"({wider} s r Legal)" if wider else "Legal"]
        return f"({' '.join([name, 's r', assumed, reached, 'Left', *legal])})"

    def _in_scope(self, scope: Scope, known: KnownProofs) -> tuple[str, str]:
        """That our run meets a scope's assumptions, and that it allows our rounds, unless they are the same."""
        assert self._game
        ours = self._facts.scope
        if scope is ours:
            return "Assumed", ""
        assumed = conjoined(["Sizes", *map(known.whole, self._game.assumed(scope))])
        names = [self._game.of_scope("allowed", each) for each in (ours, scope)]
        if names[0] == names[1]:
            return assumed, ""
        inner = KnownProofs(known.size)
        inner.learn_each(self._game.allowed(ours), lambda: "Ours")
        proof = conjoined(list(map(inner.whole, self._game.allowed(scope))))
        return assumed, f"(fun s r (Ours : Statement.{names[0]} c s r) => ({proof} : Statement.{names[1]} c s r))"


def variables(lemma: Scope) -> list[str]:
    return [f"v'{position}" for position in range(len(lemma.parameters))]


def wording(game: GameText | None, scope: Scope) -> PlainCoq:
    """For the proofs, which stand outside the statement's module."""
    if game:
        return game.wording("Statement.", Binders())
    names = dict(zip((each.name for each in scope.parameters), variables(scope), strict=True))
    return PlainCoq(lambda node: names[str(node.detail)], "1")
