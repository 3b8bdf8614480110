//! What a POST or a GET does, where its method misleads.

use agent_cli_codegen::import::{Import, Importer, Settings};
use agent_cli_codegen::manifest::Effect::{self, Destructive, Read, Write};

use crate::support::{harness, import, import_with, openapi, read, tool, warnings, write};

fn as_new(document: &str) -> Import {
    let mut settings = Settings::default();
    settings.accepts_proposed_reads = true;
    Importer::new("shop", &settings).import(document).unwrap()
}

/// The effect that a new project gives `METHOD /path`, whose operation has these fields.
fn effect(endpoint: &str, fields: &str) -> Effect {
    let (method, path) = endpoint.split_once(' ').unwrap();
    let import = as_new(&openapi(&format!("  '{path}': {{{method}: {{{fields}}}}}")));
    import.manifest.commands[0].effect
}

#[track_caller]
fn all_are(expected: Effect, operations: &[(&str, &str)]) {
    let others: Vec<_> = operations.iter().filter(|it| effect(it.0, it.1) != expected).collect();
    assert!(others.is_empty(), "not {expected:?}: {others:#?}");
}

#[test]
fn what_deletes_purges_or_revokes_is_destructive() {
    all_are(
        Destructive,
        &[
            ("post /runs/bulk_delete", ""),
            ("post /v1/keys/{key}:revoke", ""),
            ("post /chat.delete", ""),
            ("post /kv/deleterange", "operationId: KV_DeleteRange"),
            ("post /pods/{pod}/eviction", "operationId: createPodEviction"),
            ("post /lists/delete", "operationId: listDelete"),
            ("put /cache", "summary: Clears the cache"),
            ("post /payments/{id}", "description: This endpoint permanently deletes a payment."),
            ("post /cards/{id}/shred", "description: Shreds a card. This cannot be undone."),
            ("post /registry/garbage-collection", "summary: Start garbage collection"),
            (
                "patch /statuses",
                "description: Update statuses. This operation allows to delete many.",
            ),
            ("post /jobs/take", "operationId: findAndRemoveJob"),
            ("get /auth.revoke", "description: Revokes a token."),
        ],
    );
}

#[test]
fn what_only_searches_is_a_read() {
    all_are(
        Read,
        &[
            ("post /runs/search", ""),
            ("post /runs/count", "operationId: count_flow_runs"),
            ("post /role/list", "summary: RoleList gets lists of all roles."),
            ("post /transfer/get", "operationId: transferGet, summary: Retrieve a transfer"),
            ("post /v1/books:batchGet", ""),
            (
                "post /transfer/list",
                "description: Use the `/transfer/list` endpoint to list transfers.",
            ),
            ("post /cluster/status", "summary: Returns the status of the cluster"),
            ("post /templates/validate", ""),
            ("post /kv/range", "operationId: KV_Range, summary: Range gets the keys in the range."),
            ("get /guilds/{id}/prune", "operationId: preview_prune_guild"),
            ("get /jobs/{id}/run", "summary: Get the latest run"),
            ("get /settings/proxy", "summary: Get the proxy settings"),
            ("get /updates", "summary: Updates for this device"),
        ],
    );
}

#[test]
fn in_doubt_it_is_a_write() {
    let takes = |name: &str, of: &str| {
        format!(
            "requestBody: {{content: {{application/json: {{schema: {{properties: {{{name}: {{type: {of}}}}}}}}}}}}}"
        )
    };
    all_are(
        Write,
        &[
            ("post /list", ""),
            ("post /filter", "summary: Create a filter"),
            ("post /saved/search", "summary: Bookmark a search"),
            ("post /saved/search", "responses: {201: {}}"),
            ("post /users/find", "operationId: findOrCreateUser"),
            ("post /text/search", "summary: Search and replace"),
            ("post /messages/{id}/read", "operationId: readMessage"),
            ("post /messages/get", "description: Returns the messages and marks them as seen."),
            ("post /messages/get", &takes("mark_seen", "boolean")),
            ("post /oauth/token", "operationId: getToken, summary: Get an access token"),
            ("post /jobs/next", "operationId: getNextJob"),
            ("post /reports", "summary: Get a report"),
            ("post /query", &format!("summary: Query the database, {}", takes("q", "string"))),
            ("post /graphql", "operationId: queryGraphql"),
            ("post /invoices/{id}/validate", "summary: Validate an invoice"),
            ("post /accounts/{id}/cancel_deletion", ""),
            ("put /search", ""),
            ("post /orders/{id}/return", "operationId: returnOrder, summary: Return an order"),
            ("post /files/{id}/watch", "operationId: files.watch, summary: Watches a file"),
            ("post /comments/{id}/show", "summary: Show a comment"),
            ("post /notifications/read", "summary: Read all notifications"),
            ("post /posts/{id}/view", "summary: View a post"),
            ("post /repos/{id}/fetch", "summary: Fetch from the remote"),
            ("post /items/{id}/list", "summary: List an item for sale"),
            ("post /filter", "description: Returns the new filter."),
            ("post /search/suspend", "operationId: searchSuspend"),
            ("post /saved/search", "summary: Bookmark search"),
            ("post /images/{id}/deprecate", "operationId: compute.images.deprecate"),
            ("post /goodwill", "operationId: goodwill, summary: Customer gets a voucher"),
            (
                "post /sections/{id}/addTask",
                "description: Adds a task. This will remove it elsewhere.",
            ),
            ("post /feed/get", "description: Use this endpoint to reset the feed."),
            ("post /feed/get", "description: Gets the feed. It will also update your position."),
            (
                "post /remove-token",
                "operationId: createRemoveToken, summary: Create a remove token",
            ),
            ("post /v1/grant", "summary: Obtain returns a new lease."),
            ("get /pods/{pod}/exec", "description: connect GET requests to exec of Pod"),
            ("get /nodes/{node}/proxy/{path}", ""),
            ("get /jobs/{id}/run", "summary: Run the job"),
        ],
    );
}

