(** Certificates that formulas contradict each other: case splits, with a sum of known relations at each end. *)

From Coq Require Import Classical Lra.
From Regretproof.Library Require Export Cases.

(** Each formula here is one [relation]. *)
Inductive combination := Nothing | Plus (multiplier : Q) (known : formula) (rest : combination).

Inductive refutation :=
| Combination (parts : combination)
| Split (on : formula) (if_true if_false : refutation)
| Apart (nonzero : poly) (above below : refutation)
| Bit (boolean : poly) (if_one if_zero : refutation).

Definition standard (f : formula) : formula := replace_relations relation f.
Definition is_evident (c : situation) (f : formula) : bool := same_formula (simplified c (standard f)) always.

(** The multiples to add up, and whether one is above 0. An equation keeps the sign that it was written with. *)
Fixpoint multiples (c : situation) (parts : combination) : option (list poly * bool) :=
  match parts with
  | Nothing => Some ([], false)
  | Plus k (Relation s p) rest =>
      match is_evident c (Relation s p), multiples c rest, s, number_has_sign Positive k with
      | true, Some (ps, strict), Zero, _ | true, Some (ps, strict), Nonnegative, true => Some (scale k p :: ps, strict)
      | true, Some (ps, _), Positive, true => Some (scale k p :: ps, true)
      | _, _, _, _ => None
      end
  | Plus _ _ _ => None
  end.

Definition is_refuted_by (c : situation) (parts : combination) : bool :=
  match multiples c parts with
  | Some (ps, strict) => same_formula (by_bits c (if strict then Positive else Nonnegative) (total ps)) never
  | None => false
  end.

Fixpoint closes (passes : nat) (r : refutation) (case : option situation) : bool :=
  match case with
  | None => true
  | Some c =>
      let closes_if f r := closes passes r (supposing passes [f] c) in
      match r with
      | Combination parts => is_refuted_by c parts
      | Split on if_true if_false =>
          let f := standard on in closes_if f if_true && closes_if (negation f) if_false
      | Apart p above below =>
          is_evident c (Relation Nonzero p)
          && closes_if (relation Positive p) above && closes_if (relation Positive (neg p)) below
      | Bit [] _ if_zero => closes passes if_zero case
      | Bit [(_, [])] if_one _ => closes passes if_one case
      | Bit [(_, [x])] if_one if_zero =>
          is_boolean_atom x
          && closes passes if_one (deciding passes x true c) && closes passes if_zero (deciding passes x false c)
      | Bit _ _ _ => false
      end
  end.

Fixpoint formula_size (f : formula) : nat :=
  match f with Relation _ _ => 1 | Junction _ parts => S (list_sum (map formula_size parts)) end.

(** Each pass of propagation but the last uses up a relation or a conjunction. A split brings one more relation. *)
Definition refutes (r : refutation) (fs : list formula) : bool :=
  let passes := S (formula_size (Junction true fs)) in
  closes passes r (supposing passes fs (Situation Leaf [] [])).

Lemma holds_standard w f v i : holds w (standard f) v i <-> holds w f v i.
Proof. apply holds_replace_relations. intros. apply holds_relation. Qed.

Lemma is_evident_sound w c f v i : describes w v i c -> is_evident c f = true -> holds w f v i.
Proof.
  intros right evident%same_formula_eq. apply holds_standard, (holds_simplified w v i c _ right). now rewrite evident.
Qed.

Lemma multiples_sound w c parts v i : describes w v i c -> forall ps strict,
  multiples c parts = Some (ps, strict) -> has_sign (if strict then Positive else Nonnegative) (eval w (total ps) v i).
Proof.
  intros right. induction parts as [|k [s p|] rest IH]; intros ps strict; [|cbn [multiples]|discriminate].
  { intros [= <- <-]. rewrite eval_total. apply Rle_refl. }
  destruct (is_evident c _) eqn:known; [apply (is_evident_sound w _ _ v i right) in known|discriminate].
  destruct (multiples c rest) as [[qs was_strict]|]; [specialize (IH _ _ eq_refl)|discriminate].
  destruct s; [| |..|discriminate].
  1,2: destruct (number_has_sign Positive k) eqn:positive; [apply number_has_sign_iff in positive|discriminate].
  all: intros [= <- <-]; rewrite eval_total in *; cbn [fold_right]; rewrite eval_scale.
  all: destruct was_strict; cbn [holds has_sign] in *; nra.
Qed.

Lemma closes_sound w passes r v i : forall case, closes passes r case = true -> ~ is_the_case w v i case.
Proof.
  assert (suppose : forall f c, holds w f v i -> describes w v i c -> is_the_case w v i (supposing passes [f] c)).
  { intros. apply supposing_sound; auto. }
  induction r as [parts|on yes IH1 no IH2|p above IH1 below IH2|p yes IH1 no IH2];
    intros [c|] closed right; try exact right; cbn [closes] in closed.
  - unfold is_refuted_by in closed. destruct (multiples c parts) as [[ps strict]|] eqn:found; [|discriminate].
    now rewrite (by_bits_never w v i c _ _ right (multiples_sound w c parts v i right _ _ found)) in closed.
  - apply andb_prop in closed as [first%IH1 second%IH2].
    apply second, suppose, right. apply holds_negation. auto.
  - apply andb_prop in closed as [[nonzero first%IH1]%andb_prop second%IH2].
    apply (is_evident_sound w _ _ v i right) in nonzero. destruct (Rdichotomy _ _ nonzero).
    + apply second, suppose, right. rewrite holds_relation, eval_neg. cbn. lra.
    + apply first, suppose, right. now apply holds_relation.
  - destruct p as [|[k [|x [|]]] [|]]; try discriminate; [exact (IH2 _ closed right)|exact (IH1 _ closed right)|].
    apply andb_prop in closed as [[boolean first%IH1]%andb_prop second%IH2].
    destruct (boolean_atom_bit w x v i boolean); [apply second|apply first]; now apply deciding_sound.
Qed.

Theorem refutes_sound w r fs v i : refutes r fs = true -> ~ Forall (fun f => holds w f v i) fs.
Proof.
  intros closed all. apply (closes_sound w _ r v i _ closed), supposing_sound; [exact all|].
  repeat split; constructor.
Qed.
