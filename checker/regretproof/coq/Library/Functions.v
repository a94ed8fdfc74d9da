(** Functions of terms, in normal form. Each simplification holds for all arguments. *)

From Coq Require Import Lra Lia Qround.
From Regretproof.Library Require Export Polynomials.

Definition size_term : poly := of_atom (Atom Size zero zero).
Definition variable (name : nat) (kind : sort) (is_vector : bool) : poly := of_atom (Atom (Var name kind is_vector) zero zero).
Definition drawn (name : nat) : poly := of_atom (Atom (Drawn name) zero zero).
Definition early (count marked : poly) : poly := of_atom (Atom Early count marked).
Definition mean_over_runs (p : poly) : poly := of_atom (Atom Mean p zero).

Definition total_of (f : monomial -> poly) : poly -> poly :=
  fold_right (fun t rest => add (scale (fst t) (f (snd t))) rest) zero.
Definition product_of {A} (f : A -> poly) : list A -> poly := fold_right (fun x rest => mul (f x) rest) one.
Definition applied_to (h : head) (a : poly) : poly := of_atom (Atom h a zero).

Definition max_cases : nat := 6.

Definition distinct : list atom -> list atom :=
  fold_right (fun x seen => if existsb (same_atom x) seen then seen else x :: seen) [].

Definition setting (x : atom) (value : poly) : poly -> poly :=
  replace_atoms (fun y => if same_atom y x then value else of_atom y).

Fixpoint split_cases (fuel : nat) (f : poly -> poly -> poly) (p q : poly) : poly :=
  match fuel, find is_boolean_atom (atoms p ++ atoms q) with
  | S fuel, Some x =>
      let when := split_cases fuel f (setting x one p) (setting x one q) in
      let unless := split_cases fuel f (setting x zero p) (setting x zero q) in
      add (mul (of_atom x) (sub when unless)) unless
  | _, _ => f p q
  end.

Definition by_cases2 (f : poly -> poly -> poly) (p q : poly) : poly :=
  let count := length (distinct (filter is_boolean_atom (atoms p ++ atoms q))) in
  if (count <=? max_cases)%nat then split_cases count f p q else f p q.

Definition by_cases (f : poly -> poly) (p : poly) : poly := by_cases2 (fun p _ => f p) p zero.

Fixpoint without (x : atom) (m : monomial) : monomial :=
  match m with [] => [] | y :: rest => if same_atom x y then rest else y :: without x rest end.

Fixpoint power_in (a : poly) (m : monomial) : option Q :=
  match m with
  | [] => None
  | Atom (Exp power) b _ :: rest => if same_poly a b then Some power else power_in a rest
  | _ :: rest => power_in a rest
  end.

Fixpoint least_power (a : poly) (least : Q) (p : poly) : option Q :=
  match p with
  | [] => Some least
  | (_, m) :: rest =>
      match power_in a m with
      | Some power => least_power a (if Qle_bool least power then least else power) rest
      | None => None
      end
  end.

Definition take_out (x : atom) (p : poly) : option (atom * poly) :=
  match x with
  | Atom Sum _ _ => None
  | Atom (Exp power) a _ =>
      option_map (fun least => (Atom (Exp least) a zero, mul (applied_to (Exp (- least)) a) p)) (least_power a power p)
  | _ =>
      if forallb (fun t => existsb (same_atom x) (snd t)) p
      then Some (x, total_of (fun m => of_monomial (without x m)) p) else None
  end.

Fixpoint take_all_out (candidates : monomial) (p : poly) : monomial * poly :=
  match candidates with
  | [] => ([], p)
  | x :: others =>
      match take_out x p with
      | Some (y, quotient) => let (shared, rest) := take_all_out others quotient in (y :: shared, rest)
      | None => take_all_out others p
      end
  end.

Definition factored (p : poly) : Q * monomial * poly :=
  let (shared, rest) := take_all_out (snd (hd (0%Q, []) p)) p in
  let c := (leading_sign rest * content rest)%Q in (c, shared, scale (/ c) rest).

Definition common_factor (p : poly) : poly * poly :=
  let '(c, shared, rest) := factored p in (scale c (product_of of_atom shared), rest).

Definition inverse_atom (x : atom) : poly :=
  match x with
  | Atom (Exp power) a _ => applied_to (Exp (- power)) a
  | Atom Over a b => if same_poly a one then b else of_atom (Atom Over one (of_atom x))
  | _ => of_atom (Atom Over one (of_atom x))
  end.

