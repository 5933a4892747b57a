//! What firmware says only to tools. `src/firmware/notes.rs` writes the bytes.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::storage::Storage;
use super::symbols::load_object;
use super::{Context, ident, in_block};
use crate::identity::{Identity, Site};
use crate::target::Place;

/// A kind of note.
struct Kind {
    /// Its name in `NoteKind`.
    name: &'static str,
    /// How many addresses its fields have, and then how many `u32`.
    fields: (usize, usize),
}

const TABLE: Kind = Kind {
    name: "Table",
    fields: (4, 0),
};
const ORIGIN: Kind = Kind {
    name: "Origin",
    fields: (1, 3),
};

/// The note of the set or table in `storage`, or else of a type's registry. `descriptor` is a `Descriptor`, and
/// `tag` the tag that follows it.
pub fn table(
    cx: &Context,
    id: Identity,
    descriptor: &TokenStream,
    tag: &TokenStream,
    storage: Option<&Storage>,
) -> TokenStream {
    let (krate, private) = (&cx.krate, &cx.private);
    let arguments = quote!(&__LINKAGE_DESCRIPTOR, #tag);
    let bytes = quote!(&#private::flatten::<{ #private::flat_len(#arguments) }>(#arguments));
    let note = if cx.target.has_assembler {
        let (mut fields, mut operands) = (".dc.a 0, 0, 0, 0\n".to_owned(), TokenStream::new());
        if let Some(storage) = storage {
            fields = format!(".dc.a {}\n", storage.symbols.join(", "));
            fields += &storage.directives;
            operands = storage.operands.clone();
        }
        assembled(cx, TABLE, id, &bytes, &fields, &operands)
    } else {
        let bounds = storage.map_or(quote!(#krate::format::Bounds::NONE), |storage| {
            storage.bounds.clone()
        });
        let fields = quote!({
            let #krate::format::Bounds { start, stop, .. } = #bounds;
            #private::Fields([start.cast(), stop.cast(), ::core::ptr::null(), ::core::ptr::null()], [])
        });
        loaded(cx, TABLE, id, &bytes, &fields)
    };
    let block = in_block(
        &quote!(const __LINKAGE_DESCRIPTOR: #krate::format::Descriptor = #descriptor; #note),
    );
    // Copying a large description takes many steps, but it ends.
    quote!(#[allow(long_running_const_eval)] #block)
}

/// The note of a table that all crates add to, whose records are of type `stored`. Each crate that adds to it has
/// one, so that a program without records has none.
pub fn shared_table(
    cx: &Context,
    place: &Place,
    stored: &TokenStream,
    descriptor: &TokenStream,
) -> TokenStream {
    let (storage, id) = (
        Storage::of_table(cx, place, stored),
        Identity::of_text("note", &place.name(), Span::call_site()),
    );
    let (items, note) = (
        &storage.items,
        table(cx, id, descriptor, &quote!([0; 8]), Some(&storage)),
    );
    in_block(&quote!(#items #note))
}

/// The note that says where the record `record` was written. `text` is that of an `Origin`.
pub fn origin(cx: &Context, site: &Site, record: &dyn ToTokens, text: &TokenStream) -> TokenStream {
    let (id, bytes, ordinal) = (
        Identity::hash(&[&site.anchor]),
        quote!(#text.as_bytes()),
        site.ordinal,
    );
    in_block(&if cx.target.has_assembler {
        let fields = format!(".dc.a {{record}}\n.long {{line}}, {{column}}, {ordinal}\n");
        let operands = quote!(record = sym #record, line = const ::core::line!(), column = const ::core::column!());
        assembled(cx, ORIGIN, id, &bytes, &fields, &operands)
    } else {
        let private = &cx.private;
        let fields = quote!(#private::Fields([&raw const #record as _], [::core::line!(), ::core::column!(), #ordinal]));
        loaded(cx, ORIGIN, id, &bytes, &fields)
    })
}

/// Defines `__LinkageNote`, which has `bytes`.
fn holder(cx: &Context, id: Identity, bytes: &TokenStream) -> TokenStream {
    let (private, id) = (&cx.private, id.number());
    quote! {
        struct __LinkageNote;
        impl #private::Unloaded for __LinkageNote {
            const ID: ::core::primitive::u64 = #id;
            const BYTES: &'static [::core::primitive::u8] = #bytes;
        }
    }
}

/// `fields` are directives, which take `operands`.
fn assembled(
    cx: &Context,
    kind: Kind,
    id: Identity,
    bytes: &TokenStream,
    fields: &str,
    operands: &TokenStream,
) -> TokenStream {
    let (krate, private, holder) = (&cx.krate, &cx.private, holder(cx, id, bytes));
    let ((addresses, numbers), kind) = (kind.fields, ident(kind.name));
    let head = quote! {
        size = const #krate::format::unloaded::size_field(::core::mem::size_of::<*const ()>() * #addresses + 4 * #numbers),
        kind = const #krate::format::unloaded::NoteKind::#kind as ::core::primitive::u8,
    };
    // Naming the pieces keeps the optimiser from dropping them before their assembly is written.
    let template = Literal::string(&format!(
        ".pushsection .linkage.notes,\"R\",%progbits\n.asciz \"linkage3\"\n.long {{size}}\n.byte {{kind}}\n.quad {}\n{fields}.popsection\n/* {{pieces}} */",
        id.0
    ));
    let (note, load) = (
        cx.directives(
            &template,
            &quote!(pieces = sym __LINKAGE_PIECES, #head #operands),
        ),
        load_object(),
    );
    quote! {
        #holder
        static __LINKAGE_PIECES: [extern "C" fn(); #private::piece_count::<__LinkageNote>()] =
            #private::pieces::<__LinkageNote, _>();
        #note #load
    }
}

/// `fields` is a `Fields`.
fn loaded(
    cx: &Context,
    kind: Kind,
    id: Identity,
    bytes: &TokenStream,
    fields: &TokenStream,
) -> TokenStream {
    let (krate, private, holder) = (&cx.krate, &cx.private, holder(cx, id, bytes));
    let ((addresses, numbers), kind) = (kind.fields, ident(kind.name));
    quote! {
        #holder
        #[used]
        #[unsafe(link_section = ".linkage.notes")]
        static __LINKAGE_NOTE: #private::LoadedNote<#private::Fields<#addresses, #numbers>, { <__LinkageNote as #private::Unloaded>::BYTES.len() }> =
            #private::loaded_note::<__LinkageNote, _, _>(#krate::format::unloaded::NoteKind::#kind, #fields);
    }
}
