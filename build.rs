//! `config/` and `scripts/` are built into the binary, so a change to either must rebuild it.

fn main() {
    println!("cargo::rerun-if-changed=config");
    println!("cargo::rerun-if-changed=scripts");
}
