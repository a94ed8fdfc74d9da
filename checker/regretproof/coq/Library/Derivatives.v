(** Terms as functions of one real scalar: substitution and derivatives. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Formulas.
From Regretproof.Library Require Import Tables.

(** Whether it reads a name that meets the test. A mean over all runs reads nothing of this one. *)
Fixpoint atom_reads (test : nat -> bool) (x : atom) : bool :=
  let 'Atom h a b := x in
  match h with
  | Var name _ _ | Drawn name => test name
  | Mean => false
  | _ => has_atom (atom_reads test) a || has_atom (atom_reads test) b
  end.

Section Along.
Context (along : nat).

Definition varies : atom -> bool := atom_reads (Nat.eqb along).

Fixpoint substitute_atom (new : poly) (x : atom) : poly :=
  let 'Atom h a b := x in
  if varies x then
    match h with
    | Var _ _ _ => new
    | _ => remade h (replace_atoms (substitute_atom new) a) (replace_atoms (substitute_atom new) b)
    end
  else of_atom x.

Definition substitute (new p : poly) : poly := replace_atoms (tabulated (substitute_atom new) zero p) p.

Definition product_rule (slope : atom -> poly) : monomial -> poly :=
  fix product_rule m := match m with
  | [] => zero
  | x :: rest => add (mul (slope x) (of_monomial rest)) (mul (of_atom x) (product_rule rest))
  end.

Definition sum_rule (slope : atom -> poly) : poly -> poly :=
  fold_right (fun t rest => add (scale (fst t) (product_rule slope (snd t))) rest) zero.

Fixpoint chain_rule (x : atom) : poly :=
  let 'Atom h a b := x in
  if varies x then
    let inner := sum_rule chain_rule a in
    match h with
    | Exp power => mul (of_atom x) (scale power inner)
    | Ln => mul inner (inverse a)
    | Sqrt => mul inner (inverse (scale 2 (of_atom x)))
    | Over => mul (sub inner (mul (of_atom x) (sum_rule chain_rule b))) (inverse b)
    | _ => one
    end
  else zero.

Definition derivative (p : poly) : poly := sum_rule (tabulated chain_rule zero p) p.

(** Whether it is built by smooth functions, from arguments that are known to be in their domains. *)
Fixpoint smooth_atom (positive nonzero : list poly) (x : atom) : bool :=
  let 'Atom h a b := x in
  if varies x then
    forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)) a &&
    forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)) b &&
    match h with
    | Var _ Real false | Exp _ => true
    | Ln | Sqrt => existsb (same_poly a) positive
    | Over => existsb (same_poly b) nonzero
    | _ => false
    end
  else true.

Definition is_smooth (positive nonzero : list poly) : poly -> bool :=
  forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)).

(** The atoms that vary, at any depth. *)
Fixpoint varying_in (x : atom) : list atom :=
  let 'Atom h a b := x in
  let within := flat_map (fun t : Q * monomial => flat_map varying_in (snd t)) in
  if varies x then x :: within a ++ within b else [].

End Along.
