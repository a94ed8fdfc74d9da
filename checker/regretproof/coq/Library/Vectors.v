(** Facts about indicators, sums, largest entries and projections. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Vocabulary.

(** * Indicators *)

Lemma if_true (P : Prop) a b : P -> if_then_else P a b = a.
Proof. unfold if_then_else. destruct (decide P); tauto. Qed.

Lemma if_false (P : Prop) a b : ~ P -> if_then_else P a b = b.
Proof. unfold if_then_else. destruct (decide P); tauto. Qed.

Lemma indicator_true (P : Prop) : P -> indicator P = 1.
Proof. apply if_true. Qed.

Lemma indicator_false (P : Prop) : ~ P -> indicator P = 0.
Proof. apply if_false. Qed.

Lemma indicator_ext (P Q : Prop) : (P <-> Q) -> indicator P = indicator Q.
Proof. unfold indicator, if_then_else. destruct (decide P), (decide Q); tauto. Qed.

Lemma indicator_nonnegative (P : Prop) : 0 <= indicator P.
Proof. unfold indicator, if_then_else. destruct (decide P); lra. Qed.

Lemma indicator_positive (P : Prop) : 0 < indicator P <-> P.
Proof. unfold indicator, if_then_else. destruct (decide P); intuition lra. Qed.

(** * Whole numbers *)

Definition whole (x : R) : Prop := exists z, x = IZR z.
Definition bit (x : R) : Prop := x = 0 \/ x = 1.

Lemma floor_bounds x : floor x <= x < floor x + 1.
Proof. unfold floor. pose proof (base_Int_part x). lra. Qed.

Lemma floor_unique z x : IZR z <= x < IZR z + 1 -> floor x = IZR z.
Proof.
  intros [above below]. rewrite <- plus_IZR in below.
  unfold floor, Int_part. rewrite <- (up_tech x z above below). f_equal. lia.
Qed.

Lemma floor_whole x : whole x -> floor x = x.
Proof. intros [z ->]. apply floor_unique. lra. Qed.

Lemma floor_plus_whole x k : whole k -> floor (k + x) = k + floor x.
Proof.
  intros [z ->]. pose proof (floor_bounds x) as bounds.
  rewrite (floor_unique (z + Int_part x)); rewrite plus_IZR; unfold floor in *; lra.
Qed.

(** * Sums *)

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof.
  induction n as [|n IH]; intros same; simpl; [reflexivity|].
  rewrite IH, same; auto.
Qed.

Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; simpl; lra. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; lra. Qed.

Lemma sum_constant n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [simpl|rewrite S_INR; simpl]; lra. Qed.

Lemma sum_nonnegative n f : all n (fun i => 0 <= f i) -> 0 <= sum n f.
Proof.
  unfold all. induction n as [|n IH]; intros signs; simpl; [lra|].
  apply Rplus_le_le_0_compat; auto.
Qed.

Lemma entry_le_sum n f k : all n (fun i => 0 <= f i) -> (k < n)%nat -> f k <= sum n f.
Proof.
  unfold all. induction n as [|n IH]; intros signs inside; simpl; [lia|].
  destruct (Nat.eq_dec k n) as [->|earlier].
  - enough (0 <= sum n f) by lra. apply sum_nonnegative. unfold all. auto.
  - enough (f k <= sum n f /\ 0 <= f n) by lra. split; [apply IH; [auto|lia]|auto].
Qed.

Lemma zero_sum_entries n f : all n (fun i => 0 <= f i) -> sum n f <= 0 -> all n (fun i => f i = 0).
Proof.
  intros signs total i inside. pose proof (entry_le_sum n f i signs inside). specialize (signs i inside).
  simpl in signs. lra.
Qed.

Lemma sum_positive_iff n f : all n (fun i => 0 <= f i) -> 0 < sum n f <-> any n (fun i => 0 < f i).
Proof.
  intros signs. split.
  - clear signs. induction n as [|n IH]; simpl; intros total; [lra|].
    destruct (Rlt_dec 0 (f n)); [exists n; auto|].
    destruct IH as (i & inside & found); [lra|]. exists i. auto.
  - intros (i & inside & found). pose proof (entry_le_sum n f i signs inside). lra.
Qed.

Lemma sum_whole n f : all n (fun i => whole (f i)) -> whole (sum n f).
Proof.
  unfold all. induction n as [|n IH]; intros entries; simpl; [now exists 0%Z|].
  destruct (IH ltac:(auto)) as [y ->], (entries n (le_n _)) as [z ->].
  exists (y + z)%Z. now rewrite plus_IZR.
Qed.

Lemma sum_one_at n k f : (k < n)%nat -> sum n (fun i => one_at k i * f i) = f k.
Proof.
  induction n as [|n IH]; intros inside; simpl; [lia|].
  unfold one_at at 2. destruct (Nat.eqb_spec n k) as [->|later].
  - rewrite (sum_ext _ _ (fun _ => 0)), sum_constant; [lra|].
    intros i earlier. unfold one_at. destruct (Nat.eqb_spec i k); [lia|lra].
  - rewrite IH by lia. lra.
Qed.

(** * Largest entries *)

(** The first index at which f is largest. *)
Fixpoint argmax (n : nat) (f : vector) : nat :=
  match n with O => O | S m => if Rlt_dec (f (argmax m f)) (f m) then m else argmax m f end.

Lemma argmax_le n f : (argmax n f <= pred n)%nat.
Proof. induction n; simpl; [|destruct (Rlt_dec _ _)]; lia. Qed.

Lemma argmax_lt n f : (0 < n)%nat -> (argmax n f < n)%nat.
Proof. pose proof (argmax_le n f). lia. Qed.

Lemma argmax_largest n f i : (i < n)%nat -> f i <= f (argmax n f).
Proof.
  induction n as [|n IH]; intros inside; simpl; [lia|].
  destruct (Nat.eq_dec i n) as [->|earlier]; [|specialize (IH ltac:(lia))]; destruct (Rlt_dec _ _); lra.
Qed.

Lemma argmax_same_order n f g :
  (forall i j, (i < n)%nat -> (j < n)%nat -> f i < f j <-> g i < g j) -> argmax n f = argmax n g.
Proof.
  induction n as [|n IH]; intros order; simpl; [reflexivity|].
  rewrite IH by auto. pose proof (argmax_le n g). specialize (order (argmax n g) n ltac:(lia) ltac:(lia)).
  destruct (Rlt_dec (f _) _), (Rlt_dec (g _) _); tauto.
Qed.

Lemma argmax_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> argmax n f = argmax n g.
Proof. intros same. apply argmax_same_order. intros i j ? ?. now rewrite !same. Qed.

Lemma argmax_one_at n k : (k < n)%nat -> argmax n (one_at k) = k.
Proof.
  intros inside. generalize (argmax_largest n (one_at k) k inside). generalize (argmax n (one_at k)). intros best.
  unfold one_at. rewrite Nat.eqb_refl. destruct (Nat.eqb_spec best k); [trivial|lra].
Qed.

Lemma maximum_at_argmax n f : maximum n f = f (argmax n f).
Proof.
  induction n as [|n IH]; simpl; [reflexivity|].
  rewrite IH. destruct (Rlt_dec _ _); [apply Rmax_right|apply Rmax_left]; lra.
Qed.

Lemma minimum_at_argmax n f : minimum n f = f (argmax n (fun i => - f i)).
Proof.
  induction n as [|n IH]; simpl; [reflexivity|].
  rewrite IH. destruct (Rlt_dec _ _); [apply Rmin_right|apply Rmin_left]; lra.
Qed.

Lemma bits_with_sum_one n f :
  all n (fun i => bit (f i)) -> sum n f = 1 -> all n (fun i => f i = one_at (argmax n f) i).
Proof.
  intros bits total. set (k := argmax n f).
  assert (any n (fun i => 0 < f i)) as (j & inside & found).
  { apply sum_positive_iff; [|lra]. intros i inside. destruct (bits i inside); lra. }
  assert (k < n)%nat as k_inside by (apply argmax_lt; lia).
  assert (f k = 1) as top.
  { pose proof (argmax_largest n f j inside) as largest. fold k in largest. destruct (bits k k_inside); lra. }
  assert (all n (fun i => f i + one_at k i * -1 = 0)) as rest.
  { apply zero_sum_entries.
    - intros i i_inside. unfold one_at. destruct (bits i i_inside), (Nat.eqb_spec i k) as [->|]; lra.
    - rewrite sum_plus, sum_one_at by assumption. lra. }
  intros i i_inside. specialize (rest i i_inside). simpl in rest. lra.
Qed.

(** * Projections *)

Lemma squared_distance_nonnegative n a b : 0 <= squared_distance n a b.
Proof. apply sum_nonnegative. intros i _. apply pow2_ge_0. Qed.

Lemma no_distance n a b : squared_distance n a b <= 0 -> all n (fun i => a i = b i).
Proof.
  intros near i inside. apply Rminus_diag_uniq, Rsqr_0_uniq. rewrite Rsqr_pow2.
  apply (zero_sum_entries n _ (fun j _ => pow2_ge_0 (a j - b j)) near i inside).
Qed.

Lemma identity_is_projection n : is_projection n (fun e => e).
Proof.
  exists (fun _ => True). repeat split. intros q _.
  replace (squared_distance n e e) with 0; [apply squared_distance_nonnegative|].
  unfold squared_distance. induction n; cbn [sum]; lra.
Qed.

(** At an acute angle, a short step towards the other point would come nearer to e. *)
Lemma projection_angle n project e q :
  is_projection n project -> sum n (fun i => (e i - project e i) * (project q i - project e i)) <= 0.
Proof.
  intros (K & convexity & nearest). destruct (nearest e) as [member least], (nearest q) as [other _].
  set (y := project e) in *. set (z := project q) in *. apply Rnot_lt_le. set (A := sum n _). intros acute.
  pose proof (squared_distance_nonnegative n z y) as apart. set (B := squared_distance n z y) in *.
  assert (exists s, s * (A + B) = A) as [s step] by (exists (A / (A + B)); field; lra).
  assert (0 < s <= 1) as short by nra.
  specialize (least _ (convexity z y s other member ltac:(lra))).
  replace (squared_distance n e (fun i => s * z i + (1 - s) * y i))
    with (squared_distance n e y - s * (2 * A - s * B)) in least.
  - enough (0 < s * (2 * A - s * B)) by lra. apply Rmult_lt_0_compat; [lra|]. clear least. nra.
  - unfold A, B, squared_distance. clear. induction n as [|n IH]; cbn [sum]; [|rewrite <- IH]; ring.
Qed.

Lemma projection_ext n project e e' :
  is_projection n project -> all n (fun i => e i = e' i) -> all n (fun i => project e i = project e' i).
Proof.
  intros projects same. apply no_distance.
  pose proof (projection_angle n project e e' projects) as forth.
  pose proof (projection_angle n project e' e projects) as back.
  generalize (Rplus_le_compat _ _ _ _ forth back). rewrite <- sum_plus, Rplus_0_r. apply Rle_trans, Req_le, sum_ext.
  intros i inside. rewrite (same i inside). ring.
Qed.

Lemma projection_twice n project e : is_projection n project -> all n (fun i => project (project e) i = project e i).
Proof.
  intros projects. apply no_distance.
  generalize (projection_angle n project (project e) e projects). apply Rle_trans, Req_le, sum_ext. intros i _. ring.
Qed.
