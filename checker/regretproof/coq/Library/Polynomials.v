(** Arithmetic on normal forms. *)

From Coq Require Import Lra RMicromega.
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

(** * What they mean *)

Lemma Q2R_Qred c : Q2R (Qred c) = Q2R c.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Lemma eval_with_term w c m p v i : eval w (with_term c m p) v i = Q2R c * eval_monomial w m v i + eval w p v i.
Proof.
  unfold with_term. destruct (Qnum c) eqn:numerator; rewrite ?eval_cons, ?Q2R_Qred; try reflexivity.
  unfold Q2R. rewrite numerator. ring.
Qed.

Lemma eval_zero w v i : eval w zero v i = 0.
Proof. reflexivity. Qed.

Lemma eval_one w v i : eval w one v i = 1.
Proof. cbn. lra. Qed.

Lemma eval_of_atom w x v i : eval w (of_atom x) v i = eval_atom w x v i.
Proof. unfold of_atom. rewrite eval_cons. cbn. lra. Qed.

Lemma eval_of_monomial w m v i : eval w (of_monomial m) v i = eval_monomial w m v i.
Proof. unfold of_monomial. rewrite eval_cons. cbn. lra. Qed.

Lemma eval_number w c v i : eval w (number c) v i = Q2R c.
Proof. unfold number. rewrite eval_with_term. cbn. ring. Qed.

Lemma eval_add w p q v i : eval w (add p q) v i = eval w p v i + eval w q v i.
Proof.
  revert q. induction p as [|[c m] p IHp]; intros q; [symmetry; apply Rplus_0_l|].
  induction q as [|[d n] q IHq]; [symmetry; apply Rplus_0_r|].
  cbn [add fst snd] in *. destruct (compare_monomials m n) eqn:order.
  - apply compare_monomials_eq in order as <-. rewrite eval_with_term, IHp, Q2R_plus, !eval_cons. ring.
  - rewrite eval_cons, IHp, !eval_cons. ring.
  - rewrite eval_cons, IHq, !eval_cons. ring.
Qed.

Lemma eval_total w ps v i : eval w (total ps) v i = fold_right (fun p rest => eval w p v i + rest) 0 ps.
Proof.
  set (value := fold_right (fun p rest => eval w p v i + rest) 0).
  assert (in_turn : forall qs, eval w (fold_right add zero qs) v i = value qs).
  { induction qs as [|q qs IH]; cbn [fold_right]; now rewrite ?eval_add, ?IH. }
  assert (in_pairs : forall qs, value (add_in_pairs qs) = value qs).
  { fix IH 1. intros [|p [|q qs]]; [reflexivity..|]. cbn. fold value. rewrite eval_add, IH. ring. }
  unfold total. generalize (length ps). intros rounds. revert ps.
  induction rounds as [|rounds IH]; intros [|p [|q ps]]; try apply in_turn.
  cbn [add_in_rounds]. now rewrite IH.
Qed.

Lemma eval_scale w c p v i : eval w (scale c p) v i = Q2R c * eval w p v i.
Proof.
  unfold scale. destruct (Qeq_bool c 1) eqn:unit; [rewrite (Qeq_true _ _ unit); lra|].
  induction p as [|[d m] p IH]; [cbn; ring|].
  cbn [fold_right fst snd]. rewrite eval_with_term, IH, Q2R_mult, eval_cons. ring.
Qed.

Lemma eval_neg w p v i : eval w (neg p) v i = - eval w p v i.
Proof.
  induction p as [|[c m] p IH]; [cbn; ring|].
  cbn [neg map fst snd]. fold neg. rewrite !eval_cons, IH, Q2R_opp. ring.
Qed.

Lemma eval_sub w p q v i : eval w (sub p q) v i = eval w p v i - eval w q v i.
Proof. unfold sub. now rewrite eval_add, eval_neg. Qed.

Lemma eval_constant w p c v i : constant p = Some c -> eval w p v i = Q2R c.
Proof. destruct p as [|[d [|]] [|]]; intros [= <-]; cbn; lra. Qed.

