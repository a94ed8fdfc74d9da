"""Run, refute and prove the mistake and regret bounds of online learning.

Each name is imported when it is first used, so that `import regretproof` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .base.display import Displayable

if TYPE_CHECKING:
    from .api import (
        check,
        check_all,
        classes,
        explain,
        grade,
        latex,
        load,
        minimax,
        new,
        pac,
        parse,
        report,
        run,
        tight,
        worst,
    )
    from .base.errors import InputError
    from .checking.results import ClaimResult, FileResult, Verdict
    from .exact.numbers import Enclosure
    from .exact.witness import Witness
    from .language.system import System
    from .prove.memory import Memory
    from .running.learner import Learner
    from .running.playing import Run
    from .teach.as_adversary import PlayAsAdversary
    from .teach.as_learner import PlayAsLearner

__all__ = [
    "ClaimResult",
    "Enclosure",
    "FileResult",
    "InputError",
    "Learner",
    "Memory",
    "PlayAsAdversary",
    "PlayAsLearner",
    "Run",
    "System",
    "Verdict",
    "Witness",
    "check",
    "check_all",
    "classes",
    "explain",
    "grade",
    "latex",
    "load",
    "minimax",
    "new",
    "pac",
    "parse",
    "report",
    "run",
    "tight",
    "worst",
]

_HOMES = {
    "ClaimResult": "checking.results",
    "Enclosure": "exact.numbers",
    "FileResult": "checking.results",
    "InputError": "base.errors",
    "Learner": "running.learner",
    "Memory": "prove.memory",
    "PlayAsAdversary": "teach.as_adversary",
    "PlayAsLearner": "teach.as_learner",
    "Run": "running.playing",
    "System": "language.system",
    "Verdict": "checking.results",
    "Witness": "exact.witness",
}


def _html(result: object) -> str:
    from .pages import notebook_html

    return notebook_html(result)


Displayable.render = _html

if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)

    def __dir__():
        return __all__
