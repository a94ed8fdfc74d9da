(** The mean over one draw, worked out, and which valuations the draws can give. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Averages Expressions.

(** * The outcomes *)

Definition is_drawn (draws : list draw) (name : nat) : bool := existsb (fun d => draw_name d =? name)%nat draws.

Lemma read_written v name x : (name < length v)%nat -> read (write v name x) name = x.
Proof. unfold read. revert name. induction v; intros [|name] in_range; cbn in *; try lia; auto with arith. Qed.

Lemma write_differs v name x : differs_only_in (Nat.eqb name) v (write v name x).
Proof.
  revert name. induction v as [|y v IH]; intros [|name] [|other] differ; try easy. exact (IH name other differ).
Qed.

Lemma write_length v name x : length (write v name x) = length v.
Proof. revert name. induction v; intros [|name]; cbn; auto. Qed.

Lemma redraw_proper w draws v : proper (redraw w draws v).
Proof.
  revert v. induction draws as [|[name chance|name weight] later IH]; intros v.
  - apply sure_proper.
  - apply (then_proper (coin _) (fun x => redraw w later _)); auto using coin_proper.
  - apply (then_proper (index_by _ _) (fun x => redraw w later _)); auto using index_by_proper.
Qed.

Lemma redraw_cons w d later v : redraw w (d :: later) v = fun f => redraw w [d] v (fun next => redraw w later next f).
Proof. now destruct d. Qed.

Lemma possible_redraw_cons w d later v other : possible (redraw w (d :: later) v) other <->
  exists next, possible (redraw w [d] v) next /\ possible (redraw w later next) other.
Proof. rewrite redraw_cons. apply possible_then; auto using redraw_proper. Qed.

Lemma draw_writes w d v next : possible (redraw w [d] v) next -> exists x, next = write v (draw_name d) x.
Proof.
  destruct d as [name q|name weight]; intros chance.
  - apply (possible_then (coin _) (fun x f => f (write v name (fun _ => x)))) in chance
      as (x & _ & ->%possible_sure); eauto using coin_proper, sure_proper.
  - apply (possible_then (index_by _ _) (fun x f => f (write v name x))) in chance
      as (x & _ & ->%possible_sure); eauto using index_by_proper, sure_proper.
Qed.

Lemma redraw_differs w draws v other : possible (redraw w draws v) other -> differs_only_in (is_drawn draws) v other.
Proof.
  revert v. induction draws as [|d later IH]; intros v.
  - now intros ->%possible_sure.
  - intros (next & [x ->]%draw_writes & same%IH)%possible_redraw_cons name [not_first not_later]%orb_false_elim.
    rewrite (same name not_later). now apply write_differs.
Qed.

(** * Substitution *)

Definition substituted_product (change : atom -> option poly) : monomial -> option poly :=
  fold_right (fun x => if_both mul (change x)) (Some one).

Definition substituted (change : atom -> option poly) : poly -> option poly := termwise (substituted_product change).

Lemma eval_substituted_product w change v other i m q : substituted_product change m = Some q ->
  (forall x r, In x m -> change x = Some r -> eval w r v i = eval_atom w x other i) ->
  eval w q v i = eval_monomial w m other i.
Proof.
  revert q. induction m as [|x m IH]; intros q found each.
  - injection found as <-. apply eval_one.
  - apply if_both_some in found as (r & rest & found & found_rest & ->).
    rewrite eval_mul, (each x r), (IH rest); auto with datatypes.
Qed.

Lemma eval_substituted w change v other i p q : substituted change p = Some q ->
  (forall x r, In x (atoms p) -> change x = Some r -> eval w r v i = eval_atom w x other i) ->
  eval w q v i = eval w p other i.
Proof.
  intros found each. apply (eval_termwise w (fun f => f other) _ v i p q (sure_proper other) found).
  intros m r inside found_product. apply (eval_substituted_product _ _ _ _ _ _ _ found_product). auto.
Qed.

Lemma eval_unchanged w v name drawn x i : varies (Nat.eqb name) x = false ->
  eval w (of_atom x) v i = eval_atom w x (write v name drawn) i.
Proof. intros still. now rewrite eval_of_atom, (still_atom w _ _ _ _ (write_differs v name drawn) still). Qed.

(** * A coin *)

Definition is_mean (x : atom) : bool := match x with Atom Mean _ _ => true | _ => false end.

(** The atom if the coin falls on this side. *)
Fixpoint on_side (name : nat) (side : poly) (x : atom) : option poly :=
  let 'Atom h a b := x in
  if negb (varies (Nat.eqb name) x) then Some (of_atom x) else
  match h, has_atom is_mean a with
  | Var _ _ _, _ => Some side
  | Drawn _, _ | At, true => None
  | _, _ => if_both (remade h) (substituted (on_side name side) a) (substituted (on_side name side) b)
  end.

Definition over_coin (name : nat) (chance : poly) (m : monomial) : option poly :=
  if_both (fun heads tails => add (mul chance (sub heads tails)) tails)
    (substituted_product (on_side name one) m) (substituted_product (on_side name zero) m).

Lemma narrowed_bit kind x : bit x -> narrowed kind x = x.
Proof.
  intros is_bit. destruct kind; cbn.
  - destruct is_bit; subst; [apply indicator_false; lra|now apply indicator_true].
  - apply floor_whole. destruct is_bit; eexists; eassumption.
  - reflexivity.
Qed.

Lemma apply_head_ext w h a b a' b' v v' i :
  match h with Var _ _ _ | Drawn _ | Mean => False | _ => True end -> (i < size w)%nat ->
  all (size w) (fun j => a v j = a' v' j) -> all (size w) (fun j => b v j = b' v' j) ->
  apply_head w h a b v i = apply_head w h a' b' v' i.
Proof.
  intros is_function in_range same_a same_b.
  destruct h; try contradiction; cbn [apply_head]; rewrite ?(same_a i in_range), ?(same_b i in_range); trivial.
  - now apply sum_ext.
  - now apply (projection_ext _ _ _ _ (projects w) same_a).
  - do 2 f_equal. apply sum_ext. intros j earlier. now rewrite same_b by lia.
  - rewrite (argmax_ext _ _ _ same_b). apply same_a, argmax_lt, size_positive.
Qed.

Lemma eval_on_side w v name side s x : (name < length v)%nat -> bit s -> (forall i, eval w side v i = s) ->
  forall q i, (i < size w)%nat -> on_side name side x = Some q ->
  eval w q v i = eval_atom w x (write v name (fun _ => s)) i.
Proof.
  intros has_name is_bit is_side. induction x as [h a b IHa IHb] using atom_induction. intros q i in_range.
  cbn [on_side]. destruct (varies _ _) eqn:varying; cbn [negb]; [|intros [= <-]; now apply eval_unchanged].
  set (made := if_both _ _ _).
  assert (by_arguments : match h with Var _ _ _ | Drawn _ | Mean => False | _ => True end -> made = Some q ->
    eval w q v i = eval_atom w (Atom h a b) (write v name (fun _ => s)) i).
  { intros is_function (a' & b' & found_a & found_b & ->)%if_both_some. rewrite eval_remade, eval_atom_eq by trivial.
    apply apply_head_ext; trivial; intros j j_in_range; eapply eval_substituted; eauto. }
  destruct h; try exact (by_arguments I); try discriminate.
  - intros [= <-]. apply Nat.eqb_eq in varying as <-.
    rewrite eval_atom_eq. cbn [apply_head]. now rewrite read_written, narrowed_bit.
  - destruct (has_atom is_mean a); [discriminate|exact (by_arguments I)].
Qed.

Lemma eval_over_coin w v name chance m q i : (name < length v)%nat -> (i < size w)%nat ->
  0 <= eval w chance v i <= 1 -> over_coin name chance m = Some q ->
  eval w q v i = coin (eval w chance v i) (fun s => eval_monomial w m (write v name (fun _ => s)) i).
Proof.
  intros has_name in_range is_chance (heads & tails & found_heads & found_tails & ->)%if_both_some.
  unfold coin. rewrite if_true by exact is_chance. rewrite eval_add, eval_mul, eval_sub.
  rewrite (eval_substituted_product w _ v (write v name (fun _ => 1)) i _ _ found_heads),
    (eval_substituted_product w _ v (write v name (fun _ => 0)) i _ _ found_tails).
  - ring.
  - intros x r _. apply eval_on_side; trivial. now left.
  - intros x r _. apply eval_on_side; trivial; [now right|apply eval_one].
Qed.

(** * An index *)

(** The atom if the index drawn is i. Anything else that binds an index would need two at once. *)
Fixpoint if_drawn (name : nat) (x : atom) : option poly :=
  let 'Atom h a b := x in
  if negb (varies (Nat.eqb name) x) then Some (of_atom x) else
  match h with
  | Drawn _ => Some one
  | At => if same_poly b (drawn name) && negb (has_atom (varies (Nat.eqb name)) a) then Some a else None
  | Size | Var _ _ _ | Sum | Project | Early | Mean => None
  | _ => if_both (remade h) (substituted (if_drawn name) a) (substituted (if_drawn name) b)
  end.

(** A factor that all weights share changes no chance. *)
Definition without_scale (weights : poly) : poly :=
  match common_factor weights with
  | ([(c, m)], rest) => mul [(c, filter atom_indexed m)] rest
  | _ => weights
  end.

Definition over_indices (name : nat) (weights : poly) : monomial -> option poly :=
  let total := summed weights in
  let chances := mul weights (inverse total) in
  fun m =>
    let at_i := substituted_product (if_drawn name) m in
    if existsb (same_atom (Atom (Drawn name) zero zero)) m then option_map (mul chances) at_i
    else if indexed (of_monomial m) then None
    else option_map (fun p => over (summed (mul weights p)) total) at_i.

Lemma eval_drawn_at w v name k a b i : (name < length v)%nat -> (k < size w)%nat ->
  eval_atom w (Atom (Drawn name) a b) (write v name (one_at k)) i = one_at k i.
Proof. intros has_name in_range. rewrite eval_atom_eq. cbn [apply_head]. now rewrite read_written, argmax_one_at. Qed.

Lemma eval_if_drawn w v name k x : (name < length v)%nat -> (k < size w)%nat ->
  forall q, if_drawn name x = Some q -> eval w q v k = eval_atom w x (write v name (one_at k)) k.
Proof.
  intros has_name in_range. induction x as [h a b IHa IHb] using atom_induction. intros q.
  cbn [if_drawn]. destruct (varies _ (Atom h a b)) eqn:varying; cbn [negb];
    [|intros [= <-]; now apply eval_unchanged].
  set (made := if_both _ _ _).
  assert (by_arguments : made = Some q -> exists a' b', q = remade h a' b' /\
    eval w a' v k = eval w a (write v name (one_at k)) k /\ eval w b' v k = eval w b (write v name (one_at k)) k).
  { intros (a' & b' & found_a & found_b & ->)%if_both_some. exists a', b'. eauto 7 using eval_substituted. }
  destruct h; try discriminate; try solve [intros (a' & b' & -> & same_a & same_b)%by_arguments;
    rewrite eval_remade, eval_atom_eq by exact in_range; cbn [apply_head]; now rewrite same_a, ?same_b].
  - intros [= <-]. apply Nat.eqb_eq in varying as <-.
    rewrite eval_one, eval_drawn_at by assumption. unfold one_at. now rewrite Nat.eqb_refl.
  - destruct (same_poly b _) eqn:at_drawn, (has_atom _ a) eqn:still; intros [= <-].
    apply same_poly_eq in at_drawn as ->. rewrite eval_atom_eq. cbn [apply_head].
    rewrite (argmax_ext _ _ (one_at k)), argmax_one_at; trivial.
    + symmetry. exact (still_term w _ _ _ _ k (write_differs _ _ _) still).
    + intros j _. unfold drawn. now rewrite eval_of_atom, eval_drawn_at.
Qed.

Lemma without_scale_proportional w v weights :
  exists factor, forall i, eval w weights v i = factor * eval w (without_scale weights) v i.
Proof.
  pose proof (eval_common_factor w weights v) as product. unfold without_scale.
  destruct (common_factor weights) as [[|[c m] [|]] rest]; try (exists 1; intros; ring).
  exists (eval_monomial w (filter (fun x => negb (atom_indexed x)) m) v 0). intros i.
  rewrite <- product, eval_mul. cbn [fst snd]. rewrite !eval_cons, (eval_split w atom_indexed m v i v 0).
  - rewrite (eval_zero w v i : eval w [] v i = 0). ring.
  - intros x. apply atom_not_indexed.
Qed.

Lemma factor_zero w m x v i : In x m -> eval_atom w x v i = 0 -> eval_monomial w m v i = 0.
Proof.
  intros is_factor is_zero. induction m as [|y m IH]; [contradiction|].
  rewrite eval_monomial_cons. destruct is_factor as [->|later]; [rewrite is_zero|rewrite (IH later)]; ring.
Qed.

Lemma eval_over_indices w v name weights m q i : (name < length v)%nat -> (i < size w)%nat ->
  over_indices name weights m = Some q ->
  eval w q v i = sum (size w) (fun k => eval w weights v k * eval_monomial w m (write v name (one_at k)) i) /
    sum (size w) (eval w weights v).
Proof.
  intros has_name in_range. unfold over_indices.
  destruct (substituted_product _ m) as [p|] eqn:found; [|now destruct (existsb _ m), (indexed (of_monomial m))].
  assert (at_k : all (size w) (fun k => eval w p v k = eval_monomial w m (write v name (one_at k)) k)).
  { intros k k_in_range. apply (eval_substituted_product _ _ _ _ _ _ _ found). auto using eval_if_drawn. }
  destruct (existsb _ m) eqn:has_outcome; [|destruct (indexed (of_monomial m)) eqn:has_index]; intros [= <-].
  - (* The product is 0 unless i is drawn. *)
    apply existsb_exists in has_outcome as (x & is_factor & <-%same_atom_eq).
    rewrite (sum_ext _ _ (fun k => one_at i k * (eval w weights v k * eval w p v k))).
    + rewrite sum_one_at, !eval_mul, eval_inverse, eval_summed by exact in_range. unfold Rdiv. ring.
    + intros k k_in_range. unfold one_at at 2. destruct (Nat.eqb_spec k i) as [->|differ].
      * rewrite at_k by exact in_range. ring.
      * rewrite (factor_zero w m _ _ i is_factor); [ring|]. rewrite eval_drawn_at by assumption.
        unfold one_at. now destruct (Nat.eqb_spec i k); [subst|].
  - rewrite eval_over, !eval_summed. f_equal. apply sum_ext. intros k k_in_range.
    now rewrite eval_mul, at_k, <- !eval_of_monomial, (not_indexed w _ _ k i has_index).
Qed.

Lemma index_by_proportional n weight factor reduced f : all n (fun k => 0 <= weight k) -> 0 < sum n weight ->
  all n (fun k => weight k = factor * reduced k) ->
  index_by n weight f = sum n (fun k => reduced k * f (one_at k)) / sum n reduced.
Proof.
  intros nonnegative positive proportional. unfold index_by. rewrite if_true by auto.
  rewrite (sum_ext n _ (fun k => factor * (reduced k * f (one_at k))))
    by (intros; rewrite proportional by assumption; ring).
  rewrite (sum_ext n weight (fun k => factor * reduced k)), !sum_scale in * by auto.
  field. split; intros vanishes; rewrite vanishes in positive; lra.
Qed.

(** * Either *)

Definition over_draw (d : draw) (chance : poly) : poly -> option poly :=
  by_linearity (Nat.eqb (draw_name d))
    match d with Coin name _ => over_coin name chance | Index name _ => over_indices name (without_scale chance) end.

Definition chance_agrees w (d : draw) (chance : poly) (v : valuation) (i : nat) : Prop :=
  eval w chance v i = value w no_draws (draw_chance d) v i /\ Forall (fun P => truth w no_draws P v i) (sensible d).

Definition has_shape (d : draw) (chance : poly) : bool :=
  match d with Coin _ _ => negb (indexed chance) | Index _ _ => true end.

Theorem eval_over_draw w d chance v p q i : (draw_name d < length v)%nat -> has_shape d chance = true ->
  all (size w) (chance_agrees w d chance v) -> (i < size w)%nat -> over_draw d chance p = Some q ->
  eval w q v i = redraw w [d] v (fun other => eval w p other i).
Proof.
  intros has_name shaped agrees in_range found.
  refine (eval_by_linearity w _ _ _ v i p q (redraw_proper w [d] v) _ found _).
  { intros other [x ->]%draw_writes. apply write_differs. }
  destruct (agrees O (size_positive w)) as [same_at_first sensible_at_first].
  destruct d as [name e|name e]; intros m r found_product; cbn [redraw draw_chance] in *.
  - apply negb_true_iff, (not_indexed w _ v O i) in shaped. apply Forall_inv in sensible_at_first.
    rewrite <- same_at_first, shaped. apply eval_over_coin; trivial. now rewrite <- shaped, same_at_first.
  - destruct (without_scale_proportional w v chance) as [factor proportional].
    rewrite (eval_over_indices w v name _ m r i has_name in_range found_product).
    symmetry. apply (index_by_proportional _ _ factor).
    + intros k [_ nonnegative%Forall_inv]%agrees. now apply Rge_le.
    + exact (Forall_inv (Forall_inv_tail sensible_at_first)).
    + intros k [same _]%agrees. now rewrite <- proportional.
Qed.
