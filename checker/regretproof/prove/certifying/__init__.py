"""Finding the refutation that the kernel asks of each line.

Read in this order: simplex (linear constraints); cases (what is known at a node, and why); choices (the nodes);
forcing and branching (the search).
"""

from .branching import refutation

__all__ = ["refutation"]
