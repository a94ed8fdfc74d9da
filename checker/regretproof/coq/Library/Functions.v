(** Functions of terms, in normal form. Each simplification holds for all arguments. *)

From Coq Require Import Lra Lia.
From Regretproof.Library Require Export Polynomials.

Definition size_term : poly := of_atom (Atom Size zero zero).
Definition variable (name : nat) (kind : sort) (is_vector : bool) : poly := of_atom (Atom (Var name kind is_vector) zero zero).
Definition drawn (name : nat) : poly := of_atom (Atom (Drawn name) zero zero).
Definition early (count marked : poly) : poly := of_atom (Atom Early count marked).
Definition mean_over_runs (p : poly) : poly := of_atom (Atom Mean p zero).

(** A one-term factor and the rest. *)
Definition common_factor : poly -> poly * poly. Admitted.
Definition inverse : poly -> poly. Admitted.
Definition over : poly -> poly -> poly. Admitted.
Definition exp_of : poly -> poly. Admitted.
Definition ln_of : poly -> poly. Admitted.
Definition sqrt_of : poly -> poly. Admitted.
Definition floor_of : poly -> poly. Admitted.
Definition harmonic_of : poly -> poly. Admitted.
Definition binomial_of : poly -> poly -> poly. Admitted.
Definition larger : poly -> poly -> poly. Admitted.
Definition is_zero : poly -> poly. Admitted.
Definition is_nonnegative : poly -> poly. Admitted.
Definition ln_of_positive : poly -> poly. Admitted.
Definition power_of_positive : poly -> poly -> poly. Admitted.
(** The first term at the index where the second is largest. *)
Definition at_largest : poly -> poly -> poly. Admitted.
Definition summed : poly -> poly. Admitted.
Definition projected : poly -> poly. Admitted.
(** An atom of this head, made again from new arguments. *)
Definition remade : head -> poly -> poly -> poly. Admitted.

Lemma eval_common_factor w p v i : eval w (fst (common_factor p)) v i * eval w (snd (common_factor p)) v i = eval w p v i. Admitted.
Lemma eval_inverse w p v i : eval w (inverse p) v i = / eval w p v i. Admitted.
Lemma eval_over w p q v i : eval w (over p q) v i = eval w p v i / eval w q v i. Admitted.
Lemma eval_exp_of w p v i : eval w (exp_of p) v i = exp (eval w p v i). Admitted.
Lemma eval_ln_of w p v i : eval w (ln_of p) v i = ln (eval w p v i). Admitted.
Lemma eval_sqrt_of w p v i : eval w (sqrt_of p) v i = sqrt (eval w p v i). Admitted.
Lemma eval_floor_of w p v i : eval w (floor_of p) v i = floor (eval w p v i). Admitted.
Lemma eval_harmonic_of w p v i : eval w (harmonic_of p) v i = harmonic (eval w p v i). Admitted.
Lemma eval_binomial_of w p q v i : eval w (binomial_of p q) v i = binomial (eval w p v i) (eval w q v i). Admitted.
Lemma eval_larger w p q v i : eval w (larger p q) v i = Rmax (eval w p v i) (eval w q v i). Admitted.
Lemma eval_is_zero w p v i : eval w (is_zero p) v i = indicator (eval w p v i = 0). Admitted.
Lemma eval_is_nonnegative w p v i : eval w (is_nonnegative p) v i = indicator (0 <= eval w p v i). Admitted.
Lemma eval_at_largest w p key v i : eval w (at_largest p key) v i = eval w p v (argmax (size w) (eval w key v)). Admitted.
Lemma eval_summed w p v i : eval w (summed p) v i = sum (size w) (eval w p v). Admitted.

#[export] Hint Rewrite eval_inverse eval_over eval_exp_of eval_ln_of eval_sqrt_of eval_floor_of eval_harmonic_of
  eval_binomial_of eval_larger eval_is_zero eval_is_nonnegative eval_at_largest eval_summed : eval.

Lemma eval_ln_of_positive w p v i : 0 < eval w p v i -> eval w (ln_of_positive p) v i = ln (eval w p v i). Admitted.
Lemma eval_power_of_positive w p q v i :
  0 < eval w p v i -> eval w (power_of_positive p q) v i = Rpower (eval w p v i) (eval w q v i). Admitted.
Lemma eval_projected w p v i : (i < size w)%nat -> eval w (projected p) v i = projection w (eval w p v) i. Admitted.
Lemma eval_remade w h a b v i :
  (i < size w)%nat -> eval w (remade h a b) v i = apply_head w h (eval w a) (eval w b) v i. Admitted.
