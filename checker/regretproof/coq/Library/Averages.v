(** What all means share: they are linear, and they keep a comparison that holds in every case. *)

From Coq Require Import Classical FunctionalExtensionality.
From Regretproof.Library Require Export Formulas.

(** * What may differ between outcomes *)

(** A mean over whole runs is a constant, whatever it averages. *)
Fixpoint varies (moving : nat -> bool) (x : atom) : bool :=
  let 'Atom h a b := x in
  match h with
  | Var name _ _ | Drawn name => moving name
  | Mean => false
  | _ => if has_atom (varies moving) a then true else has_atom (varies moving) b
  end.

Definition differs_only_in (moving : nat -> bool) (v other : valuation) : Prop :=
  forall name, moving name = false -> read other name = read v name.

Lemma still_atom w moving v other x : differs_only_in moving v other -> varies moving x = false ->
  forall i, eval_atom w x other i = eval_atom w x v i.
Proof.
  intros same. induction x as [h a b IHa IHb] using atom_induction. intros still i. rewrite !eval_atom_eq.
  assert (arguments : has_atom (varies moving) a || has_atom (varies moving) b = false ->
    eval w a other = eval w a v /\ eval w b other = eval w b v).
  { intros [still_a still_b]%orb_false_elim. split; extensionality j; apply eval_ext; eauto using has_no_atom. }
  destruct h; cbn [apply_head];
    first [reflexivity | now rewrite (same _ still) | now destruct (arguments still) as [-> same_b]; rewrite ?same_b].
Qed.

Lemma still_term w moving v other p i : differs_only_in moving v other -> has_atom (varies moving) p = false ->
  eval w p other i = eval w p v i.
Proof. intros same still. apply eval_ext. eauto using still_atom, has_no_atom. Qed.

(** * Linearity

    [None] says that a mean is out of reach. *)

Definition if_both (f : poly -> poly -> poly) (p q : option poly) : option poly :=
  match p, q with Some p, Some q => Some (f p q) | _, _ => None end.

Definition termwise (f : monomial -> option poly) : poly -> option poly :=
  fold_right (fun t => if_both (fun p => add (scale (fst t) p)) (f (snd t))) (Some zero).

(** The mean of a term, from those of the products whose factors all vary. *)
Definition by_linearity (moving : nat -> bool) (of_product : monomial -> option poly) : poly -> option poly :=
  termwise (fun m =>
    match filter (varies moving) m with
    | [] => Some (of_monomial m)
    | varying => option_map (mul (of_monomial (filter (fun x => negb (varies moving x)) m))) (of_product varying)
    end).

Lemma if_both_some f p q r : if_both f p q = Some r -> exists p' q', p = Some p' /\ q = Some q' /\ r = f p' q'.
Proof. destruct p, q; intros [= <-]; eauto. Qed.

Lemma eval_termwise w (E : lottery valuation) f v i p q : proper E -> termwise f p = Some q ->
  (forall m r, incl m (atoms p) -> f m = Some r -> eval w r v i = E (fun other => eval_monomial w m other i)) ->
  eval w q v i = E (fun other => eval w p other i).
Proof.
  intros is_proper. revert q. induction p as [|[c m] p IH]; intros q found each.
  - injection found as <-. symmetry. exact (mean_constant E 0 is_proper).
  - apply if_both_some in found as (r & rest & found & found_rest & ->).
    rewrite eval_add, eval_scale, (each m r), (IH rest found_rest), <- mean_scale, <- mean_plus; trivial.
    + intros m' r' inside. now apply each, incl_appr.
    + apply incl_appl, incl_refl.
Qed.

Lemma eval_split w test m v i v' i' : (forall x, test x = false -> eval_atom w x v i = eval_atom w x v' i') ->
  eval_monomial w m v i =
  eval_monomial w (filter (fun x => negb (test x)) m) v' i' * eval_monomial w (filter test m) v i.
Proof.
  intros same. induction m as [|x m IH]; [cbn; ring|].
  cbn [filter]. destruct (test x) eqn:tested; cbn [negb]; rewrite !eval_monomial_cons, IH, ?(same x tested); ring.
Qed.

Lemma eval_by_linearity w (E : lottery valuation) moving of_product v i p q :
  proper E -> (forall other, possible E other -> differs_only_in moving v other) ->
  by_linearity moving of_product p = Some q ->
  (forall m r, of_product m = Some r -> eval w r v i = E (fun other => eval_monomial w m other i)) ->
  eval w q v i = E (fun other => eval w p other i).
