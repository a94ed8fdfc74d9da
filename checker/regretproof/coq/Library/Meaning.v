(** What an expression means: its normal form. *)

From Coq Require Import Classical Lra Lia.
From Regretproof.Library Require Export Safety Formulas.

Notation "'let?' x := a 'in' b" := (match a with Some x => b | None => None end)
  (at level 200, x name, b at level 200, only parsing).

Fixpoint map_all {A B} (f : A -> option B) (xs : list A) : option (list B) :=
  match xs with [] => Some [] | x :: rest => let? y := f x in option_map (cons y) (map_all f rest) end.

Lemma map_all_some {A B} (f : A -> option B) xs ys : map_all f xs = Some ys -> Forall2 (fun x y => f x = Some y) xs ys.
Proof.
  revert ys. induction xs as [|x rest IH]; cbn; [now intros ys [= <-]|].
  destruct (f x) eqn:found, (map_all f rest); intros ys [= <-]. auto.
Qed.

Lemma if_some {A} (test : bool) (x : option A) y : (if test then x else None) = Some y -> test = true /\ x = Some y.
Proof. now destruct test. Qed.

(** Name the results of the steps of a computation that has succeeded. *)
Ltac succeeded := unfold option_map in *; repeat match goal with
  | found : match ?step with _ => _ end = Some _ |- _ => destruct step eqn:?; try discriminate found
  | found : Some (_, _) = Some (_, _) |- _ => injection found as <- <-
  | found : Some _ = Some _ |- _ => injection found as <-
  end.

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

Lemma literal_value c : literal c = Q2R c.
Proof. unfold literal, Q2R. destruct (Qden c); trivial. field. Qed.

Lemma eval_unary_form w f a p v i : (takes_logarithm (Unary f a) = true -> 0 < eval w p v i) ->
  eval w (unary_form f p) v i = unary_value f (eval w p v i).
Proof.
  intros positive. destruct f; cbn [unary_form unary_value]; autorewrite with eval; trivial.
  - auto using eval_ln_of_positive.
  - now rewrite eval_ln_of_positive, <- literal_value by auto.
  - unfold Rmax, Rabs. destruct Rle_dec, Rcase_abs; lra.
Qed.

Lemma eval_binary_form w f a b p q v i : (takes_logarithm (Binary f a b) = true -> 0 < eval w p v i) ->
  eval w (binary_form f p q) v i = binary_value f (eval w p v i) (eval w q v i).
Proof.
  intros positive. destruct f; cbn [binary_form binary_value]; autorewrite with eval; trivial.
  - auto using eval_power_of_positive.
  - now rewrite Ropp_Rmax, !Ropp_involutive.
Qed.

Lemma eval_reduction_form w f p g v i : all (size w) (fun j => eval w p v j = g j) ->
  eval w (reduction_form f p) v i = reduction_value f (size w) g.
Proof.
  intros same. destruct f; cbn [reduction_form reduction_value].
  - rewrite eval_summed. now apply sum_ext.
  - rewrite eval_at_largest, minimum_at_argmax, same by apply argmax_lt, size_positive.
    f_equal. apply argmax_ext. intros j in_range. now rewrite eval_neg, same.
  - rewrite eval_at_largest, maximum_at_argmax, same by apply argmax_lt, size_positive. f_equal. now apply argmax_ext.
Qed.

Lemma holds_comparator_form w c p q v i :
  holds w (comparator_form c p q) v i <-> comparator_value c (eval w p v i) (eval w q v i).
Proof.
  destruct c; cbn [comparator_form comparator_value];
    rewrite ?holds_less, ?holds_at_most, ?holds_equal, ?holds_unequal; lra.
Qed.

Lemma holds_connective_form w c f g v i :
  holds w (connective_form c f g) v i <-> connective_value c (holds w f v i) (holds w g v i).
Proof. destruct c; [apply holds_both|apply holds_either|apply holds_implies]. Qed.

