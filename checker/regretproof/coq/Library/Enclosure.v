(** Bounds on terms that have no variable. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Formulas.
From Regretproof.Library Require Import Intervals Lagrange Tables.

Local Notation "'try' x := a 'in' b" := (match a with Some x => b | None => None end) (at level 200, x name).

Section Operations.
Local Open Scope Z_scope.

(** Horner's rule for the first n terms of exp's series, where [rest] multiplies the next term.
    Each term is [gain] bits smaller than the one before, and needs that many fewer. *)
Fixpoint exp_series (bits gain : Z) (X : interval) (n : nat) (rest : interval) : interval :=
  match n with
  | O => rest
  | S k =>
      let needed := bits - gain * Z.of_nat k in
      let later := divided needed (interval_product needed rest X) (Pos.of_succ_nat k) in
      exp_series bits gain X k (interval_sum needed (exactly 1 0) later)
  end.

(** The argument is halved until the series is short, and the result is squared as often. *)
Definition exponential (bits : Z) (X : interval) : option interval :=
  let halvings := Z.max 0 (magnitude X + Z.sqrt bits / 2 + 1) in
  let gain := halvings - magnitude X in
  let bits := bits + halvings + 8 in
  let small := Interval (lower X) (upper X) (exponent X - halvings) in
  if (halvings <=? 256) && is_below bits small (exactly 1 0) then
    let series := exp_series bits gain small (Z.to_nat (bits / gain + 1)) (Interval 0 3 0) in
    Some (Nat.iter (Z.to_nat halvings) (fun Y => interval_product bits Y Y) series)
  else None.

(** Newton's step from any guess y: with u = x exp(-y), ln x is between y + 1 - 1 / u and y + u - 1. *)
Definition refined_logarithm (bits : Z) (X guess : interval) : option interval :=
  let Y := exactly (lower guess) (exponent guess) in
  try E := exponential bits (negated Y) in
  let U := interval_product bits E X in
  try V := reciprocal bits U in
  let error := spanning (interval_sum bits (exactly 1 0) (negated V)) (interval_sum bits U (exactly (-1) 0)) in
  Some (interval_sum bits error Y).

(** Each step doubles the bits that are right. The first guess is the magnitude times ln 2. *)
Fixpoint logarithm (steps : nat) (bits : Z) (X : interval) : option interval :=
  try guess := match steps with
    | O => Some (exactly (magnitude X * 0xB17217F7D1CF79AB) (-64))
    | S fewer => logarithm fewer (bits / 2) X
    end in
  if 0 <? lower X then refined_logarithm (bits + Z.log2 (Z.abs (magnitude X)) + 8) X guess else None.

Definition times_rational (bits : Z) (c : Q) (X : interval) : interval :=
  divided bits (interval_product bits (exactly (Qnum c) 0) X) (Qden c).

Definition enclose_monomial (bits : Z) (enclose : atom -> option interval) : monomial -> option interval :=
  fold_right (fun x rest => try X := enclose x in try Y := rest in Some (interval_product bits Y X))
    (Some (exactly 1 0)).

Definition enclose_with (bits : Z) (enclose : atom -> option interval) : poly -> option interval :=
  fold_right (fun t rest => try X := enclose_monomial bits enclose (snd t) in try Y := rest in
    Some (interval_sum bits (times_rational bits (fst t) X) Y)) (Some (exactly 0 0)).

Fixpoint enclose_atom (bits : Z) (x : atom) : option interval :=
  let 'Atom h a b := x in
  try A := enclose_with bits (tabulated (enclose_atom bits) None a) a in
  try B := enclose_with bits (tabulated (enclose_atom bits) None b) b in
  match h with
  | Exp power => exponential bits (times_rational bits power A)
  | Ln => logarithm (Z.to_nat (Z.log2 bits)) bits A
  | Sqrt => Some (square_root bits A)
  | Over => try V := reciprocal bits B in Some (interval_product bits A V)
  | _ => None
  end.

(** Arb can be far more exact than its precision, as for exp(x) - 1 at a tiny x. So a failure doubles the bits. *)
Fixpoint confirms (tries : nat) (bits : Z) (c : poly) (low high : Q) : bool :=
  match tries, enclose_with bits (tabulated (enclose_atom bits) None c) c with
  | S fewer, Some X =>
      let rational q := times_rational bits q (exactly 1 0) in
      if is_below bits (rational low) X && is_below bits X (rational high) then true
      else if bits <? 1024 then confirms fewer (2 * bits) c low high else false
  | _, _ => false
  end.

End Operations.

(** [low <= c <= high] if interval arithmetic a little finer than [bits] confirms it, and otherwise [always]. *)
Definition enclosure (c : poly) (bits : positive) (low high : Q) : formula :=
  if confirms 6 (Z.min (Zpos bits) 4096 + 32) c low high
  then both (at_most (number low) c) (at_most c (number high)) else always.

(** * Soundness *)

Create HintDb intervals discriminated.
#[local] Hint Resolve contains_whole contains_negated contains_sum contains_product contains_divided contains_root
  : intervals.
#[local] Opaque interval_sum interval_product divided square_root.

Definition exp_sum (n : nat) (x rest : R) : R := sum n (divided_power x) + rest * divided_power x n.

Lemma contains_exp_series bits gain X x n : contains X x ->
  forall Rest rest, contains Rest rest -> contains (exp_series bits gain X n Rest) (exp_sum n x rest).
Proof.
  intros in_X. induction n as [| n IH]; intros Rest rest in_Rest; cbn [exp_series].
  - unfold exp_sum. cbn [sum]. now rewrite divided_power_0, Rplus_0_l, Rmult_1_r.
  - replace (exp_sum (S n) x rest) with (exp_sum n x (1 + rest * x / IZR (Zpos (Pos.of_succ_nat n)))).
    + auto with intervals.
    + unfold exp_sum. rewrite divided_power_S, INR_IZR_INZ. cbn [sum Z.of_nat]. lra.
Qed.

Lemma exp_remainder n x : x <= 1 -> exists rest, 0 <= rest <= 3 /\ exp x = exp_sum n x rest.
Proof.
  assert (bounded : forall t, t <= 1 -> 0 <= exp t <= 3).
  { intros t small. pose proof exp_le_3. pose proof (exp_pos t). destruct small as [?%exp_increasing | ->]; lra. }
  intros small. unfold exp_sum. destruct n as [| n].
  - exists (exp x). rewrite divided_power_0. cbn. split; [auto | ring].
  - destruct (lagrange (fun _ => exp) x n 0) as (t & inside & ->); [intros; apply derivable_pt_lim_exp |].
    exists (exp t). split; [apply bounded; unfold lies_between in inside; lra |].
    unfold taylor_sum. rewrite sum_scale, exp_0, Rminus_0_r. ring.
Qed.

Lemma contains_squares bits Y x n : contains Y (exp x) ->
  contains (Nat.iter n (fun Y => interval_product bits Y Y) Y) (exp (2 ^ n * x)).
Proof.
  intros in_Y. induction n as [| n IH]; cbn; [now rewrite Rmult_1_l |].
  rewrite Rmult_assoc, double, exp_plus. now apply contains_product.
Qed.

Lemma contains_exponential bits X Y x : contains X x -> exponential bits X = Some Y -> contains Y (exp x).
Proof.
  intros (m & -> & bounds). unfold exponential. set (halvings := Z.max 0 _). set (Small := Interval (lower X) _ _).
  set (small := m * two_to (exponent X - halvings)). assert (in_Small : contains Small small) by now exists m.
  destruct (_ && _) eqn:tests; [intros [= <-] | easy]. apply andb_prop in tests as [_ below].
  replace (m * _) with (2 ^ Z.to_nat halvings * small).
  - apply contains_squares. edestruct exp_remainder as (rest & ? & ->); [| apply contains_exp_series; [easy |]].
    + exact (is_below_sound _ _ _ _ _ in_Small (contains_whole 1) below).
    + exists rest. cbn. lra.
  - rewrite <- (Z.sub_add halvings (exponent X)), two_to_add, pow_powerRZ, Z2Nat.id by lia.
    unfold small, two_to. ring.
Qed.

Lemma ln_between u : 0 < u -> 1 + - / u <= ln u <= u + -1.
Proof.
  intros positive. pose proof (exp_ineq1_le (ln u)) as above. pose proof (exp_ineq1_le (- ln u)) as below.
  rewrite exp_Ropp in below. rewrite exp_ln in above, below by easy. lra.
Qed.

Lemma contains_refined bits X guess Y x :
  contains X x -> 0 < x -> refined_logarithm bits X guess = Some Y -> contains Y (ln x).
Proof.
  intros in_X positive. unfold refined_logarithm. set (y := IZR (lower guess) * two_to (exponent guess)).
  assert (in_Y : contains (exactly (lower guess) (exponent guess)) y) by (eexists; split; [reflexivity | cbn; lra]).
  destruct (exponential _ _) as [E |] eqn:in_E; [| easy].
  apply contains_exponential with (x := - y) in in_E; [| auto with intervals].
  destruct (reciprocal _ _) as [V |] eqn:in_V; [intros [= <-] | easy].
  apply contains_reciprocal with (x := exp (- y) * x) in in_V; [| auto with intervals].
  pose proof (exp_pos (- y)).
  replace (ln x) with (ln (exp (- y) * x) + y) by (rewrite ln_mult, ln_exp by easy; ring).
  apply contains_sum; [| easy]. eapply contains_spanning; [| | apply ln_between; nra]; auto with intervals.
Qed.

Lemma contains_logarithm steps bits X Y x : contains X x -> logarithm steps bits X = Some Y -> contains Y (ln x).
Proof.
  intros in_X. destruct steps; cbn [logarithm]; [| destruct (logarithm _ _ _); [| easy]].
  all: destruct (Z.ltb_spec 0 (lower X)); [apply contains_refined; eauto using lower_positive | easy].
Qed.

Lemma contains_times_rational bits c X x : contains X x -> contains (times_rational bits c X) (Q2R c * x).
Proof.
  intros in_X. replace (Q2R c * x) with (IZR (Qnum c) * x / IZR (Zpos (Qden c))) by (unfold Q2R; lra).
  unfold times_rational. auto with intervals.
Qed.

(** [None] says nothing. *)
Definition encloses (result : option interval) (x : R) : Prop := forall X, result = Some X -> contains X x.

Lemma encloses_monomial bits enclose value m : (forall x, In x m -> encloses (enclose x) (value x)) ->
  encloses (enclose_monomial bits enclose m) (product_with value m).
Proof.
  induction m as [| x m IH]; intros factors; [intros ? [= <-]; apply contains_whole |].
  specialize (IH (fun y later => factors y (or_intror later))). specialize (factors x (or_introl eq_refl)).
  simpl. destruct (enclose x), (enclose_monomial _ _ m); intros ? [= <-].
  rewrite Rmult_comm. auto with intervals.
Qed.

Lemma encloses_term bits enclose value p : (forall x, In x (atoms p) -> encloses (enclose x) (value x)) ->
  encloses (enclose_with bits (tabulated enclose None p) p) (total_with value p).
Proof.
  intros sound. assert (factors : forall x, In x (atoms p) -> encloses (tabulated enclose None p x) (value x)).
  { intros x inside. rewrite tabulated_eq; auto. }
  clear sound. revert factors. generalize (tabulated enclose None p) as table. intros table.
  induction p as [| [c m] p IH]; intros factors; [intros ? [= <-]; apply contains_whole |].
  specialize (IH (fun y later => factors y (in_or_app _ _ _ (or_intror later)))).
  pose proof (encloses_monomial bits table value m (fun y here => factors y (in_or_app _ _ _ (or_introl here)))).
  simpl. destruct (enclose_monomial _ _ m), (enclose_with _ _ p); intros ? [= <-].
  auto using contains_sum, contains_times_rational.
Qed.

Lemma encloses_atom bits w v i x : encloses (enclose_atom bits x) (eval_atom w x v i).
Proof.
  induction x as [h a b in_A in_B] using atom_induction. apply (encloses_term bits) in in_A, in_B.
  cbn [enclose_atom eval_atom]. intros Y.
  destruct (enclose_with _ _ a) as [A |]; [specialize (in_A A eq_refl) | easy].
  destruct (enclose_with _ _ b) as [B |]; [specialize (in_B B eq_refl) | easy].
  destruct h; try discriminate; cbn [apply_head].
  - now apply contains_exponential, contains_times_rational.
  - destruct (reciprocal bits B) eqn:inverted; intros [= <-]. apply contains_product; eauto using contains_reciprocal.
  - now apply contains_logarithm.
  - intros [= <-]. now apply contains_root.
Qed.

Lemma confirms_sound w c low high v i tries :
  forall bits, confirms tries bits c low high = true -> Q2R low <= eval w c v i <= Q2R high.
Proof.
  induction tries as [| tries IH]; intros bits; [easy |]. cbn [confirms].
  destruct (enclose_with _ _ c) as [X |] eqn:in_X; [| easy].
  apply (encloses_term bits _ _ c (fun x _ => encloses_atom bits w v i x)) in in_X.
  destruct (_ && _) eqn:tests; [intros _ | destruct (_ <? _)%Z; [apply IH | easy]].
  apply andb_prop in tests as [above below]. rewrite <- (Rmult_1_r (Q2R low)), <- (Rmult_1_r (Q2R high)).
  split; [revert above | revert below]; apply is_below_sound; auto using contains_times_rational, contains_whole.
Qed.

Theorem enclosure_holds w c bits low high v i : holds w (enclosure c bits low high) v i.
Proof.
  unfold enclosure. destruct (confirms _ _ _ _ _) eqn:confirmed; [| exact I].
  rewrite holds_both, !holds_at_most, !eval_number. eapply confirms_sound, confirmed.
Qed.
