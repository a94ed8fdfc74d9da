(** An expression is safe where each logarithm that is reached has a positive argument. Its conditions see to that.

    The conditions inside a mean or a sum speak of one outcome and one index, so they must hold on a whole region.
    Nor may they be taken as true from the start, since their own normal forms are right only where they are safe. *)

From Coq Require Import FunctionalExtensionality.
From Regretproof.Library Require Export Averages Conditions.

Definition region := valuation -> nat -> Prop.
Definition on (S X : region) : Prop := forall v i, S v i -> X v i.

(** What a mean of this kind reads, from v. *)
Definition outcome (round : valuation -> lottery valuation) (cases : valuation -> Prop) (k : mean_kind) v other :=
  cases other /\ (k = OverRound -> possible (round v) other).

Fixpoint safe_expr w round cases (e : expr) (v : valuation) (i : nat) : Prop :=
  let safe := safe_expr w round cases in
  match e with
  | Num _ | Count | Scalar _ | Entry _ | Computed _ _ _ | Term _ => True
  | Unary _ a => safe a v i /\ (takes_logarithm e = true -> 0 < value w round a v i)
  | Binary _ a b => safe a v i /\ safe b v i /\ (takes_logarithm e = true -> 0 < value w round a v i)
  | Pow a _ => safe a v i
  | If test a b =>
      safe_prop w round cases test v i /\
      (truth w round test v i -> safe a v i) /\ (~ truth w round test v i -> safe b v i)
  | Indicator P => safe_prop w round cases P v i
  | Reduce _ a | Projected a => forall j, (j < size w)%nat -> safe a v j
  | RoundMean a => forall other, outcome round cases OverRound v other -> safe a other i
  | RunMean a => forall other, outcome round cases OverRuns v other -> safe a other i
  end
with safe_prop w round cases (P : prop) (v : valuation) (i : nat) : Prop :=
  let safe := safe_prop w round cases in
  match P with
  | Truth _ => True
  | Compare _ a b => safe_expr w round cases a v i /\ safe_expr w round cases b v i
  | Not P => safe P v i
  | Connect c P Q => safe P v i /\ (truth w round (reached c P) v i -> safe Q v i)
  | Cases test P Q =>
      safe test v i /\ (truth w round test v i -> safe P v i) /\ (~ truth w round test v i -> safe Q v i)
  | All P | Any P => forall j, (j < size w)%nat -> safe P v j
  | First count P => safe_expr w round cases count v i /\ forall j, (j < size w)%nat -> safe P v j
  end.

