"""What a check may spend, and where it searches."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..base.errors import InputError
from ..refute.limits import ENGINES

if TYPE_CHECKING:
    from ..prove.memory import Memory


@dataclass(frozen=True)
class CheckOptions:
    """The sizes to search, the seconds allowed for one file, and whether to keep the proofs' arithmetic.

    With `coq` set to "export" the proofs are written for Coq, and with "run" Coq checks them too.
    `quick` leaves out the long search. `only` names the claims to check; with none, all are checked.
    A `memory` keeps proofs from one check to the next, in one process.
    With `first_cause_only`, the verdicts are the same, but no search explains an unproved claim after the first.
    """

    min_n: int = 1
    max_n: int | None = None
    max_rounds: int | None = None
    engine: str = "all"
    timeout: float = 60.0
    keep_leaves: bool = False
    quick: bool = False
    only: tuple[str, ...] = ()
    memory: Memory | None = None
    first_cause_only: bool = False
    coq: Literal["export", "run"] | None = None

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise InputError(f"There is no engine {self.engine!r}. Choose from {', '.join(ENGINES)}.")
        if self.coq not in ("export", "run", None):
            raise InputError(f"`coq` cannot be {self.coq!r}. Use 'export' or 'run'.")
        if self.min_n < 1 or (self.max_n is not None and self.max_n < self.min_n):
            raise InputError(f"No n lies between {self.min_n} and {self.max_n}. Use 1 <= min-n <= max-n.")
        if self.max_rounds is not None and self.max_rounds < 0:
            raise InputError(f"The number of rounds cannot be {self.max_rounds}. Use 0 or more.")
        if not self.timeout > 0:
            raise InputError(f"The timeout cannot be {self.timeout}. Give a positive number of seconds.")
