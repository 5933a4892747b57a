#![doc = include_str!("../README.md")]

// Each macro goes through `parse`, `validate` and `expand`, in the order that `pipeline`
// gives. What depends on the object format is in `target`. `docs/architecture.md` traces an expansion.
//
// This crate cannot link to the guide. So a label that a macro defines as `crate` is defined again, as a page of
// the guide, where `linkage` re-exports that macro.

mod errors;
mod expand;
mod identity;
mod message;
mod order;
mod parse;
mod pipeline;
mod summary;
mod target;
mod validate;

use proc_macro::TokenStream;

use parse::Kind;

/// Controls where a static or function goes, whether it is kept, and its symbol.
///
/// ```
/// #[linkage::linkage(used, align = 64)]
/// static PARAMS: [u32; 4] = [1, 2, 3, 4];
///
/// #[cfg_attr(target_os = "linux", linkage::linkage(section = "hot_code"))]
/// fn checksum() -> u32 {
///     PARAMS.iter().sum()
/// }
///
/// fn main() {
///     assert_eq!((&raw const PARAMS).addr() % 64, 0);
///     assert_eq!(checksum(), 10);
/// }
/// ```
///
/// For methods and associated functions, also put `#[linkage::linkage]` on the `impl` block. The guide's
/// [placement] page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `section = "…"` | Puts the storage or code in that section. |
/// | `used` | Keeps the item through the optimiser, LTO and the linker's dead stripping. |
/// | `align = N` | Makes its address a multiple of N, a power of two. |
/// | `name = "…"` | Gives it exactly that symbol. Needs `unsafe`. |
/// | `visibility = "…"` | `default`, `hidden` or `protected`. Goes with `name`. |
/// | `weak` | Lets one [`overrides`](macro@overrides) replace it. |
/// | `ram` | Puts it in RAM, and keeps a function from being inlined. What the function calls stays in flash. |
/// | `noinit` | Lets a static keep its value over a reset. It is a `MaybeUninit`, or needs `unsafe`. |
/// | `generic` | Places every instance of a generic function, and keeps it from being inlined. Goes only with `section` or `ram`. |
/// | `unsafe` | Vouches for a `name`, or for a section that may not suit the item. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// A parameter that the target cannot honour is a compile error, so choose with `cfg_attr`.
///
/// - A section's name is `SEGMENT,section` on Apple targets, and has at most 8 bytes on Windows. wasm has none.
/// - `ram` and `noinit` are for bare metal only. There a static in a section of your own is a `MaybeUninit`, or
///   needs `unsafe`, and so it does on systems such as ESP-IDF and AVR, which also lack `weak`.
/// - `align` is at most 4096 on Windows and Apple targets.
/// - `align` on a function, and `visibility` other than `default`, need a CPU with stable assembly.
///
/// [placement]: crate
#[proc_macro_attribute]
pub fn linkage(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Linkage, parameters.into(), item.into()).into()
}

/// Declares a `Set`, an `OrderedSet` or a `Map`, which gathers entries from every crate of the program.
///
/// ```
/// #[linkage::set]
/// pub static PRIMES: linkage::Set<u32>;
///
/// linkage::submit!(PRIMES, 2);
/// linkage::submit!(PRIMES, 3);
///
/// fn main() {
///     assert_eq!(PRIMES.iter().sum::<u32>(), 5);
/// }
/// ```
///
/// The static has no value, and its visibility decides who may add to it. The element is `Sync` and not
/// zero-sized. The guide's [sets] page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `unsafe, section = "…"` | Makes a plain `Set` cover a section that C fills too. You vouch that all of it is valid elements. |
/// | `per_image` | Lets each Rust `dylib` keep its own entries. Without it, an entry outside the set's `dylib` fails the link. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// - On wasm, constructors gather the entries, and `section` is a compile error.
/// - On bare metal a plain `Set` is in flash, so its element cannot have interior mutability.
/// - On systems that can only place items, such as ESP-IDF and AVR, it is a compile error.
///
/// [sets]: crate
#[proc_macro_attribute]
pub fn set(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Set, parameters.into(), item.into()).into()
}

/// Adds a static, or a pointer to a function, to a [`set`](macro@set).
///
/// ```
/// #[linkage::set]
/// static COMMANDS: linkage::Map<&'static str, fn(u32) -> u32>;
///
/// #[linkage::entry(COMMANDS, key = "double")]
/// fn double(number: u32) -> u32 {
///     number * 2
/// }
///
/// #[linkage::entry(COMMANDS, key = "square")]
/// static SQUARE: fn(u32) -> u32 = |number| number * number;
///
/// fn main() {
///     assert!(COMMANDS.values().map(|run| run(3)).eq([6, 9]));
/// }
/// ```
///
/// A static has exactly the element's type, and is the element. `linkage::submit!` adds an entry that has no name.
/// An entry in a dependency that nothing names is lost without [`link_dependencies!`]. See the guide's [sets] page.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | The set's path | Comes first. |
/// | `order = …` | For an `OrderedSet`: any `i32` constant. The default is 0. |
/// | `key = …` | A `Map` needs it: a string or an integer, as a literal or a constant. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// It works wherever sets do. On wasm a static in a plain `Set` is a wrapper that dereferences to the element.
///
/// [sets]: crate
#[proc_macro_attribute]
pub fn entry(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Entry, parameters.into(), item.into()).into()
}