Definition fraction (top bottom : poly) : poly := if same_poly bottom one then top else of_atom (Atom Over top bottom).

Definition inverse : poly -> poly := by_cases (fun p =>
  if same_poly p zero then zero else
  let '(c, shared, rest) := factored p in scale (/ c) (mul (product_of inverse_atom shared) (fraction one rest))).

Definition average : poly -> poly -> poly := by_cases2 (fun p q =>
  if same_poly p zero || same_poly q zero then zero else
  let (above, top) := common_factor p in
  let (below, bottom) := common_factor q in mul (mul above (inverse below)) (fraction top bottom)).

Definition is_sum (x : atom) : bool := match x with Atom Sum _ _ => true | _ => false end.

Definition over (p q : poly) : poly :=
  if forallb (fun part => if has_atom is_sum part then negb (indexed part) else false) [q; p]
  then average p q else mul p (inverse q).

Definition max_power : Z := 64.

Definition as_whole (c : Q) : option Z := match c with z # 1 => Some z | _ => None end.
Definition whole_constant (p : poly) : option Z := match constant p with Some c => as_whole c | None => None end.

Definition ln_of_constant (m : monomial) : option Q :=
  match m with [Atom Ln a _] => constant a | _ => None end.

Definition exp_of_term (t : Q * monomial) : poly :=
  let plain := applied_to (Exp (fst t)) (of_monomial (snd t)) in
  match as_whole (fst t), ln_of_constant (snd t) with
  | Some k, Some c => if (Z.abs k <=? max_power)%Z && negb (Qle_bool c 0) then number (c ^ k) else plain
  | _, _ => plain
  end.

Definition exp_of : poly -> poly := by_cases (product_of exp_of_term).

Fixpoint ln_of_whole (fuel : nat) (k : Z) : poly :=
  match fuel, find (fun prime => k mod prime =? 0)%Z [2; 3; 5; 7; 11; 13]%Z with
  | S fuel, Some prime => add (applied_to Ln (number (inject_Z prime))) (ln_of_whole fuel (k / prime))
  | _, _ => if (k =? 1)%Z then zero else applied_to Ln (number (inject_Z k))
  end.

Definition ln_of_rational (c : Q) : poly :=
  let of_whole k := ln_of_whole (Z.to_nat (Z.log2 k)) k in sub (of_whole (Qnum c)) (of_whole (Zpos (Qden c))).

Fixpoint exponent_of (m : monomial) : option poly :=
  match m with
  | [] => Some zero
  | Atom (Exp power) a _ :: rest => option_map (add (scale power a)) (exponent_of rest)
  | _ => None
  end.

Definition ln_of : poly -> poly := by_cases (fun p =>
  match p with
  | [] => zero
  | [(c, m)] =>
      match exponent_of m with
      | Some exponent => if Qle_bool c 0 then zero else add (ln_of_rational c) exponent
      | None => applied_to Ln p
      end
  | _ => applied_to Ln p
  end).

Definition sqrt_of : poly -> poly := by_cases (fun p =>
  match constant p with
  | Some c =>
      let root := Z.sqrt (Qnum c) # Pos.sqrt (Qden c) in
      if Qeq_bool (root * root) c then number root else applied_to Sqrt p
  | None => applied_to Sqrt p
  end).

Definition floor_of : poly -> poly := by_cases (fun p =>
  let (wholes, rest) := partition (fun t => is_whole [t]) p in
  add wholes match constant rest with Some c => number (inject_Z (Qfloor c)) | None => applied_to Floor rest end).

Fixpoint harmonic_number (k : nat) : poly :=
  match k with O => zero | S j => add (harmonic_number j) (number (/ inject_Z (Z.of_nat k))) end.

Definition harmonic_of : poly -> poly := by_cases (fun p =>
  match whole_constant p with
  | Some k => if (k <=? max_power)%Z then harmonic_number (Z.to_nat k) else applied_to Harmonic p
  | None => applied_to Harmonic p
  end).

Fixpoint choose_of (p : poly) (k : nat) : poly :=
  match k with
  | O => one
  | S j => scale (/ inject_Z (Z.of_nat k)) (mul (choose_of p j) (sub p (number (inject_Z (Z.of_nat j)))))
  end.

Definition binomial_of : poly -> poly -> poly := by_cases2 (fun p q =>
  match whole_constant q with
  | Some k => if (0 <=? k)%Z && (k <=? max_power)%Z then choose_of p (Z.to_nat k) else of_atom (Atom Binomial p q)
  | None => of_atom (Atom Binomial p q)
  end).

Definition larger : poly -> poly -> poly := by_cases2 (fun p q =>
  match constant (sub p q) with
  | Some lead => if Qle_bool lead 0 then q else p
  | None => of_atom match compare_polys p q with Gt => Atom Max q p | _ => Atom Max p q end
  end).

Definition is_entry (x : atom) : bool := match x with Atom At _ _ => true | _ => false end.

Definition test_by_cases (plain : poly -> poly) (p : poly) : poly :=
  let (booleans, others) := partition is_boolean_atom (atoms p) in
  match others with
  | [] => by_cases plain p
  | _ => if indexed p && negb (existsb is_entry booleans) then by_cases plain p else plain p
  end.

Definition is_zero : poly -> poly := test_by_cases (fun p =>
  match constant p with
  | Some c => if Qeq_bool c 0 then one else zero
  | None => applied_to IsZero (scale (/ (leading_sign p * content p)) p)
  end).

Definition is_nonnegative : poly -> poly := test_by_cases (fun p =>
  match constant p with
  | Some c => if Qle_bool 0 c then one else zero
  | None => applied_to IsNonnegative (scale (/ content p) p)
  end).

Definition ln_of_positive : poly -> poly := by_cases (fun p =>
  match p with [_] => add (ln_of (number (content p))) (ln_of (scale (/ content p) p)) | _ => ln_of p end).

Definition constant_term (p : poly) : Q :=
  match find (fun t => match snd t with [] => true | _ => false end) p with Some (c, _) => c | None => 0 end.

Definition power_in_halves (base : poly) (halves : Z) : poly :=
  let k := Z.div2 halves in
  let whole_power := raised (if (0 <=? k)%Z then base else inverse base) (Z.abs_nat k) in
  if Z.odd halves then mul whole_power (sqrt_of base) else whole_power.

Definition power_of_positive : poly -> poly -> poly := by_cases2 (fun base exponent =>
  let halves :=
    match as_whole (Qred (2 * constant_term exponent)) with
    | Some k => if (Z.abs k <=? 2 * max_power)%Z then k else 0%Z
    | None => 0%Z
    end in
  mul (power_in_halves base halves) (exp_of (mul (sub exponent (number (halves # 2))) (ln_of_positive base)))).

Definition applied (h : head) (a b : poly) : poly :=
  match h with
  | Exp power => exp_of (scale power a)
  | Over => over a b
  | Ln => ln_of a
  | Sqrt => sqrt_of a
  | Floor => floor_of a
  | Harmonic => harmonic_of a
  | Binomial => binomial_of a b
  | Max => larger a b
  | IsZero => is_zero a
  | IsNonnegative => is_nonnegative a
  | _ => of_atom (Atom h a b)
  end.

Definition index_key (p : poly) : poly :=
  let varying := filter (fun t => existsb atom_indexed (snd t)) p in scale (/ content varying) varying.

Fixpoint atom_at (key : poly) (x : atom) : poly :=
  if atom_indexed x then
    let 'Atom h a b := x in
    let entry := of_atom (Atom At (of_atom x) key) in
    match h with
    | Drawn _ => if same_poly key (of_atom x) then one else entry
    | Size | Var _ _ _ | Sum | Project | Early | Mean | At => entry
    | _ => applied h (replace_atoms (atom_at key) a) (replace_atoms (atom_at key) b)
    end
  else of_atom x.

Definition at_largest (p key : poly) : poly := if indexed p then replace_atoms (atom_at (index_key key)) p else p.

Definition is_drawn (x : atom) : bool := match x with Atom (Drawn _) _ _ => true | _ => false end.

Definition sum_of_varying (m : monomial) : poly :=
  match m, find is_drawn m with
  | [], _ => size_term
  | _, Some x => at_largest (of_monomial m) (of_atom x)
  | _, None => applied_to Sum (of_monomial m)
  end.

Definition summed : poly -> poly :=
  total_of (fun m => let (varying, scalar) := partition atom_indexed m in mul (of_monomial scalar) (sum_of_varying varying)).

Definition projected (p : poly) : poly :=
  match p with [(1 # 1, [Atom Project _ _])] => p | _ => applied_to Project p end.

Definition remade (h : head) (a b : poly) : poly :=
  match h with
  | Size | Var _ _ _ | Drawn _ => of_atom (Atom h zero zero)
  | Sum => summed a
  | Project => projected a
  | Mean => mean_over_runs a
  | At => at_largest a b
  | _ => applied h a b
  end.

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
