//! The names that a first import chooses.

use agent_cli_sdk::serde_json::json;

use super::document;
use crate::support::{harness, import, import_with, names, openapi, preview, warnings};

/// A document for each style, as lines of `METHOD /path ID TAG = name`.
const STYLES: &[&str] = &[
    "GET /api/v1/orders/ v1_orders_list v1 = orders list
     GET /api/v1/orders/{id}/ v1_orders_retrieve v1 = orders get
     PUT /api/v1/orders/{id}/ v1_orders_update v1 = orders replace
     PATCH /api/v1/orders/{id}/ v1_orders_partial_update v1 = orders update
     POST /api/v1/orders/{id}/cancel/ v1_orders_cancel_create v1 = orders cancel
     DELETE /api/v1/products/{id}/ v1_products_destroy v1 = products delete",
    "GET /items/{id} read_item_items__id__get items = items get
     GET /api/v1/events events_api_v1_events_get events = events list",
    "POST /v3/kv/range KV_Range KV = kv range
     POST /v3/cluster/member/add Cluster_MemberAdd Cluster = cluster add-member",
    "GET /api/v1/namespaces/{ns}/pods listCoreV1NamespacedPod core_v1 = pods list
     GET /api/v1/pods listCoreV1PodForAllNamespaces core_v1 = pods list-for-all-namespaces
     GET /apis/storage.k8s.io/v1/csinodes/{name} readStorageV1CSINode storage_v1 = csi-nodes get",
    "GET /users/{id} findUsingGET_1 user-controller = user get
     GET /cats CatsController_findAll cats = cats list
     GET /cats/{id} CatsController_findOne cats = cats get",
    "GET /v1/customers/{customer} GetCustomersCustomer = customers get
     POST /v1/customers/{customer} PostCustomersCustomer = customers update
     POST /v1/issuing/cards PostIssuingCards = issuing cards create",
    "PUT /disks/{name} Disks_CreateOrUpdate Disks = disks create-or-update
     GET /vpcs/{id}/subnets vpc_subnet_list VPCs = vpcs list-subnets",
    "GET /blocks/{id} retrieve-a-block Blocks = blocks get
     GET /drives/sharedWithMe() drives.sharedWithMe.29d5 drives.Functions = drives get-shared-with-me
     GET /crm/v3/objects/contacts get-/crm/v3/objects/contacts_getPage Basic = contacts list
     DELETE /docs/{id} deleteDoc Docs = docs delete
     DELETE /docs deleteDocs Docs = docs delete-many",
    "GET /billing/report get billing = billing get
     POST /billing/periods close billing = billing close",
    "GET /t/users ユーザー一覧 用户管理 = users list
     GET /t/orders список 订单 = orders list
     POST /t/cafés createCafé Cafés = cafes create",
];

fn assert_names(lines: &str) {
    let lines = lines.lines().map(|line| line.trim().split_once(" = ").unwrap());
    let (operations, mut expected): (Vec<_>, Vec<_>) = lines.unzip();
    expected.sort_unstable();
    assert_eq!(names(&import(&document(&operations))), expected);
}

#[test]
fn what_a_framework_added_is_left_out() {
    STYLES.iter().copied().for_each(assert_names);
}

#[test]
fn a_command_does_not_repeat_its_group() {
    assert_names(
        "GET /backups listBackups Backups = backups list
         GET /disks/{id}/backups listDiskBackups Backups = backups list-for-disk
         GET /orders/{id} getOrder Orders = orders get
         GET /orders/{number} getOrderByOrderNumber Orders = orders get-by-number
         POST /points/search/matrix/pairs searchMatrixPairs Search = search matrix-pairs
         POST /rules/v1/create rulesV1Create = rules create",
    );
}

#[test]
fn another_thing_of_a_similar_name_stays() {
    assert_names(
        "GET /accounts/{id}/bank_accounts listBankAccounts Accounts = accounts list-bank-accounts
         DELETE /UserGroups/{id}/Users/{user} deleteUser UserGroups = user-groups delete-user
         DELETE /clusters/{id}/pools/{pool} clusters_delete Clusters = clusters delete-pool",
    );
}

#[test]
fn a_tag_that_is_prose_gives_way_to_the_path() {
    assert_names(
        "GET /agents listAgents Magic Studio = agents list
         PUT /files/{id}/watermark applyWatermark Watermarks (Files) = files apply-watermark
         GET /account/keys listSshKeys SSH Keys = ssh-keys list",
    );
}

