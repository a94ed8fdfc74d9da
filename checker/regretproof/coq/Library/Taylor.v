(** Taylor's theorem for terms. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Formulas.
From Regretproof.Library Require Import Derivatives.

(** [expanded] as a function of the real scalar [along]. The real scalar [point] is where the remainder is taken. *)
Record expansion := Expansion { point : nat; expanded : poly; along : nat; anchor : poly; order : nat }.

(** What must be positive for the function to be smooth, and what must not be 0. *)
Definition domain (e : expansion) : list poly * list poly :=
  let varying := flat_map (varying_in (along e)) (atoms (expanded e)) in
  (flat_map (fun x => match x with Atom (Ln | Sqrt) a _ => [a] | _ => [] end) varying,
   flat_map (fun x => match x with Atom Over _ b => [b] | _ => [] end) varying).

(** The parts into which [inverse] takes a term, and the term itself. *)
Definition divisors (p : poly) : list poly :=
  p :: match common_factor p with ([(_, m)], rest) => rest :: map of_atom m | _ => [] end.

(** All that a derivative of any order divides by. *)
Definition denominators (positive nonzero : list poly) : list poly :=
  map (fun a => of_atom (Atom Sqrt a zero)) positive ++ flat_map divisors (positive ++ nonzero).

Fixpoint derivatives (name n : nat) (p : poly) : list poly :=
  p :: match n with O => [] | S k => derivatives name k (derivative name p) end.

Definition series_term (e : expansion) (slopes : list poly) (place : poly) (k : nat) : poly :=
  let power := raised (sub (variable (along e) Real false) (anchor e)) k in
  mul (scale (/ inject_Z (Z.of_nat (fact k))) power) (substitute (along e) place (nth k slopes zero)).

Fixpoint series (e : expansion) (slopes : list poly) (n : nat) : poly :=
  match n with O => zero | S k => add (series e slopes k) (series_term e slopes (anchor e) k) end.

(** Its value is settled before the point is chosen. *)
Definition is_settled (e : expansion) (p : poly) : bool :=
  negb (indexed p) && negb (has_atom (atom_reads (Nat.leb (point e))) p).

(** Somewhere between the anchor and the variable, the function is not smooth or the remainder is exact. *)
Definition taylor (e : expansion) : formula :=
  if (1 <=? order e) && (order e <=? 8) && (along e <? point e) && is_settled e (anchor e) then
    let '(positive, nonzero) := domain e in
    let slopes := derivatives (along e) (order e) (expanded e) in
    let terms := slopes ++ positive ++ nonzero in
    if forallb (is_settled e) terms && forallb (is_smooth (along e) positive (denominators positive nonzero)) terms then
      let x := variable (along e) Real false in
      let there := variable (point e) Real false in
      let in_order a b := both (at_most a there) (at_most there b) in
      let signed s := map (fun p => relation s (substitute (along e) there p)) in
      both (either (in_order (anchor e) x) (in_order x (anchor e)))
        (implies (every (signed Positive positive ++ signed Nonzero nonzero))
          (equal (expanded e) (add (series e slopes (order e)) (series_term e slopes there (order e)))))
    else always
  else always.

(** The points are named from [start] upwards. [taylor] sees to it that each reads only names below its point. *)
Fixpoint points_are_new (start : nat) (es : list expansion) : bool :=
  match es with [] => true | e :: later => (point e =? start) && points_are_new (S start) later end.

Theorem points_exist w v es : points_are_new (length v) es = true ->
  exists points, forall i, (i < size w)%nat -> Forall (fun e => holds w (taylor e) (v ++ points) i) es.
Admitted.
