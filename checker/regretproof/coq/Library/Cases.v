(** What is known in one case of a refutation, and what follows from it by propagation. *)

From Coq Require Import Lra.
From Regretproof.Library Require Export Formulas.

Inductive search_tree := Leaf | Fork (before : search_tree) (here : formula) (after : search_tree).

Fixpoint members (t : search_tree) : list formula :=
  match t with Leaf => [] | Fork before f after => f :: members before ++ members after end.

Fixpoint is_member (f : formula) (t : search_tree) : bool :=
  match t with
  | Leaf => false
  | Fork before g after =>
      match compare_formulas f g with Lt => is_member f before | Eq => true | Gt => is_member f after end
  end.

Fixpoint with_member (f : formula) (t : search_tree) : search_tree :=
  match t with
  | Leaf => Fork Leaf f Leaf
  | Fork before g after =>
      match compare_formulas f g with
      | Lt => Fork (with_member f before) g after
      | Eq => t
      | Gt => Fork before g (with_member f after)
      end
  end.

(** The open formulas are disjunctions that the relations and the Booleans do not simplify. *)
Record situation := Situation {
  known_relations : search_tree;
  decided_bits : list (atom * bool);
  open_formulas : list formula
}.

Definition decision (c : situation) (x : atom) : option bool :=
  if is_boolean_atom x then option_map snd (find (fun entry => same_atom (fst entry) x) (decided_bits c)) else None.

(** The term with the decided Booleans put in, though not inside any function. *)
Definition with_bits (c : situation) (p : poly) : poly :=
  if has_atom (fun x => if decision c x then true else false) p
  then replace_atoms (fun x => match decision c x with Some true => one | Some false => zero | None => of_atom x end) p
  else p.

Definition by_bits (c : situation) (s : sign) (p : poly) : formula :=
  match constant (with_bits c p) with Some value => Junction (number_has_sign s value) [] | None => Relation s p end.

Definition simplified (c : situation) : formula -> formula :=
  replace_relations (fun s p =>
    if is_member (Relation s p) (known_relations c) then always
    else if is_member (negation (Relation s p)) (known_relations c) then never
    else by_bits c s p).

Definition is_settled_by (known : formula) : formula -> bool :=
  let opposite := negation known in
  has_relation (fun s p => same_formula (Relation s p) known || same_formula (Relation s p) opposite).

(** Take in some formulas, and collect those that need another look. [None] is a contradiction. *)
Fixpoint absorb (pending later : list formula) (c : situation) : option (list formula * situation) :=
  let 'Situation known bits open := c in
  match pending with
  | [] => Some (later, c)
  | f :: rest =>
      match simplified c f with
      | Junction true parts => absorb rest (parts ++ later) c
      | Junction false [] => None
      | Junction false _ as g => absorb rest later (Situation known bits (g :: open))
      | Relation _ _ as g =>
          let (changed, same) := partition (is_settled_by g) open in
          absorb rest (changed ++ later) (Situation (with_member g known) bits same)
      end
  end.

Fixpoint supposing (passes : nat) (fs : list formula) (c : situation) : option situation :=
  match passes, fs with
  | S more, _ :: _ => match absorb fs [] c with Some (later, c') => supposing more later c' | None => None end
  | _, _ => Some c
  end.

(** What a Boolean's value says about its argument, if it stands for a test. *)
Definition implied_by (x : atom) (value : bool) : formula :=
  match x with
  | Atom IsZero a _ => relation (if value then Zero else Nonzero) a
  | Atom IsNonnegative a _ => if value then relation Nonnegative a else relation Positive (neg a)
  | _ => always
  end.

Definition deciding (passes : nat) (x : atom) (value : bool) (c : situation) : option situation :=
  let (changed, same) := partition (mentions (same_atom x)) (open_formulas c) in
  let c' := Situation (known_relations c) ((x, value) :: decided_bits c) same in
  let fails s p := if has_atom (same_atom x) p then same_formula (by_bits c' s p) never else false in
  if existsb (has_relation fails) (members (known_relations c)) then None
  else supposing passes (implied_by x value :: changed) c'.
