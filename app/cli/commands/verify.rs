use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use flate2::bufread::MultiGzDecoder;
use indicatif::HumanCount;
use noughts::{Engine, Error, Result};
use noughts_checker::Failure;
use noughts_core::text::counted;
use noughts_host::{has_extension, unreadable};
use serde_json::json;

use crate::flags::bytes;
use crate::output;

const POSITIONS_PER_UPDATE: u64 = 4096;

/// Check a proof from `solve --proof`
#[derive(clap::Args)]
#[command(
    after_help = "The exit status is 0 if the proof holds, 1 if it does not, and 2 if it could not be checked.\n\nExamples:\n  noughts solve qubic --proof qubic.proof.gz\n  noughts verify qubic.proof.gz"
)]
pub struct Args {
    /// The proof; it is gzipped if its name ends in .gz, and `-` is standard input
    file: PathBuf,

    /// The most memory for proved positions, such as 256M or 4G; a bare number is in MiB
    #[arg(long, value_name = "SIZE", value_parser = bytes, default_value = "2G")]
    memory: usize,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, _: &Engine) -> Result<ExitCode> {
    let started = Instant::now();
    let open = || {
        let mut file = BufReader::new(File::open(if args.file == Path::new("-") {
            Path::new("/dev/stdin")
        } else {
            &args.file
        })?);
        // A folder can be opened, and fails only when it is read.
        file.fill_buf()?;
        Ok(file)
    };
    let file = open().map_err(|error| unreadable(&args.file, &error))?;
    let input: Box<dyn BufRead> = match has_extension(&args.file, "gz") {
        true => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        false => Box::new(file),
    };
    let (line, mut positions) = (output::progress_line("Checking"), 0u64);
    let result = noughts_checker::check(input, args.memory, &mut || {
        positions += 1;
        if positions.is_multiple_of(POSITIONS_PER_UPDATE) {
            line.set_message(counted(HumanCount(positions), "position"));
        }
    });
    line.finish_and_clear();
    let result = match result {
        Ok(proved) => Ok(proved),
        Err(Failure::DoesNotHold(reason)) => Err(reason),
        Err(Failure::OutOfMemory) => {
            let why = "it could not be checked within the memory; give a larger --memory";
            return Err(Error::bad_input(why).at(args.file.display()));
        }
    };
    let seconds = started.elapsed().as_secs_f64();
    match (&result, args.json) {
        (Ok(proved), true) => output::print_json(&json!({
            "valid": true,
            "value": proved.value,
            "positions": positions,
            "seconds": seconds,
            "claim": proved.claim,
        })),
        (Err(reason), true) => output::print_json(
            &json!({"valid": false, "reason": reason, "positions": positions, "seconds": seconds}),
        ),
        (Ok(proved), false) => output::print(&format!(
            "The proof holds. {}\n{} checked in {seconds:.3} s.",
            proved.claim,
            counted(HumanCount(positions), "position")
        )),
        (Err(reason), false) => output::print(&format!("The proof does not hold: {reason}")),
    }?;
    Ok(ExitCode::from(u8::from(result.is_err())))
}
