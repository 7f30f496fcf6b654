//! A loss whose names are those of columns, in any letter case.

use itertools::Itertools;

use crate::api::error::Error;
use crate::expr::Expr;
use crate::expr::syntax::{Form, Syntax};
use crate::table::position;

/// The columns of a header that a loss mentions. An error in the loss is found here, before any row is read.
pub fn mentioned(text: &str, header: &[String]) -> Result<Vec<String>, Error> {
    let header = header.iter().filter(|name| !name.is_empty()).cloned().collect_vec();
    function(text, &header)?;
    Ok(spellings(text, &header).into_iter().map(|(axis, _)| header[axis].clone()).collect())
}

/// The loss as a function of these coordinates.
pub fn function(text: &str, coordinates: &[String]) -> Result<Expr, Error> {
    let mut names = coordinates.to_vec();
    for (axis, spelling) in spellings(text, coordinates) {
        names[axis] = spelling;
    }
    Expr::parse(text, &names).map_err(|error| Error::new(error).within("--loss"))
}

/// The columns that a text names, each as the text spells it. `pi` and `inf` keep their meaning beside `PI` or `INF`.
fn spellings(text: &str, columns: &[String]) -> Vec<(usize, String)> {
    let Ok(syntax) = Syntax::parse(text) else { return Vec::new() };
    let (mut names, mut pending) = (Vec::new(), vec![&syntax]);
    while let Some(term) = pending.pop() {
        if let Form::Name(name) = &term.form {
            names.push(name);
        }
        pending.extend(term.children().iter().rev());
    }
    let axis = |name: &String| {
        let is_constant = Syntax::names_pi(name) || Syntax::names_infinity(name);
        if is_constant { columns.iter().position(|column| column == name) } else { position(columns, name) }
    };
    names.into_iter().unique().filter_map(|name| Some((axis(name)?, name.clone()))).collect()
}
