"""The library's verdicts, worked out once for the whole test session."""

from functools import cache

from regretproof.checking.claims import check_system
from regretproof.checking.options import CheckOptions
from regretproof.language import load


@cache
def checked(name):
    """The FileResult of the library file with this name. Time is ample, since no test may depend on the clock."""
    return check_system(load(name), CheckOptions(timeout=600, keep_leaves=True, coq="export"))
