(** Arithmetic on normal forms. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Terms.

Definition compare_atoms : atom -> atom -> comparison. Admitted.
Definition compare_polys : poly -> poly -> comparison. Admitted.
Definition same_atom : atom -> atom -> bool. Admitted.
Definition same_poly : poly -> poly -> bool. Admitted.
Lemma same_atom_eq x y : same_atom x y = true <-> x = y. Admitted.
Lemma same_poly_eq p q : same_poly p q = true <-> p = q. Admitted.

Definition zero : poly := [].
Definition one : poly := [(1%Q, [])].
Definition of_atom (x : atom) : poly := [(1%Q, [x])].
Definition of_monomial (m : monomial) : poly := [(1%Q, m)].
Definition number (c : Q) : poly. Admitted.
Definition add (p q : poly) : poly. Admitted.
Definition scale (c : Q) (p : poly) : poly. Admitted.
Definition neg (p : poly) : poly := scale (-1) p.
Definition sub (p q : poly) : poly := add p (neg q).
(** A Boolean's square is itself, and the powers of an exponential add up. *)
Definition mul (p q : poly) : poly. Admitted.
Definition raised (p : poly) (k : nat) : poly. Admitted.
(** Put a term in place of each factor of each monomial. [change] may be a recursive call on an atom's arguments. *)
Definition replace_atoms (change : atom -> poly) : poly -> poly :=
  fold_right (fun t rest => add (scale (fst t) (fold_right (fun x m => mul (change x) m) one (snd t))) rest) zero.

Definition constant (p : poly) : option Q. Admitted.
(** The positive number that divides the coefficients into coprime whole numbers. *)
Definition content (p : poly) : Q. Admitted.
(** 1 or -1, and the opposite for [neg p]. *)
Definition leading_sign (p : poly) : Q. Admitted.

Definition is_boolean_atom : atom -> bool. Admitted.
Definition is_whole_atom : atom -> bool. Admitted.
Definition is_whole : poly -> bool. Admitted.
Definition is_boolean : poly -> bool. Admitted.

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
