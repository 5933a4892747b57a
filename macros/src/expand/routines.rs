//! Registering init and fini functions.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::companion::{ask, check_function};
use super::entry::Element;
use super::storage::Storage;
use super::symbols::{hook, hook_to};
use super::{Context, ident, images, in_block, near, record, unloaded};
use crate::identity::compilation;
use crate::identity::{Identity, Site};
use crate::message::Phase;
use crate::parse::label;
use crate::parse::reference::Purpose;
use crate::parse::requests::Schedule;
use crate::target::{Layout, Place, Trigger};

/// A reference to a `RoutineId`.
fn identity(id: Identity) -> TokenStream {
    let bytes = Literal::byte_string(format!("{:\0<16}", id.text()).as_bytes());
    quote!(#bytes)
}

/// On bare metal there is only one image, so `after` refers to a record by its symbol.
fn record_symbol(phase: Phase, id: Identity) -> String {
    format!("linkage_{}_{}", phase.name(), id.text())
}

/// What `after` lists for the function `id`. A library is initialised before its users, but
/// finalised after them, so a fini function cannot wait for one there.
pub fn earlier(cx: &Context, phase: Phase, id: Identity) -> TokenStream {
    if cx.target.runs_from_flash {
        let (private, symbol) = (&cx.private, record_symbol(phase, id));
        return quote!({
            unsafe extern "Rust" { #[link_name = #symbol] static __LINKAGE_EARLIER: #private::RoutineRecord; }
            &raw const __LINKAGE_EARLIER as *const ()
        });
    }
    let (identity, mut home) = (identity(id), None);
    if phase == Phase::Fini {
        home = images::require_home(cx, id, images::FINI_IS_ELSEWHERE);
    }
    quote!({ #home *#identity })
}

/// What runs at an item's turn.
#[derive(Clone, Copy)]
pub enum Action {
    Call,
    /// The function has another ABI than Rust's.
    CallForeign,
    /// The item is a static that fills itself when it is first dereferenced.
    Force,
}

/// The items that register the item `name`. They need a block of their own. `check` is an expression that they
/// evaluate at compile time, even if `name` cannot be resolved.
pub fn register(
    cx: &Context,
    schedule: &Schedule,
    name: &Ident,
    action: Action,
    id: Identity,
    check: Option<TokenStream>,
) -> TokenStream {
    let (private, phase, in_flash) = (&cx.private, schedule.phase, cx.target.runs_from_flash);
    let (site, priority) = (
        Site::named(label(name)).at(schedule.written_at),
        schedule.priority,
    );
    let (table, own, rest) = (
        ident(phase.name()),
        ident("__LINKAGE_RECORD"),
        record::last_arguments(cx, &site),
    );
    let place = Place::Routines(phase);
    let within = cx
        .target
        .gathers_by_constructor(&place)
        .then(|| quote!(.__linkage_value));
    let own_id = (!in_flash).then(|| identity(id)).map(|id| quote!(#id,));
    let function = match action {
        Action::Call => quote!(#name),
        Action::CallForeign => quote!(|| #name()),
        Action::Force => {
            let at = near(name.span());
            let force = cx.call_at(at, "force", &quote!(_), &quote_spanned!(at=> &#name));
            quote!(|| #force)
        }
    };
    let mut value = quote!(#private::routine_record(&raw const #own #within, #priority, #own_id #function, #rest));
    if matches!(action, Action::CallForeign) && !in_flash {
        value.extend(quote!(.wrapping(#name as *const ())));
    }
    if !schedule.after.is_empty() {
        let checks = schedule.after.iter().map(|path| check_function(cx, path));
        let earlier = schedule.after.iter().map(|path| {
            ask(
                path,
                Purpose::After {
                    phase,
                    id: id.text(),
                    label: label(name),
                },
            )
        });
        value.extend(quote!(.after(const { #(#checks)* &[#(#earlier),*] })));
    }

    let symbol = in_flash.then(|| record_symbol(phase, id));
    let element = Element {
        set: &quote!(#private::#table::SHARED),
        anchor: &cx.anchor(&site),
        head: &symbol.map(|symbol| quote!(#[unsafe(export_name = #symbol)])),
        name: &own,
        ty: &quote!(#private::RoutineRecord),
        checks: &TokenStream::new(),
        value: &value,
    };
    let mut record = element.define(cx, &place);
    record.extend(record::note(cx, &site, &own));
    let trigger = trigger(
        cx,
        schedule,
        &quote!(#private::#table::trigger::<#priority>),
        check,
    );
    let mut claim = once_per_crate(cx, schedule.phase).unwrap_or_default();
    if schedule.phase == Phase::Fini {
        claim.extend(cx.plain_directives(&images::home(cx, id, images::FINI_IS_ELSEWHERE)));
    }
    quote!(#record #trigger #claim)
}

/// What only the first function of `phase` in a crate needs.
fn once_per_crate(cx: &Context, phase: Phase) -> Option<TokenStream> {
    let (name, table) = (phase.name(), table_identity(phase));
    (compilation::repeats(format!("routine:{name}")) == 0).then_some(())?;
    let (mut items, id) = (
        TokenStream::new(),
        Identity::hash(&[&compilation::this_crate().text(), &table.text()]),
    );
    if cx.target.has_assembler {
        // Two crates with one identity could give two functions one, and `after` would take either.
        let claim = format!(
            "linkage.two_crates_that_look_alike_have_{name}_functions.{}",
            id.text()
        );
        items = in_block(&cx.claim_against_twin(&claim));
    }
    if cx.target.runs_from_flash {
        let (krate, private) = (&cx.krate, &cx.private);
        let kind = ident(if phase == Phase::Init { "Init" } else { "Fini" });
        let descriptor = quote!(#private::table_descriptor(::core::ptr::null(), #krate::format::Kind::#kind, #krate::format::Bounds::NONE));
        items.extend(unloaded::shared_table(
            cx,
            &Place::Routines(phase),
            &quote!(#private::RoutineRecord),
            &descriptor,
        ));
    } else if !cx.target.has_bounds_per_image() {
        items.extend(images::require_home(
            cx,
            table,
            images::LINKAGE_IS_ELSEWHERE,
        ));
    }
    Some(items)
}

fn table_identity(phase: Phase) -> Identity {
    Identity::hash(&[phase.name(), env!("CARGO_PKG_VERSION")])
}

/// Has the loader call `run` at the function's turn, and evaluates `check`.
fn trigger(
    cx: &Context,
    schedule: &Schedule,
    run: &TokenStream,
    check: Option<TokenStream>,
) -> TokenStream {
    let private = &cx.private;
    let failure = "a fini function could not be registered";
    let at_exit = |condition: &TokenStream| {
        quote! {
            unsafe extern "C" {
                safe fn atexit(_: unsafe extern "C" fn()) -> ::core::ffi::c_int;
            }
            // wasm runs constructors again before each exported function.
            static __LINKAGE_REGISTERED: #private::Gate = #private::Gate::new();
            if #condition __LINKAGE_REGISTERED.enter() {
                ::core::assert!(atexit(#run) == 0, #failure);
            }
        }
    };
    // To the linker, `late` is the last priority. The dispatcher keeps the two apart.
    let priority = u16::try_from(schedule.priority).unwrap_or(u16::MAX);
    let mut items = match cx.target.trigger(schedule.phase, priority) {
        // A constant of its own for the check would slow the build by a tenth.
        Trigger::Pointer(section) => return hook_to(&section, &quote!({ #check #run })),
        Trigger::AtExitOfCommand(section) => {
            hook(section, &at_exit(&quote!(#private::is_command() &&)))
        }
        Trigger::AtExit {
            register,
            per_thread,
        } => {
            let mut hooks = hook(register, &at_exit(&TokenStream::new()));
            hooks.extend(per_thread.map(|section| {
                quote! {
                    #[used]
                    #[unsafe(link_section = #section)]
                    static __LINKAGE_PER_THREAD: #private::TlsCallback = #private::on_thread;
                }
            }));
            hooks
        }
        Trigger::AtUnload(section) => hook(
            section,
            &quote! {
                type Pointer = *mut ::core::ffi::c_void;
                unsafe extern "C" {
                    static __dso_handle: ::core::primitive::u8;
                    fn __cxa_atexit(_: unsafe extern "C" fn(Pointer), _: Pointer, _: Pointer) -> ::core::ffi::c_int;
                }
                extern "C" fn __linkage_finish(_: Pointer) { #run() }
                // SAFETY: the handler is in the image that the handle names.
                ::core::assert!(
                    unsafe { __cxa_atexit(__linkage_finish, ::core::ptr::null_mut(), &raw const __dso_handle as Pointer) } == 0,
                    #failure
                );
            },
        ),
        Trigger::None => TokenStream::new(),
    };
    items.extend(check.map(|check| in_block(&check)));
    items
}

/// The two ways to the table of `phase`, for `src/routines`: `SHARED`, and `of_this_image()` if there may be several
/// images.
pub fn table(cx: &Context, phase: Phase) -> TokenStream {
    let (place, stored) = (Place::Routines(phase), quote!(RoutineRecord));
    // SAFETY: only `register` adds to the storage.
    let set = |storage| quote!(unsafe { Routines::__new(#storage, ::core::ptr::null()) });

    let mut storage = Storage::of_table(cx, &place, &stored);
    if !cx.target.has_bounds_per_image() {
        storage.directives +=
            &images::home(cx, table_identity(phase), images::LINKAGE_IS_ELSEWHERE);
    }
    let (definitions, shared) = (storage.definitions(cx), set(storage.value(cx)));
    let shared = quote! {
        /// The table of the image that holds this crate.
        pub static SHARED: Routines = { #definitions #shared };
    };
    if cx.target.runs_from_flash {
        return shared;
    }
    let own = if cx.target.has_bounds_per_image() {
        // An image that calls this has a function, so the section exists there.
        let layout = Layout {
            needs_empty_entry: false,
            ..cx.target.format.layout(&place)
        };
        let Storage {
            items,
            bounds,
            directives,
            ..
        } = Storage::in_section(cx, &layout, &stored);
        let directives = (cx.target.has_assembler && !directives.is_empty()).then(|| {
            // SAFETY: there is no instruction.
            quote!(unsafe { ::core::arch::asm!(#directives, options(nomem, nostack, preserves_flags)) };)
        });
        let set = set(quote!(crate::storage::Storage::section(#bounds)));
        quote!(#items #directives #set)
    } else {
        set(quote!(SHARED.storage))
    };
    quote! {
        #shared

        #[inline(always)]
        fn of_this_image() -> Routines { #own }
    }
}
