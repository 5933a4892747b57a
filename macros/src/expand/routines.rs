//! Registering init and fini functions.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::companion::ask;
use super::entry::{Element, origin};
use super::storage::Storage;
use super::symbols::{hook, hook_to};
use super::{Context, ident};
use crate::identity::compilation;
use crate::identity::{Identity, Site};
use crate::message::Phase;
use crate::parse::reference::Purpose;
use crate::parse::requests::Schedule;
use crate::parse::{Function, label};
use crate::target::{Layout, Place, Trigger};

/// A reference to a `RoutineId`.
pub fn identity(id: Identity) -> TokenStream {
    let bytes = Literal::byte_string(format!("{:\0<16}", id.text()).as_bytes());
    quote!(#bytes)
}

/// The items that register `function`. They need a block of their own.
pub fn register(
    cx: &Context,
    schedule: &Schedule,
    function: &Function,
    id: Identity,
) -> TokenStream {
    let (private, name, own) = (&cx.private, &function.name, identity(id));
    let mut routine = match function.abi {
        None => quote!(#private::Routine::new(#own, #name)),
        Some(_) => quote!(#private::Routine::new(#own, || #name()).wrapping(#name as *const ())),
    };
    if !schedule.after.is_empty() {
        let earlier = schedule.after.iter().map(|path| {
            ask(
                path,
                Purpose::After {
                    phase: schedule.phase,
                    id: id.text(),
                    label: label(name),
                },
            )
        });
        routine = quote!(#routine.after(const { &[#(*#earlier),*] }));
    }

    let (site, priority) = (Site::named(label(name)), i32::from(schedule.priority));
    let (table, origin) = (ident(schedule.phase.name()), origin(cx, &site));
    let record = Element {
        set: &quote!(#private::#table::SHARED),
        site: &site.text(),
        head: &TokenStream::new(),
        name: &ident("__LINKAGE_RECORD"),
        ty: &quote!(#private::RoutineRecord),
        checks: &TokenStream::new(),
        value: &quote!(__LINKAGE_ROUTINE.record(#priority, #origin)),
    };
    let record = record.define(cx, &Place::Routines(schedule.phase));
    let trigger = trigger(
        cx,
        schedule,
        &quote!(#private::#table::trigger::<#priority>),
    );
    let claim = claim_crate(cx);
    quote!(static __LINKAGE_ROUTINE: #private::Routine = #routine; #record #trigger #claim)
}

/// Two crates with one identity could give two functions one, and `after` would take either. One claim for
/// the whole crate rules that out.
fn claim_crate(cx: &Context) -> Option<TokenStream> {
    let is_first = cx.target.has_assembler && compilation::repeats("routine".to_owned()) == 0;
    is_first.then(|| {
        let id =
            Identity::hash(&[&compilation::this_crate().text(), env!("CARGO_PKG_VERSION")]).text();
        cx.claim(&format!(
            "linkage.two_crates_that_look_alike_have_init_functions.{id}"
        ))
    })
}

/// Has the loader call `run` at the function's turn.
fn trigger(cx: &Context, schedule: &Schedule, run: &TokenStream) -> TokenStream {
    let private = &cx.private;
    let checked = || quote!(#run(); __LINKAGE_ROUTINE.check_started(););
    let failure = "a fini function could not be registered";
    match cx.target.trigger(schedule.phase, schedule.priority) {
        Trigger::Pointer(section) if cx.target.has_bounds_per_image() => hook_to(&section, run),
        Trigger::Pointer(section) => hook(&section, &checked()),
        Trigger::AtExit(section) => {
            let checked = checked();
            hook(
                section,
                &quote! {
                    unsafe extern "C" {
                        safe fn atexit(_: unsafe extern "C" fn()) -> ::core::ffi::c_int;
                    }
                    extern "C" fn __linkage_finish() { #checked }
                    // wasm runs constructors again before each exported function.
                    static __LINKAGE_REGISTERED: #private::Gate = #private::Gate::new();
                    if __LINKAGE_REGISTERED.enter() {
                        ::core::assert!(atexit(__linkage_finish) == 0, #failure);
                    }
                },
            )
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
    }
}

/// The two ways to the table of `phase`, for `src/routines.rs`: `SHARED` and `of_this_image()`.
pub fn table(cx: &Context, phase: Phase) -> TokenStream {
    let (place, stored) = (Place::Routines(phase), quote!(RoutineRecord));
    // SAFETY: only `register` adds to the storage.
    let set = |storage| quote!(unsafe { Routines::__new(#storage, ::core::ptr::null()) });
    let in_section = |bounds| quote!(crate::storage::Storage::section(#bounds));

    let Storage {
        items,
        bounds,
        registry,
        directives,
    } = Storage::new(cx, &place, &stored);
    let (shared, directives) = (
        set(registry.unwrap_or_else(|| in_section(bounds))),
        cx.plain_directives(&directives),
    );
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
        let set = set(in_section(bounds));
        quote!(#items #directives #set)
    } else {
        set(quote!(SHARED.storage))
    };
    quote! {
        /// The table of the image that holds this crate.
        pub static SHARED: Routines = { #items #directives #shared };

        #[inline(always)]
        fn of_this_image() -> Routines { #own }
    }
}
