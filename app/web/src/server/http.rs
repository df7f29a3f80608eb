//! Accepts connections, and answers their one request: with a file of the page, or a WebSocket.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use noughts_core::text::printable;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::{Shared, socket};
use crate::links::Role;

/// Connections that are not yet WebSockets. Past this the oldest is dropped, so that strangers who
/// hold many open cannot keep a player out.
const MAX_WAITING: usize = 300;
const REQUEST_TIME: Duration = Duration::from_secs(10);
const MAX_REQUEST_BYTES: usize = 16 << 10;
const MAX_NAME_CHARS: usize = 32;

const PAGE: &str = include_str!("../../page/index.html");
macro_rules! files {
    ($($name:literal,)*) => { [$(($name, include_str!(concat!("../../page/", $name)))),*] };
}
const FILES: &[(&str, &str)] = &files![
    "board.css",
    "board.js",
    "buttons.js",
    "cells.js",
    "connection.js",
    "dom.js",
    "game.js",
    "icon.svg",
    "lines.js",
    "main.js",
    "marks.js",
    "page.css",
    "panel.js",
    "picker.js",
    "review.js",
    "stage.js",
    "wording.js",
];
const HEADERS: [(header::HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) async fn serve(listener: std::net::TcpListener, shared: Arc<Shared>) {
    let Ok(listener) = TcpListener::from_std(listener) else { return };
    shared.ready.notified().await;
    let mut waiting = VecDeque::<JoinHandle<()>>::new();
    loop {
        let accepted = listener.accept().await;
        waiting.retain(|task| !task.is_finished());
        // An error is most likely a lack of files.
        if waiting.len() == MAX_WAITING || accepted.is_err() {
            waiting.pop_front().inspect(|oldest| oldest.abort());
        }
        match accepted {
            Ok((stream, _)) => waiting.push_back(tokio::spawn(answer(stream, Arc::clone(&shared)))),
            Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
        }
        tokio::task::yield_now().await;
    }
}

async fn answer(stream: TcpStream, shared: Arc<Shared>) {
    let _ = stream.set_nodelay(true);
    let service =
        service_fn(|request| std::future::ready(Ok::<_, Infallible>(respond(request, &shared))));
    let connection = http1::Builder::new()
        .max_buf_size(MAX_REQUEST_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let _ = tokio::time::timeout(REQUEST_TIME, connection.with_upgrades()).await;
}

/// Only the last part of the path counts, so that a proxy may put anything before it.
fn respond(request: Request<Incoming>, shared: &Arc<Shared>) -> Response<String> {
    let name = request.uri().path().trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return refusal(StatusCode::METHOD_NOT_ALLOWED, "Only GET is allowed.");
    } else if let Some((_, contents)) = FILES.iter().find(|(known, _)| *known == name) {
        let kind = match name.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        return file(kind, (*contents).to_owned());
    }
    let Some(role) = shared.tokens.role_of(name) else {
        return refusal(StatusCode::NOT_FOUND, "No game has this link. Ask the host for it again.");
    };
    if request.headers().contains_key(header::UPGRADE) {
        return upgrade(request, role, shared);
    }
    let kind = if let Role::Seat(_) = role { "seat" } else { "other" };
    file("text/html; charset=utf-8", PAGE.replacen("{role}", kind, 1))
}

fn upgrade(request: Request<Incoming>, role: Role, shared: &Arc<Shared>) -> Response<String> {
    if !is_from_own_page(&request) {
        return refusal(StatusCode::FORBIDDEN, "Another site's page may not join a game.");
    }
    let Ok(response) = create_response_with_body(&request, String::new) else {
        return refusal(StatusCode::BAD_REQUEST, "That is not a WebSocket request.");
    };
    let Some(place) = socket::Place::take(shared, role) else {
        return refusal(
            StatusCode::SERVICE_UNAVAILABLE,
            "This link has as many connections as it can take.",
        );
    };
    let name = name_in(request.uri().query().unwrap_or_default());
    tokio::spawn(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            socket::run(TokioIo::new(stream), place, name).await;
        }
    });
    response
}

/// A browser names the site of the page that connects. No page can set the other two headers.
fn is_from_own_page(request: &Request<Incoming>) -> bool {
    let value =
        |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = value("origin") else { return true };
    let site = origin.split_once("://").map(|(_, site)| site);
    let is_site = |host: &str| site.is_some_and(|site| site.eq_ignore_ascii_case(host));
    ["host", "x-forwarded-host"].into_iter().filter_map(value).any(is_site)
}

fn name_in(query: &str) -> String {
    let given = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "name");
    let given = given.map(|(_, name)| name.split_whitespace().collect::<Vec<_>>().join(" "));
    let name: String = printable(&given.unwrap_or_default()).chars().take(MAX_NAME_CHARS).collect();
    if name.is_empty() { "guest".to_owned() } else { name }
}

fn file(kind: &'static str, contents: String) -> Response<String> {
    let mut response = Response::new(contents);
    let all =
        HEADERS.into_iter().chain([(header::CONTENT_TYPE, kind), (header::CONNECTION, "close")]);
    response.headers_mut().extend(all.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn refusal(status: StatusCode, why: &'static str) -> Response<String> {
    let head = r#"<!doctype html><meta name="viewport" content="width=device-width"><title>noughts</title>"#;
    let mut response = file("text/html; charset=utf-8", format!("{head}\n<h2>{why}</h2>\n"));
    *response.status_mut() = status;
    response
}
