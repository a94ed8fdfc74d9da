(** Means in normal form: over the draws of one round, which are worked out, and over whole runs, which stay atoms. *)

From Coq Require Import FunctionalExtensionality.
From Regretproof.Library Require Export Draws.

(** * One round *)

(** Each draw comes with the normal form of its chance. The last is worked out first. *)
Fixpoint over_draws (draws : list (draw * poly)) : poly -> option poly :=
  match draws with
  | [] => Some
  | (d, chance) :: later =>
      let over_first := over_draw d chance in
      let over_later := over_draws later in
      fun p => match over_later p with Some q => over_first q | None => None end
  end.

Definition round_mean (draws : list (draw * poly)) : averaging :=
  {| mean_of := over_draws draws; moves := is_drawn (map fst draws) |}.

Definition names_one_of (moving : nat -> bool) (e : expr) : bool :=
  match e with Scalar name | Entry name => moving name | Term p => has_atom (varies moving) p | _ => false end.

Definition may_read (moving : nat -> bool) : expr -> bool := expr_has (names_one_of moving) (fun _ => false).

Lemma still_expression w moving v other : differs_only_in moving v other ->
  (forall e, may_read moving e = false -> value w no_draws e other = value w no_draws e v) /\
  (forall P, prop_has (names_one_of moving) (fun _ => false) P = false ->
    truth w no_draws P other = truth w no_draws P v).
Proof.
  intros same. unfold may_read.
  apply expr_prop_induction; cbn [expr_has prop_has names_one_of negb andb orb]; intros;
    extensionality i; cbn [value truth]; rewrite ?orb_false_iff in *; unfold no_draws in *.
  all: repeat match goal with IH : _ = false -> _ |- _ => rewrite IH by tauto; clear IH end; trivial.
  - now rewrite same.
  - now rewrite same.
  - now apply (still_term w moving).
Qed.

