(** The words in which algorithms and theorems are stated.
    To trust an exported theorem, read this file and the theorem's statement. All else is checked by Coq. *)

From Coq Require Export Reals.
From Coq Require Import Classical List.
Open Scope R_scope.

(** * Numbers

    Coq's [/], [ln], [sqrt] and [Rpower] have a value everywhere, and so have the functions below.
    A statement says separately that each is used inside its domain. *)

Definition decide (P : Prop) : {P} + {~ P} :=
  match ClassicalDedekindReals.sig_not_dec P with
  | left yes => left (NNPP P yes)
  | right no => right no
  end.

Definition if_then_else (P : Prop) (a b : R) : R := if decide P then a else b.
Definition indicator (P : Prop) : R := if_then_else P 1 0.

Definition log2 (x : R) : R := ln x / ln 2.
Definition floor (x : R) : R := IZR (Int_part x).
Definition ceil (x : R) : R := - floor (- x).

(** [f k] if x is the natural number k, and otherwise 0. *)
Definition on_naturals (f : nat -> R) (x : R) : R :=
  let k := Z.to_nat (Int_part x) in if_then_else (x = INR k) (f k) 0.

(** * Vectors

    The indices are 0 to n - 1. *)

Definition vector := nat -> R.

Fixpoint sum (n : nat) (f : vector) : R :=
  match n with O => 0 | S m => sum m f + f m end.

Fixpoint maximum (n : nat) (f : vector) : R :=
  match n with O => f O | S m => Rmax (maximum m f) (f m) end.

Fixpoint minimum (n : nat) (f : vector) : R :=
  match n with O => f O | S m => Rmin (minimum m f) (f m) end.

Definition all (n : nat) (P : nat -> Prop) : Prop := forall i, (i < n)%nat -> P i.
Definition any (n : nat) (P : nat -> Prop) : Prop := exists i, (i < n)%nat /\ P i.

(** i is one of the first k indices that meet P. *)
Definition first (k : R) (P : nat -> Prop) (i : nat) : Prop :=
  P i /\ sum i (fun j => indicator (P j)) < k.

Definition harmonic : R -> R := on_naturals (fun k => sum k (fun j => / INR (S j))).

Fixpoint choose (a : R) (k : nat) : R :=
  match k with O => 1 | S j => choose a j * (a - INR j) / INR k end.

Definition binomial (a : R) : R -> R := on_naturals (choose a).

Definition convex (K : vector -> Prop) : Prop :=
  forall a b s, K a -> K b -> 0 <= s <= 1 -> K (fun i => s * a i + (1 - s) * b i).

Definition squared_distance (n : nat) (a b : vector) : R := sum n (fun i => (a i - b i) ^ 2).

(** It gives the nearest point of some convex set. Every closed convex set that is not empty has such a map. *)
Definition is_projection (n : nat) (project : vector -> vector) : Prop :=
  exists K, convex K /\ forall e,
    K (project e) /\ forall q, K q -> squared_distance n e (project e) <= squared_distance n e q.

(** * Chance

    A lottery is given by the mean that it assigns to each function of its outcome. *)

Definition lottery (A : Type) := (A -> R) -> R.

Definition possible {A} (E : lottery A) (a : A) : Prop := 0 < E (fun x => indicator (x = a)).

(** The two draws fall back on a fixed outcome if their chances make no sense.
    The theorem that an algorithm is defined says that they always do make sense. *)
Definition coin (q : R) : lottery R :=
  fun f => if_then_else (0 <= q <= 1) (q * f 1 + (1 - q) * f 0) (f 0).

Definition one_at (k : nat) : vector := fun i => if Nat.eqb i k then 1 else 0.

Definition index_by (n : nat) (weight : vector) : lottery vector :=
  fun f => if_then_else (all n (fun i => 0 <= weight i) /\ 0 < sum n weight)
    (sum n (fun k => weight k * f (one_at k)) / sum n weight) (f (one_at 0)).

(** * Runs *)

Record game (state inputs : Type) := {
  horizon : nat;
  first_state : state;
  next_state : state -> inputs -> state;
  (** A round's inputs with its draws made afresh. *)
  redrawn : state -> inputs -> lottery inputs
}.
Arguments horizon {state inputs}.
Arguments first_state {state inputs}.
Arguments next_state {state inputs}.
Arguments redrawn {state inputs}.

(** The states after so many rounds, each of which was [legal]. *)
Inductive reachable {state inputs} (G : game state inputs) (legal : state -> inputs -> Prop) : nat -> state -> Prop :=
| at_the_start : reachable G legal 0 (first_state G)
| after_a_round : forall k s r,
    reachable G legal k s -> (k < horizon G)%nat -> legal s r -> reachable G legal (S k) (next_state G s r).

(** With draws, the outcome must have had a chance, and what was chosen must be allowed on every outcome. *)
Definition whatever_is_drawn {state inputs} (G : game state inputs) (allowed : state -> inputs -> Prop) s r : Prop :=
  possible (redrawn G s r) r /\ forall other, possible (redrawn G s r) other -> allowed s other.

(** A strategy chooses a round's inputs from all earlier rounds, the latest first. It has no say in the draws. *)
Definition strategy (inputs : Type) := list inputs -> inputs.

Fixpoint state_after {state inputs} (G : game state inputs) (past : list inputs) : state :=
  match past with nil => first_state G | r :: earlier => next_state G (state_after G earlier) r end.

Fixpoint histories {state inputs} (G : game state inputs) (plan : strategy inputs) (k : nat) : lottery (list inputs) :=
  match k with
  | O => fun f => f nil
  | S j => fun f =>
      histories G plan j (fun past => redrawn G (state_after G past) (plan past) (fun r => f (r :: past)))
  end.

(** The mean over all draws of the first k rounds. *)
Definition mean_after {state inputs} (G : game state inputs) (plan : strategy inputs) (k : nat) : lottery state :=
  fun f => histories G plan k (fun past => f (state_after G past)).

Definition keeps_to {state inputs} (G : game state inputs) (allowed : state -> inputs -> Prop) plan k : Prop :=
  (k <= horizon G)%nat /\
  forall j past r, (j < k)%nat -> possible (histories G plan j) past ->
    possible (redrawn G (state_after G past) (plan past)) r -> allowed (state_after G past) r.
