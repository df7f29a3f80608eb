//! Shares a search among threads. By random games each grows a tree of its own, and their roots are
//! added up. By estimates their trees would be nearly the same, so they grow one together.

use std::sync::Mutex;
use std::time::Instant;

use noughts_kernels::stacks::bits_needed;
use noughts_kernels::{Board, Portion, ThreatSearch, share_of, threads_of, with_helpers};
use noughts_sdk::{Game, Move, Position, Report, Result, Search, Strategy};

use crate::best_first;
use crate::forcing;
use crate::general::{self, Puct, Wins};
use crate::tally::Tally;
use crate::tree::Tree;
use crate::uct::Uct;
use crate::world::{Direct, Falling, Guided, Tracked};
use crate::worth;

const PLAIN_EXPLORATION: f32 = 0.6;
const GUIDED_EXPLORATION: f32 = 0.35;
const ESTIMATED_EXPLORATION: f32 = 0.1;
const GENERAL_EXPLORATION: f32 = 1.0;
/// The check of the chosen move is left this many times as long as one look for a win took, up to
/// this share of the time.
const CHECK_LOOKS: f64 = 15.0;
const MAX_CHECK_SHARE: f64 = 0.4;
/// Pruning a tree takes less than this share of the time that it took to grow.
const PRUNING_SHARE: f64 = 0.1;

/// The plugin's options.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub exploration: Option<f32>,
    pub guided: bool,
    pub threats: bool,
}

pub struct Mcts {
    exploration: f32,
    /// One for each thread, and at least one.
    workers: Vec<Worker>,
    /// The seconds that checking the chosen move may take.
    check_seconds: f64,
}

/// What one thread works with. Aligned, so that no two share a cache line.
#[repr(align(128))]
struct Worker {
    tree: Tree,
    board: Option<Board>,
    threats: Option<ThreatSearch>,
    /// Only in a guided search.
    wins: Option<Wins>,
    method: Method,
}

#[derive(Clone, Copy)]
enum Method {
    Uct,
    BestFirst,
    Puct { has_estimates: bool },
}

impl Mcts {
    pub fn new(game: &Game, settings: Settings) -> Result<Self> {
        let guided = settings.guided || settings.threats;
        let board = if guided { Board::new(game)? } else { None };
        let is_general = guided && game.positional().is_none();
        let guide = if is_general { general::guide_for(game)? } else { None };
        let has_estimates = guided && board.is_none() && game.offers_estimates()?;
        let judges_lines = guide.as_ref().is_some_and(|guide| guide.is_decisive);
        let (method, usual) = match &board {
            Some(board) if !board.has_gravity() => (Method::Uct, GUIDED_EXPLORATION),
            None if has_estimates && !judges_lines && !game.repeats() => {
                (Method::BestFirst, ESTIMATED_EXPLORATION)
            }
            None if is_general => (Method::Puct { has_estimates }, GENERAL_EXPLORATION),
            _ => (Method::Uct, PLAIN_EXPLORATION),
        };
        let threats = (settings.threats && game.seats() == 2).then(ThreatSearch::default);
        let wins = guided.then(|| Wins::new(guide));
        Ok(Self {
            exploration: settings.exploration.unwrap_or(usual),
            workers: vec![Worker { tree: Tree::default(), board, threats, wins, method }],
            check_seconds: 0.0,
        })
    }

    /// Whether it grows its tree by the rules' estimates alone.
    pub fn is_best_first(&self) -> bool {
        matches!(self.workers[0].method, Method::BestFirst)
    }

    /// Makes the next search begin with no tree.
    pub fn forget(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.tree.truncate(0));
    }

    /// Names a move only if it wins at once or by forcing moves.
    pub fn find_forcing_win(&mut self, position: &mut Position, search: &Search) -> Result<Report> {
        let Worker { board, threats, wins: Some(wins), .. } = &mut self.workers[0] else {
            return Ok(Report::default());
        };
        wins.forget();
        if let Some(board) = board {
            board.follow(position);
            return Ok(forcing::find_win(board, threats.as_mut(), search));
        }
        let (started, mut meter) = (Instant::now(), search.meter());
        if let Some((mv, ending)) = wins.any(position, &mut meter)? {
            return Ok(forcing::won(mv, ending.moves.into()));
        }
        self.check_seconds = CHECK_LOOKS * started.elapsed().as_secs_f64();
        // This teaches the tree the replies that threaten to win.
        general::first_safe(wins, position, position.moves()?.first().copied(), &mut meter)?;
        Ok(Report::default())
    }

    /// The tree search, for a position in which [`Mcts::find_forcing_win`] found nothing. It
    /// reports its progress, and leaves the last report to the caller.
    pub fn grow_trees(
        &mut self,
        position: &mut Position,
        search: &Search,
    ) -> Result<(Move, Report)> {
        let reserve = self.check_seconds.min(MAX_CHECK_SHARE * search.time_left());
        let first_tried =
            self.grow_on_threads(position, &Portion::rest(search, 0).leaving(reserve).search())?;
        let tally = Tally::of(self.workers.iter().map(|worker| &worker.tree));
        let mut best = tally.best(search.seed).unwrap_or(first_tried);
        if let Some(wins) = &mut self.workers[0].wins {
            let mut moves = position.moves()?;
            tally.sort(&mut moves, search.seed);
            let moves = std::iter::once(best).chain(moves.into_iter().filter(|&mv| mv != best));
            best = general::first_safe(wins, position, moves, &mut search.meter())?.unwrap_or(best);
        }
        Ok((best, tally.report(Some(best))))
    }

    /// After [`Mcts::grow_trees`]: the moves that it took seriously, the best first, each with its score.
    pub fn favourites(&self, seed: u64) -> Vec<(Move, f64)> {
        Tally::of(self.workers.iter().map(|worker| &worker.tree)).favourites(seed)
    }

    fn grow_on_threads(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let (threads, exploration) = (threads_of(search), self.exploration);
        if self.is_best_first() {
            return grow_together(&mut self.workers[0].tree, position, search, exploration);
        }
        self.workers.truncate(threads);
        while self.workers.len() < threads {
            self.workers.push(self.workers[0].another());
        }
        self.workers[1..].iter_mut().filter_map(|it| it.wins.as_mut()).for_each(Wins::forget);
        let grow = |worker, position: &mut _, share: &Search| {
            Worker::grow(worker, position, share, exploration)
        };
        let (first_tried, ran) = run(self.workers.iter_mut().collect(), position, search, grow)?;
        self.workers.truncate(ran);
        Ok(first_tried)
    }
}

