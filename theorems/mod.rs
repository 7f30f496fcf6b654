//! The claims of the audited papers.
