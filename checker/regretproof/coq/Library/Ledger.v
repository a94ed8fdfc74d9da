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

Definition all_positive (values : list poly) : formula := every (map (relation Positive) values).

Definition natural (a : poly) : formula := both (relation Nonnegative a) (equal a (floor_of a)).

Definition same_order (a b fa fb : poly) : formula :=
  every [implies (less a b) (less fa fb); implies (equal a b) (equal fa fb); implies (less b a) (less fb fa)].

(** Each is built by the same calls as the entry of its name in the kernel's ledger. *)
Definition stated (r : rule) : formula :=
  match r with
  | By_product a b =>
      let ab := mul a b in
      let keeps s := implies (both (relation s a) (relation s b)) (relation s ab) in
      both (every [keeps Nonnegative; keeps Positive]) (implies (relation Zero a) (relation Zero ab))
  | By_square a => relation Nonnegative (raised a 2)
  | By_quotient a b => implies (relation Nonzero b) (equal (mul (over a b) b) a)
  | By_root a =>
      let root := sqrt_of a in
      both (relation Nonnegative root) (implies (relation Nonnegative a) (equal (raised root 2) a))
  | By_maximum a b =>
      let top := larger a b in
      every [implies (at_most b a) (equal top a); implies (at_most a b) (equal top b)]
  | By_rounding a => let k := floor_of a in both (at_most k a) (less a (add k one))
  | By_gap a => let k := floor_of a in either (at_most k zero) (at_most one k)
  | By_largest g => at_most g (at_largest g g)
  | By_lift g =>
      implies (relation Nonnegative (at_largest g (neg g))) (both (relation Nonnegative g) (at_most g (summed g)))
  | By_single g => implies (at_most size_term one) (equal (summed g) g)
  | By_cauchy_schwarz g h => at_most (raised (summed (mul g h)) 2) (mul (summed (mul g g)) (summed (mul h h)))
  | By_nearest e q =>
      let y := projected e in
      implies (for_all (equal (projected q) q)) (at_most (summed (mul (sub e y) (sub q y))) zero)
  | By_first_count k f =>
      if indexed k || negb (is_boolean f) then always
      else implies (natural k) (equal (summed (mul f (early k f))) (neg (larger (neg k) (neg (summed f)))))
  | By_exp_tangent a =>
      let ea := exp_of a in
      let tangent := add a one in
      both (both (all_positive [ea]) (at_most tangent ea)) (either (relation Zero a) (less tangent ea))
  | By_exp_order a b => same_order a b (exp_of a) (exp_of b)
  | By_exp_convex a b s =>
      let mix x y := add (mul s x) (mul (sub one s) y) in
      implies (both (relation Nonnegative s) (at_most s one)) (at_most (exp_of (mix a b)) (mix (exp_of a) (exp_of b)))
  | By_exp_ln a => implies (all_positive [a]) (equal (exp_of (ln_of a)) a)
  | By_ln_order a b => implies (all_positive [a; b]) (same_order a b (ln_of a) (ln_of b))
  | By_ln_product a b => implies (all_positive [a; b]) (equal (ln_of (mul a b)) (add (ln_of a) (ln_of b)))
  | By_ln_tangent a b =>
      let slack := sub (sub a b) (mul b (sub (ln_of a) (ln_of b))) in
      implies (all_positive [a; b]) (both (relation Nonnegative slack) (either (equal a b) (all_positive [slack])))
  | By_harmonic_step a b =>
      let ha := harmonic_of a in
      let hb := harmonic_of b in
      let rise := mul a (sub ha hb) in
      let step := implies (equal a (add b one)) (equal rise one) in
      implies (both (natural a) (natural b)) (both (both (at_most (sub a b) rise) step) (same_order a b ha hb))
  | By_harmonic_log a =>
      let ha := harmonic_of a in
      implies (natural a) (both (at_most (ln_of (add a one)) ha) (at_most ha (add (ln_of a) one)))
  | By_enclosure c bits low high => enclosure c bits low high
  end.

Theorem stated_holds w r v i : (i < size w)%nat -> holds w (stated r) v i. Admitted.
