"""Exporting proofs to Coq, and having Coq check them.

An exported file states the algorithm and its claims in plain Coq (`statement`), and proves them with the checker that
`Library/` verifies: `facts` plans what is shown, `scripts` hands each derivation to that checker, and `export` joins
them by induction over rounds. `project` lays out the folder, and `running` calls Coq. Once a reader has checked
the statement against the text, a fault anywhere here can only make Coq refuse a proof.
"""
