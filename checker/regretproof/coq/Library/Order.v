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

Lemma is_tie_eq c : is_tie c = true <-> c = Eq.
Proof. now destruct c. Qed.

Lemma both_tie c d : c on_a_tie d = Eq <-> c = Eq /\ d = Eq.
Proof. now destruct c. Qed.

Lemma compare_fractions_eq r s : compare_fractions r s = Eq <-> r = s.
Proof.
  destruct r, s. unfold compare_fractions. rewrite both_tie, Z.compare_eq_iff, Pos.compare_eq_iff.
  cbn. intuition congruence.
Qed.

Lemma compare_lists_eq {A} (compare : A -> A -> comparison) xs :
  (forall x, In x xs -> forall y, compare x y = Eq <-> x = y) ->
  forall ys, compare_lists compare xs ys = Eq <-> xs = ys.
Proof.
  induction xs as [|x xs IH]; intros exact [|y ys]; try easy.
  cbn. rewrite both_tie, exact, IH by auto using in_eq, in_cons. intuition congruence.
Qed.

Lemma compare_polys_with_eq compare p :
  (forall x, In x (atoms p) -> forall y, compare x y = Eq <-> x = y) ->
  forall q, compare_polys_with compare p q = Eq <-> p = q.
Proof.
  intros exact. apply compare_lists_eq. intros [c m] in_p [d n]. cbn [fst snd].
  rewrite both_tie, compare_fractions_eq, compare_lists_eq; [intuition congruence|].
  intros x in_m. apply exact, in_flat_map. eauto.
Qed.

Lemma head_determined g h :
  head_rank g = head_rank h -> head_name g = head_name h -> head_power g = head_power h -> g = h.
Proof.
  destruct g as [|? [] []| | | | | | | | | | | | | | | |], h as [|? [] []| | | | | | | | | | | | | | | |];
    try discriminate; cbn; congruence.
Qed.

Lemma compare_heads_refl x : compare_heads x x = Eq.
Proof. destruct x. cbn. now rewrite Pos.compare_refl, Nat.compare_refl. Qed.

Lemma compare_atoms_eq x : forall y, compare_atoms x y = Eq <-> x = y.
Proof.
  induction x as [g a b IHa IHb] using atom_induction. intros [h c d]. cbn [compare_atoms compare_heads].
  rewrite !both_tie, Pos.compare_eq_iff, Nat.compare_eq_iff, !compare_polys_with_eq, compare_fractions_eq by assumption.
  split; [|now intros [= -> -> ->]]. intros ([] & -> & -> & ?). f_equal. now apply head_determined.
Qed.

Lemma compare_monomials_eq m n : compare_monomials m n = Eq <-> m = n.
Proof. apply compare_lists_eq. intros. apply compare_atoms_eq. Qed.

Lemma compare_polys_eq p q : compare_polys p q = Eq <-> p = q.
Proof. apply compare_polys_with_eq. intros. apply compare_atoms_eq. Qed.

Lemma compare_lists_refl {A} (compare : A -> A -> comparison) xs :
  (forall x, compare x x = Eq) -> compare_lists compare xs xs = Eq.
Proof. intros refl. induction xs; cbn; now rewrite ?refl. Qed.

Lemma same_outline p : compare_polys_with compare_heads p p = Eq.
Proof.
  apply compare_lists_refl. intros t. apply both_tie. split; [now apply compare_fractions_eq|].
  apply compare_lists_refl, compare_heads_refl.
Qed.

Lemma same_atom_eq x y : same_atom x y = true <-> x = y.
Proof. unfold same_atom. rewrite is_tie_eq. apply compare_atoms_eq. Qed.

Lemma same_poly_eq p q : same_poly p q = true <-> p = q.
Proof. unfold same_poly. rewrite is_tie_eq. apply compare_polys_eq. Qed.