Section Safety.
  Context (w : world) (round : valuation -> lottery valuation) (cases : valuation -> Prop).

  Notation value := (value w round).
  Notation truth := (truth w round).
  Notation outcome := (outcome round cases).
  Notation safe_expr := (safe_expr w round cases).
  Notation safe_prop := (safe_prop w round cases).

  Definition everywhere : region := fun v i => cases v /\ (i < size w)%nat.

  Lemma safe_without_logarithms :
    (forall e, expr_has takes_logarithm is_computed e = false -> forall v i, safe_expr e v i) /\
    (forall P, prop_has takes_logarithm is_computed P = false -> forall v i, safe_prop P v i).
  Proof.
    apply expr_prop_induction; cbn [expr_has prop_has is_computed Safety.safe_expr Safety.safe_prop]; intros;
      repeat match goal with none : _ || _ = false |- _ => apply orb_false_elim in none as [] end;
      repeat split; auto; congruence.
  Qed.

  (** * Regions *)

  (** The region has all outcomes of the means that an expression has. *)
  Definition fits (S : region) (has_mean : mean_kind -> bool) : Prop :=
    on S everywhere /\ forall k v other i, has_mean k = true -> outcome k v other -> S v i -> S other i.

  Lemma everywhere_fits has_mean : fits everywhere has_mean.
  Proof. split; [easy|]. now intros k v other i _ [] []. Qed.

  Lemma fits_fewer S has_mean fewer :
    fits S has_mean -> (forall k, fewer k = true -> has_mean k = true) -> fits S fewer.
  Proof. intros [inside closed] less. split; eauto. Qed.

  Definition is_steady (moving : mean_kind -> nat -> bool) : Prop :=
    forall k v other, cases v -> outcome k v other ->
      differs_only_in (moving k) v other /\ (k = OverRound -> round other = round v).

  Context (moving : mean_kind -> nat -> bool) (steady : is_steady moving).

  Lemma protection_lasts guard has_mean k v other : protects moving guard has_mean = true -> has_mean k = true ->
    cases v -> outcome k v other -> truth guard other = truth guard v.
  Proof.
    unfold protects. rewrite forallb_forall. intros protected has is_case is_outcome.
    destruct (steady k v other is_case is_outcome) as [same_names same_round].
    apply (same_sources w (is_moving moving k)).
    - intros [] source still; try discriminate; extensionality i; cbn [Expressions.value].
      + now rewrite same_names.
      + now rewrite same_names.
      + destruct k; [now rewrite same_round|discriminate].
      + reflexivity.
    - specialize (protected k). rewrite has, negb_true_iff in protected. destruct k; auto with datatypes.
  Qed.

  (** * How the conditions of an expression follow from those of its parts *)

  (** If each condition is true once it is safe, then they are all safe, and X holds. *)
  Definition secure (S : region) (ds : list prop) (X : region) : Prop :=
    (forall d, In d ds -> on S (safe_prop d) -> on S (truth d)) -> on S X /\ forall d, In d ds -> on S (safe_prop d).

  Lemma secure_weaker S ds X Y : secure S ds X -> (on S X -> on S Y) -> secure S ds Y.
  Proof. unfold secure. tauto. Qed.

  Lemma secure_app S old ds X Y : secure S old X ->
    (on S X -> (forall d, In d old -> on S (truth d)) -> secure S ds Y) -> secure S (old ++ ds) Y.
  Proof.
    intros first second granted. destruct first as [has_X old_safe]; [auto with datatypes|].
    destruct second as [has_Y safe]; auto with datatypes.
    split; trivial. intros d [|]%in_app_or; auto.
  Qed.

  Lemma secure_beyond S old ds X :
    (forall d, In d old -> on S (truth d)) -> secure S ds X -> secure S (beyond old ds) X.
  Proof.
    intros old_true secured granted. destruct secured as [has_X safe].
    - intros d inside. destruct (among old d) eqn:is_old; [auto using among_in|].
      apply granted, filter_In. now rewrite is_old.
    - split; trivial. intros d [inside _]%filter_In. auto.
  Qed.

  Lemma secure_merged S old ds X Y : secure S old X -> (on S X -> secure S ds Y) -> secure S (merged old ds) Y.
  Proof. intros first second. apply (secure_app _ _ _ _ _ first). auto using secure_beyond. Qed.

  Lemma secure_both S old ds X Y :
    secure S old X -> secure S ds Y -> secure S (merged old ds) (fun v i => X v i /\ Y v i).
  Proof.
    intros first second. apply (secure_merged _ _ _ _ _ first). intros has_X.
    apply (secure_weaker _ _ _ _ second). intros has_Y v i here. auto.
  Qed.

  Lemma secure_guarded S old guard has_mean ds X :
    fits S has_mean -> on S (safe_prop guard) -> (forall d, In d old -> on S (truth d)) ->
    (forall S', fits S' has_mean -> secure S' ds X) ->
    secure S (guarded moving old guard has_mean ds) (fun v i => truth guard v i -> X v i).
  Proof.
    intros fit safe_guard old_true secured.
    replace (guarded moving old guard has_mean ds)
      with (if protects moving guard has_mean then map (Connect OImplies guard) (beyond old ds) else beyond old ds)
      by (unfold guarded; now destruct (beyond old ds), protects).
    destruct (protects moving guard has_mean) eqn:protected.
    - intros granted. destruct (secure_beyond (fun v i => S v i /\ truth guard v i) old ds X) as [has_X safe].
      + intros d inside v i [here _]. now apply old_true.
      + destruct fit as [inside closed]. apply secured. split; [intros v i []; auto|].
        intros k v other i has is_outcome [here passed].
        rewrite (protection_lasts guard has_mean k v other); eauto. now apply (inside v i).
      + intros d inside safe v i [here passed]. apply (granted _ (in_map _ _ _ inside)); trivial. split; auto.
      + split; [intros v i; auto|]. intros _ (d & <- & inside)%in_map_iff v i here.
        split; [auto|]. intros passed. now apply safe.
    - apply (secure_weaker _ _ X); [auto using secure_beyond|]. intros has_X v i. auto.
  Qed.

  Lemma secure_branches S old test has_a has_b when unless X Y : secure S old (safe_prop test) ->
    fits S has_a -> fits S has_b ->
    (forall S', fits S' has_a -> secure S' when X) -> (forall S', fits S' has_b -> secure S' unless Y) ->
    secure S (old ++ guarded moving old test has_a when ++ guarded moving old (Not test) has_b unless)
      (fun v i => safe_prop test v i /\ (truth test v i -> X v i) /\ (~ truth test v i -> Y v i)).
  Proof.
    intros tested fit_a fit_b secure_a secure_b. apply (secure_app _ _ _ _ _ tested). intros safe_test old_true.
    eapply secure_app; [now apply secure_guarded, secure_a|]. intros has_X _.
    eapply secure_weaker; [now apply secure_guarded, secure_b|]. intros has_Y v i here.
    exact (conj (safe_test v i here) (conj (has_X v i here) (has_Y v i here))).
  Qed.

  Lemma secure_every_index S has_mean ds X : fits S has_mean -> (forall S', fits S' has_mean -> secure S' ds X) ->
    secure S (at_every_index ds) (fun v _ => forall j, (j < size w)%nat -> X v j).
  Proof.
    intros [inside closed] secured granted. set (wider v j := (j < size w)%nat /\ exists i, S v i).
    assert (widens : forall v i j, S v i -> (j < size w)%nat -> wider v j) by (unfold wider; eauto).
    assert (lifts : forall d, on wider (safe_prop d) -> on S (safe_prop (if prop_indexed d then All d else d))).
    { intros d safe v i here. destruct (inside v i here), (prop_indexed d); cbn [Safety.safe_prop]; eauto. }
    destruct (secured wider) as [has_X safe].
    - split; [intros v j (in_range & i & []%inside); now split|].
      intros k v other j has is_outcome (in_range & i & here). eauto.
    - intros d is_condition safe%lifts v j (in_range & i & here).
      pose proof (granted _ (in_map _ _ _ is_condition) safe v i here) as is_true. cbn beta in is_true.
      destruct (prop_indexed d) eqn:has_index; [now apply is_true|].
      now rewrite (proj2 (no_free_index w round j i) d has_index).
    - split; [intros v i here j in_range; eauto|]. intros _ (d & <- & is_condition)%in_map_iff. auto.
  Qed.

  Lemma secure_needs S ds (X : region) : (forall d, In d ds -> on S (safe_prop d)) ->
    on S (fun v i => (forall d, In d ds -> truth d v i) -> X v i) -> secure S ds X.
  Proof.
    intros safe follows granted. split; trivial. intros v i here. apply follows; trivial.
    intros d inside. apply granted; auto.
  Qed.

  Lemma unless_literal_in meets a condition d : In d (unless_literal meets a condition) -> d = condition.
  Proof. unfold unless_literal. destruct a; try destruct (meets _); cbn; intuition. Qed.

  Lemma needs_positive_met a v i : (forall d, In d (needs_positive a) -> truth d v i) -> 0 < value a v i.
  Proof.
    intros met. destruct a as [c| | | | | | | | | | | | | |]; try exact (met _ (in_eq _ _)).
    cbn in met. destruct (Z.ltb_spec 0 (Qnum c)) as [positive%IZR_lt|]; [|exact (met _ (in_eq _ _))].
    cbn [Expressions.value]. unfold literal. destruct (Qden c); trivial; now apply Rdiv_lt_0_compat, IZR_lt.
  Qed.

  (** An operand has no more means than the whole. *)
  Ltac operand_fits := eapply fits_fewer; [eassumption|]; unfold expr_means, prop_means;
    cbn [expr_has prop_has is_computed]; intros ? ->; now rewrite ?orb_true_r.

  (** An operation's own condition is built from safe operands. *)
  Ltac is_safe_need inside := apply unless_literal_in in inside as ->; cbn; intuition discriminate.

  Lemma conditions_secure :
    (forall e S, fits S (expr_means e) -> secure S (expr_conditions moving e) (safe_expr e)) /\
    (forall P S, fits S (prop_means P) -> secure S (prop_conditions moving P) (safe_prop P)).
  Proof.
    apply expr_prop_induction; cbn [expr_conditions prop_conditions]; try (now intros; split).
    - intros f a IH S fit. eapply secure_merged; [apply IH; operand_fits|]. intros safe. apply secure_needs.
      + intros d inside v i safe_a%safe. destruct f; try contradiction; is_safe_need inside.
      + intros v i safe_a%safe met. split; trivial. destruct f; try discriminate; auto using needs_positive_met.
    - intros f a IHa b IHb S fit.
      eapply secure_merged; [apply secure_both; [apply IHa|apply IHb]; operand_fits|]. intros safe. apply secure_needs.
      + intros d inside v i []%safe.
        destruct f; try contradiction; try apply in_app_or in inside as [inside|inside]; is_safe_need inside.
      + intros v i []%safe met. repeat split; trivial. destruct f; try discriminate; auto using needs_positive_met.
    - intros a IH k S fit. apply IH. operand_fits.
    - intros test IHtest a IHa b IHb S fit. apply secure_branches; trivial; try apply IHtest; operand_fits.
    - intros P IH S fit. apply IH. operand_fits.
    - intros f a IH S fit. apply (secure_every_index S (expr_means a)); [operand_fits|exact IH].
    - intros a IH S fit. apply (secure_every_index S (expr_means a)); [operand_fits|exact IH].
    - intros a IH S fit. eapply secure_weaker; [apply IH; operand_fits|].
      intros safe v i here other is_outcome. now apply safe, (proj2 fit OverRound v).
    - intros a IH S fit. eapply secure_weaker; [apply IH; operand_fits|].
      intros safe v i here other is_outcome. now apply safe, (proj2 fit OverRuns v).
    - intros c a IHa b IHb S fit. apply secure_both; [apply IHa|apply IHb]; operand_fits.
    - intros P IH S fit. now apply IH.
    - intros c P IHP Q IHQ S fit. eapply secure_app; [apply IHP; operand_fits|]. intros safe_P old_true.
      eapply secure_weaker; [apply secure_guarded, IHQ; [operand_fits|now destruct c|trivial]|].
      intros safe_Q v i here. exact (conj (safe_P v i here) (safe_Q v i here)).
    - intros test IHtest P IHP Q IHQ S fit. apply secure_branches; trivial; try apply IHtest; operand_fits.
    - intros P IH S fit. exact (secure_every_index S _ _ _ fit IH).
    - intros P IH S fit. exact (secure_every_index S _ _ _ fit IH).
    - intros count IHcount P IHP S fit. eapply secure_merged.
      { eapply (secure_every_index S _ _ _ fit). intros S' fit'.
        apply secure_both; [apply IHcount|apply IHP]; operand_fits. }
      intros safe. assert (safe_count : on S (safe_expr count))
        by (intros v i here; now apply (safe v i here), (proj1 fit v i)).
      apply secure_needs.
      + intros d inside v i safe_here%safe_count. is_safe_need inside.
      + intros v i here _. split; [auto|apply (safe v i here)].
  Qed.

  Lemma reliable_safe known P : (forall Q, In Q known -> on everywhere (truth Q)) ->
    is_reliable moving known P = true -> on everywhere (safe_prop P).
  Proof.
    intros known_true [plain%negb_true_iff|met%all_among]%orb_prop.
    - intros v i _. now apply safe_without_logarithms.
    - apply conditions_secure; auto using everywhere_fits.
  Qed.
End Safety.
