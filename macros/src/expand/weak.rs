//! Weak defaults, and required items, which are the same without the default.
//!
//! The default moves behind the user's name, which from then on leads to a symbol. So every use sees an
//! override, and the optimiser never sees the default in its place. On a target without weak symbols, the
//! symbol is an exported variable that an early constructor of the override writes to.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::companion::{Companion, declared};
use super::symbols::Aliased;
use super::{Context, ident, images, in_block, near, ours, placed_functions, statics, types};
use crate::identity::Identity;
use crate::message::{DeclaredWeak, Facts};
use crate::parse::requests::{Placement, Visibility};
use crate::parse::{Function, Static, label};
use crate::target::plain;

impl DeclaredWeak {
    fn new(placement: &Placement, name: &Ident, id: Identity, is_function: bool) -> Self {
        let (label, is_required) = (label(name), placement.weak.is_none());
        let own_symbol = || match is_required {
            // The linker shows it if nothing defines it.
            true => format!(
                "linkage_required_{}_needs_one_override_{}",
                plain(&label),
                id.text()
            ),
            false => statics::own_symbol(id, name),
        };
        Self {
            is_function,
            id,
            symbol: placement.name().unwrap_or_else(own_symbol),
            label,
            is_hidden: placement.name.is_none() || placement.visibility() == Visibility::Hidden,
            is_required,
        }
    }

    /// Whether its symbol is an alias of the item that is in force, and not a variable that holds that.
    pub(super) fn is_alias(&self, cx: &Context) -> bool {
        cx.target.has_weak_symbols || self.is_required && cx.target.has_assembler
    }

    /// Without an assembler, the function that the override of a required item defines to show that it exists.
    /// On wasm an undefined variable would be null, whereas a module with an undefined function cannot start.
    /// It returns the address of a function's override.
    pub(super) fn proof(&self) -> String {
        format!("{}_found", self.symbol)
    }