Lemma eval_choice_form w (X : Prop) test p q x y v i :
  eval w test v i = indicator X -> (X -> eval w p v i = x) -> (~ X -> eval w q v i = y) ->
  eval w (choice_form test p q) v i = if_then_else X x y.
Proof.
  intros tested when unless. unfold choice_form. rewrite eval_add, eval_mul, eval_sub, tested. destruct (classic X).
  - rewrite indicator_true, if_true, when by assumption. ring.
  - rewrite indicator_false, if_false, unless by assumption. ring.
Qed.

Lemma indicator_nonzero (X : Prop) : indicator X <> 0 <-> X.
Proof. destruct (classic X); [rewrite indicator_true|rewrite indicator_false]; intuition lra. Qed.

Lemma eval_first w k p (X : nat -> Prop) v i : all (size w) (fun j => eval w p v j = indicator (X j)) ->
  (i < size w)%nat -> eval w (mul p (early k p)) v i = indicator (first (eval w k v i) X i).
Proof.
  intros marks in_range. unfold early, first. rewrite eval_mul, eval_of_atom, eval_atom_eq, marks by exact in_range.
  cbn [apply_head]. rewrite (sum_ext i _ (fun j => indicator (X j))).
  - destruct (classic (X i)).
    + rewrite indicator_true, Rmult_1_l by assumption. apply indicator_ext. tauto.
    + rewrite (indicator_false (X i)), (indicator_false (_ /\ _)) by tauto. ring.
  - intros j earlier. rewrite marks by lia. apply indicator_ext, indicator_nonzero.
Qed.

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

Definition name_form (t : table) (e : expr) (name : nat) (is_vector : bool) : poly :=
  match form_in t e with Some p => p | None => variable name Real is_vector end.

Definition indicator_with (t : table) (form_of : prop -> option form) (P : prop) : option poly :=
  match form_in t (Indicator P) with Some p => Some p | None => option_map to_indicator (form_of P) end.

Fixpoint number_of (t : table) (mean : means) (e : expr) : option poly :=
  match e with
  | Num c => Some (number c)
  | Count => Some size_term
  | Scalar name => Some (name_form t e name false)
  | Entry name => Some (name_form t e name true)
  | Computed _ _ _ => form_in t e
  | Term p => Some p
  | Unary f a => option_map (unary_form f) (number_of t mean a)
  | Binary f a b => let? p := number_of t mean a in option_map (binary_form f p) (number_of t mean b)
  | Pow a k => let? p := number_of t mean a in Some (raised p k)
  | If test a b =>
      let? c := indicator_with t (form_of t mean) test in
      let? p := number_of t mean a in option_map (choice_form c p) (number_of t mean b)
  | Indicator P => indicator_with t (form_of t mean) P
  | Reduce f a => option_map (reduction_form f) (number_of t mean a)
  | Projected a => option_map projected (number_of t mean a)
  | RoundMean a => let? p := number_of t mean a in mean OverRound p
  | RunMean a => let? p := number_of t mean a in mean OverRuns p
  end
with form_of (t : table) (mean : means) (P : prop) : option form :=
  match P with
  | Truth b => Some (AsFormula (if b then always else never))
  | Compare c a b =>
      let? p := number_of t mean a in let? q := number_of t mean b in Some (AsFormula (comparator_form c p q))
  | Not P => let? f := form_of t mean P in Some (AsFormula (negation (to_formula f)))
  | Connect c P Q =>
      let? f := form_of t mean P in let? g := form_of t mean Q in
      Some (AsFormula (connective_form c (to_formula f) (to_formula g)))
  | Cases test P Q =>
      let? c := indicator_with t (form_of t mean) test in
      let? p := indicator_with t (form_of t mean) P in
      let? q := indicator_with t (form_of t mean) Q in Some (AsIndicator (choice_form c p q))
  | All P => let? f := form_of t mean P in Some (AsFormula (for_all (to_formula f)))
  | Any P => let? f := form_of t mean P in Some (AsFormula (for_some (to_formula f)))
  | First count P =>
      let? k := number_of t mean count in
      let? p := indicator_with t (form_of t mean) P in Some (AsIndicator (mul p (early k p)))
  end.

