//! Where experiments run: their random streams, their effort, and the results that they share.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rand_pcg::Pcg64;

use crate::checks::settings::{Effort, Settings};
use crate::checks::stream::Streams;

type Shared = Arc<dyn Any + Send + Sync>;

/// The experiments already run under one set of settings.
#[derive(Default)]
pub(crate) struct Shelf(Mutex<HashMap<String, Arc<OnceLock<Shared>>>>);

/// The surroundings of one measurement or figure.
pub struct Lab<'a> {
    settings: Settings,
    streams: Streams,
    shelf: &'a Shelf,
    /// The terms that were named, and the one that is multiplied by a factor.
    terms: Mutex<Vec<String>>,
    shrunk: Option<(&'a str, f64)>,
}

impl<'a> Lab<'a> {
    pub(crate) fn new(settings: Settings, label: &str, shelf: &'a Shelf) -> Lab<'a> {
        Lab { settings, streams: Streams::new(settings.seed, label), shelf, terms: Mutex::default(), shrunk: None }
    }

    /// The same surroundings, with one term multiplied by a factor.
    pub(crate) fn shrinking(&self, term: &'a str, factor: f64) -> Lab<'a> {
        Lab { terms: Mutex::default(), shrunk: Some((term, factor)), ..*self }
    }

    pub(crate) fn terms(&self) -> Vec<String> {
        self.terms.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Names a term of the bound, and returns the value to use for it.
    ///
    /// A supported experiment is judged again with each term shrunk, about ten times a term, so its sampling
    /// belongs in [`Lab::shared`], and its terms outside.
    pub fn term(&self, name: &str, value: f64) -> f64 {
        let mut terms = self.terms.lock().unwrap_or_else(PoisonError::into_inner);
        if !terms.iter().any(|known| known == name) {
            terms.push(name.to_owned());
        }
        self.shrunk.filter(|(term, _)| *term == name).map_or(value, |(_, factor)| factor * value)
    }

    /// How much work to spend.
    pub fn effort(&self) -> Effort {
        self.settings.effort
    }

    /// The random stream with this number. Give each repetition its own, so that they may run in parallel.
    pub fn rng(&self, stream: u64) -> Pcg64 {
        self.streams.get(stream)
    }

    /// Runs an experiment once for all the parts and claims that ask for it by this name.
    ///
    /// Its streams depend on the name alone, so its result does not depend on who asks first. The name
    /// must therefore spell out every parameter. An experiment may use rayon, but this method must not
    /// be called from a rayon task, which could be stolen by the thread that it waits for.
    pub fn shared<T: Any + Send + Sync>(&self, name: &str, experiment: impl FnOnce(&Lab) -> T) -> Arc<T> {
        let key = format!("{name} {}", std::any::type_name::<T>());
        let cell = self.shelf.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let result = cell.get_or_init(|| Arc::new(experiment(&Lab::new(self.settings, name, self.shelf))));
        result.clone().downcast().expect("the key names the type")
    }
}
