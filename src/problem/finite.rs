//! The worst-case risk on a finite domain.
