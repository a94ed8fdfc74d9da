(** What can be seen from the shape of an expression. The lazy connectives let the VM stop early. *)

From Coq Require Import FunctionalExtensionality.
From Regretproof.Library Require Export Expressions.
Local Open Scope lazy_bool_scope.

(** * Equality *)

Scheme Equality for unary.
Scheme Equality for binary.
Scheme Equality for reduction.
Scheme Equality for comparator.
Scheme Equality for connective.

Fixpoint same_expr (e e' : expr) : bool :=
  match e, e' with
  | Num c, Num c' => Z.eqb (Qnum c) (Qnum c') &&& Pos.eqb (Qden c) (Qden c')
  | Count, Count => true
  | Scalar name, Scalar name' | Entry name, Entry name' => Nat.eqb name name'
  | Term p, Term p' => same_poly p p'
  | Computed a, Computed a' | Projected a, Projected a' | RoundMean a, RoundMean a' | RunMean a, RunMean a' =>
      same_expr a a'
  | Unary f a, Unary f' a' => unary_beq f f' &&& same_expr a a'
  | Binary f a b, Binary f' a' b' => binary_beq f f' &&& same_expr a a' &&& same_expr b b'
  | Pow a k, Pow a' k' => Nat.eqb k k' &&& same_expr a a'
  | If P a b, If P' a' b' => same_prop P P' &&& same_expr a a' &&& same_expr b b'
  | Indicator P, Indicator P' => same_prop P P'
  | Reduce f a, Reduce f' a' => reduction_beq f f' &&& same_expr a a'
  | _, _ => false
  end
with same_prop (P P' : prop) : bool :=
  match P, P' with
  | Truth b, Truth b' => Bool.eqb b b'
  | Compare c a b, Compare c' a' b' => comparator_beq c c' &&& same_expr a a' &&& same_expr b b'
  | Not P, Not P' | All P, All P' | Any P, Any P' => same_prop P P'
  | Connect c P Q, Connect c' P' Q' => connective_beq c c' &&& same_prop P P' &&& same_prop Q Q'
  | Cases test P Q, Cases test' P' Q' => same_prop test test' &&& same_prop P P' &&& same_prop Q Q'
  | First count P, First count' P' => same_expr count count' &&& same_prop P P'
  | _, _ => false
  end.

Definition among (Ps : list prop) (P : prop) : bool := existsb (same_prop P) Ps.

(** * Searching *)

Definition is_computed (e : expr) : bool := match e with Computed _ => true | _ => false end.
Definition is_any_mean (e : expr) : bool := match e with RoundMean _ | RunMean _ => true | _ => false end.

(** * The free index *)

Fixpoint expr_indexed (e : expr) : bool :=
  match e with
  | Num _ | Count | Scalar _ | Reduce _ _ => false
  | Entry _ | Projected _ => true
  | Term p => indexed p
  | Computed a | Unary _ a | Pow a _ | RoundMean a | RunMean a => expr_indexed a
  | Binary _ a b => expr_indexed a ||| expr_indexed b
  | If P a b => prop_indexed P ||| expr_indexed a ||| expr_indexed b
  | Indicator P => prop_indexed P
  end
with prop_indexed (P : prop) : bool :=
  match P with
  | Truth _ | All _ | Any _ => false
  | First _ _ => true
  | Compare _ a b => expr_indexed a ||| expr_indexed b
  | Not P => prop_indexed P
  | Connect _ P Q => prop_indexed P ||| prop_indexed Q
  | Cases test P Q => prop_indexed test ||| prop_indexed P ||| prop_indexed Q
  end.
