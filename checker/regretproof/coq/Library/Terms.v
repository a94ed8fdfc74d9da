(** The normal form of numbers: polynomials over the rationals in atoms, and what they mean. *)

From Coq Require Export QArith Qreals List Bool.
From Coq Require Import FunctionalExtensionality.
From Regretproof.Library Require Export Lotteries.
Export ListNotations.
Open Scope R_scope.

Inductive sort := Boolean | Whole | Real.

(** What an atom does with its two arguments. An argument that it does not need is 0. *)
Inductive head :=
| Size
| Var (name : nat) (kind : sort) (is_vector : bool)
| Drawn (name : nat)
| Exp (power : Q)  (* The argument is one monomial, and a monomial has each exponential once. *)
| Over | Ln | Sqrt | Floor | Harmonic | Binomial | Max | IsZero | IsNonnegative
| Sum | Project | Early | Mean
| At.  (* The first argument, which is one atom, at the index where the second is largest. *)

Inductive atom := Atom (h : head) (a b : list (Q * list atom)).

(** Both are kept sorted, with coefficients in lowest terms and none 0. No lemma relies on that. *)
Notation monomial := (list atom).
Notation poly := (list (Q * list atom)).

(** * Meaning *)

(** The value of each name. A scalar is read at index 0. *)
Definition valuation := list vector.
Definition read (v : valuation) (name : nat) : vector := nth name v (fun _ => 0).

Record world := {
  size : nat;
  projection : vector -> vector;
  runs : lottery valuation;
  size_positive : (0 < size)%nat;
  projects : is_projection size projection;
  runs_proper : proper runs
}.

Definition narrowed (kind : sort) (x : R) : R :=
  match kind with Boolean => indicator (x = 1) | Whole => floor x | Real => x end.

Definition apply_head (w : world) (h : head) (a b : valuation -> vector) (v : valuation) (i : nat) : R :=
  match h with
  | Size => INR (size w)
  | Var name kind is_vector => narrowed kind (read v name (if is_vector then i else O))
  | Drawn name => one_at (argmax (size w) (read v name)) i
  | Exp power => exp (Q2R power * a v i)
  | Over => a v i / b v i
  | Ln => ln (a v i)
  | Sqrt => sqrt (a v i)
  | Floor => floor (a v i)
  | Harmonic => harmonic (a v i)
  | Binomial => binomial (a v i) (b v i)
  | Max => Rmax (a v i) (b v i)
  | IsZero => indicator (a v i = 0)
  | IsNonnegative => indicator (0 <= a v i)
  | Sum => sum (size w) (a v)
  | Project => projection w (a v) i
  | Early => indicator (sum i (fun j => indicator (b v j <> 0)) < a v i)
  | Mean => runs w (fun other => a other i)
  | At => a v (argmax (size w) (b v))
  end.

Definition product_with (value : atom -> R) : monomial -> R := fold_right (fun x rest => value x * rest) 1.
Definition total_with (value : atom -> R) : poly -> R :=
  fold_right (fun t rest => Q2R (fst t) * product_with value (snd t) + rest) 0.

Fixpoint eval_atom (w : world) (x : atom) (v : valuation) (i : nat) : R :=
  let 'Atom h a b := x in
  apply_head w h (fun v i => total_with (fun y => eval_atom w y v i) a)
                 (fun v i => total_with (fun y => eval_atom w y v i) b) v i.

Definition eval_monomial w (m : monomial) v i : R := product_with (fun x => eval_atom w x v i) m.
Definition eval w (p : poly) v i : R := total_with (fun x => eval_atom w x v i) p.

Lemma eval_atom_eq w h a b v i : eval_atom w (Atom h a b) v i = apply_head w h (eval w a) (eval w b) v i.
Proof. reflexivity. Qed.

Lemma eval_cons w c m p v i : eval w ((c, m) :: p) v i = Q2R c * eval_monomial w m v i + eval w p v i.
Proof. reflexivity. Qed.

(** The factors of its monomials, with repeats. *)
Definition atoms (p : poly) : list atom := flat_map snd p.

Lemma atom_induction (P : atom -> Prop) :
  (forall h a b, (forall x, In x (atoms a) -> P x) -> (forall x, In x (atoms b) -> P x) -> P (Atom h a b)) ->
  forall x, P x.
Proof.
  intros step. fix induct 1. intros [h a b].
  assert (factors : forall (m : monomial) (p : poly), Forall P m -> Forall P (atoms p) -> Forall P (m ++ atoms p)).
  { intros. now apply Forall_app. }
  apply step; apply Forall_forall.
  - induction a as [|[c m] a IH]; [constructor|]. apply factors; [|exact IH].
    induction m; constructor; [apply induct|assumption].
  - induction b as [|[c m] b IH]; [constructor|]. apply factors; [|exact IH].
    induction m; constructor; [apply induct|assumption].
Qed.

Lemma eval_monomial_cons w x m v i : eval_monomial w (x :: m) v i = eval_atom w x v i * eval_monomial w m v i.
Proof. reflexivity. Qed.

Lemma eval_ext w p v i v' i' :
  (forall x, In x (atoms p) -> eval_atom w x v i = eval_atom w x v' i') -> eval w p v i = eval w p v' i'.
Proof.
  induction p as [|[c m] p IH]; intros same; [reflexivity|].
  rewrite !eval_cons, IH by (intros; apply same, in_or_app; auto). do 2 f_equal. clear IH.
  induction m as [|x m IH]; [reflexivity|].
  rewrite !eval_monomial_cons, IH, same; [reflexivity|now left|]. intros. apply same. now right.
Qed.

Definition has_atom (test : atom -> bool) : poly -> bool := existsb (fun t => existsb test (snd t)).

Lemma has_no_atom test p x : has_atom test p = false -> In x (atoms p) -> test x = false.
Proof.
  intros none (t & in_p & in_t)%in_flat_map. apply not_true_is_false. intros found.
  apply not_true_iff_false in none. apply none, existsb_exists. exists t. split; [exact in_p|].
  apply existsb_exists. eauto.
Qed.

Fixpoint atom_indexed (x : atom) : bool :=
  let 'Atom h a b := x in
  match h with
  | Var _ _ is_vector => is_vector
  | Drawn _ | Project | Early => true
  | Size | Sum | At => false
  | _ => has_atom atom_indexed a || has_atom atom_indexed b
  end.

Definition indexed : poly -> bool := has_atom atom_indexed.

Lemma atom_not_indexed w x v i j : atom_indexed x = false -> eval_atom w x v i = eval_atom w x v j.
Proof.
  revert v. induction x as [h a b IHa IHb] using atom_induction. intros v. rewrite !eval_atom_eq.
  assert (same_a : indexed a = false -> forall v, eval w a v i = eval w a v j) by eauto using eval_ext, has_no_atom.
  assert (same_b : indexed b = false -> forall v, eval w b v i = eval w b v j) by eauto using eval_ext, has_no_atom.
  destruct h; cbn [atom_indexed apply_head]; try easy; try (intros ->; reflexivity).
  all: intros [scalar_a scalar_b]%orb_false_elim; rewrite ?(same_a scalar_a), ?(same_b scalar_b); try reflexivity.
  f_equal. apply functional_extensionality, same_a, scalar_a.
Qed.

Lemma not_indexed w p v i j : indexed p = false -> eval w p v i = eval w p v j.
Proof. eauto using eval_ext, atom_not_indexed, has_no_atom. Qed.
