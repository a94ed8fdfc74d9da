(** Means in normal form: over the draws of one round, which are worked out, and over whole runs, which stay atoms. *)

From Regretproof.Library Require Export Formulas Expressions.

(** [moves] says which names may differ between the outcomes. *)
Record averaging := { mean_of : poly -> option poly; moves : nat -> bool }.

(** It is the mean of [E v], from any of the [cases], and the outcomes are cases again. *)
Definition averages w (A : averaging) (E : valuation -> lottery valuation) (cases : valuation -> Prop) : Prop :=
  forall v, cases v ->
    proper (E v) /\
    (forall other, possible (E v) other ->
      cases other /\ E other = E v /\ forall name, moves A name = false -> read other name = read v name) /\
    (forall p q i, (i < size w)%nat -> mean_of A p = Some q -> eval w q v i = E v (fun other => eval w p other i)).

(** What follows for the mean if the formula holds in every case. *)
Definition averaged : averaging -> formula -> formula. Admitted.

Theorem averaged_holds w A E cases f i : averages w A E cases -> (i < size w)%nat ->
  (forall v, cases v -> holds w f v i) -> forall v, cases v -> holds w (averaged A f) v i.
Admitted.

(** Each draw comes with the normal form of its chance. *)
Definition round_mean : list (draw * poly) -> averaging. Admitted.
Definition run_mean (fixed : list nat) : list (draw * poly) -> averaging. Admitted.

(** The names differ and are below [width], and no chance reads its own draw or a later one. *)
Definition draws_in_order (width : nat) : list (draw * poly) -> bool. Admitted.

Definition closed_under_draws w (width : nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  forall v, cases v -> length v = width /\
    forall other, possible (redraw w draws v) other -> cases other /\ redraw w draws other = redraw w draws v.

Definition chances_agree w (draws : list (draw * poly)) (cases : valuation -> Prop) : Prop :=
  forall d p v i, In (d, p) draws -> cases v -> (i < size w)%nat ->
    eval w p v i = value w no_draws (draw_chance d) v i /\ Forall (fun P => truth w no_draws P v i) (sensible d).

(** The cases are the outcomes of the world's runs, which end with these draws and agree on the [fixed] names. *)
Definition are_the_runs w (fixed : list nat) (draws : list draw) (cases : valuation -> Prop) : Prop :=
  (forall v, cases v <-> possible (runs w) v) /\
  (forall v other name, cases v -> cases other -> In name fixed -> read other name = read v name) /\
  (forall f, runs w (fun v => redraw w draws v f) = runs w f).

Theorem round_mean_averages w width draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases -> chances_agree w draws cases ->
  averages w (round_mean draws) (redraw w (map fst draws)) cases.
Admitted.

Theorem run_mean_averages w width fixed draws cases :
  draws_in_order width draws = true -> closed_under_draws w width (map fst draws) cases -> chances_agree w draws cases ->
  are_the_runs w fixed (map fst draws) cases -> averages w (run_mean fixed draws) (fun _ => runs w) cases.
Admitted.
