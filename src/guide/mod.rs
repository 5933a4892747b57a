//! The guide. This module exists only in the documentation.
//!
//! Start with [`sets`], or with [`migrating`] if you come from inventory, linkme or ctor.
//!
//! # Other pages
//!
//! These are Markdown files, in the repository and in the source of the `linkage-attr` package.
//!
//! | File | Topic |
//! |---|---|
//! | `docs/inspect.md` | The `linkage` command: `list`, `dump`, `layout`, `check` and `debugger` |
//! | `docs/stubs.md` | `linkage stub` |
//! | `docs/performance.md` | Figures beside the peers, with their method |
//! | `CHANGELOG.md` | What changed, and the steps to upgrade |
//! | `docs/format.md` | The metadata in a binary |
//! | `docs/architecture.md`, `docs/development.md` | Working on linkage itself |

// A page links to another by a label, which it defines as a file. `links.txt` comes first and defines each label
// as an item, and in Markdown the first definition wins.
macro_rules! pages {
    ($($page:ident)*) => {$(
        // Left out of doctests, so that those are named after the page's own lines.
        #[cfg_attr(not(doctest), doc = include_str!("links.txt"))]
        #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}
pages!(firmware init migrating overriding placement platforms plugins sets);

/// The header that adds C entries to a set, `include/linkage.h`.
///
#[doc = concat!("```c\n", include_str!("../../include/linkage.h"), "```")]
pub mod c_header {}

// Only its examples are of use here.
#[cfg(doctest)]
#[doc = include_str!("../../docs/inspect.md")]
mod inspect {}
