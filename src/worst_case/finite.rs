//! The worst case on a finite domain, by its dual.
