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
  | Computed name is_vector a, Computed name' is_vector' a' =>
      Nat.eqb name name' &&& Bool.eqb is_vector is_vector' &&& same_expr a a'
  | Projected a, Projected a' | RoundMean a, RoundMean a' | RunMean a, RunMean a' => same_expr a a'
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

Lemma same_tree_eq : (forall e e', same_expr e e' = true -> e = e') /\ (forall P P', same_prop P P' = true -> P = P').
Proof.
  apply expr_prop_induction; intros;
    match goal with same : _ _ ?other = true |- _ => destruct other; try discriminate same; cbn in same end;
    repeat match goal with same : _ &&& _ = true |- _ => apply andb_prop in same as [] end; f_equal;
    auto using internal_unary_dec_bl, internal_binary_dec_bl, internal_reduction_dec_bl, internal_comparator_dec_bl,
      internal_connective_dec_bl, eqb_prop; try now apply Nat.eqb_eq.
  - destruct c, c0. f_equal; [now apply Z.eqb_eq|now apply Pos.eqb_eq].
  - now apply same_poly_eq.
Qed.

Definition among (Ps : list prop) (P : prop) : bool := existsb (same_prop P) Ps.

Lemma among_in Ps P : among Ps P = true -> In P Ps.
Proof. now intros (P' & inside & <-%same_tree_eq)%existsb_exists. Qed.

Lemma all_among Ps Qs : forallb (among Ps) Qs = true -> incl Qs Ps.
Proof. rewrite forallb_forall. intros each Q inside. auto using among_in. Qed.

(** * Searching *)

Definition is_computed (e : expr) : bool := match e with Computed _ _ _ => true | _ => false end.
Definition is_any_mean (e : expr) : bool := match e with RoundMean _ | RunMean _ => true | _ => false end.

(** The nodes that look at the valuation or at its round. *)
Definition is_source (e : expr) : bool :=
  match e with Scalar _ | Entry _ | Term _ | RoundMean _ | RunMean _ => true | _ => false end.

Lemma same_sources w test round v round' v' :
  (forall e, is_source e = true -> test e = false -> value w round e v = value w round' e v') ->
  (forall e, expr_has test is_any_mean e = false -> value w round e v = value w round' e v') /\
  (forall P, prop_has test is_any_mean P = false -> truth w round P v = truth w round' P v').
Proof.
  intros sources. apply expr_prop_induction; cbn [expr_has prop_has is_any_mean]; intros;
    repeat match goal with none : _ || _ = false |- _ => apply orb_false_elim in none as [] end;
    try (now apply sources); extensionality i; cbn [value truth];
    now repeat match goal with IH : _ = false -> _ |- _ => rewrite IH by assumption; clear IH end.
Qed.

(** * The free index *)

Fixpoint expr_indexed (e : expr) : bool :=
  match e with
  | Num _ | Count | Scalar _ | Reduce _ _ => false
  | Entry _ | Projected _ => true
  | Term p => indexed p
  | Computed _ is_vector a => is_vector ||| expr_indexed a
  | Unary _ a | Pow a _ | RoundMean a | RunMean a => expr_indexed a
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

Lemma no_free_index w round i j :
  (forall e, expr_indexed e = false -> forall v, value w round e v i = value w round e v j) /\
  (forall P, prop_indexed P = false -> forall v, truth w round P v i = truth w round P v j).
Proof.
  apply expr_prop_induction; cbn [expr_indexed prop_indexed value truth]; intros; try discriminate;
    repeat match goal with none : _ ||| _ = false |- _ => apply orb_false_elim in none as [] end;
    repeat match goal with IH : _ = false -> _ |- _ => rewrite IH by assumption; clear IH end; trivial.
  - now apply not_indexed.
  - f_equal. extensionality other. auto.
  - f_equal. extensionality other. auto.
Qed.
