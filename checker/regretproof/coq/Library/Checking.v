(** Checking a derivation: from facts about a valuation, to another. *)

From Regretproof.Library Require Export Chance Arithmetic Ledger Taylor.

(** A premise is about the index at hand, or about all of them. *)
Inductive premise := Here (P : prop) | Everywhere (P : prop).

(** Given the premises, all that it [says] is true. *)
Record fact := Fact { premises : list premise; says : list prop }.

Fixpoint all_true w round (Ps : list prop) v i : Prop :=
  match Ps with
  | [] => True
  | [P] => truth w round P v i
  | P :: rest => truth w round P v i /\ all_true w round rest v i
  end.

Fixpoint given w round (ps : list premise) (conclusion : Prop) v i : Prop :=
  match ps with
  | [] => conclusion
  | Here P :: rest => truth w round P v i -> given w round rest conclusion v i
  | Everywhere P :: rest => all (size w) (fun j => truth w round P v j) -> given w round rest conclusion v i
  end.

Definition fact_true w round (f : fact) v : Prop :=
  all (size w) (fun i => given w round (premises f) (all_true w round (says f) v i) v i).

Fixpoint facts_true w round (fs : list fact) v : Prop :=
  match fs with [] => True | f :: rest => fact_true w round f v /\ facts_true w round rest v end.

(** How a name, or a [Computed] value, gets its normal form. A name without a binding is a real unknown. *)
Inductive binding :=
| Alias (e : expr)
| SetTo (name e : expr)
| Narrow (name : expr) (kind : sort) (why : prop)
| Signed (name : expr) (why : prop)
| OneHot (name : nat) (bits total : prop)
| AsBit (e : expr) (why : prop).

(** Which formula stands for a statement: that it is defined, that it is true, or both. *)
Inductive reading := Defined | True_ | Holds.

Inductive source :=
| Known (how : reading) (P : prop)
| Cited (number : nat)
| Earlier (line : nat)
| Averaged (line : nat)
| Rule (r : rule)
| Expanded (number : nat).

Inductive uses := Done | Use (s : source) (rest : uses) | UseAt (largest : poly) (s : source) (rest : uses).

Inductive derivation :=
| Line (f : formula) (from : uses) (why : refutation) (rest : derivation)
| Last (from : uses) (why : refutation).

Record script := Script {
  width : nat;
  draws : list draw;
  fixed : option (list nat);
  facts : list fact;
  bindings : list binding;
  expansions : list expansion;
  lines : derivation;
  goal_reading : reading;
  goal : prop;
  wanted : list prop
}.

Definition check : script -> bool. Admitted.

(** The number of the stage that fails, with the position of the binding or line, to find faults by. *)
Definition diagnosis : script -> option (nat * nat). Admitted.

(** For a goal without means. Taylor's points are put after the valuation's own values. *)
Theorem at_one_valuation (s : script) w v (P : Prop) :
  check s = true -> draws s = [] -> fixed s = None -> length v = width s ->
  (forall points, facts_true w no_draws (facts s) (v ++ points)) ->
  (forall points, all (size w) (all_true w no_draws (wanted s) (v ++ points)) -> P) -> P.
Admitted.

Theorem in_every_case (s : script) w (cases : valuation -> Prop) :
  check s = true -> expansions s = [] -> closed_under_draws w (width s) (draws s) cases ->
  match fixed s with Some names => are_the_runs w names (draws s) cases | None => True end ->
  (forall v, cases v -> facts_true w (redraw w (draws s)) (facts s) v) ->
  forall v, cases v -> all (size w) (all_true w (redraw w (draws s)) (wanted s) v).
Admitted.
