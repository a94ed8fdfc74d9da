(** What all means share: they are linear, and they keep a comparison that holds in every case. *)

From Coq Require Import Lra Lia Classical.
From Regretproof.Library Require Export Formulas.

(** * What may differ between outcomes *)

(** A mean over whole runs is a constant, whatever it averages. *)
Fixpoint varies (moving : nat -> bool) (x : atom) : bool :=
  let 'Atom h a b := x in
  match h with
  | Var name _ _ | Drawn name => moving name
  | Mean => false
  | _ => if has_atom (varies moving) a then true else has_atom (varies moving) b
  end.

Definition differs_only_in (moving : nat -> bool) (v other : valuation) : Prop :=
  forall name, moving name = false -> read other name = read v name.

(** * Linearity

    [None] says that a mean is out of reach. *)

Definition if_both (f : poly -> poly -> poly) (p q : option poly) : option poly :=
  match p, q with Some p, Some q => Some (f p q) | _, _ => None end.

Definition termwise (f : monomial -> option poly) : poly -> option poly :=
  fold_right (fun t => if_both (fun p => add (scale (fst t) p)) (f (snd t))) (Some zero).

(** The mean of a term, from those of the products whose factors all vary. *)
Definition by_linearity (moving : nat -> bool) (of_product : monomial -> option poly) : poly -> option poly :=
  termwise (fun m =>
    match filter (varies moving) m with
    | [] => Some (of_monomial m)
    | varying => option_map (mul (of_monomial (filter (fun x => negb (varies moving x)) m))) (of_product varying)
    end).

(** * Monotonicity *)

(** [moves] says which names may differ between the outcomes. *)
Record averaging := { mean_of : poly -> option poly; moves : nat -> bool }.

(** It is the mean of [E v], from any of the [cases], and the outcomes are cases again. *)
Definition averages w (A : averaging) (E : valuation -> lottery valuation) (cases : valuation -> Prop) : Prop :=
  forall v, cases v ->
    proper (E v) /\
    (forall other, possible (E v) other ->
      cases other /\ E other = E v /\ forall name, moves A name = false -> read other name = read v name) /\
    (forall p q i, (i < size w)%nat -> mean_of A p = Some q -> eval w q v i = E v (fun other => eval w p other i)).

Definition averaged_disjunction (A : averaging) (f : formula) (parts : list formula) : formula :=
  let (varying, still) := partition (mentions (varies (moves A))) parts in
  match varying with
  | [] => f
  | [Relation ((Nonnegative | Positive | Zero) as s) p] =>
      match mean_of A p with Some q => some (still ++ [relation s q]) | None => always end
  | _ => always
  end.

(** What follows for the mean if the formula holds in every case. *)
Fixpoint averaged (A : averaging) (f : formula) : formula :=
  match f with
  | Junction true parts => every (map (averaged A) parts)
  | Junction false parts => averaged_disjunction A f parts
  | Relation _ _ => averaged_disjunction A f [f]
  end.

Theorem averaged_holds w A E cases f i : averages w A E cases -> (i < size w)%nat ->
  (forall v, cases v -> holds w f v i) -> forall v, cases v -> holds w (averaged A f) v i.
Admitted.
