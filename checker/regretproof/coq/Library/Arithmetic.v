(** Certificates that formulas contradict each other: case splits, with a sum of known relations at each end. *)

From Regretproof.Library Require Export Formulas.

(** Each formula here is one [relation]. *)
Inductive combination := Nothing | Plus (multiplier : Q) (known : formula) (rest : combination).

Inductive refutation :=
| Combination (parts : combination)
| Split (on : formula) (if_true if_false : refutation)
| Apart (nonzero : poly) (above below : refutation)
| Bit (boolean : poly) (if_one if_zero : refutation).

Definition refutes : refutation -> list formula -> bool. Admitted.

Theorem refutes_sound w r fs v i : refutes r fs = true -> ~ Forall (fun f => holds w f v i) fs. Admitted.
