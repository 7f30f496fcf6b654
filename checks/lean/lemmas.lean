theorem weakened {a : 𝕜} (h : 0 < a) : 0 ≤ a := by grind

theorem zero_times (q : 𝕜) {a : 𝕜} (h : a = 0) : q * a = 0 := by grind

theorem zero_weakened {a : 𝕜} (h : a = 0) : 0 ≤ a := by grind

theorem cancel_positive (a b : 𝕜) (h : 0 < a) (k : 0 < a * b) : 0 < b := by
  have := fun (n : 0 ≤ -b) => OrderedRing.mul_nonneg (weakened h) n
  grind

theorem cancel_nonnegative (a b : 𝕜) (h : 0 < a) (k : 0 ≤ a * b) : 0 ≤ b := by
  have := fun (n : 0 < -b) => OrderedRing.mul_pos h n
  grind

theorem root_is (a r : 𝕜) (h : 0 ≤ r) (k : r ^ 2 = a) : sqrt a = r := by
  have ⟨_, _⟩ := Roots.spec a (k ▸ OrderedRing.sq_nonneg)
  have : (sqrt a - r) * (sqrt a + r) = 0 := by grind
  have := Field.of_mul_eq_zero this
  grind

theorem root_positive (a : 𝕜) (h : 0 < a) : 0 < sqrt a := by
  have ⟨_, _⟩ := Roots.spec a (weakened h)
  have : sqrt a ≠ 0 := by grind
  grind

theorem root_times (a b : 𝕜) (h : 0 ≤ a) (k : 0 ≤ b) : sqrt (a * b) = sqrt a * sqrt b :=
  have ⟨p, _⟩ := Roots.spec a h
  have ⟨q, _⟩ := Roots.spec b k
  root_is _ _ (OrderedRing.mul_nonneg p q) (by grind)

def Ceilings {β : Type} (allowed : β → β → Prop) (gain : β → β → 𝕜) : List (β × 𝕜) → List 𝕜 → Prop
  | [], _ => True
  | _ :: _, [] => False
  | atom :: P, t :: rest => (∀ y, allowed atom.1 y → gain atom.1 y ≤ t) ∧ Ceilings allowed gain P rest

def weighted {β : Type} : List (β × 𝕜) → List 𝕜 → 𝕜
  | atom :: P, t :: rest => atom.2 * t + weighted P rest
  | _, _ => 0

theorem weak_duality {β : Type} {allowed : β → β → Prop} {cost : β → β → 𝕜} {f : β → 𝕜} {P c v}
    (plan : Moves allowed cost f P c v) (price : 𝕜) :
    ∀ all, Ceilings allowed (fun x y => f y - price * cost x y) P all → v - price * c ≤ weighted P all := by
  induction plan with
  | done => intro all _; simp only [weighted]; grind
  | next zero _ rest =>
    intro all h
    match all with
    | [] => exact h.elim
    | _ :: all => have := rest all h.2; subst zero; simp only [weighted]; grind
  | @move x w P c v y m ok mass _ rest =>
    intro all h
    match all with
    | [] => exact h.elim
    | t :: all =>
      have before := rest (t :: all) h
      have := OrderedRing.mul_le_mul_of_nonneg_left (h.1 y ok) mass
      simp only [weighted] at before this ⊢
      grind