Proof.
  intros is_proper same found each. apply (eval_termwise _ _ _ _ _ _ _ is_proper found). intros m r _.
  erewrite (mean_ext E _ _ is_proper)
    by (intros other chance; apply (eval_split w (varies moving) m other i v i); eauto using still_atom).
  rewrite mean_scale by exact is_proper.
  pose proof (eval_split w (varies moving) m v i v i (fun _ _ => eq_refl)) as here.
  destruct (filter (varies moving) m) as [|x varying].
  - intros [= <-]. now rewrite eval_of_monomial, here, <- (mean_constant E (eval_monomial w [] v i)).
  - destruct (of_product (x :: varying)) eqn:inner; intros [= <-].
    now rewrite eval_mul, eval_of_monomial, (each _ _ inner).
Qed.

(** * Monotonicity *)

(** [moves] says which names may differ between the outcomes. *)
Record averaging := { mean_of : poly -> option poly; moves : nat -> bool }.

(** It is the mean of [E v], from any of the [cases], and the outcomes are cases again. *)
Definition averages w (A : averaging) (E : valuation -> lottery valuation) (cases : valuation -> Prop) : Prop :=
  forall v, cases v ->
    proper (E v) /\
    (forall other, possible (E v) other -> cases other /\ E other = E v /\ differs_only_in (moves A) v other) /\
    (forall p q i, (i < size w)%nat -> mean_of A p = Some q -> eval w q v i = E v (fun other => eval w p other i)).

Definition averaged_disjunction (A : averaging) (f : formula) (parts : list formula) : formula :=
  let is_varying := mentions (varies (moves A)) in
  let still := filter (fun part => negb (is_varying part)) parts in
  match filter is_varying parts with
  | [] => f
  | [Relation ((Nonnegative | Positive | Zero) as s) p] =>
      match mean_of A p with Some q => some (still ++ [relation s q]) | None => always end
  | _ => always
  end.

(** What follows for the mean if the formula holds in every case. *)
Fixpoint averaged (A : averaging) (f : formula) : formula :=
  match f with
  | Junction true parts => every (map (averaged A) parts)
  | Junction false parts => averaged_disjunction A f parts
  | Relation _ _ => averaged_disjunction A f [f]
  end.

Lemma mean_has_sign {A} (E : lottery A) s f : proper E -> s <> Nonzero ->
  (forall a, possible E a -> has_sign s (f a)) -> has_sign s (E f).
Proof.
  intros is_proper convex each. destruct s.
  - now apply mean_nonnegative.
  - now apply mean_positive.
  - rewrite (mean_ext E f (fun _ => 0) is_proper each). now apply mean_constant.
  - contradiction.
Qed.

Lemma averaged_disjunction_holds w A E cases f parts i v : averages w A E cases -> (i < size w)%nat ->
  (forall v, cases v -> Exists (fun part => holds w part v i) parts) -> cases v -> holds w f v i ->
  holds w (averaged_disjunction A f parts) v i.
Proof.
  intros is_mean in_range each is_case here. destruct (is_mean v is_case) as (is_proper & outcomes & means).
  unfold averaged_disjunction. set (still := filter (fun part => negb _) parts).
  destruct (filter (mentions _) parts) as [|[s p|] [|]] eqn:varying; try (exact here || now destruct s || exact I).
  destruct (mean_of A p) as [q|] eqn:found; [|now destruct s].
  enough (s <> Nonzero -> holds w (some (still ++ [relation s q])) v i) as main by (destruct s; now try apply main).
  intros convex. apply holds_some, Exists_app.
  destruct (classic (Exists (fun part => holds w part v i) still)) as [|still_fails]; [now left|right].
  apply Exists_cons_hd, holds_relation. rewrite (means p q i in_range found).
  apply mean_has_sign; trivial. intros other (other_case & _ & same)%outcomes.
  destruct (proj1 (Exists_exists _ _) (each other other_case)) as (part & is_part & part_holds).
  destruct (mentions (varies (moves A)) part) eqn:mentioned.
  - assert (In part [Relation s p]) as [<-|[]] by (rewrite <- varying; now apply filter_In). exact part_holds.
  - destruct still_fails. apply Exists_exists. exists part. split.
    + apply filter_In. now rewrite mentioned.
    + apply (holds_ext w (varies (moves A)) part other i v i); eauto using still_atom.
Qed.

Theorem averaged_holds w A E cases f i : averages w A E cases -> (i < size w)%nat ->
  (forall v, cases v -> holds w f v i) -> forall v, cases v -> holds w (averaged A f) v i.
Proof.
  intros is_mean in_range. induction f as [s p|[|] parts IH] using formula_induction; intros each v is_case.
  - apply (averaged_disjunction_holds w A E cases); auto.
  - apply holds_every, Forall_map. rewrite Forall_forall in *. intros part is_part.
    apply IH; trivial. intros other all_hold%each%holds_junction. now apply (proj1 (Forall_forall _ _) all_hold).
  - apply (averaged_disjunction_holds w A E cases); auto. now intros other some_holds%each%holds_junction.
Qed.
