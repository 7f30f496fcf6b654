//! The report as browsers and pdflatex show it. These tests need those programs, so `.ci/run` runs them.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::program::Folder;
use crate::report::checked;

/// The report on both papers.
static AUDIT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run(&["audit", "--out", "report"]).code, 0);
    folder
});
const PAGES: [&str; 2] = ["liu.html", "gao.html"];

/// What a reader would notice of a page in a frame, at the widths of a desk and of a phone.
const PROBE: &str = "frame => [1280, 360].map(width => {
    frame.width = width;
    const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    all('details').forEach(details => details.open = true);
    const rows = () => all('#claims tbody tr').filter(row => row.offsetHeight);
    page.querySelector('input[value=refuted]').click();
    const filters = rows().length > 0 && rows().every(row => row.dataset.verdict == 'refuted');
    page.querySelector('input[value=all]').click();
    frame.contentWindow.scrollTo(0, 1e6);
    const boxes = all('.graph rect').map(box => box.getBBox());
    const hidden = all('.graph path').filter(edge => [...Array(200).keys()].some(step => {
        const { x, y } = edge.getPointAtLength(edge.getTotalLength() * step / 200);
        return boxes.some(box => x > box.x + 1 && x < box.x + box.width - 1 && y > box.y && y < box.y + box.height);
    }));
    return {
        filters,
        overflow: page.documentElement.scrollWidth > page.documentElement.clientWidth,
        dead_links: all('a[href^=\"#\"]').filter(link => !page.getElementById(link.getAttribute('href').slice(1))).length,
        typeset: all('math').some(math => math.getBoundingClientRect().width),
        navigation_in_view: page.querySelector('nav').getBoundingClientRect().top == 0,
        edges_behind_boxes: hidden.length,
        title: page.title,
        images: page.images.length,
    };
})";

fn chromium(profile: &Folder) -> Command {
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync"]);
    // Chromium's sandbox does not start as root.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", profile.path("").display()));
    chromium
}

fn firefox(profile: &Folder) -> Command {
    // With no name lookups, it reaches only the test's own server.
    let settings = [
        ("network.dns.disabled", "true"),
        ("network.captive-portal-service.enabled", "false"),
        ("network.connectivity-service.enabled", "false"),
    ];
    profile.write("user.js", settings.map(|(name, value)| format!("user_pref(\"{name}\", {value});\n")).concat());
    let mut firefox = Command::new(std::env::var_os("FIREFOX").unwrap_or("firefox-esr".into()));
    firefox.args(["--headless", "--no-remote", "--profile"]).arg(profile.path(""));
    firefox
}

/// Serves a page to a browser, in a frame, and returns what the probe sends back.
fn probed(browser: fn(&Folder) -> Command, page: String) -> Value {
    let (listener, (sender, receiver)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}/frame", listener.local_addr().unwrap());
    let frame = format!(
        "<script>onload = () => fetch('/result/' + btoa(JSON.stringify(({PROBE})(document.querySelector('iframe')))))</script>\
         <iframe src=/page height=800></iframe>"
    );
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (frame, page, sender) = (frame.clone(), page.clone(), sender.clone());
            thread::spawn(move || {
                let lines: Vec<String> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let path = lines.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
                path.strip_prefix("/result/").map(|result| sender.send(result.to_owned()));
                let body = if path == "/frame" { frame } else { page };
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n{body}")
            });
        }
    });
    let profile = Folder::with(&[]);
    let mut browser =
        browser(&profile).arg(address).stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the browser starts");
    let result = receiver.recv_timeout(Duration::from_secs(300));
    browser.kill().and_then(|()| browser.wait()).unwrap();
    serde_json::from_slice(&BASE64_STANDARD.decode(result.expect("the page answers")).unwrap()).unwrap()
}

#[test]
#[ignore = "needs Chromium and Firefox"]
fn the_pages_work_in_both_browsers() {
    let sound = json!({
        "filters": true, "overflow": false, "dead_links": 0, "typeset": true, "navigation_in_view": true,
        "edges_behind_boxes": 0, "title": "Wasserproof report", "images": 0,
    });
    let pages = PAGES
        .map(|name| AUDIT.read(&format!("report/{name}")))
        .into_iter()
        .chain([checked().read("report/index.html")]);
    for (place, page) in pages.enumerate() {
        for (name, browser) in [("Chromium", chromium as fn(&Folder) -> Command), ("Firefox", firefox)] {
            assert_eq!(probed(browser, page.clone()), json!([sound, sound]), "page {place} in {name}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_paper_prints_on_at_most_ten_pages() {
    for name in PAGES {
        let profile = Folder::with(&[]);
        let target = format!("--print-to-pdf={}", profile.path("page.pdf").display());
        chromium(&profile).arg(target).arg(AUDIT.path("report").join(name)).output().unwrap();
        let pages =
            String::from_utf8_lossy(&fs::read(profile.path("page.pdf")).unwrap()).matches("/Type /Page\n").count();
        assert!((2..=10).contains(&pages), "{name} takes {pages} pages");
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn the_report_compiles_with_pdflatex() {
    for folder in [&checked(), &AUDIT] {
        let arguments = ["-interaction=nonstopmode", "-no-shell-escape", "report.tex"];
        let output = Command::new("pdflatex").args(arguments).current_dir(folder.path("report")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
}
