//! The worst case on a finite domain, by its primal linear program.
