(** Entries and sums of vectors in normal form, and how any atom is made again from new arguments. *)

From Coq Require Import Lra.
From Regretproof.Library Require Export Elementary.

Definition size_term : poly := of_atom (Atom Size zero zero).
Definition variable (name : nat) (kind : sort) (is_vector : bool) : poly :=
  of_atom (Atom (Var name kind is_vector) zero zero).
Definition drawn (name : nat) : poly := of_atom (Atom (Drawn name) zero zero).
Definition early (count marked : poly) : poly := of_atom (Atom Early count marked).

(** Coefficients stay outside, since the sign of a product may depend on the order of atoms. *)
Definition mean_over_runs : poly -> poly := linearly (fun m => applied_to Mean (of_monomial m)).

Lemma eval_mean_over_runs w p v i : eval w (mean_over_runs p) v i = runs w (fun other => eval w p other i).
Proof.
  pose proof (runs_proper w) as Hproper. unfold mean_over_runs. induction p as [|[c m] p IH].
  - symmetry. exact (mean_constant _ 0 Hproper).
  - rewrite eval_linearly, IH, eval_applied_to. cbn [apply_head]. rewrite <- mean_scale, <- mean_plus by assumption.
    apply mean_ext; [assumption|]. intros other _. now rewrite eval_of_monomial.
Qed.

(** It simplifies the functions of numbers, and leaves the other heads as they are. *)
Definition applied (h : head) (a b : poly) : poly :=
  match h with
  | Exp power => exp_of (scale power a)
  | Over => over a b
  | Ln => ln_of a
  | Sqrt => sqrt_of a
  | Floor => floor_of a
  | Harmonic => harmonic_of a
  | Binomial => binomial_of a b
  | Max => larger a b
  | IsZero => is_zero a
  | IsNonnegative => is_nonnegative a
  | _ => of_atom (Atom h a b)
  end.

Lemma eval_applied w h a b v i : eval w (applied h a b) v i = apply_head w h (eval w a) (eval w b) v i.
Proof.
  destruct h; cbn [applied]; try exact (eval_of_atom w _ v i); cbn [apply_head].
  - now rewrite eval_exp_of, eval_scale.
  - apply eval_over.
  - apply eval_ln_of.
  - apply eval_sqrt_of.
  - apply eval_floor_of.
  - apply eval_harmonic_of.
  - apply eval_binomial_of.
  - apply eval_larger.
  - apply eval_is_zero.
  - apply eval_is_nonnegative.
Qed.

(** * Entries *)

(** Neither an added scalar nor a positive factor changes where a term is largest. *)
Definition index_key (p : poly) : poly :=
  let varying := filter (fun t => existsb atom_indexed (snd t)) p in scale (/ content varying) varying.

Lemma argmax_index_key w p v : argmax (size w) (eval w (index_key p) v) = argmax (size w) (eval w p v).
Proof.
  apply argmax_same_order. intros i j _ _. unfold index_key.
  set (varies := fun t : Q * monomial => existsb atom_indexed (snd t)).
  assert (Hscalar : indexed (filter (fun t => negb (varies t)) p) = false).
  { apply not_true_is_false. intros (t & [_ Hfixed % negb_true_iff] % filter_In & Hvaries) % existsb_exists.
    unfold varies in Hfixed. congruence. }
  rewrite !eval_scale, Q2R_inverse, !(eval_partition w varies p), (not_indexed w _ v i j Hscalar).
  pose proof (Rinv_0_lt_compat _ (content_positive (filter varies p))). split; nra.
Qed.

Fixpoint atom_at (key : poly) (x : atom) : poly :=
  if atom_indexed x then
    let 'Atom h a b := x in
    let entry := of_atom (Atom At (of_atom x) key) in
    match h with
    | Drawn _ => if same_poly key (of_atom x) then one else entry
    | Size | Var _ _ _ | Sum | Project | Early | Mean | At => entry
    | _ => applied h (replace_atoms (atom_at key) a) (replace_atoms (atom_at key) b)
    end
  else of_atom x.

Lemma argmax_drawn w name a b v :
  argmax (size w) (eval w (of_atom (Atom (Drawn name) a b)) v) = argmax (size w) (read v name).
Proof.
  rewrite (argmax_ext _ _ (one_at (argmax (size w) (read v name)))) by (intros; apply eval_of_atom).
  apply argmax_one_at, argmax_lt, size_positive.
Qed.

Lemma eval_atom_at w key x v i : eval w (atom_at key x) v i = eval_atom w x v (argmax (size w) (eval w key v)).
Proof.
  induction x as [h a b IHa IHb] using atom_induction. apply eval_replace_atoms in IHa, IHb.
  assert (Hentry : forall y,
    eval w (of_atom (Atom At (of_atom y) key)) v i = eval_atom w y v (argmax (size w) (eval w key v))).
  { intros y. rewrite eval_of_atom, eval_atom_eq. apply eval_of_atom. }
  cbn [atom_at]. destruct (atom_indexed _) eqn:Hindexed.
  - destruct h; try apply Hentry; try (rewrite eval_applied, eval_atom_eq; cbn [apply_head]; now rewrite IHa, ?IHb).
    destruct (same_poly _ _) eqn:Hown; [|apply Hentry]. apply same_poly_eq in Hown as ->.
    rewrite argmax_drawn, eval_one. cbn. unfold one_at. now rewrite Nat.eqb_refl.
  - rewrite eval_of_atom. now apply atom_not_indexed.
