(** A script derives a statement from facts about a valuation. Here is how one is checked. *)

From Regretproof.Library Require Export Arithmetic Ledger Taylor Chance Bindings.
Local Open Scope lazy_bool_scope.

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

(** * Reading the script *)

Definition known_in (s : script) : list prop := flat_map (fun f => if premises f then says f else []) (facts s).

Definition moving_in (s : script) (k : mean_kind) (name : nat) : bool :=
  match k, fixed s with
  | OverRound, _ => is_drawn (draws s) name
  | OverRuns, Some names => negb (existsb (Nat.eqb name) names)
  | OverRuns, None => true
  end.

Definition table_in (s : script) : table := table_after (moving_in s) (known_in s) [] (bindings s).

Definition with_chance (s : script) (t : table) (d : draw) : option (draw * poly) :=
  if forallb (among (known_in s)) (sensible d) &&& negb (expr_has is_any_mean is_any_mean (draw_chance d))
  then let? p := reliable_number (moving_in s) (known_in s) t (draw_chance d) in Some (d, p)
  else None.

Definition means_in (s : script) (chances : list (draw * poly)) : means :=
  fun k => match k, fixed s with
  | OverRound, _ => mean_of (round_mean chances)
  | OverRuns, Some names => mean_of (run_mean names chances)
  | OverRuns, None => fun _ => None
  end.

Definition averaging_in (s : script) (chances : list (draw * poly)) : averaging :=
  match fixed s with Some names => run_mean names chances | None => round_mean chances end.

(** * The lines *)

Definition premise_prop (p : premise) : prop := match p with Here P => P | Everywhere P => All P end.

Section Lines.
  Context (s : script) (t : table) (chances : list (draw * poly)).

  Let known := known_in s.
  Let read_as := formula_of (moving_in s) t (means_in s chances).

  Definition premise_formula (p : premise) : option formula :=
    match p with Here P => read_as Holds P | Everywhere P => option_map for_all (read_as Holds P) end.

  (** A premise is read at one valuation, and must then hold on all that the conclusion averages over. *)
  Definition may_precede (P Q : prop) : bool :=
    negb (prop_means Q OverRound || prop_means Q OverRuns) &&& protects (moving_in s) Q (prop_means P).

  Definition cited (f : fact) : option formula :=
    let? P := hd_error (rev (says f)) in
    if forallb (among (says f ++ known)) (prop_conditions (moving_in s) P)
       &&& forallb (may_precede P) (map premise_prop (premises f))
    then let? before := map_all premise_formula (premises f) in
         option_map (implies (every before)) (read_as Holds P)
    else None.

  Definition reliable_formula (how : reading) (P : prop) : option formula :=
    match how with
    | True_ => if is_reliable (moving_in s) known P then read_as how P else None
    | _ => read_as how P
    end.

  Definition source_formula (shown : list formula) (from : source) : option formula :=
    match from with
    | Known how P => if forallb (among known) (meant (moving_in s) how P) then reliable_formula how P else None
    | Cited k => let? f := nth_error (facts s) k in cited f
    | Earlier k => nth_error shown k
    | Averaged k => option_map (averaged (averaging_in s chances)) (nth_error shown k)
    | Rule r => Some (stated r)
    | Expanded k => option_map taylor (nth_error (expansions s) k)
    end.

  Fixpoint used (shown : list formula) (from : uses) : option (list formula) :=
    match from with
    | Done => Some []
    | Use u rest => let? f := source_formula shown u in option_map (cons f) (used shown rest)
    | UseAt key u rest => let? f := source_formula shown u in option_map (cons (instance f key)) (used shown rest)
    end.

  Definition line_fault (shown : list formula) (f : formula) (from : uses) (why : refutation) : option (nat * nat) :=
    match used shown from with
    | Some fs => if refutes why (negation f :: fs) then None else Some (5, length shown)%nat
    | None => Some (4, length shown)%nat
    end.

  Fixpoint derivation_fault (shown : list formula) (d : derivation) : option (nat * nat) :=
    match d with
    | Line f from why rest =>
        match line_fault shown f from why with None => derivation_fault (shown ++ [f]) rest | fault => fault end
    | Last from why =>
        match reliable_formula (goal_reading s) (goal s) with
        | Some f => line_fault shown f from why
        | None => Some (6, length shown)%nat
        end
    end.
End Lines.

Definition concluded (s : script) : list prop := meant (moving_in s) (goal_reading s) (goal s) ++ known_in s.

(** [None] if the script is right. Otherwise the stage that fails, and the position of the binding or line:
    1 a binding, 2 the draws, 3 Taylor's points, 4 a use, 5 a refutation, 6 the goal's formula, 7 what is wanted. *)
Definition diagnosis (s : script) : option (nat * nat) :=
  let t := table_in s in
  if (length t <? length (bindings s))%nat then Some (1, length t)%nat else
  match map_all (with_chance s t) (draws s) with
  | None => Some (2, 0)
  | Some chances =>
      if negb (draws_in_order (width s) chances) then Some (2, 1) else
      if negb (points_are_new (width s) (expansions s)) then Some (3, 0) else
      if negb (forallb (among (concluded s)) (wanted s)) then Some (7, 0) else
      derivation_fault s t chances [] (lines s)
  end%nat.

Definition check (s : script) : bool := if diagnosis s then false else true.
