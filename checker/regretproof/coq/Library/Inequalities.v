(** The facts about real numbers behind the ledger. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Vectors.

Lemma cauchy_schwarz n g h :
  sum n (fun i => g i * h i) ^ 2 <= sum n (fun i => g i * g i) * sum n (fun i => h i * h i).
Proof.
  assert (forall a b m, 2 * a * b * sum m (fun i => g i * h i) <=
    b * b * sum m (fun i => g i * g i) + a * a * sum m (fun i => h i * h i)) as cross.
  { intros a b m. induction m as [|m IH]; cbn [sum]; [|pose proof (pow2_ge_0 (b * g m - a * h m))]; lra. }
  induction n as [|n IH]; cbn [sum]; [|specialize (cross (g n) (h n) n)]; lra.
Qed.

(** * Exponentials and logarithms *)

Lemma exp_above_tangent a x : exp a * (1 + (x - a)) <= exp x.
Proof.
  replace (exp x) with (exp a * exp (x - a)) by (rewrite <- exp_plus; f_equal; ring).
  apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|apply exp_ineq1_le].
Qed.

Lemma exp_convex a b s : 0 <= s <= 1 -> exp (s * a + (1 - s) * b) <= s * exp a + (1 - s) * exp b.
Proof.
  intros share. pose proof (exp_above_tangent (s * a + (1 - s) * b)) as tangent.
  pose proof (Rmult_le_compat_l s _ _ ltac:(lra) (tangent a)).
  pose proof (Rmult_le_compat_l (1 - s) _ _ ltac:(lra) (tangent b)). lra.
Qed.

Lemma ln_strictly_below_tangent a b : 0 < a -> 0 < b -> a <> b -> b * (ln a - ln b) < a - b.
Proof.
  intros above_a above_b apart.
  assert (b * exp (ln a - ln b) = a) as ratio.
  { rewrite <- (exp_ln b above_b) at 1. now rewrite <- exp_plus, Rplus_minus, exp_ln. }
  assert (ln a - ln b <> 0) as nonzero by (contradict apart; apply ln_inv; lra).
  pose proof (Rmult_lt_compat_l b _ _ above_b (exp_ineq1 _ nonzero)). lra.
Qed.

Lemma ln_below_tangent a b : 0 < a -> 0 < b -> b * (ln a - ln b) <= a - b.
Proof. intros. destruct (Req_dec a b) as [->|apart]; [lra|now apply Rlt_le, ln_strictly_below_tangent]. Qed.

(** * Harmonic numbers *)

Lemma harmonic_sum k : harmonic (INR k) = sum k (fun j => / INR (S j)).
Proof. unfold harmonic, on_naturals. rewrite Int_part_INR, Nat2Z.id. now apply if_true. Qed.

Lemma harmonic_step k : (INR k + 1) * (harmonic (INR k + 1) - harmonic (INR k)) = 1.
Proof. rewrite <- S_INR, !harmonic_sum. cbn [sum]. field. now apply not_0_INR. Qed.

Lemma harmonic_increasing j k : (j < k)%nat -> harmonic (INR j) < harmonic (INR k).
Proof.
  assert (forall m, harmonic (INR m) < harmonic (INR (S m))) as rises.
  { intros m. rewrite S_INR. pose proof (harmonic_step m). pose proof (pos_INR m). nra. }
  induction 1; eauto using Rlt_trans.
Qed.

Lemma harmonic_between j k : (j <= k)%nat ->
  INR j * (harmonic (INR k) - harmonic (INR j)) <= INR k - INR j <= INR k * (harmonic (INR k) - harmonic (INR j)).
Proof.
  induction 1 as [|k before IH]; [lra|].
  pose proof (harmonic_step k) as step. pose proof (harmonic_increasing k (S k) (le_n _)) as rises. rewrite S_INR in *.
  split.
  - apply le_INR in before. pose proof (Rmult_le_compat_r _ _ _ (Rlt_le _ _ (Rlt_Rminus _ _ rises)) before). lra.
  - destruct (Nat.eq_dec j k) as [->|earlier]; [|pose proof (harmonic_increasing j k ltac:(lia))]; lra.
Qed.

Lemma harmonic_rise a b : INR a - INR b <= INR a * (harmonic (INR a) - harmonic (INR b)).
Proof. destruct (Nat.le_ge_cases a b) as [order|order]; apply harmonic_between in order; lra. Qed.

Lemma harmonic_above_ln k : ln (INR k + 1) <= harmonic (INR k).
Proof.
  induction k as [|k IH].
  - rewrite harmonic_sum. simpl. rewrite Rplus_0_l, ln_1. lra.
  - rewrite S_INR. pose proof (pos_INR k). pose proof (harmonic_step k).
    pose proof (ln_below_tangent (INR k + 1 + 1) (INR k + 1) ltac:(lra) ltac:(lra)).
    pose proof (Rmult_le_compat_l (INR k + 1) _ _ ltac:(lra) IH). apply (Rmult_le_reg_l (INR k + 1)); lra.
Qed.

Lemma harmonic_below_ln k : harmonic (INR k) <= ln (INR k) + 1.
Proof.
  induction k as [|[|k] IH].
  - rewrite harmonic_sum. unfold ln. destruct (Rlt_dec _ _); simpl in *; [exfalso|]; lra.
  - rewrite harmonic_sum. simpl. rewrite ln_1. lra.
  - rewrite (S_INR (S k)). pose proof (lt_0_INR (S k) ltac:(lia)). pose proof (harmonic_step (S k)).
    set (x := INR (S k)) in *. pose proof (ln_below_tangent x (x + 1) ltac:(lra) ltac:(lra)).
    pose proof (Rmult_le_compat_l (x + 1) _ _ ltac:(lra) IH). apply (Rmult_le_reg_l (x + 1)); lra.
Qed.

(** * Counting *)

Lemma whole_gap x y : whole x -> whole y -> x < y -> x + 1 <= y.
Proof. intros [a ->] [b ->] below%lt_IZR. rewrite <- plus_IZR. apply IZR_le. lia. Qed.

Lemma first_count n k f : (forall i, bit (f i)) -> whole k -> 0 <= k ->
  sum n (fun i => f i * indicator (sum i (fun j => indicator (f j <> 0)) < k)) = Rmin k (sum n f).
Proof.
  intros bits counted sign. induction n as [|n IH]; simpl; [now rewrite Rmin_right|].
  rewrite IH, (sum_ext n (fun j => indicator _) f).
  - assert (whole (sum n f)) as so_far by (apply sum_whole; intros i _; destruct (bits i); eexists; eassumption).
    pose proof (whole_gap _ _ so_far counted). unfold indicator, if_then_else, Rmin.
    destruct (bits n) as [-> | ->], (decide _), (Rle_dec k (sum n f)), (Rle_dec k _); lra.
  - intros j _. destruct (bits j) as [-> | ->]; [apply indicator_false|apply indicator_true]; lra.
Qed.
