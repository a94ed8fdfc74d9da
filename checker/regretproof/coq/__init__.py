"""Exporting proofs to Coq, and having Coq check them.

An exported file states the algorithm and its claims in plain Coq (`statement`), and proves them with the checker that
`Library/` verifies: `facts` plans what is shown, `scripts` hands each derivation to that checker, and `export` joins
them by induction over rounds. `project` writes the folder and runs Coq. A fault anywhere but in `statement`, `wording`
or `Library/Vocabulary.v` can only make Coq refuse a proof.
"""
