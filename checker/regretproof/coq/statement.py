"""The part of an exported file that a reader must check: the algorithm and its claims, as ordinary definitions.

It is written from the file's statements and the game's record. Only the order in which things must be defined, and what
a draw or `--set` assumes, are taken from the schedule.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from fractions import Fraction
from functools import cache, cached_property, partial

from ..language.algorithm import Algorithm
from ..language.building import comparison, within
from ..language.expressions import built_in
from ..language.lowering import resolve
from ..language.names import FIXED_KINDS, STATE_KINDS
from ..language.syntax import ZERO, Binary, Expr, Num
from ..language.system import Assume, Choose, Claim, Scope, Symbol, System
from ..language.tokens import Source
from .expressions import TRUE, CoqExpr, Time, Translator
from .timeline import Entry, suppositions, timeline
from .wording import Identifiers, PlainCoq, sentence


@dataclass(frozen=True)
class Binders:
    """The names for the parameters, a state, a round's inputs, a number of rounds, a mean and a strategy."""

    c: str = "c"
    s: str = "s"
    r: str = "r"
    k: str = "k"
    mean: str = "E"
    plan: str = "plan"


class GameText:
    """The definitions of a file that has a game. Each is written when it is first named, after those that it needs."""

    def __init__(self, system: System, algorithm: Algorithm, identifiers: Identifiers) -> None:
        assert system.scope
        self.symbols, self._scope, self._algorithm = system.symbols, system.scope, algorithm
        self.reader = Translator(system.scope, system.symbols)
        self.run_reader = Translator(system.scope, system.symbols, over_runs=True)
        self.word = cache(identifiers.fresh)
        # A reader looks for these, so no name of the user's may pass for one.
        for word in ("algorithm", "sizes", "assumed", "allowed", "legal", "defined"):
            self.word(word)
        self.names = {name: identifiers.fresh(name) for name in system.symbols}
        # Coq gives no implicit type to a name that ends in `_`.
        self.binders = Binders(*(identifiers.fresh(each, each[-1]) for each in astuple(Binders())))
        self.assumed, self.allowed = cache(self._assumed), cache(self._allowed)
        self.has_draws = bool(system.scope.draws)
        self.parameters = [self.symbols[name] for name in system.names("param", "secret")]
        self.state = [self.symbols[name] for name in system.scope.state]
        self.inputs = [self.symbols[each.name] for each in system.scope.inputs]
        self.projects = algorithm.projects
        self._definitions: dict[str, str] = {}
        self._own = self.wording("", self.binders)
        self._define_states(Time.START)
        self._define_states(Time.AFTER)

    def wording(self, prefix: str, at: Binders) -> PlainCoq:
        """`prefix` leads to this module from where the text will stand."""
        size, project = f"{prefix}{self.names['n']} {at.c}", f"{prefix}project {at.c}"
        round_mean = f"{prefix}{self.word('mean')} {at.c} {at.s} {at.r}"
        return PlainCoq(partial(self._named, prefix, at), size, project, (round_mean, at.r), (at.mean, at.s))

    def _named(self, prefix: str, at: Binders, node: CoqExpr) -> str:
        assert node.label
        name, time = node.label
        symbol = self.symbols[name]
        state = {
            Time.START: f"({prefix}{self.word('start')} {at.c})",
            Time.NOW: at.s,
            Time.AFTER: f"({prefix}{self.word('next')} {at.c} {at.s} {at.r})",
        }[time]
        if symbol.kind in FIXED_KINDS:
            arguments = [at.c]
        elif symbol.kind in STATE_KINDS:
            arguments = [state]
        elif symbol in self.inputs:
            arguments = [at.r]
        else:
            arguments = [at.c, state, at.r][: self._define(symbol)]
        text = " ".join([prefix + self.names[name], *arguments, *(["i"] if node.indexed else [])])
        return f"INR ({text})" if name == "T" else text

    def _define(self, symbol: Symbol) -> int:
        """Write out a `let`, the move or a forced input. It takes this many of the parameters, state and inputs."""
        algorithm, name = self._algorithm, symbol.name
        kinds = {algorithm.names.kind(key) for key in algorithm.names.reads(symbol.reference)}
        count = 1 if kinds <= FIXED_KINDS else 2 if kinds <= FIXED_KINDS | STATE_KINDS else 3
        if name not in self._definitions:
            written = {each.name: built_in(each.text) for each in algorithm.game.abbreviations}
            written |= {each.name: each.value for each in algorithm.of("let", "force") if each.value}
            value = written.get(name) or (algorithm.move and algorithm.move.value)
            assert value
            body = self.reader.node(value) if symbol.meaning else self.reader.number(value)
            index = ["i"] if self.reader.node(symbol.reference).indexed else []
            arguments = " ".join([*(self.binders.c, self.binders.s, self.binders.r)[:count], *index])
            self._add(name, f"{self.names[name]} {arguments}", self._own.text(body))
        return count

    def _define_states(self, time: Time) -> None:
        algorithm, at = self._algorithm, self.binders
        if time is Time.START:
            head = f"{self.word('start')} {at.c}"
            values = {each.name: ZERO for each in self.state} | {
                each.name: each.value for each in algorithm.of("state")
            }
        else:
            head = f"{self.word('next')} {at.c} {at.s} {at.r}"
            values = {each.name: algorithm.target("update", each.name) or each.reference for each in self.state}
            values |= {each.name: Binary("+", each.reference, built_in(each.text)) for each in algorithm.game.totals}
            values["t"] = built_in("t + 1")
        fields = []
        for symbol in self.state:
            value = values[symbol.name]
            assert value
            field = self.names[symbol.name] + (" i" if symbol.is_vector else "")
            fields.append(sentence(f"{field} :=", self._own.text(self.reader.number(value)), indent=4))
        self._definitions[f"#{time}"] = f"  Definition {head} := {{|\n" + ";\n".join(fields) + "\n  |}."

    def _add(self, key: str, head: str, *body: str) -> None:
        self._definitions[key] = sentence(f"Definition {head} :=", *body[:-1], f"{body[-1]}.")

    def _assumed(self, scope: Scope) -> list[CoqExpr]:
        """What is assumed before the first round, besides the sizes."""
        algorithm = self._algorithm
        settings = {each.name: each.value for each in scope.conditions if each.keyword == "with"}
        fixed = {each.name: Num(each.fixed) for each in scope.parameters if isinstance(each.fixed, Fraction)}
        formulas: list[Expr] = []
        for each in self.parameters:
            if each.name not in settings:
                formulas.append(within(each.reference, algorithm.domains[each.name]))
            if value := settings.get(each.name) or fixed.get(each.name):
                formulas.append(comparison(each.reference, "==", value))
        unwritten = [each for each in scope.setup if isinstance(each, Assume) and not (each.line or each.domain_of)]
        formulas += self._assumptions(scope, "once") + self._assumptions(scope, "state")
        nodes = [self.reader.statement(each, Time.START) for each in formulas]
        return [each for each in nodes if each != TRUE] + suppositions(timeline(unwritten, self.reader, Time.START))

    def _allowed(self, scope: Scope) -> list[CoqExpr]:
        """What is assumed of every round."""
        algorithm, game = self._algorithm, self._algorithm.game
        assumptions = [each for each in scope.round if isinstance(each, Assume)]
        formulas: list[Expr] = []
        for each in self.inputs:
            if each.kind == "draw":
                formulas += (action.formula for action in assumptions if action.domain_of == each.name)
            elif each.kind == "move" and game.move:
                formulas += (within(each.reference, game.move.open_domain), *map(built_in, game.move.together))
            else:
                formulas.append(within(each.reference, algorithm.domains[each.name]))
        if not any(each.owed for each in assumptions):
            formulas += map(built_in, game.rules)
        nodes = [self.reader.statement(each) for each in formulas + self._assumptions(scope, "round")]
        nodes += (self.reader.statement(each, Time.AFTER) for each in self._assumptions(scope, "state"))
        return [each for each in nodes if each != TRUE]

    def _assumptions(self, scope: Scope, timing: str) -> list[Expr]:
        values = (each.value for each in scope.conditions if each.keyword == "assume")
        return [each for each in values if each and self._algorithm.timing(each) == timing]

    def of_scope(self, word: str, scope: Scope) -> str:
        """The name of what is "assumed", "allowed", "legal" or "defined" in a scope."""
        if word == "legal" and not self.has_draws:
            word = "allowed"
        is_shared = not scope.owner or (
            word in ("allowed", "legal") and self.allowed(scope) == self.allowed(self._scope)
        )
        return self.word(word if is_shared else f"{word}_for_{scope.owner}")

    def _define_scope(self, scope: Scope) -> None:
        at, own, name = self.binders, self._own, partial(self.of_scope, scope=scope)
        conjuncts = [f"{self.word('sizes')} {at.c}", *map(own.conjunct, self.assumed(scope))]
        self._add(name("assumed") + "#", f"{name('assumed')} {at.c}", *_joined(conjuncts))
        conjuncts = list(map(own.conjunct, self.allowed(scope))) or ["True"]
        self._add(name("allowed") + "#", f"{name('allowed')} {at.c} {at.s} {at.r}", *_joined(conjuncts))
        if self.has_draws:
            legal = f"whatever_is_drawn ({self.word('algorithm')} {at.c}) ({name('allowed')} {at.c})"
            self._add(name("legal") + "#", f"{name('legal')} {at.c}", legal)
        setup = f"(forall {at.c}, {self.word('sizes')} {at.c} ->"
        each_round = f"(forall {at.c} {at.k} {at.s} {at.r}, {self._reached(scope, in_round=True)}"
        lines: list[str] = []
        for opening, actions, time in ((setup, scope.setup, Time.START), (each_round, scope.round, Time.NOW)):
            if duties := in_order(own, timeline(actions, self.reader, time)):
                lines += [*(["/\\"] if lines else []), opening, *duties[:-1], f"{duties[-1]})"]
        self._add(name("defined") + "#", name("defined"), *(lines or ["True"]))

    def _reached(self, scope: Scope, *, in_round: bool) -> str:
        at, name = self.binders, partial(self.of_scope, scope=scope)
        reached = f"reachable ({self.word('algorithm')} {at.c}) ({name('legal')} {at.c}) {at.k} {at.s}"
        text = f"{name('assumed')} {at.c} -> {reached} ->"
        return f"{text} ({at.k} < {self.names['T']} {at.c})%nat ->" if in_round else text

    def claim(self, claim: Claim, written: Expr) -> list[str]:
        at, name = self.binders, partial(self.of_scope, scope=claim.scope)
        says = self._own.claim((self.run_reader if claim.over_runs else self.reader).claimed(written))
        if claim.over_runs:
            game = f"({self.word('algorithm')} {at.c})"
            keeps = f"keeps_to {game} ({name('allowed')} {at.c}) {at.plan} {at.k}"
            return [
                f"forall {at.c} {at.k} {at.plan} {at.s}, {name('assumed')} {at.c} -> {keeps} ->",
                f"let {at.mean} := mean_after {game} {at.plan} {at.k} in possible {at.mean} {at.s} ->",
                says,
            ]
        if claim.kind != "step":
            return [f"forall {at.c} {at.k} {at.s}, {self._reached(claim.scope, in_round=False)}", says]
        legal = f"{name('legal')} {at.c} {at.s} {at.r}"
        return [f"forall {at.c} {at.k} {at.s} {at.r}, {self._reached(claim.scope, in_round=True)} {legal} ->", says]

    def definitions(self, scopes: Sequence[Scope]) -> list[str]:
        at, word, n, horizon = self.binders, self.word, self.names["n"], self.names["T"]
        self._add("#mean", f"{word('mean')} {at.c} {at.s} {at.r} : lottery {word('inputs')}", *self._draws())
        self._add(
            "#game",
            f"{word('algorithm')} {at.c}",
            f"{{| horizon := {horizon} {at.c}; first_state := {word('start')} {at.c};",
            f"next_state := {word('next')} {at.c}; redrawn := {word('mean')} {at.c} |}}",
        )
        sizes = [f"(1 <= {n} {at.c})%nat", f"(1 <= {horizon} {at.c})%nat"]
        own = [f"{n} : nat", f"{horizon} : nat"]
        if self.projects:
            sizes.append(f"is_projection ({n} {at.c}) (project {at.c})")
            own.append("project : vector -> vector")
        self._add("#sizes", f"{word('sizes')} {at.c}", *_joined(sizes))
        for scope in scopes:
            self._define_scope(scope)
        types = f"({at.c} : {word('parameters')}) ({at.s} : {word('state')}) ({at.r} : {word('inputs')})"
        records = [
            self._record("parameters", self.parameters, own),
            self._record("state", self.state),
            self._record("inputs", self.inputs),
            sentence(f"Implicit Types {types} (i {at.k} : nat)."),
        ]
        return ["\n".join(records), *self._definitions.values()]

    def _record(self, word: str, symbols: Sequence[Symbol], first: Sequence[str] = ()) -> str:
        fields = [*first, *(f"{self.names[each.name]} : {'vector' if each.is_vector else 'R'}" for each in symbols)]
        name = self.word(word)
        return sentence(f"Record {name} : Type := {self.word(f'make_{word}')}", f"{{ {'; '.join(fields)} }}.")

    def _draws(self) -> Iterator[str]:
        """The mean of a function f of the inputs, when each draw in turn is made again."""
        r, f, outcome = self.binders.r, self.word("f"), self.word("outcome")
        yield f"fun {f} =>"
        for draw in self._scope.draws:
            chance = self.reader.number(self._chance(draw))
            if draw.is_vector:
                lottery = f"index_by ({self._own.size}) (fun i => {self._own.text(chance)})"
            else:
                lottery = f"coin {self._own.text(chance, 0)}"
            fields = (self.names[each.name] for each in self.inputs)
            values = (f"{each} := {outcome if each == self.names[draw.name] else f'{each} {r}'}" for each in fields)
            yield f"{lottery} (fun {outcome} => let {r} := {{| {'; '.join(values)} |}} in"
        yield f"{f} {r}" + ")" * len(self._scope.draws)

    def _chance(self, draw: Choose) -> Expr:
        written = {each.name: built_in(each.text) for each in self._algorithm.game.draws}
        return (written | {each.name: each.value for each in self._algorithm.of("draw") if each.value})[draw.name]


