//! The flags that `solve` and `distance` share.

use wasserproof::number::{NumberError, Ratio};
use wasserproof::transport::{Norm, Order};

/// What a move costs, and how narrow the answer must be.
#[derive(clap::Args)]
pub struct Ground {
    /// The order of the Wasserstein distance: a rational from 1 to 1000, such as 2 or 3/2, or inf
    #[arg(long, value_name = "K", default_value = "1", allow_hyphen_values = true)]
    pub order: Order,
    /// The norm that measures a move: l1, l2 or max
    #[arg(long, default_value = "l2")]
    pub norm: Norm,
    /// A coordinate that cannot move, such as a label; repeatable
    #[arg(long, value_name = "COL")]
    pub fixed: Vec<String>,
    /// Count a move in a coordinate so many times inside the norm, such as x=2; repeatable
    #[arg(long, value_name = "COL=S")]
    pub scale: Vec<String>,
    /// Add a price to the distance for any change of a label, such as y=0.25; repeatable
    #[arg(long, value_name = "COL=P")]
    pub price: Vec<String>,
    /// The relative width wanted of an inexact answer [default: 1e-9, or 1e-6 on a continuous domain]
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = parse_float)]
    pub tolerance: Option<f64>,
}

/// What the columns of the files hold.
#[derive(clap::Args)]
#[command(next_help_heading = "Columns")]
pub struct Roles {
    /// The coordinates, such as a,b [default: every column of numbers that has no other role]
    #[arg(long, value_name = "COLS")]
    pub columns: Vec<String>,
    /// The columns to leave out, such as id,date
    #[arg(long, value_name = "COLS")]
    pub ignore: Vec<String>,
    /// The column of masses in each file that has it, or `none` [default: weight]
    #[arg(long, value_name = "COL")]
    pub weight: Option<String>,
    /// Numbers for a column of text, such as class:M=1,B=-1; repeatable
    #[arg(long, value_name = "COL:LABEL=N,…")]
    pub code: Vec<String>,
    /// The files have no header, and their columns are x1, x2, …
    #[arg(long)]
    pub no_header: bool,
}

fn parse_float(text: &str) -> Result<f64, NumberError> {
    Ok(text.parse::<Ratio>()?.to_f64())
}
