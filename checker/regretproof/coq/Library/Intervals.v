(** Interval arithmetic in binary floating point. Each operation rounds outwards, to about [bits] bits. *)

From Coq Require Import Reals ZArith Bool Lra Lia.
Open Scope R_scope.

(** Both ends are in units of 2 ^ [exponent]. *)
Record interval := Interval { lower : Z; upper : Z; exponent : Z }.

Section Operations.
Local Open Scope Z_scope.

Definition exactly (m e : Z) : interval := Interval m m e.

(** Its numbers are below 2 to this power. *)
Definition magnitude (X : interval) : Z := exponent X + Z.log2 (Z.max (- lower X) (upper X)) + 1.

(** m * 2 ^ k, rounded down. The test saves shifting a billion times in 1 + exp(-10 ^ 9). *)
Definition shifted (m k : Z) : Z := if Z.log2 (Z.abs m) + k <? 0 then Z.min 0 (Z.sgn m) else Z.shiftl m k.

Definition rescaled (e : Z) (X : interval) : interval :=
  Interval (shifted (lower X) (exponent X - e)) (- shifted (- upper X) (exponent X - e)) e.

Definition rounded (bits : Z) (X : interval) : interval := rescaled (Z.max (exponent X) (magnitude X - bits)) X.

Definition negated (X : interval) : interval := Interval (- upper X) (- lower X) (exponent X).

Definition interval_sum (bits : Z) (X Y : interval) : interval :=
  if (lower Y =? 0) && (upper Y =? 0) then X else
  let e := Z.max (magnitude X) (magnitude Y) - bits in
  let X := rescaled e X in let Y := rescaled e Y in Interval (lower X + lower Y) (upper X + upper Y) e.

(** The widths are short numbers, so only one multiplication is long. *)
Definition interval_product (bits : Z) (X Y : interval) : interval :=
  let corner := lower X * lower Y in
  let width_X := upper X - lower X in let width_Y := upper Y - lower Y in
  let along_X := width_X * lower Y in let along_Y := width_Y * lower X in
  rounded bits (Interval (corner + Z.min 0 along_X + Z.min 0 along_Y)
    (corner + Z.max 0 along_X + Z.max 0 along_Y + width_X * width_Y) (exponent X + exponent Y)).

Definition divided (bits : Z) (X : interval) (k : positive) : interval :=
  let X := rescaled (magnitude X - bits - Z.log2 (Zpos k)) X in
  Interval (lower X / Zpos k) (- (- upper X / Zpos k)) (exponent X).

Definition reciprocal (bits : Z) (X : interval) : option interval :=
  if (0 <? lower X) || (upper X <? 0) then
    let k := Z.max 0 (bits + magnitude X - exponent X) in
    Some (Interval (2 ^ k / upper X) (- (- 2 ^ k / lower X)) (- k - exponent X))
  else None.

Definition square_root (bits : Z) (X : interval) : interval :=
  let e := magnitude X / 2 - bits in
  let X := rescaled (e + e) X in Interval (Z.sqrt (lower X)) (Z.sqrt_up (upper X)) e.

(** From the lower end of one to the upper end of the other. *)
Definition spanning (X Y : interval) : interval := Interval (lower (rescaled (exponent Y) X)) (upper Y) (exponent Y).

Definition is_below (bits : Z) (X Y : interval) : bool := 0 <=? lower (interval_sum bits Y (negated X)).

End Operations.
