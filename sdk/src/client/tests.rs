//! Retries, pages and tasks against a scripted server, on a clock that never waits.

use std::io;
use std::sync::Mutex;
use std::time::Instant;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::paging::{Goal, Pager};
use super::*;
use crate::base::{Reporter, lock};
use crate::host::{Clock, Streams};
use crate::manifest::{Method, Paging, Route, Task};

/// Stands in for the network, the clock and the layers above.
struct Script {
    responses: Mutex<std::vec::IntoIter<Response>>,
    queries: Mutex<Vec<String>>,
    started: Instant,
    pauses: Mutex<Vec<Duration>>,
}

impl Transport for Script {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response>> {
        lock(&self.queries).push(request.uri().query().unwrap_or_default().to_owned());
        let response = lock(&self.responses).next().expect("a scripted response");
        async { Ok(response) }.boxed()
    }
}

impl Clock for Script {
    fn now(&self) -> Instant {
        self.started + lock(&self.pauses).iter().sum::<Duration>()
    }

    fn sleep(&self, pause: Duration) -> BoxFuture<'static, ()> {
        lock(&self.pauses).push(pause);
        async {}.boxed()
    }
}

impl Hooks for Script {
    fn base_url(&self) -> Result<Url> {
        Ok("https://api.test".parse().unwrap())
    }

    fn intercept<'a>(
        &'a self,
        request: Request,
        to: Destination<'a>,
    ) -> BoxFuture<'a, Result<Response>> {
        to.deliver(request).boxed()
    }
}

impl Reporter for Script {
    fn notice(&self, _: Value) {}
}

fn scripted(responses: impl IntoIterator<Item = Response>) -> (Client, Arc<Script>) {
    let script = Arc::new(Script {
        responses: Mutex::new(Vec::from_iter(responses).into_iter()),
        queries: Mutex::default(),
        started: Instant::now(),
        pauses: Mutex::default(),
    });
    let host = Host::isolated(Streams::new(io::empty(), io::sink(), io::sink()));
    let manifest = Arc::new(Manifest::new("shop", "1.0.0"));
    let client = Client {
        api: Arc::new(Api { manifest, limits: Limits::default(), classify: None }),
        host: Arc::new(Host { clock: script.clone(), ..host }),
        transport: script.clone(),
        hooks: script.clone(),
        secrets: Arc::default(),
        notices: Notices::new(script.clone(), Arc::default()),
        ledger: Arc::default(),
        throttle: Arc::default(),
        rules: Rules {
            caller: Caller::Program,
            allowed_effect: Effect::Write,
            idempotency_key: None,
            timeout: Duration::from_secs(30),
            traces: false,
        },
    };
    (client, script)
}

fn response(status: u16, body: Value) -> Response {
    http::Response::builder().status(status).body(body.to_string().into()).unwrap()
}

fn busy_for(seconds: u64) -> Response {
    let mut response = response(429, json!({}));
    response.headers_mut().insert("retry-after", seconds.into());
    response
}

fn plan(method: Method) -> Plan {
    Plan::new(Route::new(method, "/things"), method.effect())
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(work)
}

#[test]
fn a_read_backs_off_twice_as_long_each_time() {
    let (client, script) = scripted([503, 502, 200].map(|status| response(status, json!(1))));
    assert_eq!(block_on(client.fetch(&plan(Method::Get))).unwrap().body.as_str(), "1");
    let pauses: Vec<_> = lock(&script.pauses).iter().map(Duration::as_millis).collect();
    assert!(matches!(pauses[..], [125..=250, 250..=500]), "{pauses:?}");
}

#[test]
fn a_rate_limit_that_states_no_wait_gets_a_whole_second_before_the_last_attempt() {
    let (client, script) = scripted([429, 429, 200].map(|status| response(status, json!(1))));
    assert_eq!(block_on(client.fetch(&plan(Method::Get))).unwrap().body.as_str(), "1");
    let pauses: Vec<_> = lock(&script.pauses).iter().map(Duration::as_millis).collect();
    assert!(matches!(pauses[..], [125..=250, 1000]), "{pauses:?}");
}

#[test]
fn the_servers_wait_is_obeyed_until_the_budget_is_spent() {
    let (client, script) = scripted([busy_for(20), busy_for(11)]);
    let error = block_on(client.fetch(&plan(Method::Get))).err().unwrap();
    assert_eq!(error.get_retry_after(), Some(11));
    assert_eq!(*lock(&script.pauses), [Duration::from_secs(20)]);
}

#[test]
fn a_write_that_may_have_happened_is_sent_once_and_stays_in_the_ledger() {
    let (client, script) = scripted([busy_for(1), response(503, json!("Down"))]);
    let error = block_on(client.fetch(&plan(Method::Post))).err().unwrap();
    assert_eq!(lock(&script.queries).len(), 2);
    let error = client.ledger.explain(error);
    assert_eq!(error.to_string(), "Down. The write may have happened; check before you repeat it");
    assert!(!error.is_retryable());
}

#[test]
fn a_page_is_retried_by_itself_and_a_token_resumes_inside_it() {
    let second = || response(200, json!({"items": [3, 4]}));
    let first = response(200, json!({"items": [1, 2], "next": "b"}));
    let (client, script) = scripted([first, busy_for(9), second(), second()]);
    let read = |goal, token: Option<&str>| {
        let mut plan = plan(Method::Get);
        plan.route.data = "/items".to_owned();
        let pager = Pager::new(client.clone(), plan, Paging::cursor("at", "/next"));
        let mut pager = pager.limited(goal, token).unwrap();
        let mut items = String::new();
        while let Some(page) = block_on(pager.next_page()).unwrap() {
            items += page.items.as_str();
        }
        (items, pager.pagination().unwrap().next_token)
    };

    let (items, token) = read(Goal::Items(3), None);
    assert_eq!(items, "[1,2][3]");
    assert_eq!(read(Goal::Everything, token.as_deref()), ("[4]".to_owned(), None));
    assert_eq!(*lock(&script.queries), ["", "at=b", "at=b", "at=b"]);
}

#[test]
fn a_task_is_polled_ever_more_slowly_until_the_limit() {
    let (client, script) = scripted((0..200).map(|_| response(200, json!({"state": "running"}))));
    let task = Task::new("/id", "/jobs/{task}", "/state");
    let error = block_on(client.wait_for_task(&task, "7", &plan(Method::Get))).err().unwrap();
    assert_eq!(error.to_string(), "Task 7 is still running after the limit of 900 s");
    let pauses = lock(&script.pauses);
    assert_eq!(pauses[0], Duration::from_millis(100));
    assert_eq!(pauses.iter().max(), Some(&Duration::from_secs(5)));
    assert_eq!(pauses.iter().sum::<Duration>(), Duration::from_secs(900));
}
