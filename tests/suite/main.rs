//! Every test, in one binary so that it links once.

mod architecture;
mod certificates;
mod claim_file;
mod claims;
mod commands;
mod constants;
mod continuous;
mod decision;
mod digits;
mod distance;
mod docs;
mod expr;
mod finite;
mod fuzz;
mod harness;
mod interval;
mod language;
mod lean;
mod limits;
mod network;
mod number;
#[cfg(unix)]
mod outputs;
mod paper;
mod program;
mod prove;
mod rademacher;
mod rendered;
mod report;
mod report_folder;
mod reproduce;
mod spline;
mod stored;
mod table;
mod tails;
mod terms;
