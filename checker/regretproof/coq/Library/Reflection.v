(** What an exported proof calls: the checker, applied to the cases of a game. *)

From Coq Require Import Lia.
From Regretproof.Library Require Export Games Checking.

Definition and_term (c : Q) (m rest : poly) : poly := add (scale c m) rest.

(** The world whose runs are the outcomes of a lottery, each seen as a valuation. *)
Definition world_of {n project C} {E : lottery C} {again}
    (Size : (1 <= n)%nat) (Projects : is_projection n project) (Cases : stationary E again) (see : C -> valuation) :=
  {| size := n; projection := project; runs := fun f => E (fun x => f (see x));
     size_positive := Size; projects := Projects; runs_proper := image_proper E see (whole_is_proper _ _ Cases) |}.

Definition plain_world {n project} (Size : (1 <= n)%nat) (Projects : is_projection n project) :=
  world_of Size Projects (without_draws (sure_proper tt)) (fun _ => []).

Section Cases.
  Context (s : script) (w : world) {C} {E : lottery C} {again} (Cases : stationary E again) (see : C -> valuation).

  Let seen v := exists x, possible E x /\ v = see x.
  Let round := redraw w (draws s).

  (** All but the last two parts hold by computation. *)
  Definition applies (P : Prop) :=
    check s = true -> expansions s = [] ->
    (forall x, length (see x) = width s) ->
    (forall x, round (see x) = fun f => again x (fun y => f (see y))) ->
    (forall x, possible E x -> facts_true w round (facts s) (see x)) ->
    ((forall x, possible E x -> all (size w) (all_true w round (wanted s) (see x))) -> P) -> P.

  Lemma on_seen_cases P :
    ((forall x, round (see x) = fun f => again x (fun y => f (see y))) ->
      match fixed s with Some names => are_the_runs w names (draws s) seen | None => True end) ->
    applies P.
  Proof.
    destruct Cases as [Proper Again Settled Tower].
    intros Runs Checked NoPoints Width Round Facts Conclude. apply Conclude. intros x Possible.
    apply (in_every_case s w seen Checked NoPoints); [| now apply Runs | | now exists x].
    - intros _ (y & Case & ->). split; [apply Width|]. fold round. rewrite Round.
      intros other (z & Drawn & ->)%(possible_image _ see _ (Again y)).
      split; [| now rewrite Round, (Settled y z Drawn)].
      exists z. split; [|reflexivity]. unfold possible. rewrite <- Tower.
      apply (possible_then E again z Proper Again). eauto.
    - intros _ (y & Case & ->). auto.
  Qed.

  Theorem over_draws P : fixed s = None -> applies P.
  Proof. intros NoRuns. apply on_seen_cases. now rewrite NoRuns. Qed.

  (** The fixed names are a function of the time, which is the same in all cases. *)
  Theorem over_runs (names : list nat) (shared : R -> list vector) (time : C -> R) (now : R) P :
    fixed s = Some names -> runs w = (fun f => E (fun x => f (see x))) ->
    (forall x, map (read (see x)) names = shared (time x)) -> (forall x, possible E x -> time x = now) ->
    applies P.
  Proof.
    intros Fixed Runs Shared Time. apply on_seen_cases. intros Round. rewrite Fixed.
    unfold are_the_runs. rewrite Runs. split; [|split].
    - intros v. symmetry. apply (possible_image E see), Cases.
    - intros _ _ name (x & First & ->) (y & Second & ->). revert name. apply map_ext_in_iff.
      now rewrite !Shared, !Time.
    - intros f. rewrite <- (mean_of_means _ _ Cases (fun x => f (see x))).
      apply mean_ext; [apply Cases|]. intros x _. fold round. now rewrite Round.
  Qed.
End Cases.

(** Coq's kernel compares the two sides at [Qed], which is much quicker than a tactic. *)
Ltac by_computation := intros; match goal with |- ?left = _ => exact_no_check (eq_refl left) end.
Ltac by_running := vm_cast_no_check (eq_refl true).

(** When data meets a statement, it is the data that must be unfolded. *)
#[global] Strategy expand [value truth all_true given fact_true facts_true].
#[global] Strategy opaque [eval sum minimum maximum indicator if_then_else floor ln exp sqrt Rpower].
