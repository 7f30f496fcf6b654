//! The report that `--out` writes, and the findings page that is generated from it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use wasserproof::internal::Digest;
use wasserproof::theorems::papers;

use crate::claims::{AUDIT, CLAIMS};
use crate::program::{Folder, repository};

const MARKUP: &str = r#"<script>document.title='run'</script><img src=x> **bold** [a](b) | $x$ & "q""#;

/// A folder with the report on a refuted, an ambiguous and a supported claim.
fn audited() -> Folder {
    let folder = Folder::with(&[]);
    let output =
        folder.run(&["audit", "gao/proposition-1", "gao/variation-expansion", "gao/duality", "--out", "report"]);
    assert_eq!(output.code, 0, "{output:?}");
    folder
}

/// A folder with the report on a false claim whose title and source are markup.
fn checked() -> Folder {
    let claim = format!(
        "title = '''{MARKUP} '''\nsource = '''{MARKUP} '''\ndomain = {{ x = '[0, 1]' }}\nclaim = 'maximum(a * x) < 1'\nforall = {{ a = '[0, 2]' }}"
    );
    let folder = Folder::with(&[("a & b.toml", &claim)]);
    let output = folder.run(&["check", "a & b.toml", "--out", "report"]);
    assert_eq!(output.code, 1, "{output:?}");
    folder
}

#[test]
fn the_report_is_complete_and_its_counterexamples_replay() {
    let folder = audited();
    let page = folder.read("report/index.html");
    let place = |text: &str| page.find(text).unwrap_or_else(|| panic!("the page lacks {text}"));
    assert!(
        place("#claim-gao&#x2f;proposition-1") < place("#claim-gao&#x2f;variation-expansion"),
        "the gravest comes first"
    );
    for text in ["<math", "<svg", "seed 0", env!("CARGO_PKG_VERSION"), "arXiv:2009.04382", "What was not checked"] {
        place(text);
    }
    assert!(!page.contains("src=") && !page.contains("href=\"http"), "the page needs no other file");
    assert!(folder.read("report/report.md").contains("`wasserproof explain gao/proposition-1 --seed 0`"));
    assert_eq!(
        serde_json::from_str::<Value>(&folder.read("report/report.json")).unwrap()["claims"][1]["id"],
        "gao/duality"
    );
    let files: Vec<_> =
        fs::read_dir(folder.path("report/counterexamples")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 3);
    assert!(files.iter().all(|file| folder.run(&["verify", file.to_str().unwrap()]).code == 0));
}

#[test]
fn markup_in_a_title_stays_text() {
    let folder = checked();
    let (page, markdown) = (folder.read("report/index.html"), folder.read("report/report.md"));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script>document") && !page.contains("<img"));
    assert!(
        markdown.contains(r#"&lt;img src=x&gt; \*\*bold\*\* \[a\](b) \| \$x\$ &amp; "q""#)
            && !markdown.contains("<script")
    );
    assert_eq!(folder.run(&["verify", "report/counterexamples/a & b-claim.json"]).code, 0);
}

#[test]
fn the_findings_page_is_current() {
    let reports = AUDIT.run(&CLAIMS.iter().collect::<Vec<_>>(), &CLAIMS, &|_| ());
    let findings = Digest { reports: &reports, papers: &papers(), settings: AUDIT.settings() }.markdown();
    let path = repository("docs/findings.md");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &findings).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == findings,
        "docs/findings.md is stale; INSTA_UPDATE=always rewrites it"
    );
}

/// Opens a report in a frame of the given width, and returns what `probe`, a function of its document, gives.
fn in_chromium(folder: &Folder, width: u32, probe: &str) -> Value {
    let script =
        format!("onload = () => {{ document.body.textContent = JSON.stringify(({probe})(frames[0].document)) }}");
    folder.write(
        "frame.html",
        format!("<script>{script}</script><iframe src=report/index.html width={width} height=800></iframe>"),
    );
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]);
    // Chromium's sandbox does not start as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        chromium.arg("--no-sandbox");
    }
    let output = chromium
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("frame.html"))
        .output();
    let page = String::from_utf8(output.expect("Chromium is on the PATH, or named by CHROMIUM").stdout).unwrap();
    let body = page.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>")).unwrap().0;
    serde_json::from_str(body).unwrap_or_else(|error| panic!("{error}: {page}"))
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_works_in_a_browser() {
    let probe = "page => {
        const visible = () => [...page.querySelectorAll('tbody tr')].filter(row => row.offsetHeight).length;
        const all = visible();
        page.querySelector('input[value=refuted]').click();
        return {
            rows: [all, visible()],
            overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
            dead_links: [...page.querySelectorAll('a')].filter(a => !page.getElementById(a.getAttribute('href').slice(1))).length,
            typeset: [...page.querySelectorAll('math')].some(math => math.getBoundingClientRect().width),
            title: page.title,
            images: page.images.length,
        };
    }";
    let expected = |rows: [u32; 2]| json!({ "rows": rows, "overflow": false, "dead_links": 0, "typeset": true, "title": "Wasserproof report", "images": 0 });
    let (audited, checked) = (audited(), checked());
    for width in [1280, 360] {
        assert_eq!(in_chromium(&audited, width, probe), expected([3, 1]), "at {width} pixels");
        assert_eq!(in_chromium(&checked, width, probe), expected([1, 1]), "at {width} pixels");
    }
}
