(** Certificates that formulas contradict each other: case splits, with a sum of known relations at each end. *)

From Regretproof.Library Require Export Cases.

(** Each formula here is one [relation]. *)
Inductive combination := Nothing | Plus (multiplier : Q) (known : formula) (rest : combination).

Inductive refutation :=
| Combination (parts : combination)
| Split (on : formula) (if_true if_false : refutation)
| Apart (nonzero : poly) (above below : refutation)
| Bit (boolean : poly) (if_one if_zero : refutation).

Definition standard (f : formula) : formula := replace_relations relation f.
Definition is_evident (c : situation) (f : formula) : bool := same_formula (simplified c (standard f)) always.

(** The multiples to add up, and whether one is above 0. An equation keeps the sign that it was written with. *)
Fixpoint multiples (c : situation) (parts : combination) : option (list poly * bool) :=
  match parts with
  | Nothing => Some ([], false)
  | Plus k (Relation s p) rest =>
      match is_evident c (Relation s p), multiples c rest, s, number_has_sign Positive k with
      | true, Some (ps, strict), Zero, _ | true, Some (ps, strict), Nonnegative, true => Some (scale k p :: ps, strict)
      | true, Some (ps, _), Positive, true => Some (scale k p :: ps, true)
      | _, _, _, _ => None
      end
  | Plus _ _ _ => None
  end.

Definition is_refuted_by (c : situation) (parts : combination) : bool :=
  match multiples c parts with
  | Some (ps, strict) => same_formula (by_bits c (if strict then Positive else Nonnegative) (total ps)) never
  | None => false
  end.

Fixpoint closes (passes : nat) (r : refutation) (case : option situation) : bool :=
  match case with
  | None => true
  | Some c =>
      let closes_if f r := closes passes r (supposing passes [f] c) in
      match r with
      | Combination parts => is_refuted_by c parts
      | Split on if_true if_false =>
          let f := standard on in closes_if f if_true && closes_if (negation f) if_false
      | Apart p above below =>
          is_evident c (Relation Nonzero p)
          && closes_if (relation Positive p) above && closes_if (relation Positive (neg p)) below
      | Bit [] _ if_zero => closes passes if_zero case
      | Bit [(_, [])] if_one _ => closes passes if_one case
      | Bit [(_, [x])] if_one if_zero =>
          is_boolean_atom x
          && closes passes if_one (deciding passes x true c) && closes passes if_zero (deciding passes x false c)
      | Bit _ _ _ => false
      end
  end.

Fixpoint formula_size (f : formula) : nat :=
  match f with Relation _ _ => 1 | Junction _ parts => S (list_sum (map formula_size parts)) end.

(** Each pass of propagation but the last uses up a relation or a conjunction. A split brings one more relation. *)
Definition refutes (r : refutation) (fs : list formula) : bool :=
  let passes := S (formula_size (Junction true fs)) in
  closes passes r (supposing passes fs (Situation Leaf [] [])).

Theorem refutes_sound w r fs v i : refutes r fs = true -> ~ Forall (fun f => holds w f v i) fs. Admitted.
