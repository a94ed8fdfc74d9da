(** The same few atoms recur all over a term, so a costly function is applied to each only once. *)

From Regretproof.Library Require Export Polynomials.

Section Tables.
Context {A : Type} (f : atom -> A) (default : A).

Definition look_up (x : atom) : list (atom * A) -> option (atom * A) := find (fun row => same_atom x (fst row)).

Definition entered (x : atom) (table : list (atom * A)) := if look_up x table then table else (x, f x) :: table.

(** [f] on the atoms of [p]. It may be a recursive call on an atom's arguments. *)
Definition tabulated (p : poly) : atom -> A :=
  let table := fold_right (fun t table => fold_right entered table (snd t)) [] p in
  fun x => match look_up x table with Some row => snd row | None => default end.

End Tables.
