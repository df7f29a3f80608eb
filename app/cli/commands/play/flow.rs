//! Goes from one screen to the next: the menu, a game, its review, saved games and puzzles.

use std::cell::RefCell;

use noughts::{Engine, ErrorKind, Result};
use noughts_core::{Bus, Event, Listener, Next, Notice, Publisher, Table, Tracker};
use noughts_profiles::Progress;
use noughts_ui::menu::{Choice, Entry};
use noughts_ui::saved::Pick;
use noughts_ui::{plain, tui};
use noughts_web::Server;

use super::puzzles::Series;
use super::reviewing::{self, Game};
use super::session::{self, Network};
use super::{Context, HostFlags, Plan, browser, hosting, menu};
use crate::commands::games::Listed;
use crate::commands::profiles::open_store;
use crate::games::Found;
use crate::{output, screen};

#[expect(clippy::large_enum_variant, reason = "there is one at a time")]
pub(super) enum Step {
    Menu,
    SavedGames,
    Play(Plan),
    /// With what a new game then leads to.
    Review(Game, Option<Box<Step>>),
    Puzzle(Series),
}

/// How a match was left: where to, and with what on the board.
#[derive(Default)]
pub(super) struct Exit {
    next: Option<Next>,
    game: Tracker,
}

impl Exit {
    /// Fills `exit` in as the bus runs.
    pub(super) fn plug<'a>(exit: &'a RefCell<Self>, bus: &mut Bus<'a>) {
        bus.plug(Follower(exit));
    }

    /// Its opening is the moves on the board.
    fn table(&self) -> Option<Table> {
        self.game.table_so_far()
    }
}

struct Follower<'a>(&'a RefCell<Exit>);

impl Listener for Follower<'_> {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.0.borrow_mut().game.follow(event);
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        if let Notice::Leaving(next) = notice {
            self.0.borrow_mut().next = Some(next.clone());
        }
    }
}

struct Flow<'a> {
    engine: &'a Engine,
    context: Context<'a>,
    /// Only in a browser.
    server: Option<Server>,
    /// Why the last thing that was asked for could not be done.
    news: Option<String>,
}

pub(super) fn run(engine: &Engine, context: Context, first: Step) -> Result<()> {
    let (mut flow, mut next) = (Flow { engine, context, server: None, news: None }, Some(first));
    while let Some(step) = next {
        // A screen stays open for the next to draw over, so an error in between must close it.
        next = flow.take(step).inspect_err(|_| tui::restore())?;
    }
    Ok(())
}

