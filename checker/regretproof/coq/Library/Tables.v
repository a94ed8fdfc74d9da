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

Definition covers (xs : list atom) (table : list (atom * A)) : Prop :=
  forall x, match look_up x table with Some row => snd row = f x | None => ~ In x xs end.

Lemma entered_covers y xs table : covers xs table -> covers (y :: xs) (entered y table).
Proof.
  intros covered x. specialize (covered x). pose proof (same_atom_eq x y) as same. unfold entered.
  destruct (look_up y table) eqn:found.
  - destruct (look_up x table) eqn:missing; [easy |]. intros [-> | old]; [congruence | easy].
  - cbn. fold (look_up x table). destruct (same_atom x y).
    + cbn. f_equal. symmetry. now apply same.
    + destruct (look_up x table); [easy |]. intros [-> | old]; [now apply diff_false_true, same | easy].
Qed.

Lemma tabulated_eq p x : In x (atoms p) -> tabulated p x = f x.
Proof.
  unfold tabulated. set (table := fold_right _ [] p). enough (covered : covers (atoms p) table).
  { specialize (covered x). now destruct (look_up x table). }
  induction p as [| [c m] p IH]; [now intros y |].
  induction m as [| y m IHm]; [exact IH | apply entered_covers, IHm].
Qed.

End Tables.
