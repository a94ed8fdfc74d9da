(** Interval arithmetic in binary floating point. Each operation rounds outwards, to about [bits] bits. *)

From Coq Require Import Reals ZArith Bool Lra Lia.
Open Scope R_scope.

(** Both ends are in units of 2 ^ [exponent]. *)
Record interval := Interval { lower : Z; upper : Z; exponent : Z }.

Section Operations.
Local Open Scope Z_scope.

Definition exactly (m e : Z) : interval := Interval m m e.

(** Its numbers are below 2 to this power. *)
Definition magnitude (X : interval) : Z := exponent X + Z.log2 (Z.max (- lower X) (upper X)) + 1.

(** m * 2 ^ k, rounded down. The test saves shifting a billion times in 1 + exp(-10 ^ 9). *)
Definition shifted (m k : Z) : Z := if Z.log2 (Z.abs m) + k <? 0 then Z.min 0 (Z.sgn m) else Z.shiftl m k.

Definition rescaled (e : Z) (X : interval) : interval :=
  Interval (shifted (lower X) (exponent X - e)) (- shifted (- upper X) (exponent X - e)) e.

Definition rounded (bits : Z) (X : interval) : interval := rescaled (Z.max (exponent X) (magnitude X - bits)) X.

Definition negated (X : interval) : interval := Interval (- upper X) (- lower X) (exponent X).

Definition interval_sum (bits : Z) (X Y : interval) : interval :=
  if (lower Y =? 0) && (upper Y =? 0) then X else
  let e := Z.max (magnitude X) (magnitude Y) - bits in
  let X := rescaled e X in let Y := rescaled e Y in Interval (lower X + lower Y) (upper X + upper Y) e.

(** The widths are short numbers, so only one multiplication is long. *)
Definition interval_product (bits : Z) (X Y : interval) : interval :=
  let corner := lower X * lower Y in
  let width_X := upper X - lower X in let width_Y := upper Y - lower Y in
  let along_X := width_X * lower Y in let along_Y := width_Y * lower X in
  rounded bits (Interval (corner + Z.min 0 along_X + Z.min 0 along_Y)
    (corner + Z.max 0 along_X + Z.max 0 along_Y + width_X * width_Y) (exponent X + exponent Y)).

Definition divided (bits : Z) (X : interval) (k : positive) : interval :=
  let X := rescaled (magnitude X - bits - Z.log2 (Zpos k)) X in
  Interval (lower X / Zpos k) (- (- upper X / Zpos k)) (exponent X).

Definition reciprocal (bits : Z) (X : interval) : option interval :=
  if (0 <? lower X) || (upper X <? 0) then
    let k := Z.max 0 (bits + magnitude X - exponent X) in
    Some (Interval (2 ^ k / upper X) (- (- 2 ^ k / lower X)) (- k - exponent X))
  else None.

Definition square_root (bits : Z) (X : interval) : interval :=
  let e := magnitude X / 2 - bits in
  let X := rescaled (e + e) X in Interval (Z.sqrt (lower X)) (Z.sqrt_up (upper X)) e.

(** From the lower end of one to the upper end of the other. *)
Definition spanning (X Y : interval) : interval := Interval (lower (rescaled (exponent Y) X)) (upper Y) (exponent Y).

Definition is_below (bits : Z) (X Y : interval) : bool := 0 <=? lower (interval_sum bits Y (negated X)).

End Operations.

(** * Each result contains what it should *)

Definition two_to (e : Z) : R := powerRZ 2 e.

Definition contains (X : interval) (x : R) : Prop :=
  exists m, x = m * two_to (exponent X) /\ IZR (lower X) <= m <= IZR (upper X).

Lemma two_to_positive e : 0 < two_to e.
Proof. apply powerRZ_lt. lra. Qed.

Lemma two_to_add e f : two_to (e + f) = two_to e * two_to f.
Proof. apply powerRZ_add. lra. Qed.

Lemma two_to_opp e : two_to (- e) = / two_to e.
Proof. apply powerRZ_neg'. Qed.

Lemma two_to_whole k : (0 <= k)%Z -> IZR (2 ^ k) = two_to k.
Proof. destruct k; [reflexivity | intros _; apply Zpower_pos_powerRZ | lia]. Qed.

Lemma quotient_rounds_down a b : b <> 0%Z -> IZR (a / b) <= IZR a / IZR b.
Proof.
  assert (positive : forall a b, (0 < b)%Z -> IZR (a / b) <= IZR a / IZR b).
  { intros c d above. pose proof (IZR_le _ _ (Z.mul_div_le c d above)) as below. rewrite mult_IZR in below.
    apply IZR_lt in above. apply Rmult_le_reg_l with (IZR d); [lra |].
    now replace (IZR d * (IZR c / IZR d)) with (IZR c) by (field; lra). }
  intros nonzero. destruct (Z_lt_le_dec 0 b); [now apply positive |].
  rewrite <- Z.div_opp_opp by easy; eapply Rle_trans; [apply positive; lia |].
  rewrite !opp_IZR. right. field. now apply not_0_IZR.
