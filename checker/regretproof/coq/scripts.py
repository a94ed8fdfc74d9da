"""One case of a fact as a script for the checker in Coq, with the proof of all that it takes as known."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from ..kernel.derivations import Line, Use
from ..kernel.formulas import Formula
from ..kernel.goals import Goals, Purpose, View
from ..kernel.meaning import Meaning
from ..kernel.runs import IS_PLUS
from ..kernel.terms import Sort
from ..language.syntax import Expr
from ..language.system import Action, Assign, Assume, Choose, Scope, Stage
from .data import CannotExport, Data, Sentences, listed
from .expressions import CoqExpr, Time, compare, connect, is_bit, is_whole, number
from .facts import FactCase, FileFacts, Phase, ShownFact
from .hypotheses import SIZES, TIME_LEFT, TIME_RANGE, Hypotheses, conjoined
from .timeline import Aspect, Entry, parts, suppositions


def computed_in_a_round(scope: Scope) -> list[Assign]:
    """The move and the forced inputs, which the proof of a game's guarantees takes for unknowns."""
    return [each for each in scope.round if isinstance(each, Assign) and each.stage not in (Stage.TOTAL, Stage.UPDATE)]


class ScriptWriter:
    """`names` are those of its valuation. Its `proofs` may speak of the world `w`, its `round` and a valuation `v`."""

    def __init__(
        self,
        fact: ShownFact,
        case: FactCase,
        facts: FileFacts,
        hypotheses: Hypotheses,
        sentences: Sentences,
        names: Sequence[str],
        use: Callable[[ShownFact, str], str],
    ) -> None:
        self._fact, self._case, self._facts, self._hypotheses, self._use = fact, case, facts, hypotheses, use
        self._scope_facts, self._known = facts.of_scope(fact.scope), hypotheses.known
        self._reader = self._scope_facts.reader
        self._opaque = {each.name for each in computed_in_a_round(fact.scope)} & set(names)
        self._data = Data(sentences, names, self._opaque)
        self._positions: dict[tuple[tuple[CoqExpr, ...], tuple[CoqExpr, ...]], int] = {}
        self._stated: list[str] = []
        self._proofs: list[str] = []
        self._bindings: list[str] = []
        self._bound: set[CoqExpr] = set()
        self._wanted = fact.says(case.phase.time)
        self._rely_on(case.goal, with_conditions=case.aspect is Aspect.TRUE)
        own = {case.goal, *(() if case.aspect is Aspect.TRUE else self._reader.conditions(case.goal))}
        self._take(*(each for each in self._wanted if each not in own))
        self._lines = self._derivation(case.checked.derivation if case.checked else ())
        said = (case.goal, *(each for _, says in self._positions for each in says))
        self.has_means = fact.over_runs or any("RoundMean" in each.kinds for each in said)
        self._draws = list(self._drawn()) if self.has_means and case.phase.in_round else []
        if self.has_means and self._data.expansions:
            raise CannotExport("it uses Taylor's theorem and a mean in one goal. State the estimate as a `lemma`")

    @property
    def proofs(self) -> str:
        return conjoined([*self._proofs, "I"])

    def text(self, fixed: int) -> str:
        """The first `fixed` names are the same on all the runs that a mean averages."""
        data, case = self._data, self._case
        fields = (
            f"{len(data.numbers)} {listed(self._draws)}",
            f"(Some (seq 0 {fixed}))" if self._fact.over_runs else "None",
            listed(self._stated),
            f"{listed(self._bindings)} {listed(data.expansions)}",
            self._lines,
            f"{case.aspect} {data.node(case.goal)} {listed(map(data.node, self._wanted))}",
        )
        return "Script " + "\n  ".join(fields)

    def _state(self, premises: tuple[CoqExpr, ...], says: tuple[CoqExpr, ...], proof: Callable[[], str]) -> int:
        """The position of a fact among those of the script."""
        if (premises, says) not in self._positions:
            node = self._data.node
            self._positions[premises, says] = len(self._stated)
            given = (f"{'Everywhere' if each.indexed else 'Here'} {node(each)}" for each in premises)
            self._stated.append(f"Fact {listed(given)} {listed(map(node, says))}")
            self._proofs.append(proof())
            for each in (*premises, *says):
                self._rely_on(each, with_conditions=False)
        return self._positions[premises, says]

    def _take(self, *statements: CoqExpr) -> None:
        for each in statements:
            self._state((), (each,), partial(self._everywhere, each))

    def _everywhere(self, statement: CoqExpr) -> str:
        return self._known.for_every_i(self._known.at_i(statement))

    def _rely_on(self, node: CoqExpr, *, with_conditions: bool = True) -> None:
        """Give each name in it the normal form that the kernel gave it. Some forms are right only where defined."""
        for name in node.names:
            if name not in self._bound:
                self._bound.add(name)
                self._bindings += list(self._binding(name))
        if with_conditions:
            self._take(*(each for each in self._reader.conditions(node) if each in self._known))

    def _binding(self, name: CoqExpr) -> Iterator[str]:
        if name.kind == "Computed" and name.detail not in self._opaque:
            self._rely_on(name.parts[0])
            yield f"Alias {self._data.node(name)}"
        else:
            yield from self._as_an_unknown(name)
        # A forced bit may be a term of any sort, which the kernel multiplies by where it stands as a condition.
        zero, one = (compare(name, "==", number(value)) for value in (0, 1))
        for bits in (connect(zero, "or", one), connect(one, "or", zero)):
            if name.kind == "Computed" and bits in self._known:
                yield f"AsBit {self._data.node(name)} {self._reason(bits)}"

    def _as_an_unknown(self, name: CoqExpr) -> Iterator[str]:
        key, text = str(name.detail), self._data.node(name)
        entries = [*self._scope_facts.setup, *self._scope_facts.round]
        value = self._meaning.values[key]
        if value.constant is not None:
            yield f"SetTo {text} {self._data.node(self._defining(key, entries).parts[1])}"
        elif value.atoms[0].kind == "drawn":
            bits, total = suppositions(each for each in entries if _subject(each.action) == key)[:2]
            yield f"OneHot {self._data.numbers[key]} {self._reason(bits)} {self._reason(total)}"
        elif value.atoms[0].name.endswith(IS_PLUS):
            yield f"Signed {text} {self._data.node(self._defining(key, entries))}"
        elif value.sort is not Sort.REAL:
            plain = is_bit(name) if value.sort is Sort.BOOLEAN else is_whole(name)
            why = self._reason(plain) if plain in self._known else self._data.node(self._defining(key, entries))
            yield f"Narrow {text} {value.sort.name.title()} {why}"

    def _defining(self, key: str, entries: Sequence[Entry]) -> CoqExpr:
        """What is supposed of a name first: its value, or else its domain."""
        for entry in entries:
            if entry.aspect is Aspect.TRUE and _subject(entry.action) == key:
                self._reason(entry.says[0])
                return entry.says[0]
        raise CannotExport("it takes a value for a whole number without a reason that Coq can read")

    def _reason(self, statement: CoqExpr) -> str:
        self._take(statement)
        self._rely_on(statement)
        return self._data.node(statement)

    def _drawn(self) -> Iterator[str]:
        for draw in self._fact.scope.draws:
            assert draw.chance
            chance = self._reader.number(draw.chance)
            if draw.is_vector:
                self._take(
                    compare(chance, ">=", number(0)), compare(CoqExpr("Reduce", "OSum", (chance,)), ">", number(0))
                )
            else:
                self._take(connect(compare(number(0), "<=", chance), "and", compare(chance, "<=", number(1))))
            self._rely_on(chance)
            yield f"{'Index' if draw.is_vector else 'Coin'} {self._data.numbers[draw.name]} {self._data.node(chance)}"

    @cached_property
    def _meaning(self) -> Meaning:
        checked, phase = self._case.checked, self._case.phase
        is_guarantee = checked and checked.goal.purpose is Purpose.GUARANTEE
        goals = Goals(checked.goal.scope) if checked and is_guarantee else self._scope_facts.goals
        run = goals.start if phase.time is Time.START else goals.state if phase is Phase.NOW else goals.round
        return run.meaning

    @cached_property
    def _givens(self) -> dict[Formula, tuple[Aspect, Expr]]:
        """The first source of each formula that a goal may be given."""
        scope, phase, meaning = self._fact.scope, self._case.phase, self._meaning
        true = list(SIZES) if scope.has_game else []
        actions = list(scope.setup)
        if phase.time is not Time.START:
            true += (TIME_RANGE, *scope.guarantees.always)
        if phase.in_round:
            true.append(TIME_LEFT)
            actions += scope.round
        sources = [(Aspect.TRUE, each) for each in true]
        sources += ((aspect, expr) for action in actions for expr, aspect, _ in parts(action))
        if phase.in_round:
            sources += ((Aspect.TRUE, each) for each in scope.guarantees.settled)
        found: dict[Formula, tuple[Aspect, Expr]] = {}
        for aspect, expr in sources:
            formula = meaning.defined(expr) if aspect is Aspect.DEFINED else meaning.truth(expr)
            if self._is_at_hand(aspect, self._read(expr)):
                found.setdefault(formula, (aspect, expr))
        return found

    def _read(self, given: Expr) -> CoqExpr:
        return self._reader.statement(given, self._case.phase.given_time)

    def _is_at_hand(self, aspect: Aspect, statement: CoqExpr) -> bool:
        needed = self._reader.conditions(statement) if aspect is Aspect.DEFINED else (statement,)
        return all(each in self._known for each in needed)

    def _derivation(self, lines: Sequence[Line]) -> str:
        if not lines:
            return "(Last Done (Combination Nothing))"
        data = self._data
        texts = [f"{self._uses(line.uses)}\n    {data.refutation(line.refutation)}" for line in lines]
        earlier = (
            f"(Line {data.formula(line.formula)} {text}\n  " for line, text in zip(lines[:-1], texts, strict=False)
        )
        return f"{''.join(earlier)}(Last {texts[-1]}{')' * len(lines)}"

    def _uses(self, uses: Sequence[Use]) -> str:
        text = "Done"
        for use in reversed(uses):
            head = f"UseAt {self._data.poly(use.index.largest)}" if use.index.largest else "Use"
            text = f"({head} {self._source(use)} {text})"
        return text

    def _source(self, use: Use) -> str:
        match use.source:
            case "given":
                return self._given(int(use.name))
            case "line" | "mean":
                return f"({'Earlier' if use.source == 'line' else 'Averaged'} {use.name})"
            case "rule":
                return self._data.rule(str(use.name), use.terms)
            case "lemma":
                return f"(Cited {self._lemma(use)})"
        fact = self._facts.of_claim(str(use.name))
        time = Time.AFTER if use.source == View.AFTER else self._case.phase.given_time
        cited = self._hypotheses.cite(fact, time, self._facts.of_scope(fact.scope))
        return f"(Cited {self._state(cited.premises, cited.says, lambda: cited.proof)})"

    def _given(self, position: int) -> str:
        assert self._case.checked
        formula = self._case.checked.goal.givens[position].formula
        if formula not in self._givens:
            raise CannotExport("it uses something about the run that the statement does not give")
        aspect, expr = self._givens[formula]
        statement = self._read(expr)
        if aspect is Aspect.TRUE:
            return f"(Known {aspect} {self._reason(statement)})"
        self._take(*self._reader.conditions(statement))
        return f"(Known {aspect} {self._data.node(statement)})"

    def _lemma(self, use: Use) -> int:
        fact, data = self._facts.of_claim(str(use.name)), self._data
        assert fact.claim
        data.terms += (each for each in dict.fromkeys(use.terms) if each not in data.terms)
        terms = [CoqExpr("Term", data.terms.index(each)) for each in use.terms]
        premises = tuple(_with_terms(each, fact.scope, terms) for each in suppositions(fact.after or ()))
        values = (f"(value w round {data.node(each)} v i)" for each in terms)
        proof = self._known.for_every_i(" ".join([self._use(fact, ""), *values]))
        says = tuple(_with_terms(each, fact.scope, terms) for each in fact.says(Time.START))
        return self._state(premises, says, lambda: proof)


def _with_terms(node: CoqExpr, lemma: Scope, terms: Sequence[CoqExpr]) -> CoqExpr:
    if node.kind == "Name":
        return terms[[each.name for each in lemma.parameters].index(str(node.detail))]
    return replace(node, parts=tuple(_with_terms(part, lemma, terms) for part in node.parts))


def _subject(action: Action) -> str | None:
    """The name that it sets, or whose domain it is."""
    if isinstance(action, Choose | Assign):
        return action.name
    return action.domain_of if isinstance(action, Assume) else None
