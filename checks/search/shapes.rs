//! The hard shapes on which claims tend to fail: point masses, atoms on kinks and boundaries, equal entries, extremes.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::draft::{Draft, Item};
use super::proposer::Proposer;
use crate::checks::case::draw::Style;
use crate::checks::case::instance::{Role, Slot, Variable};
use crate::number::{Ratio, ratio};

/// Changes each number of some slots, weights apart. One that would leave an open range stays as it is.
fn change<'a>(slots: impl IntoIterator<Item = &'a mut Slot>, mut to: impl FnMut(&Slot, &Ratio) -> Ratio) {
    for slot in slots.into_iter().filter(|slot| slot.role != Role::Weight) {
        if let Some(value) = slot.number().map(|value| to(slot, value)) {
            slot.set(value);
        }
    }
}

/// An atom with another weight. The weight is an atom's last slot.
fn reweighted(mut atom: Item, weight: impl FnOnce(&Ratio) -> Ratio) -> Item {
    if let Some(slot) = atom.last_mut().filter(|slot| slot.role == Role::Weight) {
        slot.number().map(weight).and_then(|weight| slot.set(weight));
    }
    atom
}

impl Proposer<'_> {
    /// A draft with one variable in a hard shape, or moved to the boundary of a hypothesis or to a breakpoint.
    pub fn reshaped(&mut self, draft: &Draft) -> Option<Draft> {
        if self.rng.random_ratio(1, 4)
            && let Some(moved) = self.at_boundary(draft, false)
        {
            return Some(moved);
        }
        let name = *self.free(draft).choose(&mut self.rng)?;
        if self.rng.random_ratio(1, 8) {
            return Some(self.redrawn(draft, name));
        }
        let index = *draft.select(|slot| slot.path.top() == name).choose(&mut self.rng)?;
        let lists = draft.lists_around(index);
        let is_resizable =
            |list: &usize| matches!(draft.0[*list].variable, Variable::List { least, most, .. } if least < most);
        let (distribution, resizable) =
            (lists.iter().rfind(|list| draft.is_distribution(**list)), lists.iter().copied().rfind(is_resizable));
        let mut changed = draft.clone();
        match (&mut changed.0[index].variable, distribution, resizable) {
            (_, Some(&list), _) if self.rng.random_ratio(7, 8) => return self.reshaped_distribution(draft, list),
            (_, _, Some(list)) if list == index || self.rng.random_ratio(1, 4) => return self.resized(draft, list),
            (Variable::Choice { value, labels }, ..) => *value = self.rng.random_range(0..labels.len()),
            (Variable::Integer { value, least, most }, ..) => {
                let steps = [*value + 1, value.saturating_sub(1), *value * 2, *value / 2, *least, *most];
                *value = steps[self.rng.random_range(0..steps.len())].clamp(*least, *most);
            }
            (Variable::Number { .. }, ..) if self.is_alone(&draft.0[index]) => {
                let value = self.hard_number(draft, &draft.0[index])?;
                changed.0[index].set(value)?;
            }
            _ => self.reshape_entries(&mut changed, index),
        }
        Some(changed)
    }

    /// Whether a number is to be changed by itself, and not with those beside it.
    fn is_alone(&mut self, slot: &Slot) -> bool {
        slot.path.0.len() == 1 || !matches!(slot.role, Role::Coefficient(_)) && self.rng.random()
    }

    /// The draft with small new values under one name.
    pub fn redrawn(&mut self, draft: &Draft, name: &str) -> Draft {
        let (mut draft, mut drawer) = (draft.clone(), self.drawer(Style::Small));
        for slot in draft.0.iter_mut().filter(|slot| slot.path.top() == name) {
            match &mut slot.variable {
                Variable::Number { value, range, hints } => *value = drawer.number(range, hints),
                Variable::Choice { value, labels } => *value = drawer.choice(labels.len()),
                Variable::Integer { value, least, most } => *value = drawer.integer(*least, *most),
                Variable::List { .. } => {}
            }
        }
        draft
    }

    fn power_of_ten(&mut self, most: i64) -> Ratio {
        Ratio::from(10).pow(self.rng.random_range(1..=most))
    }

    /// A number that is huge, near an end of its range, or near another number.
    fn hard_number(&mut self, draft: &Draft, slot: &Slot) -> Option<Ratio> {
        Some(match self.rng.random_range(0..6) {
            _ if slot.role == Role::Order => ratio(self.rng.random_range(2..=8), 2),
            0 | 1 => self.power_of_ten(6) * if slot.end(false).is_some() { 1 } else { self.sign() },
            2 | 3 => {
                let is_upper = self.rng.random_ratio(1, 3);
                slot.end(is_upper).unwrap_or(&Ratio::ZERO) + if is_upper { -1 } else { 1 } / self.power_of_ten(6)
            }
            _ => self.familiar(draft)? * ratio([100, 99, 101, 50][self.rng.random_range(0..4)], 100),
        })
    }

    /// Gives a pattern to the entries of a vector, a table or a function's coefficients.
    fn reshape_entries(&mut self, draft: &mut Draft, index: usize) {
        let (path, roll) = (draft.0[index].path.clone(), self.rng.random_range(0..7));
        let parent = path.0.len() - usize::from(draft.0[index].number().is_some());
        let depth = if matches!(roll, 3 | 4) { parent } else { self.rng.random_range(1..=parent.max(1)).min(2) };
        let depth = if roll < 3 && self.rng.random() { 1 } else { depth };
        let (own, factor) = (draft.0[index].number().cloned(), self.power_of_ten(3).pow(self.sign()));
        change(draft.0.iter_mut().filter(|slot| slot.path.is_under(&path.0[..depth])), |slot, value| match roll {
            // Slopes of equal size in all coordinates tell the norms apart.
            0 => self.rng.random_range(-1..=1).into(),
            1 => value.signum(),
            2 => value * i64::from(self.rng.random::<bool>()),
            3 => (i64::from(slot.path == path) * self.sign()).into(),
            4 => value * &factor,
            5 => own.as_ref().unwrap_or(value).clone(),
            _ => slot.end(self.rng.random()).cloned().unwrap_or_else(|| value.signum()),
        });
    }

    /// A list with fewer items, or with one more. A piece beside its negation is an absolute value, and beside zero a hinge.
    fn resized(&mut self, draft: &Draft, list: usize) -> Option<Draft> {
        let mut items = draft.items(list);
        let mut extra = items.choose(&mut self.rng).cloned().unwrap_or_default();
        match self.rng.random_range(-1..=2) {
            2 if !items.is_empty() => drop(items.remove(self.rng.random_range(0..items.len()))),
            factor => {
                change(&mut extra, |_, value| value * factor);
                if factor < 1 {
                    items.truncate(self.rng.random_range(1..=items.len().max(1)));
                }
                items.push(extra);
            }
        }
        draft.with_items(list, &items)
    }

    fn reshaped_distribution(&mut self, draft: &Draft, list: usize) -> Option<Draft> {
        let (mut atoms, alike) = (draft.items(list), draft.distributions_like(list));
        if self.guide.is_some_and(|guide| guide.has_levels()) && self.rng.random_ratio(1, 3) {
            return self.split_at_level(draft, list);
        }
        let index = self.rng.random_range(0..atoms.len());
        let direction = atoms[index].iter().map(|_| self.rng.random_range(-1..=1_i64)).collect_vec();
        let moved = |atom: &Item, length: &Ratio| {
            let mut atom = atom.clone();
            for (slot, sign) in atom.iter_mut().zip(&direction).filter(|(slot, _)| slot.role != Role::Fixed) {
                change([slot], |_, value| value + length * *sign);
            }
            atom
        };
        let unit = |atom: Item| reweighted(atom, |_| Ratio::ONE);
        match self.rng.random_range(0..if alike.is_empty() { 10 } else { 14 }) {
            0 | 1 => atoms = vec![unit(atoms.swap_remove(index))],
            2 => atoms = atoms.into_iter().map(unit).collect(),
            3 => {
                let (far, thinness) = (self.power_of_ten(3), self.rng.random_range(0..=3));
                let tail = reweighted(moved(&atoms[index], &far), |weight| weight / far.pow(thinness));
                atoms.truncate(self.rng.random_range(1..5));
                atoms.push(tail);
            }
            4 => {
                let length = self.power_of_ten(2).pow(self.rng.random_range(-1..=1));
                atoms = vec![unit(moved(&atoms[index], &length)), unit(moved(&atoms[index], &-length))];
            }
            5 => atoms.iter_mut().flatten().for_each(|slot| self.move_to_end(slot)),
            6 => atoms[index].iter_mut().for_each(|slot| self.move_to_end(slot)),
            7..10 => {
                match self.critical_point(draft, &atoms[index]) {
                    Some(point) => atoms[index].iter_mut().zip(point).for_each(|(slot, value)| _ = slot.set(value)),
                    None => change(&mut atoms[index], |_, _| self.familiar(draft).unwrap_or_default()),
                }
                let offset = match self.rng.random_range(0..3) {
                    0 => Ratio::ZERO,
                    1 => 1 / self.power_of_ten(4),
                    _ => self.familiar(draft).unwrap_or_default() / self.rng.random_range(1..=2),
                };
                atoms[index] = moved(&atoms[index], &offset);
                if self.rng.random() {
                    atoms = vec![atoms.swap_remove(index)];
                }
            }
            roll => {
                // A copy of another distribution, of which all the mass, one atom or part of one has moved.
                atoms = draft.items_for(*alike.choose(&mut self.rng)?, list);
                let length = self.familiar(draft).unwrap_or(Ratio::ONE);
                if roll == 13 {
                    atoms[0] = reweighted(atoms[0].clone(), |weight| weight / 2);
                    atoms.insert(0, atoms[0].clone());
                }
                let count = if roll < 12 { atoms.len() } else { 1 };
                atoms[..count].iter_mut().for_each(|atom| *atom = moved(atom, &length));
            }
        }
        draft.with_items(list, &atoms)
    }

    /// Two atoms, of which one has a familiar share of the mass; and in a like distribution, the same with less.
    fn split_at_level(&mut self, draft: &Draft, list: usize) -> Option<Draft> {
        let share = (0..8).find_map(|_| self.familiar(draft).filter(|share| share.is_positive() && *share < 1))?;
        let mut atoms = draft.items(list);
        if atoms.len() == 1 {
            atoms.extend(self.redrawn(draft, draft.0[list].path.top()).items(list));
        }
        let split = |atoms: &[Item], share: &Ratio| {
            [reweighted(atoms[0].clone(), |_| share.clone()), reweighted(atoms[1].clone(), |_| 1 - share)]
        };
        let draft = draft.with_items(list, &split(&atoms, &share))?;
        let is_free = |other: &usize| self.free(&draft).contains(&draft.0[*other].path.top());
        match draft.distributions_like(list).into_iter().find(is_free) {
            Some(other) => draft.with_items(other, &split(&draft.items_for(list, other), &(share / 2))),
            None => Some(draft),
        }
    }

    /// Moves a coordinate to an end of its range, if it has one, and a label to any other.
    fn move_to_end(&mut self, slot: &mut Slot) {
        if let Variable::Choice { value, labels } = &mut slot.variable {
            *value = self.rng.random_range(0..labels.len());
        }
        change([slot], |slot, value| slot.end(self.rng.random()).unwrap_or(value).clone());
    }
}
