"""Why polynomial facts contradict each other, told in products and squares, so that linear arithmetic can see it.

splitting   takes cases, and eliminates the unknowns that occur linearly
identities  finds products of what is left, times squares, that add up to 0
cones       guesses those squares, in floating point
"""
