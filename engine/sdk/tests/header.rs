//! Holds `noughts.h` to the Rust structs. It writes a C file of static assertions, one for each
//! constant, size, offset and field type, and has `cc` compile it.

use std::ffi::{c_char, c_void};
use std::io::Write;
use std::mem::offset_of;
use std::process::{Command, Stdio};

use noughts_sdk::{self as sdk, abi, source};

/// How C spells a type.
trait InC {
    fn spelt() -> String;
}

macro_rules! spell {
    ($($rust:ty => $c:literal),* $(,)?) => {
        $(impl InC for $rust {
            fn spelt() -> String {
                $c.to_owned()
            }
        })*
    };
}

spell!(() => "void", c_void => "void", bool => "bool", c_char => "char", f64 => "double");
spell!(u32 => "uint32_t", u64 => "uint64_t", i64 => "int64_t");

impl<T: InC> InC for *const T {
    fn spelt() -> String {
        format!("{} const *", T::spelt())
    }
}

impl<T: InC> InC for *mut T {
    fn spelt() -> String {
        format!("{} *", T::spelt())
    }
}

impl<T: InC, const N: usize> InC for [T; N] {
    fn spelt() -> String {
        format!("{}[{N}]", T::spelt())
    }
}

macro_rules! spell_functions {
    ($(($($argument:ident),*))*) => {
        $(impl<R: InC, $($argument: InC),*> InC for Option<unsafe extern "C" fn($($argument),*) -> R> {
            fn spelt() -> String {
                format!("{} (*)({})", R::spelt(), [$($argument::spelt()),*].join(", "))
            }
        })*
    };
}

spell_functions!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F)(
    A, B, C, D, E, F, G
));

fn type_of<S, T: InC>(_field: fn(&S) -> &T) -> String {
    T::spelt()
}

/// The pattern fails to compile unless every field of the Rust struct is listed.
macro_rules! structs {
    ($($rust:ident $c:literal { $($field:ident)* })*) => {
        spell!($(abi::$rust => $c),*);

        const STRUCTS: &[&str] = &[$(stringify!($rust)),*];

        fn struct_claims() -> Vec<String> {
            let mut claims = Vec::new();
            $(
                let _ = |abi::$rust { $($field: _),* }: abi::$rust| ();
                claims.push(format!("sizeof({}) == {}", $c, size_of::<abi::$rust>()));
                $(
                    let name = if stringify!($field) == "mv" { "move" } else { stringify!($field) };
                    let spelt = type_of(|raw: &abi::$rust| &raw.$field);
                    claims.push(format!("offsetof({}, {name}) == {}", $c, offset_of!(abi::$rust, $field)));
                    claims.push(format!("SAME(__typeof__((({} *)0)->{name}), {spelt})", $c));
                )*
            )*
            claims
        }
    };
}

structs! {
    Fault "noughts_fault" { kind option message }
    Value "noughts_value" { size kind integer number text integers cells count }
    OptionSpec "noughts_option_spec" { size kind name help default_value min max }
    Plugin "noughts_descriptor" { abi_version size name about options option_count rules strategy data }
    RulesSetup "noughts_rules_setup" { size seats data options option_count log host find_cell }
    Info "noughts_info" {
        size features axes sizes seats marks mark_count seats_own_marks marks_fall
        state_size key_size max_moves summary
    }
    Standing "noughts_standing" { turn winners }
    CellView "noughts_cell_view" { mark claim flags }
    View "noughts_view" { size cells status }
    MoveParts "noughts_move_parts" { size from to mark word }
    Rules "noughts_rules" {
        size min_seats max_seats create destroy info open close
        start moves play standing view describe extension
    }
    Game "noughts_game" { size move_limit rules handle info host retain release file }
    StrategySetup "noughts_strategy_setup" { size data options option_count log game }
    Report "noughts_report" { size best nodes depth has_score score }
    Search "noughts_search" {
        size threads state history history_length seed nodes memory host time_left report print
    }
    Strategy "noughts_strategy" { size create destroy choose extension restart }
    Lines "noughts_lines" { size count starts cells }
    Positional "noughts_positional" { size flags length }
    Symmetries "noughts_symmetries" { size count maps }
    Playouts "noughts_playouts" { size run }
    Estimate "noughts_estimate" { size run }
    Variables "noughts_variables" { size count names lengths read }
    WhyNot "noughts_why_not" { size run }
    CellNotes "noughts_cell_notes" { size run }
    Verdict "noughts_verdict" { mv proof estimate }
    Analyse "noughts_analyse" { size run }
}

