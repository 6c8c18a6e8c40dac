//! All that an engine needs beside its algorithm, derived from one declaration.

use crate::Engine;

/// An engine of this crate.
pub(crate) trait Builtin: Engine + Default + 'static {
    const KIND: &'static str;
}

/// Work that is done for each built-in engine.
pub(crate) trait EngineVisitor {
    fn visit<E: Builtin>(&mut self);
}

/// Declares an engine's options: its kind, the role of its heuristic, and each key with its range,
/// default and builder. Their doc comments are what `statewalk list` shows.
macro_rules! engine {
    (
        $(#[doc = $doc:tt])*
        pub struct $name:ident($kind:tt, $role:ident) {$(
            $(#[doc = $key_doc:tt])*
            $(#[range($($range:tt)*)])?
            $key:ident: $type:ty = $default:expr => $builder:ident,
        )*}
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug)]
        #[cfg_attr(feature = "plugin", derive(serde::Deserialize, schemars::JsonSchema))]
        #[cfg_attr(feature = "plugin", serde(default))]
        #[non_exhaustive]
        pub struct $name {$(
            $(#[doc = $key_doc])*
            $(#[cfg_attr(feature = "plugin", schemars(range($($range)*)))])?
            pub $key: $type,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default),* }
            }
        }

        impl $name {$(
            #[doc = concat!("Sets [`", stringify!($key), "`](Self::", stringify!($key), ").")]
            pub fn $builder(mut self, $key: $type) -> Self {
                self.$key = $key;
                self
            }
        )*}

        impl $crate::engines::Builtin for $name {
            const KIND: &'static str = $kind;
        }

        #[cfg(feature = "plugin")]
        const _: () = {
            use $crate::engines::spec::{EngineSpec, HeuristicRole};

            #[typetag::deserialize(name = $kind)]
            impl EngineSpec for $name {
                fn kind(&self) -> &'static str {
                    $kind
                }

                fn heuristic_role(&self) -> HeuristicRole {
                    HeuristicRole::$role
                }

                fn shares_growing_tables(&self) -> bool {
                    $crate::Engine::is_blind_to_ties(self)
                }
            }
        };
    };
}

/// Makes each `module::Engine` public, selectable from a config, and part of the checks.
macro_rules! builtin_engines {
    (@list) => { () };
    (@list $first:ident $($rest:ident)*) => { ($first, builtin_engines!(@list $($rest)*)) };
    ($($module:ident::$name:ident,)*) => {
        $(
            mod $module;
            pub use $module::$name;
        )*

        #[cfg(feature = "plugin")]
        #[doc(hidden)]
        pub type List = builtin_engines!(@list $($name)*);

        pub(crate) fn visit_all(visitor: &mut impl EngineVisitor) {
            $(visitor.visit::<$name>();)*
        }
    };
}
