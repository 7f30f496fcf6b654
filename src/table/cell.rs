//! What the text of one cell looks like.

const SIGNS: [char; 3] = ['-', '+', '−'];

/// A cell without the spaces and the stray quotes around it.
pub fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '"')
}

/// Whether a cell has the form of a decimal, with either mark, or of a fraction.
pub fn is_number(cell: &str) -> bool {
    let is_decimal =
        |text: &str| starts_with_digit(text) && text.replace(',', ".").replace('−', "-").parse::<f64>().is_ok();
    starts_with_digit(cell) && cell.splitn(2, '/').all(|part| is_decimal(part.trim()))
}

/// Whether a digit comes first, after any sign and decimal mark.
pub fn starts_with_digit(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(SIGNS);
    unsigned.strip_prefix(['.', ',']).unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit())
}

/// Whether a cell is made of digits and their punctuation, as a number, a malformed one or a date is.
pub fn is_numeral(cell: &str) -> bool {
    starts_with_digit(cell) && cell.chars().all(|c| c.is_ascii_digit() || ".,/eE+-−".contains(c))
}

/// Whether a cell stands where a number would: a numeral, an infinity or a sign of a missing value.
pub fn looks_numeric(cell: &str) -> bool {
    is_numeral(cell) || is_infinity(cell) || is_missing(cell)
}

/// Whether a cell says that its value is missing. `Na` is sodium.
pub fn is_missing(cell: &str) -> bool {
    cell == "NA" || ["nan", "n/a", "#n/a", "null", "none", "?"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

fn is_infinity(cell: &str) -> bool {
    ["inf", "infinity"].iter().any(|word| cell.trim_start_matches(SIGNS).eq_ignore_ascii_case(word))
}

/// Whether a cell is a quantity that is not written as a plain number: `$5`, `12%`, `(3)`, `1,234.5`, `70 kg`, `inf`.
pub fn is_dressed_number(cell: &str) -> bool {
    let is_symbol = |c: char| SIGNS.contains(&c) || c.is_whitespace() || "$€£¥₹%‰°()~≈'=\"–".contains(c);
    let is_unit = |text: &str| {
        let unit = text.trim_matches(is_symbol);
        let is_code = text.len() == 1 && text.starts_with(|c: char| c.is_ascii_uppercase() && !"KM".contains(c));
        let is_label = is_code || ["st", "nd", "rd", "th", "am", "pm"].contains(&unit);
        unit.chars().count() <= 4 && unit.chars().all(|c| c.is_alphabetic() || "/²³".contains(c)) && !is_label
    };
    let is_currency =
        |text: &str| ["", "US", "USD", "EUR", "GBP", "CHF", "JPY"].contains(&text.trim_matches(is_symbol));
    let is_digit = |c: char| c.is_ascii_digit();
    let Some((start, last)) = cell.find(is_digit).zip(cell.rfind(is_digit)) else { return is_infinity(cell) };
    let (before, digits, after) = (cell[..start].trim_end_matches('.'), &cell[start..=last], &cell[last + 1..]);
    is_currency(before) && is_unit(after) && (is_number(digits) || is_grouped(digits))
}

/// Whether digits are parted into thousands, as in `1,234,567`, `1 234,5` or `12,34,567`, and so are no date.
fn is_grouped(digits: &str) -> bool {
    let groups: Vec<&str> = digits.split(|c: char| c.is_whitespace() || ".,'’_".contains(c)).collect();
    let are_digits = groups.iter().all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()));
    let inner = groups.get(1..groups.len() - 1).unwrap_or_default();
    are_digits
        && groups[0].len() <= 3
        && inner.iter().all(|group| (2..=3).contains(&group.len()))
        && groups[1..].iter().any(|group| group.len() == 3)
}