/// A search by estimates learns nothing once its tree is full, so it then prunes that and goes on.
fn grow_together(
    tree: &mut Tree,
    position: &mut Position,
    search: &Search,
    exploration: f32,
) -> Result<Move> {
    tree.follow(position, search.seed, search.memory);
    worth::prepare(tree, position);
    loop {
        let (started, spent) = (Instant::now(), tree.simulations());
        let rest = Search { nodes: search.nodes.map(|it| it.saturating_sub(spent)), ..*search };
        let shared = Mutex::new(&mut *tree);
        let shares = vec![&shared; threads_of(search).min(best_first::MAX_THREADS)];
        let is_alone = shares.len() == 1;
        let grow = |tree, position: &mut _, share: &Search| {
            best_first::grow(tree, position, share, exploration, is_alone)
        };
        let (first_tried, _) = run(shares, position, &rest, grow)?;
        let has_time = search.time_left() > PRUNING_SHARE * started.elapsed().as_secs_f64();
        if !(tree.is_full && has_time && tree.prune()) {
            return Ok(first_tried);
        }
    }
}

/// Gives each of `workers` a thread and a share of the search. Returns the first one's move, and how many ran.
fn run<W: Send>(
    mut workers: Vec<W>,
    position: &mut Position,
    search: &Search,
    grow: impl Fn(W, &mut Position, &Search) -> Result<Move> + Sync,
) -> Result<(Move, usize)> {
    let (threads, own, grow) = (workers.len(), workers.remove(0), &grow);
    // Only one thread reports its progress.
    let silent = Portion::of(search, 1.0);
    let silent = Search { supervisor: &silent, ..*search };
    let helper = |(worker, thread)| {
        let (snapshot, share) = (position.snapshot(), share_of(&silent, thread, threads));
        move || grow(worker, &mut snapshot.open()?, &share)
    };
    let helpers: Vec<_> = workers.into_iter().zip(1..).map(helper).collect();
    let (own, others) =
        with_helpers(helpers.into_iter(), || grow(own, position, &share_of(search, 0, threads)));
    others.into_iter().try_fold((own?, 1), |(mv, ran), other| other.map(|_| (mv, ran + 1)))
}

impl Strategy for Mcts {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let forcing = self.find_forcing_win(position, search)?;
        if let Some(win) = forcing.best {
            search.report(forcing);
            return Ok(win);
        }
        let rest = Portion::rest(search, forcing.nodes);
        let (best, report) = self.grow_trees(position, &rest.search())?;
        rest.search().report(report);
        Ok(best)
    }
}

impl Worker {
    fn another(&self) -> Self {
        let threats = self.threats.as_ref().map(|_| ThreatSearch::default());
        let (board, wins) = (self.board.clone(), self.wins.clone());
        Self { tree: Tree::default(), board, threats, wins, method: self.method }
    }

    fn grow(&mut self, position: &mut Position, search: &Search, exploration: f32) -> Result<Move> {
        if let (Method::Puct { has_estimates }, Some(wins)) = (self.method, &mut self.wins) {
            return Puct::new(&mut self.tree, position, wins, search, has_estimates)
                .grow(exploration);
        }
        let uct = Uct::new(&mut self.tree, search, exploration, position);
        if let Some(board) = &mut self.board {
            board.follow(position);
            self.threats.iter_mut().for_each(ThreatSearch::forget);
            return match falling_form(position.game(), board) {
                Some((..=64, 4)) => uct.grow(&mut Falling::<u64, 4>::new(position)),
                Some((..=64, 5)) => uct.grow(&mut Falling::<u64, 5>::new(position)),
                Some((..=128, 4)) => uct.grow(&mut Falling::<u128, 4>::new(position)),
                Some((..=128, 5)) => uct.grow(&mut Falling::<u128, 5>::new(position)),
                _ => uct.grow(&mut Guided::new(board, self.threats.as_mut())),
            };
        }
        match Direct::new(position, search.nodes.unwrap_or(u64::MAX))? {
            Some(mut world) => uct.grow(&mut world),
            None => uct.grow(&mut Tracked::new(position)),
        }
    }
}

/// The bits that [`Falling`] would need for a game, and the length of its lines.
fn falling_form(game: &Game, board: &Board) -> Option<(usize, usize)> {
    let rule = game.positional().filter(|_| game.seats() == 2)?;
    Some((bits_needed(game.shape(), rule, board.free_cells() + board.ply())?, rule.length))
}
