//! Imports point one way, with no circle between files or folders, and the verifier imports no solver.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::program::repository;

/// The library's folders, each of which may import only those before it.
const LAYERS: [&str; 22] = [
    "number",
    "expr",
    "problem",
    "bound",
    "certificate",
    "solve",
    "stats",
    "learning",
    "table",
    "checks::prove::check",
    "checks::prove::find",
    "checks::case",
    "checks::experiment",
    "checks::claim",
    "checks::replay",
    "checks::search",
    "checks::language",
    "checks::audit",
    "checks::lean",
    "checks::report",
    "theorems",
    "api",
];
/// The verifier and all that it stands on are the first layers, up to this one.
const VERIFIER: &str = "certificate";

/// A path from the crate's root.
type Name = Vec<String>;

/// One file, without its comments and strings.
#[derive(Default)]
struct Module {
    code: String,
    /// The paths that it names, apart from those that it only exports again.
    imports: Vec<Name>,
    /// What each name that it brings in stands for.
    aliases: BTreeMap<String, Name>,
}

type Crate = BTreeMap<Name, Module>;

static LIBRARY: LazyLock<Crate> = LazyLock::new(|| parse(sources(&repository("src/lib.rs"), Name::new())));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// The text of a module and of all those that it declares.
fn sources(file: &Path, name: Name) -> Vec<(Name, String)> {
    let text = fs::read_to_string(file).unwrap();
    let is_root = ["lib", "main", "mod"].iter().any(|stem| file.file_stem().unwrap() == *stem);
    let folder = if is_root { file.with_file_name("") } else { file.with_extension("") };
    let declaration = regex(r#"(?m)^(?:#\[path = "(.*)"\]\n)?(?:pub\S* )?mod (\w+);"#);
    let children = declaration.captures_iter(&text).flat_map(|found| {
        let places = [format!("{}.rs", &found[2]), format!("{}/mod.rs", &found[2])];
        let places = found.get(1).map(|path| path.as_str().to_owned()).into_iter().chain(places);
        let child = places.map(|place| folder.join(place)).find(|path| path.is_file()).unwrap();
        sources(&child, [name.clone(), vec![found[2].to_owned()]].concat())
    });
    children.chain([(name.clone(), text.clone())]).collect()
}

/// The paths of a `use` tree, such as `a::{b, c::{self, d as e}}`, each with the name that it brings in.
fn leaves(tree: &str) -> Vec<(Name, String)> {
    let (mut leaves, mut open, mut path, mut alias) = (Vec::new(), vec![0], Name::new(), None);
    for token in regex(r"as \w+|\w+|[{},*]").find_iter(&format!("{tree},")).map(|token| token.as_str()) {
        match token {
            "{" => open.push(path.len()),
            "," | "}" => {
                if path.len() > open[open.len() - 1] {
                    path.pop_if(|last| last == "self");
                    leaves.push((path.clone(), alias.take().unwrap_or_else(|| path[path.len() - 1].clone())));
                }
                open.truncate(open.len() - usize::from(token == "}"));
                path.truncate(open[open.len() - 1]);
            }
            _ if token.starts_with("as ") => alias = Some(token[3..].to_owned()),
            _ => path.push(token.to_owned()),
        }
    }
    leaves
}

fn parse(sources: Vec<(Name, String)>) -> Crate {
    let names: BTreeSet<Name> = sources.iter().map(|(name, _)| name.clone()).collect();
    let prose = regex(r##"(?s)//[^\n]*|'\\?"'|\br#".*?"#|\br"[^"]*"|"(?:[^"\\]|\\.)*""##);
    let (import, inline) = (regex(r"(pub\S* )?\buse ([^;]+);"), regex(r"\b[a-z_]\w*(?:::\w+)+"));
    let module = |name: &Name, text: &str| {
        let absolute = |path: Name| {
            let ups = path.iter().take_while(|step| *step == "super").count();
            let child = [name.as_slice(), &path[..1]].concat();
            match path[0].as_str() {
                "crate" => Some(path[1..].to_vec()),
                "self" => Some([name, &path[1..]].concat()),
                _ => (ups > 0 || names.contains(&child)).then(|| [&name[..name.len() - ups], &path[ups..]].concat()),
            }
        };
        let mut module = Module { code: prose.replace_all(text, "").into_owned(), ..Module::default() };
        for found in import.captures_iter(&module.code) {
            for (path, alias) in leaves(&found[2]) {
                let Some(path) = absolute(path) else { continue };
                module.imports.extend(found.get(1).is_none().then(|| path.clone()));
                module.aliases.insert(alias, path);
            }
        }
        let body = import.replace_all(&module.code, "");
        let paths = inline.find_iter(&body).map(|path| path.as_str().split("::").map(str::to_owned).collect());
        module.imports.extend(paths.filter_map(absolute));
        module
    };
    sources.iter().map(|(name, text)| (name.clone(), module(name, text))).collect()
}

/// The file that defines what a path names, through any re-exports.
fn home(modules: &Crate, path: &[String]) -> Name {
    let known = (0..=path.len()).rfind(|length| modules.contains_key(&path[..*length])).unwrap();
    match path.get(known).and_then(|next| modules[&path[..known]].aliases.get(next)) {
        Some(target) if target[..] != path[..=known] => home(modules, &[target, &path[known + 1..]].concat()),
        _ => path[..known].to_vec(),
    }
}

/// Which file imports from which.
fn edges(modules: &Crate) -> BTreeSet<(Name, Name)> {
    let all =
        modules.iter().flat_map(|(name, module)| module.imports.iter().map(|path| (name.clone(), home(modules, path))));
    all.filter(|(from, to)| from != to).collect()
}

/// The imports that lie on a circle: of files, or of the files and folders side by side in one folder.
fn circles(modules: &Crate) -> Vec<String> {
    let files = edges(modules);
    let side_by_side = files.iter().filter_map(|(from, to)| {
        let fork = from.iter().zip(to).position(|(a, b)| a != b)?;
        Some((from[..=fork].to_vec(), to[..=fork].to_vec()))
    });
    let circular = |edges: &BTreeSet<(Name, Name)>| {
        let mut left = edges.clone();
        loop {
            let (before, (sources, targets)): (_, (BTreeSet<_>, BTreeSet<_>)) =
                (left.len(), left.iter().cloned().unzip());
            left.retain(|(from, to)| targets.contains(from) && sources.contains(to));
            if left.len() == before {
                break;
            }
        }
        let returns = |(from, to): &&(Name, Name)| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![to]);
            while let Some(name) = pending.pop() {
                pending
                    .extend(left.iter().filter(|edge| edge.0 == *name && reached.insert(&edge.1)).map(|edge| &edge.1));
            }
            reached.contains(from)
        };
        left.iter().filter(returns).map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::"))).collect_vec()
    };
    circular(&files).into_iter().chain(circular(&side_by_side.collect())).unique().collect()
}

