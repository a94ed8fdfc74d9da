(** Terms as functions of one real scalar: substitution and derivatives. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Lagrange Draws.
From Regretproof.Library Require Import Tables.

Section Along.
Context (along : nat).

Definition depends : atom -> bool := varies (Nat.eqb along).

Fixpoint substitute_atom (new : poly) (x : atom) : poly :=
  let 'Atom h a b := x in
  if depends x then
    match h with
    | Var _ _ _ => new
    | _ => remade h (replace_atoms (substitute_atom new) a) (replace_atoms (substitute_atom new) b)
    end
  else of_atom x.

Definition substitute (new p : poly) : poly := replace_atoms (tabulated (substitute_atom new) zero p) p.

Definition product_rule (slope : atom -> poly) : monomial -> poly :=
  fix product_rule m := match m with
  | [] => zero
  | x :: rest => add (mul (slope x) (of_monomial rest)) (mul (of_atom x) (product_rule rest))
  end.

Definition sum_rule (slope : atom -> poly) (p : poly) : poly :=
  total (map (fun t => scale (fst t) (product_rule slope (snd t))) p).

Fixpoint chain_rule (x : atom) : poly :=
  let 'Atom h a b := x in
  if depends x then
    let inner := sum_rule chain_rule a in
    match h with
    | Exp power => mul (of_atom x) (scale power inner)
    | Ln => mul inner (inverse a)
    | Sqrt => mul inner (inverse (scale 2 (of_atom x)))
    | Over => mul (sub inner (mul (of_atom x) (sum_rule chain_rule b))) (inverse b)
    | _ => one
    end
  else zero.

Definition derivative (p : poly) : poly := sum_rule (tabulated chain_rule zero p) p.

(** Whether it is built by smooth functions, from arguments that are known to be in their domains. *)
Fixpoint smooth_atom (positive nonzero : list poly) (x : atom) : bool :=
  let 'Atom h a b := x in
  if depends x then
    forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)) a &&
    forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)) b &&
    match h with
    | Var _ Real false | Exp _ => true
    | Ln | Sqrt => existsb (same_poly a) positive
    | Over => existsb (same_poly b) nonzero
    | _ => false
    end
  else true.

Definition is_smooth (positive nonzero : list poly) : poly -> bool :=
  forallb (fun t => forallb (smooth_atom positive nonzero) (snd t)).

(** The atoms that depend on the variable, at any depth. *)
Fixpoint dependent_atoms (x : atom) : list atom :=
  let 'Atom h a b := x in
  let within := flat_map (fun t : Q * monomial => flat_map dependent_atoms (snd t)) in
  if depends x then x :: within a ++ within b else [].

Lemma smooth_factor positive nonzero p x :
  is_smooth positive nonzero p = true -> In x (atoms p) -> smooth_atom positive nonzero x = true.
Proof.
  intros smooth (t & in_p & in_t)%in_flat_map. apply (proj1 (forallb_forall _ _) smooth) in in_p.
  exact (proj1 (forallb_forall _ _) in_p x in_t).
Qed.

Context (w : world) (i : nat) (positive nonzero : list poly).

Section Substitution.
Context (new : poly) (v other : valuation) (in_range : (i < size w)%nat).
Context (same : differs_only_in (Nat.eqb along) v other) (is_new : eval w new v i = read other along O).

Lemma eval_substitute_atom x :
  smooth_atom positive nonzero x = true -> eval w (substitute_atom new x) v i = eval_atom w x other i.
Proof.
  induction x as [h a b IHa IHb] using atom_induction. cbn [smooth_atom substitute_atom].
  destruct (depends _) eqn:moves; [| now rewrite eval_of_atom, (still_atom w _ _ _ _ same moves)].
  intros [[smooth_a smooth_b]%andb_prop smooth_head]%andb_prop. rewrite eval_atom_eq.
  destruct h as [| name [] [] | | | | | | | | | | | | | | | |]; try discriminate.
  1: now apply Nat.eqb_eq in moves as <-.
  all: rewrite eval_remade by easy; cbn [apply_head].
  all: rewrite !eval_replace_atoms with (v' := other) (i' := i); eauto using smooth_factor.
Qed.

Lemma eval_substitute p : is_smooth positive nonzero p = true -> eval w (substitute new p) v i = eval w p other i.
Proof.
  intros smooth. apply eval_replace_atoms. intros x inside.
  rewrite tabulated_eq by easy. eauto using eval_substitute_atom, smooth_factor.
Qed.

End Substitution.

Definition in_domain (v : valuation) : Prop :=
  Forall (fun p => 0 < eval w p v i) positive /\ Forall (fun p => eval w p v i <> 0) nonzero.

