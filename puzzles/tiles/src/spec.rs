//! The `[puzzle]` table.

use schemars::JsonSchema;
use serde::Deserialize;
use statewalk_core::{
    Rng,
    plugin::{AnyPuzzle, Details, InputError, KeyError, PuzzleSpec},
    rand::RngExt,
};
use statewalk_input::{Reading, counted};

use crate::{
    Board, Cells, MAX_CELLS, MAX_SIDE, Tiles, WORD_CELLS,
    board::Shape,
    goals::{self, Comments, Doubts, joined},
    read,
    weighted::{Costs, Weighted},
};

/// Sliding tiles: put the tiles in order by moving the blank up, left, right or down.
///
/// Input: numbers on a line or as a grid, with 0 for the blank, or Fifteen game IDs.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TilesSpec {
    /// `"blank-first"`, `"blank-last"`, `"snail"`, or a board such as `[1, 2, 3, 8, 0, 4, 7, 6, 5]`.
    /// Without it: blank first for plain numbers, and blank last for game IDs. A board that
    /// seems meant for another goal is then refused.
    goal: Option<Goal>,
    /// The columns of every board. Boards on one line need it, or `height`, unless they are square.
    /// Without either, `generate` makes 4×4 boards, and `explore` without input counts 3×3.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    width: Option<usize>,
    /// The rows of every board.
    #[schemars(range(min = 1, max = MAX_SIDE))]
    height: Option<usize>,
    /// What moving tile t costs: `unit` 1, `heavy` t, `square` t², `inverse` 1/t, or `near-unit`
    /// 1 + 1/(1 + t). All but `unit` are for boards of up to 64 cells.
    cost: Costs,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected \"blank-first\", \"blank-last\", \"snail\" or a list of tiles"
)]
enum Goal {
    Text(String),
    Tiles(Vec<usize>),
}

/// A board and its goal.
#[derive(Clone, Debug)]
pub struct Instance {
    pub(crate) start: Board,
    pub(crate) goal: Board,
    pub(crate) origin: Origin,
}

/// The form that an instance came in, where that decides its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Numbers,
    GameId,
    Positions,
}

impl Instance {
    /// The board to solve.
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    fn rules<C: Cells>(&self) -> Tiles<C> {
        let mut tiles = Tiles::<C>::new(&self.start, &self.goal).expect("the size was checked");
        tiles.origin = self.origin;
        tiles
    }
}

impl TilesSpec {
    /// The tiles of `goal`, if it is a board.
    fn goal_tiles(&self) -> Result<Option<Vec<usize>>, String> {
        match &self.goal {
            Some(Goal::Text(text)) => goals::tiles_in(text),
            Some(Goal::Tiles(tiles)) => Ok(Some(tiles.clone())),
            None => Ok(None),
        }
    }

    fn goal_for(&self, shape: Shape, is_game_id: bool) -> Result<Board, String> {
        match &self.goal {
            Some(Goal::Text(text)) => goals::parse(text, shape),
            Some(Goal::Tiles(tiles)) => goals::of_tiles(tiles, shape),
            None => Ok(goals::NAMED[usize::from(is_game_id)].1(shape)),
        }
    }

    /// The board of `entry` with its goal, which a `comment` may name.
    fn with_goal(
        &self,
        entry: read::Entry,
        comment: Option<&str>,
        doubts: &mut Doubts,
    ) -> Result<Instance, String> {
        let origin = match entry {
            read::Entry { goal: Some(_), .. } => Origin::Positions,
            read::Entry { is_game_id: true, .. } => Origin::GameId,
            _ => Origin::Numbers,
        };
        let (shape, start) = (entry.board.shape, entry.board);
        let commented = comment.map(|name| goals::parse(name, shape)).transpose()?;
        let (own, usual) = (entry.goal.or(commented), self.goal_for(shape, entry.is_game_id)?);
        if self.goal.is_some() && own.as_ref().is_some_and(|own| *own != usual) {
            return Err("the file and `puzzle.goal` give different goals".to_owned());
        }
        if self.goal.is_none()
            && own.is_none()
            && origin == Origin::Numbers
            && let Some(other) = doubts.other_goal(&start)
        {
            return Err(format!(
                "this board may be meant for the goal {other}, or for the default, blank-first: add --set puzzle.goal={other} or --set puzzle.goal=blank-first"
            ));
        }
        Ok(Instance { start, goal: own.unwrap_or(usual), origin })
    }

