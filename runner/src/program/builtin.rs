//! The one place that names the built-in puzzles. Each has a Cargo feature of its own name.

use statewalk_core::plugin::{EngineSet, Registry};

macro_rules! builtin_puzzles {
    ($($feature:literal: $package:ident as $name:ident),* $(,)?) => {
        /// The crates of the built-in puzzles, for a program that adds heuristics to them.
        pub mod puzzles {
            $(#[cfg(feature = $feature)] pub use $package as $name;)*
        }

        /// The puzzles with the built-in engines.
        pub(super) fn registry() -> Registry {
            let mut registry = Registry::default();
            $(#[cfg(feature = $feature)] $package::register_compiled(&mut registry);)*
            registry.mark_builtin();
            registry
        }

        /// Compiles the puzzles for other engines.
        pub(super) fn register<E: EngineSet>(_registry: &mut Registry<E>) {
            $(#[cfg(feature = $feature)] $package::register(_registry);)*
        }
    };
}

builtin_puzzles! {
    "inverso": statewalk_inverso as inverso,
    "floodit": statewalk_floodit as floodit,
    "tiles": statewalk_tiles as tiles,
    "lights-out": statewalk_lights_out as lights_out,
    "graph": statewalk_graph as graph,
    "sokoban": statewalk_sokoban as sokoban,
    "permutation": statewalk_permutation as permutation,
    "hanoi": statewalk_hanoi as hanoi,
    "tsptw": statewalk_tsptw as tsptw,
    "samegame": statewalk_samegame as samegame,
    "grid": statewalk_grid as grid,
    "pancake": statewalk_pancake as pancake,
    "pddl": statewalk_pddl as pddl,
}
