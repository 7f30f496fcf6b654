//! Claims that users write as TOML files.
