(** The order in which normal forms are sorted. All that lemmas need of it is that [Eq] means equal. *)

From Regretproof.Library Require Export Terms.

(** A notation, so that the second comparison is made only after a tie. *)
Notation "c 'on_a_tie' d" := (match c with Eq => d | Lt => Lt | Gt => Gt end)
  (at level 60, right associativity, only parsing).

Definition is_tie (c : comparison) : bool := match c with Eq => true | _ => false end.

(** By how they are written, which is quicker than by size. *)
Definition compare_fractions (r s : Q) : comparison := (Qnum r ?= Qnum s)%Z on_a_tie (Qden r ?= Qden s)%positive.

Definition compare_lists {A} (compare : A -> A -> comparison) : list A -> list A -> comparison :=
  fix compare_lists xs ys :=
    match xs, ys with
    | [], [] => Eq
    | [], _ => Lt
    | _, [] => Gt
    | x :: xs, y :: ys => compare x y on_a_tie compare_lists xs ys
    end.

Definition compare_polys_with (compare : atom -> atom -> comparison) : poly -> poly -> comparison :=
  compare_lists (fun s t => compare_fractions (fst s) (fst t) on_a_tie compare_lists compare (snd s) (snd t)).

Definition head_rank (h : head) : positive :=
  match h with
  | Var _ Boolean false => 1 | Var _ Whole false => 2 | Var _ Real false => 3
  | Var _ Boolean true => 4 | Var _ Whole true => 5 | Var _ Real true => 6
  | Size => 7 | Drawn _ => 8 | Exp _ => 9 | Over => 10 | Ln => 11 | Sqrt => 12 | Floor => 13 | Harmonic => 14
  | Binomial => 15 | Max => 16 | IsZero => 17 | IsNonnegative => 18
  | Sum => 19 | Project => 20 | Early => 21 | Mean => 22 | At => 23
  end.

Definition head_name (h : head) : nat := match h with Var name _ _ | Drawn name => name | _ => O end.

Definition compare_heads (x y : atom) : comparison :=
  let 'Atom g _ _ := x in
  let 'Atom h _ _ := y in
  (head_rank g ?= head_rank h)%positive on_a_tie (head_name g ?= head_name h)%nat.

Definition head_power (h : head) : Q := match h with Exp power => power | _ => 1 end.

(** The power comes last, so that the powers of one exponential are neighbours. *)
Fixpoint compare_atoms (x y : atom) : comparison :=
  let 'Atom g a b := x in
  let 'Atom h c d := y in
  compare_heads x y on_a_tie compare_polys_with compare_atoms a c on_a_tie compare_polys_with compare_atoms b d
  on_a_tie compare_fractions (head_power g) (head_power h).

Definition compare_monomials : monomial -> monomial -> comparison := compare_lists compare_atoms.
Definition compare_polys : poly -> poly -> comparison := compare_polys_with compare_atoms.
Definition same_atom (x y : atom) : bool := is_tie (compare_atoms x y).
Definition same_poly (p q : poly) : bool := is_tie (compare_polys p q).

Lemma same_atom_eq x y : same_atom x y = true <-> x = y. Admitted.
Lemma same_poly_eq p q : same_poly p q = true <-> p = q. Admitted.
