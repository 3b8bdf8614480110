//! Screens of a real terminal. The server is a stand-in, so that times and IDs stay the same.

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::{Sandbox, Terminal, serve};
use axum::http::{Method, Uri};
use axum::{Json, Router};
use insta::assert_snapshot;

const TIME: &str = "2027-01-02T15:04:05.678Z";

/// No page of documents follows the first, so a reindex stays halfway.
async fn answer(method: Method, uri: Uri) -> Json<Value> {
    let index = |uid| json!({"uid": uid, "primaryKey": "id", "createdAt": TIME, "updatedAt": TIME});
    let movies = json!([
        {"id": 129, "title": "千と千尋の神隠し", "year": 2001, "genres": ["Animation", "Fantasy"],
         "overview": "A girl wanders into a world of spirits, and works in its bathhouse to free her parents."},
        {"id": 496_243, "title": "기생충 🏠", "year": 2019, "genres": ["Thriller"],
         "overview": "One by one, a poor family takes over the jobs in a rich one's house."},
    ]);
    let page = |results| json!({"results": results, "total": 2});
    Json(match (method, uri.path()) {
        (Method::GET, "/indexes") => page(json!([index("books"), index("movies")])),
        (Method::GET, "/indexes/movies") => index("movies"),
        (Method::GET, "/indexes/movies/settings") => json!({}),
        (Method::GET, "/indexes/movies/stats") => json!({"numberOfDocuments": 4}),
        (Method::GET, "/indexes/movies/documents") if uri.query() == Some("limit=1000") => {
            json!({"results": movies, "total": 4})
        }
        (Method::GET, "/indexes/movies/documents") => std::future::pending().await,
        (Method::GET, "/keys") => page(json!([
            {"uid": "293de11f-ebaa-4990-8884-890f54de339b", "name": "店頭の検索", "key": "s3cret",
             "actions": ["search"], "indexes": ["books", "movies"], "createdAt": TIME,
             "expiresAt": "2030-01-01T00:00:00Z"},
            {"uid": "4616e47f-93af-45ab-a9d2-324fcb71e210", "name": "Nightly import", "key": "s3cret",
             "actions": ["documents.add", "tasks.get"], "indexes": ["*"], "createdAt": TIME},
        ])),
        (Method::GET, _) => {
            json!({"uid": 7, "indexUid": "movies", "type": "indexDeletion", "status": "succeeded"})
        }
        (_, "/indexes/movies/search") => json!({
            "hits": movies, "totalHits": 2, "totalPages": 1,
            "facetDistribution": {"genres": {"Animation": 1, "Fantasy": 1, "Thriller": 1}},
        }),
        _ => json!({"taskUid": 7}),
    })
}

/// The CLI, and its server's address.
fn meili() -> (Sandbox, String) {
    let origin = serve(Router::new().fallback(answer));
    let meili = Sandbox::new(env!("CARGO_BIN_EXE_meili")).env("TERM", "xterm");
    (meili.env("MEILI_BASE_URL", &origin).env("MEILI_TOKEN", "master-key"), origin)
}

fn screen(meili: &Sandbox, line: &str, columns: u16) -> String {
    let mut terminal = Terminal::run(meili, line, columns);
    assert_eq!(terminal.end(), Some(0), "{}", terminal.last_screen());
    format!("$ meili {line}\n{}\n\n", terminal.last_screen())
}

#[test]
fn help_and_tables() {
    let (meili, _) = meili();
    let lines = [
        "--help",
        "search --help",
        "settings update --help",
        "search -i movies --facet genres",
        "keys ls",
        "indexes ls",
    ];
    for columns in [80, 120] {
        let screens = lines.map(|line| screen(&meili, line, columns)).concat();
        assert_snapshot!(format!("help_and_tables_at_{columns}"), screens);
    }
}

#[test]
fn prompts_and_progress() {
    for columns in [80, 120] {
        let (meili, origin) = meili();
        let mut choice = Terminal::run(&meili, "use", columns);
        let menu = choice.screen_at("  movies");
        choice.answer("> books", "mov\r");
        assert_eq!(choice.end(), Some(0));

        let mut deletion = Terminal::run(&meili, "indexes delete", columns);
        deletion.answer("?", "movies\r");
        deletion.answer("[y/N]", "y\r");
        assert_eq!(deletion.end(), Some(0));

        let mut reindex = Terminal::run(&meili, "indexes reindex movies -y", columns);
        let halfway = reindex.screen_at("2/4");
        reindex.interrupt();
        assert_eq!(reindex.end(), Some(130));
        let ending = reindex.last_screen();
        assert!(ending.contains("The index movies is intact"), "{ending}");

        let is_spinner = |letter| ('\u{2800}'..='\u{28ff}').contains(&letter);
        let screens = format!(
            "$ meili use\n{menu}\n\n$ meili use\n{}\n\n$ meili indexes delete\n{}\n\n\
             $ meili indexes reindex movies -y\n{}",
            choice.last_screen(),
            deletion.last_screen().replace(&origin, "http://localhost:7700"),
            halfway.replace(is_spinner, "⠋"),
        );
        assert_snapshot!(format!("prompts_and_progress_at_{columns}"), screens);
    }
}

#[test]
fn no_color_takes_away_the_colour_and_nothing_else() {
    let (meili, _) = meili();
    for line in ["--help", "keys ls", "search -i movies", "indexes delete movies -y"] {
        let [coloured, plain] = [meili.clone(), meili.clone().env("NO_COLOR", "1")].map(|meili| {
            let mut terminal = Terminal::run(&meili, line, 80);
            terminal.end();
            (terminal.last_screen(), terminal.expect("").contains("\x1b[0m"))
        });
        assert_eq!(coloured.0, plain.0);
        assert_eq!((coloured.1, plain.1), (true, false), "{line}");
    }
}

#[test]
fn an_update_needs_something_to_change() {
    let (meili, _) = meili();
    assert_eq!(meili.run("settings update -i movies").error()["subtype"], "missing_required");
    for change in ["--no-stop-words", "--unset synonyms", "--pagination.max-total-hits 5"] {
        meili.run(&format!("settings update -i movies {change}")).data();
    }
}

#[test]
fn a_keys_name_is_refused_before_the_confirmation() {
    let error = meili().0.run("keys delete web").error();
    assert_eq!(error["subtype"], "invalid_argument");
    assert!(error["hint"].as_str().unwrap().contains("meili keys list"), "{error}");
}
