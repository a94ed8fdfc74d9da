(** The normal form of statements: comparisons with zero, joined by "and" and "or". *)

From Coq Require Import Classical Lra RMicromega.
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

(** * What they mean *)

Lemma formula_induction (P : formula -> Prop) :
  (forall s p, P (Relation s p)) -> (forall c parts, Forall P parts -> P (Junction c parts)) -> forall f, P f.
Proof.
  intros on_relation on_junction. fix induct 1. intros [s p|c parts]; [apply on_relation|apply on_junction].
  induction parts; constructor; [apply induct|assumption].
Qed.

Lemma holds_junction w (c : bool) parts v i : holds w (Junction c parts) v i <->
  if c then Forall (fun f => holds w f v i) parts else Exists (fun f => holds w f v i) parts.
Proof.
  destruct c; induction parts as [|f parts IH].
  - split; constructor.
  - now rewrite Forall_cons_iff, <- IH.
  - now rewrite Exists_nil.
  - now rewrite Exists_cons, <- IH.
Qed.

Lemma compare_formulas_eq f : forall g, compare_formulas f g = Eq <-> f = g.
Proof.
  induction f as [s p|c fs IH] using formula_induction; intros [t q|d gs]; try easy; cbn [compare_formulas].
  - rewrite !both_tie, compare_polys_eq. split.
    + intros (signs & _ & <-). now destruct s, t.
    + intros [= <- <-]. auto using Nat.compare_refl, same_outline.
  - rewrite both_tie, compare_lists_eq by exact (proj1 (Forall_forall _ _) IH).
    destruct c, d; cbn; intuition congruence.
Qed.

Lemma same_formula_eq f g : same_formula f g = true <-> f = g.
Proof. unfold same_formula. rewrite is_tie_eq. apply compare_formulas_eq. Qed.

Lemma holds_parts_alike w c (change : formula -> formula) parts v i v' i' :
  Forall (fun f => holds w (change f) v i <-> holds w f v' i') parts ->
  holds w (Junction c (map change parts)) v i <-> holds w (Junction c parts) v' i'.
Proof. destruct c; induction 1; cbn in *; tauto. Qed.

Lemma holds_ext w test f v i v' i' : (forall x, test x = false -> eval_atom w x v i = eval_atom w x v' i') ->
  mentions test f = false -> holds w f v i <-> holds w f v' i'.
Proof.
  intros same. induction f as [s p|c fs IH] using formula_induction; intros none.
  - cbn. rewrite (eval_ext w p v i v' i'); [reflexivity|eauto using has_no_atom].
  - rewrite <- (map_id fs) at 1. apply holds_parts_alike.
    induction IH; constructor; apply orb_false_elim in none as []; auto.
Qed.

Lemma number_has_sign_iff s c : number_has_sign s c = true <-> has_sign s (Q2R c).
Proof.
  assert (sign : match Qnum c with Z0 => Q2R c = 0 | Zpos _ => 0 < Q2R c | Zneg _ => Q2R c < 0 end).
  { rewrite <- Q2R_0. destruct c as [[] d]; [apply Qeq_eqR|apply Qlt_Rlt..]; reflexivity. }
  unfold number_has_sign. destruct s, (Qnum c); cbn; split; intros; (easy || lra).
Qed.

Lemma holds_constant w s p c v i :
  constant p = Some c -> holds w (Junction (number_has_sign s c) []) v i <-> has_sign s (eval w p v i).
Proof.
  intros value. rewrite (eval_constant w p c v i value), <- number_has_sign_iff. now destruct (number_has_sign s c).
Qed.

Lemma holds_relation w s p v i : holds w (relation s p) v i <-> has_sign s (eval w p v i).
Proof.
  unfold relation. destruct (constant p) as [c|] eqn:value; [now apply holds_constant|].
  cbn [holds]. unfold Qdiv. rewrite eval_scale, Q2R_mult, Q2R_inv by discriminate.
  pose proof (Rinv_0_lt_compat _ (content_positive p)) as positive.
  revert positive. generalize (/ Q2R (content p)) (eval w p v i). intros k x positive.
  assert (same_sign : x < 0 /\ k * x < 0 \/ x = 0 /\ k * x = 0 \/ 0 < x /\ 0 < k * x).
  { destruct (Rtotal_order x 0) as [?|[?|?]]; [left|right; left|right; right]; split; nra. }
  destruct s, (leading_sign_cases p) as [sign|sign]; rewrite ?sign; cbn [has_sign]; lra.
Qed.

Lemma holds_negation w f v i : holds w (negation f) v i <-> ~ holds w f v i.
Proof.
  induction f as [s p|c fs IH] using formula_induction.
  - destruct s; cbn [negation holds has_sign]; rewrite ?eval_neg; lra.
  - destruct c; induction IH as [|f fs]; cbn in *; tauto.
Qed.

Lemma in_without_repeats f fs : In f (without_repeats fs) <-> In f fs.
Proof.
  induction fs as [|g fs IH]; [reflexivity|]. cbn. fold without_repeats.
  rewrite filter_In, IH, negb_true_iff, <- not_true_iff_false, same_formula_eq. tauto.
Qed.

