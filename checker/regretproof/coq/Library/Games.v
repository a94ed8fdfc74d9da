(** Arguments about all runs of a game: induction over rounds, and the cases that a mean ranges over. *)

From Coq Require Import Lra Lia FunctionalExtensionality Classical.
From Regretproof.Library Require Export Lotteries.

(** Drawing [again] from an outcome changes nothing about the lottery. *)
Record stationary {C} (E : lottery C) (again : C -> lottery C) : Prop := {
  whole_is_proper : proper E;
  again_is_proper : forall x, proper (again x);
  again_is_settled : forall x y, possible (again x) y -> again y = again x;
  mean_of_means : forall f, E (fun x => again x f) = E f
}.

Lemma possible_image {A B} (E : lottery A) (g : A -> B) b :
  proper E -> possible (fun f => E (fun a => f (g a))) b <-> exists a, possible E a /\ b = g a.
Proof.
  intros Proper. rewrite (possible_then E (fun a f => f (g a)) b Proper (fun a => sure_proper (g a))).
  split; intros (a & Possible & Same); exists a; (split; [exact Possible | now apply possible_sure]).
Qed.

Lemma image_proper {A B} (E : lottery A) (g : A -> B) : proper E -> proper (fun f => E (fun a => f (g a))).
Proof. intros Proper. exact (then_proper E _ Proper (fun a => sure_proper (g a))). Qed.

Lemma without_draws {C} {E : lottery C} : proper E -> stationary E (fun x f => f x).
Proof.
  intros Proper. split; auto using sure_proper.
  now intros x y ->%possible_sure.
Qed.

Lemma size_at_least_one {n} : (1 <= n)%nat -> INR n >= 1.
Proof. intros H%le_INR. simpl in H. lra. Qed.

Lemma size_is_whole n : INR n = floor (INR n).
Proof. symmetry. apply floor_whole. exists (Z.of_nat n). apply INR_IZR_INZ. Qed.

