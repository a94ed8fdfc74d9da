(** The ledger: the facts about functions that a derivation may cite at any terms. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Import Inequalities.
From Regretproof.Library Require Export Enclosure.

Inductive rule :=
| By_product (a b : poly)
| By_square (a : poly)
| By_quotient (a b : poly)
| By_root (a : poly)
| By_maximum (a b : poly)
| By_rounding (a : poly)
| By_gap (a : poly)
| By_largest (g : poly)
| By_lift (g : poly)
| By_single (g : poly)
| By_cauchy_schwarz (g h : poly)
| By_nearest (e q : poly)
| By_first_count (k f : poly)
| By_exp_tangent (a : poly)
| By_exp_order (a b : poly)
| By_exp_convex (a b s : poly)
| By_exp_ln (a : poly)
| By_ln_order (a b : poly)
| By_ln_product (a b : poly)
| By_ln_tangent (a b : poly)
| By_harmonic_step (a b : poly)
| By_harmonic_log (a : poly)
| By_enclosure (c : poly) (bits : positive) (low high : Q).

Definition all_positive (values : list poly) : formula := every (map (relation Positive) values).

Definition natural (a : poly) : formula := both (relation Nonnegative a) (equal a (floor_of a)).

Definition same_order (a b fa fb : poly) : formula :=
  every [implies (less a b) (less fa fb); implies (equal a b) (equal fa fb); implies (less b a) (less fb fa)].

(** Each is built by the same calls as the entry of its name in the kernel's ledger. *)
Definition stated (r : rule) : formula :=
  match r with
  | By_product a b =>
      let ab := mul a b in
      let keeps s := implies (both (relation s a) (relation s b)) (relation s ab) in
      both (every [keeps Nonnegative; keeps Positive]) (implies (relation Zero a) (relation Zero ab))
  | By_square a => relation Nonnegative (raised a 2)
  | By_quotient a b => implies (relation Nonzero b) (equal (mul (over a b) b) a)
  | By_root a =>
      let root := sqrt_of a in
      both (relation Nonnegative root) (implies (relation Nonnegative a) (equal (raised root 2) a))
  | By_maximum a b =>
      let top := larger a b in
      every [implies (at_most b a) (equal top a); implies (at_most a b) (equal top b)]
  | By_rounding a => let k := floor_of a in both (at_most k a) (less a (add k one))
  | By_gap a => let k := floor_of a in either (at_most k zero) (at_most one k)
  | By_largest g => at_most g (at_largest g g)
  | By_lift g =>
      implies (relation Nonnegative (at_largest g (neg g))) (both (relation Nonnegative g) (at_most g (summed g)))
  | By_single g => implies (at_most size_term one) (equal (summed g) g)
  | By_cauchy_schwarz g h => at_most (raised (summed (mul g h)) 2) (mul (summed (mul g g)) (summed (mul h h)))
  | By_nearest e q =>
      let y := projected e in
      implies (for_all (equal (projected q) q)) (at_most (summed (mul (sub e y) (sub q y))) zero)
  | By_first_count k f =>
      if indexed k || negb (is_boolean f) then always
      else implies (natural k) (equal (summed (mul f (early k f))) (neg (larger (neg k) (neg (summed f)))))
  | By_exp_tangent a =>
      let ea := exp_of a in
      let tangent := add a one in
      both (both (all_positive [ea]) (at_most tangent ea)) (either (relation Zero a) (less tangent ea))
  | By_exp_order a b => same_order a b (exp_of a) (exp_of b)
  | By_exp_convex a b s =>
      let mix x y := add (mul s x) (mul (sub one s) y) in
      implies (both (relation Nonnegative s) (at_most s one)) (at_most (exp_of (mix a b)) (mix (exp_of a) (exp_of b)))
  | By_exp_ln a => implies (all_positive [a]) (equal (exp_of (ln_of a)) a)
  | By_ln_order a b => implies (all_positive [a; b]) (same_order a b (ln_of a) (ln_of b))
  | By_ln_product a b => implies (all_positive [a; b]) (equal (ln_of (mul a b)) (add (ln_of a) (ln_of b)))
  | By_ln_tangent a b =>
      let slack := sub (sub a b) (mul b (sub (ln_of a) (ln_of b))) in
      implies (all_positive [a; b]) (both (relation Nonnegative slack) (either (equal a b) (all_positive [slack])))
  | By_harmonic_step a b =>
      let ha := harmonic_of a in
      let hb := harmonic_of b in
      let rise := mul a (sub ha hb) in
      let step := implies (equal a (add b one)) (equal rise one) in
      implies (both (natural a) (natural b)) (both (both (at_most (sub a b) rise) step) (same_order a b ha hb))
  | By_harmonic_log a =>
      let ha := harmonic_of a in
      implies (natural a) (both (at_most (ln_of (add a one)) ha) (at_most ha (add (ln_of a) one)))
  | By_enclosure c bits low high => enclosure c bits low high
  end.

(** * Every entry is true *)

Lemma natural_is_nat w a v i : holds w (natural a) v i -> exists k, eval w a v i = INR k.
Proof.
  intros [sign%holds_relation same%holds_equal]%holds_both. simpl in sign. rewrite eval_floor_of in same.
  rewrite same in sign. exists (Z.to_nat (Int_part (eval w a v i))).
  now rewrite INR_IZR_INZ, Z2Nat.id by now apply le_IZR.
Qed.

(** Takes the goal and the premises apart, down to claims about the values of the entry's arguments. *)
Local Ltac read_formulas :=
  cbn [stated];
  repeat match goal with
  | H : holds _ (both _ _) _ _ |- _ => apply holds_both in H as [? ?]
  | H : holds _ (all_positive _) _ _ |- _ => apply holds_every in H; cbn [map] in H
  | H : Forall _ (_ :: _) |- _ => apply Forall_cons_iff in H as [? ?]
  | H : holds _ (relation _ _) _ _ |- _ => apply holds_relation in H; cbn [has_sign] in H
  | H : holds _ (at_most _ _) _ _ |- _ => apply holds_at_most in H
  | H : holds _ (less _ _) _ _ |- _ => apply holds_less in H
  | H : holds _ (equal _ _) _ _ |- _ => apply holds_equal in H
  | |- holds _ (both _ _) _ _ => apply holds_both; split
  | |- holds _ (either _ _) _ _ => apply holds_either
  | |- holds _ (implies _ _) _ _ => apply holds_implies; intro
  | |- holds _ (every _) _ _ => apply holds_every
  | |- holds _ (all_positive _) _ _ => apply holds_every; cbn [map]
  | |- holds _ (same_order _ _ _ _) _ _ => apply holds_every
  | |- Forall _ _ => constructor
  | |- holds _ (relation _ _) _ _ => apply holds_relation; cbn [has_sign]
  | |- holds _ (at_most _ _) _ _ => apply holds_at_most
  | |- holds _ (less _ _) _ _ => apply holds_less
  | |- holds _ (equal _ _) _ _ => apply holds_equal
  end;
  autorewrite with eval.

Lemma lift_holds w g v i : (i < size w)%nat -> holds w (stated (By_lift g)) v i.
Proof.
  intros inside. apply holds_implies. intros least%holds_relation. rewrite eval_at_largest in least. simpl in least.
  assert (all (size w) (fun j => 0 <= eval w g v j)) as signs.
  { intros j j_inside. pose proof (argmax_largest _ (eval w (neg g) v) j j_inside) as order.
    rewrite !eval_neg in order. lra. }
  read_formulas; [now apply signs|now apply entry_le_sum].
Qed.

Lemma nearest_holds w e q v i : holds w (stated (By_nearest e q)) v i.
Proof.
  apply holds_implies. rewrite holds_for_all. intros members. read_formulas.
  generalize (projection_angle _ _ (eval w e v) (eval w q v) (projects w)). apply Rle_trans, Req_le, sum_ext.
  intros j inside. pose proof (members j inside) as member%holds_equal.
  now rewrite eval_mul, !eval_sub, <- member, !eval_projected.
Qed.

Lemma first_count_holds w k f v i : holds w (stated (By_first_count k f)) v i.
Proof.
  cbn [stated]. destruct (indexed k) eqn:scalar; [exact I|]. destruct (is_boolean f) eqn:bits; [|exact I].
  apply holds_implies. intros [count counted]%natural_is_nat. read_formulas.
  rewrite Ropp_Rmax, !Ropp_involutive, counted, <- first_count.
  - apply sum_ext. intros j _. unfold early.
    now rewrite eval_mul, eval_of_atom, eval_atom_eq, <- counted, (not_indexed w k v i j scalar).
  - intros j. now apply is_boolean_sound.
  - eexists. apply INR_IZR_INZ.
  - apply pos_INR.
Qed.

Lemma harmonic_step_holds w a b v i : holds w (stated (By_harmonic_step a b)) v i.
Proof.
  apply holds_implies. intros [[j value_a]%natural_is_nat [k value_b]%natural_is_nat]%holds_both.
  read_formulas; rewrite ?eval_add, ?eval_one, value_a, value_b in *.
  - apply harmonic_rise.
  - replace (INR j) with (INR k + 1). apply harmonic_step.
  - now apply harmonic_increasing, INR_lt.
  - congruence.
  - now apply harmonic_increasing, INR_lt.
Qed.

Theorem stated_holds w r v i : (i < size w)%nat -> holds w (stated r) v i.
Proof.
  intros inside. destruct r.
  - read_formulas; auto using Rmult_le_pos, Rmult_lt_0_compat, Rmult_eq_0_compat_r.
  - read_formulas. apply pow2_ge_0.
  - read_formulas. now field.
  - read_formulas; [apply sqrt_pos|now apply pow2_sqrt].
  - read_formulas; [now apply Rmax_left|now apply Rmax_right].
  - read_formulas; apply floor_bounds.
  - read_formulas. rewrite !holds_at_most, eval_floor_of, eval_zero, eval_one.
    destruct (Z.le_gt_cases (Int_part (eval w a v i)) 0); [left|right]; apply IZR_le; lia.
  - read_formulas. now apply argmax_largest.
  - now apply lift_holds.
  - apply holds_implies. unfold size_term. rewrite holds_at_most, eval_of_atom, eval_one. intros small%(INR_le _ 1).
    read_formulas. replace (size w) with 1%nat by lia. replace i with O by lia. apply Rplus_0_l.
  - read_formulas. rewrite !(sum_ext _ (eval w (mul _ _) v) _ (fun j _ => eval_mul w _ _ v j)).
    apply cauchy_schwarz.
  - apply nearest_holds.
  - apply first_count_holds.
  - read_formulas; [apply exp_pos|rewrite Rplus_comm; apply exp_ineq1_le|].
    rewrite holds_relation, holds_less, eval_add, eval_one, eval_exp_of, Rplus_comm.
    destruct (Req_dec (eval w a v i) 0); auto using exp_ineq1.
  - read_formulas; auto using exp_increasing, f_equal.
  - read_formulas. rewrite eval_one in *. now apply exp_convex.
  - read_formulas. now apply exp_ln.
  - read_formulas; auto using ln_increasing, f_equal.
  - read_formulas. now apply ln_mult.
  - read_formulas; [now apply Rge_le, Rge_minus, Rle_ge, ln_below_tangent|].
    destruct (Req_dec (eval w a v i) (eval w b v i)); [left|right]; read_formulas; [assumption|].
    now apply Rlt_Rminus, ln_strictly_below_tangent.
  - apply harmonic_step_holds.
  - apply holds_implies. intros [k counted]%natural_is_nat.
    read_formulas; rewrite counted; [apply harmonic_above_ln|apply harmonic_below_ln].
  - apply enclosure_holds.
Qed.
