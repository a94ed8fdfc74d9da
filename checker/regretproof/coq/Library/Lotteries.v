(** Lotteries with finitely many outcomes. *)

From Coq Require Import FunctionalExtensionality List Lra.
From Regretproof.Library Require Export Vectors.

Definition weighted {A} (cases : list (R * A)) : lottery A :=
  fun f => fold_right (fun case total => fst case * f (snd case) + total) 0 cases.

Definition proper {A} (E : lottery A) : Prop :=
  exists cases, Forall (fun case => 0 < fst case) cases /\ weighted cases (fun _ => 1) = 1 /\ E = weighted cases.

(** * Means *)

Lemma mean_constant {A} (E : lottery A) c : proper E -> E (fun _ => c) = c.
Proof.
  intros (cases & _ & total & ->). transitivity (c * weighted cases (fun _ => 1)); [|rewrite total; ring].
  clear total. induction cases; simpl; lra.
Qed.

Lemma mean_plus {A} (E : lottery A) f g : proper E -> E (fun a => f a + g a) = E f + E g.
Proof. intros (cases & _ & _ & ->). induction cases; simpl; lra. Qed.

Lemma mean_scale {A} (E : lottery A) c f : proper E -> E (fun a => c * f a) = c * E f.
Proof. intros (cases & _ & _ & ->). induction cases; simpl; lra. Qed.

Lemma mean_sum {A} (E : lottery A) n (f : A -> vector) :
  proper E -> E (fun a => sum n (f a)) = sum n (fun i => E (fun a => f a i)).
Proof.
  intros fair. induction n as [|n IH]; simpl.
  - now apply mean_constant.
  - now rewrite mean_plus, IH.
Qed.

(** * Possible outcomes *)

Lemma weighted_sign {A} (cases : list (R * A)) f :
  Forall (fun case => 0 < fst case) cases -> (forall a, In a (map snd cases) -> 0 <= f a) ->
  0 <= weighted cases f /\ (0 < weighted cases f <-> Exists (fun a => 0 < f a) (map snd cases)).
Proof.
  induction 1 as [|[p a] cases chance _ IH]; simpl in *; intros signs.
  - rewrite Exists_nil. lra.
  - destruct IH as [rest found]; [auto|]. rewrite Exists_cons, <- found.
    destruct (signs a (or_introl eq_refl)) as [above| <-]; [pose proof (Rmult_lt_0_compat _ _ chance above)|]; lra.
Qed.

Lemma possible_weighted {A} (cases : list (R * A)) a :
  Forall (fun case => 0 < fst case) cases -> possible (weighted cases) a <-> In a (map snd cases).
Proof.
  intros chances. unfold possible.
  destruct (weighted_sign cases _ chances (fun x _ => indicator_nonnegative (x = a))) as [_ ->].
  rewrite Exists_exists. setoid_rewrite indicator_positive. split; [now intros (x & ? & <-)|eauto].
Qed.

Lemma mean_ext {A} (E : lottery A) f g : proper E -> (forall a, possible E a -> f a = g a) -> E f = E g.
Proof.
  intros (cases & chances & _ & ->) same. setoid_rewrite (fun a => possible_weighted cases a chances) in same.
  clear chances. induction cases as [|case cases IH]; simpl in *; [reflexivity|]. rewrite IH, same; auto.
Qed.

Lemma mean_nonnegative {A} (E : lottery A) f : proper E -> (forall a, possible E a -> 0 <= f a) -> 0 <= E f.
Proof.
  intros (cases & chances & _ & ->) signs. apply (weighted_sign cases f chances).
  intros a listed. now apply signs, possible_weighted.
Qed.

Lemma mean_positive_iff {A} (E : lottery A) f :
  proper E -> (forall a, possible E a -> 0 <= f a) -> 0 < E f <-> exists a, possible E a /\ 0 < f a.
Proof.
  intros (cases & chances & _ & ->). setoid_rewrite (fun a => possible_weighted cases a chances).
  intros signs. rewrite <- Exists_exists. now apply weighted_sign.
Qed.

Lemma something_possible {A} (E : lottery A) : proper E -> exists a, possible E a.
Proof.
  intros ([|case cases] & chances & total & ->); [simpl in total; lra|].
  exists (snd case). apply possible_weighted; simpl; auto.
Qed.