Qed.

Lemma shifted_rounds_down m k : IZR (shifted m k) <= IZR m * two_to k.
Proof.
  unfold shifted. pose proof (two_to_positive k) as positive. pose proof (Z.log2_nonneg (Z.abs m)).
  destruct (Z.ltb_spec (Z.log2 (Z.abs m) + k) 0); [destruct (Z_lt_le_dec m 0) | destruct (Z_lt_le_dec k 0)].
  - assert (small : (Z.abs m < 2 ^ (- k))%Z) by (apply Z.log2_lt_pow2; lia).
    apply IZR_lt in small. rewrite two_to_whole, two_to_opp, Z.abs_neq, opp_IZR in small by lia.
    apply (Rmult_lt_compat_r _ _ _ positive) in small. rewrite Rinv_l in small by lra.
    replace (Z.min 0 (Z.sgn m)) with (-1)%Z by lia. lra.
  - replace (Z.min 0 (Z.sgn m)) with 0%Z by lia. apply Rmult_le_pos; [now apply IZR_le | lra].
  - rewrite Z.shiftl_div_pow2 by lia. eapply Rle_trans; [apply quotient_rounds_down, Z.pow_nonzero; lia |].
    rewrite two_to_whole, two_to_opp by lia. unfold Rdiv. rewrite Rinv_inv. lra.
  - rewrite Z.shiftl_mul_pow2, mult_IZR, two_to_whole by easy. lra.
Qed.

Lemma contains_whole m : contains (exactly m 0) (IZR m).
Proof. exists (IZR m). cbn. lra. Qed.

Lemma contains_rescaled e X x : contains X x -> contains (rescaled e X) x.
Proof.
  intros (m & -> & bounds). exists (m * two_to (exponent X - e)). cbn. split.
  - rewrite Rmult_assoc, <- two_to_add. now rewrite Z.sub_add.
  - pose proof (shifted_rounds_down (lower X) (exponent X - e)).
    pose proof (shifted_rounds_down (- upper X) (exponent X - e)).
    pose proof (two_to_positive (exponent X - e)). rewrite opp_IZR in *. split; nra.
Qed.

Lemma contains_negated X x : contains X x -> contains (negated X) (- x).
Proof. intros (m & -> & bounds). exists (- m). cbn. rewrite !opp_IZR. lra. Qed.

Lemma contains_sum bits X Y x y : contains X x -> contains Y y -> contains (interval_sum bits X Y) (x + y).
Proof.
  intros in_X in_Y. unfold interval_sum. destruct (_ && _) eqn:is_zero.
  - rewrite andb_true_iff, !Z.eqb_eq in is_zero. destruct in_Y as (n & -> & bounds), is_zero as [low high].
    rewrite low, high in bounds. replace n with 0 by lra. now rewrite Rmult_0_l, Rplus_0_r.
  - set (e := (_ - bits)%Z).
    destruct (contains_rescaled e _ _ in_X) as (m & -> & ?), (contains_rescaled e _ _ in_Y) as (n & -> & ?).
    exists (m + n). cbn in *. rewrite !plus_IZR. lra.
Qed.

Lemma part_of_multiple s width c :
  0 <= s <= IZR width -> IZR (Z.min 0 (width * c)) <= s * IZR c <= IZR (Z.max 0 (width * c)).
Proof.
  intros part. pose proof (IZR_le _ _ (Z.le_min_l 0 (width * c))). pose proof (IZR_le _ _ (Z.le_min_r 0 (width * c))).
  pose proof (IZR_le _ _ (Z.le_max_l 0 (width * c))). pose proof (IZR_le _ _ (Z.le_max_r 0 (width * c))).
  rewrite mult_IZR in *. destruct (Rle_dec 0 (IZR c)); split; nra.
Qed.

Lemma contains_product bits X Y x y : contains X x -> contains Y y -> contains (interval_product bits X Y) (x * y).
Proof.
  intros (m & -> & in_X) (n & -> & in_Y). apply contains_rescaled. exists (m * n). cbn.
  split; [rewrite two_to_add; ring |]. rewrite !plus_IZR, !mult_IZR.
  assert (s : 0 <= m - IZR (lower X) <= IZR (upper X - lower X)) by (rewrite minus_IZR; lra).
  assert (t : 0 <= n - IZR (lower Y) <= IZR (upper Y - lower Y)) by (rewrite minus_IZR; lra).
  pose proof (part_of_multiple _ _ (lower Y) s). pose proof (part_of_multiple _ _ (lower X) t).
  pose proof (Rmult_le_pos _ _ (proj1 s) (proj1 t)).
  pose proof (Rmult_le_compat _ _ _ _ (proj1 s) (proj1 t) (proj2 s) (proj2 t)). lra.
Qed.

