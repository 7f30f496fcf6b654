theorem weakened {a : 𝕜} (h : 0 < a) : 0 ≤ a := by grind

theorem zero_times (q : 𝕜) {a : 𝕜} (h : a = 0) : q * a = 0 := by grind

theorem zero_weakened {a : 𝕜} (h : a = 0) : 0 ≤ a := by grind

theorem larger_congr {a b x y : 𝕜} (h : a = x) (k : b = y) : larger a b = larger x y := by rw [h, k]

theorem larger_swap {a b x y : 𝕜} (h : a = y) (k : b = x) : larger a b = larger x y := by grind [larger]

theorem smaller_congr {a b x y : 𝕜} (h : a = x) (k : b = y) : smaller a b = smaller x y := by rw [h, k]

theorem smaller_swap {a b x y : 𝕜} (h : a = y) (k : b = x) : smaller a b = smaller x y := by grind [smaller]

theorem larger_is (a b : 𝕜) (h : b ≤ a) : larger a b = a ∧ larger b a = a := by grind [larger]

theorem smaller_is (a b : 𝕜) (h : a ≤ b) : smaller a b = a ∧ smaller b a = a := by grind [smaller]

theorem larger_bound (a b : 𝕜) : a ≤ larger a b ∧ a ≤ larger b a := by grind [larger]

theorem smaller_bound (a b : 𝕜) : smaller a b ≤ a ∧ smaller b a ≤ a := by grind [smaller]

theorem times_inverse (a : 𝕜) (h : 0 < a ∨ a < 0) : a * a⁻¹ = 1 := Field.mul_inv_cancel (by grind)

theorem le_value {a b y : 𝕜} (h : b = y) : a ≤ b ↔ a ≤ y := by rw [h]

theorem steep {a b x y s : 𝕜} (h : a ≤ s * b) (rise : a = x) (run : b = y) : x ≤ s * y := by
  subst rise run
  exact h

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
