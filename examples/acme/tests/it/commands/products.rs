//! `acme products`.

use std::fs;

use insta::assert_snapshot;

use super::{acme, session};

#[test]
fn list() {
    let lines = ["products list --all-pages --output-format csv", "products list --search MUG"];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme products list --all-pages --output-format csv
    sku,name,cents,photos
    mug,Acme mug,900,0
    cap,Acme cap,1200,0
    pen,Acme pen,1500,0
    bag,Acme bag,1800,0
    shirt,Acme shirt,2100,0
    poster,Acme poster,2400,0
    anvil,Acme anvil,2700,0
    $ acme products list --search MUG
    {"ok":true,"source":"acme","data":[{"sku":"mug","name":"Acme mug","cents":900,"photos":0}],"meta":{"count":1,"pagination":{"complete":true,"pages":1,"items":1},"total":1}}
    "#);
}

#[test]
fn create() {
    assert_snapshot!(acme().run("products create teapot --name 'Tea & pot' --cents 1800"), @r#"
    $ acme products create teapot --name 'Tea & pot' --cents 1800
    {"ok":true,"source":"acme","data":{"sku":"teapot","name":"Tea & pot","cents":1800,"photos":0}}
    "#);
}

#[test]
fn reprice() {
    let lines = ["products reprice mug --cents 950 --dry-run", "products reprice mug --cents 950"];
    assert_snapshot!(session(&acme(), &lines), @r#"
    $ acme products reprice mug --cents 950 --dry-run
    {"ok":true,"source":"acme","dry_run":true,"data":{"args":{"sku":"mug","cents":950},"preview":{"from":900,"to":950}}}
    $ acme products reprice mug --cents 950
    {"ok":true,"source":"acme","data":{"sku":"mug","name":"Acme mug","cents":950,"photos":0},"meta":{"rollback":"acme products reprice mug --cents 900"}}
    "#);
}

#[test]
fn delete() {
    assert_snapshot!(session(&acme(), &["products delete mug --yes"; 2]), @r#"
    $ acme products delete mug --yes
    {"ok":true,"source":"acme","data":null}
    $ acme products delete mug --yes
    ! {"ok":false,"error":{"type":"api","subtype":"not_found","message":"Product not found","code":404,"details":{"error":{"message":"Product not found"}}}}
    exit 1
    "#);
}

#[test]
fn add_photo() {
    let acme = acme();
    fs::write(acme.path("mug.png"), [0xff; 1000]).unwrap();
    assert_snapshot!(acme.run("products add-photo mug --photo mug.png"), @r#"
    $ acme products add-photo mug --photo mug.png
    {"ok":true,"source":"acme","data":{"file_name":"mug.png","bytes":1000}}
    "#);
}

#[test]
fn import_takes_a_file_as_a_spreadsheet_saves_it() {
    let acme = acme();
    fs::write(acme.path("new.csv"), "\u{feff}jug,\"Jug, 1 l\",700\r\n,,\r\nfan,Fan,300\r\n")
        .unwrap();
    assert_snapshot!(acme.run("products import --file new.csv"), @r#"
    $ acme products import --file new.csv
    {"ok":true,"source":"acme","data":[{"sku":"jug","name":"Jug, 1 l","cents":700,"photos":0},{"sku":"fan","name":"Fan","cents":300,"photos":0}],"meta":{"count":2}}
    "#);
}
