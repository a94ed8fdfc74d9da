(** How names and computed values get their normal forms. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Meaning.
Local Open Scope lazy_bool_scope.

(** A name without a binding is a real unknown. Each [why] is something known. *)
Inductive binding :=
| Alias (e : expr)
| SetTo (name e : expr)
| Narrow (name : expr) (kind : sort) (why : prop)
| Signed (name : expr) (why : prop)
| OneHot (name : nat) (bits total : prop)
| AsBit (e : expr) (why : prop).

Definition unknown (name : expr) (kind : sort) : option poly :=
  match name with Scalar k => Some (variable k kind false) | Entry k => Some (variable k kind true) | _ => None end.

Definition is_sign (p : poly) : bool := same_poly p one || same_poly p (neg one).

Section Bindings.
  Context (moving : mean_kind -> nat -> bool) (known : list prop).

  Definition reliable_number (t : table) (e : expr) : option poly :=
    if is_reliable moving known (Compare OEq e (Num 0)) then number_of t (fun _ _ => None) e else None.

  (** It says that e is one of some values, all of which pass the test. *)
  Fixpoint confines (t : table) (test : poly -> bool) (e : expr) (why : prop) : bool :=
    match why with
    | Compare OEq a b => same_expr e a &&& match reliable_number t b with Some p => test p | None => false end
    | Connect OOr P Q => confines t test e P &&& confines t test e Q
    | Connect OAnd _ Q => confines t test e Q
    | _ => false
    end.

  Definition shows_sort (t : table) (kind : sort) (e : expr) (why : prop) : bool :=
    among known why &&&
    match kind with
    | Boolean => same_prop why (Compare OEq (Binary OMul e e) e) ||| confines t is_boolean e why
    | Whole => confines t is_whole e why
    | Real => true
    end.

  Definition entry_of (t : table) (b : binding) : option (expr * poly) :=
    match b with
    | Alias e => option_map (pair (Computed e)) (reliable_number t e)
    | SetTo name e => if among known (Compare OEq name e) then option_map (pair name) (reliable_number t e) else None
    | Narrow name kind why => if shows_sort t kind name why then option_map (pair name) (unknown name kind) else None
    | Signed name why =>
        if among known why &&& confines t is_sign name why
        then let? b := unknown name Boolean in Some (name, sub (scale 2 b) one) else None
    | OneHot k bits total =>
        if shows_sort t Boolean (Entry k) bits &&& among known total
           &&& same_prop total (Compare OEq (Reduce OSum (Entry k)) (Num 1))
        then Some (Entry k, drawn k) else None
    | AsBit e why =>
        if shows_sort t Boolean e why
        then option_map (pair (Indicator (Compare ONe e (Num 0)))) (reliable_number t e) else None
    end.

  (** The table after the bindings, or after those before the first that is not justified. *)
  Fixpoint table_after (t : table) (bs : list binding) : table :=
    match bs with
    | [] => t
    | b :: later => match entry_of t b with Some entry => table_after (entry :: t) later | None => t end
    end.
End Bindings.
