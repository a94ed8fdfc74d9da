(** Quotients in normal form, and how Booleans are taken out of the arguments of any function. *)

From Coq Require Import Lra.
From Regretproof.Library Require Export Polynomials.

Lemma Q2R_inverse c : Q2R (/ c) = / Q2R c.
Proof.
  rewrite RMicromega.Q2R_inv_ext. destruct (Qeq_bool c 0) eqn:Hzero; [|reflexivity].
  now rewrite (RMicromega.Qeq_true _ _ Hzero), RMicromega.Q2R_0, Rinv_0.
Qed.

Definition applied_to (h : head) (a : poly) : poly := of_atom (Atom h a zero).

Lemma eval_applied_to w h a v i : eval w (applied_to h a) v i = apply_head w h (eval w a) (eval w zero) v i.
Proof. exact (eval_of_atom w _ v i). Qed.

(** The linear map that takes each monomial to this term. *)
Definition linearly (f : monomial -> poly) (p : poly) : poly := total (map (fun t => scale (fst t) (f (snd t))) p).

Lemma eval_linearly w f c m p v i :
  eval w (linearly f ((c, m) :: p)) v i = Q2R c * eval w (f m) v i + eval w (linearly f p) v i.
Proof. unfold linearly. now rewrite !eval_total, <- eval_scale. Qed.

Lemma eval_product_cons w p ps v i : eval w (product (p :: ps)) v i = eval w p v i * eval w (product ps) v i.
Proof. now rewrite !eval_product. Qed.

(** * Cases

    f(p) = b f(p at b = 1) + (1 - b) f(p at b = 0). The order in which Booleans are taken makes no difference. *)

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

Lemma eval_setting w x value p v i :
  eval w value v i = eval_atom w x v i -> eval w (setting x value p) v i = eval w p v i.
Proof.
  intros Hvalue. apply eval_replace_atoms. intros y _. destruct (same_atom y x) eqn:Hsame.
  - apply same_atom_eq in Hsame. now subst.
  - apply eval_of_atom.
Qed.

(** The function need only be right for arguments with the values at hand. *)
Lemma eval_by_cases2 w f p q v i (F : R -> R -> R) :
  (forall a b, eval w a v i = eval w p v i -> eval w (f a b) v i = F (eval w a v i) (eval w b v i)) ->
  eval w (by_cases2 f p q) v i = F (eval w p v i) (eval w q v i).
Proof.
  intros Hf. enough (Hsplit : forall fuel a b,
    eval w a v i = eval w p v i -> eval w (split_cases fuel f a b) v i = F (eval w a v i) (eval w b v i)).
  { unfold by_cases2. destruct (_ <=? _)%nat; auto. }
  induction fuel as [|fuel IH]; intros a b Ha; cbn [split_cases]; [auto|].
  destruct (find _ _) as [x|] eqn:Hfound; [|auto].
  assert (Hcase : forall value, eval w value v i = eval_atom w x v i ->
    eval w (split_cases fuel f (setting x value a) (setting x value b)) v i = F (eval w a v i) (eval w b v i)).
  { intros value Hvalue. now rewrite IH; rewrite !eval_setting. }
  rewrite eval_add, eval_mul, eval_sub, eval_of_atom.
  destruct (boolean_atom_bit w x v i (proj2 (find_some _ _ Hfound))) as [Hx|Hx].
  - rewrite (Hcase zero), Hx by now rewrite eval_zero. ring.
  - rewrite (Hcase one), Hx by now rewrite eval_one. ring.
Qed.

Lemma eval_by_cases w f p v i (F : R -> R) :
  (forall a, eval w a v i = eval w p v i -> eval w (f a) v i = F (eval w a v i)) ->
  eval w (by_cases f p) v i = F (eval w p v i).
Proof. intros Hf. apply (eval_by_cases2 w _ p zero v i (fun x _ => F x)). auto. Qed.

(** * Common factors *)

Fixpoint without (x : atom) (m : monomial) : monomial :=
  match m with [] => [] | y :: rest => if same_atom x y then rest else y :: without x rest end.

Lemma eval_without w x m v i :
  existsb (same_atom x) m = true -> eval_atom w x v i * eval_monomial w (without x m) v i = eval_monomial w m v i.
Proof.
  induction m as [|y m IH]; [discriminate|]. cbn [existsb without]. destruct (same_atom x y) eqn:Hsame; intros Hin.
  - apply same_atom_eq in Hsame. now subst.
  - rewrite !eval_monomial_cons, <- (IH Hin). ring.
Qed.

(** The power of exp(a) in a monomial. *)
Fixpoint power_in (a : poly) (m : monomial) : option Q :=
  match m with
  | [] => None
  | Atom (Exp power) b _ :: rest => if same_poly a b then Some power else power_in a rest
  | _ :: rest => power_in a rest
  end.

(** A quotient by several terms has a sign that depends on the order of atoms, and so has whatever contains one. *)
Fixpoint has_no_fixed_sign (x : atom) : bool :=
  match x with
  | Atom Over (_ :: _ :: _) _ | Atom Over _ (_ :: _ :: _) => true
  | Atom _ a b => if has_atom has_no_fixed_sign a then true else has_atom has_no_fixed_sign b
  end.