#[test]
fn a_frameworks_name_for_post_does_not_hide_a_paged_search() {
    let paged = |id: &str, status: u16| {
        let page = "{properties: {next: {type: string, format: uri}, results: {type: array, items: {type: object}}}}";
        format!(
            "operationId: {id}, parameters: [{{name: page, in: query, schema: {{type: integer}}}}], \
             responses: {{{status}: {{content: {{application/json: {{schema: {page}}}}}}}}}"
        )
    };
    all_are(
        Read,
        &[
            ("post /api/products/search/", &paged("products_search_create", 200)),
            ("post /api/products/filter/", &paged("products_filter_create", 200)),
        ],
    );
    all_are(
        Write,
        &[
            ("post /api/search/", "operationId: search_create"),
            ("post /api/search/", &paged("search_create", 201)),
            ("post /api/search/", &paged("create_search", 200)),
            ("post /api/saved-search/", &paged("saved_search_create", 200)),
            ("post /api/search/sources/", &paged("search_sources_create", 200)),
            ("post /api/products/list/", &paged("products_list_create", 200)),
        ],
    );
}

const RUNS: &str = "  /runs/search: {post: {}}\n  /runs/purge: {post: {}}\n";

#[test]
fn a_guess_is_reported_until_the_settings_settle_it() {
    let document = openapi(RUNS);
    let guessed = import(&document);
    let effects: Vec<_> = guessed.manifest.commands.iter().map(|it| it.effect).collect();
    assert_eq!(effects, [Destructive, Write]);
    let refusal = harness(&guessed).run("runs purge");
    assert!(refusal.stderr.contains("--yes"), "{}", refusal.stderr);

    let lines: Vec<_> = guessed.warnings.iter().map(|it| it.settings.as_str()).collect();
    let settled = import_with(&document, &lines.join("\n"));
    let effects: Vec<_> = settled.manifest.commands.iter().map(|it| it.effect).collect();
    assert_eq!(effects, [Destructive, Read], "pasting removes no guard");
    assert_eq!(warnings(&settled), [""; 0]);
}

#[test]
fn a_proposed_pattern_selects_no_other_operation() {
    let document = openapi(
        "  /a/*/search: {post: {operationId: searchAll}}\n  /a/b/search: {post: {summary: Save it}}",
    );
    assert_eq!(as_new(&document).accepted_reads, [r"POST /a/\*/search"]);
}

#[test]
fn new_lists_the_reads_and_a_later_import_only_proposes_more() {
    let tool = tool();
    write(&tool, "api.yaml", &openapi(RUNS));
    tool.run("new shop --from api.yaml --dir .shop").data();
    assert!(read(&tool, ".shop/agent-cli.toml").contains("read = [\n  \"POST /runs/search\",\n]"));
    let catalog = read(&tool, ".shop/src/api.catalog");
    let is_read = |catalog: &str, path: &str| {
        catalog.lines().any(|line| line.contains(path) && line.contains(r#""effect":"read""#))
    };
    assert!(is_read(&catalog, "/runs/search"));

    let document = openapi(&format!("{RUNS}  /logs/search: {{post: {{}}}}"));
    let later = import_with(&document, &read(&tool, ".shop/agent-cli.toml"));
    let reads = later.manifest.commands.iter().filter(|command| command.effect == Read);
    assert_eq!(reads.map(|command| &command.name).collect::<Vec<_>>(), ["runs search"]);
    assert!(later.warnings.iter().any(|it| it.operations == ["POST /logs/search"]));
}

#[test]
fn a_get_whose_id_and_path_agree_on_a_verb_is_a_write() {
    all_are(Write, &[("get /jobs/run", "operationId: runJob")]);
    all_are(
        Read,
        &[("get /run", "operationId: run_list"), ("get /export", "operationId: exportAll")],
    );
}

#[test]
fn a_watch_is_a_read_only_if_it_streams() {
    all_are(Read, &[("post /watch", "responses: {200: {content: {text/event-stream: {}}}}")]);
    all_are(Write, &[("post /files/watch", "responses: {200: {content: {application/json: {}}}}")]);
}
