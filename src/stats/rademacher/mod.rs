//! Rademacher averages, computed exactly.