    fn width_of(&self, cells: usize) -> Result<usize, String> {
        match (self.width, self.height) {
            (Some(width), _) => Ok(width),
            (None, Some(height)) if cells.is_multiple_of(height) => Ok(cells / height),
            (None, Some(height)) => Err(format!("{cells} cells do not make {height} rows")),
            (None, None) if cells.isqrt().pow(2) == cells => Ok(cells.isqrt()),
            (None, None) => Err(format!(
                "{cells} numbers do not make a square board: write it as a grid, or set `puzzle.width`"
            )),
        }
    }

    /// The shape that the keys ask for. A single side makes a square, unless the goal is a board.
    fn given_shape(&self) -> Option<Shape> {
        if let Ok(Some(tiles)) = self.goal_tiles() {
            let width = self.width_of(tiles.len()).ok()?;
            return Some(Shape { width, height: tiles.len().checked_div(width)? });
        }
        Some(Shape { width: self.width.or(self.height)?, height: self.height.or(self.width)? })
    }

    fn at_goal(&self, shape: Shape) -> Option<Instance> {
        let fits = (2..=MAX_CELLS).contains(&shape.cells());
        let goal = fits.then(|| self.goal_for(shape, false))?.ok()?;
        Some(Instance { start: goal.clone(), goal, origin: Origin::Numbers })
    }

    /// A board drawn evenly from those that can reach the goal.
    fn random(&self, shape: Shape, rng: &mut Rng) -> Option<Instance> {
        let Instance { mut start, goal, .. } = self.at_goal(shape)?;
        let mut below = |end: usize| rng.random_range(0..end as u32) as usize;
        if shape.width == 1 || shape.height == 1 {
            let blank = goal.cell_of(0);
            start.tiles_mut()[..=blank].rotate_right(1);
            start.tiles_mut()[..=below(shape.cells())].rotate_left(1);
            return Some(Instance { start, goal, origin: Origin::Numbers });
        }
        (1..shape.cells()).for_each(|cell| start.tiles_mut().swap(cell, below(cell + 1)));
        if !start.can_reach(&goal) {
            let (one, two) = (start.cell_of(1), start.cell_of(2));
            start.tiles_mut().swap(one, two);
        }
        Some(Instance { start, goal, origin: Origin::Numbers })
    }
}

pub(crate) fn text(Instance { start, goal, origin }: &Instance) -> String {
    let Shape { width, height } = start.shape;
    if *origin == Origin::Positions {
        let list = |(label, board): (&str, &Board)| {
            let cells = (0..width * height).map(|tile| format!("{}\n", board.cell_of(tile as u8)));
            format!("{label}:\n{}", cells.collect::<String>())
        };
        let lists = read::LABELS.into_iter().zip([start, goal]).map(list);
        format!("{width} {height}\n{}", lists.collect::<String>())
    } else {
        let is_game_id = *origin == Origin::GameId;
        let mut lines = match start.tiles() {
            tiles if is_game_id => vec![format!("{width}x{height}:{}", joined(tiles, ","))],
            tiles if width == height => vec![joined(tiles, " ")],
            tiles => {
                tiles.chunks(width).map(|row| joined(row, " ")).chain([String::new()]).collect()
            }
        };
        let is_default = *goal == goals::NAMED[usize::from(is_game_id)].1(start.shape);
        if !is_default || !is_game_id && Doubts::default().other_goal(start).is_some() {
            lines[0] += &format!(" {} {}", goals::COMMENT, goals::name(goal));
        }
        // A single row or column could be a square board.
        let is_thin = !is_game_id && width.min(height) == 1;
        let size = is_thin.then(|| format!("{width}x{height}"));
        size.into_iter().chain(lines).map(|line| line + "\n").collect()
    }
}

impl PuzzleSpec for TilesSpec {
    const KIND: &'static str = "tiles";
    const BOUND: &'static str = "linear-conflict";
    const RANKING: &'static str = "disorder";
    type Instance = Instance;
    type Puzzles = (Tiles<u64>, Tiles<u128>, Tiles<[u8; WORD_CELLS]>);

