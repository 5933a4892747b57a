//! Describing a type.

mod enums;
mod lifetimes;
mod shown;
mod stand_ins;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::{ident, near, types};
use crate::identity::Identity;
use crate::parse::describe::{Data, Described, Field, Repr};
use crate::parse::{label, mention};
use stand_ins::StandIns;

/// A block whose value is the description of the concrete type `ty`, or null if it has none.
pub fn if_described(krate: &TokenStream, ty: &Type) -> TokenStream {
    let mut stand_ins = StandIns::new(krate, None);
    let description = stand_ins.probe(ty.clone());
    let items = stand_ins.items;
    match items.is_empty() {
        true => description,
        false => quote!({ #items #description }),
    }
}

/// The parts of a `Type` that differ between structs and enums.
struct Body {
    shape: &'static str,
    fields: TokenStream,
    variants: TokenStream,
    /// The constant that leads to its niche.
    niche: TokenStream,
}

/// Writes the description of one type.
struct Writer<'a> {
    krate: &'a TokenStream,
    /// The type as the description can name it.
    own: TokenStream,
    is_generic: bool,
    stand_ins: StandIns<'a>,
}

impl Writer<'_> {
    /// A static cannot use the type's lifetimes or `Self`.
    fn localise(&self, ty: &Type) -> Type {
        match self.is_generic {
            true => ty.clone(),
            false => stand_ins::reparsed(types::detached(ty, &self.own)),
        }
    }

    /// The `Field` of `field`, and the niche of its type.
    fn field(&mut self, field: &Field, offset: &TokenStream) -> (TokenStream, TokenStream) {
        let (krate, ty) = (self.krate, self.localise(&field.ty));
        let (name, description, niche) = if field.is_skipped {
            (
                String::new(),
                quote!(#krate::format::TypeRef::NONE),
                quote!(::core::option::Option::None),
            )
        } else {
            let mut described = ty.clone();
            self.stand_ins.replace(&mut described);
            let described =
                quote_spanned!(near(field.ty.span())=> <#described as #krate::Describe>);
            (
                field.label(),
                quote!(#described::TYPE),
                quote!(#described::NICHE),
            )
        };
        (
            quote!(#krate::format::Field::new::<#ty>(#name, #offset, #description),),
            niche,
        )
    }

    /// Each `offset_of!` is a constant that rustc checks, so it is written once.
    fn structure(&mut self, fields: &[Field]) -> Body {
        let (krate, own) = (self.krate, self.own.clone());
        let (mut described, mut parts) = (TokenStream::new(), TokenStream::new());
        for (index, field) in fields.iter().enumerate() {
            let member = &field.member;
            let (field, niche) =
                self.field(field, &quote!(#krate::__private::offset::<#own>(#index)));
            described.extend(field);
            parts.extend(quote!((::core::mem::offset_of!(#own, #member), #niche),));
        }
        Body {
            shape: "Struct",
            fields: described,
            variants: TokenStream::new(),
            niche: quote!(const PARTS: #krate::__private::Parts = &[#parts];),
        }
    }
}

/// The type's name, with its parameters as its arguments.
fn own_type(input: &Described) -> TokenStream {
    let (name, (_, arguments, _)) = (&input.name, input.generics.split_for_impl());
    quote!(#name #arguments)
}

/// A type that `is_describable` denies still gets a description, so that its users add no errors.
pub fn expand(input: &Described, is_describable: bool) -> TokenStream {
    let (krate, ty, is_generic) = (&input.krate, own_type(input), input.is_generic());
    let own = match is_generic {
        true => quote!(Self),
        false => types::detached(&ty, &TokenStream::new()),
    };
    let stand_ins = StandIns::new(krate, is_generic.then_some(input));
    let mut writer = Writer {
        krate,
        own: own.clone(),
        is_generic,
        stand_ins,
    };
    let Body {
        shape,
        fields,
        variants,
        niche,
    } = match &input.data {
        Data::Struct(fields) => writer.structure(fields),
        Data::Enum(variants) if is_describable => writer.enumeration(variants, &input.repr),
        _ => Body {
            shape: "Opaque",
            fields: TokenStream::new(),
            variants: TokenStream::new(),
            niche: TokenStream::new(),
        },
    };

    let (mut bounds, mut arguments) = (TokenStream::new(), TokenStream::new());
    let is_borrowing = input.generics.lifetimes().next().is_some();
    let mut has_lifetimes = quote!(#is_borrowing);
    for parameter in input.generics.type_params() {
        // A parameter that only skipped fields use needs no description.
        let name = &parameter.ident;
        let mut all = input.fields().into_iter();
        if all
            .any(|(_, field)| !field.is_skipped && mention(&field.ty, &name.to_string()).is_some())
        {
            bounds.extend(quote!(#name: #krate::Describe,));
            arguments.extend(quote!(<#name as #krate::Describe>::TYPE,));
            has_lifetimes.extend(quote!(|| <#name as #krate::Describe>::HAS_LIFETIMES));
        } else {
            arguments.extend(quote!(#krate::format::TypeRef::NONE,));
        }
    }
    let (parameters, _, clause) = input.generics.split_for_impl();
    clause
        .map(|clause| &clause.predicates)
        .to_tokens(&mut bounds);

    let (shape, mut flags) = (ident(shape), flags(krate, &input.repr));
    let (mut shows_lifetimes, mut claims) = (None, Vec::new());
    if is_borrowing {
        let answer = shown::in_fields(input);
        shows_lifetimes = Some(quote!(const SHOWS_LIFETIMES: ::core::primitive::bool = #answer;));
        claims.extend(shown::claims(input));
        // An `if` would keep a generic type's description from being promoted to a constant.
        flags.extend(quote! {
            | <#own as #krate::Describe>::SHOWS_LIFETIMES as ::core::primitive::usize
                * #krate::format::flags::LIFETIMES_SHOWN
        });
    }
    let (name, lifetimes) = (
        label(&input.name),
        Literal::u64_suffixed(lifetimes::digest(input)),
    );
    let summary = input
        .summary
        .as_ref()
        .map(syn::LitStr::value)
        .unwrap_or_default();
    let identity = match is_generic {
        true => Identity(0),
        false => Identity(Identity::new("type", &input.name).0 | 1),
    }
    .number();
    let path = quote!(::core::concat!(::core::module_path!(), "::", #name));
    let description = quote! {
        #krate::format::Type::derived::<#own>(
            #krate::format::Shape::#shape, #path, #flags, #lifetimes, &[#arguments], &[#fields], &[#variants], #summary, #identity,
        )
    };
    // Only a generic type stands in for itself.
    let named = is_generic.then(|| {
        quote! {
            #[automatically_derived]
            impl #parameters #krate::__private::Named for #ty where #bounds {
                const NAME: &'static ::core::primitive::str = #path;
            }
        }
    });
    let reference = match is_generic {
        true => quote!(#krate::format::TypeRef::new(&#description)),
        false => in_static(krate, &description),
    };
    let note = input.summary.as_ref().map(|_| {
        let template = percent_encoded(&summary);
        quote!(#krate::__target! { summary #name #template })
    });
    let (allow, items) = (
        input
            .has_deprecated_part
            .then(|| quote!(#[allow(deprecated)])),
        writer.stand_ins.items,
    );
    quote! {
        #allow
        const _: () = {
            #items #note #named

            // SAFETY: every size, offset and tag in the description comes from the compiler.
            #[automatically_derived]
            unsafe impl #parameters #krate::Describe for #ty where #bounds {
                const TYPE: #krate::format::TypeRef = #reference;
                #niche
                const HAS_LIFETIMES: ::core::primitive::bool = #has_lifetimes;
                #shows_lifetimes
            }

            #(
                #[automatically_derived]
                unsafe impl #parameters #krate::__private::Meets<#claims> for #ty #clause {}
            )*
        };
    }
}

/// A `TypeRef` to `description`. A static lets a type refer to itself, and is in the binary only once.
fn in_static(krate: &TokenStream, description: &TokenStream) -> TokenStream {
    quote!({
        static __LINKAGE_TYPE: #krate::format::Type = #description;
        #krate::format::TypeRef(&raw const __LINKAGE_TYPE)
    })
}

fn flags(krate: &TokenStream, repr: &Repr) -> TokenStream {
    flag_list(
        krate,
        &[
            (repr.is_c, "REPR_C"),
            (repr.is_packed, "PACKED"),
            (repr.is_transparent, "TRANSPARENT"),
        ],
    )
}

/// The union of those named flags that hold.
fn flag_list(krate: &TokenStream, flags: &[(bool, &str)]) -> TokenStream {
    let mut union = quote!(0);
    for (_, name) in flags.iter().filter(|flag| flag.0) {
        let name = ident(name);
        union.extend(quote!(| #krate::format::flags::#name));
    }
    union
}

/// Makes `text` one field of a note, and harmless inside assembly.
fn percent_encoded(text: &str) -> String {
    let mut encoded = String::new();
    for byte in text.bytes() {
        match byte.is_ascii_alphanumeric() {
            true => encoded.push(byte.into()),
            false => encoded += &format!("%{byte:02X}"),
        }
    }
    encoded
}