fn layer(name: &Name) -> Option<usize> {
    LAYERS.iter().position(|layer| format!("{}::", name.join("::")).starts_with(&format!("{layer}::")))
}

#[test]
fn no_imports_run_in_a_circle() {
    let program = parse(sources(&repository("src/bin/wasserproof/main.rs"), Name::new()));
    let found = [circles(&LIBRARY), circles(&program)].concat();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn a_circle_is_noticed_through_groups_and_reexports() {
    let with = |last: &str| {
        let files =
            [("", ""), ("a", "pub use x::X;"), ("a x", "use crate::{b::{self, B as C}};"), ("a y", ""), ("b", last)];
        let named = files.map(|(name, text)| (name.split_whitespace().map(str::to_owned).collect(), text.to_owned()));
        circles(&parse(named.into()))
    };
    assert_eq!(with("// crate::a::X\nfn f() { \"crate::a::X\" }"), [""; 0]);
    assert_eq!(with("fn f(_: super::a::X) {}"), ["a::x -> b", "b -> a::x", "a -> b", "b -> a"]);
    assert_eq!(with("use crate::a::y::Y;"), ["a -> b", "b -> a"]);
}

#[test]
fn imports_point_down_the_layers() {
    let upward =
        edges(&LIBRARY).into_iter().filter(|(from, to)| layer(from).zip(layer(to)).is_some_and(|(a, b)| a < b));
    assert_eq!(upward.map(|(from, to)| format!("{} -> {}", from.join("::"), to.join("::"))).collect_vec(), [""; 0]);
    let tops = LIBRARY.keys().filter(|name| name.len() == 1 && name[0] != "checks");
    tops.for_each(|name| assert!(layer(name).is_some(), "{name:?} is in no layer"));
}

#[test]
fn the_verifier_has_no_float_lp_and_no_check_that_a_release_skips() {
    let last = LAYERS.iter().position(|layer| *layer == VERIFIER);
    for (name, module) in LIBRARY.iter().filter(|(name, _)| layer(name).is_some() && layer(name) <= last) {
        assert!(!module.code.contains("good_lp") && !module.code.contains("debug_assert"), "{name:?}");
    }
}

#[test]
fn the_library_prints_nothing_and_only_its_front_door_touches_files() {
    for (name, module) in LIBRARY.iter() {
        assert!(!module.code.contains("println!"), "{name:?}");
        assert!(!module.code.contains("std::fs") || name[0] == "api", "{name:?}");
    }
}
