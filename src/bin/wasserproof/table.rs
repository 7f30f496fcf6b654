//! CSV files of points.