    fn read(&self, text: &str) -> Result<Reading<Instance>, InputError> {
        let comments = Comments::of(text);
        let entries = read::boards(text, [self.width, self.height], &|cells| self.width_of(cells))?;
        let mut doubts = Doubts::default();
        Ok(entries.and_then(|entry| {
            let (line, comment) = (entry.line, comments.goal_at(entry.line));
            self.with_goal(entry, comment, &mut doubts).map_err(|why| InputError::new(line, why))
        }))
    }

    fn build(&self, instance: &Instance) -> AnyPuzzle {
        let (cells, cost) = (instance.start.shape.cells(), self.cost);
        match cost {
            Costs::Unit if cells <= u64::CAPACITY => AnyPuzzle::drawn(instance.rules::<u64>()),
            Costs::Unit if cells <= u128::CAPACITY => AnyPuzzle::drawn(instance.rules::<u128>()),
            Costs::Unit if cells <= WORD_CELLS => {
                AnyPuzzle::drawn(instance.rules::<[u8; WORD_CELLS]>())
            }
            Costs::Unit => AnyPuzzle::drawn(instance.rules::<[u8; MAX_CELLS]>()),
            _ if cells <= u64::CAPACITY => {
                AnyPuzzle::drawn(Weighted::new(instance.rules::<u64>(), cost))
            }
            _ if cells <= WORD_CELLS => {
                AnyPuzzle::drawn(Weighted::new(instance.rules::<[u8; WORD_CELLS]>(), cost))
            }
            _ => AnyPuzzle::failed(format!(
                "`puzzle.cost` is for boards of up to {WORD_CELLS} cells"
            )),
        }
    }

    fn validate(&self) -> Result<(), KeyError> {
        if let (Some(width), Some(height)) = (self.width, self.height)
            && !(2..=MAX_CELLS).contains(&width.saturating_mul(height))
        {
            let message =
                format!("a board has 2 to {MAX_CELLS} cells, which {width}×{height} has not");
            return Err(KeyError::new("height", message));
        }
        let in_goal = |message| KeyError::new("goal", message);
        match self.goal_tiles().map_err(in_goal)? {
            Some(tiles) => {
                let any_width = (1..=MAX_SIDE).rfind(|&width| tiles.len().is_multiple_of(width));
                read::board(self.width.or(any_width).unwrap_or(1), &tiles)
                    .map(drop)
                    .map_err(in_goal)
            }
            None => Ok(()),
        }
    }

    fn describe(&self, instances: &[&Instance]) -> String {
        let distinct = |name: fn(&Instance) -> String| {
            let mut names: Vec<String> = instances.iter().map(|&instance| name(instance)).collect();
            names.sort();
            names.dedup();
            names.join(" and ")
        };
        let boards = counted(instances.len(), "board");
        if instances.is_empty() {
            return boards;
        }
        let shapes = distinct(|instance| instance.goal.shape.to_string());
        let goals = distinct(|instance| goals::name(&instance.goal));
        format!("{boards}, {shapes}, goal {goals}")
    }

    fn details(&self, Instance { start, goal, .. }: &Instance) -> Details {
        let mut details = Details::of_size(format!("{}x{}", start.width(), start.height()));
        details.fields.push(("goal", goals::name(goal).into()));
        if !start.can_reach(goal) {
            let other = goals::NAMED.iter().find(|(_, board)| start.can_reach(&board(start.shape)));
            details.hint = other.map(|(name, _)| {
                format!("this board can reach the goal {name}: try --set puzzle.goal={name}")
            });
        }
        details
    }

    fn write(&self, instance: &Instance) -> Option<String> {
        Some(text(instance))
    }

    fn solved(&self) -> Option<Instance> {
        self.at_goal(self.given_shape().unwrap_or(Shape { width: 3, height: 3 }))
    }

    fn generate(&self, rng: &mut Rng) -> Option<Instance> {
        self.random(self.given_shape().unwrap_or(Shape { width: 4, height: 4 }), rng)
    }

    fn sample(&self, rng: &mut Rng) -> Option<Instance> {
        let (width, height) = [(2, 2), (3, 2), (2, 3), (4, 2)][rng.random_range(0..4u32) as usize];
        self.random(self.given_shape().unwrap_or(Shape { width, height }), rng)
    }
}