Section Game.
  Context {state inputs : Type} {G : game state inputs}.

  (** * Single runs *)

  Definition between_rounds (assumed : Prop) legal (P : state -> Prop) k :=
    forall s, assumed -> reachable G legal k s -> P s.

  Lemma by_start (assumed : Prop) legal (P : state -> Prop) :
    (assumed -> P (first_state G)) -> between_rounds assumed legal P 0.
  Proof. intros Start s Assumed Reached. inversion Reached. auto. Qed.

  Lemma by_round (assumed : Prop) (legal : state -> inputs -> Prop) (P : state -> Prop) k :
    (forall s r, assumed -> reachable G legal k s -> (k < horizon G)%nat -> legal s r -> P (next_state G s r)) ->
    between_rounds assumed legal P (S k).
  Proof. intros Round s Assumed Reached. inversion Reached. auto. Qed.

  Lemma reachable_under {legal wider : state -> inputs -> Prop} {k s} :
    (forall s r, legal s r -> wider s r) -> reachable G legal k s -> reachable G wider k s.
  Proof. induction 2; constructor; auto. Qed.

  Definition counts_rounds (t : state -> R) := t (first_state G) = 0 /\ forall s r, t (next_state G s r) = t s + 1.

  Lemma time_is {t legal k s} : counts_rounds t -> reachable G legal k s -> t s = INR k.
  Proof. intros [Start Round]. induction 1; [exact Start | rewrite Round, S_INR; lra]. Qed.

  Lemma time_range {t legal k s} : counts_rounds t -> reachable G legal k s -> 0 <= t s <= INR (horizon G).
  Proof.
    intros Counts Reached. rewrite (time_is Counts Reached).
    split; [apply pos_INR | apply le_INR; destruct Reached; lia].
  Qed.

  Lemma time_left {t legal k s} :
    counts_rounds t -> reachable G legal k s -> (k < horizon G)%nat -> t s + 1 <= INR (horizon G).
  Proof. intros Counts Reached Left. rewrite (time_is Counts Reached), <- S_INR. now apply le_INR. Qed.

  (** * The draws of one round *)

  (** They make a lottery, which does not depend on what was drawn before it in the same round. *)
  Definition draws_afresh :=
    (forall s r, proper (redrawn G s r)) /\
    forall s r (F : lottery inputs -> R),
      redrawn G s r (fun other => F (redrawn G s other)) = redrawn G s r (fun _ => F (redrawn G s r)).

  Context (Afresh : draws_afresh).

  Lemma same_draws {s r other} : possible (redrawn G s r) other -> redrawn G s other = redrawn G s r.
  Proof.
    destruct Afresh as [Proper Same]. intros Possible.
    assert (Image : possible (fun f => redrawn G s r (fun x => f (redrawn G s x))) (redrawn G s other))
      by (apply (possible_image _ (redrawn G s)); [apply Proper | now exists other]).
    unfold possible in Image. rewrite (Same s r (fun E => indicator (E = redrawn G s other))) in Image.
    rewrite mean_constant in Image by apply Proper. symmetry. now apply indicator_positive.
  Qed.

  Lemma redrawn_twice s r f : redrawn G s r (fun other => redrawn G s other f) = redrawn G s r f.
  Proof. destruct Afresh as [Proper Same]. now rewrite (Same s r (fun E => E f)), mean_constant. Qed.

  Lemma draws_of_a_round s r : stationary (redrawn G s r) (redrawn G s).
  Proof. split; [apply Afresh | apply Afresh | apply @same_draws | apply redrawn_twice]. Qed.

  Lemma any_outcome {allowed s r other} :
    (forall x, possible (redrawn G s r) x -> allowed s x : Prop) -> possible (redrawn G s r) other ->
    whatever_is_drawn G allowed s other.
  Proof. intros Allowed Possible. unfold whatever_is_drawn. now rewrite (same_draws Possible). Qed.

  Lemma this_outcome {allowed s r} : whatever_is_drawn G allowed s r -> allowed s r.
  Proof. intros [Possible Allowed]. auto. Qed.

  Lemma drawn_under {allowed wider : state -> inputs -> Prop} :
    (forall s r, allowed s r -> wider s r) ->
    forall s r, whatever_is_drawn G allowed s r -> whatever_is_drawn G wider s r.
  Proof. intros Wider s r [Possible Allowed]. split; auto. Qed.

  (** * Means over whole runs *)

  Definition on_average (assumed : Prop) allowed (P : state -> lottery state -> Prop) k :=
    forall plan s, assumed -> keeps_to G allowed plan k -> possible (mean_after G plan k) s ->
      P s (mean_after G plan k).

  (** The state before round k + 1, with that round's inputs. *)
  Definition in_round plan k : lottery (state * inputs) := fun f =>
    histories G plan k (fun past => redrawn G (state_after G past) (plan past) (fun r => f (state_after G past, r))).

  Lemma histories_proper plan k : proper (histories G plan k).
  Proof.
    induction k as [|k Earlier]; [apply sure_proper|].
    exact (then_proper _ _ Earlier (fun past => image_proper _ (fun r => r :: past)%list (proj1 Afresh _ _))).
  Qed.

  Lemma runs_so_far plan k : stationary (mean_after G plan k) (fun s f => f s).
  Proof. exact (without_draws (image_proper _ _ (histories_proper plan k))). Qed.

  Lemma runs_with_a_round plan k :
    stationary (in_round plan k) (fun x f => redrawn G (fst x) (snd x) (fun r => f (fst x, r))).
  Proof.
    split.
    - exact (then_proper _ _ (histories_proper plan k) (fun past => image_proper _ (pair _) (proj1 Afresh _ _))).
    - intros x. apply image_proper, Afresh.
    - intros x y (r & Possible & ->)%possible_image; [|apply Afresh]. simpl. now rewrite (same_draws Possible).
    - intros f. unfold in_round. f_equal. extensionality past. simpl. apply redrawn_twice.
  Qed.

  Lemma possible_later {B} plan k (g : list inputs -> inputs -> B) b :
    possible (fun f => histories G plan k (fun past =>
      redrawn G (state_after G past) (plan past) (fun r => f (g past r)))) b <->
    exists past r, possible (histories G plan k) past /\
      possible (redrawn G (state_after G past) (plan past)) r /\ b = g past r.
  Proof.
    rewrite (possible_then _ _ b (histories_proper plan k) (fun past => image_proper _ (g past) (proj1 Afresh _ _))).
    split.
    - intros (past & Past & (r & Drawn & Same)%possible_image); [eauto | apply Afresh].
    - intros (past & r & Past & Drawn & Same). exists past. rewrite (possible_image _ (g past)) by apply Afresh. eauto.
  Qed.

  Lemma keeps_earlier {allowed plan k} : keeps_to G allowed plan (S k) -> keeps_to G allowed plan k.
  Proof. intros [Within Allowed]. split; [lia | intros j past r Before; apply Allowed; lia]. Qed.

  Lemma keeps_under {allowed wider : state -> inputs -> Prop} {plan k} :
    (forall s r, allowed s r -> wider s r) -> keeps_to G allowed plan k -> keeps_to G wider plan k.
  Proof. intros Wider [Within Allowed]. split; eauto. Qed.

  Lemma legal_choice {allowed plan k past r} :
    keeps_to G allowed plan (S k) -> possible (histories G plan k) past ->
    possible (redrawn G (state_after G past) (plan past)) r -> whatever_is_drawn G allowed (state_after G past) r.
  Proof. intros [_ Allowed] Past. apply any_outcome. eauto. Qed.

  Lemma history_reachable {allowed plan k} : keeps_to G allowed plan k ->
    forall past, possible (histories G plan k) past -> reachable G (whatever_is_drawn G allowed) k (state_after G past).
  Proof.
    induction k as [|k Earlier]; intros Keeps past Possible.
    - apply possible_sure in Possible as ->. constructor.
    - apply (possible_later plan k (fun past r => r :: past)%list) in Possible as (earlier & r & Past & Drawn & ->).
      constructor; [auto using keeps_earlier | apply Keeps | now apply (legal_choice Keeps)].
  Qed.

  Lemma outcome_reachable {allowed plan k s} :
    keeps_to G allowed plan k -> possible (mean_after G plan k) s -> reachable G (whatever_is_drawn G allowed) k s.
  Proof.
    intros Keeps (past & Past & ->)%(possible_image _ (state_after G) s (histories_proper plan k)).
    now apply (history_reachable Keeps).
  Qed.

  Lemma outcome_before {plan k x} : possible (in_round plan k) x -> possible (mean_after G plan k) (fst x).
  Proof.
    intros (past & r & Past & _ & ->)%(possible_later plan k (fun past r => (state_after G past, r))).
    apply (possible_image _ (state_after G) _ (histories_proper plan k)). now exists past.
  Qed.

  Lemma outcome_legal {allowed plan k x} :
    keeps_to G allowed plan (S k) -> possible (in_round plan k) x -> whatever_is_drawn G allowed (fst x) (snd x).
  Proof.
    intros Keeps (past & r & Past & Drawn & ->)%(possible_later plan k (fun past r => (state_after G past, r))).
    now apply (legal_choice Keeps).
  Qed.

  Lemma outcome_after plan k s : possible (mean_after G plan (S k)) s <->
    exists x, possible (in_round plan k) x /\ s = next_state G (fst x) (snd x).
  Proof. exact (possible_image (in_round plan k) _ s (whole_is_proper _ _ (runs_with_a_round plan k))). Qed.

  Lemma outcome_next {plan k x} :
    possible (in_round plan k) x -> possible (mean_after G plan (S k)) (next_state G (fst x) (snd x)).
  Proof. intros Possible. apply outcome_after. eauto. Qed.

  Lemma mean_before {assumed allowed P plan k x} :
    on_average assumed allowed P k -> assumed -> keeps_to G allowed plan (S k) -> possible (in_round plan k) x ->
    P (fst x) (fun f => in_round plan k (fun y => f (fst y))).
  Proof.
    intros Known Assumed Keeps Possible.
    replace (fun f => in_round plan k (fun y => f (fst y))) with (mean_after G plan k).
    - auto using keeps_earlier, outcome_before.
    - extensionality f. unfold mean_after, in_round. f_equal. extensionality past.
      symmetry. apply (mean_constant _ (f (state_after G past))), Afresh.
  Qed.

  Lemma mean_by_start (assumed : Prop) allowed (P : state -> lottery state -> Prop) :
    (forall plan, assumed -> keeps_to G allowed plan 0 -> possible (mean_after G plan 0) (first_state G) ->
      P (first_state G) (mean_after G plan 0)) ->
    on_average assumed allowed P 0.
  Proof.
    intros Start plan s Assumed Keeps Possible.
    pose proof (proj1 (possible_sure _ _) Possible) as ->. auto.
  Qed.

  Lemma mean_by_round (assumed : Prop) allowed (P : state -> lottery state -> Prop) k :
    (forall plan x, assumed -> keeps_to G allowed plan (S k) -> possible (in_round plan k) x ->
      P (next_state G (fst x) (snd x)) (mean_after G plan (S k))) ->
    on_average assumed allowed P (S k).
  Proof. intros Round plan s Assumed Keeps (x & Possible & ->)%outcome_after. auto. Qed.
End Game.

Arguments between_rounds {state inputs} G.
Arguments counts_rounds {state inputs} G.
Arguments draws_afresh {state inputs} G.
Arguments on_average {state inputs} G.
Arguments in_round {state inputs} G.