Qed.

(** The first term at the index where the second is largest. *)
Definition at_largest (p key : poly) : poly := if indexed p then replace_atoms (atom_at (index_key key)) p else p.

Lemma eval_at_largest w p key v i : eval w (at_largest p key) v i = eval w p v (argmax (size w) (eval w key v)).
Proof.
  unfold at_largest. destruct (indexed p) eqn:Hindexed; [|now apply not_indexed].
  apply eval_replace_atoms. intros x _. now rewrite eval_atom_at, argmax_index_key.
Qed.

(** * Sums *)

Definition is_drawn_atom (x : atom) : bool := match x with Atom (Drawn _) _ _ => true | _ => false end.

(** A drawn vector picks out one entry. *)
Definition sum_of_varying (m : monomial) : poly :=
  match find is_drawn_atom m with
  | Some x => at_largest (of_monomial m) (of_atom x)
  | None => match m with [] => size_term | _ => applied_to Sum (of_monomial m) end
  end.

Lemma eval_sum_of_varying w m v i : eval w (sum_of_varying m) v i = sum (size w) (eval_monomial w m v).
Proof.
  unfold sum_of_varying. destruct (find _ m) as [x|] eqn:Hfound.
  - apply find_some in Hfound as [Hin Hdrawn]. destruct x as [[] a b]; try discriminate.
    rewrite eval_at_largest, argmax_drawn, eval_of_monomial.
    rewrite <- (sum_one_at (size w)) by apply argmax_lt, size_positive. apply sum_ext. intros j _.
    rewrite <- (eval_without w (Atom (Drawn name) a b) m).
    + rewrite eval_atom_eq. cbn [apply_head]. unfold one_at. destruct (j =? _)%nat; ring.
    + apply existsb_exists. eexists. split; [exact Hin | now apply same_atom_eq].
  - destruct m.
    + unfold size_term. rewrite eval_of_atom, (sum_constant _ 1). symmetry. apply Rmult_1_r.
    + rewrite eval_applied_to. apply sum_ext. intros j _. apply eval_of_monomial.
Qed.

Lemma eval_varying_and_scalar w m v i j :
  let (varying, scalar) := partition atom_indexed m in
  eval_monomial w m v j = eval_monomial w scalar v i * eval_monomial w varying v j.
Proof.
  induction m as [|x m IH]; cbn [partition]; [symmetry; apply Rmult_1_l|].
  destruct (partition _ m) as [varying scalar], (atom_indexed x) eqn:Hindexed; rewrite !eval_monomial_cons, IH.
  - ring.
  - rewrite (atom_not_indexed w x v i j Hindexed). ring.
Qed.

(** The sum over all i: one atom for each monomial that depends on i. *)
Definition summed : poly -> poly := linearly (fun m =>
  let (varying, scalar) := partition atom_indexed m in mul (of_monomial scalar) (sum_of_varying varying)).

Lemma eval_summed w p v i : eval w (summed p) v i = sum (size w) (eval w p v).
Proof.
  unfold summed. induction p as [|[c m] p IH].
  - rewrite (sum_constant _ 0). symmetry. apply Rmult_0_r.
  - rewrite eval_linearly, IH, (sum_plus _ (fun j => Q2R c * eval_monomial w m v j) (eval w p v)), sum_scale.
    do 2 f_equal. pose proof (eval_varying_and_scalar w m v i) as Hparts. destruct (partition _ m) as [varying scalar].
    rewrite eval_mul, eval_of_monomial, eval_sum_of_varying, <- sum_scale. now apply sum_ext.
Qed.

#[export] Hint Rewrite eval_at_largest eval_summed : eval.

(** * Any atom *)

(** A projected point is its own projection. *)
Definition projected (p : poly) : poly :=
  match atoms p with
  | [Atom Project a b as x] => if same_poly p (of_atom x) then p else applied_to Project p
  | _ => applied_to Project p
  end.

Lemma eval_projected w p v i : (i < size w)%nat -> eval w (projected p) v i = projection w (eval w p v) i.
Proof.
  intros Hi. unfold projected. pose proof (eval_applied_to w Project p v i) as Hplain.
  destruct (atoms p) as [|[[] a b] []]; try exact Hplain.
  destruct (same_poly _ _) eqn:Hsame; [|exact Hplain]. apply same_poly_eq in Hsame as ->.
  rewrite (projection_ext (size w) _ _ (projection w (eval w a v)) (projects w));
    [| intros j _; apply eval_of_atom | assumption].
  rewrite (projection_twice _ _ _ (projects w) i Hi). apply eval_of_atom.
Qed.

(** An atom of this head, made again from new arguments. *)
Definition remade (h : head) (a b : poly) : poly :=
  match h with
  | Size | Var _ _ _ | Drawn _ => of_atom (Atom h zero zero)
  | Sum => summed a
  | Project => projected a
  | Mean => mean_over_runs a
  | At => at_largest a b
  | _ => applied h a b
  end.

Lemma eval_remade w h a b v i :
  (i < size w)%nat -> eval w (remade h a b) v i = apply_head w h (eval w a) (eval w b) v i.
Proof.
  intros Hi. destruct h; cbn [remade]; try simple apply eval_applied.
  1-3: exact (eval_of_atom w _ v i).
  - apply eval_summed.
  - now apply eval_projected.
  - apply eval_mean_over_runs.
  - apply eval_at_largest.
Qed.
