(** Taylor's theorem for real functions, with Lagrange's remainder. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Vocabulary.

Definition lies_between (a b x : R) : Prop := a <= x <= b \/ b <= x <= a.

Definition divided_power (x : R) (k : nat) : R := x ^ k / INR (fact k).

Lemma divided_power_0 x : divided_power x 0 = 1.
Proof. unfold divided_power. cbn. lra. Qed.

Lemma divided_power_S x k : divided_power x (S k) = divided_power x k * x / INR (S k).
Proof.
  unfold divided_power. rewrite fact_simpl, mult_INR. cbn [pow]. field.
  split; [apply INR_fact_neq_0 | now apply not_0_INR].
Qed.

(** It lets a rule of differentiation be applied first, and its result be tidied afterwards. *)
Lemma same_slope f x slope other : derivable_pt_lim f x other -> other = slope -> derivable_pt_lim f x slope.
Proof. now intros ? <-. Qed.

Lemma slope_of_divided_power x k t :
  derivable_pt_lim (fun t => divided_power (x - t) (S k)) t (- divided_power (x - t) k).
Proof.
  eapply same_slope.
  - apply (derivable_pt_lim_mult (fun t => (x - t) ^ S k)); [| apply derivable_pt_lim_const].
    apply (derivable_pt_lim_comp (fun t => x - t) (fun y => y ^ S k)); [| apply derivable_pt_lim_pow].
    apply derivable_pt_lim_minus; [apply derivable_pt_lim_const | apply derivable_pt_lim_id].
  - unfold divided_power. rewrite fact_simpl, mult_INR. cbn [pred]. field.
    split; [apply INR_fact_neq_0 | now apply not_0_INR].
Qed.

Lemma rolle_between f slope a b : a <> b -> f a = f b ->
  (forall t, lies_between a b t -> derivable_pt_lim f t (slope t)) ->
  exists t, lies_between a b t /\ t <> b /\ slope t = 0.
Proof.
  unfold lies_between. intros apart level smooth.
  destruct (Rlt_dec a b); [destruct (MVT_cor2 f slope a b) as (t & rise & inside)
    | destruct (MVT_cor2 f slope b a) as (t & rise & inside)]; auto; try lra.
  all: exists t; repeat split; [lra | lra | nra].
Qed.

Section Series.
(** [f k] is the derivative of order k. *)
Context (f : nat -> R -> R) (x : R).

Definition taylor_sum (n : nat) (a : R) : R := sum n (fun k => f k a * divided_power (x - a) k).

Lemma taylor_sum_in_place n : taylor_sum (S n) x = f 0 x.
Proof.
  unfold taylor_sum in *. induction n as [| n IH]; cbn [sum] in *.
  - rewrite divided_power_0. ring.
  - rewrite IH, divided_power_S. lra.
Qed.

(** As the anchor moves, all but the last term cancel. *)
Lemma slope_of_taylor_sum n t : (forall k, (k <= n)%nat -> derivable_pt_lim (f k) t (f (S k) t)) ->
  derivable_pt_lim (taylor_sum (S n)) t (f (S n) t * divided_power (x - t) n).
Proof.
  induction n as [| n IH]; intros smooth.
  - rewrite divided_power_0, Rmult_1_r. apply derivable_pt_lim_ext with (f 0); [| now apply smooth].
    intros a. unfold taylor_sum. cbn [sum]. rewrite divided_power_0. ring.
  - eapply same_slope.
    + apply (derivable_pt_lim_plus (taylor_sum (S n))); [auto |].
      apply derivable_pt_lim_mult; [now apply smooth | apply slope_of_divided_power].
    + cbn beta. ring.
Qed.

Theorem lagrange n a : (forall k t, (k <= n)%nat -> lies_between a x t -> derivable_pt_lim (f k) t (f (S k) t)) ->
  exists t, lies_between a x t /\ f 0 x = taylor_sum (S n) a + f (S n) t * divided_power (x - a) (S n).
Proof.
  intros smooth.
  assert (vanishes : divided_power (x - x) (S n) = 0) by (rewrite divided_power_S; lra).
  assert (nonzero : forall t k, t <> x -> divided_power (x - t) k <> 0).
  { intros. apply Rmult_integral_contrapositive_currified; [apply pow_nonzero; lra |].
    apply Rinv_neq_0_compat, INR_fact_neq_0. }
  destruct (Req_dec a x) as [-> | apart].
  { exists x. rewrite taylor_sum_in_place, vanishes. unfold lies_between. lra. }
  set (rest := (f 0 x - taylor_sum (S n) a) / divided_power (x - a) (S n)).
  assert (fits : f 0 x = taylor_sum (S n) a + rest * divided_power (x - a) (S n)) by (unfold rest; field; auto).
  destruct (rolle_between (fun t => taylor_sum (S n) t + rest * divided_power (x - t) (S n))
    (fun t => (f (S n) t - rest) * divided_power (x - t) n) a x apart) as (t & inside & short & flat).
  - rewrite taylor_sum_in_place, vanishes. lra.
  - intros t inside. eapply same_slope.
    + apply derivable_pt_lim_plus; [apply slope_of_taylor_sum; auto |].
      apply derivable_pt_lim_scal, slope_of_divided_power.
    + ring.
  - exists t. apply Rmult_integral in flat as [flat | flat]; [| now apply nonzero in flat].
    now replace (f (S n) t) with rest by lra.
Qed.

End Series.
