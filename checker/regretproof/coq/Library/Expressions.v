(** Expressions as data. The value of each computes to the very text of a statement, which is how the two are tied. *)

From Regretproof.Library Require Export Polynomials.

Inductive unary := ONeg | OLn | OLog2 | OExp | OSqrt | OAbs | OFloor | OCeil | OHarmonic.
Inductive binary := OAdd | OSub | OMul | ODiv | OPower | OMin | OMax | OBinomial.
Inductive reduction := OSum | OMinimum | OMaximum.
Inductive comparator := OLt | OLe | OEq | ONe | OGe | OGt.
Inductive connective := OAnd | OOr | OImplies.

Inductive expr :=
| Num (c : Q)
| Count  (* n *)
| Scalar (name : nat)
| Entry (name : nat)
| Computed (name : nat) (is_vector : bool) (e : expr)  (* By the algorithm, and so already known to be defined. *)
| Term (p : poly)  (* What a lemma is applied to. *)
| Unary (f : unary) (a : expr)
| Binary (f : binary) (a b : expr)
| Pow (a : expr) (k : nat)
| If (test : prop) (a b : expr)
| Indicator (P : prop)
| Reduce (f : reduction) (a : expr)
| Projected (a : expr)
| RoundMean (a : expr)
| RunMean (a : expr)
with prop :=
| Truth (b : bool)
| Compare (c : comparator) (a b : expr)
| Not (P : prop)
| Connect (c : connective) (P Q : prop)
| Cases (test P Q : prop)
| All (P : prop)
| Any (P : prop)
| First (count : expr) (P : prop).

Scheme expr_mutual := Induction for expr Sort Prop with prop_mutual := Induction for prop Sort Prop.
Combined Scheme expr_prop_induction from expr_mutual, prop_mutual.

Definition literal (c : Q) : R :=
  match Qden c with 1%positive => IZR (Qnum c) | below => IZR (Qnum c) / IZR (Zpos below) end.

Definition unary_value (f : unary) : R -> R :=
  match f with
  | ONeg => Ropp | OLn => ln | OLog2 => log2 | OExp => exp | OSqrt => sqrt
  | OAbs => Rabs | OFloor => floor | OCeil => ceil | OHarmonic => harmonic
  end.

Definition binary_value (f : binary) : R -> R -> R :=
  match f with
  | OAdd => Rplus | OSub => Rminus | OMul => Rmult | ODiv => Rdiv
  | OPower => Rpower | OMin => Rmin | OMax => Rmax | OBinomial => binomial
  end.

Definition reduction_value (f : reduction) : nat -> vector -> R :=
  match f with OSum => sum | OMinimum => minimum | OMaximum => maximum end.

Definition comparator_value (c : comparator) (x y : R) : Prop :=
  match c with OLt => x < y | OLe => x <= y | OEq => x = y | ONe => x <> y | OGe => x >= y | OGt => x > y end.

Definition connective_value (c : connective) (P Q : Prop) : Prop :=
  match c with OAnd => P /\ Q | OOr => P \/ Q | OImplies => P -> Q end.

(** [round v] is the lottery of the valuations that the draws of v's round could have given. *)
Fixpoint value (w : world) (round : valuation -> lottery valuation) (e : expr) (v : valuation) (i : nat) : R :=
  match e with
  | Num c => literal c
  | Count => INR (size w)
  | Scalar name => read v name O
  | Entry name => read v name i
  | Computed _ _ a => value w round a v i
  | Term p => eval w p v i
  | Unary f a => unary_value f (value w round a v i)
  | Binary f a b => binary_value f (value w round a v i) (value w round b v i)
  | Pow a k => value w round a v i ^ k
  | If test a b => if_then_else (truth w round test v i) (value w round a v i) (value w round b v i)
  | Indicator P => indicator (truth w round P v i)
  | Reduce f a => reduction_value f (size w) (fun j => value w round a v j)
  | Projected a => projection w (fun j => value w round a v j) i
  | RoundMean a => round v (fun other => value w round a other i)
  | RunMean a => runs w (fun other => value w round a other i)
  end
with truth (w : world) (round : valuation -> lottery valuation) (P : prop) (v : valuation) (i : nat) : Prop :=
  match P with
  | Truth b => if b then True else False
  | Compare c a b => comparator_value c (value w round a v i) (value w round b v i)
  | Not P => ~ truth w round P v i
  | Connect c P Q => connective_value c (truth w round P v i) (truth w round Q v i)
  | Cases test P Q =>
      (truth w round test v i -> truth w round P v i) /\ (~ truth w round test v i -> truth w round Q v i)
  | All P => all (size w) (fun j => truth w round P v j)
  | Any P => any (size w) (fun j => truth w round P v j)
  | First count P => first (value w round count v i) (fun j => truth w round P v j) i
  end.

(** Whether some node meets the test. It does not look inside a node that [is_closed]. *)
Fixpoint expr_has (test is_closed : expr -> bool) (e : expr) : bool :=
  test e || if is_closed e then false else
  match e with
  | Num _ | Count | Scalar _ | Entry _ | Term _ => false
  | Computed _ _ a | Unary _ a | Pow a _ | Reduce _ a | Projected a | RoundMean a | RunMean a =>
      expr_has test is_closed a
  | Binary _ a b => expr_has test is_closed a || expr_has test is_closed b
  | If P a b => prop_has test is_closed P || expr_has test is_closed a || expr_has test is_closed b
  | Indicator P => prop_has test is_closed P
  end
with prop_has (test is_closed : expr -> bool) (P : prop) : bool :=
  match P with
  | Truth _ => false
  | Compare _ a b => expr_has test is_closed a || expr_has test is_closed b
  | Not P | All P | Any P => prop_has test is_closed P
  | Connect _ P Q => prop_has test is_closed P || prop_has test is_closed Q
  | Cases P Q Q2 => prop_has test is_closed P || prop_has test is_closed Q || prop_has test is_closed Q2
  | First count P => expr_has test is_closed count || prop_has test is_closed P
  end.

(** * The draws of a round *)

Inductive draw := Coin (name : nat) (chance : expr) | Index (name : nat) (weight : expr).

Fixpoint write (v : valuation) (name : nat) (x : vector) : valuation :=
  match v, name with
  | [], _ => []
  | _ :: rest, O => x :: rest
  | y :: rest, S k => y :: write rest k x
  end.

Definition no_draws (v : valuation) : lottery valuation := fun f => f v.

Fixpoint redraw (w : world) (draws : list draw) (v : valuation) : lottery valuation :=
  fun f => match draws with
  | [] => f v
  | Coin name chance :: later =>
      coin (value w no_draws chance v O) (fun x => redraw w later (write v name (fun _ => x)) f)
  | Index name weight :: later =>
      index_by (size w) (fun j => value w no_draws weight v j) (fun x => redraw w later (write v name x) f)
  end.

(** That the draw's chances make sense. *)
Definition sensible (d : draw) : list prop :=
  match d with
  | Coin _ q => [Connect OAnd (Compare OLe (Num 0) q) (Compare OLe q (Num 1))]
  | Index _ weight => [Compare OGe weight (Num 0); Compare OGt (Reduce OSum weight) (Num 0)]
  end.

Definition draw_name (d : draw) : nat := match d with Coin name _ | Index name _ => name end.
Definition draw_chance (d : draw) : expr := match d with Coin _ e | Index _ e => e end.