(** The names are below [width], no chance reads its own draw or a later one, and no coin's has a free index. *)
Fixpoint draws_in_order (width : nat) (draws : list (draw * poly)) : bool :=
  match draws with
  | [] => true
  | (d, chance) :: later =>
      let stale := is_drawn (map fst draws) in
      (draw_name d <? width)%nat && negb (may_read stale (draw_chance d)) && negb (has_atom (varies stale) chance) &&
      has_shape d chance && draws_in_order width later
  end.

Definition closed_under_draws w (width : nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  forall v, cases v -> length v = width /\
    forall other, possible (redraw w draws v) other -> cases other /\ redraw w draws other = redraw w draws v.

Definition chances_agree w (draws : list (draw * poly)) (cases : valuation -> Prop) : Prop :=
  forall d p v i, In (d, p) draws -> cases v -> (i < size w)%nat -> chance_agrees w d p v i.

Lemma chance_still_agrees w moving d chance v other i : differs_only_in moving v other ->
  may_read moving (draw_chance d) = false -> has_atom (varies moving) chance = false ->
  chance_agrees w d chance other i -> chance_agrees w d chance v i.
Proof.
  intros same same_value%(still_expression w moving v other same) still. unfold chance_agrees.
  rewrite (still_term w moving v other chance i same still), same_value.
  destruct d; cbn [sensible draw_chance] in *; rewrite !Forall_cons_iff; cbn [truth value]; now rewrite same_value.
Qed.

(** Midway through the draws, [v] need not be a case. But its next chance is that of any of its outcomes. *)
Lemma eval_over_draws w cases draws i : chances_agree w draws cases -> (i < size w)%nat ->
  forall v p q, draws_in_order (length v) draws = true ->
  (forall other, possible (redraw w (map fst draws) v) other -> cases other) -> over_draws draws p = Some q ->
  eval w q v i = redraw w (map fst draws) v (fun other => eval w p other i).
Proof.
  intros agree in_range. induction draws as [|[d chance] later IH]; intros v p q; [now intros _ _ [= <-]|].
  cbn [draws_in_order over_draws map fst]. rewrite !andb_true_iff, !negb_true_iff, Nat.ltb_lt.
  intros ((((has_name & still_expr) & still_poly) & shaped) & in_order) outcomes.
  destruct (over_draws later p) as [r|] eqn:found_later; [intros found|discriminate].
  rewrite redraw_cons, (eval_over_draw w d chance v r q i); trivial.
  - apply mean_ext; [apply redraw_proper|]. intros next is_next. apply IH; trivial.
    + intros d' chance' other j is_later. apply agree. now right.
    + apply draw_writes in is_next as [x ->]. now rewrite write_length.
    + intros other is_outcome. apply outcomes, possible_redraw_cons. eauto.
  - destruct (something_possible _ (redraw_proper w (d :: map fst later) v)) as [other is_outcome].
    intros j j_in_range.
    apply (chance_still_agrees w _ d chance v other j (redraw_differs _ _ _ _ is_outcome)); trivial.
    apply agree; auto with datatypes.
Qed.

Theorem round_mean_averages w width draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases ->
  chances_agree w draws cases -> averages w (round_mean draws) (redraw w (map fst draws)) cases.
Proof.
  intros in_order closed agree v is_case. destruct (closed v is_case) as [<- outcomes]. repeat apply conj.
  - apply redraw_proper.
  - intros other chance. destruct (outcomes other chance). cbn [moves round_mean]. eauto using redraw_differs.
  - intros p q i in_range. apply (eval_over_draws w cases); trivial. apply outcomes.
Qed.

(** * Whole runs *)

Definition as_atom (m : monomial) : option poly := Some (applied_to Mean (of_monomial m)).

(** A mean goes inside a sum. There each factor has an index, so none is a sum again. *)
Definition inside_sum (moving : nat -> bool) (m : monomial) : option poly :=
  match m with
  | [Atom Sum body _] => option_map summed (by_linearity moving as_atom body)
  | _ => as_atom m
  end.

Lemma eval_as_atom w m q v i : as_atom m = Some q -> eval w q v i = runs w (fun other => eval_monomial w m other i).
Proof.
  intros [= <-]. rewrite eval_applied_to. cbn [apply_head]. f_equal. extensionality other. apply eval_of_monomial.
Qed.

Lemma eval_inside_sum w moving m q v i : (forall other, possible (runs w) other -> differs_only_in moving v other) ->
  inside_sum moving m = Some q -> eval w q v i = runs w (fun other => eval_monomial w m other i).
Proof.
  intros same. destruct m as [|[[] body b] [|]]; try apply eval_as_atom. cbn [inside_sum].
  destruct (by_linearity moving as_atom body) as [inner|] eqn:found; intros [= <-].
  transitivity (runs w (fun other => sum (size w) (eval w body other))).
  - rewrite eval_summed, mean_sum by apply runs_proper. apply sum_ext. intros j _.
    apply (eval_by_linearity w _ _ _ v j _ _ (runs_proper w) same found). auto using eval_as_atom.
  - f_equal. extensionality other. symmetry. apply Rmult_1_r.
Qed.

(** The mean of a term is that of its mean over the last round, where that can be worked out. *)
Definition tower (over_round : poly -> option poly) (m : monomial) : poly :=
  match over_round (of_monomial m) with Some p => p | None => of_monomial m end.

Definition run_mean (fixed : list nat) (draws : list (draw * poly)) : averaging :=
  let moving name := negb (existsb (Nat.eqb name) fixed) in
  let over_round := over_draws draws in
  {| mean_of := termwise (fun m => by_linearity moving (inside_sum moving) (tower over_round m)); moves := moving |}.

(** The cases are the outcomes of the world's runs, which end with these draws and agree on the [fixed] names. *)
Definition are_the_runs w (fixed : list nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  (forall v, cases v <-> possible (runs w) v) /\
  (forall v other name, cases v -> cases other -> In name fixed -> read other name = read v name) /\
  (forall f, runs w (fun v => redraw w draws v f) = runs w f).

Theorem run_mean_averages w width fixed draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases ->
  chances_agree w draws cases -> are_the_runs w fixed (map fst draws) cases ->
  averages w (run_mean fixed draws) (fun _ => runs w) cases.
Proof.
  intros in_order closed agree (are_outcomes & share & end_with_draws) v is_case.
  assert (same : forall other, possible (runs w) other -> differs_only_in (moves (run_mean fixed draws)) v other).
  { intros other other_case%are_outcomes name (name' & is_fixed & ->%Nat.eqb_eq)%negb_false_iff%existsb_exists. auto. }
  split; [apply runs_proper|split].
  - intros other chance. rewrite are_outcomes. auto.
  - intros p q i in_range found. apply (eval_termwise w _ _ v i p q (runs_proper w) found). clear found.
    intros m r _ found. rewrite (eval_by_linearity w _ _ _ v i _ r (runs_proper w) same found)
      by (intros product mean; now apply eval_inside_sum).
    unfold tower. destruct (over_draws draws (of_monomial m)) as [over_round|] eqn:worked_out.
    + rewrite <- (end_with_draws (fun other => eval_monomial w m other i)).
      apply mean_ext; [apply runs_proper|]. intros other other_case%are_outcomes.
      destruct (round_mean_averages w width draws cases in_order closed agree other other_case) as (_ & _ & means).
      rewrite (means _ _ i in_range worked_out). f_equal. extensionality last. apply eval_of_monomial.
    + f_equal. extensionality other. apply eval_of_monomial.
Qed.