Definition truth_of (t : table) (mean : means) (P : prop) : option formula := option_map to_formula (form_of t mean P).

(** Which formula stands for a statement: that it is defined, that it is true, or both. *)
Inductive reading := Defined | True_ | Holds.

Definition meant moving (how : reading) (P : prop) : list prop :=
  match how with Defined => prop_conditions moving P | True_ => [P] | Holds => P :: prop_conditions moving P end.

Definition formula_of moving (t : table) (mean : means) (how : reading) (P : prop) : option formula :=
  let defined (_ : unit) := option_map every (map_all (truth_of t mean) (prop_conditions moving P)) in
  match how with
  | Defined => defined tt
  | True_ => truth_of t mean P
  | Holds => let? f := defined tt in option_map (both f) (truth_of t mean P)
  end.

(** * Normal forms are right where the expression is safe *)

Section Soundness.
  Context (w : world) (round : valuation -> lottery valuation) (cases : valuation -> Prop).

  Notation value := (value w round).
  Notation truth := (truth w round).
  Notation safe_expr := (safe_expr w round cases).
  Notation safe_prop := (safe_prop w round cases).

  Definition agrees (e : expr) (p : poly) : Prop := on (everywhere w cases) (fun v i => eval w p v i = value e v i).
  Definition right_table (t : table) : Prop := forall e p, In (e, p) t -> agrees e p.

  Definition right_means (mean : means) : Prop :=
    forall k p q f v i, mean k p = Some q -> everywhere w cases v i ->
      (forall other, outcome round cases k v other -> eval w p other i = f other) ->
      eval w q v i = match k with OverRound => round v f | OverRuns => runs w f end.

  Definition stands_for (f : form) (X : Prop) v i : Prop :=
    match f with AsFormula f => holds w f v i <-> X | AsIndicator p => eval w p v i = indicator X end.

  Lemma holds_to_formula f X v i : stands_for f X v i -> holds w (to_formula f) v i <-> X.
  Proof. destruct f; trivial. cbn. rewrite holds_relation. intros ->. apply indicator_nonzero. Qed.

  Context (t : table) (mean : means) (table_right : right_table t) (means_right : right_means mean).

  Lemma form_in_agrees e p : form_in t e = Some p -> agrees e p.
  Proof.
    unfold form_in. destruct (find _ t) as [[e' p']|] eqn:found; intros [= <-].
    apply find_some in found as [inside same%same_tree_eq]. subst e. auto.
  Qed.

  Notation number_right e := (forall p v i,
    number_of t mean e = Some p -> everywhere w cases v i -> safe_expr e v i -> eval w p v i = value e v i).
  Notation form_right P := (forall f v i,
    form_of t mean P = Some f -> everywhere w cases v i -> safe_prop P v i -> stands_for f (truth P v i) v i).

  Lemma indicator_right P p v i : form_right P -> indicator_with t (form_of t mean) P = Some p ->
    everywhere w cases v i -> safe_prop P v i -> eval w p v i = indicator (truth P v i).
  Proof.
    unfold indicator_with. intros right found here safe. destruct (form_in t _) eqn:in_table; succeeded.
    - exact (form_in_agrees _ _ in_table v i here).
    - assert (stands : stands_for f (truth P v i) v i) by auto. destruct f; trivial.
      cbn [to_indicator]. rewrite eval_indicator_of. now apply indicator_ext.
  Qed.

  (** Unfold one node, and name the normal forms of its operands. *)
  Ltac step found := cbn [number_of form_of] in found; succeeded; cbn [stands_for Expressions.value Expressions.truth].

  Lemma forms_right : (forall e, number_right e) /\ (forall P, form_right P).
  Proof.
    assert (at_index : forall v i j, everywhere w cases v i -> (j < size w)%nat -> everywhere w cases v j)
      by now intros v i j [].
    apply expr_prop_induction; cbn [Safety.safe_expr Safety.safe_prop].
    - intros c p v i [= <-] _ _. rewrite eval_number. symmetry. apply literal_value.
    - intros p v i [= <-] _ _. apply eval_of_atom.
    - intros name p v i [= <-] here _. unfold name_form.
      destruct (form_in t _) eqn:in_table; [exact (form_in_agrees _ _ in_table v i here)|apply eval_of_atom].
    - intros name p v i [= <-] here _. unfold name_form.
      destruct (form_in t _) eqn:in_table; [exact (form_in_agrees _ _ in_table v i here)|apply eval_of_atom].
    - intros name is_vector e _ p v i in_table here _. exact (form_in_agrees _ _ in_table v i here).
    - now intros q p v i [= <-].
    - intros f a IH p v i found here [safe positive]. step found. erewrite <- IH in * by eauto.
      now apply (eval_unary_form w f a).
    - intros f a IHa b IHb p v i found here (safe_a & safe_b & positive). step found.
      erewrite <- IHa, <- IHb in * by eauto. now apply (eval_binary_form w f a b).
    - intros a IH k p v i found here safe. step found. rewrite eval_raised. f_equal. auto.
    - intros test IHtest a IHa b IHb p v i found here (safe_test & safe_a & safe_b). step found.
      apply eval_choice_form; auto using indicator_right.
    - intros P IH p v i found here safe. now apply (indicator_right P).
    - intros f a IH p v i found here safe. step found. apply eval_reduction_form. intros j in_range. eauto.
    - intros a IH p v i found here safe. step found. rewrite eval_projected by apply here.
      apply (projection_ext _ _ _ _ (projects w)), here. intros j in_range. eauto.
    - intros a IH p v i found here safe. step found. apply (means_right _ _ _ _ v i found here).
      intros other is_outcome. apply IH; auto. split; [apply is_outcome|apply here].
    - intros a IH p v i found here safe. step found. apply (means_right _ _ _ _ v i found here).
      intros other is_outcome. apply IH; auto. split; [apply is_outcome|apply here].
    - now intros [|] f v i [= <-].
    - intros c a IHa b IHb f v i found here [safe_a safe_b]. step found.
      now erewrite holds_comparator_form, IHa, IHb by eauto.
    - intros P IH f v i found here safe. step found.
      now rewrite holds_negation, (holds_to_formula _ (truth P v i)) by auto.
    - intros c P IHP Q IHQ f v i found here [safe_P safe_Q]. step found. rewrite holds_connective_form.
      assert (left : holds w (to_formula f0) v i <-> truth P v i) by auto using holds_to_formula.
      assert (right : truth (reached c P) v i -> holds w (to_formula f1) v i <-> truth Q v i)
        by auto using holds_to_formula.
      destruct c, (classic (truth P v i)); cbn [connective_value reached Expressions.truth] in *; tauto.
    - intros test IHtest P IHP Q IHQ f v i found here (safe_test & safe_P & safe_Q). step found.
      rewrite (eval_choice_form w (truth test v i) _ _ _ (indicator (truth P v i)) (indicator (truth Q v i)))
        by auto using indicator_right.
      destruct (classic (truth test v i)); [rewrite if_true|rewrite if_false]; trivial; apply indicator_ext; tauto.
    - intros P IH f v i found here safe. step found. rewrite holds_for_all.
      split; intros each j in_range; apply (holds_to_formula f0 (truth P v j) v j); eauto.
    - intros P IH f v i found here safe. step found. rewrite holds_for_some.
      split; intros (j & in_range & meets); exists j; split; trivial;
        apply (holds_to_formula f0 (truth P v j) v j); eauto.
    - intros count IHcount P IHP f v i found here [safe_count safe_P]. step found. erewrite <- IHcount by eauto.
      apply eval_first, here. intros j in_range. eauto using indicator_right.
  Qed.

  Lemma holds_truth_of P f v i : truth_of t mean P = Some f -> everywhere w cases v i -> safe_prop P v i ->
    holds w f v i <-> truth P v i.
  Proof. unfold truth_of. intros found here safe. succeeded. now apply holds_to_formula, forms_right. Qed.

  Context (moving : mean_kind -> nat -> bool) (steady : is_steady round cases moving).

  Lemma formula_of_parts how P f : formula_of moving t mean how P = Some f ->
    exists parts, map_all (truth_of t mean) (meant moving how P) = Some parts /\
      forall v i, holds w f v i <-> Forall (fun part => holds w part v i) parts.
  Proof.
    destruct how; cbn [formula_of meant map_all]; intros found; succeeded; rewrite ?found; eexists; split; trivial;
      intros v i; rewrite ?holds_both, ?holds_every, ?Forall_cons_iff; intuition.
  Qed.

  (** Where what a reading says is safe, its formula says just that. *)
  Lemma holds_formula_of how P f v i : formula_of moving t mean how P = Some f -> everywhere w cases v i ->
    (holds w f v i -> Forall (fun Q => safe_prop Q v i -> truth Q v i) (meant moving how P)) /\
    (Forall (fun Q => safe_prop Q v i /\ truth Q v i) (meant moving how P) -> holds w f v i).
  Proof.
    intros (parts & each%map_all_some & ->)%formula_of_parts here.
    induction each as [|Q part Qs parts found _ IH]; [now split|].
    rewrite !Forall_cons_iff. pose proof (holds_truth_of Q part v i found here). tauto.
  Qed.

  (** Where it is enough that each statement be true if it is safe, it is safe and true. *)
  Lemma meant_secured how P S : fits w round cases S (prop_means P) -> (how = True_ -> on S (safe_prop P)) ->
    on S (fun v i => Forall (fun Q => safe_prop Q v i -> truth Q v i) (meant moving how P)) ->
    on S (fun v i => Forall (fun Q => safe_prop Q v i /\ truth Q v i) (meant moving how P)).
  Proof.
    intros fit reliable granted v i here.
    assert (safe : forall Q, In Q (meant moving how P) -> safe_prop Q v i).
    { destruct how; [|intros Q [<-|[]]; now apply reliable|];
        destruct (proj2 (conditions_secure w round cases moving steady) P S fit) as [safe_P safe_conditions].
      1, 3: intros d inside safe v' i' there; apply (proj1 (Forall_forall _ _) (granted v' i' there)); cbn; auto.
      - intros Q inside. now apply safe_conditions.
      - intros Q [<-|inside]; [now apply safe_P|now apply safe_conditions]. }
    specialize (granted v i here). cbn beta in granted. rewrite Forall_forall in *. auto.
  Qed.

  Theorem formula_says how P f S : formula_of moving t mean how P = Some f ->
    fits w round cases S (prop_means P) -> (how = True_ -> on S (safe_prop P)) ->
    on S (holds w f) <-> on S (fun v i => Forall (fun Q => truth Q v i) (meant moving how P)).
  Proof.
    intros found fit reliable. pose proof (meant_secured how P S fit reliable) as secured.
    pose proof (fun v i here => holds_formula_of how P f v i found (proj1 fit v i here)) as reads.
    split; intros premise v i here.
    - eapply Forall_impl, secured, here; [now intros Q []|]. intros v' i' there. now apply reads, premise.
    - apply reads, secured; trivial. intros v' i' there. eapply Forall_impl, premise, there. auto.
  Qed.
End Soundness.
