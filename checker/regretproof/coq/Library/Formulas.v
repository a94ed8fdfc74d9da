(** The normal form of statements: comparisons with zero, joined by "and" and "or". *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Functions.

Inductive sign := Nonnegative | Positive | Zero | Nonzero.

Inductive formula :=
| Relation (s : sign) (p : poly)
| Junction (conjunctive : bool) (parts : list formula).

Definition has_sign (s : sign) (x : R) : Prop :=
  match s with Nonnegative => 0 <= x | Positive => 0 < x | Zero => x = 0 | Nonzero => x <> 0 end.

Fixpoint holds (w : world) (f : formula) (v : valuation) (i : nat) : Prop :=
  match f with
  | Relation s p => has_sign s (eval w p v i)
  | Junction true parts => fold_right (fun part rest => holds w part v i /\ rest) True parts
  | Junction false parts => fold_right (fun part rest => holds w part v i \/ rest) False parts
  end.

Definition always : formula := Junction true [].
Definition never : formula := Junction false [].

(** [always] or [never] for a constant, and otherwise scaled to a standard multiple. *)
Definition relation (s : sign) (p : poly) : formula. Admitted.
Definition negation : formula -> formula. Admitted.
Definition every : list formula -> formula. Admitted.
Definition some : list formula -> formula. Admitted.
Definition both (f g : formula) := every [f; g].
Definition either (f g : formula) := some [f; g].
Definition implies (f g : formula) := either (negation f) g.
Definition at_most (p q : poly) := relation Nonnegative (sub q p).
Definition less (p q : poly) := relation Positive (sub q p).
Definition equal (p q : poly) := relation Zero (sub p q).
Definition unequal (p q : poly) := relation Nonzero (sub p q).
(** The formula about the index where the term is largest. *)
Definition instance : formula -> poly -> formula. Admitted.
Definition indicator_of : formula -> poly. Admitted.
Definition for_some : formula -> formula. Admitted.
Definition for_all (f : formula) := negation (for_some (negation f)).
Definition mentions (test : atom -> bool) : formula -> bool :=
  fix mentions f := match f with Relation _ p => has_atom test p | Junction _ parts => existsb mentions parts end.

Lemma formula_induction (P : formula -> Prop) :
  (forall s p, P (Relation s p)) -> (forall c parts, Forall P parts -> P (Junction c parts)) -> forall f, P f. Admitted.
Lemma holds_junction w (c : bool) parts v i : holds w (Junction c parts) v i <->
  if c then Forall (fun f => holds w f v i) parts else Exists (fun f => holds w f v i) parts. Admitted.
Lemma holds_ext w test f v i v' i' : (forall x, test x = false -> eval_atom w x v i = eval_atom w x v' i') ->
  mentions test f = false -> holds w f v i <-> holds w f v' i'. Admitted.
Lemma holds_relation w s p v i : holds w (relation s p) v i <-> has_sign s (eval w p v i). Admitted.
Lemma holds_negation w f v i : holds w (negation f) v i <-> ~ holds w f v i. Admitted.
Lemma holds_every w fs v i : holds w (every fs) v i <-> Forall (fun f => holds w f v i) fs. Admitted.
Lemma holds_some w fs v i : holds w (some fs) v i <-> Exists (fun f => holds w f v i) fs. Admitted.
Lemma holds_both w f g v i : holds w (both f g) v i <-> holds w f v i /\ holds w g v i. Admitted.
Lemma holds_either w f g v i : holds w (either f g) v i <-> holds w f v i \/ holds w g v i. Admitted.
Lemma holds_implies w f g v i : holds w (implies f g) v i <-> (holds w f v i -> holds w g v i). Admitted.
Lemma holds_at_most w p q v i : holds w (at_most p q) v i <-> eval w p v i <= eval w q v i. Admitted.
Lemma holds_less w p q v i : holds w (less p q) v i <-> eval w p v i < eval w q v i. Admitted.
Lemma holds_equal w p q v i : holds w (equal p q) v i <-> eval w p v i = eval w q v i. Admitted.
Lemma holds_unequal w p q v i : holds w (unequal p q) v i <-> eval w p v i <> eval w q v i. Admitted.
Lemma holds_instance w f key v i : holds w (instance f key) v i <-> holds w f v (argmax (size w) (eval w key v)). Admitted.
Lemma eval_indicator_of w f v i : eval w (indicator_of f) v i = indicator (holds w f v i). Admitted.
Lemma holds_for_some w f v i : holds w (for_some f) v i <-> any (size w) (holds w f v). Admitted.
Lemma holds_for_all w f v i : holds w (for_all f) v i <-> all (size w) (holds w f v). Admitted.