impl Flow<'_> {
    fn take(&mut self, step: Step) -> Result<Option<Step>> {
        if self.context.is_in_browser()
            && self.server.is_none()
            && matches!(step, Step::Play(_) | Step::Review(..))
        {
            let has_clock = matches!(&step, Step::Play(plan) if plan.setup.clock.is_some());
            self.server = Some(browser::open(&self.context, has_clock)?);
        }
        let (news, Self { engine, context, server, .. }, exit) =
            (self.news.take(), &*self, RefCell::default());
        let (variant, seconds, again) = match step {
            Step::Menu => return self.menu(),
            Step::SavedGames => return self.saved_games(),
            Step::Play(mut plan) => {
                let hosted = context
                    .host
                    .as_ref()
                    .map(|flags| hosting::open(context, flags, &mut plan))
                    .transpose()?;
                let (server, links) = hosted
                    .as_ref()
                    .map_or((server.as_ref(), None), |(own, links)| (Some(own), Some(links)));
                let network = server.map(|server| Network { server, links, news });
                session::play(engine, context, &plan, network, &exit)?;
                plan.resumed = None;
                (plan.variant.clone(), None, Some(Step::Play(plan)))
            }
            Step::Review(game, _) if !context.has_screen() => {
                reviewing::print(context, &game)?;
                return output::print("").map(|()| Some(Step::Menu));
            }
            Step::Review(game, again) => {
                reviewing::show(context, &game, server.as_ref(), news, &exit)?;
                (game.variant, game.seconds, again.map(|step| *step))
            }
            Step::Puzzle(mut series) => {
                series.play_next(context, &exit)?;
                (series.variant.clone(), None, Some(Step::Puzzle(series)))
            }
        };
        let exit: Exit = exit.into_inner();
        let (Some(table), Some(next)) = (exit.table(), exit.next) else { return Ok(None) };
        let (game, earlier) = (
            Game { variant, table, seconds },
            if let Some(Step::Play(plan)) = &again { Some(plan) } else { None },
        );
        let plan = match next {
            Next::Menu => return Ok(Some(Step::Menu)),
            Next::Review => return Ok(Some(Step::Review(game, again.map(Box::new)))),
            Next::Again if again.is_some() => return Ok(again),
            Next::Again => {
                let mut table = game.table.clone();
                table.opening.clear();
                Plan::against_bot(context, earlier, &game.variant, &table)
            }
            Next::PlayOn => Plan::against_bot(context, earlier, &game.variant, &game.table),
            Next::Game { variant, opponent } => Plan::chosen(context, earlier, &variant, &opponent),
        };
        match plan.and_then(|plan| session::check(context, &plan).map(|()| plan)) {
            // As when a bot refuses the variant.
            Err(error) if error.kind == ErrorKind::BadInput && server.is_some() => {
                self.news = Some(error.message);
                Ok(Some(again.unwrap_or(Step::Review(game, None))))
            }
            plan => plan.map(|plan| Some(Step::Play(plan))),
        }
    }

    fn menu(&mut self) -> Result<Option<Step>> {
        self.context = self.context.afresh(None)?;
        let mut model = menu::Choices::new(&self.context)?;
        let choice = match self.context.front_end.name {
            "tui" => tui::menu(&mut model, &screen::config(&self.context.settings)?),
            _ => plain::menu(&mut model),
        };
        let Some(choice) = choice.map_err(output::failure)? else { return Ok(None) };
        let step = match choice {
            Choice::Resume => Step::Play(Plan::resumed(&self.context, None)?),
            Choice::SavedGames => return Ok(Some(Step::SavedGames)),
            Choice::Join { link, name } => {
                tui::restore();
                let Context { args, catalogue, settings, .. } = &self.context;
                let (name, front_end) = (
                    Some(name).filter(|name| !name.is_empty()),
                    args.ui.for_terminal(catalogue, settings)?,
                );
                return crate::commands::join::join(&link, name, front_end, settings)
                    .map(|()| None);
            }
            Choice::Puzzle { variant, person, within } => {
                model.remember(&person, &variant, None);
                let person = self.context.entries(&[person])?.remove(0);
                Step::Puzzle(Series::new(&self.context, &variant, person, within)?)
            }
            Choice::Play { variant, players } => {
                model.remember(&players[0], &variant, players.get(1));
                if players.contains(&Entry::remote()) {
                    self.host()?;
                }
                Step::Play(Plan::from_menu(&self.context, &variant, &players)?)
            }
        };
        Ok(Some(step))
    }

    fn host(&mut self) -> Result<()> {
        tui::restore();
        self.context.afresh(Some(HostFlags::default())).map(|context| self.context = context)
    }

    fn saved_games(&mut self) -> Result<Option<Step>> {
        let mut list = Listed(open_store(self.context.catalogue)?);
        let pick = match self.context.front_end.name {
            "tui" => tui::games(&mut list, &screen::config(&self.context.settings)?),
            _ => plain::games(&list),
        };
        Ok(match pick.map_err(output::failure)? {
            Pick::Quit => None,
            Pick::Menu => Some(Step::Menu),
            Pick::Review(number) => {
                Some(Step::Review(Game::of(&Found::saved(&list.0, number)?, &self.context)?, None))
            }
            Pick::Resume(number) => {
                if matches!(list.0.game(number)?.0.progress, Progress::Unfinished(game) if game.is_hosted)
                {
                    self.host()?;
                }
                Some(Step::Play(Plan::resumed(&self.context, Some(number))?))
            }
        })
    }
}
