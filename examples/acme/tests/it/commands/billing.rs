//! `acme invoices` and `acme reports`.

use std::fs;

use agent_cli_sdk::testing::Transcript;
use agent_cli_testkit::Sandbox;
use insta::assert_snapshot;

use super::{acme, session};

#[test]
fn invoices_list() {
    assert_snapshot!(acme().run("invoices list --all-pages --jq '.data[-1], .meta'"), @r#"
    $ acme invoices list --all-pages --jq '.data[-1], .meta'
    {"id":"inv_22","order_id":"ord_44","cents":11500}
    {"count":22,"pagination":{"complete":true,"pages":3,"items":22}}
    "#);
}

#[test]
fn invoices_create_says_what_was_done_before_a_failure() {
    let acme = acme().stdin(r#"{"id":"ord_1"} {"id":"ord_2"} {"id":"ord_3"}"#);
    let lines = ["invoices create", r#"invoices create --orders '{"id":"ord_3"}'"#];
    assert_snapshot!(session(&acme, &lines), @r#"
    $ acme invoices create
    ! {"ok":false,"error":{"type":"api","subtype":"conflict","message":"ord_2 has an invoice already. 1 of 3 records were done; the next one failed","code":409,"details":{"error":{"message":"ord_2 has an invoice already"}},"hint":"To go on, give the same records with --resume-records 0@9d9fa2e4, or with 0-1@9d9fa2e4 to leave out what failed","records":{"total":3,"done":[[0,0]],"failed":[[1,1]],"unknown":[],"not_started":[[2,2]],"resume":"0@9d9fa2e4"},"partial":[{"index":0,"record":{"id":"ord_1"},"data":{"id":"inv_23","order_id":"ord_1","cents":750}}]}}
    exit 1
    $ acme invoices create --orders '{"id":"ord_3"}'
    {"ok":true,"source":"acme","data":[{"id":"inv_24","order_id":"ord_3","cents":1250}],"meta":{"count":1}}
    "#);
}

#[test]
fn invoices_download() {
    let acme = acme();
    assert_snapshot!(acme.run("invoices download inv_1 --output-file 1.pdf"), @r#"
    $ acme invoices download inv_1 --output-file 1.pdf
    {"ok":true,"source":"acme","data":{"path":"1.pdf","bytes":53,"content_type":"application/pdf"}}
    "#);
    assert!(fs::read_to_string(acme.path("1.pdf")).unwrap().contains("Invoice inv_1 for ord_2"));
}

#[test]
fn invoices_void() {
    assert_snapshot!(session(&acme(), &["invoices void inv_1 --yes"; 2]), @r#"
    $ acme invoices void inv_1 --yes
    {"ok":true,"source":"acme","data":null}
    $ acme invoices void inv_1 --yes
    ! {"ok":false,"error":{"type":"api","subtype":"not_found","message":"Invoice not found","code":404,"details":{"error":{"message":"Invoice not found"}}}}
    exit 1
    "#);
}

#[test]
fn reports_create_and_list() {
    let lines = [
        "reports create --await",
        "reports create --by customer",
        "reports list",
        "reports create --resume-task rep_24",
    ];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme reports create --await
    {"ok":true,"source":"acme","data":[{"key":"open","cents":143750},{"key":"paid","cents":137500}],"meta":{"count":2}}
    $ acme reports create --by customer
    {"ok":true,"source":"acme","data":{"id":"rep_24","state":"queued"},"meta":{"next":["acme reports create --resume-task rep_24"]}}
    $ acme reports list
    {"ok":true,"source":"acme","data":[{"id":"rep_23","state":"ready"},{"id":"rep_24","state":"queued"}],"meta":{"count":2,"pagination":{"complete":true,"pages":1,"items":2},"total":2}}
    $ acme reports create --resume-task rep_24
    {"ok":true,"source":"acme","data":[{"key":"ada","cents":51750},{"key":"alan","cents":56250},{"key":"barbara","cents":60750},{"key":"edsger","cents":58500},{"key":"grace","cents":54000}],"meta":{"count":5}}
    "#);
}

/// Runs `acme UPSTREAM | acme invoices create` as two processes, against a fresh shop.
fn invoice_each(upstream: &str) -> Transcript {
    let acme = Sandbox::new(env!("CARGO_BIN_EXE_acme"))
        .env("ACME_BASE_URL", acme_demo::serve(0).unwrap())
        .env("ACME_TOKEN", acme_demo::TOKEN);
    let mut producer = acme.command(upstream).spawn().unwrap();
    let consumer = acme.command("invoices create").stdin(producer.stdout.take().unwrap()).output();
    producer.wait().unwrap();
    acme.transcript("invoices create", &consumer.unwrap())
}

#[test]
fn a_pipe_invoices_every_open_order() {
    let open: Vec<_> = (1..=45).rev().step_by(2).map(|number| format!("ord_{number}")).collect();
    for format in ["", "--output-format ndjson"] {
        let invoices =
            invoice_each(&format!("orders list --status open --all-pages {format}")).data();
        let billed = invoices.as_array().unwrap().iter().map(|it| it["order_id"].as_str().unwrap());
        assert_eq!(billed.collect::<Vec<_>>(), open);
    }
}

#[test]
fn a_pipe_fails_if_its_source_failed_or_gave_only_one_page() {
    let runs = ["orders get ord_0", "orders list --status open"].map(invoice_each);
    assert_snapshot!(runs.map(|run| run.to_string()).concat(), @r#"
    $ acme invoices create
    ! {"ok":false,"error":{"type":"validation","subtype":"missing_required","message":"stdin is empty; the command before this may have failed","hint":"Pipe in an envelope or NDJSON","param":"stdin"}}
    exit 2
    $ acme invoices create
    ! {"ok":false,"error":{"type":"validation","subtype":"invalid_argument","message":"stdin holds only part of a list","param":"stdin","hint":"Pass --all-pages to the command before this, or --allow-partial to this one"}}
    exit 2
    "#);
}
