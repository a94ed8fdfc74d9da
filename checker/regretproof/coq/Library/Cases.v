(** What is known in one case of a refutation, and what follows from it by propagation. *)

From Coq Require Import Lra.
From Regretproof.Library Require Export Formulas.

Inductive search_tree := Leaf | Fork (before : search_tree) (here : formula) (after : search_tree).

Fixpoint members (t : search_tree) : list formula :=
  match t with Leaf => [] | Fork before f after => f :: members before ++ members after end.

Fixpoint is_member (f : formula) (t : search_tree) : bool :=
  match t with
  | Leaf => false
  | Fork before g after =>
      match compare_formulas f g with Lt => is_member f before | Eq => true | Gt => is_member f after end
  end.

Fixpoint with_member (f : formula) (t : search_tree) : search_tree :=
  match t with
  | Leaf => Fork Leaf f Leaf
  | Fork before g after =>
      match compare_formulas f g with
      | Lt => Fork (with_member f before) g after
      | Eq => t
      | Gt => Fork before g (with_member f after)
      end
  end.

(** The open formulas are disjunctions that the relations and the Booleans do not simplify. *)
Record situation := Situation {
  known_relations : search_tree;
  decided_bits : list (atom * bool);
  open_formulas : list formula
}.

Definition decision (c : situation) (x : atom) : option bool :=
  if is_boolean_atom x then option_map snd (find (fun entry => same_atom (fst entry) x) (decided_bits c)) else None.

(** The term with the decided Booleans put in, though not inside any function. *)
Definition with_bits (c : situation) (p : poly) : poly :=
  if has_atom (fun x => if decision c x then true else false) p
  then replace_atoms (fun x => match decision c x with Some true => one | Some false => zero | None => of_atom x end) p
  else p.

Definition by_bits (c : situation) (s : sign) (p : poly) : formula :=
  match constant (with_bits c p) with Some value => Junction (number_has_sign s value) [] | None => Relation s p end.

Definition simplified (c : situation) : formula -> formula :=
  replace_relations (fun s p =>
    if is_member (Relation s p) (known_relations c) then always
    else if is_member (negation (Relation s p)) (known_relations c) then never
    else by_bits c s p).

Definition is_settled_by (known : formula) : formula -> bool :=
  let opposite := negation known in
  has_relation (fun s p => same_formula (Relation s p) known || same_formula (Relation s p) opposite).

(** Take in some formulas, and collect those that need another look. [None] is a contradiction. *)
Fixpoint absorb (pending later : list formula) (c : situation) : option (list formula * situation) :=
  let 'Situation known bits open := c in
  match pending with
  | [] => Some (later, c)
  | f :: rest =>
      match simplified c f with
      | Junction true parts => absorb rest (parts ++ later) c
      | Junction false [] => None
      | Junction false _ as g => absorb rest later (Situation known bits (g :: open))
      | Relation _ _ as g =>
          let (changed, same) := partition (is_settled_by g) open in
          absorb rest (changed ++ later) (Situation (with_member g known) bits same)
      end
  end.

