"""The kernel: the only source of `proved`. It builds each goal itself and checks the prover's derivations.

Read in this order: terms, functions and formulas (the normal form); chance (means); meaning (from expressions to it);
ledger and calculus (the facts taken on trust); runs and goals (what must be shown); derivations and checking (how);
arithmetic (the refutation that backs each line).
"""