Lemma mean_positive {A} (E : lottery A) f : proper E -> (forall a, possible E a -> 0 < f a) -> 0 < E f.
Proof.
  intros fair signs. destruct (something_possible E fair) as [a outcome].
  apply mean_positive_iff; eauto using Rlt_le.
Qed.

Lemma possible_sure {A} (a b : A) : possible (fun f => f a) b <-> b = a.
Proof. unfold possible. now rewrite indicator_positive. Qed.

Lemma possible_then {A B} (E : lottery A) (F : A -> lottery B) b : proper E -> (forall a, proper (F a)) ->
  possible (fun f => E (fun a => F a f)) b <-> exists a, possible E a /\ possible (F a) b.
Proof.
  intros fair each. apply (mean_positive_iff E _ fair).
  intros a _. apply mean_nonnegative; auto using indicator_nonnegative.
Qed.

(** * Lotteries that are proper *)

(** Like [proper], but with any total weight, so that it can be built up one case at a time. *)
Definition finite {A} (E : lottery A) : Prop :=
  exists cases, Forall (fun case => 0 < fst case) cases /\ forall f, E f = weighted cases f.

Lemma proper_iff {A} (E : lottery A) : proper E <-> finite E /\ E (fun _ => 1) = 1.
Proof.
  split.
  - intros (cases & chances & total & ->). split; [now exists cases|assumption].
  - intros [(cases & chances & same) total]. exists cases.
    rewrite <- same. now apply functional_extensionality in same.
Qed.

Lemma finite_ext {A} (E F : lottery A) : (forall f, F f = E f) -> finite E -> finite F.
Proof. intros same (cases & chances & listed). exists cases. split; congruence. Qed.

Lemma finite_zero {A} : finite (fun _ : A -> R => 0).
Proof. now exists nil. Qed.

Lemma finite_sure {A} (a : A) : finite (fun f => f a).
Proof. exists ((1, a) :: nil). split; [repeat constructor|intros f]; simpl; lra. Qed.

Lemma finite_plus {A} (E F : lottery A) : finite E -> finite F -> finite (fun f => E f + F f).
Proof.
  intros (cases & ? & listed) (more & ? & more_listed). exists (cases ++ more). split; [now apply Forall_app|].
  intros f. rewrite listed, more_listed. clear. induction cases; simpl; lra.
Qed.

Lemma finite_scale {A} (E : lottery A) c : 0 <= c -> finite E -> finite (fun f => c * E f).
Proof.
  intros [above| <-] (cases & chances & listed).
  - exists (map (fun case => (c * fst case, snd case)) cases). split.
    + apply Forall_map. revert chances. apply Forall_impl. intros case. now apply Rmult_lt_0_compat.
    + intros f. rewrite listed. clear. induction cases; simpl; lra.
  - apply (finite_ext (fun _ => 0)); [intros f; ring|apply finite_zero].
Qed.

Lemma sure_proper {A} (a : A) : proper (fun f => f a).
Proof. apply proper_iff. auto using finite_sure. Qed.

Lemma coin_proper q : proper (coin q).
Proof.
  unfold coin, if_then_else. destruct (decide _); [|apply sure_proper].
  apply proper_iff. split; [|ring]. apply finite_plus; apply finite_scale; (apply finite_sure || lra).
Qed.

Lemma index_by_proper n weight : proper (index_by n weight).
Proof.
  unfold index_by, if_then_else. destruct (decide _) as [[signs total]|]; [|apply sure_proper].
  apply proper_iff. split.
  - eapply finite_ext; [intros f; apply Rmult_comm|]. apply finite_scale; [now apply Rlt_le, Rinv_0_lt_compat|].
    clear total. unfold all in signs. induction n as [|n IH]; simpl; [apply finite_zero|].
    apply finite_plus; [|apply finite_scale]; auto using finite_sure.
  - rewrite (sum_ext n _ weight) by (intros; ring). field. lra.
Qed.

Lemma then_proper {A B} (E : lottery A) (F : A -> lottery B) :
  proper E -> (forall a, proper (F a)) -> proper (fun f => E (fun a => F a f)).
Proof.
  intros fair each. apply proper_iff. split.
  - destruct fair as (cases & chances & _ & ->). induction chances; simpl; [apply finite_zero|].
    apply finite_plus; [apply finite_scale; [lra|apply proper_iff, each]|assumption].
  - rewrite (mean_ext E _ (fun _ => 1)); auto using mean_constant.
Qed.
