(** Taylor's theorem for terms. *)

From Regretproof.Library Require Export Formulas.

(** [expanded] as a function of the real scalar [along]. The real scalar [point] is where the remainder is taken. *)
Record expansion := Expansion { point : nat; expanded : poly; along : nat; anchor : poly; order : nat }.

Definition taylor : expansion -> formula. Admitted.

(** The points are named from [start] upwards, and each expansion reads only names below its point. *)
Definition points_are_new (start : nat) (es : list expansion) : bool. Admitted.

Theorem points_exist w v es : points_are_new (length v) es = true ->
  exists points, forall i, (i < size w)%nat -> Forall (fun e => holds w (taylor e) (v ++ points) i) es.
Admitted.
