//! One thread's search: PUCT, with priors from the lines. A position is judged by its lines or the
//! rules' estimate if it can be, and else by a random game. Such games may be few, so each also
//! counts for every move that it contains (RAVE).

use noughts_sdk::{Meter, Move, Position, Result, Rng, Search, Seat, Seats};

use super::Wins;
use super::playout::play_out;
use crate::tally::Progress;
use crate::tree::{Ending, Extra, ROOT, Tree};
use crate::world::Rewards;

/// How many of the best-rated moves a node gets at first, where lines decide games and where they
/// only matter. If all of these lose, it counts as nearly lost, and gets the others only once it has
/// had some visits, since refuting them all is slow.
const DECISIVE_WIDTH: usize = 20;
const RELEVANT_WIDTH: usize = 80;
const VISITS_TO_WIDEN: u32 = 300;
/// The most moves that are added to a path to reach a position with no threat.
const MAX_EXTENSIONS: usize = 8;
/// The most losing moves that one simulation may take back.
const MAX_RETRIES: usize = 100;
/// Games that only contain a move count for at most this many that begin with it.
const RAVE_WEIGHT: f32 = 100.0;
/// A move that has not been tried is taken to be this much worse than its position.
const UNTRIED_PENALTY: f32 = 0.1;
/// Moves whose ratings differ by less than this share can come in either order.
const JITTER: f32 = 0.1;
const MOVE_SLOTS: usize = 4093;

pub(crate) struct Puct<'a> {
    tree: &'a mut Tree,
    position: &'a mut Position,
    wins: &'a mut Wins,
    search: &'a Search<'a>,
    meter: Meter<'a>,
    rng: Rng,
    has_estimates: bool,
    path: Vec<usize>,
    /// The moves of this simulation, from the root.
    played: Vec<(Seat, Move)>,
    /// By move: the last simulation that had it, and the seat that made it first.
    made_by: Vec<(u32, Seat)>,
    moves: Vec<Move>,
    rated: Vec<(f32, Move)>,
}

impl<'a> Puct<'a> {
    pub(crate) fn new(
        tree: &'a mut Tree,
        position: &'a mut Position,
        wins: &'a mut Wins,
        search: &'a Search,
        has_estimates: bool,
    ) -> Self {
        tree.follow(position, search.seed, search.memory / 4 * 3);
        let (meter, rng, made_by) = (search.meter(), Rng(search.seed), vec![(0, 0); MOVE_SLOTS]);
        let (path, played, moves, rated) = Default::default();
        Self {
            tree,
            position,
            wins,
            search,
            meter,
            rng,
            has_estimates,
            path,
            played,
            made_by,
            moves,
            rated,
        }
    }

    /// Gives a legal move, to play if there is no memory for a tree.
    pub(crate) fn grow(mut self, exploration: f32) -> Result<Move> {
        let (length, mut progress) = (self.position.history().len(), Progress::new());
        if self.tree.nodes[ROOT].children().is_empty() {
            self.widen(ROOT)?;
        }
        while self.tree.is_undecided() && self.meter.take_node() {
            if let Some(rewards) = self.simulate(exploration)? {
                self.back_up(rewards);
            }
            while self.position.history().len() > length {
                self.position.undo();
            }
            progress.update(self.meter.nodes(), self.tree, self.search);
        }
        Ok(self.position.moves()?[0])
    }

    fn simulate(&mut self, exploration: f32) -> Result<Option<Rewards>> {
        self.path.clear();
        self.played.clear();
        let (mut at, mut extensions, mut retries) = (ROOT, 0, 0);
        loop {
            self.path.push(at);
            let is_new =
                at != ROOT && self.tree.nodes[at].visits == 0 && self.tree.nodes[at].width == 0;
            let reply = if is_new { self.examine(at)? } else { None };
            if is_new
                && retries < MAX_RETRIES
                && let Some(parent) = self.take_back_loss(reply)
            {
                (at, retries) = (parent, retries + 1);
                continue;
            }
            if let Some(ending) = self.tree.nodes[at].ending() {
                return Ok(Some(ending.winners.into()));
            }
            if is_new && (extensions == MAX_EXTENSIONS || self.is_quiet()) {
                return self.evaluate();
            }
            extensions += usize::from(is_new);
            let node = self.tree.nodes[at];
            if node.children().all(|child| self.tree.is_lost(child)) {
                if at != ROOT && node.width > 0 && node.visits < VISITS_TO_WIDEN {
                    let others = Seats::all(self.position.game().seats()).without(node.turn.into());
                    return Ok(Some(Rewards::against_one(others, 0.98)));
                }
                if !is_new {
                    self.read_position()?;
                }
                if !self.add_children(at)? {
                    return self.evaluate();
                }
            }
            at = self.tree.select_child(at, exploration * ((node.visits + 1) as f32).sqrt());
            self.played.push((node.turn.into(), self.tree.nodes[at].mv));
            self.position.play(self.tree.nodes[at].mv)?;
        }
    }

