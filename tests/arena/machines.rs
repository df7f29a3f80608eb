//! The manual's recipe for several machines, through an sshd of the test's own on the loopback address.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;

use std::process::{Child, Command};
use std::time::Duration;

use crate::support::{BINARY, REPOSITORY, Sandbox};
use crate::{FIRST, timeless};

const NODES: [&str; 2] = ["node1", "node2"];

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn write_script(sandbox: &Sandbox, name: &str, text: String) {
    let path = sandbox.write(name, format!("#!/bin/sh\n{text}\n"));
    std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
}

/// Each node has a key, which logs in to a home folder of its own. `bin/ssh` knows no other host.
fn start_nodes(sandbox: &Sandbox) -> Server {
    let root = sandbox.path().display();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let new_key = |name: &str| {
        sandbox.shell(&format!("ssh-keygen -q -t ed25519 -N '' -f {name}.key")).succeeds();
        sandbox.read(&format!("{name}.key.pub"))
    };
    sandbox.write("known_hosts", format!("[127.0.0.1]:{port} {}", new_key("host")));
    let (mut authorized, mut client) = (String::new(), String::new());
    for node in NODES {
        let home = format!("{root}/{node}");
        let login = format!(
            "cd {home} && export HOME={home} NOUGHTS_HOME={home} PATH={home}:$PATH\n\
             exec sh -c \"$SSH_ORIGINAL_COMMAND\""
        );
        write_script(sandbox, &format!("{node}/login"), login);
        let noughts = format!("touch {home}/played; exec '{BINARY}' \"$@\"");
        write_script(sandbox, &format!("{node}/noughts"), noughts);
        authorized += &format!("restrict,command=\"{home}/login\" {}", new_key(node));
        client += &format!("Host {node}\nIdentityFile {root}/{node}.key\n");
    }
    sandbox.write("authorized_keys", authorized);
    client += &format!(
        "Host *\nHostName 127.0.0.1\nPort {port}\nIdentitiesOnly yes\nIdentityAgent none\n\
         BatchMode yes\nUserKnownHostsFile {root}/known_hosts\n"
    );
    sandbox.write("ssh_config", client);
    write_script(sandbox, "bin/ssh", format!("exec /usr/bin/ssh -F {root}/ssh_config \"$@\""));
    let config = format!(
        "ListenAddress 127.0.0.1:{port}\nHostKey {root}/host.key\nPidFile none\nStrictModes no\n\
         AuthorizedKeysFile {root}/authorized_keys\nAuthenticationMethods publickey\nUsePAM no\n\
         LogLevel ERROR\n"
    );
    let config = sandbox.write("sshd_config", config);
    let mut server =
        Server(Command::new("/usr/sbin/sshd").arg("-Def").arg(config).spawn().unwrap());
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert!(server.0.try_wait().unwrap().is_none(), "sshd did not start");
        std::thread::sleep(Duration::from_millis(20));
    }
    server
}

#[test]
#[ignore = "needs GNU parallel, rsync and OpenSSH; run `cargo test recipe -- --ignored`"]
fn recipe_for_several_machines_makes_the_whole() {
    let manual = std::fs::read_to_string(format!("{REPOSITORY}/docs/testing-bots.md")).unwrap();
    let recipe = manual.split("```").find(|block| block.contains("parallel --sshlogin")).unwrap();
    let sandbox = Sandbox::new();
    let _server = start_nodes(&sandbox);
    sandbox.write("here/class/ada.lua", FIRST);
    sandbox
        .shell(&format!("PATH=$PWD/bin:$PATH; cd here{}", recipe.strip_prefix("sh").unwrap()))
        .succeeds();

    let whole = sandbox.shell("cd here; noughts arena 3x3 class/ada.lua random --seed 7 --json");
    let merged = sandbox.shell("noughts report here/share-*.jsonl --json");
    let [whole, merged] =
        [whole, merged].map(|run| timeless(run.succeeds().json_lines().remove(0)));
    assert_eq!((&merged, &merged["games"]), (&whole, &100.into()));
    for node in NODES {
        assert!(sandbox.path().join(node).join("played").exists(), "{node} played no share");
    }
}
