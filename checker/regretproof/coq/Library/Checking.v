(** A script that passes its check is right. *)

From Coq Require Import Classical.
From Regretproof.Library Require Export Scripts.

Lemma all_true_iff w round Ps v i : all_true w round Ps v i <-> Forall (fun P => truth w round P v i) Ps.
Proof.
  induction Ps as [|P [|Q rest] IH]; [easy| |]; rewrite Forall_cons_iff, <- IH; cbn [all_true]; tauto.
Qed.

Lemma fact_applies w round fs f v i : facts_true w round fs v -> In f fs -> (i < size w)%nat ->
  Forall (fun p => truth w round (premise_prop p) v i) (premises f) -> forall P, In P (says f) -> truth w round P v i.
Proof.
  intros all_facts inside in_range met. apply Forall_forall, all_true_iff.
  assert (is_true : fact_true w round f v) by (induction fs; [|destruct inside as [->|], all_facts]; now auto).
  specialize (is_true i in_range). cbn beta in is_true. induction met as [|[]]; cbn in *; auto.
Qed.

Section Soundness.
  Context (s : script) (w : world) (cases : valuation -> Prop) (names : nat).

  Notation round := (redraw w (draws s)).
  Notation truth := (truth w round).
  Notation everywhere := (everywhere w cases).
  Notation valid f := (on everywhere (holds w f)).
  Notation all_valid fs := (forall f, In f fs -> valid f).

  Context (closed : closed_under_draws w names (draws s) cases).
  Context (of_runs : match fixed s with Some shared => are_the_runs w shared (draws s) cases | None => True end).
  Context (facts_hold : forall v, cases v -> facts_true w round (facts s) v).
  Context (expansions_hold : forall e, In e (expansions s) -> valid (taylor e)).

  Lemma script_steady : is_steady round cases (moving_in s).
  Proof.
    intros [|] v other is_case [other_case chance]; split; try discriminate.
    - now apply (redraw_differs w), chance.
    - intros _. now apply (closed v is_case), chance.
    - intros name. cbn. destruct (fixed s); [|discriminate].
      intros (name' & is_fixed & ->%Nat.eqb_eq)%negb_false_iff%existsb_exists. now apply of_runs.
  Qed.

  Lemma known_true P : In P (known_in s) -> on everywhere (truth P).
  Proof.
    intros (f & is_fact & said)%in_flat_map v i [is_case in_range]. destruct (premises f) eqn:none; [|contradiction].
    apply (fact_applies w _ (facts s) f); auto. now rewrite none.
  Qed.

  Context (t : table) (table_right : right_table w round cases t).

  Lemma with_chance_agrees d entry : with_chance s t d = Some entry ->
    fst entry = d /\ on everywhere (chance_agrees w d (snd entry)).
  Proof.
    intros [[makes_sense%all_among no_means%negb_true_iff]%andb_prop found]%if_some. succeeded.
    split; trivial. intros v i here.
    assert (same : value w no_draws (draw_chance d) v = value w round (draw_chance d) v)
      by (apply (same_sources w is_any_mean); trivial; now intros []).
    apply incl_Forall_in_iff, (Forall_impl _ (fun P is_known => known_true P is_known v i here)) in makes_sense.
    split.
    - rewrite same. eapply reliable_number_agrees; eauto using script_steady, known_true.
    - revert makes_sense. destruct d; cbn [sensible draw_chance] in *; rewrite !Forall_cons_iff;
        cbn [Expressions.truth value]; rewrite same, !Forall_nil_iff; tauto.
  Qed.

  Lemma chances_right ds chances : map_all (with_chance s t) ds = Some chances ->
    map fst chances = ds /\ chances_agree w chances cases.
  Proof.
    intros each%map_all_some.
    induction each as [|d [d' p] later rest [<- agrees]%with_chance_agrees _ [<- IH]]; split; try easy.
    intros d q v i [[= <- <-]|inside] is_case in_range; [now apply agrees|now apply IH].
  Qed.

  Context (chances : list (draw * poly)) (chances_found : map_all (with_chance s t) (draws s) = Some chances).
  Context (in_order : draws_in_order names chances = true).

  Lemma round_averages : averages w (round_mean chances) round cases.
  Proof.
    destruct (chances_right _ _ chances_found) as [same agree]. rewrite <- same in *.
    now apply (round_mean_averages w names).
  Qed.

  Lemma runs_average shared : fixed s = Some shared -> averages w (run_mean shared chances) (fun _ => runs w) cases.
  Proof.
    intros is_fixed. destruct (chances_right _ _ chances_found) as [same agree]. rewrite is_fixed in of_runs.
    apply (run_mean_averages w names); now rewrite ?same.
  Qed.

  Lemma script_means_right : right_means w round cases (means_in s chances).
  Proof.
    intros [|] p q f v i found [is_case in_range] same; unfold means_in in found.
    - destruct (round_averages v is_case) as (is_proper & outcomes & means). rewrite (means p q i in_range found).
      apply mean_ext; trivial. intros other chance. apply same. split; trivial. now apply outcomes.
    - destruct (fixed s) as [shared|] eqn:is_fixed in found; [|discriminate].
      destruct (runs_average shared is_fixed v is_case) as (is_proper & outcomes & means).
      rewrite (means p q i in_range found). apply mean_ext; trivial.
      intros other chance. apply same. split; [now apply outcomes|discriminate].
  Qed.

  Let says_on := formula_says w round cases t _ table_right script_means_right _ script_steady.

  Lemma premise_met P p f v i : may_precede s P (premise_prop p) = true -> premise_formula s t chances p = Some f ->
    everywhere v i -> holds w f v i -> truth (premise_prop p) v i.
  Proof.
    assert (at_a_point : forall Q g j, prop_means Q OverRound || prop_means Q OverRuns = false ->
      formula_of (moving_in s) t (means_in s chances) Holds Q = Some g ->
      everywhere v j -> holds w g v j -> truth Q v j).
    { intros Q g j []%orb_false_elim found here is_true.
      eapply (Forall_inv (P := fun Q => truth Q v j)),
        (says_on Holds Q g (fun v' j' => v' = v /\ j' = j) found); try easy.
      - split; [now intros ? ? [-> ->]|intros []; congruence].
      - now intros ? ? [-> ->]. }
    intros [no_means%negb_true_iff _]%andb_prop found here.
    destruct p as [Q|Q]; cbn [premise_formula] in found; [eauto|].
    succeeded. intros each%holds_for_all j in_range. eapply at_a_point; eauto. now destruct here.
  Qed.

  Lemma premises_met P ps fs v i : forallb (may_precede s P) (map premise_prop ps) = true ->
    map_all (premise_formula s t chances) ps = Some fs -> everywhere v i ->
    Forall (fun f => holds w f v i) fs -> Forall (fun p => truth (premise_prop p) v i) ps.
  Proof.
    intros precede each%map_all_some here. induction each; [constructor|].
    apply andb_prop in precede as []. intros []%Forall_cons_iff. eauto using premise_met.
  Qed.

  Lemma cited_valid fact f : In fact (facts s) -> cited s t chances fact = Some f -> valid f.
  Proof.
    unfold cited. intros is_fact found. destruct (rev (says fact)) as [|P others] eqn:last; [discriminate|].
    cbn [hd_error] in found. apply if_some in found as [checked found].
    destruct (map_all _ (premises fact)) as [before|] eqn:each; [|discriminate].
    destruct (formula_of _ _ _ _ _) as [conclusion|] eqn:reads; [injection found as <-|discriminate].
    apply andb_prop in checked as [defined%all_among precede].
    set (S v i := everywhere v i /\ Forall (fun p => truth (premise_prop p) v i) (premises fact)).
    assert (follows : on S (holds w conclusion)).
    { apply (says_on Holds P _ S reads); try discriminate.
      - split; [now intros v i []|]. intros k v other i has is_outcome [[is_case in_range] met].
        split; [now destruct is_outcome|]. rewrite Forall_forall in *. intros p inside.
        rewrite forallb_forall in precede. destruct (andb_prop _ _ (precede _ (in_map _ _ _ inside))) as [_ protected].
        rewrite (protection_lasts w _ _ _ script_steady _ _ k v other protected); auto.
      - intros v i [here met].
        pose proof (fact_applies w _ _ _ v i (facts_hold v (proj1 here)) is_fact (proj2 here) met) as said.
        apply Forall_forall. intros Q [<-|[|]%defined%in_app_or]; [|now apply said|now apply known_true].
        apply said, in_rev. rewrite last. apply in_eq. }
    intros v i here. apply holds_implies. intros met%holds_every. apply follows. split; eauto using premises_met.
  Qed.

  Lemma reliable_formula_says how P f : reliable_formula s t chances how P = Some f ->
    valid f <-> on everywhere (fun v i => Forall (fun Q => truth Q v i) (meant (moving_in s) how P)).
  Proof.
    intros found. apply says_on; [|apply everywhere_fits|].
    - destruct how; trivial. cbn [reliable_formula] in found. now destruct (is_reliable _ _ _).
    - intros ->. cbn [reliable_formula] in found. destruct (is_reliable _ _ _) eqn:reliable; [|discriminate].
      exact (reliable_safe w _ _ _ script_steady _ P known_true reliable).
  Qed.

  Lemma source_valid shown from f : all_valid shown -> source_formula s t chances shown from = Some f -> valid f.
  Proof.
    intros earlier found. destruct from as [how P|k|k|k|r|k]; cbn [source_formula] in found.
    - apply if_some in found as [are_known%all_among found].
      apply (reliable_formula_says _ _ _ found). intros v i here.
      apply Forall_forall. intros Q inside. now apply known_true; auto.
    - succeeded. eauto using cited_valid, nth_error_In.
    - eauto using nth_error_In.
    - destruct (nth_error shown k) as [g|] eqn:line; [injection found as <-|discriminate].
      intros v i [is_case in_range].
      assert (exists E, averages w (averaging_in s chances) E cases) as [E is_mean].
      { unfold averaging_in. destruct (fixed s) eqn:is_fixed in |- *; eauto using round_averages, runs_average. }
      apply (averaged_holds w _ E cases); trivial. intros other other_case.
      now apply (earlier g (nth_error_In _ _ line)).
    - succeeded. intros v i []. now apply stated_holds.
    - succeeded. eauto using nth_error_In.
  Qed.

  Lemma used_valid shown from fs : all_valid shown -> used s t chances shown from = Some fs ->
    on everywhere (fun v i => Forall (fun f => holds w f v i) fs).
  Proof.
    intros earlier. revert fs. induction from as [|u rest IH|key u rest IH]; cbn [used];
      intros fs found v i here; succeeded; constructor; try now apply IH.
    - now apply (source_valid shown u).
    - apply holds_instance, (source_valid shown u); trivial. split; [apply here|apply argmax_lt, size_positive].
  Qed.

  Lemma line_valid shown f from why :
    all_valid shown -> line_fault s t chances shown f from why = None -> valid f.
  Proof.
    unfold line_fault. intros earlier. destruct (used _ _ _ _ _) as [fs|] eqn:found; [|discriminate].
    destruct (refutes _ _) eqn:refuted; [intros _ v i here|discriminate]. apply NNPP. intros fails.
    apply (refutes_sound w _ _ v i refuted). constructor; [now apply holds_negation|now apply (used_valid shown from)].
  Qed.

  Lemma goal_met d shown : all_valid shown -> derivation_fault s t chances shown d = None ->
    on everywhere (fun v i => Forall (fun Q => truth Q v i) (meant (moving_in s) (goal_reading s) (goal s))).
  Proof.
    revert shown. induction d as [f from why rest IH|from why]; cbn [derivation_fault]; intros shown earlier.
    - destruct (line_fault _ _ _ _ _ _ _) eqn:line; [discriminate|]. apply IH.
      intros g [|[<-|[]]]%in_app_or; eauto using line_valid.
    - destruct (reliable_formula _ _ _ _ _) eqn:found; [intros line|discriminate].
      apply (reliable_formula_says _ _ _ found). eauto using line_valid.
  Qed.
End Soundness.

Lemma stages_passed s : check s = true ->
  points_are_new (width s) (expansions s) = true /\ exists chances,
    map_all (with_chance s (table_in s)) (draws s) = Some chances /\ draws_in_order (width s) chances = true /\
    forallb (among (concluded s)) (wanted s) = true /\
    derivation_fault s (table_in s) chances [] (lines s) = None.
Proof.
  unfold check, diagnosis. destruct (_ <? _)%nat; [discriminate|].
  destruct (map_all _ _) as [chances|]; [|discriminate].
  destruct (draws_in_order _ _) eqn:in_order, (points_are_new _ _), (forallb _ _); try discriminate.
  destruct (derivation_fault _ _ _ _ _) eqn:derived; [discriminate|]. eauto 6.
Qed.

(** Without draws the number of names does not matter, which leaves room for Taylor's points. *)
Lemma wanted_true s w cases names : check s = true -> draws s = [] \/ names = width s ->
  closed_under_draws w names (draws s) cases ->
  match fixed s with Some shared => are_the_runs w shared (draws s) cases | None => True end ->
  (forall v, cases v -> facts_true w (redraw w (draws s)) (facts s) v) ->
  (forall e, In e (expansions s) -> on (everywhere w cases) (holds w (taylor e))) ->
  forall v, cases v -> all (size w) (all_true w (redraw w (draws s)) (wanted s) v).
Proof.
  intros (_ & chances & found & in_order & covered%all_among & derived)%stages_passed.
  intros room closed of_runs facts_hold expansions_hold.
  pose proof (known_true s w cases facts_hold) as known_hold.
  assert (table_right : right_table w (redraw w (draws s)) cases (table_in s))
    by (apply table_after_right; [eapply script_steady; eassumption|exact known_hold|easy]).
  assert (ordered : draws_in_order names chances = true).
  { destruct room as [none| ->]; trivial. rewrite none in found. now injection found as <-. }
  intros v is_case i in_range. apply all_true_iff, (incl_Forall covered), Forall_app. split.
  - eapply (goal_met s w cases names) with (shown := []); try eassumption; easy.
  - apply Forall_forall. intros P is_known. now apply known_hold.
Qed.

(** For a goal without means. Taylor's points are put after the valuation's own values. *)
Theorem at_one_valuation (s : script) w v (P : Prop) :
  check s = true -> draws s = [] -> fixed s = None -> length v = width s ->
  (forall points, facts_true w no_draws (facts s) (v ++ points)) ->
  (forall points, all (size w) (all_true w no_draws (wanted s) (v ++ points)) -> P) -> P.
Proof.
  intros passes no_draw no_runs has_width facts_hold concludes.
  destruct (points_exist w v (expansions s)) as [points expansions_hold]; [rewrite has_width; now apply stages_passed|].
  apply (concludes points). replace no_draws with (redraw w (draws s)) in * by now rewrite no_draw.
  apply (wanted_true s w (eq (v ++ points)) (length (v ++ points))); auto.
  - rewrite no_draw. intros ? <-. split; trivial. now intros other ->%possible_sure.
  - now rewrite no_runs.
  - now intros ? <-.
  - intros e inside ? i [<- in_range]. now apply (proj1 (Forall_forall _ _) (expansions_hold i in_range)).
Qed.

Theorem in_every_case (s : script) w (cases : valuation -> Prop) :
  check s = true -> expansions s = [] -> closed_under_draws w (width s) (draws s) cases ->
  match fixed s with Some names => are_the_runs w names (draws s) cases | None => True end ->
  (forall v, cases v -> facts_true w (redraw w (draws s)) (facts s) v) ->
  forall v, cases v -> all (size w) (all_true w (redraw w (draws s)) (wanted s) v).
Proof.
  intros passes no_expansion closed of_runs facts_hold. apply (wanted_true s w cases (width s)); auto.
  now rewrite no_expansion.
Qed.
