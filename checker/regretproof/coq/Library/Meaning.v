(** What an expression means: its normal form. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Conditions Formulas.
Local Open Scope lazy_bool_scope.

Notation "'let?' x := a 'in' b" := (match a with Some x => b | None => None end)
  (at level 200, x name, b at level 200, only parsing).

Fixpoint map_all {A B} (f : A -> option B) (xs : list A) : option (list B) :=
  match xs with [] => Some [] | x :: rest => let? y := f x in option_map (cons y) (map_all f rest) end.

(** * The operations *)

Definition unary_form (f : unary) (p : poly) : poly :=
  match f with
  | ONeg => neg p
  | OLn => ln_of_positive p
  | OLog2 => over (ln_of_positive p) (ln_of (number 2))
  | OExp => exp_of p
  | OSqrt => sqrt_of p
  | OAbs => larger p (neg p)
  | OFloor => floor_of p
  | OCeil => neg (floor_of (neg p))
  | OHarmonic => harmonic_of p
  end.

Definition binary_form (f : binary) (p q : poly) : poly :=
  match f with
  | OAdd => add p q
  | OSub => sub p q
  | OMul => mul p q
  | ODiv => over p q
  | OPower => power_of_positive p q
  | OMin => neg (larger (neg p) (neg q))
  | OMax => larger p q
  | OBinomial => binomial_of p q
  end.

Definition reduction_form (f : reduction) (p : poly) : poly :=
  match f with OSum => summed p | OMinimum => at_largest p (neg p) | OMaximum => at_largest p p end.

Definition comparator_form (c : comparator) (p q : poly) : formula :=
  match c with
  | OLt => less p q | OLe => at_most p q | OEq => equal p q
  | ONe => unequal p q | OGe => at_most q p | OGt => less q p
  end.

Definition connective_form (c : connective) : formula -> formula -> formula :=
  match c with OAnd => both | OOr => either | OImplies => implies end.

Definition choice_form (test p q : poly) : poly := add (mul test (sub p q)) q.

(** * Expressions and statements *)

(** The normal forms of names and of computed values, the latest first. *)
Definition table := list (expr * poly).
Definition means := mean_kind -> poly -> option poly.

Definition form_in (t : table) (e : expr) : option poly :=
  option_map snd (find (fun entry => same_expr e (fst entry)) t).

(** Some statements are worked out as their indicators. *)
Inductive form := AsFormula (f : formula) | AsIndicator (p : poly).

Definition to_formula (f : form) : formula := match f with AsFormula f => f | AsIndicator p => relation Nonzero p end.
Definition to_indicator (f : form) : poly := match f with AsFormula f => indicator_of f | AsIndicator p => p end.

Section NormalForms.
  Context (t : table) (mean : means).

  Definition name_form (e : expr) (name : nat) (is_vector : bool) : poly :=
    match form_in t e with Some p => p | None => variable name Real is_vector end.

  Definition indicator_with (form_of : prop -> option form) (P : prop) : option poly :=
    match form_in t (Indicator P) with Some p => Some p | None => option_map to_indicator (form_of P) end.

  Fixpoint number_of (e : expr) : option poly :=
    match e with
    | Num c => Some (number c)
    | Count => Some size_term
    | Scalar name => Some (name_form e name false)
    | Entry name => Some (name_form e name true)
    | Computed _ => form_in t e
    | Term p => Some p
    | Unary f a => option_map (unary_form f) (number_of a)
    | Binary f a b => let? p := number_of a in option_map (binary_form f p) (number_of b)
    | Pow a k => let? p := number_of a in Some (raised p k)
    | If test a b =>
        let? c := indicator_with form_of test in let? p := number_of a in option_map (choice_form c p) (number_of b)
    | Indicator P => indicator_with form_of P
    | Reduce f a => option_map (reduction_form f) (number_of a)
    | Projected a => option_map projected (number_of a)
    | RoundMean a => let? p := number_of a in mean OverRound p
    | RunMean a => let? p := number_of a in mean OverRuns p
    end
  with form_of (P : prop) : option form :=
    match P with
    | Truth b => Some (AsFormula (if b then always else never))
    | Compare c a b => let? p := number_of a in let? q := number_of b in Some (AsFormula (comparator_form c p q))
    | Not P => let? f := form_of P in Some (AsFormula (negation (to_formula f)))
    | Connect c P Q =>
        let? f := form_of P in let? g := form_of Q in
        Some (AsFormula (connective_form c (to_formula f) (to_formula g)))
    | Cases test P Q =>
        let? c := indicator_with form_of test in
        let? p := indicator_with form_of P in let? q := indicator_with form_of Q in
        Some (AsIndicator (choice_form c p q))
    | All P => let? f := form_of P in Some (AsFormula (for_all (to_formula f)))
    | Any P => let? f := form_of P in Some (AsFormula (for_some (to_formula f)))
    | First count P =>
        let? k := number_of count in let? p := indicator_with form_of P in Some (AsIndicator (mul p (early k p)))
    end.

  Definition truth_of (P : prop) : option formula := option_map to_formula (form_of P).
End NormalForms.

(** Which formula stands for a statement: that it is defined, that it is true, or both. *)
Inductive reading := Defined | True_ | Holds.

Definition formula_of moving (t : table) (mean : means) (how : reading) (P : prop) : option formula :=
  let defined (_ : unit) := option_map every (map_all (truth_of t mean) (prop_conditions moving P)) in
  match how with
  | Defined => defined tt
  | True_ => truth_of t mean P
  | Holds => let? f := defined tt in option_map (both f) (truth_of t mean P)
  end.

(** These are the only operations whose normal forms are right under a condition. *)
Definition takes_logarithm (e : expr) : bool :=
  match e with Unary (OLn | OLog2) _ | Binary OPower _ _ => true | _ => false end.

Definition is_reliable moving (known : list prop) (P : prop) : bool :=
  negb (prop_has takes_logarithm is_computed P) ||| forallb (among known) (prop_conditions moving P).
