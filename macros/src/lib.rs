//! The procedural macros of `linkage`. Use them through that crate.
//!
//! They run on the host, so they decide nothing by target: they parse, validate, and call the small
//! macros of `linkage`'s platform layer.
//!
//! Every user's cold build waits for this crate, and half of that time goes to instantiating generics.
//! So it keeps to `Vec`, loops and `quote!`; `cargo benchmark registry cold-build` shows what a change costs.

mod companion;
mod describe;
mod entry;
mod errors;
mod handler;
mod identity;
mod overrides;
mod placement;
mod routine;
mod set;
mod syntax;
mod vectors;

use proc_macro::TokenStream;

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
    placement::expand(parameters.into(), item.into()).into()
}

/// Declares a `Set`, `OrderedSet` or `Map`: `static NAME: linkage::Set<T>;`.
///
/// With `unsafe, section = "…"` a `Set` covers a section that C fills too. You vouch that all of it is
/// valid values of `T`.
#[proc_macro_attribute]
pub fn set(parameters: TokenStream, item: TokenStream) -> TokenStream {
    set::expand(parameters.into(), item.into()).into()
}

/// Adds a static, or a pointer to a function, to a set: `#[linkage::entry(path::SET)]`.
///
/// An `OrderedSet` takes `order = …`, any `i32` constant. A `Map` needs `key = …`.
#[proc_macro_attribute]
pub fn entry(parameters: TokenStream, item: TokenStream) -> TokenStream {
    entry::expand(parameters.into(), item.into()).into()
}

/// Runs an `fn()` before `main`, or when its library is loaded. Prefer a set or a `LazyLock`.
///
/// `priority = 0..=65535` runs low to high, and is 65535 if left out. `after = path` makes another init
/// function run first, and may be repeated. A panic aborts.
///
/// It needs `unsafe`: you vouch that the function is sound outside `main`, where the standard library
/// promises little.
#[proc_macro_attribute]
pub fn init(parameters: TokenStream, item: TokenStream) -> TokenStream {
    routine::expand(routine::Phase::Init, parameters.into(), item.into()).into()
}

/// Runs an `fn()` after `main`, at `exit`, or when its library is unloaded.
///
/// It takes the parameters of [`init`](macro@init), and priorities run high to low. With `unsafe` you
/// vouch that the function is sound while other threads still run, and whenever `run_fini` is called.
#[proc_macro_attribute]
pub fn fini(parameters: TokenStream, item: TokenStream) -> TokenStream {
    routine::expand(routine::Phase::Fini, parameters.into(), item.into()).into()
}

/// Replaces a `weak` function or static throughout the program: `#[linkage::overrides(path)]`.
#[proc_macro_attribute]
pub fn overrides(parameters: TokenStream, item: TokenStream) -> TokenStream {
    overrides::expand(parameters.into(), item.into()).into()
}

/// Handles one vector of a `vector_table!`, or with `default` all that have no handler.
///
/// A parameter `#[local(initial)] name: &mut T` is state that persists between calls.
#[proc_macro_attribute]
pub fn handler(parameters: TokenStream, item: TokenStream) -> TokenStream {
    handler::expand(parameters.into(), item.into()).into()
}

/// Puts a type's layout in the binary.
///
/// `#[describe(skip)]` leaves a field out. `#[describe(summary = "{id}: {name}")]` on a struct gives it a
/// line for `linkage dump` and debuggers.
#[proc_macro_derive(Describe, attributes(describe))]
pub fn describe(item: TokenStream) -> TokenStream {
    describe::expand(item.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn submit(input: TokenStream) -> TokenStream {
    entry::submit(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn vector_table(input: TokenStream) -> TokenStream {
    vectors::expand(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn after(input: TokenStream) -> TokenStream {
    routine::after(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn once_per_set(input: TokenStream) -> TokenStream {
    set::once_per_set(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn error_at(input: TokenStream) -> TokenStream {
    errors::error_at(input.into()).into()
}

/// Carries an `impl` block's header to `linkage` on a method, which removes it. Otherwise it does nothing.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __impl_header(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

/// Gives all tokens of a declarative macro one location.
///
/// Past some 30,000 expansions in a crate, rustc keeps every distinct span of every expansion in one hash
/// table. With thousands of entries that table outgrows the cache, so a macro that each entry expands
/// should add one span to it, and not one for each token.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn one_span(_: TokenStream, item: TokenStream) -> TokenStream {
    syntax::fragments::located_at(item.into(), proc_macro2::Span::call_site()).into()
}