(** The kernel's least power of such an exponential may be the greatest here. Taking it out even where a monomial
    lacks it gives the same rest either way. *)
Definition is_always_taken_out (x : atom) : bool :=
  match x with Atom (Exp _) a _ => has_atom has_no_fixed_sign a | _ => false end.

Fixpoint least_power (a : poly) (if_absent : option Q) (least : Q) (p : poly) : option Q :=
  match p with
  | [] => Some least
  | (_, m) :: rest =>
      match power_in a m, if_absent with
      | Some power, _ | None, Some power => least_power a if_absent (if Qle_bool least power then least else power) rest
      | None, None => None
      end
  end.

Definition is_sum (x : atom) : bool := match x with Atom Sum _ _ => true | _ => false end.

(** If every monomial has x: x, or for an exponential its least power, and the quotient. Sums are never taken out. *)
Definition take_out (x : atom) (p : poly) : option (atom * poly) :=
  match exponential_parts x with
  | Some (_, a) =>
      let first_power := match power_in a (snd (hd (0%Q, []) p)) with Some own => own | None => 0%Q end in
      match least_power a (if is_always_taken_out x then Some 0%Q else None) first_power p with
      | Some least =>
          if Qeq_bool least 0 then None else Some (Atom (Exp least) a zero, mul (applied_to (Exp (- least)) a) p)
      | None => None
      end
  | None =>
      if negb (is_sum x) && forallb (fun t => existsb (same_atom x) (snd t)) p
      then Some (x, linearly (fun m => of_monomial (without x m)) p) else None
  end.

Lemma eval_negative_power w power a b v i :
  eval w (applied_to (Exp (- power)) a) v i = / eval_atom w (Atom (Exp power) a b) v i.
Proof.
  rewrite eval_applied_to, eval_atom_eq. cbn [apply_head]. now rewrite Q2R_opp, Ropp_mult_distr_l_reverse, exp_Ropp.
Qed.

Lemma eval_take_out w x p y quotient v i :
  take_out x p = Some (y, quotient) -> eval_atom w y v i * eval w quotient v i = eval w p v i.
Proof.
  unfold take_out. destruct (exponential_parts x) as [[power a]|].
  - destruct (least_power a _ _ p) as [least|]; [destruct (Qeq_bool least 0)|]; intros [= <- <-].
    rewrite eval_mul, (eval_negative_power w least a zero). field. apply Rgt_not_eq, exp_pos.
  - destruct (_ && _) eqn:Hshared; intros [= <- <-]. apply andb_prop in Hshared as [_ Hshared].
    induction p as [|[c m] p IH]; [apply Rmult_0_r|]. apply andb_prop in Hshared as [Hin Hrest].
    rewrite eval_linearly, eval_cons, eval_of_monomial, <- (IH Hrest), <- (eval_without w x m v i Hin). ring.
Qed.

Fixpoint take_all_out (factors : monomial) (p : poly) : monomial * poly :=
  match factors with
  | [] => ([], p)
  | x :: others =>
      match take_out x p with
      | Some (y, quotient) => let (shared, rest) := take_all_out others quotient in (y :: shared, rest)
      | None => take_all_out others p
      end
  end.

Lemma eval_take_all_out w factors p v i :
  let (shared, rest) := take_all_out factors p in eval_monomial w shared v i * eval w rest v i = eval w p v i.
Proof.
  revert p. induction factors as [|x others IH]; intros p; cbn [take_all_out]; [apply Rmult_1_l|].
  destruct (take_out x p) as [[y quotient]|] eqn:Hout; [|apply IH].
  specialize (IH quotient). destruct (take_all_out others quotient) as [shared rest].
  rewrite <- (eval_take_out w _ _ _ _ v i Hout), <- IH. apply Rmult_assoc.
Qed.

(** Dividing by it gives the same term for all multiples of p. *)
Definition signed_content (p : poly) : Q := leading_sign p * content p.

Lemma signed_content_nonzero p : Q2R (signed_content p) <> 0.
Proof.
  unfold signed_content. rewrite Q2R_mult. pose proof (content_positive p).
  destruct (leading_sign_cases p) as [-> | ->]; unfold Q2R at 1; cbn [Qnum Qden]; lra.
Qed.

Definition candidates (p : poly) : monomial := snd (hd (0%Q, []) p) ++ filter is_always_taken_out (atoms p).

Definition factored (p : poly) : Q * monomial * poly :=
  let (shared, rest) := take_all_out (candidates p) p in
  let c := signed_content rest in (c, shared, scale (/ c) rest).

Lemma eval_factored w p v i :
  let '(c, shared, rest) := factored p in Q2R c * eval_monomial w shared v i * eval w rest v i = eval w p v i.
Proof.
  unfold factored. pose proof (eval_take_all_out w (candidates p) p v i) as Hproduct.
  destruct (take_all_out _ p) as [shared rest].
  rewrite eval_scale, Q2R_inverse, <- Hproduct. field. apply signed_content_nonzero.