    fn list_moves(&mut self) -> Result<()> {
        self.moves.clear();
        self.position.append_moves(&mut self.moves)
    }

    fn read_position(&mut self) -> Result<()> {
        self.list_moves()?;
        self.wins.guide.iter_mut().try_for_each(|guide| guide.follow(self.position))
    }

    fn widen(&mut self, at: usize) -> Result<bool> {
        self.read_position()?;
        self.add_children(at)
    }

    /// If the last move is proved to lose, goes back to its parent, which is not blamed for it: one
    /// threat can refute nearly every move. The move that would win in reply is tried next.
    fn take_back_loss(&mut self, reply: Option<Move>) -> Option<usize> {
        let (&[parent, child], &(seat, _)) = (self.path.last_chunk()?, self.played.last()?);
        self.tree.nodes[child].ending().filter(|ending| ending.winners.score(seat) < 0)?;
        self.tree.pass_up_proof(parent, child);
        let (nodes, means) = (&self.tree.nodes, &mut self.tree.means);
        let is_block = |&other: &usize| {
            Some(nodes[other].mv) == reply
                && nodes[other].visits == 0
                && nodes[other].ending().is_none()
        };
        nodes[parent].children().find(is_block).inspect(|&block| means[block] = 1.0);
        self.path.truncate(self.path.len() - 2);
        self.played.pop();
        self.position.undo();
        Some(parent)
    }

    /// Proves a new node if the game is over, or the mover has a win, which it gives. If not, its
    /// position is read.
    fn examine(&mut self, at: usize) -> Result<Option<Move>> {
        let mut win = None;
        let ending = match (self.position.outcome(), self.played.last()) {
            (Some(outcome), Some(&(seat, mv))) => {
                if outcome.winners.contains(seat) {
                    self.wins.remember(seat, mv);
                }
                Some(Ending { winners: outcome.winners, moves: 0 })
            }
            _ => {
                self.tree.nodes[at].turn = self.position.turn().unwrap_or(0) as u8;
                self.list_moves()?;
                win = self.wins.likely(self.position, &self.moves)?;
                // Beside a random game, trying every move costs little.
                if win.is_none() && self.needs_games() {
                    win = self.wins.among(self.position, &self.moves, &mut self.meter)?;
                }
                win.map(|(_, ending)| ending)
            }
        };
        ending.inspect(|&ending| self.tree.nodes[at].prove(ending));
        Ok(win.map(|(mv, _)| mv))
    }

    fn needs_games(&self) -> bool {
        !self.has_estimates && !self.wins.guide.as_ref().is_some_and(|guide| guide.is_decisive)
    }

    /// Lines say little in the middle of a turn, or while a threat must be answered.
    fn is_quiet(&self) -> bool {
        let guide = self.wins.guide.as_ref().filter(|guide| guide.is_decisive);
        let (Some(guide), Some(seat)) = (guide, self.position.turn()) else { return true };
        self.played.last().is_none_or(|&(last, _)| last != seat)
            && guide.imminent().all(|(_, mark)| guide.gain(mark, seat) >= 0)
    }

    fn evaluate(&mut self) -> Result<Option<Rewards>> {
        if self.needs_games() {
            let Self { position, wins, moves, played, rng, meter, .. } = self;
            let winners = play_out(position, wins.guide.as_mut(), moves, played, rng, meter)?;
            return Ok(winners.map(Rewards::from));
        }
        let seat = self.position.turn().unwrap_or(0);
        let estimate = self.position.context().estimate(self.position.state())?;
        let guide = self.wins.guide.as_ref().filter(|guide| guide.is_decisive);
        let lead = match (guide.map(|guide| guide.lead(seat)), estimate.map(|it| it.lead as f32)) {
            (Some(by_lines), Some(by_rules)) => (by_lines + by_rules) / 2.0,
            (by_lines, by_rules) => by_lines.or(by_rules).unwrap_or(0.0),
        };
        Ok(Some(Rewards::against_one(Seats::only(seat), 0.5 + 0.45 * lead)))
    }