Lemma boolean_atom_bit w x v i : is_boolean_atom x = true -> bit (eval_atom w x v i).
Proof.
  assert (indicator_bit : forall P, bit (indicator P)).
  { intros P. unfold indicator, if_then_else, bit. destruct (decide P); auto. }
  revert i. induction x as [h a b IH _] using atom_induction. intros i. rewrite eval_atom_eq.
  destruct h as [|? []| | | | | | | | | | | | | | | |]; try discriminate; try (intros _; apply indicator_bit).
  - unfold apply_head, one_at, bit. destruct (Nat.eqb i _); auto.
  - destruct a as [|[c [|x [|]]] [|]]; try discriminate. intros [unit%Qeq_true boolean]%andb_prop.
    cbn. rewrite unit, Q2R_1, Rplus_0_r, Rmult_1_l, Rmult_1_r. apply IH; [now left|exact boolean].
Qed.

Lemma eval_merged_powers w x y m v i :
  merged_powers x y = Some m -> eval_monomial w m v i = eval_atom w x v i * eval_atom w y v i.
Proof.
  destruct x as [[| | |r| | | | | | | | | | | | | |] a a']; try discriminate.
  destruct y as [[| | |s| | | | | | | | | | | | | |] b b']; try discriminate.
  unfold merged_powers. cbn [exponential_parts]. destruct (same_poly a b) eqn:same; [|discriminate].
  apply same_poly_eq in same as <-. intros merged%(f_equal (fun m => match m with Some m => m | None => [] end)).
  rewrite <- merged, !eval_atom_eq. cbn [apply_head]. rewrite <- exp_plus, <- Rmult_plus_distr_r, <- Q2R_plus.
  destruct (Qeq_bool (r + s) 0) eqn:cancel.
  - now rewrite (Qeq_true _ _ cancel), Q2R_0, Rmult_0_l, exp_0.
  - rewrite <- (Q2R_Qred (r + s)). apply Rmult_1_r.
Qed.

Lemma eval_monomial_app w m n v i : eval_monomial w (m ++ n) v i = eval_monomial w m v i * eval_monomial w n v i.
Proof. induction m as [|x m IH]; [symmetry; apply Rmult_1_l|]. cbn [app]. rewrite !eval_monomial_cons, IH. ring. Qed.

Lemma eval_times w m n v i : eval_monomial w (times m n) v i = eval_monomial w m v i * eval_monomial w n v i.
Proof.
  revert n. induction m as [|x m IHm]; intros n; [symmetry; apply Rmult_1_l|].
  induction n as [|y n IHn]; [symmetry; apply Rmult_1_r|].
  cbn [times] in *. destruct (merged_powers x y) as [merged|] eqn:powers.
  { rewrite eval_monomial_app, (eval_merged_powers _ _ _ _ _ _ powers), IHm, !eval_monomial_cons. ring. }
  destruct (compare_atoms x y) eqn:order.
  - apply compare_atoms_eq in order as <-.
    destruct (is_boolean_atom x) eqn:boolean; rewrite !eval_monomial_cons, IHm; [|ring].
    destruct (boolean_atom_bit w x v i boolean) as [-> | ->]; ring.
  - rewrite eval_monomial_cons, IHm, !eval_monomial_cons. ring.
  - rewrite eval_monomial_cons, IHn, !eval_monomial_cons. ring.
Qed.

Lemma eval_mul_term w c m q v i : eval w (mul_term (c, m) q) v i = Q2R c * eval_monomial w m v i * eval w q v i.
Proof.
  unfold mul_term. cbn [fst snd]. destruct m as [|x m]; [rewrite eval_scale; cbn; ring|].
  rewrite eval_total. induction q as [|[d n] q IH]; [cbn; ring|].
  cbn [map fold_right fst snd]. rewrite IH, eval_with_term, eval_times, Q2R_mult, eval_cons, eval_zero. ring.
Qed.

Lemma eval_mul w p q v i : eval w (mul p q) v i = eval w p v i * eval w q v i.
Proof.
  unfold mul. destruct (constant q) as [c|] eqn:value.
  - rewrite eval_scale, (eval_constant w q c) by exact value. ring.
  - rewrite eval_total. induction p as [|[c m] p IH]; [cbn; ring|].
    cbn [map fold_right]. rewrite IH, eval_mul_term, eval_cons. ring.
Qed.

Lemma eval_product w ps v i : eval w (product ps) v i = fold_right (fun p rest => eval w p v i * rest) 1 ps.
Proof. induction ps as [|p ps IH]; [apply eval_one|]. cbn [fold_right]. rewrite <- IH. apply eval_mul. Qed.

Lemma eval_raised w p k v i : eval w (raised p k) v i = eval w p v i ^ k.
Proof. unfold raised. rewrite eval_product. induction k; cbn; congruence. Qed.

Lemma eval_replace_atoms w change p v i v' i' :
  (forall x, In x (atoms p) -> eval w (change x) v i = eval_atom w x v' i') ->
  eval w (replace_atoms change p) v i = eval w p v' i'.
Proof.
  unfold replace_atoms. rewrite eval_total. induction p as [|[c m] p IH]; intros same; [reflexivity|].
  cbn [map fold_right fst snd].
  rewrite eval_cons, eval_scale, eval_product, IH by (intros; apply same, in_or_app; auto).
  do 2 f_equal. clear IH. induction m as [|x m IH]; [reflexivity|].
  cbn [map fold_right]. rewrite IH, same; [reflexivity|now left|]. intros. apply same. now right.
Qed.

(** [autorewrite with eval] pushes [eval] inwards. *)
#[export] Hint Rewrite eval_zero eval_one eval_of_atom eval_of_monomial eval_number eval_add eval_scale eval_neg
  eval_sub eval_mul eval_raised : eval.

Lemma content_positive p : 0 < Q2R (content p).
Proof. rewrite <- Q2R_0. now apply Qlt_Rlt. Qed.

Lemma leading_sign_cases p : leading_sign p = 1%Q \/ leading_sign p = (-1)%Q.
Proof. destruct p as [|[[[] d] m] p]; auto. Qed.

Lemma whole_with_sound w test p v i :
  (forall x, In x (atoms p) -> test x = true -> whole (eval_atom w x v i)) ->
  whole_with test p = true -> whole (eval w p v i).
Proof.
  induction p as [|[[k d] m] p IH]; intros sound; [now exists 0%Z|].
  cbn [whole_with forallb fst snd Qden]. destruct d; try discriminate. intros [factors rest]%andb_prop.
  destruct IH as [z rest_whole]; [intros; apply sound; [apply in_or_app|]; auto|exact rest|].
  assert (whole (eval_monomial w m v i)) as [y product_whole].
  { clear rest rest_whole. induction m as [|x m IH]; [now exists 1%Z|]. apply andb_prop in factors as [first others].
    destruct (sound x (or_introl eq_refl) first) as [a Ha], IH as [b Hb]; [intros; apply sound; [right|]; auto|auto|].
    exists (a * b)%Z. now rewrite eval_monomial_cons, mult_IZR, Ha, Hb. }
  exists (k * y + z)%Z. rewrite eval_cons, plus_IZR, mult_IZR, rest_whole, product_whole. unfold Q2R. cbn. field.
Qed.

Lemma whole_atom_whole w x v i : is_whole_atom x = true -> whole (eval_atom w x v i).
Proof.
  revert i. induction x as [h a b IHa IHb] using atom_induction. intros i.
  assert (whole_a : is_whole a = true -> forall j, whole (eval w a v j)) by eauto using whole_with_sound.
  assert (whole_b : is_whole b = true -> forall j, whole (eval w b v j)) by eauto using whole_with_sound.
  assert (boolean : is_boolean_atom (Atom h a b) = true -> whole (eval_atom w (Atom h a b) v i)).
  { intros [-> | ->]%(boolean_atom_bit w _ v i); eexists; reflexivity. }
  destruct h as [|? []| | | | | | | | | | | | | | | |]; try exact boolean; rewrite eval_atom_eq; cbn [apply_head].
  - eexists. apply INR_IZR_INZ.
  - eexists. reflexivity.
  - eexists. reflexivity.
  - intros [? ?]%andb_prop. apply Rmax_case; auto.
  - intros ?. apply sum_whole. intros j _. auto.
  - auto.
Qed.

Lemma is_whole_sound w p v i : is_whole p = true -> whole (eval w p v i).
Proof. apply whole_with_sound. intros x _. apply whole_atom_whole. Qed.

Lemma is_boolean_sound w p v i : is_boolean p = true -> bit (eval w p v i).
Proof.
  intros [_ square%same_poly_eq]%andb_prop. pose proof (eval_mul w p p v i) as same. rewrite square in same.
  destruct (Rmult_integral (eval w p v i) (eval w p v i - 1)); [|left|right]; lra.
Qed.