Lemma holds_join w c fs v i : holds w (join c fs) v i <-> holds w (Junction c fs) v i.
Proof.
  unfold join. destruct (existsb _ fs) eqn:decided.
  { apply existsb_exists in decided as (f & member & <-%same_formula_eq). rewrite (holds_junction w c).
    destruct c; rewrite ?Forall_forall, ?Exists_exists; split; [easy|intros all; exact (all _ member)|eauto|easy]. }
  clear decided. transitivity (holds w (Junction c (without_repeats (flat_map (parts_of c) fs))) v i).
  { destruct (without_repeats _) as [|f [|]], c; cbn; tauto. }
  transitivity (holds w (Junction c (flat_map (parts_of c) fs)) v i).
  { rewrite !holds_junction.
    destruct c; rewrite ?Forall_forall, ?Exists_exists; now setoid_rewrite in_without_repeats. }
  induction fs as [|f fs IH]; [reflexivity|].
  assert (parts : holds w (Junction c (parts_of c f)) v i <-> holds w f v i) by (destruct f as [|[]], c; cbn; tauto).
  rewrite !holds_junction in *. cbn [flat_map].
  destruct c; rewrite ?Forall_app, ?Exists_app, ?Forall_cons_iff, ?Exists_cons; now rewrite parts, IH.
Qed.

Lemma holds_replace_relations w change f v i v' i' :
  (forall s p, holds w (change s p) v i <-> has_sign s (eval w p v' i')) ->
  holds w (replace_relations change f) v i <-> holds w f v' i'.
Proof.
  intros alike. induction f as [s p|c fs IH] using formula_induction; [apply alike|].
  cbn [replace_relations]. rewrite holds_join. now apply holds_parts_alike.
Qed.

Lemma holds_every w fs v i : holds w (every fs) v i <-> Forall (fun f => holds w f v i) fs.
Proof. unfold every. now rewrite holds_join, holds_junction. Qed.

Lemma holds_some w fs v i : holds w (some fs) v i <-> Exists (fun f => holds w f v i) fs.
Proof. unfold some. now rewrite holds_join, holds_junction. Qed.

Lemma holds_both w f g v i : holds w (both f g) v i <-> holds w f v i /\ holds w g v i.
Proof. unfold both, every. rewrite holds_join. cbn. tauto. Qed.

Lemma holds_either w f g v i : holds w (either f g) v i <-> holds w f v i \/ holds w g v i.
Proof. unfold either, some. rewrite holds_join. cbn. tauto. Qed.

Lemma holds_implies w f g v i : holds w (implies f g) v i <-> (holds w f v i -> holds w g v i).
Proof. unfold implies. rewrite holds_either, holds_negation. tauto. Qed.

Lemma holds_at_most w p q v i : holds w (at_most p q) v i <-> eval w p v i <= eval w q v i.
Proof. unfold at_most. rewrite holds_relation, eval_sub. cbn. lra. Qed.

Lemma holds_less w p q v i : holds w (less p q) v i <-> eval w p v i < eval w q v i.
Proof. unfold less. rewrite holds_relation, eval_sub. cbn. lra. Qed.

Lemma holds_equal w p q v i : holds w (equal p q) v i <-> eval w p v i = eval w q v i.
Proof. unfold equal. rewrite holds_relation, eval_sub. cbn. lra. Qed.

Lemma holds_unequal w p q v i : holds w (unequal p q) v i <-> eval w p v i <> eval w q v i.
Proof. unfold unequal. rewrite holds_relation, eval_sub. cbn. lra. Qed.

Lemma holds_instance w f key v i :
  holds w (instance f key) v i <-> holds w f v (argmax (size w) (eval w key v)).
Proof.
  apply holds_replace_relations. intros s p. destruct (indexed p) eqn:varies.
  - now rewrite holds_relation, eval_at_largest.
  - now rewrite (not_indexed w p v _ i varies).
Qed.

Lemma indicator_of_opposite (P Q : Prop) : (P <-> ~ Q) -> indicator P = 1 - indicator Q.
Proof. unfold indicator, if_then_else. destruct (decide P), (decide Q); (tauto || lra). Qed.

Lemma eval_indicator_of w f v i : eval w (indicator_of f) v i = indicator (holds w f v i).
Proof.
  induction f as [s p|c fs IH] using formula_induction.
  - destruct s; cbn [indicator_of holds has_sign]; autorewrite with eval; try reflexivity.
    all: symmetry; apply indicator_of_opposite; lra.
  - destruct c; cbn [indicator_of]; rewrite ?eval_sub, ?eval_one, eval_product.
    + induction IH as [|f fs first _ rest]; [now rewrite indicator_true|]. cbn [map fold_right]. rewrite first, rest.
      unfold indicator, if_then_else. do 3 destruct (decide _); cbn in *; (tauto || lra).
    + induction IH as [|f fs first _ rest]; [rewrite indicator_false by easy; cbn; lra|].
      cbn [map fold_right]. rewrite eval_sub, eval_one, first. revert rest.
      unfold indicator, if_then_else. do 3 destruct (decide _); cbn [holds fold_right] in *; (tauto || lra).
Qed.

Lemma holds_for_some w f v i : holds w (for_some f) v i <-> any (size w) (holds w f v).
Proof.
  unfold for_some. destruct (mentions atom_indexed f) eqn:varies.
  - rewrite holds_instance. split; [eexists; eauto using argmax_lt, size_positive|]. intros (j & inside & meets).
    apply NNPP. intros fails. pose proof (argmax_largest _ (eval w (indicator_of f) v) j inside) as largest.
    rewrite !eval_indicator_of, (indicator_true _ meets), (indicator_false _ fails) in largest. lra.
  - assert (same : forall j, holds w f v i <-> holds w f v j) by eauto using holds_ext, atom_not_indexed.
    split; [exists O; split; [apply size_positive|]|intros (j & _ & meets); apply (same j), meets]. now apply same.
Qed.

Lemma holds_for_all w f v i : holds w (for_all f) v i <-> all (size w) (holds w f v).
Proof.
  unfold for_all. rewrite holds_negation, holds_for_some. unfold any, all. setoid_rewrite holds_negation.
  split; [intros none j inside; apply NNPP; eauto|]. intros meets (j & inside & fails). auto.
Qed.