/// Runs an `fn()` before `main`, or when its library is loaded. Prefer a set or a `LazyLock`.
///
/// ```
/// use std::sync::Mutex;
///
/// static STARTED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
///
/// #[linkage::init(unsafe, after = start_log)]
/// fn start_metrics() {
///     STARTED.lock().unwrap().push("metrics");
/// }
///
/// #[linkage::init(unsafe)]
/// fn start_log() {
///     STARTED.lock().unwrap().push("log");
/// }
///
/// fn main() {
///     assert_eq!(*STARTED.lock().unwrap(), ["log", "metrics"]);
/// }
/// ```
///
/// It runs once, and a panic aborts. On a static that is a `LazyLock`, it fills that at its turn. The guide's
/// [init] page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `unsafe` | Required. You vouch that the function is sound outside `main`, where the standard library promises little. |
/// | `priority = …` | 0 to 65535, low first, or `late`, which comes after all. The default is 65535. |
/// | `after = path` | Makes another init function run first. It may be repeated. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// - On bare metal and UEFI, start-up code calls `linkage::run_init()`.
/// - On ELF with a loader, priorities interleave with those of C's constructors.
/// - Under Miri, and on systems that can only place items, such as ESP-IDF and AVR, it is a compile error.
///
/// [init]: crate
#[proc_macro_attribute]
pub fn init(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Init, parameters.into(), item.into()).into()
}

/// Runs an `fn()` after `main`, at `exit`, or when its library is unloaded.
///
/// ```
/// use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
///
/// static FLUSHED: AtomicBool = AtomicBool::new(false);
///
/// #[linkage::fini(unsafe)]
/// fn flush() {
///     FLUSHED.store(true, Relaxed);
/// }
///
/// #[linkage::fini(unsafe, after = flush)]
/// fn close() {
///     assert!(FLUSHED.load(Relaxed));
/// }
///
/// fn main() {
///     assert!(!FLUSHED.load(Relaxed));
/// }
/// ```
///
/// It runs once, and a panic aborts. The guide's [init] page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `unsafe` | Required. You vouch that the function is sound while other threads still run, and whenever `run_fini` is called. |
/// | `priority = …` | As for [`init`](macro@init), but `late` comes first and then high to low. |
/// | `after = path` | Makes another fini function run first. It may be repeated. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// - Where there is no exit, the program calls `linkage::run_fini()`: on bare metal, UEFI and
///   `wasm32-unknown-unknown`, in a WASI library, and on Emscripten without `-sEXIT_RUNTIME`.
/// - Under Miri, and on systems that can only place items, such as ESP-IDF and AVR, it is a compile error.
///
/// [init]: crate
#[proc_macro_attribute]
pub fn fini(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Fini, parameters.into(), item.into()).into()
}

/// Replaces a `weak` function or static throughout the program, or supplies a [`required`](macro@required) one.
///
/// ```
/// mod library {
///     #[linkage::linkage(weak)]
///     pub fn on_idle() -> &'static str {
///         "spin"
///     }
/// }
///
/// #[linkage::overrides(library::on_idle)]
/// fn sleep() -> &'static str {
///     "sleep"
/// }
///
/// fn main() {
///     assert_eq!(library::on_idle(), "sleep");
/// }
/// ```
///
/// Another signature or type is a compile error, and a second override fails the build. The guide's [overriding]
/// page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | The item's path | Comes first. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// - It works within one program or shared library.
/// - On MinGW, and on CPUs without stable assembly such as wasm, an early constructor installs the override of a
///   weak item. On bare metal with such a CPU that is a compile error, as is overriding a static under Miri.
/// - On systems that can only place items, such as ESP-IDF and AVR, it is a compile error.
///
/// [overriding]: crate
#[proc_macro_attribute]
pub fn overrides(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Overrides, parameters.into(), item.into()).into()
}

/// Declares a function or an immutable static that exactly one [`overrides`](macro@overrides) supplies.
///
/// ```
/// mod clock {
///     #[linkage::required]
///     pub fn now() -> u64;
/// }
///
/// #[linkage::overrides(clock::now)]
/// fn read_timer() -> u64 {
///     7
/// }
///
/// fn main() {
///     assert_eq!(clock::now(), 7);
/// }
/// ```
///
/// With no override, or two, the build fails. The guide's [overriding] page has all the rules.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// - On `wasm32-unknown-unknown` a missing override is an import, so the module fails to load.
/// - On Emscripten only a library crate can supply a static.
/// - On systems that can only place items, such as ESP-IDF and AVR, it is a compile error.
///
/// [overriding]: crate
#[proc_macro_attribute]
pub fn required(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Required, parameters.into(), item.into()).into()
}

