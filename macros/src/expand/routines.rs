//! Registering init and fini functions.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{quote, quote_spanned};

use super::companion::{ask, check_function};
use super::entry::{Element, changing, place_and_text, slots};
use super::storage::Storage;
use super::symbols::{hook, hook_to};
use super::{Context, ident, images, in_block, near};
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

/// The same for the function `id`, which another runs after. A library is initialised before its users, but
/// finalised after them, so a fini function cannot wait for one there.
pub fn earlier(cx: &Context, phase: Phase, id: Identity) -> TokenStream {
    let (identity, mut home) = (identity(id), None);
    if phase == Phase::Fini {
        home = images::require_home(cx, id, images::FINI_IS_ELSEWHERE);
    }
    quote!({ #home #identity })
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

/// The items that register the item `name`. They need a block of their own.
pub fn register(
    cx: &Context,
    schedule: &Schedule,
    name: &Ident,
    action: Action,
    id: Identity,
) -> TokenStream {
    let (private, own) = (&cx.private, identity(id));
    let mut routine = match action {
        Action::Call => quote!(#private::Routine::new(#own, #name)),
        Action::CallForeign => {
            quote!(#private::Routine::new(#own, || #name()).wrapping(#name as *const ()))
        }
        Action::Force => {
            let force = cx.call_at(
                near(name.span()),
                "force",
                &quote!(_),
                &quote_spanned!(near(name.span())=> &#name),
            );
            quote!(#private::Routine::new(#own, || #force))
        }
    };
    if !schedule.after.is_empty() {
        let checks = schedule.after.iter().map(|path| check_function(cx, path));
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
        routine = quote!(#routine.after(const { #(#checks)* &[#(*#earlier),*] }));
    }

    let (site, priority) = (Site::named(label(name)), schedule.priority);
    let (table, progress) = (
        ident(schedule.phase.name()),
        changing(cx, "Progress", "NONE"),
    );
    let (slots, site_arguments) = (slots(cx), place_and_text(&site));
    let record = Element {
        set: &quote!(#private::#table::SHARED),
        anchor: &site.anchor,
        head: &TokenStream::new(),
        name: &ident("__LINKAGE_RECORD"),
        ty: &quote!(#private::RoutineRecord),
        checks: &TokenStream::new(),
        value: &quote! {
            #private::RoutineRecord {
                key: #private::Turn { priority: #priority, progress: #progress },
                value: &#routine,
                slots: #slots,
                site: #private::Site::new(#site_arguments),
            }
        },
    };
    let record = record.define(cx, &Place::Routines(schedule.phase));
    let trigger = trigger(
        cx,
        schedule,
        &quote!(#private::#table::trigger::<#priority>),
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
    (cx.target.has_assembler && compilation::repeats(format!("routine:{name}")) == 0).then(|| {
        // Two crates with one identity could give two functions one, and `after` would take either.
        let id = Identity::hash(&[&compilation::this_crate().text(), &table.text()]).text();
        let mut items = in_block(&cx.claim(&format!(
            "linkage.two_crates_that_look_alike_have_{name}_functions.{id}"
        )));
        if !cx.target.has_bounds_per_image() {
            items.extend(images::require_home(
                cx,
                table,
                images::LINKAGE_IS_ELSEWHERE,
            ));
        }
        items
    })
}

fn table_identity(phase: Phase) -> Identity {
    Identity::hash(&[phase.name(), env!("CARGO_PKG_VERSION")])
}

/// Has the loader call `run` at the function's turn.
fn trigger(cx: &Context, schedule: &Schedule, run: &TokenStream) -> TokenStream {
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
    match cx.target.trigger(schedule.phase, priority) {
        Trigger::Pointer(section) => hook_to(&section, run),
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
        mut directives,
    } = Storage::new(cx, &place, &stored);
    if !cx.target.has_bounds_per_image() {
        directives += &images::home(cx, table_identity(phase), images::LINKAGE_IS_ELSEWHERE);
    }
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
