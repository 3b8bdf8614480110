//! A bare JSON-RPC client, which sends exactly the bytes that a test asks for.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout};

use agent_cli_sdk::serde_json::{Value, json};
use agent_cli_testkit::Sandbox;

pub const TOKEN: &str = "endpoint-secret";

pub struct Client {
    server: Child,
    stdout: BufReader<ChildStdout>,
    /// Where it listens, unless it is on stdio.
    pub address: Option<String>,
    last_id: u64,
}

impl Client {
    /// A server on stdio that has been spoken to by nobody yet.
    pub fn stdio(sandbox: &Sandbox, flags: &str) -> Self {
        let mut server = sandbox.command(&format!("mcp serve {flags}")).spawn().unwrap();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        Self { server, stdout, address: None, last_id: 0 }
    }

    pub fn http(sandbox: &Sandbox, flags: &str) -> Self {
        let mut client = Self::stdio(sandbox, &format!("--http 0 {flags}"));
        let notice = read_json(&mut BufReader::new(client.server.stderr.as_mut().unwrap()));
        let url: url::Url = notice["notice"]["url"].as_str().unwrap().parse().unwrap();
        client.address = Some(url.authority().to_owned());
        client
    }

    /// On stdio, after the handshake of revision 2025-11-25.
    pub fn connect(sandbox: &Sandbox, flags: &str) -> Self {
        let mut client = Self::stdio(sandbox, flags);
        client.initialize("2025-11-25");
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn initialize(&mut self, revision: &str) -> Value {
        let info = json!({"name": "test", "version": "1"});
        let params = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": info});
        self.request("initialize", params)["result"].take()
    }

    /// The whole reply.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.start(method, params).unwrap_or_else(|| self.receive())
    }

    /// Sends a request. Only over HTTP does the reply come at once.
    pub fn start(&mut self, method: &str, params: Value) -> Option<Value> {
        self.last_id += 1;
        let reply = self.send(json!({"id": self.last_id, "method": method}), params)?;
        Some(reply.parse().unwrap_or_else(|_| panic!("not JSON: {reply}")))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method}), params);
    }

    pub fn receive(&mut self) -> Value {
        read_json(&mut self.stdout)
    }

    fn send(&mut self, mut message: Value, params: Value) -> Option<String> {
        message["jsonrpc"] = "2.0".into();
        if !params.is_null() {
            message["params"] = params;
        }
        self.send_text(&message, message.get("id").is_some())
    }

    /// The result of a call whose arguments are exactly this text.
    pub fn call_verbatim(&mut self, tool: &str, arguments: &str) -> Value {
        let params = format!(r#"{{"name":"{tool}","arguments":{arguments}}}"#);
        let message =
            format!(r#"{{"jsonrpc":"2.0","id":0,"method":"tools/call","params":{params}}}"#);
        let reply = self.send_text(&message, true);
        reply.map_or_else(|| self.receive(), |text| text.parse().unwrap())["result"].take()
    }

    pub fn send_text(&mut self, message: &impl Display, is_request: bool) -> Option<String> {
        let Some(address) = &self.address else {
            writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
            return None;
        };
        let (status, body) = self.post(&[&format!("Host: {address}"), &bearer(TOKEN)], message);
        assert!(status == 200 || !is_request, "{status}: {body}");
        Some(body)
    }

    /// A POST with only these headers, besides those that describe its body.
    pub fn post(&self, headers: &[&str], message: &impl Display) -> (u16, String) {
        let (head, body) = self.exchange("POST", headers, message);
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body)
    }

    /// The head and the body of the response.
    pub fn exchange(
        &self,
        method: &str,
        headers: &[&str],
        message: &impl Display,
    ) -> (String, String) {
        let mut socket = TcpStream::connect(self.address.as_ref().unwrap()).unwrap();
        let (headers, body) = (headers.join("\r\n"), message.to_string());
        let framing = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let head = format!("{method} /mcp HTTP/1.1\r\n{headers}\r\n{framing}\r\nConnection: close");
        socket.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.to_owned(), body.to_owned())
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", Value::Null)["result"]["tools"].as_array().unwrap().clone()
    }

    pub fn tool_names(&mut self) -> String {
        let tools = self.tools();
        tools.iter().map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    /// The envelope in a call's text.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        envelope(&self.request("tools/call", json!({"name": tool, "arguments": arguments})))
    }

    /// Closes stdin, and returns the exit code.
    pub fn hang_up(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().unwrap();
        self.server.wait().unwrap();
    }
}

pub fn bearer(token: &str) -> String {
    format!("Authorization: Bearer {token}")
}

/// The envelope in a reply's text, with which the rest of the reply must agree.
pub fn envelope(reply: &Value) -> Value {
    let result = &reply["result"];
    let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text: {reply}"));
    let envelope: Value = text.parse().unwrap();
    assert_eq!(result["isError"], envelope["ok"] == false);
    if text.len() < 500 || result.get("structuredContent").is_some() {
        assert_eq!(result["structuredContent"], envelope);
    }
    envelope
}

fn read_json(reader: &mut impl BufRead) -> Value {
    let mut line = String::new();
    reader.read_line(&mut line).unwrap();
    line.parse().unwrap_or_else(|_| panic!("not JSON: {line:?}"))
}