class StatementModule:
    """The module that states a file's claims. `names` has the name of each."""

    def __init__(self, system: System) -> None:
        self._identifiers = Identifiers()
        statements, algorithm = resolve(Source(system.path, system.text), system.statements)
        self._written = {id(old): new.value for old, new in zip(system.statements, statements, strict=True)}
        self._game = GameText(system, algorithm, self._identifiers) if algorithm else None
        self.names = {claim: self._identifiers.fresh(claim.name) for claim in system.claims}

    @cached_property
    def game(self) -> GameText:
        assert self._game
        return self._game

    def text(self, claims: Sequence[Claim], scopes: Sequence[Scope]) -> str:
        """`scopes` are those of the game that the claims or their proofs speak of."""
        stated = []
        for claim in claims:
            written = self._written.get(id(claim.statement))
            body = self.game.claim(claim, written) if written and claim.scope.has_game else _lemma(claim)
            remark = f"  (* The {'granted ' if claim.granted else ''}{claim.kind} on line {claim.line}. *)"
            stated.append(f"{remark}\n" + sentence(f"Definition {self.names[claim]} :=", *body[:-1], f"{body[-1]}."))
        definitions = self.game.definitions(scopes) if scopes else []
        return "\n\n".join(["Module Statement.", *definitions, *stated, "End Statement."])