/// Links every crate that this one depends on, so that no entry, override or init function is forgotten.
///
/// ```
/// linkage::link_dependencies!(except = [other_allocator]);
///
/// fn main() {}
/// ```
///
/// rustc leaves out a dependency that nothing names. Write this once, in the crate root. It does not reach the
/// dependencies of a dependency. See the guide's [sets] page.
///
/// # Parameters
///
/// | Parameter | Effect |
/// |---|---|
/// | `except = [one, two]` | Leaves those crates out. A name that is not a dependency in this build is ignored. |
///
/// # Platforms
///
/// It is the same on every target. A `staticlib` that C links also needs `--whole-archive`, or its like.
///
/// [sets]: crate
#[proc_macro]
pub fn link_dependencies(input: TokenStream) -> TokenStream {
    pipeline::link_dependencies(input.into()).into()
}

/// Handles an interrupt vector of a device crate or of a `vector_table!`, or all that have no handler.
///
/// ```
/// # #[cfg(target_os = "linux")] {
/// linkage::vector_table! {
///     #[section = "timer_vectors"]
///     pub unsafe mod timers { TIMER_0 }
/// }
///
/// #[linkage::handler(timers::TIMER_0)]
/// fn tick(#[local(0)] count: &mut u32) {
///     *count += 1;
///     println!("tick {count}");
/// }
///
/// // SAFETY: this stands in for the CPU, and nothing else enters the vector.
/// unsafe { timers::VECTORS[0].unwrap()() };
/// # }
/// ```
///
/// With an svd2rust crate, whose `rt` feature is on:
///
/// ```
/// #[cfg(target_os = "none")]
/// #[linkage::handler(unsafe, interrupt = lm3s6965::Interrupt::GPIOA)]
/// fn button() {}
/// ```
///
/// A handler returns nothing or `!`, and Rust code cannot name it. The guide's [firmware] page has all the rules.
///
/// # Parameters
///
/// The attribute takes one of the first three.
///
/// | Parameter | Effect |
/// |---|---|
/// | A vector's path | Handles that vector of a `vector_table!`. |
/// | `unsafe, interrupt = Enum::Variant` | Handles the vector of that name in the runtime's table. You vouch that there is one, that it never preempts itself or runs on two cores at once, and that if it cannot be masked, it keeps off what critical sections guard. |
/// | `default` | Handles every vector that has no other handler. On a Cortex-M and on RISC-V it is also the runtime's `DefaultHandler`, for all that can be masked. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// | The function may take | It gets |
/// |---|---|
/// | `#[local(initial)] name: &mut T` | State that persists between calls. The default handler has none. |
/// | `&linkage::ExceptionFrame` | The stacked registers. |
/// | `i16` | In the default handler, the interrupt's number, which is negative for an exception. |
///
/// # Platforms
///
/// It needs an ELF target with stable assembly. `interrupt` is for bare metal only, and the frame and the number
/// for a Cortex-M only.
///
/// [firmware]: crate
#[proc_macro_attribute]
pub fn handler(parameters: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::attribute(Kind::Handler, parameters.into(), item.into()).into()
}

/// Puts a type's layout in the binary, for `linkage dump`, debuggers and the check of [plugins].
///
/// ```
/// #[derive(linkage::Describe)]
/// #[describe(summary = "{id}: {name}")]
/// struct Device {
///     id: u16,
///     name: &'static str,
///     #[describe(skip)]
///     driver: &'static (dyn std::fmt::Debug + Sync),
/// }
///
/// #[linkage::set]
/// static DEVICES: linkage::Set<Device>;
///
/// linkage::submit!(DEVICES, Device { id: 7, name: "timer", driver: &() });
///
/// fn main() {
///     assert_eq!(DEVICES[0].name, "timer"); // `linkage dump` shows `7: timer`
/// }
/// ```
///
/// It goes on a struct, or on an enum that has no fields or has `repr(C)` or an integer `repr`. It adds constant
/// data for the type, and no code.
///
/// # Parameters
///
/// They go in `#[describe(…)]`.
///
/// | Parameter | Effect |
/// |---|---|
/// | `skip` | On a field: leaves it out, so that its type needs no description. |
/// | `summary = "…"` | On a struct: one line for people. `{field}` is a field, and `{{` and `}}` are braces. |
/// | `crate = path` | Says where `linkage` is, if it is renamed or re-exported. |
///
/// # Platforms
///
/// It exists wherever sets do. On wasm the file holds no entries to decode, as constructors gather them.
///
/// [plugins]: crate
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

/// Expands to the parser of summary templates, so that readers use the one that checked them.
#[doc(hidden)]
#[proc_macro]
pub fn summary_parser(_: TokenStream) -> TokenStream {
    include_str!("summary.rs")
        .parse()
        .expect("it is a module of this crate")
}

/// Carries a word from one of our attributes to another on the same item. It is named after the release
/// series, so that another series leaves it alone.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __linkage_0_1(word: TokenStream, item: TokenStream) -> TokenStream {
    pipeline::marker(word.into(), item.into()).into()
}
