//! The answer in a few sentences. Each figure in them stands in a table or a plot below.

use statewalk_input::counted;

use super::{
    leads::{Leads, Verdict},
    paired::{Comparisons, Figure},
    significance::LEVEL,
    standings::Standings,
    stats::mean,
    study::{Contender, Study},
    table::Cell,
};

/// More configs than this are counted, and a table names them.
const MAX_NAMES: usize = 5;

type Configs<'a> = Vec<&'a Contender<'a>>;

pub(super) struct Summary<'a> {
    study: &'a Study<'a>,
    standings: &'a Standings<'a>,
    /// Those that solve the most instances, and how many that is.
    widest: (Configs<'a>, usize),
    /// Those with the best solutions, from the fastest on.
    best: Configs<'a>,
    /// Those that no other beats in both time and gap, from the fastest on.
    front: Configs<'a>,
    in_cost: Option<Leads<'a>>,
    in_time: Option<Leads<'a>>,
}

/// Means that differ by less are the same but for the order of their sums.
fn is_tied(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(b.abs())
}

/// All of `figures` that have the least.
fn least<'a>(figures: impl Iterator<Item = (&'a Contender<'a>, f64)> + Clone) -> Configs<'a> {
    let least = figures.clone().map(|it| it.1).fold(f64::INFINITY, f64::min);
    figures.filter(|it| is_tied(it.1, least)).map(|it| it.0).collect()
}

fn mean_cost(study: &Study, contender: &Contender) -> Option<f64> {
    mean(study.common_with_cost.scores_of(contender).filter_map(|score| score.cost))
}

/// Whether each config that has a mean cost has a mean gap too.
fn has_gaps(study: &Study) -> bool {
    study.contenders.iter().all(|it| mean_cost(study, it).is_none() || study.place(it).is_some())
}

fn best<'a>(study: &'a Study<'a>) -> Configs<'a> {
    let (terms, has_gaps) = (study.terms(), has_gaps(study));
    let loss = |it| match has_gaps {
        true => study.place(it).map(|(_, gap)| gap),
        false => mean_cost(study, it).map(|cost| if terms.maximises() { -cost } else { cost }),
    };
    let mut best = least(study.contenders.iter().filter_map(|it| Some((it, loss(it)?))));
    let time = |it| study.common_with_cost.mean_time(it).unwrap_or(f64::INFINITY);
    best.sort_by(|a, b| time(a).total_cmp(&time(b)));
    best
}

fn front<'a>(study: &'a Study<'a>) -> Configs<'a> {
    let places = study.contenders.iter().filter_map(|it| Some((study.place(it)?, it)));
    let mut places = Vec::from_iter(places);
    places.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    places.dedup_by(|(next, _), (kept, _)| next.1 > kept.1 || is_tied(next.1, kept.1));
    places.into_iter().map(|it| it.1).collect()
}