def _lemma(claim: Claim) -> list[str]:
    identifiers, reader = Identifiers(), Translator(claim.scope, {})
    names = {each.name: identifiers.fresh(each.name) for each in claim.scope.parameters}
    wording = PlainCoq(lambda node: names[str(node.detail)])
    quantifier = [f"forall {' '.join(names.values())} : R,"] if names else []
    entries = timeline(claim.scope.setup, reader, Time.NOW)
    return [" ".join([*quantifier, *in_order(wording, entries, reader.claimed(claim.formula))])]


def in_order(wording: PlainCoq, entries: Sequence[Entry], last: Sequence[CoqExpr] = ()) -> list[str]:
    """That each duty is met if all that is supposed before it holds, and then `last`. A line for each."""
    steps = [(suppositions(run), duty.says) for run, duty in stages(entries) if duty]
    if last:
        steps.append((suppositions(stages(entries)[-1][0]), tuple(last)))
    lines = []
    for position, (supposed, says) in enumerate(steps, 1):
        is_last = position == len(steps)
        lines.append(
            wording.premises(supposed) + (wording.claim(says) if is_last else f"{wording.conjunct(*says)} /\\ (")
        )
    return [*lines[:-1], lines[-1] + ")" * (len(lines) - 1)] if lines else []


def stages(entries: Sequence[Entry]) -> list[tuple[list[Entry], Entry | None]]:
    """Each duty with what is supposed since the one before it, and last what is supposed after all of them."""
    found: list[tuple[list[Entry], Entry | None]] = []
    run: list[Entry] = []
    for entry in entries:
        if entry.supposed:
            run.append(entry)
        else:
            found.append((run, entry))
            run = []
    return [*found, (run, None)]


def _joined(conjuncts: Sequence[str]) -> list[str]:
    return [*(f"{each} /\\" for each in conjuncts[:-1]), conjuncts[-1]]