Definition moved (v : valuation) (t : R) : valuation := write v along (fun _ => t).

Section Differentiation.
Context (v : valuation) (t : R) (named : (along < length v)%nat) (inside : in_domain (moved v t)).

Definition has_slope (f : valuation -> R) (slope : poly) : Prop :=
  derivable_pt_lim (fun s => f (moved v s)) t (eval w slope (moved v t) i).

Lemma product_rule_right slope m : (forall x, In x m -> has_slope (fun v => eval_atom w x v i) (slope x)) ->
  has_slope (fun v => eval_monomial w m v i) (product_rule slope m).
Proof.
  unfold has_slope. induction m as [| x m IH]; intros factors; [apply derivable_pt_lim_const |].
  cbn [product_rule]. rewrite eval_add, !eval_mul, eval_of_monomial, eval_of_atom.
  apply (derivable_pt_lim_mult (fun s => eval_atom w x (moved v s) i) (fun s => eval_monomial w m (moved v s) i));
    auto with datatypes.
Qed.

Lemma sum_rule_right slope p : (forall x, In x (atoms p) -> has_slope (fun v => eval_atom w x v i) (slope x)) ->
  has_slope (fun v => eval w p v i) (sum_rule slope p).
Proof.
  unfold has_slope at 2, sum_rule. rewrite eval_total.
  induction p as [| [c m] p IH]; intros factors; [apply derivable_pt_lim_const |].
  cbn [map fold_right fst snd]. rewrite eval_scale.
  apply derivable_pt_lim_plus; [apply derivable_pt_lim_scal, product_rule_right | apply IH].
  all: intros; apply factors, in_or_app; auto.
Qed.

Lemma listed (P : poly -> Prop) p ps : Forall P ps -> existsb (same_poly p) ps = true -> P p.
Proof. intros each (q & member & ->%same_poly_eq)%existsb_exists. revert member. now apply Forall_forall. Qed.

Lemma chain_rule_right x :
  smooth_atom positive nonzero x = true -> has_slope (fun v => eval_atom w x v i) (chain_rule x).
Proof.
  induction x as [h a b IHa IHb] using atom_induction. cbn [smooth_atom chain_rule]. destruct (depends _) eqn:moves.
  2: { intros _. eapply derivable_pt_lim_ext, derivable_pt_lim_const.
       intros s. symmetry. exact (still_atom w _ _ _ _ (write_differs v along _) moves i). }
  intros [[smooth_a smooth_b]%andb_prop smooth_head]%andb_prop.
  pose proof (sum_rule_right chain_rule a (fun x factor => IHa x factor (smooth_factor _ _ _ _ smooth_a factor))) as da.
  pose proof (sum_rule_right chain_rule b (fun x factor => IHb x factor (smooth_factor _ _ _ _ smooth_b factor))) as db.
  unfold has_slope in *. destruct inside as [positives nonzeros].
  destruct h as [| name [] [] | | power | | | | | | | | | | | | | |]; try discriminate.
  all: rewrite ?eval_mul, ?eval_sub, ?eval_mul, ?eval_inverse, ?eval_scale, ?eval_of_atom, ?eval_atom_eq.
  - apply Nat.eqb_eq in moves as <-. rewrite eval_one. eapply derivable_pt_lim_ext, derivable_pt_lim_id.
    intros s. cbn. unfold moved. now rewrite read_written.
  - exact (derivable_pt_lim_comp _ exp _ _ _ (derivable_pt_lim_scal _ (Q2R power) _ _ da) (derivable_pt_lim_exp _)).
  - apply (listed _ _ _ nonzeros) in smooth_head.
    apply (same_slope _ _ _ _ (derivable_pt_lim_div _ _ _ _ _ da db smooth_head)). cbn [apply_head].
    unfold Rsqr. now field.
  - apply (listed _ _ _ positives), derivable_pt_lim_ln in smooth_head.
    rewrite Rmult_comm. exact (derivable_pt_lim_comp _ ln _ _ _ da smooth_head).
  - apply (listed _ _ _ positives), derivable_pt_lim_sqrt in smooth_head.
    replace (Q2R 2) with 2 by lra. rewrite Rmult_comm. exact (derivable_pt_lim_comp _ sqrt _ _ _ da smooth_head).
Qed.

Theorem derivative_right p : is_smooth positive nonzero p = true -> has_slope (fun v => eval w p v i) (derivative p).
Proof.
  intros smooth. apply sum_rule_right. intros x factor.
  rewrite tabulated_eq by easy. eauto using chain_rule_right, smooth_factor.
Qed.

End Differentiation.
End Along.
