//! The search engines. Each is a struct of options, with a builder for each, that implements
//! [`Engine`](crate::Engine): `Beam::default().with_width(512)`.

#[macro_use]
mod declare;
#[cfg(feature = "plugin")]
pub(crate) mod spec;

// The searches that several engines share.
mod best_first;
mod depth_first;
mod described;
mod groups;
mod guide;
mod layers;
mod nogoods;

#[cfg(feature = "plugin")]
pub(crate) use auto::{Choice, Portfolio, Profile, Role, run_auto};
pub(crate) use declare::{Builtin, EngineVisitor};
pub(crate) use first_solution::{Ending, ask_first_solution};

pub use self::{a_star::TieBreak, guide::Guide};

builtin_engines! {
    auto::Auto,
    bfs::Bfs,
    a_star::AStar,
    ida_star::IdaStar,
    greedy::Greedy,
    beam::Beam,
    anytime_beam::AnytimeBeam,
    branch_and_bound::BranchAndBound,
    lookahead::Lookahead,
    bidirectional::Bidirectional,
    ara_star::AraStar,
    ees::Ees,
    bts::Bts,
    rectangle::Rectangle,
    shorten::Shorten,
    dfs::Dfs,
    first_solution::FirstSolution,
    short_words::ShortWords,
    subgroup_chain::SubgroupChain,
    novelty::Novelty,
    feature_space::FeatureSpace,
    alternation::Alternation,
}
