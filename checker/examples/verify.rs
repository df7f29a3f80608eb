//! The checker alone. It reads a proof, not gzipped, from standard input.

use noughts_checker::{Failure, check};

fn main() -> Result<(), Failure> {
    let proved = check(std::io::stdin().lock(), 2 << 30, &mut || ())?;
    println!("The proof holds. {}", proved.claim);
    Ok(())
}
