(** How names and computed values get their normal forms. *)

From Coq Require Import Lra.
From Regretproof.Library Require Export Draws Meaning.
Local Open Scope lazy_bool_scope.

(** A name without a binding is a real unknown. Each [why] is something known. *)
Inductive binding :=
| Alias (e : expr)
| SetTo (name e : expr)
| Narrow (name : expr) (kind : sort) (why : prop)
| Signed (name : expr) (why : prop)
| OneHot (name : nat) (bits total : prop)
| AsBit (e : expr) (why : prop).

Definition unknown (name : expr) (kind : sort) : option poly :=
  match name with Scalar k => Some (variable k kind false) | Entry k => Some (variable k kind true) | _ => None end.

Definition is_sign (p : poly) : bool := same_poly p one || same_poly p (neg one).

Section Bindings.
  Context (moving : mean_kind -> nat -> bool) (known : list prop).

  Definition reliable_number (t : table) (e : expr) : option poly :=
    if is_reliable moving known (Compare OEq e (Num 0)) then number_of t (fun _ _ => None) e else None.

  (** It says that e is one of some values, all of which pass the test. *)
  Fixpoint confines (t : table) (test : poly -> bool) (e : expr) (why : prop) : bool :=
    match why with
    | Compare OEq a b => same_expr e a &&& match reliable_number t b with Some p => test p | None => false end
    | Connect OOr P Q => confines t test e P &&& confines t test e Q
    | Connect OAnd _ Q => confines t test e Q
    | _ => false
    end.

  Definition shows_sort (t : table) (kind : sort) (e : expr) (why : prop) : bool :=
    among known why &&&
    match kind with
    | Boolean => same_prop why (Compare OEq (Binary OMul e e) e) ||| confines t is_boolean e why
    | Whole => confines t is_whole e why
    | Real => true
    end.

  Definition entry_of (t : table) (b : binding) : option (expr * poly) :=
    match b with
    | Alias (Computed _ _ e as name) => option_map (pair name) (reliable_number t e)
    | Alias _ => None
    | SetTo name e => if among known (Compare OEq name e) then option_map (pair name) (reliable_number t e) else None
    | Narrow name kind why => if shows_sort t kind name why then option_map (pair name) (unknown name kind) else None
    | Signed name why =>
        if among known why &&& confines t is_sign name why
        then let? b := unknown name Boolean in Some (name, sub (scale 2 b) one) else None
    | OneHot k bits total =>
        if shows_sort t Boolean (Entry k) bits &&& among known total
           &&& same_prop total (Compare OEq (Reduce OSum (Entry k)) (Num 1))
        then Some (Entry k, drawn k) else None
    | AsBit e why =>
        if shows_sort t Boolean e why
        then option_map (pair (Indicator (Compare ONe e (Num 0)))) (reliable_number t e) else None
    end.

  (** The table after the bindings, or after those before the first that is not justified. *)
  Fixpoint table_after (t : table) (bs : list binding) : table :=
    match bs with
    | [] => t
    | b :: later => match entry_of t b with Some entry => table_after (entry :: t) later | None => t end
    end.

  (** * Each entry is right *)

  Context (w : world) (round : valuation -> lottery valuation) (cases : valuation -> Prop).
  Context (steady : is_steady round cases moving).
  Context (known_true : forall P, In P known -> on (everywhere w cases) (truth w round P)).

  Notation value := (value w round).
  Notation right_table := (right_table w round cases).
  Notation agrees := (agrees w round cases).

  Lemma reliable_number_agrees t e p : right_table t -> reliable_number t e = Some p -> agrees e p.
  Proof.
    unfold reliable_number. destruct (is_reliable _ _ _) eqn:reliable; [intros right found v i here|discriminate].
    apply (forms_right w round cases t (fun _ _ => None)); try easy.
    now apply (reliable_safe w round cases moving steady known _ known_true reliable).
  Qed.

  Lemma confined t test e why v i : right_table t -> everywhere w cases v i -> confines t test e why = true ->
    truth w round why v i -> exists p, test p = true /\ value e v i = eval w p v i.
  Proof.
    intros right here. induction why as [|[] a b| |[] P IHP Q IHQ| | | |]; try discriminate; cbn.
    - intros [<-%same_tree_eq passes]%andb_prop ->. destruct (reliable_number t b) as [p|] eqn:found; [|discriminate].
      exists p. now rewrite (reliable_number_agrees t b p).
    - tauto.
    - intros []%andb_prop. tauto.
  Qed.

  Lemma has_sort t kind e why v i : right_table t -> everywhere w cases v i -> shows_sort t kind e why = true ->
    match kind with Boolean => bit (value e v i) | Whole => whole (value e v i) | Real => True end.
  Proof.
    intros right here [is_known%among_in shows]%andb_prop. pose proof (known_true why is_known v i here) as is_true.
    destruct kind; trivial.
    - apply orb_prop in shows as [->%same_tree_eq|confines].
      + cbn in is_true. destruct (Req_dec (value e v i) 0); [now left|right]. apply (Rmult_eq_reg_l (value e v i)); lra.
      + destruct (confined _ _ _ _ v i right here confines is_true) as (p & passes & ->). now apply is_boolean_sound.
    - destruct (confined _ _ _ _ v i right here shows is_true) as (p & passes & ->). now apply is_whole_sound.
  Qed.

  Lemma eval_unknown name kind p v i : unknown name kind = Some p -> eval w p v i = narrowed kind (value name v i).
  Proof. destruct name; intros [= <-]; apply eval_of_atom. Qed.

  Lemma entry_agrees t b e p : right_table t -> entry_of t b = Some (e, p) -> agrees e p.
  Proof.
    intros right found v i here. destruct b as [a|name a|name kind why|name why|k bits total|a why];
      cbn [entry_of] in found; try apply if_some in found as [shows found]; succeeded.
    - now apply (reliable_number_agrees t e0).
    - transitivity (value a v i); [now apply (reliable_number_agrees t a)|].
      symmetry. exact (known_true _ (among_in _ _ shows) v i here).
    - erewrite eval_unknown by eassumption. apply (has_sort _ _ _ _ v i right here) in shows.
      destruct kind; [now apply narrowed_bit|now apply floor_whole|reflexivity].
    - apply andb_prop in shows as [is_known%among_in confines].
      rewrite eval_sub, eval_scale, eval_one, <- literal_value. erewrite eval_unknown by eassumption.
      destruct (confined _ _ _ _ v i right here confines (known_true _ is_known v i here)) as (q & sign & ->).
      apply orb_prop in sign as [->%same_poly_eq| ->%same_poly_eq]; rewrite ?eval_neg, eval_one; cbn.
      + rewrite indicator_true; lra.
      + rewrite indicator_false; lra.
    - apply andb_prop in shows as [[are_bits is_known%among_in]%andb_prop ->%same_tree_eq].
      unfold drawn. rewrite eval_of_atom. symmetry. apply (bits_with_sum_one (size w) (read v k)), here.
      + intros j in_range. exact (has_sort _ _ _ _ v j right (conj (proj1 here) in_range) are_bits).
      + exact (known_true _ is_known v i here).
    - erewrite (reliable_number_agrees t a) by eassumption. cbn.
      destruct (has_sort _ _ _ _ v i right here shows) as [-> | ->].
      + rewrite indicator_false; lra.
      + rewrite indicator_true; lra.
  Qed.

  Theorem table_after_right bs t : right_table t -> right_table (table_after t bs).
  Proof.
    revert t. induction bs as [|b later IH]; intros t right; cbn; trivial.
    destruct (entry_of t b) eqn:found; trivial. apply IH. intros e q [->|earlier]; eauto using entry_agrees.
  Qed.
End Bindings.
