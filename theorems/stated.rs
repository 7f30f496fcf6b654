//! The claims that are written as claim files, which a referee can read, copy and change.

use itertools::Itertools;

use crate::checks::Claim;
use crate::checks::claim_file::ClaimFile;

/// The work of the search for one relation at quick effort.
const WORK: u64 = 400_000;

/// The claim of a file that is part of the program. Its prose may hold `$…$` math, and it is found by its id.
///
/// The comment at the top of the file opens its method.
pub fn stated(id: &str, text: &str) -> Claim {
    stated_within(id, text, WORK)
}

/// The same, with another budget for each relation.
pub fn stated_within(id: &str, text: &str, work: u64) -> Claim {
    let mut claim = ClaimFile::parse(id, text).unwrap_or_else(|error| panic!("{id}: {error}")).claim_within(work);
    claim.file = None;
    let method = text.lines().map_while(|line| line.strip_prefix('#')).chain([claim.method.as_str()]).join(" ");
    claim.method(&method)
}