impl<'a> Summary<'a> {
    pub(super) fn new(
        study: &'a Study<'a>,
        standings: &'a Standings<'a>,
        comparisons: &Comparisons,
    ) -> Self {
        let most = standings.rows.iter().map(|row| standings.solved(row)).max().unwrap_or(0);
        let widest = standings.rows.iter().filter(|row| standings.solved(row) == most);
        let widest = (widest.map(|row| row.contender).collect(), most);
        let times =
            study.contenders.iter().filter_map(|it| Some((it, study.common.mean_time(it)?)));
        let (best, fastest) = (best(study), least(times));
        let leads = |figure, leaders: &Configs<'a>| {
            leaders.first().map(|leader| Leads::new(study, comparisons, figure, leader))
        };
        let (in_cost, in_time) = (leads(Figure::Cost, &best), leads(Figure::Time, &fastest));
        Self { study, standings, widest, best, front: front(study), in_cost, in_time }
    }

    pub(super) fn leads(&self) -> impl Iterator<Item = &Leads<'a>> {
        self.in_cost.iter().chain(&self.in_time)
    }

    /// The configs that a reader wants to see most come first. Some come twice.
    pub(super) fn by_interest(&self) -> impl Iterator<Item = &'a Contender<'a>> {
        let mut rows = Vec::from_iter(&self.standings.rows);
        rows.sort_by(|a, b| b.score.total_cmp(&a.score));
        let leaders = self.leads().map(|it| it.leader).chain(self.widest.0.first().copied());
        let named = leaders.chain([self.study.baseline()]).chain(self.front.iter().copied());
        named.chain(rows.into_iter().map(|row| row.contender))
    }

    pub(super) fn sentences(&self) -> Vec<String> {
        let (study, count) = (self.study, self.standings.instances.len());
        if self.widest.1 == 0 {
            return vec![format!("No config solved any of the {}.", counted(count, "instance"))];
        }
        let mut sentences = vec![self.on_coverage()];
        if study.contenders.len() == 1 {
            return sentences;
        }
        sentences
            .extend([self.on_cost(), self.on_time(), self.on_trade_off()].into_iter().flatten());
        if study.contenders.iter().any(|it| it.variant.reading != study.baseline().variant.reading)
        {
            sentences.push(
                "The configs differ in [puzzle], so each gap is to the best under a config's own rules."
                    .to_owned(),
            );
        }
        sentences.extend(
            self.leads().next().map(|_| {
                format!("A lead is sure if its p in the table of leads is below {LEVEL}.")
            }),
        );
        sentences
    }

    fn on_coverage(&self) -> String {
        let (widest, most) = &self.widest;
        let solved = format!("{most} of {}", counted(self.standings.instances.len(), "instance"));
        match widest.len() {
            1 if self.study.contenders.len() == 1 => format!("{} solves {solved}.", names(widest)),
            all if all == self.study.contenders.len() => format!("Every config solves {solved}."),
            1 => format!("{} solves the most: {solved}.", names(widest)),
            _ => format!("{} solve the most: {solved}.", names(widest)),
        }
    }

    fn on_cost(&self) -> Option<String> {
        let (study, noun) = (self.study, self.study.terms().noun());
        let Some(leads) = &self.in_cost else {
            let mut scores = study.contenders.iter().flat_map(|it| it.scores.iter().flatten());
            return scores.any(|score| score.cost.is_some()).then(|| {
                format!("No instance has a solution from every config, so there is no mean {noun}.")
            });
        };
        let figure = match study.place(leads.leader).filter(|_| has_gaps(study)) {
            Some((_, gap)) => format!("mean gap is {}%", Cell::Real(gap).shown()),
            None => {
                format!("mean {noun} is {}", Cell::Real(mean_cost(study, leads.leader)?).shown())
            }
        };
        let (whose, fastest) = match self.best.len() {
            1 => ("Its", String::new()),
            _ => ("Their", format!(" The fastest of them is “{}”.", leads.leader.label)),
        };
        Some(format!(
            "The best solutions come from {}. {whose} {figure} over {}.{fastest}{}",
            names(&self.best),
            study.common_with_cost.description,
            self.on_leads(leads),
        ))
    }

    fn on_time(&self) -> Option<String> {
        let (study, leads) = (self.study, self.in_time.as_ref()?);
        Some(format!(
            "The fastest is “{}”. The geometric mean of its {} is {} s over {}.{}",
            leads.leader.label,
            study.time_noun(),
            Cell::Rough(study.common.mean_time(leads.leader)?).shown(),
            study.common.description,
            self.on_leads(leads),
        ))
    }

    fn on_trade_off(&self) -> Option<String> {
        let plot = "In the plot of quality against time";
        let quoted = Vec::from_iter(self.front.iter().map(|it| format!("“{}”", it.label)));
        match &quoted[..] {
            [] => None,
            [only] => {
                Some(format!("{plot} there is no trade-off: none is faster or better than {only}."))
            }
            all => Some(format!(
                "{plot}, the trade-off runs from faster to better: {}.",
                all.join(", ")
            )),
        }
    }

    /// Sentences on a leader, each after a space.
    fn on_leads(&self, leads: &Leads) -> String {
        let row = self.standings.rows.iter().find(|row| row.contender.index == leads.leader.index);
        let solved = row.map(|row| self.standings.solved(row)).filter(|&it| it < self.widest.1);
        let count = self.standings.instances.len();
        let mut text =
            solved.map_or(String::new(), |it| format!(" It solves only {it} of {count}."));
        let sentences = [
            (Verdict::Tie, "It ties on every instance with", ""),
            (Verdict::Sure, "Its lead over", " is sure"),
            (Verdict::MayBeChance, "Its lead over", " may be chance"),
            (Verdict::Behind, "On all the instances that both solved, it is behind", ""),
        ];
        for (verdict, before, after) in sentences {
            let others = leads.all.iter().filter(|lead| lead.verdict == verdict);
            let others = match Vec::from_iter(others.map(|lead| lead.over)) {
                none if none.is_empty() => continue,
                all if all.len() > 1 && all.len() + 1 == self.study.contenders.len() => {
                    "every other config".to_owned()
                }
                some => names(&some),
            };
            text += &format!(" {before} {others}{after}.");
        }
        text
    }
}

fn names(configs: &[&Contender]) -> String {
    let labels = Vec::from_iter(configs.iter().map(|it| format!("“{}”", it.label)));
    match &labels[..] {
        many if many.len() > MAX_NAMES => counted(many.len(), "config"),
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        one => one.concat(),
    }
}