Qed.

(** A one-term factor and the rest, which is the same for all multiples of the polynomial. *)
Definition common_factor (p : poly) : poly * poly :=
  let '(c, shared, rest) := factored p in (scale c (of_monomial shared), rest).

Lemma eval_common_factor w p v i :
  eval w (fst (common_factor p)) v i * eval w (snd (common_factor p)) v i = eval w p v i.
Proof.
  unfold common_factor. pose proof (eval_factored w p v i) as Hproduct. destruct (factored p) as [[c shared] rest].
  cbn [fst snd]. now rewrite eval_scale, eval_of_monomial.
Qed.

(** * Quotients *)

Definition fraction (top bottom : poly) : poly := if same_poly bottom one then top else of_atom (Atom Over top bottom).

Lemma eval_fraction w top bottom v i : eval w (fraction top bottom) v i = eval w top v i / eval w bottom v i.
Proof.
  unfold fraction. destruct (same_poly bottom one) eqn:Hone; [|exact (eval_of_atom w _ v i)].
  apply same_poly_eq in Hone as ->. rewrite eval_one. field.
Qed.

Definition inverse_atom (x : atom) : poly :=
  match x with
  | Atom (Exp power) a _ => applied_to (Exp (- power)) a
  | Atom Over a b => if same_poly a one then b else fraction one (of_atom x)
  | _ => fraction one (of_atom x)
  end.

Lemma eval_inverse_atom w x v i : eval w (inverse_atom x) v i = / eval_atom w x v i.
Proof.
  assert (Hplain : eval w (fraction one (of_atom x)) v i = / eval_atom w x v i).
  { rewrite eval_fraction, eval_one, eval_of_atom. apply Rmult_1_l. }
  destruct x as [[] a b]; cbn [inverse_atom]; try assumption.
  - apply eval_negative_power.
  - destruct (same_poly a one) eqn:Hone; [|assumption]. apply same_poly_eq in Hone as ->.
    rewrite eval_atom_eq. cbn [apply_head]. unfold Rdiv. now rewrite eval_one, Rmult_1_l, Rinv_inv.
Qed.

Definition inverse : poly -> poly := by_cases (fun p =>
  if same_poly p zero then zero else
  let '(c, shared, rest) := factored p in scale (/ c) (mul (product (map inverse_atom shared)) (fraction one rest))).

Lemma eval_inverse w p v i : eval w (inverse p) v i = / eval w p v i.
Proof.
  apply eval_by_cases. intros a _. destruct (same_poly a zero) eqn:Hzero.
  - apply same_poly_eq in Hzero as ->. now rewrite eval_zero, Rinv_0.
  - pose proof (eval_factored w a v i) as Hproduct. destruct (factored a) as [[c shared] rest].
    rewrite <- Hproduct, eval_scale, eval_mul, eval_fraction, eval_one, Q2R_inverse, !Rinv_mult.
    enough (eval w (product (map inverse_atom shared)) v i = / eval_monomial w shared v i) as -> by (unfold Rdiv; ring).
    clear. induction shared as [|x m IH]; cbn [map].
    + rewrite eval_product. symmetry. apply Rinv_1.
    + now rewrite eval_product_cons, eval_inverse_atom, IH, eval_monomial_cons, Rinv_mult.
Qed.

Definition quotient_of_sums : poly -> poly -> poly := by_cases2 (fun p q =>
  if same_poly p zero || same_poly q zero then zero else
  let (above, top) := common_factor p in
  let (below, bottom) := common_factor q in mul (mul above (inverse below)) (fraction top bottom)).

Lemma eval_quotient_of_sums w p q v i : eval w (quotient_of_sums p q) v i = eval w p v i / eval w q v i.
Proof.
  apply eval_by_cases2. intros a b _. unfold Rdiv. destruct (_ || _) eqn:Hzero.
  - apply orb_prop in Hzero as [-> % same_poly_eq | -> % same_poly_eq]; rewrite eval_zero, ?Rinv_0; ring.
  - rewrite <- (eval_common_factor w a), <- (eval_common_factor w b).
    destruct (common_factor a) as [above top], (common_factor b) as [below bottom]. cbn [fst snd].
    rewrite !eval_mul, eval_inverse, eval_fraction, Rinv_mult. unfold Rdiv. ring.
Qed.

(** A quotient of sums, such as a weighted average, stays one atom. Any other is a product with an inverse. *)
Definition over (p q : poly) : poly :=
  if forallb (fun part => if has_atom is_sum part then negb (indexed part) else false) [q; p]
  then quotient_of_sums p q else mul p (inverse q).

Lemma eval_over w p q v i : eval w (over p q) v i = eval w p v i / eval w q v i.
Proof.
  unfold over. destruct (forallb _ _).
  - apply eval_quotient_of_sums.
  - now rewrite eval_mul, eval_inverse.
Qed.

#[export] Hint Rewrite eval_inverse eval_over : eval.
