//! Every test, in one binary so that it links once.
#![allow(dead_code)]

mod claim_file;
mod claims;
mod continuous;
mod distance;
mod expr;
mod finite;
mod interval;
mod network;
mod number;
mod program;
mod rademacher;
mod reproduce;
mod spline;
mod table;
mod tails;
