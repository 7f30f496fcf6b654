//! Finds and reads claim files: those that are named, those of a paper's folder, and those that they use.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::error::Error;
use super::input::{Input, read_text};
use crate::checks::claim_file::ClaimFile;
use crate::checks::language::paper;
use crate::checks::{Claim, Paper};

/// The file that makes a folder a paper.
pub const DESCRIPTION: &str = "paper.toml";
const MAX_CLAIMS: usize = 500;
/// A claim file has a lower limit of its own.
const MAX_MEGABYTES: u64 = 1;

/// The claim files of one folder, or those given as text.
pub struct Group {
    folder: Option<PathBuf>,
    pub paper: Option<Paper>,
    pub members: Vec<Member>,
}

pub struct Member {
    /// Its name in messages.
    pub name: String,
    pub file: ClaimFile,
    input: Input,
    /// The place of the input that asked for it; none if it is only used by another.
    pub rank: Option<usize>,
}

pub fn load(inputs: &[Input]) -> Result<Vec<Group>, Error> {
    if inputs.is_empty() {
        return Err(Error::new("there is no claim file to check"));
    }
    let mut groups: Vec<Group> = Vec::new();
    // Papers come first, so that `paper/*.toml` is the paper in its own order.
    let papers = inputs.iter().map(paper_folder).collect_vec();
    for (rank, (input, paper)) in
        inputs.iter().zip(&papers).enumerate().sorted_by_key(|(_, (_, paper))| paper.is_none())
    {
        let folder = match input {
            Input::Path(path) => Some(paper.unwrap_or_else(|| folder_of(path))),
            Input::Text { .. } => None,
        };
        let folder = folder.map(|folder| fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned()));
        let place = groups.iter().position(|group| group.folder == folder).unwrap_or_else(|| {
            groups.push(Group { folder, paper: None, members: Vec::new() });
            groups.len() - 1
        });
        match paper {
            Some(folder) => groups[place].add_paper(folder, rank)?,
            None => groups[place].add(input.clone(), Some(rank))?,
        }
    }
    groups.iter_mut().filter(|group| group.paper.is_none()).try_for_each(Group::add_used)?;
    Ok(groups)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The folder of the paper that an input stands for: a folder itself, or its description.
fn paper_folder(input: &Input) -> Option<&Path> {
    let Input::Path(path) = input else { return None };
    let describes = || read_text(path, MAX_MEGABYTES).is_ok_and(|text| paper::is_description(&text));
    if path.is_dir() { Some(path) } else { (is_description(path) && describes()).then(|| folder_of(path)) }
}

fn is_description(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(DESCRIPTION))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The TOML files of a folder, with `lemma-2` before `lemma-10`. Hidden ones, which editors leave, are passed over.
fn toml_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths: Result<Vec<PathBuf>, _> =
        fs::read_dir(folder).and_then(|all| all.map_ok(|entry| entry.path()).collect());
    let is_toml = |path: &PathBuf| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"))
            && !stem(path).starts_with('.')
            && !path.is_dir()
    };
    let order = |path: &PathBuf| {
        let letters = stem(path).to_lowercase().chars().collect_vec();
        let runs = letters.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        (runs.map(|run| (run.len(), run.to_vec())).collect_vec(), path.clone())
    };
    Ok(paths
        .map_err(|error| Error::new(error).within(folder.display()))?
        .into_iter()
        .filter(is_toml)
        .sorted_by_cached_key(order)
        .collect())
}

impl Group {
    fn add(&mut self, input: Input, rank: Option<usize>) -> Result<(), Error> {
        let is_same = |member: &Member| match (&member.input, &input) {
            (Input::Path(known), Input::Path(path)) => known.file_name() == path.file_name(),
            (known, input) => known == input,
        };
        let name = input.name();
        if self.members.iter().any(is_same) {
            return Ok(());
        } else if self.members.len() == MAX_CLAIMS {
            return Err(Error::new(format!("a folder may have at most {MAX_CLAIMS} claim files")).within(name));
        }
        let id = if let Input::Path(path) = &input { stem(path) } else { name.clone() };
        let file =
            ClaimFile::parse(&id, &input.read(MAX_MEGABYTES)?).map_err(|error| Error::new(error).within(&name))?;
        self.members.push(Member { name, file, input, rank });
        Ok(())
    }

    fn add_paper(&mut self, folder: &Path, rank: usize) -> Result<(), Error> {
        let (descriptions, claims): (Vec<_>, Vec<_>) =
            toml_files(folder)?.into_iter().partition(|path| is_description(path));
        let fail = |cause: String| Err(Error::new(cause).within(folder.display()));
        let Some(description) = descriptions.first() else {
            return fail(format!(
                "a paper's folder needs a {DESCRIPTION} with its title, as in title = \"On robustness\"; add one, or name \
                 the claim files themselves. `wasserproof new DIR` writes a paper to start from"
            ));
        };
        if claims.is_empty() {
            return fail(format!("there is no claim file beside {DESCRIPTION}"));
        }
        claims.into_iter().try_for_each(|path| self.add(Input::Path(path), Some(rank)))?;
        let ids = self.members.iter().map(|member| member.file.id()).collect_vec();
        let paper = paper::describe(
            &stem(self.folder.as_deref().unwrap_or(folder)),
            &read_text(description, MAX_MEGABYTES)?,
            &ids,
        );
        self.paper = Some(paper.map_err(|error| Error::new(error).within(description.display()))?);
        Ok(())
    }

    /// Adds the files of the same folder that the members use, directly or not.
    fn add_used(&mut self) -> Result<(), Error> {
        let mut next = 0;
        while let Some(Member { input: Input::Path(path), file, .. }) = self.members.get(next) {
            let wanted =
                file.uses().filter(|id| self.members.iter().all(|member| member.file.id() != *id)).collect_vec();
            let beside = if wanted.is_empty() { Vec::new() } else { toml_files(folder_of(path))? };
            let used = beside.into_iter().filter(|path| wanted.contains(&stem(path).as_str())).collect_vec();
            used.into_iter().try_for_each(|path| self.add(Input::Path(path), None))?;
            next += 1;
        }
        Ok(())
    }

    /// The members' claims, linked by their `uses`. In a paper's folder, each must lead to a claim.
    pub fn claims(&self) -> Result<Vec<Claim>, Error> {
        let files = self.members.iter().map(|member| &member.file).collect_vec();
        let beside = self.folder.iter().map(|folder| Input::Path(folder.join(DESCRIPTION)));
        let whole = self.paper.is_some() || beside.into_iter().any(|description| paper_folder(&description).is_some());
        paper::link(&files, whole).map_err(|(index, error)| Error::new(error).within(&self.members[index].name))
    }
}
