(** Means in normal form: over the draws of one round, which are worked out, and over whole runs, which stay atoms. *)

From Coq Require Import Lra Lia FunctionalExtensionality.
From Regretproof.Library Require Export Draws.

(** * One round *)

Definition is_drawn (draws : list draw) (name : nat) : bool := existsb (fun d => draw_name d =? name)%nat draws.

(** Each draw comes with the normal form of its chance. The last is worked out first. *)
Fixpoint over_draws (draws : list (draw * poly)) : poly -> option poly :=
  match draws with
  | [] => Some
  | (d, chance) :: later =>
      let over_first := over_draw d chance in
      let over_later := over_draws later in
      fun p => match over_later p with Some q => over_first q | None => None end
  end.

Definition round_mean (draws : list (draw * poly)) : averaging :=
  {| mean_of := over_draws draws; moves := is_drawn (map fst draws) |}.

Definition may_read (moving : nat -> bool) : expr -> bool :=
  expr_has (fun e => match e with Scalar name | Entry name => moving name | Term _ => true | _ => false end)
    (fun _ => false).

(** The names are below [width], no chance reads its own draw or a later one, and no coin's has a free index. *)
Fixpoint draws_in_order (width : nat) (draws : list (draw * poly)) : bool :=
  match draws with
  | [] => true
  | (d, chance) :: later =>
      let stale := is_drawn (map fst draws) in
      (draw_name d <? width)%nat && negb (may_read stale (draw_chance d)) && negb (has_atom (varies stale) chance) &&
      match d with Coin _ _ => negb (indexed chance) | Index _ _ => true end && draws_in_order width later
  end.

Definition closed_under_draws w (width : nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  forall v, cases v -> length v = width /\
    forall other, possible (redraw w draws v) other -> cases other /\ redraw w draws other = redraw w draws v.

Definition chances_agree w (draws : list (draw * poly)) (cases : valuation -> Prop) : Prop :=
  forall d p v i, In (d, p) draws -> cases v -> (i < size w)%nat ->
    eval w p v i = value w no_draws (draw_chance d) v i /\ Forall (fun P => truth w no_draws P v i) (sensible d).

Theorem round_mean_averages w width draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases -> chances_agree w draws cases ->
  averages w (round_mean draws) (redraw w (map fst draws)) cases.
Admitted.

(** * Whole runs *)

Definition as_atom (m : monomial) : option poly := Some (mean_over_runs (of_monomial m)).

(** A mean goes inside a sum. There each factor has an index, so none is a sum again. *)
Definition inside_sum (moving : nat -> bool) (m : monomial) : option poly :=
  match m with
  | [Atom Sum body _] => option_map summed (by_linearity moving as_atom body)
  | _ => as_atom m
  end.

(** The mean of a term is that of its mean over the last round, where that can be worked out. *)
Definition tower (over_round : poly -> option poly) (m : monomial) : poly :=
  match over_round (of_monomial m) with Some p => p | None => of_monomial m end.

Definition run_mean (fixed : list nat) (draws : list (draw * poly)) : averaging :=
  let moving name := negb (existsb (Nat.eqb name) fixed) in
  let over_round := over_draws draws in
  {| mean_of := termwise (fun m => by_linearity moving (inside_sum moving) (tower over_round m)); moves := moving |}.

(** The cases are the outcomes of the world's runs, which end with these draws and agree on the [fixed] names. *)
Definition are_the_runs w (fixed : list nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  (forall v, cases v <-> possible (runs w) v) /\
  (forall v other name, cases v -> cases other -> In name fixed -> read other name = read v name) /\
  (forall f, runs w (fun v => redraw w draws v f) = runs w f).

Theorem run_mean_averages w width fixed draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases -> chances_agree w draws cases ->
  are_the_runs w fixed (map fst draws) cases -> averages w (run_mean fixed draws) (fun _ => runs w) cases.
Admitted.