    /// Gives a node its best moves or, if it has some, all the rest. Its position has been read.
    /// Returns false if the memory is used up.
    fn add_children(&mut self, at: usize) -> Result<bool> {
        let (node, width) = (self.tree.nodes[at], self.moves.len());
        let (seat, had) = (Seat::from(node.turn), &self.tree.nodes[node.children()]);
        self.rated.clear();
        for &mv in self.moves.iter().filter(|&&mv| had.iter().all(|child| child.mv != mv)) {
            let mut rating = 0.0;
            if let Some(guide) = &mut self.wins.guide {
                rating =
                    guide.placing(self.position, mv, seat)?.map_or(0.0, |it| guide.rate(it, seat));
            }
            let jitter = JITTER * f32::from(self.rng.next_u64() as u16) / f32::from(u16::MAX);
            self.rated.push((rating + jitter * (1.0 + rating.abs()), mv));
        }
        let (most, contrast) = match &self.wins.guide {
            Some(guide) if guide.is_decisive => (DECISIVE_WIDTH, 20.0),
            Some(_) => (RELEVANT_WIDTH, 2.0),
            None => (usize::MAX, 0.1),
        };
        if had.is_empty() && self.rated.len() > most {
            self.rated.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0));
            self.rated.truncate(most);
        }
        self.moves.clear();
        self.moves.extend(self.rated.iter().map(|&(_, mv)| mv));
        let added = self.tree.add_children(at, &self.moves, width);
        let Some(added) = added.filter(|added| !added.is_empty()) else { return Ok(false) };

        // The best move gets `1 + contrast` times the prior of the worst.
        let (low, high) = self
            .rated
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.0), high.max(it.0)));
        let weight = |rating: f32| 1.0 + contrast * ((rating - low) / (high - low + 1e-6)).powi(2);
        let total: f32 = self.rated.iter().map(|&(rating, _)| weight(rating)).sum();
        self.tree.extras.resize(self.tree.nodes.len(), Extra::default());
        for (child, &(rating, _)) in added.zip(&self.rated) {
            let prior = weight(rating) / total;
            self.tree.extras[child].prior = prior;
            (self.tree.means[child], self.tree.uncertainties[child]) = (0.5, prior);
            // With no visits, this orders the moves of the root.
            self.tree.nodes[child].reward = f64::from(prior) * 1e-6;
        }
        Ok(true)
    }

    fn back_up(&mut self, rewards: Rewards) {
        self.tree.depth = self.tree.depth.max(self.path.len() - 1);
        self.tree.nodes[ROOT].visits += 1;
        for depth in (0..self.played.len()).rev() {
            let (seat, mv) = self.played[depth];
            self.made_by[mv as usize % MOVE_SLOTS] = (self.tree.nodes[ROOT].visits, seat);
            if let Some(&[parent, child]) = self.path.get(depth..depth + 2) {
                let node = &mut self.tree.nodes[child];
                node.visits += 1;
                node.reward += f64::from(rewards.of(seat));
                self.tree.uncertainties[child] =
                    self.tree.extras[child].prior / (1 + node.visits) as f32;
                self.update_means(parent, rewards.of(seat));
                self.tree.pass_up_proof(parent, child);
            }
        }
    }

    /// `reward` is the mover's, in the simulation that has just passed through `parent`.
    fn update_means(&mut self, parent: usize, reward: f32) {
        let (needs_games, Tree { nodes, means, extras, .. }) =
            (self.needs_games(), &mut *self.tree);
        let now = (nodes[ROOT].visits, Seat::from(nodes[parent].turn));
        let open = || nodes[parent].children().filter(|&child| nodes[child].ending().is_none());
        let (visits, total) = open().fold((1.0, 0.5), |(visits, total), child| {
            (visits + nodes[child].visits as f32, total + nodes[child].reward as f32)
        });
        let usual = total / visits;
        for child in open() {
            let (node, extra) = (&nodes[child], &mut extras[child]);
            let (guess, weight) = if needs_games {
                if self.made_by[node.mv as usize % MOVE_SLOTS] == now {
                    (extra.games, extra.reward) = (extra.games + 1.0, extra.reward + reward);
                }
                let games = extra.games + 4.0;
                ((extra.reward + 4.0 * usual) / games, games * RAVE_WEIGHT / (games + RAVE_WEIGHT))
            } else {
                ((usual - UNTRIED_PENALTY).max(0.0), 0.01)
            };
            means[child] = (node.reward as f32 + weight * guess) / (node.visits as f32 + weight);
        }
    }
}
