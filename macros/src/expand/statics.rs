//! All that our attributes make of a static.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::companion::{Companion, ask};
use super::routines::{self, Action};
use super::symbols::Aliased;
use super::{Context, entry, ident, in_block, near, sets, types, vouched, weak};
use crate::identity::{Identity, Site, compilation};
use crate::message::Facts;
use crate::parse::marker::Marker;
use crate::parse::reference::Purpose;
use crate::parse::requests::{Placement, Schedule, Visibility};
use crate::parse::{Kind, Requests, Static, label};
use crate::target::{Role, plain};

pub fn expand(
    cx: &Context,
    requests: &Requests,
    mut item: Static,
    mut written: TokenStream,
) -> TokenStream {
    let placement = &requests.placement;
    let mut additions = vouched(&requests.vouchers, &item.attributes);
    let checks = suits_section(cx, placement, &item);
    if let Some(schedule) = requests.schedules.first() {
        additions.extend(forced(cx, schedule, &item));
    }
    // Our own `unsafe` raises the lint beside the item, not in it.
    if item.attributes.expects("unsafe_code") {
        item.attributes.relax();
    }
    if placement.moves().is_some() && item.attributes.may_hold_macro() {
        item.attributes.push(Marker::Moved.attribute(&cx.krate));
    }
    if placement.weak.is_some() || requests.find(Kind::Required).is_some() {
        let definition = weak::default_static(cx, placement, item);
        return quote!(#definition #checks #additions);
    } else if let Some(align) = &placement.align {
        let definition = aligned(cx, placement, item, align.value);
        return quote!(#definition #checks #additions);
    }

    let mut beside = None;
    if placement.any().is_some() {
        let name = item.name.clone();
        let items = if requests.overrides.is_empty() {
            // An entry is kept by its set.
            let needs_used = requests.entries.is_empty() && item.attributes.find("used").is_none();
            let (attributes, items) = place(cx, placement, &item, &name, needs_used);
            item.attributes.insert(0, attributes);
            items
        } else {
            cx.retain_address(&quote!(&raw const #name), label(&name))
        };
        beside = (!items.is_empty()).then(|| {
            let (allow, items) = (item.attributes.lints(), in_block(&items));
            quote!(#allow #items)
        });
        written = item.to_token_stream();
    }
    let definition = if let Some(declaration) = &requests.set {
        sets::declare(cx, &item, declaration)
    } else if let Some(request) = requests.entries.first() {
        entry::of_static(request, &item)
    } else if let Some(path) = requests.overrides.first() {
        ask(
            path,
            Purpose::Override {
                site: Site::named(label(&item.name)),
                subject: entry::undefined(&item),
            },
        )
    } else {
        written
    };
    quote!(#definition #beside #checks #additions)
}

/// Makes the lazy static `item` take a turn among the init functions.
fn forced(cx: &Context, schedule: &Schedule, item: &Static) -> TokenStream {
    let Static {
        visibility, name, ..
    } = item;
    let id = Identity::new("function", name);
    let (lints, registration) = (
        item.attributes.lints(),
        in_block(&routines::register(
            cx,
            schedule,
            name,
            Action::Force,
            id,
            None,
        )),
    );
    let (companion, facts) = (
        Companion {
            visibility,
            name,
            id,
        },
        Facts {
            routines: vec![(schedule.phase, id)],
            ..Facts::default()
        },
    );
    let (witness, companion) = (
        companion.define_witness(),
        companion.define_yielding(cx, &facts),
    );
    quote!(#lints #registration #witness #companion)
}

/// The attributes for the static `storage`, which holds the value of `item`, and the items to go beside it.
pub fn place(
    cx: &Context,
    placement: &Placement,
    item: &Static,
    storage: &Ident,
    needs_used: bool,
) -> (TokenStream, TokenStream) {
    // Otherwise the optimiser takes the first value of a `noinit` static to be the one that is written here.
    let used = placement
        .word("used noinit")
        .filter(|_| needs_used)
        .map(|_| quote!(#[used]));
    let (section, export) = (
        section_attribute(cx, placement, &item.name),
        export_attribute(placement),
    );
    let retain = placement
        .used
        .as_ref()
        .map(|_| cx.retain(storage, label(&item.name)));
    let (visibility, zeros) = (
        visibility(cx, placement, None, &Aliased::plain(storage)),
        is_zeros(cx, placement, item, storage),
    );
    let unfilled = placement
        .noinit
        .as_ref()
        .map(|_| require_unfilled_section(cx));
    (
        quote!(#used #section #export),
        quote!(#retain #visibility #zeros #unfilled),
    )
}

fn section_attribute(cx: &Context, placement: &Placement, name: &Ident) -> Option<TokenStream> {
    let section = firmware_section(placement, name).or_else(|| {
        let (section, id) = (placement.section()?, Identity::new("section", name));
        Some(cx.target.format.input_section(&section, &id.text()))
    })?;
    Some(quote!(#[unsafe(link_section = #section)]))
}

/// The section of the item `name`, if it has `ram` or `noinit`. Start-up code copies `.data` from flash, and leaves
/// `.uninit` alone.
pub fn firmware_section(placement: &Placement, name: &Ident) -> Option<String> {
    let stem = match placement.word("ram noinit")? == "ram" {
        true => ".data.linkage_ram",
        false => ".uninit.linkage",
    };
    Some(format!("{stem}_{}", Identity::new("section", name).text()))
}

/// Fails the link unless the script has an `.uninit`, whose start it calls `__suninit`. A linker's message shows
/// the name or the section of the reference.
fn require_unfilled_section(cx: &Context) -> TokenStream {
    let private = &cx.private;
    in_block(&quote! {
        unsafe extern "C" { static __suninit: ::core::primitive::u8; }
        #[used]
        #[unsafe(link_section = ".rodata.linkage.noinit_needs_a_linker_script_with_an_uninit_section")]
        static __linkage_noinit_needs_a_linker_script_with_an_uninit_section: #private::Address = #private::Address(&raw const __suninit as _);
    })
}

pub fn export_attribute(placement: &Placement) -> Option<TokenStream> {
    let name = &placement.name.as_ref()?.value;
    (placement.visibility() != Visibility::Hidden).then(|| quote!(#[unsafe(export_name = #name)]))
}

/// Gives `target` its visibility. `owner` is the type whose method it is.
pub fn visibility(
    cx: &Context,
    placement: &Placement,
    owner: Option<&TokenStream>,
    target: &Aliased,
) -> Option<TokenStream> {
    let name = placement.name()?;
    match placement.visibility() {
        Visibility::Default => None,
        Visibility::Hidden => Some(cx.hidden_alias(owner, &name, target)),
        Visibility::Protected => Some(cx.directives_of(
            owner,
            &cx.target.format.protected(&name),
            &TokenStream::new(),
        )),
    }
}

/// The symbol of an item that has no `name`.
pub fn own_symbol(id: Identity, name: &Ident) -> String {
    format!("linkage_{}_{}", id.text(), plain(&label(name)))
}

/// Declares the static that users see, as another name for `symbol`. `head` is its attributes and visibility.
pub fn declaration(
    cx: &Context,
    head: &dyn ToTokens,
    is_mutable: bool,
    name: &Ident,
    ty: &dyn ToTokens,
    symbol: &str,
) -> TokenStream {
    let private = &cx.private;
    let (safety, mutability) = match is_mutable {
        true => (None, Some(quote!(mut))),
        false => (Some(quote!(safe)), None),
    };
    let keyword = quote_spanned!(name.span()=> static);
    // rustdoc would show the type as it is spelt below, and it never evaluates a static.
    if compilation::is_rustdoc() {
        return quote!(#head #keyword #mutability #name: #ty = ::core::unreachable!(););
    }
    let (name, import) = types::foreign_name(head, name);
    // SAFETY: each caller defines the symbol, and checks that what is stored there has this type.
    quote! {
        unsafe extern "Rust" {
            #[link_name = #symbol]
            #head #safety #keyword #mutability #name: <fn(&'static ()) -> #ty as #private::Elided>::Static;
        }
        #import
    }
}

/// Only a type can raise a static's alignment. So the value is stored in a wrapper, and the user's name,
/// with the user's type, is declared at the same address.
fn aligned(cx: &Context, placement: &Placement, mut item: Static, align: u32) -> TokenStream {
    let symbol = placement
        .name()
        .unwrap_or_else(|| own_symbol(Identity::new("aligned", &item.name), &item.name));
    let (allow, public) = (item.attributes.lints(), item.attributes.remove_public());
    let storage = ident(&format!("__LINKAGE_STORAGE_{}", label(&item.name)));
    let (mut placed, mut beside) = place(cx, placement, &item, &storage, true);
    match placement.name {
        Some(_) => {}
        None if cx.target.has_assembler => {
            beside.extend(cx.hidden_alias(None, &symbol, &Aliased::plain(&storage)))
        }
        None => placed.extend(quote!(#[unsafe(export_name = #symbol)])),
    }
    let Static {
        attributes,
        visibility,
        mutability,
        name,
        ty,
        value,
        ..
    } = &item;
    let declaration = declaration(
        cx,
        &quote!(#public #visibility),
        mutability.is_some(),
        name,
        ty,
        &symbol,
    );
    let (private, align) = (&cx.private, Literal::u32_unsuffixed(align));
    quote! {
        #declaration
        #allow
        const _: () = {
            #[repr(C, align(#align))]
            struct __LinkageAligned<T> { value: T }
            const fn __linkage_unwrap<T>(__linkage_storage: *const __LinkageAligned<T>) -> *const T {
                __linkage_storage.cast()
            }
            const _: () = #private::check_storage(&raw const #name, __linkage_unwrap(&raw const #storage));
            #attributes #placed
            static #mutability #storage: __LinkageAligned<#ty> = __LinkageAligned { value: #value };
            #beside
        };
    }
}

/// Has rustc check what the section needs of the static's type.
fn suits_section(cx: &Context, placement: &Placement, item: &Static) -> Option<TokenStream> {
    let span = match &placement.section {
        _ if placement.is_vouched => return None,
        Some(section) => section.value.span(),
        None => placement.noinit.as_ref()?.span(),
    };
    let Static {
        attributes,
        name,
        ty,
        ..
    } = item;
    let role = placement
        .section()
        .map_or(Ok(Role::Uninitialised), |section| {
            cx.target.format.role(&section)
        });
    let is_unfilled = match role.ok()? {
        Role::Uninitialised | Role::CustomUnfilled => true,
        Role::ReadOnly | Role::CustomInText => false,
        _ => return None,
    };
    // The address ties the copy of the type to the static. In a constant that has a name and is never
    // used, it does not hide the static from the dead-code lint.
    let (private, krate) = (&cx.private, cx.crate_at(span));
    let check = match is_unfilled {
        true => {
            quote!(const __LINKAGE_CHECK: () = #private::uninitialised::<#ty>(&raw const #name);)
        }
        false => quote_spanned! {near(span)=>
            #krate::__a_static_with_interior_mutability_needs_unsafe_to_go_in_this_section! { #name: #ty }
        },
    };
    // To that lint, whatever allows dead code is in use.
    let unused = (attributes.expects("dead_code") || attributes.expects("unused"))
        .then(|| quote!(#[warn(dead_code)]));
    let (allow, check) = (attributes.lints(), in_block(&check));
    Some(quote!(#allow #unused #check))
}

/// Checks a value in a section that holds only zeros. The assembler would too, but it cannot say where.
fn is_zeros(
    cx: &Context,
    placement: &Placement,
    item: &Static,
    storage: &Ident,
) -> Option<TokenStream> {
    let section = &placement.section.as_ref()?.value;
    cx.target
        .format
        .role(&section.value())
        .ok()
        .filter(|role| *role == Role::Zeros)?;
    let (private, ty) = (&cx.private, &item.ty);
    let arguments = quote!(&raw const #storage, #private::Readable::<#ty>::LEN);
    let check = cx.call_at(near(section.span()), "check_zeros", &quote!(_), &arguments);
    // Unlike a constant, a static may read a mutable one.
    Some(quote! {
        static __LINKAGE_ZEROS: () = {
            use #private::Unreadable as _;
            // SAFETY: this runs at compile time.
            unsafe { #check }
        };
    })
}