/// The names and values of what `src/abi/` declares after `keyword`.
fn declared(keyword: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = source::FILES.iter().filter(|(path, _)| path.starts_with("src/abi/"));
    files.flat_map(|(_, text)| text.lines()).filter_map(move |line| {
        let (name, rest) = line.strip_prefix(keyword)?.split_once([':', ' '])?;
        Some((name, rest.split_once("= ").map_or("", |(_, value)| value.trim_end_matches(';'))))
    })
}

fn constant_claims() -> Vec<String> {
    let limits = [
        ("AXES", sdk::MAX_AXES),
        ("CELLS", sdk::MAX_CELLS),
        ("SEATS", sdk::MAX_SEATS),
        ("MARKS", sdk::MAX_MARKS),
        ("MOVES", sdk::MAX_MOVES),
        ("STATE_SIZE", sdk::MAX_STATE_SIZE),
        ("TABLE_CELLS", sdk::MAX_TABLE_CELLS),
    ];
    let constants = declared("pub const ").map(|(name, value)| match value.strip_prefix('c') {
        _ if name == "ENTRY" => {
            format!("SAME(__typeof__({}), noughts_descriptor const *(void))", abi::ENTRY)
        }
        Some(text) => format!("__builtin_strcmp(NOUGHTS_{name}, {text}) == 0"),
        None => format!("NOUGHTS_{name} == {}", value.replace("u32::MAX", "0xffffffff")),
    });
    limits
        .iter()
        .map(|(name, max)| format!("NOUGHTS_MAX_{name} == {max}"))
        .chain(constants)
        .collect()
}

fn compile(flags: &str, code: &str) -> Result<(), String> {
    let mut cc = Command::new("cc");
    cc.args(flags.split(' ')).args(["-Wall", "-Wextra", "-Werror", "-fsyntax-only", "-"]);
    let mut child = cc.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // As a file of its own, the header's unused helpers would be warned of.
    let code = format!("#pragma GCC diagnostic ignored \"-Wunused-function\"\n{code}");
    child.stdin.take().unwrap().write_all(code.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

fn verify(header: &str) -> Result<(), String> {
    let claims = struct_claims().into_iter().chain(constant_claims());
    let assertions: String =
        claims.map(|claim| format!("_Static_assert({claim}, {claim:?});\n")).collect();
    compile(
        "-xc -std=gnu11",
        &format!("{header}\n#define SAME __builtin_types_compatible_p\n{assertions}"),
    )
}

#[test]
fn the_header_agrees_with_the_rust_structs() {
    verify(source::HEADER).unwrap_or_else(|errors| panic!("{errors}"));
}

#[test]
fn no_struct_is_left_out() {
    declared("pub struct ").for_each(|(name, _)| assert!(STRUCTS.contains(&name), "{name}"));
    assert_eq!(source::HEADER.matches("typedef struct ").count(), STRUCTS.len());
}

#[test]
fn a_mistake_in_the_header_is_found() {
    for (right, wrong) in [
        ("uint32_t from;\n    uint32_t to;", "uint32_t to;\n    uint32_t from;"),
        ("void *state, uint32_t move,", "void *state, uint64_t move,"),
        ("uint64_t memory;", "double memory;"),
        ("NOUGHTS_CELL_CLOSED 2u", "NOUGHTS_CELL_CLOSED 8u"),
        ("\"lines/1\"", "\"lines/2\""),
    ] {
        let errors = verify(&source::HEADER.replace(right, wrong)).expect_err(wrong);
        assert!(errors.contains("static assertion failed"), "{errors}");
    }
}

#[test]
fn the_header_is_plain_c99() {
    compile("-xc -std=c99 -pedantic", source::HEADER).unwrap();
}
