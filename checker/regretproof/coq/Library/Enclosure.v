(** Bounds on terms that have no variable. *)

From Regretproof.Library Require Export Formulas.

(** [low <= c <= high] if interval arithmetic a little finer than [bits] confirms it, and otherwise [always]. *)
Definition enclosure (c : poly) (bits : positive) (low high : Q) : formula. Admitted.
Theorem enclosure_holds w c bits low high v i : holds w (enclosure c bits low high) v i. Admitted.