    /// Fails the link unless something defines the symbol, which is at `address`.
    fn require(&self, cx: &Context, address: &TokenStream) -> TokenStream {
        if cx.target.has_assembler {
            let hidden = cx.plain_directives(&cx.target.format.hidden_reference(&self.symbol));
            let reference = cx.retain_address(address, self.label.clone());
            return in_block(&quote!(#hidden #reference));
        }
        let (proof, reference) = (
            self.proof(),
            cx.retain_address(&ident("__linkage_proof"), self.label.clone()),
        );
        in_block(
            &quote!(unsafe extern "C" { #[link_name = #proof] fn __linkage_proof() -> *const (); } #reference),
        )
    }

    /// The directive for its visibility.
    pub(super) fn visibility(&self, cx: &Context) -> String {
        match self.is_hidden {
            true => cx.target.format.hidden(&self.symbol),
            false => String::new(),
        }
    }

    /// Makes the symbol a weak alias of `default`.
    fn alias(&self, cx: &Context, default: &Aliased) -> TokenStream {
        let id = self.id.text();
        // Two weak symbols of one name would merge without a word.
        let claim = format!(
            "linkage.two_crates_that_look_alike_declare_the_weak_item.{}.{id}",
            plain(&self.label)
        );
        let directives = cx
            .target
            .weak_alias(&id, &default.decorated(&self.symbol), "{target}")
            + &self.visibility(cx);
        let (alias, claim) = (
            cx.late_directives(&directives, default),
            in_block(&cx.claim_against_twin(&claim)),
        );
        quote!(#alias #claim)
    }

    /// The type and the note that overrides and tools find it by. The type comes first, so that lint
    /// attributes can go before it.
    fn publish(&self, cx: &Context, companion: &Companion, ty: &dyn ToTokens) -> TokenStream {
        let private = &cx.private;
        let mut items = companion.define_type(cx, &quote!(#private::Weak<#ty>));
        let home = images::home(cx, self.id, &images::default_is_elsewhere(self));
        items.extend(in_block(&cx.plain_directives(&home)));
        items.extend(cx.note(
            "weak",
            &self.label,
            &format!("{} {}", self.id.text(), self.symbol),
        ));
        items
    }
}

/// The function under the user's name, and what its macro must know.
pub fn function(
    cx: &Context,
    placement: &Placement,
    function: &Function,
    id: Identity,
) -> (TokenStream, DeclaredWeak) {
    let Function {
        visibility,
        unsafety,
        abi,
        keyword,
        name,
        generics,
        output,
        ..
    } = function;
    let weak = DeclaredWeak::new(placement, name, id, true);

    let mut default = function.clone();
    default.hoist_attributes();
    let lints = default.attributes.lints();
    default.attributes.relax();
    let definition_only = default.attributes.remove("inline cold naked");
    let attributes = std::mem::replace(&mut default.attributes, definition_only);
    default.visibility = syn::Visibility::Inherited;
    default.name = format_ident!(
        "__linkage_default_{}",
        label(name),
        span = near(name.span())
    );
    let default_name = default.name.to_token_stream();
    let mut section = placed_functions::section_attribute(cx, placement, name).unwrap_or_default();
    // A pointer to the item leads to the function that calls the symbol.
    let outer_section = placement.ram.as_ref().map(|_| section.clone());
    section.extend(
        placement
            .ram
            .as_ref()
            .and_then(|_| placed_functions::never_inlined(function)),
    );
    let keep = placed_functions::keep(cx, placement, function, &default_name);

    let (pointer, symbol) = (declared(cx, &ours(name), "Element"), &weak.symbol);
    let mut called = quote!(__LINKAGE_WEAK);
    let callee = if weak.is_alias(cx) {
        let aliased = Aliased::function(cx, function, &default_name, None);
        // LLVM decorates a declaration as we do its symbol.
        let link_name = match aliased.bytes.is_empty() {
            true => cx.target.format.link_name(symbol),
            false => symbol.clone(),
        };
        let declaration = types::foreign(
            function,
            &quote!(#[link_name = #link_name]),
            &ident("__linkage_symbol"),
        );
        let alias = match weak.is_required {
            true => weak.require(cx, &quote!(__linkage_symbol)),
            false => unshared_alias(cx, &weak, &aliased),
        };
        quote! {
            #declaration #alias
            // SAFETY: the default and the override are checked against this type, not against the declaration.
            const __LINKAGE_WEAK: #pointer = unsafe { ::core::mem::transmute(__linkage_symbol as *const ()) };
        }
    } else if weak.is_required {
        let (require, proof) = (weak.require(cx, &TokenStream::new()), weak.proof());
        called = quote!(::core::mem::transmute::<*const (), #pointer>(__linkage_found()));
        quote!(unsafe extern "C" { #[link_name = #proof] fn __linkage_found() -> *const (); } #require)
    } else {
        quote!(#[unsafe(export_name = #symbol)] static mut __LINKAGE_WEAK: #pointer = #default_name;)
    };
    let default =
        (!weak.is_required).then(|| quote!(#section #default const _: #pointer = #default_name;));
    let (parameters, names) = types::named_parameters(function);
    let published = weak.publish(
        cx,
        &Companion {
            visibility,
            name,
            id,
        },
        &types::pointer(function),
    );
    let definition = quote! {
        #attributes #outer_section
        #[inline(always)]
        #visibility #unsafety #abi #keyword #name #generics (#parameters) #output {
            #default #keep #callee
            // SAFETY: the symbol is the default, or an override that was checked against it.
            unsafe { #called(#names) }
        }
        #lints #published
    };
    (definition, weak)
}

/// The optimiser gives functions with equal code one address, and on Mach-O lld would move all of them to
/// the override. So there the symbol is a naked function's, which is never merged.
fn unshared_alias(cx: &Context, weak: &DeclaredWeak, default: &Aliased) -> TokenStream {
    if !cx.target.format.moves_neighbours_of_weak() {
        return weak.alias(cx, default);
    }
    let (jump, alias) = (
        cx.target.cpu.far_jump(),
        weak.alias(cx, &Aliased::plain(&ident("__linkage_unshared"))),
    );
    let operands = default.operands();
    quote! {
        #[unsafe(naked)]
        unsafe extern "C" fn __linkage_unshared() { ::core::arch::naked_asm!(#jump, #operands) }
        #alias
    }
}

pub fn default_static(cx: &Context, placement: &Placement, mut item: Static) -> TokenStream {
    let id = Identity::new("weak", &item.name);
    let weak = DeclaredWeak::new(placement, &item.name, id, false);
    let (allow, public) = (item.attributes.lints(), item.attributes.remove_public());
    let (private, default, symbol) = (&cx.private, ident("__LINKAGE_DEFAULT"), &weak.symbol);
    // The name and its visibility belong to the weak symbol, and not to the default.
    let own = Placement {
        name: None,
        visibility: None,
        ..placement.clone()
    };
    let (placed, beside) = statics::place(cx, &own, &item, &default, true);

    let Static {
        attributes,
        visibility,
        name,
        ty,
        value,
        ..
    } = &item;
    let declaration =
        statics::declaration(cx, &quote!(#public #visibility), false, name, ty, symbol);
    let (keyword, alias) = match cx.target.has_weak_symbols {
        _ if weak.is_required => Default::default(),
        true => (quote!(static), weak.alias(cx, &Aliased::plain(&default))),
        false if cx.target.is_miri => (
            quote!(#[unsafe(export_name = #symbol)] static),
            TokenStream::new(),
        ),
        false => (
            quote!(#[unsafe(export_name = #symbol)] static mut),
            quote!(const _: () = #private::shareable(&raw const #default);),
        ),
    };
    let (companion, expected) = (
        Companion {
            visibility,
            name,
            id,
        },
        declared(cx, &ours(name), "Element"),
    );
    let definition = match weak.is_required {
        true => weak.require(cx, &quote!(&raw const #name)),
        false => quote! {
            #attributes #placed #keyword #default: #ty = #value;
            #alias #beside
            #private::check_storage(&raw const #name, &raw const #default);
        },
    };
    let mut published = weak.publish(cx, &companion, ty);
    published.extend(companion.define_yielding(
        cx,
        &Facts {
            weak: Some(weak),
            ..Facts::default()
        },
    ));
    quote! {
        #declaration
        #allow
        const _: () = {
            #definition
            #private::check_storage(&raw const #name, ::core::ptr::null::<#expected>());
        };
        #allow #published
    }
}
