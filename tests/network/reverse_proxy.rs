//! The manual's recipe for nginx, with a certificate of the test's own.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::socket::Socket;
use crate::support::live::{Live, until};
use crate::support::{REPOSITORY, Sandbox, assert_has};
use crate::{Host, parts, play_in_turn};

const CERTIFICATE: &str = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem \
    -out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";

#[test]
#[ignore = "needs nginx and openssl"]
fn the_recipe_for_nginx_serves_a_game_over_https_under_a_path() {
    let sandbox = Sandbox::new();
    let free = || TcpListener::bind("127.0.0.1:0").unwrap();
    let [secure, plain, inner] = [free(), free(), free()].map(|it| it.local_addr().unwrap());
    let manual = std::fs::read_to_string(format!("{REPOSITORY}/docs/network.md")).unwrap();
    let recipe = manual.split("```nginx").nth(1).unwrap().split("```").next().unwrap();
    let recipe = recipe.replace("127.0.0.1:4380", &inner.to_string());
    let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|it| format!("{it}_temp_path tmp;"))
        .concat();
    let server = format!(
        "listen {secure} ssl; listen {plain}; ssl_certificate cert.pem; ssl_certificate_key key.pem; {recipe}"
    );
    let process = "daemon off; master_process off; pid nginx.pid; events {}";
    sandbox.write(
        "nginx.conf",
        format!("{process} http {{ access_log access.log; {temporary} server {{ {server} }} }}"),
    );
    sandbox.shell(CERTIFICATE).succeeds();
    let mut nginx = Command::new("nginx");
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(sandbox.path());
    nginx.env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()));
    let _nginx = Live::of(nginx);
    until(|| TcpStream::connect(secure).is_ok());

    let arguments = format!("host 3x3 --json --listen {inner} --url https://{secure}/noughts");
    let mut host = Host::of(Live::start(&sandbox, &arguments));
    let join = format!("join {} --json", host.seat(2));
    assert_has(&Live::start(&sandbox, &join).expect("error:"), &["certificate"]);
    let mut guest = sandbox.command(&join);
    guest.env("SSL_CERT_FILE", "cert.pem");
    let mut guest = Live::of(guest);
    guest.event("turn");
    play_in_turn(&mut [&mut host.program, &mut guest], "1,1 0,0");

    let watch = host.watch().replace(&format!("https://{secure}"), &format!("http://{plain}"));
    let as_a_page = Socket::with_headers(&watch, &[("origin", &format!("http://{plain}"))]);
    as_a_page.unwrap().event("turn");
    assert!(!sandbox.read("access.log").contains(parts(&watch).1));
}
