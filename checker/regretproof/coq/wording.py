"""Expressions as plain Coq, in the words of Library/Vocabulary.v and the user's own names."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from .expressions import CoqExpr, connect

# Coq's keywords, the commands that a reader may search for, and all that a statement is written with.
_RESERVED = """
    _ as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return then using where with
    Abort Admitted admit Axiom Axioms CoFixpoint Conjecture Context Definition Fixpoint Hypotheses Hypothesis Parameter
    Parameters Prop Qed Set SProp Theorem Type Variable Variables
    False INR R Rabs Rmax Rmin Rpower True exp ln nat sqrt
    all any binomial ceil coin first first_state floor game harmonic horizon if_then_else index_by indicator
    is_projection keeps_to log2 lottery maximum mean_after minimum next_state possible reachable redrawn sum vector
    whatever_is_drawn i project Library Proofs Regretproof Statement Coq
"""
_FOREIGN = re.compile(r"[^A-Za-z0-9_Α-ΡΣ-Ωα-ω]")

# How tightly each operator binds in Coq, and which operand may be of the same level without brackets.
_APPLICATION, _POWER, _NEGATIVE, _PRODUCT, _COMPARISON, _NOT, LOOSEST = 10, 30, 35, 40, 70, 75, 200
_INFIX = {
    "OMul": ("*", _PRODUCT, "left"),
    "ODiv": ("/", _PRODUCT, "left"),
    "OAdd": ("+", 50, "left"),
    "OSub": ("-", 50, "left"),
    "OLt": ("<", _COMPARISON, ""),
    "OLe": ("<=", _COMPARISON, ""),
    "OEq": ("=", _COMPARISON, ""),
    "ONe": ("<>", _COMPARISON, ""),
    "OGe": (">=", _COMPARISON, ""),
    "OGt": (">", _COMPARISON, ""),
    "OAnd": ("/\\", 80, "right"),
    "OOr": ("\\/", 85, "right"),
    "OImplies": ("->", 99, "right"),
}
_FUNCTIONS = {"OAbs": "Rabs", "OMin": "Rmin", "OMax": "Rmax", "OPower": "Rpower"}
_CONJUNCT, _PREMISE = 79, 98


class Identifiers:
    """Hands out names that Coq reads as names, and no name twice. None has a prime, which is left to the proofs."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED.split())

    def fresh(self, wanted: str, filler: str = "_") -> str:
        name = _FOREIGN.sub(lambda found: "_" if found[0].isascii() else f"u{ord(found[0]):x}", wanted)
        name = name if name[:1].isalpha() else f"x{name}"
        while name in self._taken:
            name += filler
        self._taken.add(name)
        return name


@dataclass(frozen=True)
class PlainCoq:
    """The text for each named value, for n, for the projection, and for what takes the two kinds of mean."""

    named: Callable[[CoqExpr], str]
    size: str = ""
    project: str = ""
    round_mean: tuple[str, str] = ("", "")  # A lottery, and the name of its outcome.
    run_mean: tuple[str, str] = ("", "")

    def text(self, node: CoqExpr, at_most: int = LOOSEST) -> str:
        if node.label:
            text = self.named(node)
            level = _APPLICATION if " " in text else 0
        else:
            text, level = self.unnamed(node)
        return f"({text})" if level > at_most else text

    def claim(self, says: Sequence[CoqExpr], at_most: int = LOOSEST) -> str:
        """That all of these hold, for every i if one of them has a free i."""
        if len(says) == 1 and not says[0].indexed:
            return self.text(says[0], at_most)
        if not says:
            return "True"
        text = " /\\ ".join(self.text(each, _CONJUNCT if len(says) > 1 else LOOSEST) for each in says)
        if any(each.indexed for each in says):
            return f"all ({self.size}) (fun i => {text})"
        return f"({text})" if at_most <= _CONJUNCT else text

    def conjunct(self, *says: CoqExpr) -> str:
        return self.claim(says, _CONJUNCT)

    def premises(self, supposed: Iterable[CoqExpr]) -> str:
        return "".join(f"{self.claim([each], _PREMISE)} -> " for each in supposed)

    def unnamed(self, node: CoqExpr) -> tuple[str, int]:
        """The text, and how tightly it binds."""
        parts, detail = node.parts, str(node.detail)
        match node.kind:
            case "Num":
                assert isinstance(node.detail, Fraction)
                return detail, _PRODUCT if "/" in detail else _NEGATIVE if node.detail < 0 else 0
            case "Truth":
                return detail.title(), 0
            case "Not":
                return f"~ {self.text(parts[0], _APPLICATION)}", _NOT
            case "Pow":
                return f"{self.text(parts[0], _APPLICATION)} ^ {detail}", _POWER
            case "Unary" if detail == "ONeg":
                return f"- {self.text(parts[0], _APPLICATION)}", _NEGATIVE
            case "Cases":
                test, then, otherwise = parts
                when, unless = (
                    connect(test, "implies", then),
                    connect(CoqExpr("Not", None, (test,)), "implies", otherwise),
                )
                return self.unnamed(connect(when, "and", unless))
            case "Connect" if _is_chain(node):
                last = self.text(parts[1].parts[1], _COMPARISON - 1)
                return f"{self.text(parts[0])} {_INFIX[str(parts[1].detail)][0]} {last}", _COMPARISON
            case _ if detail in _INFIX:
                sign, level, side = _INFIX[detail]
                left, right = (level if side == each else level - 1 for each in ("left", "right"))
                return f"{self.text(parts[0], left)} {sign} {self.text(parts[1], right)}", level
        return self._applied(node), _APPLICATION

    def _applied(self, node: CoqExpr) -> str:
        def binding(name: str = "i") -> str:
            return f"(fun {name} => {self.text(node.parts[-1])})"

        match node.kind:
            case "Count":
                return f"INR ({self.size})"
            case "Reduce" | "All" | "Any":
                return f"{str(node.detail or node.kind).removeprefix('O').lower()} ({self.size}) {binding()}"
            case "Projected":
                return f"{self.project} {binding()} i"
            case "First":
                return f"first {self.text(node.parts[0], 0)} {binding()} i"
            case "RoundMean" | "RunMean":
                lottery, outcome = self.round_mean if node.kind == "RoundMean" else self.run_mean
                return f"{lottery} {binding(outcome)}"
        detail = str(node.detail)
        function = {"If": "if_then_else", "Indicator": "indicator"}.get(node.kind) or _FUNCTIONS.get(detail)
        return " ".join([function or detail[1:].lower(), *(self.text(part, 0) for part in node.parts)])


def _is_chain(node: CoqExpr) -> bool:
    """Whether Coq has a notation such as `a <= b < c` for it."""
    left, right = node.parts
    are_links = all(each.detail in ("OLt", "OLe") and not each.label for each in node.parts)
    return node.detail == "OAnd" and are_links and left.parts[1] == right.parts[0]


def sentence(*lines: str, indent: int = 2) -> str:
    """One line if it fits. Otherwise each part starts a line, and those after the first are indented."""
    margin = " " * indent
    if len(joined := margin + " ".join(lines)) <= 116:
        return joined
    wrapper = textwrap.TextWrapper(116, break_long_words=False, break_on_hyphens=False)
    wrapped = []
    for position, line in enumerate(lines):
        wrapper.initial_indent = margin + ("  " if position else "")
        wrapper.subsequent_indent = margin + "    "
        wrapped.append(wrapper.fill(line))
    return "\n".join(wrapped)
