//! What is built in. Nothing else in the engine names a plugin.

use include_dir::{Dir, include_dir};
use noughts_host::Stock;

static FOLDERS: [(&str, Dir); 2] = [
    ("config", include_dir!("$CARGO_MANIFEST_DIR/config")),
    ("scripts", include_dir!("$CARGO_MANIFEST_DIR/scripts")),
];

pub fn stock() -> Stock {
    let plugins = [
        noughts_combined::plugin,
        noughts_grid::plugin,
        noughts_mcts::plugin,
        noughts_minimax::plugin,
        noughts_patterns::plugin,
        noughts_random::plugin,
        noughts_solver::plugin,
        noughts_ultimate::plugin,
    ];
    let protocols = Vec::new();
    let mut stock =
        Stock { files: Default::default(), plugins: plugins.map(|make| make()).into(), protocols };
    FOLDERS.iter().for_each(|(root, folder)| add_files(&mut stock, root, folder));
    stock
}

fn add_files(stock: &mut Stock, root: &str, folder: &Dir<'static>) {
    stock.files.extend(folder.files().filter_map(|file| {
        Some((format!("{root}/{}", file.path().display()), file.contents_utf8()?))
    }));
    folder.dirs().for_each(|inner| add_files(stock, root, inner));
}
