(** The conditions under which an expression is defined. *)

From Regretproof.Library Require Export Trees.
Local Open Scope lazy_bool_scope.

(** * What an operation asks of its operands *)

Definition unless_literal (meets : Q -> bool) (a : expr) (condition : prop) : list prop :=
  match a with Num c => if meets c then [] else [condition] | _ => [condition] end.

Definition needs_nonzero a := unless_literal (fun c => negb (Qnum c =? 0)%Z) a (Compare ONe a (Num 0)).
Definition needs_positive a := unless_literal (fun c => 0 <? Qnum c)%Z a (Compare OLt (Num 0) a).
Definition needs_nonnegative a := unless_literal (fun c => 0 <=? Qnum c)%Z a (Compare OLe (Num 0) a).
Definition needs_natural a :=
  unless_literal (fun c => (0 <=? Qnum c) && (Qnum c mod Zpos (Qden c) =? 0))%Z a
    (Connect OAnd (Compare OLe (Num 0) a) (Compare OEq a (Unary OFloor a))).

Definition unary_needs (f : unary) (a : expr) : list prop :=
  match f with
  | OLn | OLog2 => needs_positive a | OSqrt => needs_nonnegative a | OHarmonic => needs_natural a | _ => []
  end.

Definition binary_needs (f : binary) (a b : expr) : list prop :=
  match f with
  | ODiv => needs_nonzero b | OPower => needs_positive a | OBinomial => needs_natural a ++ needs_natural b | _ => []
  end.

(** * Lists of conditions *)

Definition beyond (old ds : list prop) : list prop := filter (fun d => negb (among old d)) ds.
Definition merged (old ds : list prop) : list prop := old ++ beyond old ds.

(** Closing over i keeps a guard about the outer i from protecting the inner one. *)
Definition at_every_index : list prop -> list prop := map (fun d => if prop_indexed d then All d else d).

Inductive mean_kind := OverRound | OverRuns.

Definition is_mean_over (k : mean_kind) (e : expr) : bool :=
  match e, k with RoundMean _, OverRound | RunMean _, OverRuns => true | _, _ => false end.

Definition expr_means (e : expr) (k : mean_kind) : bool := expr_has (is_mean_over k) is_computed e.
Definition prop_means (P : prop) (k : mean_kind) : bool := prop_has (is_mean_over k) is_computed P.

(** When the right operand of a connective is evaluated. *)
Definition reached (c : connective) (P : prop) : prop := match c with OOr => Not P | _ => P end.

Section Conditions.
  (** The names that may differ between the outcomes that a mean averages. *)
  Context (moving : mean_kind -> nat -> bool).

  Definition is_moving (k : mean_kind) (e : expr) : bool :=
    match e, k with
    | Scalar name, _ | Entry name, _ => moving k name
    | Term _, _ | RoundMean _, OverRuns => true
    | _, _ => false
    end.

  (** A mean reads every outcome, so a guard about the one that was drawn does not protect it. *)
  Definition protects (guard : prop) (has_mean : mean_kind -> bool) : bool :=
    forallb (fun k => negb (has_mean k &&& prop_has (is_moving k) is_any_mean guard)) [OverRound; OverRuns].

  Definition guarded (old : list prop) (guard : prop) (has_mean : mean_kind -> bool) (ds : list prop) : list prop :=
    match beyond old ds with
    | [] => []
    | new => if protects guard has_mean then map (Connect OImplies guard) new else new
    end.

  Fixpoint expr_conditions (e : expr) : list prop :=
    match e with
    | Num _ | Count | Scalar _ | Entry _ | Computed _ _ _ | Term _ => []
    | Unary f a => merged (expr_conditions a) (unary_needs f a)
    | Binary f a b => merged (merged (expr_conditions a) (expr_conditions b)) (binary_needs f a b)
    | Pow a _ | RoundMean a | RunMean a => expr_conditions a
    | If test a b =>
        let old := prop_conditions test in
        old ++ guarded old test (expr_means a) (expr_conditions a)
            ++ guarded old (Not test) (expr_means b) (expr_conditions b)
    | Indicator P => prop_conditions P
    | Reduce _ a | Projected a => at_every_index (expr_conditions a)
    end
  with prop_conditions (P : prop) : list prop :=
    match P with
    | Truth _ => []
    | Compare _ a b => merged (expr_conditions a) (expr_conditions b)
    | Not P => prop_conditions P
    | Connect c P Q =>
        let old := prop_conditions P in old ++ guarded old (reached c P) (prop_means Q) (prop_conditions Q)
    | Cases test P Q =>
        let old := prop_conditions test in
        old ++ guarded old test (prop_means P) (prop_conditions P)
            ++ guarded old (Not test) (prop_means Q) (prop_conditions Q)
    | All P | Any P => at_every_index (prop_conditions P)
    | First count P =>
        merged (at_every_index (merged (expr_conditions count) (prop_conditions P))) (needs_natural count)
    end.
End Conditions.

(** These are the only operations whose normal forms are right under a condition. *)
Definition takes_logarithm (e : expr) : bool :=
  match e with Unary (OLn | OLog2) _ | Binary OPower _ _ => true | _ => false end.

Definition is_reliable moving (known : list prop) (P : prop) : bool :=
  negb (prop_has takes_logarithm is_computed P) ||| forallb (among known) (prop_conditions moving P).
