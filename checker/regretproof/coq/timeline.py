"""A schedule as a list of what a run may suppose and what it must show, in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import assert_never

from ..language import sets
from ..language.building import comparison
from ..language.syntax import Expr, Num
from ..language.system import Action, Assign, Assume, Choose, Require, Stage
from ..language.trees import reads
from .expressions import TRUE, CoqExpr, Time, Translator


class Aspect(StrEnum):
    """What is said of an expression. The values are the constructors in Library/Checking.v."""

    DEFINED = "Defined"
    TRUE = "True_"
    HOLDS = "Holds"


@dataclass(frozen=True, eq=False)
class Entry:
    """It `says` that the expression is defined, or that it is true. One that is not `supposed` must be shown."""

    action: Action
    expr: Expr
    aspect: Aspect
    says: tuple[CoqExpr, ...]
    supposed: bool = False


def timeline(actions: Iterable[Action], reader: Translator, time: Time) -> list[Entry]:
    """Without what describes a set, since a claim speaks of every convex set, and without conditions already met."""
    entries: list[Entry] = []
    said = {TRUE}
    for action in actions:
        for expr, aspect, supposed in parts(action):
            node = reader.node(expr, time)
            says = reader.conditions(node) if aspect is Aspect.DEFINED else (reader.statement(expr, time),)
            new = tuple(each for each in says if each not in said)
            if new and not any(key.startswith(sets.PREFIX) for key in reads(expr)):
                entries.append(Entry(action, expr, aspect, new, supposed))
                said.update(new)
    return entries


def parts(action: Action) -> Iterator[tuple[Expr, Aspect, bool]]:
    """Each thing that it says of an expression, and whether that is supposed."""
    match action:
        case Choose():
            if isinstance(action.fixed, Fraction):
                yield comparison(action.reference, "==", Num(action.fixed)), Aspect.TRUE, True
        case Assign():
            yield action.value, Aspect.DEFINED, False
            if action.stage is Stage.PARAMETER:
                yield comparison(action.reference, "==", action.value), Aspect.TRUE, True
        case Assume() | Require():
            yield action.formula, Aspect.DEFINED, False
            yield action.formula, Aspect.TRUE, isinstance(action, Assume) and not action.owed
        case _:
            assert_never(action)


def suppositions(entries: Iterable[Entry]) -> list[CoqExpr]:
    return [each.says[0] for each in entries if each.supposed]