Lemma contains_divided bits X k x : contains X x -> contains (divided bits X k) (x / IZR (Zpos k)).
Proof.
  intros in_X. unfold divided. apply (contains_rescaled (magnitude X - bits - Z.log2 (Zpos k))) in in_X.
  set (Y := rescaled _ X) in *. destruct in_X as (m & -> & bounds).
  exists (m / IZR (Zpos k)). cbn [lower upper exponent].
  pose proof (quotient_rounds_down (lower Y) (Zpos k) ltac:(easy)).
  pose proof (quotient_rounds_down (- upper Y) (Zpos k) ltac:(easy)).
  assert (0 < / IZR (Zpos k)) by now apply Rinv_0_lt_compat, IZR_lt.
  rewrite opp_IZR in *. unfold Rdiv in *. repeat split; [ring | nra | nra].
Qed.

Lemma inverse_between a m b : a <= m <= b -> 0 < a \/ b < 0 -> / b <= / m <= / a.
Proof.
  intros bounds [positive | negative].
  - split; apply Rinv_le_contravar; lra.
  - split; apply Ropp_le_cancel; rewrite <- !Rinv_opp; apply Rinv_le_contravar; lra.
Qed.

Lemma contains_reciprocal bits X Y x : contains X x -> reciprocal bits X = Some Y -> contains Y (/ x).
Proof.
  intros (m & -> & bounds). unfold reciprocal. destruct (_ || _) eqn:signed; [intros [= <-] | easy].
  rewrite orb_true_iff, !Z.ltb_lt in signed. set (k := Z.max 0 _).
  assert (lower X <= upper X)%Z by (apply le_IZR; lra).
  exists (two_to k * / m). cbn. pose proof (two_to_positive k). split.
  - unfold Z.sub. rewrite two_to_add, !two_to_opp, Rinv_mult. generalize (/ m), (/ two_to (exponent X)).
    intros. field. lra.
  - destruct (inverse_between _ _ _ bounds); [destruct signed; [left | right]; now apply IZR_lt |].
    pose proof (quotient_rounds_down (2 ^ k) (upper X) ltac:(lia)).
    pose proof (quotient_rounds_down (- 2 ^ k) (lower X) ltac:(lia)).
    rewrite opp_IZR, two_to_whole in * by lia. unfold Rdiv in *. split; nra.
Qed.

Lemma root_rounded m : IZR (Z.sqrt m) <= sqrt (IZR m) <= IZR (Z.sqrt_up m).
Proof.
  destruct (Z_lt_le_dec 0 m) as [positive | negative].
  - rewrite <- (sqrt_square _ (IZR_le _ _ (Z.sqrt_nonneg m))), <- (sqrt_square _ (IZR_le _ _ (Z.sqrt_up_nonneg m))).
    rewrite <- !mult_IZR. split; apply sqrt_le_1_alt, IZR_le; [apply Z.sqrt_spec | apply Z.sqrt_up_spec]; lia.
  - rewrite sqrt_neg_0 by now apply IZR_le. destruct m; cbn; lia || lra.
Qed.

Lemma contains_root bits X x : contains X x -> contains (square_root bits X) (sqrt x).
Proof.
  intros in_X. unfold square_root. set (e := (_ - bits)%Z).
  destruct (contains_rescaled (e + e) _ _ in_X) as (m & -> & low & high). exists (sqrt m). cbn [lower upper exponent].
  pose proof (two_to_positive e). split.
  - cbn. rewrite two_to_add, Rmult_comm, sqrt_mult_alt, sqrt_square by nra. ring.
  - apply sqrt_le_1_alt in low, high. split; [eapply Rle_trans, low | eapply Rle_trans]; try apply root_rounded. easy.
Qed.

Lemma contains_spanning X Y x y z : contains X x -> contains Y y -> x <= z <= y -> contains (spanning X Y) z.
Proof.
  intros (m & -> & in_X)%(contains_rescaled (exponent Y)) (n & -> & in_Y) between.
  pose proof (two_to_positive (exponent Y)). cbn in *. set (unit := two_to (exponent Y)) in *.
  assert (same : z = z / unit * unit) by (field; lra). exists (z / unit). split; [exact same |].
  assert (m <= z / unit <= n) by (split; apply Rmult_le_reg_r with unit; lra). cbn. lra.
Qed.

Lemma lower_positive X x : contains X x -> (0 < lower X)%Z -> 0 < x.
Proof. intros (m & -> & bounds) positive%IZR_lt. apply Rmult_lt_0_compat; [lra | apply two_to_positive]. Qed.

Lemma is_below_sound bits X Y x y : contains X x -> contains Y y -> is_below bits X Y = true -> x <= y.
Proof.
  intros in_X in_Y below%Z.leb_le%IZR_le.
  destruct (contains_sum bits _ _ _ _ in_Y (contains_negated _ _ in_X)) as (m & gap & bounds).
  enough (0 <= y + - x) by lra. rewrite gap. apply Rmult_le_pos; [lra | left; apply two_to_positive].
Qed.
