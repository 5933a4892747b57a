//! `#[derive(Describe)]`.

mod enums;
mod lifetimes;
mod options;
mod stand_ins;

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::errors::Errors;
use crate::syntax::{Data, DataType, Field, GenericKind, mentions, types};
use options::{Options, Repr};
use stand_ins::StandIns;

/// A block whose value is the description of the concrete type `ty`, or null if it has none.
pub fn if_described(krate: &TokenStream, ty: &TokenStream) -> TokenStream {
    let mut stand_ins = StandIns::new(krate, None);
    let description = stand_ins.probe(ty);
    let items = stand_ins.items;
    quote!({ #items #description })
}

/// The parts of a `Type` that differ between structs and enums.
struct Body {
    shape: TokenStream,
    fields: TokenStream,
    variants: TokenStream,
    niche: TokenStream,
}

/// Writes the description of one type.
struct Writer<'a> {
    krate: &'a TokenStream,
    /// The type as the description can name it.
    own: TokenStream,
    is_generic: bool,
    stand_ins: StandIns<'a>,
    errors: &'a mut Errors,
}

/// One field, described.
struct Part {
    field: TokenStream,
    /// `(offset, niche)`, unless the field is skipped.
    niche: Option<TokenStream>,
}

impl Writer<'_> {
    /// A static cannot use the type's lifetimes or `Self`.
    fn localise(&self, ty: &TokenStream) -> TokenStream {
        match self.is_generic {
            true => ty.clone(),
            false => types::detached(ty.clone(), &self.own),
        }
    }

    fn parts(
        &mut self,
        fields: &[Field],
        offset: &dyn Fn(usize, &TokenTree) -> TokenStream,
    ) -> Vec<Part> {
        let krate = self.krate;
        let part = |(index, field): (usize, &Field)| {
            let (ty, name, offset) = (
                self.localise(&field.ty),
                field.label(),
                offset(index, &field.member),
            );
            if options::is_skipped(field, self.errors) {
                let field = quote!(#krate::format::Field::new::<#ty>("", #offset, #krate::format::TypeRef::NONE));
                return Part { field, niche: None };
            }
            let described = self.stand_ins.replace(&ty);
            let at = field.ty.span().resolved_at(Span::call_site());
            let described = quote_spanned!(at=> <#described as #krate::Describe>);
            Part {
                field: quote!(#krate::format::Field::new::<#ty>(#name, #offset, #described::TYPE)),
                niche: Some(quote!((#offset, #described::NICHE))),
            }
        };
        fields.iter().enumerate().map(part).collect()
    }

    fn structure(&mut self, fields: &[Field]) -> Body {
        let (krate, own) = (self.krate, self.own.clone());
        let parts = self.parts(fields, &|_, member| {
            quote!(::core::mem::offset_of!(#own, #member))
        });
        let (fields, niches) = (
            parts.iter().map(|part| &part.field),
            parts.iter().filter_map(|part| part.niche.as_ref()),
        );
        Body {
            shape: quote!(Struct),
            fields: quote!(#(#fields),*),
            variants: TokenStream::new(),
            niche: quote!(#krate::__private::Niche::among::<#own>(&[#(#niches),*])),
        }
    }
}

/// A type parameter that only skipped fields use needs no description.
fn is_in_described_field(data: &Data, parameter: &TokenStream) -> bool {
    let is_in = |fields: &[Field]| {
        fields.iter().any(|field| {
            !options::is_skipped(field, &mut Errors::default())
                && mentions(&field.ty, &[&parameter.to_string()]).is_some()
        })
    };
    match data {
        Data::Struct(fields) => is_in(fields),
        Data::Enum(variants) => variants.iter().any(|variant| is_in(&variant.fields)),
        Data::Union => false,
    }
}

pub fn expand(item: TokenStream) -> TokenStream {
    let Some(input) = DataType::parse(item.clone()) else {
        return crate::errors::deferred(item, "`Describe` cannot read this type's syntax");
    };
    let mut errors = Errors::default();
    let Options { krate, summary } = Options::parse(&input, &mut errors);
    let repr = Repr::parse(&input);

    let (mut declarations, mut bounds, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for parameter in &input.generics {
        declarations.push(parameter.declaration.clone());
        let name = &parameter.name;
        if parameter.kind != GenericKind::Type {
            continue;
        } else if is_in_described_field(&input.data, name) {
            bounds.push(quote!(#name: #krate::Describe));
            arguments.push(quote!(<#name as #krate::Describe>::TYPE));
        } else {
            arguments.push(quote!(#krate::format::TypeRef::NONE));
        }
    }
    let (ty, predicates) = (input.own_type(), &input.predicates);
    let impl_generics = quote!(<#(#declarations),*>);
    let where_clause = quote!(where #(#bounds,)* #predicates);
    let label = input.name.unraw().to_string();
    let is_generic = input.is_generic();
    let own = if is_generic {
        quote!(Self)
    } else {
        types::detached(ty.clone(), &TokenStream::new())
    };

    let stand_ins = StandIns::new(&krate, is_generic.then_some(&input));
    let mut writer = Writer {
        krate: &krate,
        own,
        is_generic,
        stand_ins,
        errors: &mut errors,
    };
    let body = match &input.data {
        Data::Struct(fields) => Some(writer.structure(fields)),
        Data::Enum(variants) => writer.enumeration(&input.keyword, variants, &repr),
        Data::Union => {
            writer.errors.at(&input.keyword, "nothing says which field of a union is valid; put it in a struct, with `#[describe(skip)]`");
            None
        }
    };
    let Writer {
        own,
        stand_ins: StandIns { items, .. },
        ..
    } = writer;
    // After a mistake the type is still described, so that its users add no errors.
    let Body {
        shape,
        fields,
        variants,
        niche,
    } = body.unwrap_or_else(|| Body {
        shape: quote!(Opaque),
        fields: TokenStream::new(),
        variants: TokenStream::new(),
        niche: quote!(::core::option::Option::None),
    });

    let (flags, lifetimes) = (repr.flags(&krate), lifetimes::digest(&input));
    let template = summary.clone().unwrap_or_default();
    let description = quote! {
        #krate::format::Type {
            flags: #flags,
            length: #lifetimes as ::core::primitive::usize,
            arguments: #krate::format::List::new(&[#(#arguments),*]),
            fields: #krate::format::List::new(&[#fields]),
            variants: #krate::format::List::new(&[#variants]),
            summary: #krate::format::Text::of(#template),
            ..#krate::format::Type::of::<#own>(#krate::format::Shape::#shape, <#own as #krate::__private::Named>::NAME)
        }
    };
    // A static lets a type refer to itself, and is in the binary only once.
    let reference = match is_generic {
        true => quote!(#krate::format::TypeRef::new(&#description)),
        false => quote!({
            static __LINKAGE_TYPE: #krate::format::Type = #description;
            #krate::format::TypeRef(&raw const __LINKAGE_TYPE)
        }),
    };
    let note = summary.map(|summary| {
        let template = options::percent_encode(&summary);
        quote!(#krate::__note_of! { "summary", #label, #template })
    });
    let allow = mentions(&item, &["deprecated"]).map(|_| quote!(#[allow(deprecated)]));
    errors.before(quote! {
        #allow
        const _: () = {
            #items
            #note

            #[automatically_derived]
            impl #impl_generics #krate::__private::Named for #ty #where_clause {
                const NAME: &'static ::core::primitive::str = ::core::concat!(::core::module_path!(), "::", #label);
            }

            #[automatically_derived]
            unsafe impl #impl_generics #krate::Describe for #ty #where_clause {
                const TYPE: #krate::format::TypeRef = #reference;
                const NICHE: ::core::option::Option<#krate::__private::Niche> = #niche;
            }
        };
    })
}
