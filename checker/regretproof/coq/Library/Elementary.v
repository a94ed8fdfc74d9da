(** Functions of one or two numbers, in normal form. Each simplification holds for all arguments. *)

From Coq Require Import Lra Lia Qround.
From Regretproof.Library Require Export Quotients.

Lemma Q2R_inject_Z z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R. cbn. field. Qed.

Lemma Qle_bool_reflects c d : reflect (Q2R c <= Q2R d) (Qle_bool c d).
Proof. apply iff_reflect. rewrite Qle_bool_iff. split; [apply Rle_Qle | apply Qle_Rle]. Qed.

Lemma positive_or_not c : if Qle_bool c 0 then Q2R c <= 0 else 0 < Q2R c.
Proof. destruct (Qle_bool_reflects c 0) as [H|H]; rewrite RMicromega.Q2R_0 in H; lra. Qed.

(** The largest power, or number of factors, that is worked out. *)
Definition max_power : Z := 64.

Definition whole_constant (p : poly) : option Z := match constant p with Some (z # 1) => Some z | _ => None end.

Lemma eval_whole_constant w p k v i : whole_constant p = Some k -> eval w p v i = IZR k.
Proof.
  unfold whole_constant. destruct (constant p) as [[z []]|] eqn:Hconstant; intros [= <-].
  rewrite (eval_constant w _ _ v i Hconstant). apply Q2R_inject_Z.
Qed.

Lemma eval_single w c m v i : eval w [(c, m)] v i = Q2R c * eval_monomial w m v i.
Proof. apply Rplus_0_r. Qed.

(** * Exponentials and logarithms *)

(** The constant of which the monomial is the logarithm. *)
Definition under_ln (m : monomial) : option Q := match m with [Atom Ln a _] => constant a | _ => None end.

Lemma eval_under_ln w m c v i : under_ln m = Some c -> eval_monomial w m v i = ln (Q2R c).
Proof.
  destruct m as [|[[] a b] []]; try discriminate. intros Hconstant.
  rewrite <- (eval_constant w a c v i Hconstant). apply Rmult_1_r.
Qed.

Definition exp_of_term (t : Q * monomial) : poly :=
  let plain := applied_to (Exp (fst t)) (of_monomial (snd t)) in
  match under_ln (snd t), fst t with
  | Some c, k # 1 => if Qle_bool c 0 || (max_power <? Z.abs k)%Z then plain else number (c ^ k)
  | _, _ => plain
  end.

Lemma eval_exp_of_term w power m v i : eval w (exp_of_term (power, m)) v i = exp (Q2R power * eval_monomial w m v i).
Proof.
  pose proof (eval_applied_to w (Exp power) (of_monomial m) v i) as Hplain.
  cbn [apply_head] in Hplain. rewrite eval_of_monomial in Hplain. unfold exp_of_term. cbn [fst snd].
  destruct (under_ln m) as [c|] eqn:Hln; [|assumption]. destruct power as [k []]; try assumption.
  pose proof (positive_or_not c) as Hsign. destruct (Qle_bool c 0); [assumption|].
  destruct (_ <? _)%Z; [assumption|]. cbn [orb].
  fold (inject_Z k). rewrite eval_number, (eval_under_ln w m c v i Hln), Q2R_inject_Z, RMicromega.Q2RpowerRZ.
  - now apply powerRZ_Rpower.
  - left. intros Hzero % Qeq_eqR. rewrite RMicromega.Q2R_0 in Hzero. lra.
Qed.

Definition exp_of : poly -> poly := by_cases (fun p => product (map exp_of_term p)).

Lemma eval_exp_of w p v i : eval w (exp_of p) v i = exp (eval w p v i).
Proof.
  apply eval_by_cases. intros a _. induction a as [|[c m] a IH]; cbn [map].
  - rewrite eval_product. symmetry. apply exp_0.
  - now rewrite eval_product_cons, eval_exp_of_term, IH, eval_cons, exp_plus.
Qed.

(** Small primes are taken out, so that ln(8) is 3 ln(2). *)
Fixpoint ln_of_whole (fuel : nat) (k : Z) : poly :=
  match fuel, find (fun prime => k mod prime =? 0)%Z [2; 3; 5; 7; 11; 13]%Z with
  | S fuel, Some prime => add (applied_to Ln (number (inject_Z prime))) (ln_of_whole fuel (k / prime))
  | _, _ => if (k =? 1)%Z then zero else applied_to Ln (number (inject_Z k))
  end.

Lemma eval_ln_of_whole w fuel k v i : (0 < k)%Z -> eval w (ln_of_whole fuel k) v i = ln (IZR k).
Proof.
  assert (Hatom : forall z, eval w (applied_to Ln (number (inject_Z z))) v i = ln (IZR z)).
  { intros z. rewrite eval_applied_to. cbn [apply_head]. now rewrite eval_number, Q2R_inject_Z. }
  assert (Hleft : forall z, eval w (if (z =? 1)%Z then zero else applied_to Ln (number (inject_Z z))) v i = ln (IZR z)).
  { intros z. destruct (Z.eqb_spec z 1) as [->|_]; [now rewrite ln_1 | apply Hatom]. }
  revert k. induction fuel as [|fuel IH]; intros k Hk; cbn [ln_of_whole]; [apply Hleft|].
  destruct (find _ _) as [prime|] eqn:Hfound; [|apply Hleft].
  apply find_some in Hfound as [Hin Hdivides % Z.eqb_eq].
  assert (Hprime : (0 < prime)%Z) by (clear - Hin; cbn in Hin; lia).
  apply Z.div_exact in Hdivides; [|lia]. assert (0 < k / prime)%Z by (clear Hin; nia).
  rewrite eval_add, Hatom, IH, <- ln_mult, <- mult_IZR, <- Hdivides; auto using IZR_lt.
Qed.

Definition ln_of_rational (c : Q) : poly :=
  let of_whole k := ln_of_whole (Z.to_nat (Z.log2 k)) k in sub (of_whole (Qnum c)) (of_whole (Zpos (Qden c))).

Lemma eval_ln_of_rational w c v i : 0 < Q2R c -> eval w (ln_of_rational c) v i = ln (Q2R c).
Proof.
  rewrite <- RMicromega.Q2R_0. intros Hc % Rlt_Qlt. assert (0 < Qnum c)%Z by (unfold Qlt in Hc; cbn in Hc; lia).
  assert (0 < IZR (Zpos (Qden c))) by now apply IZR_lt.
  unfold ln_of_rational, Q2R. rewrite eval_sub, !eval_ln_of_whole, ln_mult, ln_Rinv by
    auto using IZR_lt, Rinv_0_lt_compat, Pos2Z.is_pos.
  reflexivity.
Qed.

(** The logarithm of a product of exponentials. *)
Fixpoint exponent_of (m : monomial) : option poly :=
  match m with
  | [] => Some zero
  | Atom (Exp power) a _ :: rest => option_map (add (scale power a)) (exponent_of rest)
  | _ => None
  end.

Lemma eval_exponent_of w m p v i : exponent_of m = Some p -> eval_monomial w m v i = exp (eval w p v i).
Proof.
  revert p. induction m as [|[h a b] m IH]; intros p; cbn [exponent_of].
  - intros [= <-]. symmetry. apply exp_0.
  - destruct h; try discriminate. destruct (exponent_of m) as [rest|]; intros [= <-].
    now rewrite eval_add, eval_scale, exp_plus, <- (IH rest).
Qed.

Lemma ln_not_positive x : x <= 0 -> ln x = 0.
Proof. intros Hx. unfold ln. destruct (Rlt_dec 0 x); [exfalso; lra | reflexivity]. Qed.

Definition ln_of : poly -> poly := by_cases (fun p =>
  match p with
  | [] => zero
  | [(c, m)] =>
      match exponent_of m with
      | Some exponent => if Qle_bool c 0 then zero else add (ln_of_rational c) exponent
      | None => applied_to Ln p
      end
  | _ => applied_to Ln p
  end).

Lemma eval_ln_of w p v i : eval w (ln_of p) v i = ln (eval w p v i).
Proof.
  apply eval_by_cases. intros a _. pose proof (eval_applied_to w Ln a v i) as Hplain.
  destruct a as [|[c m] []]; [symmetry; apply ln_not_positive, Rle_refl | | assumption].
  destruct (exponent_of m) as [exponent|] eqn:Hm; [|assumption].
  rewrite eval_single, (eval_exponent_of w m _ v i Hm).
  pose proof (exp_pos (eval w exponent v i)). pose proof (positive_or_not c). destruct (Qle_bool c 0).
  - rewrite ln_not_positive by nra. apply eval_zero.
  - now rewrite eval_add, eval_ln_of_rational, ln_mult, ln_exp.
Qed.

(** * Roots and whole numbers *)

Definition sqrt_of : poly -> poly := by_cases (fun p =>
  match constant p with
  | Some c =>
      let root := Z.sqrt (Qnum c) # Pos.sqrt (Qden c) in
      if Qeq_bool (root * root) c then number root else applied_to Sqrt p
  | None => applied_to Sqrt p
  end).

Lemma eval_sqrt_of w p v i : eval w (sqrt_of p) v i = sqrt (eval w p v i).
Proof.
  apply eval_by_cases. intros a _. destruct (constant a) as [c|] eqn:Hconstant; [|apply eval_applied_to].
  cbv zeta. destruct (Qeq_bool _ c) eqn:Hsquare; [|apply eval_applied_to].
  rewrite eval_number, (eval_constant w a c v i Hconstant), <- (RMicromega.Qeq_true _ _ Hsquare), Q2R_mult.
  symmetry. apply sqrt_square. rewrite <- RMicromega.Q2R_0. apply Qle_Rle.
  unfold Qle. cbn. rewrite Z.mul_1_r. apply Z.sqrt_nonneg.
Qed.

Lemma eval_partition w test p v i :
  eval w p v i = eval w (filter test p) v i + eval w (filter (fun t => negb (test t)) p) v i.
Proof.
  induction p as [|[c m] p IH]; cbn [filter]; [symmetry; apply Rplus_0_r|].
  destruct (test (c, m)); cbn [negb]; rewrite !eval_cons, IH; ring.
Qed.

Definition floor_of : poly -> poly := by_cases (fun p =>
  let rest := filter (fun t => negb (is_whole [t])) p in
  add (filter (fun t => is_whole [t]) p)
      match constant rest with Some c => number (inject_Z (Qfloor c)) | None => applied_to Floor rest end).

Lemma floor_rational c : floor (Q2R c) = IZR (Qfloor c).
Proof.
  apply floor_unique. rewrite <- plus_IZR, <- !Q2R_inject_Z. split.
  - apply Qle_Rle, Qfloor_le.
  - apply Qlt_Rlt, Qlt_floor.
Qed.

Lemma eval_floor_of w p v i : eval w (floor_of p) v i = floor (eval w p v i).
Proof.
  apply eval_by_cases. intros a _. cbv zeta.
  rewrite eval_add, (eval_partition w (fun t => is_whole [t]) a), floor_plus_whole.
  - f_equal. destruct (constant _) as [c|] eqn:Hconstant; [|apply eval_applied_to].
    now rewrite eval_number, (eval_constant w _ c v i Hconstant), floor_rational, Q2R_inject_Z.
  - induction a as [|[c m] a [z IH]]; cbn [filter]; [now exists 0%Z|].
    destruct (is_whole [(c, m)]) eqn:Hwhole; [|now exists z].
    destruct (is_whole_sound w _ v i Hwhole) as [k Hk]. exists (k + z)%Z.
    now rewrite eval_cons, IH, <- eval_single, Hk, plus_IZR.
Qed.

Lemma on_naturals_whole f k : on_naturals f (IZR k) = if (0 <=? k)%Z then f (Z.to_nat k) else 0.
Proof.
  unfold on_naturals. replace (Int_part (IZR k)) with k by (symmetry; apply eq_IZR, floor_whole; now exists k).
  rewrite INR_IZR_INZ. destruct (Z.leb_spec 0 k).
  - apply if_true. now rewrite Z2Nat.id.
  - apply if_false. intros Hk % eq_IZR. lia.
Qed.

Definition Q_of_nat (k : nat) : Q := inject_Z (Z.of_nat k).

Lemma Q2R_of_nat k : Q2R (Q_of_nat k) = INR k.
Proof. rewrite INR_IZR_INZ. apply Q2R_inject_Z. Qed.

Fixpoint harmonic_number (k : nat) : poly :=
  match k with O => zero | S j => add (harmonic_number j) (number (/ Q_of_nat k)) end.

Definition harmonic_of : poly -> poly := by_cases (fun p =>
  match whole_constant p with
  | Some k => if (k <=? max_power)%Z then harmonic_number (Z.to_nat k) else applied_to Harmonic p
  | None => applied_to Harmonic p
  end).

Lemma eval_harmonic_of w p v i : eval w (harmonic_of p) v i = harmonic (eval w p v i).
Proof.
  apply eval_by_cases. intros a _. destruct (whole_constant a) as [k|] eqn:Hk; [|apply eval_applied_to].
  destruct (k <=? _)%Z; [|apply eval_applied_to].
  unfold harmonic. rewrite (eval_whole_constant w a k v i Hk), on_naturals_whole. destruct (Z.leb_spec 0 k).
  - induction (Z.to_nat k) as [|j IH]; [apply eval_zero|]. cbn [harmonic_number sum].
    now rewrite eval_add, IH, eval_number, Q2R_inverse, Q2R_of_nat.
  - replace (Z.to_nat k) with O by lia. apply eval_zero.
Qed.

Fixpoint choose_of (p : poly) (k : nat) : poly :=
  match k with O => one | S j => scale (/ Q_of_nat k) (mul (choose_of p j) (sub p (number (Q_of_nat j)))) end.

Definition binomial_of : poly -> poly -> poly := by_cases2 (fun p q =>
  match whole_constant q with
  | Some k => if (0 <=? k)%Z && (k <=? max_power)%Z then choose_of p (Z.to_nat k) else of_atom (Atom Binomial p q)
  | None => of_atom (Atom Binomial p q)
  end).

Lemma eval_binomial_of w p q v i : eval w (binomial_of p q) v i = binomial (eval w p v i) (eval w q v i).
Proof.
  apply eval_by_cases2. intros a b _. pose proof (eval_of_atom w (Atom Binomial a b) v i) as Hplain.
  destruct (whole_constant b) as [k|] eqn:Hk; [|assumption].
  destruct (_ && _) eqn:Hsmall; [|assumption]. apply andb_prop in Hsmall as [Hnatural _].
  unfold binomial. rewrite (eval_whole_constant w b k v i Hk), on_naturals_whole, Hnatural.
  induction (Z.to_nat k) as [|j IH]; [apply eval_one|]. cbn [choose_of choose].
  rewrite eval_scale, eval_mul, eval_sub, eval_number, IH, Q2R_inverse, !Q2R_of_nat. apply Rmult_comm.
Qed.

(** * Comparisons *)

Definition larger : poly -> poly -> poly := by_cases2 (fun p q =>
  match constant (sub p q) with
  | Some lead => if Qle_bool lead 0 then q else p
  | None => of_atom match compare_polys p q with Gt => Atom Max q p | _ => Atom Max p q end
  end).

Lemma eval_larger w p q v i : eval w (larger p q) v i = Rmax (eval w p v i) (eval w q v i).
Proof.
  apply eval_by_cases2. intros a b _. destruct (constant _) as [lead|] eqn:Hlead.
  - apply (eval_constant w _ _ v i) in Hlead. rewrite eval_sub in Hlead.
    pose proof (positive_or_not lead). destruct (Qle_bool lead 0); [rewrite Rmax_right | rewrite Rmax_left]; lra.
  - rewrite eval_of_atom. destruct (compare_polys a b); [reflexivity | reflexivity | apply Rmax_comm].
Qed.

Definition is_entry (x : atom) : bool := match x with Atom At _ _ => true | _ => false end.

(** Booleans leave a test that has nothing else. They also leave one that may be summed, if they are plain inputs. *)
Definition test_by_cases (plain : poly -> poly) (p : poly) : poly :=
  let (booleans, others) := partition is_boolean_atom (atoms p) in
  let splits := match others with [] => true | _ => if existsb is_entry booleans then false else indexed p end in
  if splits then by_cases plain p else plain p.

Lemma eval_test_by_cases w plain p v i (P : R -> Prop) :
  (forall a, eval w (plain a) v i = indicator (P (eval w a v i))) ->
  eval w (test_by_cases plain p) v i = indicator (P (eval w p v i)).
Proof.
  intros Hplain. unfold test_by_cases. destruct (partition _ _) as [booleans others]. cbv zeta.
  destruct (match others with [] => true | _ => _ end); [|apply Hplain].
  apply (eval_by_cases w plain p v i (fun x => indicator (P x))). auto.
Qed.

Definition is_zero : poly -> poly := test_by_cases (fun p =>
  match constant p with
  | Some c => if Qeq_bool c 0 then one else zero
  | None => applied_to IsZero (scale (/ signed_content p) p)
  end).

Lemma eval_is_zero w p v i : eval w (is_zero p) v i = indicator (eval w p v i = 0).
Proof.
  apply (eval_test_by_cases w _ p v i (fun x => x = 0)). intros a. destruct (constant a) as [c|] eqn:Hconstant.
  - rewrite (eval_constant w a c v i Hconstant), <- RMicromega.Q2R_0. destruct (Qeq_bool c 0) eqn:Hzero.
    + rewrite indicator_true by now apply RMicromega.Qeq_true. apply eval_one.
    + rewrite indicator_false by now apply RMicromega.Qeq_false. apply eval_zero.
  - rewrite eval_applied_to. apply indicator_ext. rewrite eval_scale, Q2R_inverse.
    pose proof (Rinv_neq_0_compat _ (signed_content_nonzero a)). split; nra.
Qed.

Definition is_nonnegative : poly -> poly := test_by_cases (fun p =>
  match constant p with
  | Some c => if Qle_bool 0 c then one else zero
  | None => applied_to IsNonnegative (scale (/ content p) p)
  end).

Lemma eval_is_nonnegative w p v i : eval w (is_nonnegative p) v i = indicator (0 <= eval w p v i).
Proof.
  apply (eval_test_by_cases w _ p v i (Rle 0)). intros a. destruct (constant a) as [c|] eqn:Hconstant.
  - rewrite (eval_constant w a c v i Hconstant), <- RMicromega.Q2R_0. destruct (Qle_bool_reflects 0 c).
    + now rewrite indicator_true, eval_one.
    + now rewrite indicator_false, eval_zero.
  - rewrite eval_applied_to. apply indicator_ext. rewrite eval_scale, Q2R_inverse.
    pose proof (Rinv_0_lt_compat _ (content_positive a)). split; nra.
Qed.

#[export] Hint Rewrite eval_exp_of eval_ln_of eval_sqrt_of eval_floor_of eval_harmonic_of eval_binomial_of eval_larger
  eval_is_zero eval_is_nonnegative : eval.

(** * Functions that are right only for a positive first argument *)

Definition ln_of_positive : poly -> poly := by_cases (fun p =>
  match p with [_] => add (ln_of (number (content p))) (ln_of (scale (/ content p) p)) | _ => ln_of p end).

Lemma eval_ln_of_positive w p v i : 0 < eval w p v i -> eval w (ln_of_positive p) v i = ln (eval w p v i).
Proof.
  intros Hpositive. apply eval_by_cases. intros a Ha. rewrite <- Ha in Hpositive. pose proof (content_positive a).
  destruct a as [|t []]; [apply eval_ln_of | | apply eval_ln_of].
  rewrite eval_add, !eval_ln_of, eval_number, eval_scale, Q2R_inverse, <- ln_mult.
  - f_equal. field. lra.
  - assumption.
  - auto using Rmult_lt_0_compat, Rinv_0_lt_compat.
Qed.

(** The exponent's constant term, counted in halves, if that is a small whole number. Otherwise 0. *)
Definition halves_in (exponent : poly) : Z :=
  match whole_constant (scale 2 (filter (fun t => match snd t with [] => true | _ => false end) exponent)) with
  | Some halves => if (Z.abs halves <=? 2 * max_power)%Z then halves else 0
  | None => 0
  end.

Definition power_in_halves (base : poly) (halves : Z) : poly :=
  let k := Z.div2 halves in
  let whole_power := raised (if (0 <=? k)%Z then base else inverse base) (Z.abs_nat k) in
  if Z.odd halves then mul whole_power (sqrt_of base) else whole_power.

Lemma eval_power_in_halves w base halves v i :
  0 < eval w base v i -> eval w (power_in_halves base halves) v i = Rpower (eval w base v i) (IZR halves / 2).
Proof.
  intros Hbase. unfold power_in_halves. rewrite (Z.div2_odd halves) at 6. generalize (Z.div2 halves). intros k.
  assert (Hwhole : eval w (raised (if (0 <=? k)%Z then base else inverse base) (Z.abs_nat k)) v i
    = Rpower (eval w base v i) (IZR k)).
  { rewrite eval_raised, <- powerRZ_Rpower by assumption. destruct k; [reflexivity | reflexivity |].
    cbn [Z.leb Z.compare]. rewrite eval_inverse. apply pow_inv. }
  rewrite plus_IZR, mult_IZR. destruct (Z.odd halves); cbn [Z.b2z].
  - rewrite eval_mul, Hwhole, eval_sqrt_of, <- Rpower_sqrt, <- Rpower_plus by assumption. f_equal. field.
  - rewrite Hwhole. f_equal. field.
Qed.

Definition power_of_positive : poly -> poly -> poly := by_cases2 (fun base exponent =>
  let halves := halves_in exponent in
  mul (power_in_halves base halves) (exp_of (mul (sub exponent (number (halves # 2))) (ln_of_positive base)))).

Lemma eval_power_of_positive w p q v i :
  0 < eval w p v i -> eval w (power_of_positive p q) v i = Rpower (eval w p v i) (eval w q v i).
Proof.
  intros Hpositive. apply eval_by_cases2. intros a b Ha. rewrite <- Ha in Hpositive. cbv zeta.
  rewrite eval_mul, eval_power_in_halves, eval_exp_of, eval_mul, eval_sub, eval_number, eval_ln_of_positive by easy.
  unfold Rpower, Q2R. rewrite <- exp_plus. f_equal. cbn [Qnum Qden]. field.
Qed.
