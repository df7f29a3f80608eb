//! The checker alone. It reads a proof, not gzipped, from standard input.

use std::process::ExitCode;

fn main() -> ExitCode {
    let result = noughts_checker::check(std::io::stdin().lock(), 2 << 30, &mut || ());
    match &result {
        Ok(proved) => println!("The proof holds. {}", proved.claim),
        Err(failure) => println!("The proof does not hold: {failure}"),
    }
    ExitCode::from(u8::from(result.is_err()))
}
