//! Feeds bytes to one of our own parsers, and uses what it accepts. `KIND` says which.
//!
//! A `|` in the input stands for the end of a line, so that each seed is one line.
#![no_main]

use std::path::Path;
use std::sync::Arc;

use noughts_core::{
    Command, Driver, Event, Match, MatchSetup, NoObserver, Player, Sender, Tracker, Variant, json,
};
use noughts_formats::games::{Format, Importer};
use noughts_formats::gomocup::{self, brain};
use noughts_formats::{book, move_list, picture};
use noughts_host::record::{Entry, RecordReader, RecordWriter};
use noughts_host::{Catalogue, Conditions, PlayerSpec, Stock};
use noughts_lab::arena::{Roster, Schedule, Standings, Tally};

struct World {
    kind: String,
    catalogue: Catalogue,
    variants: Vec<Arc<Variant>>,
}

thread_local! {
    static WORLD: World = World::new();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let bytes: Vec<_> = bytes.iter().map(|&byte| if byte == b'|' { b'\n' } else { byte }).collect();
    let text = String::from_utf8_lossy(&bytes);
    WORLD.with(|world| match world.kind.as_str() {
        "moves" => world.play(text.lines().map(|line| Command::Move(line.to_owned()))),
        "commands" => {
            world.play(text.lines().filter_map(|line| noughts_ui::json::parse(line).ok()))
        }
        "events" => read_events(&text),
        "players" => world.player(&text),
        "gomocup" => world.gomocup(&text),
        "records" => drop(world.records(&bytes)),
        "psq" => world.games(Format::Psq, &bytes),
        "sgf" => world.games(Format::Sgf, &bytes),
        "books" => world.variants.iter().for_each(|variant| drop(book::read(variant, &text, ""))),
        "pictures" => world.variants.iter().for_each(|variant| drop(picture::read(variant, &text))),
        "lists" => world
            .variants
            .iter()
            .for_each(|variant| drop(variant.after(move_list::split_before_score(variant, &text)))),
        "proofs" => drop(noughts_checker::check(&bytes[..], 1 << 20, &mut || ())),
        other => panic!("no such kind: {other}"),
    });
});

/// As a guest does with a host's lines.
fn read_events(text: &str) {
    let (mut reader, mut game) = (json::EventReader::default(), Tracker::default());
    for line in text.lines().filter_map(|line| serde_json::from_str(line).ok()) {
        let Ok(Some(event)) = reader.read(line) else { continue };
        game.follow(&event);
        let Some(table) = &game.table else { continue };
        json::network_event(&table.variant.notation, &event);
        if let Event::Ended { conclusion, frame } = &event {
            noughts_ui::wording::ending(table, conclusion, frame);
        }
    }
}

impl World {
    fn new() -> Self {
        let root = std::env::var("ROOT").unwrap();
        let list = |folder: &str| std::fs::read_dir(Path::new(&root).join(folder)).unwrap();
        let files = ["config/variants", "scripts/rules"].into_iter().flat_map(|folder| {
            list(folder).flatten().map(move |file| {
                let text: &str = std::fs::read_to_string(file.path()).unwrap().leak();
                (format!("{folder}/{}", file.file_name().display()), text)
            })
        });
        let plugins = vec![noughts_grid::plugin(), noughts_random::plugin()];
        let stock = Stock { files: files.collect(), plugins, protocols: vec![gomocup::PROTOCOL] };
        let catalogue = Catalogue::new(stock, None, &[]).unwrap();
        let build = |name| catalogue.variant(name, &[]).unwrap().build(None).unwrap().into();
        let variants = ["3x3", "4d", "connect4", "gomoku", "wild", "morris"].map(build).into();
        Self { kind: std::env::var("KIND").unwrap(), catalogue, variants }
    }

    /// Gives the commands to a match of each variant.
    fn play(&self, commands: impl Iterator<Item = Command> + Clone) {
        for variant in &self.variants {
            let guests = (0..2).map(|id| Player::new(id, "guest", true)).collect();
            let mut game = Match::new(Arc::clone(variant), guests, MatchSetup::default()).unwrap();
            game.init();
            commands.clone().take(20).for_each(|command| drop(game.tick(Sender::Host, command)));
        }
    }

    /// A path could name a library and a command could be run, so neither is followed.
    fn player(&self, text: &str) {
        if let Some(Ok(PlayerSpec::Bot(bot))) =
            (!text.contains('/')).then(|| self.catalogue.player(text))
            && !text.to_lowercase().contains("command")
        {
            let _ = self.catalogue.bot_factory(&bot, &self.variants[0], &Conditions::default());
        }
    }

    /// Each line as a manager's, and as an engine's reply.
    fn gomocup(&self, text: &str) {
        let bot = self.catalogue.bot("random").unwrap();
        let mut engine = brain::Engine::new(&self.catalogue, bot, Conditions::default(), 0);
        let (mut lines, gomoku) = (text.lines().map(str::trim).take(40), &self.variants[3]);
        let (position, _) = gomoku.after(["h8"]).unwrap();
        while let Some(line) = lines.next() {
            let stones = lines.by_ref().take_while(|&line| line != "DONE").map(String::from);
            let _ = engine.handle(line, || Some(stones.collect()), &NoObserver);
            gomocup::read_engine_line(line, gomoku, &position);
        }
    }

    /// Whatever is read must replay, and come back the same from both formats.
    fn games(&self, format: Format, bytes: &[u8]) {
        for found in Importer::of_bytes(&self.catalogue, format, bytes).flatten() {
            let variant = self.catalogue.rebuild(&found.recipe).unwrap();
            let (_, played) = variant.after(found.game.moves.iter().map(String::as_str)).unwrap();
            for format in [Format::Psq, Format::Sgf] {
                let Ok(text) = format.write(&variant, &found.game, &played) else { continue };
                let mut copies = Importer::of_bytes(&self.catalogue, format, text.as_bytes());
                let copy = copies.next().unwrap().unwrap().game;
                assert_eq!((&copy.moves, &copy.winners), (&found.game.moves, &found.game.winners));
                assert_eq!(copy.has_result(), found.game.has_result());
            }
        }
    }

    /// As `report`, `replay` and `arena --out` do.
    fn records(&self, bytes: &[u8]) -> noughts_core::Result<()> {
        let path = Path::new("fuzzed.jsonl");
        std::fs::write(path, bytes).unwrap();
        let (mut reader, mut tally) = (RecordReader::open(path)?, Tally::default());
        let (mut runs, mut seats) = (Vec::new(), None);
        while let Some(entry) = reader.next_entry()? {
            let game = match entry {
                Entry::Tournament(run) => {
                    runs.push(*run);
                    continue;
                }
                Entry::Game(found) => {
                    let variant = self.catalogue.rebuild(&found.recipe);
                    let _ = variant
                        .and_then(|it| it.after(found.game.moves.iter().map(String::as_str)));
                    found.game
                }
                Entry::WithoutVariant(game) => game,
            };
            game.conclusion();
            if *seats.get_or_insert(game.players.len()) == game.players.len() {
                tally.add(&game);
            }
        }
        Standings::new(&tally, &Roster::of(&runs), seats.unwrap_or(2));
        for run in &runs {
            Schedule::new(run).missing_by_share(&tally);
            tally.sprt(run);
        }
        RecordWriter::open(path).map(drop)
    }
}
