"""Expressions as Coq has them, in Library/Expressions.v: numbers and statements apart, each with its conditions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property, reduce
from typing import assert_never

from ..language import syntax
from ..language.syntax import Expr
from ..language.system import Assign, Scope, Stage, Symbol
from ..language.trees import children

COMPARATORS = {"<": "OLt", "<=": "OLe", "==": "OEq", "!=": "ONe", ">=": "OGe", ">": "OGt"}
OPERATORS = {"+": "OAdd", "-": "OSub", "*": "OMul", "/": "ODiv", "and": "OAnd", "or": "OOr", "implies": "OImplies"}
REDUCTIONS = {"sum": "OSum", "min": "OMinimum", "max": "OMaximum"}
BUILT_INS = {
    "ln": "OLn",
    "log2": "OLog2",
    "exp": "OExp",
    "sqrt": "OSqrt",
    "abs": "OAbs",
    "floor": "OFloor",
    "ceil": "OCeil",
    "harmonic": "OHarmonic",
    "binomial": "OBinomial",
    "min": "OMin",
    "max": "OMax",
}
_STATEMENTS = ("Truth", "Compare", "Not", "Connect", "Cases", "All", "Any", "First")


class Time(Enum):
    """Which state an expression reads."""

    START = auto()
    NOW = auto()
    AFTER = auto()


@dataclass(frozen=True)
class CoqExpr:
    """A constructor, what it takes besides expressions, and its operands.

    A `label` is the name that the file has for it, and the state at which that is read. It makes no other node.
    """

    kind: str
    detail: str | int | Fraction | None = None
    parts: tuple[CoqExpr, ...] = ()
    is_vector: bool = False
    label: tuple[str, Time] | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.detail, self.parts))

    @property
    def is_statement(self) -> bool:
        return self.kind in _STATEMENTS

    @cached_property
    def indexed(self) -> bool:
        if self.is_vector or self.kind in ("Projected", "First"):
            return True
        return self.kind not in ("Reduce", "All", "Any") and any(part.indexed for part in self.parts)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset({self.kind}).union(*(part.kinds for part in self.parts))

    @cached_property
    def names(self) -> tuple[CoqExpr, ...]:
        """The names and computed values that it reads directly."""
        if self.kind in ("Name", "Computed"):
            return (self,)
        return tuple({name: None for part in self.parts for name in part.names})

    def reads_outside_means(self, names: frozenset[str]) -> bool:
        if self.kind == "Name":
            return self.detail in names
        return self.kind != "RoundMean" and any(part.reads_outside_means(names) for part in self.parts)


def number(value: int) -> CoqExpr:
    return CoqExpr("Num", Fraction(value))


def compare(left: CoqExpr, op: str, right: CoqExpr) -> CoqExpr:
    return CoqExpr("Compare", COMPARATORS[op], (left, right))


def connect(left: CoqExpr, op: str, right: CoqExpr) -> CoqExpr:
    return CoqExpr("Connect", OPERATORS[op], (left, right))


def is_whole(value: CoqExpr) -> CoqExpr:
    return compare(value, "==", CoqExpr("Unary", "OFloor", (value,)))


def is_bit(value: CoqExpr) -> CoqExpr:
    return compare(CoqExpr("Binary", "OMul", (value, value)), "==", value)


TRUE = CoqExpr("Truth", "true")


class Translator:
    """Reads the expressions of one scope, with abbreviations or without. With `over_runs`, `E` is over whole runs."""

    def __init__(self, scope: Scope, symbols: Mapping[str, Symbol], *, over_runs: bool = False) -> None:
        self._scope, self._over_runs = scope, over_runs
        self._symbols = symbols if scope.has_game else {}
        # An expanded tree shares each abbreviation's body. A lone number or name is shared with its own text too.
        compound = (each for each in self._symbols.values() if each.meaning and children(each.meaning))
        self._abbreviations = {id(each.meaning): each.name for each in compound}
        actions = (each for each in scope.setup + scope.round if isinstance(each, Assign))
        self._computed = {each.name: each for each in actions if each.stage is not Stage.PARAMETER}
        self._drawn = frozenset(each.name for each in scope.draws)
        # By the identity of a tree, which is kept so that its id is not reused.
        self._nodes: dict[tuple[int, Time], tuple[Expr, CoqExpr]] = {}
        self._conditions: dict[CoqExpr, tuple[CoqExpr, ...]] = {}

    def node(self, expr: Expr, time: Time = Time.NOW) -> CoqExpr:
        if (id(expr), time) not in self._nodes:
            node = self._read(expr, time)
            if name := self._abbreviations.get(id(expr)):
                node = replace(node, label=(name, time))
            self._nodes[id(expr), time] = expr, node
        return self._nodes[id(expr), time][1]

    def number(self, expr: Expr, time: Time = Time.NOW) -> CoqExpr:
        node = self.node(expr, time)
        return CoqExpr("Indicator", None, (node,)) if node.is_statement else node

    def statement(self, expr: Expr, time: Time = Time.NOW) -> CoqExpr:
        node = self.node(expr, time)
        return node if node.is_statement else compare(node, "!=", number(0))

    def claimed(self, expr: Expr, time: Time = Time.NOW) -> tuple[CoqExpr, ...]:
        """That the formula is defined, and last that it is true."""
        statement = self.statement(expr, time)
        return *self.conditions(statement), statement

    def _read(self, expr: Expr, time: Time) -> CoqExpr:
        def numbers(*operands: Expr) -> tuple[CoqExpr, ...]:
            return tuple(self.number(each, time) for each in operands)

        match expr:
            case syntax.Num(value):
                return CoqExpr("Num", value)
            case syntax.Bool(value):
                return CoqExpr("Truth", str(value).lower())
            case syntax.Name():
                return self._name(expr, Time.AFTER if expr.primed else time)
            case syntax.Unary("not", operand):
                return CoqExpr("Not", None, (self.statement(operand, time),))
            case syntax.Unary(sign, operand):
                return CoqExpr("Unary", "ONeg", numbers(operand)) if sign == "-" else self.number(operand, time)
            case syntax.Binary(op, left, right):
                return CoqExpr("Binary", OPERATORS[op], numbers(left, right))
            case syntax.Power(base, syntax.Num(times), True):
                return CoqExpr("Pow", int(times), numbers(base))
            case syntax.Power(base, exponent):
                return CoqExpr("Binary", "OPower", numbers(base, exponent))
            case syntax.Compare(ops, operands):
                sides = numbers(*operands)
                links = map(compare, sides, ops, sides[1:])
                return reduce(lambda left, right: connect(left, "and", right), links)
            case syntax.Logic(op, left, right):
                return connect(self.statement(left, time), op, self.statement(right, time))
            case syntax.Cond(test, then, otherwise):
                branches = self.node(then, time), self.node(otherwise, time)
                if all(each.is_statement and each.kind != "Truth" for each in branches):
                    return CoqExpr("Cases", None, (self.statement(test, time), *branches))
                return CoqExpr("If", None, (self.statement(test, time), *numbers(then, otherwise)))
            case syntax.Call(function, (only,)):
                return CoqExpr("Unary", BUILT_INS[function], numbers(only))
            case syntax.Call(function, args):
                return reduce(lambda left, right: CoqExpr("Binary", BUILT_INS[function], (left, right)), numbers(*args))
            case syntax.Reduce("any" | "all" as op, body):
                return CoqExpr(op.title(), None, (self.statement(body, time),))
            case syntax.Reduce(op, body):
                return CoqExpr("Reduce", REDUCTIONS[op], numbers(body))
            case syntax.Project(body):
                return CoqExpr("Projected", None, numbers(body))
            case syntax.First(count, test):
                return CoqExpr("First", None, (self.number(count, time), self.statement(test, time)))
            case syntax.Mean(body) if not self._scope.draws:
                return self.node(body, time)
            case syntax.Mean(body):
                return CoqExpr("RunMean" if self._over_runs else "RoundMean", None, numbers(body))
            case _:
                assert_never(expr)

    def _name(self, expr: syntax.Name, time: Time) -> CoqExpr:
        name, symbol = expr.name, self._symbols.get(expr.name)
        if symbol and symbol.meaning:
            return replace(self.node(symbol.meaning, time), label=(name, time))
        if symbol and name == "n":
            return CoqExpr("Count")
        key: str | None = name
        if name in self._scope.state:
            key = {Time.START: name, Time.NOW: None, Time.AFTER: f"{name}'"}[time]
        if key not in self._computed:
            return CoqExpr("Name", name, is_vector=expr.indexed, label=(name, time))
        return CoqExpr("Computed", key, (self.number(self._computed[key].value),), expr.indexed, (name, time))

    def conditions(self, node: CoqExpr) -> tuple[CoqExpr, ...]:
        """All that must hold for it to be defined, as Library/Conditions.v has it."""
        if node not in self._conditions:
            found = () if node.kind == "Computed" else (*self._of_operands(node), *_own_conditions(node))
            self._conditions[node] = tuple(dict.fromkeys(found))
        return self._conditions[node]

    def _of_operands(self, node: CoqExpr) -> Iterator[CoqExpr]:
        if node.kind in ("Connect", "If", "Cases"):
            test, *guarded = node.parts
            denied = CoqExpr("Not", None, (test,))
            yield from self.conditions(test)
            for part, guard in zip(guarded, (denied if node.detail == "OOr" else test, denied), strict=False):
                # A mean reads every outcome, so a condition on the one that was drawn does not protect it.
                is_bare = "RoundMean" in part.kinds and guard.reads_outside_means(self._drawn)
                new = (each for each in self.conditions(part) if each not in self.conditions(test))
                yield from (each if is_bare else connect(guard, "implies", each) for each in new)
            return
        binds = node.kind in ("Reduce", "Projected", "All", "Any", "First")
        for part in node.parts:
            for each in self.conditions(part):
                yield CoqExpr("All", None, (each,)) if binds and each.indexed else each


def _own_conditions(node: CoqExpr) -> Iterable[CoqExpr]:
    """Those that a plain number meets are left out."""

    def literal(operand: CoqExpr) -> Fraction | None:
        return operand.detail if operand.kind == "Num" and isinstance(operand.detail, Fraction) else None

    match node.kind, node.detail:
        case "Binary", "ODiv" if not literal(node.parts[1]):
            yield compare(node.parts[1], "!=", number(0))
        case ("Binary", "OPower") | ("Unary", "OLn" | "OLog2") if not (literal(node.parts[0]) or 0) > 0:
            yield compare(number(0), "<", node.parts[0])
        case "Unary", "OSqrt" if (value := literal(node.parts[0])) is None or value < 0:
            yield compare(number(0), "<=", node.parts[0])
        case ("Unary", "OHarmonic") | ("Binary", "OBinomial") | ("First", _):
            for part in node.parts[:1] if node.kind == "First" else node.parts:
                if (value := literal(part)) is None or value < 0 or value.denominator != 1:
                    yield connect(compare(number(0), "<=", part), "and", is_whole(part))
