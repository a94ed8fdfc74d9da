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

Definition number_has_sign (s : sign) (c : Q) : bool :=
  match s, Qnum c with
  | (Nonnegative | Positive | Nonzero), Zpos _ | (Nonnegative | Zero), Z0 | Nonzero, Zneg _ => true
  | _, _ => false
  end.

(** [always] or [never] for a constant, and otherwise scaled to a standard multiple. *)
Definition relation (s : sign) (p : poly) : formula :=
  match constant p with
  | Some c => Junction (number_has_sign s c) []
  | None => Relation s (scale (match s with Zero | Nonzero => leading_sign p | _ => 1 end / content p) p)
  end.

Fixpoint negation (f : formula) : formula :=
  match f with
  | Relation Nonnegative p => Relation Positive (neg p)
  | Relation Positive p => Relation Nonnegative (neg p)
  | Relation Zero p => Relation Nonzero p
  | Relation Nonzero p => Relation Zero p
  | Junction c parts => Junction (negb c) (map negation parts)
  end.

Definition sign_rank (s : sign) : nat := match s with Nonnegative => 0 | Positive => 1 | Zero => 2 | Nonzero => 3 end.

(** Relations often share large atoms, so a look at their outline comes first. *)
Fixpoint compare_formulas (f g : formula) : comparison :=
  match f, g with
  | Relation s p, Relation t q =>
      (sign_rank s ?= sign_rank t)%nat on_a_tie compare_polys_with compare_heads p q on_a_tie compare_polys p q
  | Relation _ _, Junction _ _ => Lt
  | Junction _ _, Relation _ _ => Gt
  | Junction c fs, Junction d gs => Bool.compare c d on_a_tie compare_lists compare_formulas fs gs
  end.

Definition same_formula (f g : formula) : bool := is_tie (compare_formulas f g).

Definition without_repeats : list formula -> list formula :=
  fold_right (fun f rest => f :: filter (fun g => negb (same_formula f g)) rest) [].

Definition parts_of (conjunctive : bool) (f : formula) : list formula :=
  match f with Junction c parts => if eqb c conjunctive then parts else [f] | _ => [f] end.

Definition join (conjunctive : bool) (fs : list formula) : formula :=
  let decisive := Junction (negb conjunctive) [] in
  if existsb (same_formula decisive) fs then decisive else
  match without_repeats (flat_map (parts_of conjunctive) fs) with
  | [f] => f
  | parts => Junction conjunctive parts
  end.

Definition every : list formula -> formula := join true.
Definition some : list formula -> formula := join false.
Definition both (f g : formula) := every [f; g].
Definition either (f g : formula) := some [f; g].
Definition implies (f g : formula) := either (negation f) g.
Definition at_most (p q : poly) := relation Nonnegative (sub q p).
Definition less (p q : poly) := relation Positive (sub q p).
Definition equal (p q : poly) := relation Zero (sub p q).
Definition unequal (p q : poly) := relation Nonzero (sub p q).

Definition has_relation (test : sign -> poly -> bool) : formula -> bool :=
  fix has_relation f := match f with Relation s p => test s p | Junction _ parts => existsb has_relation parts end.

Definition mentions (test : atom -> bool) : formula -> bool := has_relation (fun _ => has_atom test).

Definition replace_relations (change : sign -> poly -> formula) : formula -> formula :=
  fix replace f := match f with Relation s p => change s p | Junction c parts => join c (map replace parts) end.

(** The formula about the index where the term is largest. *)
Definition instance (f : formula) (key : poly) : formula :=
  replace_relations (fun s p => if indexed p then relation s (at_largest p key) else Relation s p) f.

Fixpoint indicator_of (f : formula) : poly :=
  match f with
  | Relation Nonnegative p => is_nonnegative p
  | Relation Positive p => sub one (is_nonnegative (neg p))
  | Relation Zero p => is_zero p
  | Relation Nonzero p => sub one (is_zero p)
  | Junction true parts => product (map indicator_of parts)
  | Junction false parts => sub one (product (map (fun part => sub one (indicator_of part)) parts))
  end.

(** Some index meets the formula just when the index that meets it best does. *)
Definition for_some (f : formula) : formula := if mentions atom_indexed f then instance f (indicator_of f) else f.
Definition for_all (f : formula) := negation (for_some (negation f)).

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
