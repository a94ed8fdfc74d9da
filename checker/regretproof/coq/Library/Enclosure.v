(** Bounds on terms that have no variable. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Formulas.
From Regretproof.Library Require Import Intervals Tables.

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
  let small := Interval (lower X) (upper X) (exponent X - Z.of_nat (Z.to_nat (Z.min halvings 256))) in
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
  if confirms 6 (Z.min (Zpos bits) 4096 + 24) c low high
  then both (at_most (number low) c) (at_most c (number high)) else always.

Theorem enclosure_holds w c bits low high v i : holds w (enclosure c bits low high) v i. Admitted.
