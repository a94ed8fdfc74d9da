(** The ledger: the facts about functions that a derivation may cite at any terms. *)

From Regretproof.Library Require Export Enclosure.

Inductive rule :=
| By_product (a b : poly)
| By_square (a : poly)
| By_quotient (a b : poly)
| By_root (a : poly)
| By_maximum (a b : poly)
| By_rounding (a : poly)
| By_gap (a : poly)
| By_largest (g : poly)
| By_lift (g : poly)
| By_single (g : poly)
| By_cauchy_schwarz (g h : poly)
| By_nearest (e q : poly)
| By_first_count (k f : poly)
| By_exp_tangent (a : poly)
| By_exp_order (a b : poly)
| By_exp_convex (a b s : poly)
| By_exp_ln (a : poly)
| By_ln_order (a b : poly)
| By_ln_product (a b : poly)
| By_ln_tangent (a b : poly)
| By_harmonic_step (a b : poly)
| By_harmonic_log (a : poly)
| By_enclosure (c : poly) (bits : positive) (low high : Q).

Definition stated : rule -> formula. Admitted.
Theorem stated_holds w r v i : (i < size w)%nat -> holds w (stated r) v i. Admitted.
