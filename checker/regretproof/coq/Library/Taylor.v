(** Taylor's theorem for terms. *)

From Coq Require Import Lra Lia Classical.
From Regretproof.Library Require Import Derivatives.
From Regretproof.Library Require Export Formulas.

(** [expanded] as a function of the real scalar [along]. The real scalar [point] is where the remainder is taken. *)
Record expansion := Expansion { point : nat; expanded : poly; along : nat; anchor : poly; order : nat }.

(** What must be positive for the function to be smooth, and what must not be 0. *)
Definition domain (e : expansion) : list poly * list poly :=
  let dependent := flat_map (dependent_atoms (along e)) (atoms (expanded e)) in
  (flat_map (fun x => match x with Atom (Ln | Sqrt) a _ => [a] | _ => [] end) dependent,
   flat_map (fun x => match x with Atom Over _ b => [b] | _ => [] end) dependent).

(** The parts into which [inverse] takes a term, and the term itself. *)
Definition divisors (p : poly) : list poly :=
  p :: match common_factor p with ([(_, m)], rest) => rest :: map of_atom m | _ => [] end.

(** All that a derivative of any order divides by. *)
Definition denominators (positive nonzero : list poly) : list poly :=
  map (fun a => of_atom (Atom Sqrt a zero)) positive ++ flat_map divisors (positive ++ nonzero).

Fixpoint derivatives (name n : nat) (p : poly) : list poly :=
  p :: match n with O => [] | S k => derivatives name k (derivative name p) end.

Definition series_term (e : expansion) (slopes : list poly) (place : poly) (k : nat) : poly :=
  let power := raised (sub (variable (along e) Real false) (anchor e)) k in
  mul (scale (/ inject_Z (Z.of_nat (fact k))) power) (substitute (along e) place (nth k slopes zero)).

Fixpoint series (e : expansion) (slopes : list poly) (n : nat) : poly :=
  match n with O => zero | S k => add (series e slopes k) (series_term e slopes (anchor e) k) end.

(** Its value is settled before the point is chosen. *)
Definition is_settled (e : expansion) (p : poly) : bool :=
  negb (indexed p) && negb (has_atom (varies (Nat.leb (point e))) p).

(** Somewhere between the anchor and the variable, the function is not smooth or the remainder is exact. *)
Definition stated_with (e : expansion) (slopes positive nonzero : list poly) : formula :=
  let x := variable (along e) Real false in
  let there := variable (point e) Real false in
  let in_order a b := both (at_most a there) (at_most there b) in
  let signed s := map (fun p => relation s (substitute (along e) there p)) in
  both (either (in_order (anchor e) x) (in_order x (anchor e)))
    (implies (every (signed Positive positive ++ signed Nonzero nonzero))
      (equal (expanded e) (add (series e slopes (order e)) (series_term e slopes there (order e))))).

(** That the derivatives are smooth where the function is would be hard to prove of normal forms, so it is checked. *)
Definition taylor (e : expansion) : formula :=
  if (1 <=? order e) && (order e <=? 8) && (along e <? point e) && is_settled e (anchor e) then
    let '(positive, nonzero) := domain e in
    let slopes := derivatives (along e) (order e) (expanded e) in
    let terms := slopes ++ positive ++ nonzero in
    if forallb (is_settled e) terms && forallb (is_smooth (along e) positive (denominators positive nonzero)) terms
    then stated_with e slopes positive nonzero else always
  else always.

(** The points are named from [start] upwards. [taylor] sees to it that each reads only names below its point. *)
Fixpoint points_are_new (start : nat) (es : list expansion) : bool :=
  match es with [] => true | e :: later => (point e =? start) && points_are_new (S start) later end.

(** * Soundness *)

Lemma divisors_nonzero w p v i : eval w p v i <> 0 -> Forall (fun q => eval w q v i <> 0) (divisors p).
Proof.
  intros nonzero. constructor; [easy |]. rewrite <- eval_common_factor in nonzero.
  destruct (common_factor p) as [[| [c m] []] rest]; try apply Forall_nil.
  apply Rmult_neq_0_reg in nonzero as [factor ?]. constructor; [easy |].
  cbn in factor. rewrite Rplus_0_r in factor. apply Rmult_neq_0_reg in factor as [_ factor].
  induction m as [| x m IH]; constructor; apply Rmult_neq_0_reg in factor as [? ?]; [now rewrite eval_of_atom | auto].
Qed.

Lemma denominators_nonzero w i positive nonzero v :
  in_domain w i positive nonzero v -> in_domain w i positive (denominators positive nonzero) v.
Proof.
  intros [positives nonzeros]. split; [easy |]. apply Forall_app. split.
  - apply Forall_map. revert positives. apply Forall_impl. intros p above.
    rewrite eval_of_atom. now apply Rgt_not_eq, sqrt_lt_R0.
  - apply Forall_flat_map, Forall_app. split; [revert positives | revert nonzeros].
    all: apply Forall_impl; intros p signed; apply divisors_nonzero; lra.
Qed.

Lemma derivatives_start name n p : nth 0 (derivatives name n p) zero = p.
Proof. now destruct n. Qed.

Lemma derivatives_step name n : forall p k, (k < n)%nat ->
  nth (S k) (derivatives name n p) zero = derivative name (nth k (derivatives name n p) zero).
Proof. induction n as [| n IH]; intros p [| k] early; [lia | lia | apply derivatives_start | apply IH; lia]. Qed.

Lemma eval_real w name v i : eval w (variable name Real false) v i = read v name O.
Proof. apply eval_of_atom. Qed.

Lemma appending_differs v points : differs_only_in (Nat.leb (length v)) v (v ++ points).
Proof. intros name old%Nat.leb_gt. now apply app_nth1. Qed.

Lemma eval_settled w e p v other i :
  is_settled e p = true -> differs_only_in (Nat.leb (point e)) v other -> eval w p other i = eval w p v 0.
Proof.
  intros [scalar%negb_true_iff old%negb_true_iff]%andb_prop same.
  rewrite (still_term w _ _ _ _ _ same old). now apply not_indexed.
Qed.

Section OneExpansion.
Context (w : world) (v : valuation) (e : expansion) (positive nonzero : list poly).
Context (is_next : point e = length v) (named : (along e < length v)%nat).
Context (has_order : (1 <= order e)%nat) (anchor_settled : is_settled e (anchor e) = true).

Let slopes := derivatives (along e) (order e) (expanded e).
Let usable p := is_settled e p = true /\ is_smooth (along e) positive (denominators positive nonzero) p = true.
Context (checked : forall p, In p (slopes ++ positive ++ nonzero) -> usable p).

Let value_at p t := eval w p (moved (along e) v t) 0.
Let f k := value_at (nth k slopes zero).
Let x := read v (along e) O.
Let a := eval w (anchor e) v 0.
Let smooth_at t := in_domain w 0 positive nonzero (moved (along e) v t).

Lemma slope_usable k : usable (nth k slopes zero).
Proof. destruct (nth_in_or_default k slopes zero) as [? | ->]; [apply checked, in_or_app; auto | easy]. Qed.

Lemma point_found : exists t, lies_between a x t /\
  (smooth_at t -> f 0 x = taylor_sum f x (order e) a + f (order e) t * divided_power (x - a) (order e)).
Proof.
  destruct (classic (exists t, lies_between a x t /\ ~ smooth_at t)) as [(t & ? & ?) | smooth]; [now exists t |].
  destruct (lagrange f x (pred (order e)) a) as (t & ? & remainder).
  - intros k t early inside. unfold f at 2, slopes. rewrite derivatives_step by lia.
    eapply derivative_right; [easy | | apply slope_usable].
    apply denominators_nonzero, NNPP. eauto.
  - exists t. now rewrite Nat.succ_pred_pos in remainder.
Qed.

Section AtThePoint.
Context (t : R) (later : valuation) (i : nat) (in_range : (i < size w)%nat).
Let full : valuation := v ++ (fun _ => t) :: later.

Lemma full_differs : differs_only_in (Nat.leb (point e)) v full.
Proof. rewrite is_next. apply appending_differs. Qed.

Lemma eval_along : eval w (variable (along e) Real false) full i = x.
Proof. rewrite eval_real, full_differs; [easy | apply Nat.leb_gt; lia]. Qed.

Lemma eval_point : eval w (variable (point e) Real false) full i = t.
Proof. rewrite eval_real, is_next. unfold read, full. now rewrite nth_middle. Qed.

Lemma eval_anchor : eval w (anchor e) full i = a.
Proof. exact (eval_settled _ _ _ _ _ _ anchor_settled full_differs). Qed.

Lemma eval_placed place p : usable p -> eval w (substitute (along e) place p) full i = value_at p (eval w place full i).
Proof.
  intros [settled smooth]. set (s := eval w place full i).
  assert (still_named : (along e < length full)%nat) by (unfold full; rewrite app_length; lia).
  erewrite eval_substitute with (other := moved (along e) full s); unfold moved;
    [| easy | apply write_differs | now rewrite read_written | exact smooth].
  apply (eval_settled _ _ _ _ _ _ settled). intros name old. unfold moved.
  destruct (along e =? name) eqn:is_along.
  - apply Nat.eqb_eq in is_along as <-. now rewrite !read_written.
  - rewrite !write_differs by easy. now apply full_differs.
Qed.

Lemma eval_expanded : eval w (expanded e) full i = f 0 x.
Proof.
  unfold f. rewrite <- eval_along, <- eval_placed by apply slope_usable.
  erewrite eval_substitute with (other := full); [| easy | easy | apply eval_real | apply slope_usable].
  unfold slopes. now rewrite derivatives_start.
Qed.

Lemma eval_series_term place k :
  eval w (series_term e slopes place k) full i = f k (eval w place full i) * divided_power (x - a) k.
Proof.
  unfold series_term, divided_power, f.
  rewrite eval_mul, eval_scale, eval_raised, eval_sub, eval_along, eval_anchor, eval_placed by apply slope_usable.
  rewrite RMicromega.Q2R_inv_ext, INR_IZR_INZ.
  destruct (Qeq_bool _ _) eqn:is_zero.
  - apply Qeq_bool_eq in is_zero. pose proof (lt_O_fact k). unfold Qeq in is_zero. cbn in is_zero. lia.
  - unfold Q2R. cbn. rewrite Rinv_1, Rmult_1_r. lra.
Qed.

Lemma eval_series n : eval w (series e slopes n) full i = taylor_sum f x n a.
Proof. induction n as [| n IH]; [easy |]. cbn [series]. now rewrite eval_add, IH, eval_series_term, eval_anchor. Qed.

Lemma signs_at_point s ps : incl ps (positive ++ nonzero) ->
  Forall (fun g => holds w g full i)
    (map (fun p => relation s (substitute (along e) (variable (point e) Real false) p)) ps) ->
  Forall (fun p => has_sign s (value_at p t)) ps.
Proof.
  rewrite Forall_map, !Forall_forall. intros among signs p member. specialize (signs p member).
  rewrite holds_relation, eval_placed, eval_point in signs; auto using in_or_app.
Qed.

End AtThePoint.

Lemma stated_somewhere : exists t, forall later i, (i < size w)%nat ->
  holds w (stated_with e slopes positive nonzero) (v ++ (fun _ => t) :: later) i.
Proof.
  destruct point_found as (t & inside & remainder). exists t. intros later i in_range. apply holds_both. split.
  - now rewrite holds_either, !holds_both, !holds_at_most, eval_point, eval_along, eval_anchor.
  - rewrite holds_implies, holds_every, Forall_app, holds_equal. intros [positives nonzeros].
    rewrite eval_add, eval_expanded, eval_series, eval_series_term, eval_point by easy.
    apply signs_at_point in positives, nonzeros; auto using incl_appl, incl_appr, incl_refl. now apply remainder.
Qed.

End OneExpansion.

Lemma point_exists w (v : valuation) e : point e = length v ->
  exists t, forall later i, (i < size w)%nat -> holds w (taylor e) (v ++ (fun _ => t) :: later) i.
Proof.
  intros is_next. unfold taylor. destruct (domain e) as [positive nonzero].
  destruct (_ && is_settled _ _) eqn:fits; [| now exists 0]. destruct (forallb _ _ && _) eqn:checked; [| now exists 0].
  apply andb_prop in fits as [[[?%Nat.leb_le _]%andb_prop ?%Nat.ltb_lt]%andb_prop ?], checked as [settled smooth].
  rewrite forallb_forall in settled, smooth. apply stated_somewhere; auto. lia.
Qed.

Theorem points_exist w v es : points_are_new (length v) es = true ->
  exists points, forall i, (i < size w)%nat -> Forall (fun e => holds w (taylor e) (v ++ points) i) es.
Proof.
  revert v. induction es as [| e es IH]; intros v; [now exists [] |]. intros [is_next%Nat.eqb_eq new]%andb_prop.
  destruct (point_exists w v e is_next) as (t & here).
  destruct (IH (v ++ [fun _ => t])) as (later & rest); [now rewrite last_length |].
  rewrite <- app_assoc in rest. exists ((fun _ => t) :: later). auto.
Qed.
