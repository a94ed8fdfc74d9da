(** The mean over one draw, worked out. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Averages Expressions.

Definition substituted_product (change : atom -> option poly) : monomial -> option poly :=
  fold_right (fun x => if_both mul (change x)) (Some one).

Definition substituted (change : atom -> option poly) : poly -> option poly := termwise (substituted_product change).

(** * A coin *)

Definition is_mean (x : atom) : bool := match x with Atom Mean _ _ => true | _ => false end.

(** The atom if the coin falls on this side. *)
Fixpoint on_side (name : nat) (side : poly) (x : atom) : option poly :=
  let 'Atom h a b := x in
  if negb (varies (Nat.eqb name) x) then Some (of_atom x) else
  match h, has_atom is_mean a with
  | Var _ _ _, _ => Some side
  | Drawn _, _ | At, true => None
  | _, _ => if_both (remade h) (substituted (on_side name side) a) (substituted (on_side name side) b)
  end.

Definition over_coin (name : nat) (chance : poly) (m : monomial) : option poly :=
  if_both (fun heads tails => add (mul chance (sub heads tails)) tails)
    (substituted_product (on_side name one) m) (substituted_product (on_side name zero) m).

(** * An index *)

(** The atom if the index drawn is i. Anything else that binds an index would need two at once. *)
Fixpoint if_drawn (name : nat) (x : atom) : option poly :=
  let 'Atom h a b := x in
  if negb (varies (Nat.eqb name) x) then Some (of_atom x) else
  match h with
  | Drawn _ => Some one
  | At => if same_poly b (drawn name) && negb (has_atom (varies (Nat.eqb name)) a) then Some a else None
  | Size | Var _ _ _ | Sum | Project | Early | Mean => None
  | _ => if_both (remade h) (substituted (if_drawn name) a) (substituted (if_drawn name) b)
  end.

(** A factor that all weights share changes no chance. *)
Definition without_scale (weights : poly) : poly :=
  match common_factor weights with
  | ([(c, m)], rest) => mul [(c, filter atom_indexed m)] rest
  | _ => weights
  end.

Definition over_indices (name : nat) (weights : poly) : monomial -> option poly :=
  let total := summed weights in
  let chances := mul weights (inverse total) in
  fun m =>
    let at_i := substituted_product (if_drawn name) m in
    if existsb (same_atom (Atom (Drawn name) zero zero)) m then option_map (mul chances) at_i
    else if indexed (of_monomial m) then None
    else option_map (fun p => over (summed (mul weights p)) total) at_i.

(** * Either *)

Definition over_draw (d : draw) (chance : poly) : poly -> option poly :=
  by_linearity (Nat.eqb (draw_name d))
    match d with Coin name _ => over_coin name chance | Index name _ => over_indices name (without_scale chance) end.
