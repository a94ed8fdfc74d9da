(** Lotteries with finitely many outcomes. *)

From Coq Require Import List Lra.
From Regretproof.Library Require Export Vectors.

Definition weighted {A} (cases : list (R * A)) : lottery A :=
  fun f => fold_right (fun case total => fst case * f (snd case) + total) 0 cases.

Definition proper {A} (E : lottery A) : Prop :=
  exists cases, Forall (fun case => 0 < fst case) cases /\ weighted cases (fun _ => 1) = 1 /\ E = weighted cases.

Lemma sure_proper {A} (a : A) : proper (fun f => f a).
Admitted.
Lemma coin_proper q : proper (coin q).
Admitted.
Lemma index_by_proper n weight : proper (index_by n weight).
Admitted.
Lemma then_proper {A B} (E : lottery A) (F : A -> lottery B) :
  proper E -> (forall a, proper (F a)) -> proper (fun f => E (fun a => F a f)).
Admitted.

Lemma mean_ext {A} (E : lottery A) f g : proper E -> (forall a, possible E a -> f a = g a) -> E f = E g.
Admitted.
Lemma mean_constant {A} (E : lottery A) c : proper E -> E (fun _ => c) = c.
Admitted.

Lemma possible_sure {A} (a b : A) : possible (fun f => f a) b <-> b = a.
Admitted.
Lemma possible_then {A B} (E : lottery A) (F : A -> lottery B) b : proper E -> (forall a, proper (F a)) ->
  possible (fun f => E (fun a => F a f)) b <-> exists a, possible E a /\ possible (F a) b.
Admitted.
Lemma something_possible {A} (E : lottery A) : proper E -> exists a, possible E a.
Admitted.
Lemma mean_plus {A} (E : lottery A) f g : proper E -> E (fun a => f a + g a) = E f + E g.
Admitted.
Lemma mean_scale {A} (E : lottery A) c f : proper E -> E (fun a => c * f a) = c * E f.
Admitted.
Lemma mean_sum {A} (E : lottery A) n (f : A -> vector) :
  proper E -> E (fun a => sum n (f a)) = sum n (fun i => E (fun a => f a i)).
Admitted.
Lemma mean_nonnegative {A} (E : lottery A) f : proper E -> (forall a, possible E a -> 0 <= f a) -> 0 <= E f.
Admitted.
Lemma mean_positive {A} (E : lottery A) f : proper E -> (forall a, possible E a -> 0 < f a) -> 0 < E f.
Admitted.
Lemma possible_coin q x : 0 <= q <= 1 -> possible (coin q) x <-> x = 1 /\ 0 < q \/ x = 0 /\ q < 1.
Admitted.
Lemma possible_index n weight x : all n (fun i => 0 <= weight i) -> 0 < sum n weight ->
  possible (index_by n weight) x <-> exists k, (k < n)%nat /\ 0 < weight k /\ x = one_at k.
Admitted.