Fixpoint supposing (passes : nat) (fs : list formula) (c : situation) : option situation :=
  match passes, fs with
  | S more, _ :: _ => match absorb fs [] c with Some (later, c') => supposing more later c' | None => None end
  | _, _ => Some c
  end.

(** What a Boolean's value says about its argument, if it stands for a test. *)
Definition implied_by (x : atom) (value : bool) : formula :=
  match x with
  | Atom IsZero a _ => relation (if value then Zero else Nonzero) a
  | Atom IsNonnegative a _ => if value then relation Nonnegative a else relation Positive (neg a)
  | _ => always
  end.

Definition deciding (passes : nat) (x : atom) (value : bool) (c : situation) : option situation :=
  let (changed, same) := partition (mentions (same_atom x)) (open_formulas c) in
  let c' := Situation (known_relations c) ((x, value) :: decided_bits c) same in
  let fails f :=
    match f with
    | Relation s p => if has_atom (same_atom x) p then same_formula (by_bits c' s p) never else false
    | Junction _ _ => false
    end in
  if existsb fails (members (known_relations c)) then None
  else supposing passes (implied_by x value :: changed) c'.

Section Soundness.
Context (w : world) (v : valuation) (i : nat).
Let is_true f := holds w f v i.

Definition describes (c : situation) : Prop :=
  Forall is_true (members (known_relations c)) /\
  Forall (fun entry : atom * bool => eval_atom w (fst entry) v i = if snd entry then 1 else 0) (decided_bits c) /\
  Forall is_true (open_formulas c).

Definition is_the_case (case : option situation) : Prop := match case with Some c => describes c | None => False end.

Lemma is_member_true f t : Forall is_true (members t) -> is_member f t = true -> is_true f.
Proof.
  induction t as [|before IHb g after IHa]; [discriminate|]. intros [here [? ?]%Forall_app]%Forall_cons_iff.
  cbn. destruct (compare_formulas f g) eqn:order; auto. now apply compare_formulas_eq in order as ->.
Qed.

Lemma with_member_true f t : is_true f -> Forall is_true (members t) -> Forall is_true (members (with_member f t)).
Proof.
  intros new. induction t as [|before IHb g after IHa]; cbn; [auto|].
  destruct (compare_formulas f g); cbn; rewrite !Forall_cons_iff, !Forall_app; tauto.
Qed.

Lemma eval_with_bits c p : describes c -> eval w (with_bits c p) v i = eval w p v i.
Proof.
  intros (_ & bits & _). unfold with_bits. destruct (has_atom _ p); [|reflexivity].
  apply eval_replace_atoms. intros x _. unfold decision. destruct (is_boolean_atom x); [|apply eval_of_atom].
  destruct (find _ _) as [entry|] eqn:found; [|apply eval_of_atom].
  apply find_some in found as [member <-%same_atom_eq]. rewrite Forall_forall in bits. rewrite (bits _ member).
  cbn [option_map]. destruct (snd entry); [apply eval_one|apply eval_zero].
Qed.

Lemma holds_by_bits c s p : describes c -> holds w (by_bits c s p) v i <-> has_sign s (eval w p v i).
Proof.
  intros right. unfold by_bits. destruct (constant _) eqn:value; [|reflexivity].
  now rewrite (holds_constant _ _ _ _ _ _ value), eval_with_bits.
Qed.

Lemma by_bits_never c s p : describes c -> has_sign s (eval w p v i) -> same_formula (by_bits c s p) never = false.
Proof.
  intros right sign. apply not_true_is_false. intros fails%same_formula_eq.
  apply (holds_by_bits c s p right) in sign. now rewrite fails in sign.
Qed.

Lemma holds_simplified c f : describes c -> holds w (simplified c f) v i <-> holds w f v i.
Proof.
  intros right. apply holds_replace_relations. intros s p. pose proof (proj1 right) as known.
  destruct (is_member (Relation s p) _) eqn:yes; [now apply is_member_true in yes|].
  destruct (is_member (negation _) _) eqn:no; [|now apply holds_by_bits].
  apply is_member_true, holds_negation in no; easy.
Qed.

Lemma partition_true test fs left right :
  partition test fs = (left, right) -> Forall is_true fs -> Forall is_true left /\ Forall is_true right.
Proof. intros parts. rewrite !Forall_forall. setoid_rewrite (elements_in_partition _ _ parts). auto. Qed.

Lemma absorb_sound pending : forall later c, Forall is_true pending -> Forall is_true later -> describes c ->
  match absorb pending later c with Some (later', c') => Forall is_true later' /\ describes c' | None => False end.
Proof.
  induction pending as [|f rest IH]; intros later [known bits open] all_pending all_later right; [now split|].
  apply Forall_cons_iff in all_pending as [simple all_rest]. apply (holds_simplified _ f right) in simple.
  cbn [absorb]. destruct (simplified _ f) as [s p|[] parts].
  - destruct right as (all_known & all_bits & all_open), (partition _ open) as [changed same] eqn:parts.
    apply partition_true in parts as []; [|exact all_open].
    apply IH; [exact all_rest|now apply Forall_app|]. repeat split; auto. now apply with_member_true.
  - apply holds_junction in simple. apply IH; auto. now apply Forall_app.
  - destruct parts; [exact simple|]. destruct right as (? & ? & ?). apply IH; repeat split; auto. now constructor.
Qed.

Lemma supposing_sound passes : forall fs c, Forall is_true fs -> describes c -> is_the_case (supposing passes fs c).
Proof.
  induction passes as [|more IH]; intros [|f fs] c all right; try exact right.
  pose proof (absorb_sound _ [] c all (Forall_nil _) right) as absorbed. cbn [supposing].
  destruct (absorb _ _ c) as [[later c']|]; [now apply IH|exact absorbed].
Qed.

Lemma holds_implied_by x (value : bool) : eval_atom w x v i = (if value then 1 else 0) -> is_true (implied_by x value).
Proof.
  destruct x as [[] a b]; try exact (fun _ => I); rewrite eval_atom_eq; cbn [apply_head implied_by].
  all: unfold is_true, indicator, if_then_else; destruct value, (decide _); rewrite holds_relation, ?eval_neg; cbn; lra.
Qed.

Lemma deciding_sound passes x (value : bool) c :
  eval_atom w x v i = (if value then 1 else 0) -> describes c -> is_the_case (deciding passes x value c).
Proof.
  intros decided (all_known & all_bits & all_open). unfold deciding.
  destruct (partition _ _) as [changed same] eqn:parts. apply partition_true in parts as []; [|exact all_open].
  set (c' := Situation _ _ same). assert (right : describes c') by (repeat split; cbn; auto).
  destruct (existsb _ _) eqn:fails; [|auto using supposing_sound, holds_implied_by].
  apply existsb_exists in fails as ([s p|] & member & fails); [|discriminate].
  rewrite Forall_forall in all_known. rewrite (by_bits_never c' s p right (all_known _ member)) in fails.
  now destruct (has_atom _ p).
Qed.

End Soundness.
