(** Arithmetic on normal forms. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Order.

Definition zero : poly := [].
Definition one : poly := [(1%Q, [])].
Definition of_atom (x : atom) : poly := [(1%Q, [x])].
Definition of_monomial (m : monomial) : poly := [(1%Q, m)].

(** One more term, in front of those that follow it in the order. *)
Definition with_term (c : Q) (m : monomial) (p : poly) : poly :=
  match Qnum c with Z0 => p | _ => (Qred c, m) :: p end.

Definition number (c : Q) : poly := with_term c [] zero.

Definition constant (p : poly) : option Q :=
  match p with [] => Some 0%Q | [(c, [])] => Some c | _ => None end.

Fixpoint add (p : poly) : poly -> poly :=
  match p with
  | [] => fun q => q
  | s :: p' => fix add_to q :=
      match q with
      | [] => p
      | t :: q' =>
          match compare_monomials (snd s) (snd t) with
          | Lt => s :: add p' q
          | Gt => t :: add_to q'
          | Eq => with_term (fst s + fst t) (snd s) (add p' q')
          end
      end
  end.

Fixpoint add_in_pairs (ps : list poly) : list poly :=
  match ps with p :: q :: rest => add p q :: add_in_pairs rest | _ => ps end.

Fixpoint add_in_rounds (rounds : nat) (ps : list poly) : poly :=
  match rounds, ps with
  | S later, _ :: _ :: _ => add_in_rounds later (add_in_pairs ps)
  | _, _ => fold_right add zero ps
  end.

(** A merge sort: adding one at a time would take quadratic time. *)
Definition total (ps : list poly) : poly := add_in_rounds (length ps) ps.

Definition scale (c : Q) (p : poly) : poly :=
  if Qeq_bool c 1 then p else fold_right (fun t => with_term (c * fst t) (snd t)) zero p.

Definition neg : poly -> poly := map (fun t => ((- fst t)%Q, snd t)).
Definition sub (p q : poly) : poly := add p (neg q).

Fixpoint is_boolean_atom (x : atom) : bool :=
  match x with
  | Atom (Var _ Boolean _ | Drawn _ | IsZero | IsNonnegative | Early) _ _ => true
  | Atom At [(c, [entry])] _ => if Qeq_bool c 1 then is_boolean_atom entry else false
  | _ => false
  end.

Definition exponential_parts (x : atom) : option (Q * poly) :=
  match x with Atom (Exp power) a _ => Some (power, a) | _ => None end.

(** The product of two powers of one exponential. *)
Definition merged_powers (x y : atom) : option monomial :=
  match exponential_parts x, exponential_parts y with
  | Some (r, a), Some (s, b) =>
      if same_poly a b then Some (if Qeq_bool (r + s) 0 then [] else [Atom (Exp (Qred (r + s))) a zero]) else None
  | _, _ => None
  end.

Fixpoint times (m : monomial) : monomial -> monomial :=
  match m with
  | [] => fun n => n
  | x :: m' => fix times_by n :=
      match n with
      | [] => m
      | y :: n' =>
          match merged_powers x y with
          | Some merged => merged ++ times m' n'
          | None =>
              match compare_atoms x y with
              | Lt => x :: times m' n
              | Gt => y :: times_by n'
              | Eq => if is_boolean_atom x then x :: times m' n' else x :: y :: times m' n'
              end
          end
      end
  end.

Definition mul_term (s : Q * monomial) (q : poly) : poly :=
  match snd s with
  | [] => scale (fst s) q
  | m => total (map (fun t => with_term (fst s * fst t) (times m (snd t)) zero) q)
  end.

(** A Boolean's square is itself, and the powers of an exponential add up. *)
Definition mul (p q : poly) : poly :=
  match constant q with Some c => scale c p | None => total (map (fun s => mul_term s q) p) end.

Definition product : list poly -> poly := fold_right mul one.
Definition raised (p : poly) (k : nat) : poly := product (repeat p k).

(** Put a term in place of each factor of each monomial. [change] may be a recursive call on an atom's arguments. *)
Definition replace_atoms (change : atom -> poly) (p : poly) : poly :=
  total (map (fun t => scale (fst t) (product (map change (snd t)))) p).

(** The positive number that divides the coefficients into coprime whole numbers. *)
Definition content (p : poly) : Q :=
  Zpos (Z.to_pos (fold_right (fun t => Z.gcd (Qnum (fst t))) 0%Z p))
  # Z.to_pos (fold_right (fun t => Z.lcm (Zpos (Qden (fst t)))) 1%Z p).

(** 1 or -1, and the opposite for [neg p]. *)
Definition leading_sign (p : poly) : Q := match p with (Zneg _ # _, _) :: _ => -1 | _ => 1 end.

Definition whole_with (is_whole_atom : atom -> bool) : poly -> bool :=
  forallb (fun t => if (Qden (fst t) =? 1)%positive then forallb is_whole_atom (snd t) else false).

Fixpoint is_whole_atom (x : atom) : bool :=
  let 'Atom h a b := x in
  match h with
  | Size | Var _ Whole _ | Floor => true
  | Sum | At => whole_with is_whole_atom a
  | Max => if whole_with is_whole_atom a then whole_with is_whole_atom b else false
  | _ => is_boolean_atom x
  end.

Definition is_whole : poly -> bool := whole_with is_whole_atom.
Definition is_boolean (p : poly) : bool := if whole_with is_boolean_atom p then same_poly (mul p p) p else false.

Lemma eval_zero w v i : eval w zero v i = 0. Admitted.
Lemma eval_one w v i : eval w one v i = 1. Admitted.
Lemma eval_of_atom w x v i : eval w (of_atom x) v i = eval_atom w x v i. Admitted.
Lemma eval_of_monomial w m v i : eval w (of_monomial m) v i = eval_monomial w m v i. Admitted.
Lemma eval_number w c v i : eval w (number c) v i = Q2R c. Admitted.
Lemma eval_add w p q v i : eval w (add p q) v i = eval w p v i + eval w q v i. Admitted.
Lemma eval_scale w c p v i : eval w (scale c p) v i = Q2R c * eval w p v i. Admitted.
Lemma eval_neg w p v i : eval w (neg p) v i = - eval w p v i. Admitted.
Lemma eval_sub w p q v i : eval w (sub p q) v i = eval w p v i - eval w q v i. Admitted.
Lemma eval_mul w p q v i : eval w (mul p q) v i = eval w p v i * eval w q v i. Admitted.
Lemma eval_total w ps v i : eval w (total ps) v i = fold_right (fun p rest => eval w p v i + rest) 0 ps. Admitted.
Lemma eval_product w ps v i : eval w (product ps) v i = fold_right (fun p rest => eval w p v i * rest) 1 ps. Admitted.
Lemma eval_raised w p k v i : eval w (raised p k) v i = eval w p v i ^ k. Admitted.
Lemma eval_replace_atoms w change p v i v' i' :
  (forall x, In x (atoms p) -> eval w (change x) v i = eval_atom w x v' i') ->
  eval w (replace_atoms change p) v i = eval w p v' i'.
Admitted.

(** [autorewrite with eval] pushes [eval] inwards. *)
#[export] Hint Rewrite eval_zero eval_one eval_of_atom eval_of_monomial eval_number eval_add eval_scale eval_neg
  eval_sub eval_mul eval_raised : eval.

Lemma eval_constant w p c v i : constant p = Some c -> eval w p v i = Q2R c. Admitted.
Lemma content_positive p : 0 < Q2R (content p). Admitted.
Lemma leading_sign_cases p : leading_sign p = 1%Q \/ leading_sign p = (-1)%Q. Admitted.
Lemma boolean_atom_bit w x v i : is_boolean_atom x = true -> bit (eval_atom w x v i). Admitted.
Lemma is_whole_sound w p v i : is_whole p = true -> whole (eval w p v i). Admitted.
Lemma is_boolean_sound w p v i : is_boolean p = true -> bit (eval w p v i). Admitted.
