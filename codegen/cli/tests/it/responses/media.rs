//! An operation with several media types.

use agent_cli_sdk::serde_json::json;

use super::{JSON, Reply, answering};
use crate::support::preview;

const REPORT: &str = "
  /report:
    get:
      operationId: act
      responses:
        200:
          content: {application/json: {}, application/pdf: {}, text/csv: {}, application/yaml: {}}
";
const PDF: Reply = (200, &[("content-type", "application/pdf")], "%PDF-1.4");

#[test]
fn the_extension_of_the_file_or_the_header_chooses() {
    let cli = answering(REPORT, "", &[]);
    for (flags, accept) in [
        ("", "application/json"),
        ("--output-file r.json", "application/json"),
        ("--output-file r", "application/json"),
        ("--output-file R.PDF", "application/pdf"),
        ("--output-file r.csv", "text/csv"),
        ("--output-file r.yml", "application/yaml"),
        ("--output-file r.pdf --header 'Accept: text/csv'", "text/csv"),
    ] {
        assert_eq!(preview(&cli, &format!("act {flags}"))["headers"]["accept"], accept, "{flags}");
    }
    assert!(cli.run("act --help").stdout.contains("--header"));
}

#[test]
fn the_chosen_type_is_saved_unless_the_data_is_shaped() {
    let cli = answering(REPORT, "", &[PDF, (200, JSON, r#"[{"n":1}]"#)]);
    assert_eq!(cli.run("act --output-file r.pdf").data()["content_type"], "application/pdf");
    assert_eq!(std::fs::read_to_string(cli.path("r.pdf")).unwrap(), "%PDF-1.4");

    assert_eq!(cli.run("act --output-file r.csv --output-format csv").code, 0);
    assert_eq!(cli.requests()[1].headers()["accept"], "application/json");
}

#[test]
fn a_paged_list_can_be_asked_for_as_text() {
    let paging = "[paging]\nact = { by = 'link', data = '/items' }";
    let cli = answering(REPORT, paging, &[(200, &[("content-type", "text/csv")], "n\n1\n")]);
    assert_eq!(cli.run("act --header 'Accept: text/csv'").data(), json!("n\n1\n"));
    let every_page = preview(&cli, "act --all-pages --output-file r.csv");
    assert_eq!(every_page["headers"]["accept"], "application/json");
}
