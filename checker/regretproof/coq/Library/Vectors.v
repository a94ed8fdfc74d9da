(** Facts about indicators, sums, largest entries and projections. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Vocabulary.

Lemma if_true (P : Prop) a b : P -> if_then_else P a b = a.
Admitted.
Lemma if_false (P : Prop) a b : ~ P -> if_then_else P a b = b.
Admitted.
Lemma indicator_true (P : Prop) : P -> indicator P = 1.
Admitted.
Lemma indicator_false (P : Prop) : ~ P -> indicator P = 0.
Admitted.
Lemma indicator_ext (P Q : Prop) : (P <-> Q) -> indicator P = indicator Q.
Admitted.

Definition whole (x : R) : Prop := exists z, x = IZR z.
Definition bit (x : R) : Prop := x = 0 \/ x = 1.

Lemma floor_bounds x : floor x <= x < floor x + 1.
Admitted.
Lemma floor_whole x : whole x -> floor x = x.
Admitted.
Lemma floor_plus_whole x k : whole k -> floor (k + x) = k + floor x.
Admitted.

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Admitted.
Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Admitted.
Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Admitted.
Lemma sum_constant n c : sum n (fun _ => c) = INR n * c.
Admitted.
Lemma sum_nonnegative n f : all n (fun i => 0 <= f i) -> 0 <= sum n f.
Admitted.
Lemma entry_le_sum n f k : all n (fun i => 0 <= f i) -> (k < n)%nat -> f k <= sum n f.
Admitted.
Lemma sum_whole n f : all n (fun i => whole (f i)) -> whole (sum n f).
Admitted.
Lemma sum_one_at n k f : (k < n)%nat -> sum n (fun i => one_at k i * f i) = f k.
Admitted.

(** The first index at which f is largest. *)
Fixpoint argmax (n : nat) (f : vector) : nat :=
  match n with O => O | S m => if Rlt_dec (f (argmax m f)) (f m) then m else argmax m f end.

Lemma argmax_lt n f : (0 < n)%nat -> (argmax n f < n)%nat.
Admitted.
Lemma argmax_largest n f i : (i < n)%nat -> f i <= f (argmax n f).
Admitted.
Lemma argmax_same_order n f g :
  (forall i j, (i < n)%nat -> (j < n)%nat -> f i < f j <-> g i < g j) -> argmax n f = argmax n g.
Admitted.
Lemma argmax_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> argmax n f = argmax n g.
Admitted.
Lemma argmax_one_at n k : (k < n)%nat -> argmax n (one_at k) = k.
Admitted.
Lemma maximum_at_argmax n f : maximum n f = f (argmax n f).
Admitted.
Lemma minimum_at_argmax n f : minimum n f = f (argmax n (fun i => - f i)).
Admitted.
Lemma bits_with_sum_one n f :
  all n (fun i => bit (f i)) -> sum n f = 1 -> all n (fun i => f i = one_at (argmax n f) i).
Admitted.

Lemma identity_is_projection n : is_projection n (fun e => e).
Admitted.
Lemma projection_ext n project e e' :
  is_projection n project -> all n (fun i => e i = e' i) -> all n (fun i => project e i = project e' i).
Admitted.
Lemma projection_twice n project e : is_projection n project -> all n (fun i => project (project e) i = project e i).
Admitted.
Lemma projection_angle n project e q :
  is_projection n project -> sum n (fun i => (e i - project e i) * (project q i - project e i)) <= 0.
Admitted.
