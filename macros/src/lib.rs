//! The procedural macros of `linkage`. Use them through that crate.
//!
//! Each macro goes through `parse`, `validate` and `expand`, in the order that `pipeline`
//! gives. What depends on the object format is in `target`. `docs/architecture.md` traces an expansion.

mod errors;
mod expand;
mod identity;
mod message;
mod order;
mod parse;
mod pipeline;
mod target;
mod validate;

use proc_macro::TokenStream;

use parse::Kind;

/// Controls where a static or function goes, and its symbol.
///
/// | Parameter | Effect |
/// |---|---|
/// | `section = "…"` | Puts the storage or code in that section. |
/// | `used` | Keeps the item through the optimiser, LTO and the linker's dead stripping. |
/// | `align = N` | Makes its address a multiple of N. |
/// | `name = "…"` | Gives it exactly that symbol. Needs `unsafe`. |
/// | `visibility = "…"` | `default`, `hidden` or `protected`. Goes with `name`. |
/// | `weak` | Lets one [`overrides`](macro@overrides) replace it. |
/// | `unsafe` | Vouches for what the compiler cannot check. |
/// | `crate = path` | Says where `linkage` is. Every macro takes it. |
///
/// For methods and associated functions, also put `#[linkage::linkage]` on the `impl` block.
#[proc_macro_attribute]
pub fn linkage(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Linkage, parameters.into(), item.into()).into()
}

/// Declares a `Set`, `OrderedSet` or `Map`: `static NAME: linkage::Set<T>;`.
///
/// With `unsafe, section = "…"` a `Set` covers a section that C fills too. You vouch that all of it is
/// valid values of `T`.
///
/// An entry on the other side of a Rust `dylib`'s boundary fails the link, unless the set is `per_image`.
#[proc_macro_attribute]
pub fn set(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Set, parameters.into(), item.into()).into()
}

/// Adds a static, or a pointer to a function, to a set: `#[linkage::entry(path::SET)]`.
///
/// An `OrderedSet` takes `order = …`, any `i32` constant. A `Map` needs `key = …`.
#[proc_macro_attribute]
pub fn entry(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Entry, parameters.into(), item.into()).into()
}

/// Runs an `fn()` before `main`, or when its library is loaded. Prefer a set or a `LazyLock`.
///
/// `priority = 0..=65535` runs low to high, and is 65535 if left out; `priority = late` comes after all.
/// `after = path` makes another init function run first, and may be repeated. A panic aborts.
///
/// On a static that is a `LazyLock`, it fills that at its turn.
///
/// It needs `unsafe`: you vouch that the function is sound outside `main`, where the standard library
/// promises little.
#[proc_macro_attribute]
pub fn init(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Init, parameters.into(), item.into()).into()
}

/// Runs an `fn()` after `main`, at `exit`, or when its library is unloaded.
///
/// It takes the parameters of [`init`](macro@init), and priorities run high to low. With `unsafe` you
/// vouch that the function is sound while other threads still run, and whenever `run_fini` is called.
#[proc_macro_attribute]
pub fn fini(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Fini, parameters.into(), item.into()).into()
}

/// Replaces a `weak` function or static throughout the program: `#[linkage::overrides(path)]`.
#[proc_macro_attribute]
pub fn overrides(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Overrides, parameters.into(), item.into()).into()
}

/// Declares a function or an immutable static that exactly one [`overrides`](macro@overrides) supplies:
/// `pub fn now() -> u64;`. With none, or two, the link fails.
#[proc_macro_attribute]
pub fn required(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Required, parameters.into(), item.into()).into()
}

/// Links every crate that this one depends on, so that no entry, override or init function is forgotten.
///
/// Write it once, in the crate root. `except = [one, two]` leaves those crates out.
#[proc_macro]
pub fn link_dependencies(input: TokenStream) -> TokenStream {
    pipeline::link_dependencies(input.into()).into()
}

/// Handles one vector of a `vector_table!`, or with `default` all that have no handler.
///
/// A parameter `#[local(initial)] name: &mut T` is state that persists between calls.
#[proc_macro_attribute]
pub fn handler(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Handler, parameters.into(), item.into()).into()
}

/// Puts a type's layout in the binary.
///
/// `#[describe(skip)]` leaves a field out. `#[describe(summary = "{id}: {name}")]` on a struct gives it a
/// line for `linkage dump` and debuggers.
#[proc_macro_derive(Describe, attributes(describe))]
pub fn describe(item: TokenStream) -> TokenStream {
    pipeline::describe(item.into()).into()
}

/// Answers a request that has come through `__target!`, and so starts with the target's facts.
#[doc(hidden)]
#[proc_macro]
pub fn expand(input: TokenStream) -> TokenStream {
    pipeline::with_target(input.into()).into()
}

/// Takes the path of `linkage`, the target's facts, and the input of `linkage::submit!`.
#[doc(hidden)]
#[proc_macro]
pub fn submit(input: TokenStream) -> TokenStream {
    pipeline::submit(input.into()).into()
}

/// Takes a set's identity and path. For a crate's first entry in another crate's set, it tells that set so.
#[doc(hidden)]
#[proc_macro]
pub fn first_entry(input: TokenStream) -> TokenStream {
    pipeline::first_entry(input.into())
        .unwrap_or_default()
        .into()
}

/// Carries a word from one of our attributes to another on the same item. It is named after the release
/// series, so that another series leaves it alone.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __linkage_0_1(word: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::marker(word.into(), item.into()).into()
}