#[test]
fn a_prefix_of_all_the_ids_of_a_tag_is_left_out() {
    assert_names(
        "GET /pens acme_list_pens Shop = shop list-pens
         POST /pens/{id}/ink acme_reset_ink Shop = shop reset-ink
         DELETE /pens/{id}/cap acme_purge_cap Shop = shop purge-cap",
    );
}

#[test]
fn the_shorter_name_of_the_path_wins_where_it_has_no_rival() {
    assert_names(
        "GET /feeds/{id}/items listLiveItems Feeds = feeds list-items
         POST /feeds/{id}/finalize finalizeImport Feeds = feeds finalize
         GET /feeds/{id}/tags listOwnTags Feeds = feeds list-own-tags
         GET /feeds/tags listKnownTags Feeds = feeds list-known-tags",
    );
}

#[test]
fn only_what_may_return_a_list_is_listed() {
    for (properties, name) in [
        ("{token: {type: string}}", "keys get"),
        ("{data: {properties: {token: {type: string}}}}", "keys get"),
        ("{keys: {type: array}}", "keys list"),
        ("{data: {properties: {keys: {type: array}}}}", "keys list"),
    ] {
        let content = format!("{{application/json: {{schema: {{properties: {properties}}}}}}}");
        let paths = format!("  /keys: {{get: {{responses: {{200: {{content: {content}}}}}}}}}");
        assert_eq!(names(&import(&openapi(&paths))), [name]);
    }
}

#[test]
fn flags_keep_acronyms_whole_and_other_scripts_apart() {
    let flags = [
        ("peerURLs", "peer-urls"),
        ("IDs", "ids"),
        ("useOAuth2Flow", "use-oauth2-flow"),
        ("IPv6Address", "ipv6-address"),
        ("APIUsers", "api-users"),
        ("größe", "grosse"),
        ("имя", "imia"),
        ("имя", "имя"),
    ];
    for (name, flag) in flags {
        let paths = format!("  /a: {{get: {{parameters: [{{name: {name}, in: query}}]}}}}");
        let request = preview(&harness(&import(&openapi(&paths))), &format!("a get --{flag} x"));
        assert!(request["url"].as_str().unwrap().ends_with("=x"), "{request}");
    }
}

#[test]
fn stated_names_are_followed() {
    let import = import(&openapi(
        "
  /a: {get: {x-fern-sdk-group-name: [billing, invoices], x-fern-sdk-method-name: listOpen}}
  /b: {get: {x-speakeasy-group: billing.payouts, x-speakeasy-name-override: list}}
  /c:
    post:
      x-cli-group: me
      x-cli-name: rename
      parameters: [{name: q, in: query, x-fern-parameter-name: reason}]
      requestBody:
        content: {application/json: {schema: {properties: {nm: {type: string, x-cli-name: name}}}}}
  /tasks: {get: {operationId: fetchEm}}
x-speakeasy-name-override: [{operationId: ^fetch.*, methodNameOverride: browse}]",
    ));
    assert_eq!(
        names(&import),
        ["billing invoices list-open", "billing payouts list", "me rename", "tasks browse"]
    );
    let request = preview(&harness(&import), "me rename --reason a --name b");
    assert_eq!(request["url"], "https://api.test/c?q=a");
    assert_eq!(request["body"], json!({"nm": "b"}));
}

#[test]
fn what_is_hidden_is_reported_with_the_line_that_brings_it_back() {
    let document = openapi(
        "
  /orders: {get: {parameters: [{name: trace, in: query, x-cli-ignore: true}]}}
  /resets: {post: {x-internal: true}}",
    );
    assert_eq!(names(&import_with(&document, "include = ['*']")), ["orders list"]);
    let hidden = import(&document);
    assert_eq!(names(&hidden), ["orders list"]);
    assert_eq!(hidden.manifest.commands[0].params, []);
    let expected = [
        "GET /orders: `trace` is left out, as `x-cli-ignore` asks",
        "POST /resets: left out, as `x-internal` asks",
    ];
    assert_eq!(warnings(&hidden), expected);

    let lines: Vec<_> = hidden.warnings.iter().map(|it| it.settings.as_str()).collect();
    let whole = import_with(&document, &lines.join("\n"));
    assert_eq!(names(&whole), ["orders list", "resets create"]);
    assert_eq!(whole.manifest.commands[0].params.len(), 1);
    assert_eq!(warnings(&whole), [""; 0]);
}
