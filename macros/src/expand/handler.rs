//! Interrupt handlers.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Path, Type};

use super::companion::ask;
use super::{Context, functions, ident, in_block, placed_functions};
use crate::parse::fragments::{guarded, tokens};
use crate::parse::marker::Marker;
use crate::parse::reference::Purpose;
use crate::parse::requests::{Handler, Placement};
use crate::parse::{Attributes, Function, Parameter, Received, Requests, label, ungrouped};
use crate::target::{Cpu, HALT_UNLESS_MASKABLE, PASS_FRAME, READ_EXCEPTION};

/// The symbol of the handler for vectors that have none.
pub const DEFAULT: &str = "LINKAGE_DEFAULT_HANDLER";

/// Takes `#[local]` off the parameters, and gives the initial value of each that has one.
pub fn take_locals(function: &mut Function) -> Vec<Option<TokenStream>> {
    let initial = |parameter: &mut Parameter| {
        let local = parameter.attributes.remove("local").0.into_iter().next()?;
        Some(guarded(&tokens(Attributes::arguments(&local))))
    };
    function.parameters.iter_mut().map(initial).collect()
}

/// How the entry comes by a handler's arguments, and passes them on.
#[derive(Default)]
struct Arguments {
    /// The locals.
    statics: TokenStream,
    values: TokenStream,
    /// The parameters of the function that passes them on, and their names.
    parameters: TokenStream,
    names: TokenStream,
    has_frame: bool,
}

impl Arguments {
    /// Takes `#[local]` off the parameters. `frame` is the name of the entry's own.
    fn new(cx: &Context, function: &mut Function, frame: &Ident) -> Self {
        let (krate, mut arguments) = (&cx.krate, Self::default());
        let received = Vec::from_iter(function.parameters.iter().map(Parameter::received));
        for (index, initial) in take_locals(function).into_iter().enumerate() {
            let parameter = &function.parameters[index];
            let conditions = parameter.attributes.clone().remove("cfg");
            let (ty, value) = match (received[index], parameter.ty.as_ref().map(ungrouped)) {
                (Received::Local, Some(Type::Reference(reference))) => {
                    let (state, ty) = (format_ident!("__LINKAGE_LOCAL_{index}"), &reference.elem);
                    arguments
                        .statics
                        .extend(quote!(#conditions static mut #state: #ty = #initial;));
                    // SAFETY: it was vouched that a vector never runs twice at once.
                    (quote!(&mut #ty), quote!(unsafe { &mut *&raw mut #state }))
                }
                (Received::Frame, _) => {
                    arguments.has_frame = true;
                    (quote!(&#krate::ExceptionFrame), frame.to_token_stream())
                }
                _ => (quote!(::core::primitive::i16), interrupt_number()),
            };
            // A wrong type is reported at the parameter.
            let span = Span::mixed_site().located_at(parameter.ty.span());
            let name = format_ident!("__linkage_argument_{index}", span = span);
            arguments.values.extend(quote!(#conditions #value,));
            arguments.parameters.extend(quote!(#conditions #name: #ty,));
            arguments.names.extend(quote!(#conditions #name,));
        }
        arguments
    }
}

fn interrupt_number() -> TokenStream {
    let number = Ident::new("__linkage_number", Span::mixed_site());
    // SAFETY: it only reads a register.
    quote!({
        let #number: ::core::primitive::i16;
        unsafe { ::core::arch::asm!(#READ_EXCEPTION, out(reg) #number, options(nomem, nostack, preserves_flags)) };
        #number - 16
    })
}

/// A function of ours that goes where `placement` puts the handler `function`.
///
/// It shares the handler's section: the optimiser moves the body into it, and a handler in RAM may have to run
/// while flash is busy.
fn beside_handler(
    cx: &Context,
    placement: &Placement,
    function: &Function,
    head: &TokenStream,
    body: TokenStream,
) -> TokenStream {
    let section = function.attributes.find("link_section");
    let mut own = Function::parse_head
        .parse2(quote!(#section #head))
        .unwrap_or_else(|_| function.clone());
    own.body = Some(Group::new(Delimiter::Brace, body));
    let placement = Placement {
        section: placement.section.clone(),
        ram: placement.ram.clone(),
        // The vector points at the entry, so that is what `align` is about.
        align: placement.align.clone(),
        ..Placement::default()
    };
    placed_functions::free(cx, &placement, own).0
}

pub fn expand(
    cx: &Context,
    requests: &Requests,
    request: &Handler,
    mut function: Function,
) -> TokenStream {
    let (krate, placement) = (&cx.krate, &requests.placement);
    let (name, entry_name) = (function.name.clone(), ident("__linkage_entry"));
    let frame = Ident::new("__linkage_frame", Span::mixed_site());
    let Arguments {
        statics,
        values,
        parameters,
        names,
        has_frame,
    } = Arguments::new(cx, &mut function, &frame);

    // An alias would not do: the assembler lets a later function of the same name replace it.
    let export = match request {
        Handler::Device(variant) => Some(symbol_of(variant)),
        _ => None,
    };
    let export = export.map(|symbol| quote!(#[unsafe(export_name = #symbol)]));
    let (head, body) = (
        quote!(#export unsafe extern "C" fn #entry_name()),
        quote!(#statics __linkage_lend(#values)),
    );
    let entry = if has_frame {
        let (framed, stub) = (
            quote!(unsafe extern "C" fn __linkage_framed(#frame: &#krate::ExceptionFrame)),
            quote!(::core::arch::naked_asm!(#PASS_FRAME, target = sym __linkage_framed)),
        );
        let mut both = beside_handler(cx, placement, &function, &framed, body);
        both.extend(beside_handler(
            cx,
            placement,
            &function,
            &quote!(#[unsafe(naked)] #head),
            stub,
        ));
        both
    } else {
        beside_handler(cx, placement, &function, &head, body)
    };

    let for_runtime = match request {
        Handler::Default => for_runtime(cx, placement, &function, &entry_name),
        _ => None,
    };

    // Nothing outside the block can name the function, so nothing can call it.
    function.visibility = syn::Visibility::Inherited;
    let mut others = function.attributes.clone();
    others.remove("doc");
    if others.may_hold_macro() {
        function.attributes.push(Marker::Moved.attribute(&cx.krate));
    } else if others.0.is_empty() && requests.applied.len() == 1 {
        // With its only caller it makes one frame in every profile. Another attribute may rule that out.
        function.attributes.push(quote!(#[inline(always)]));
    }
    let (written, of_body) = (
        function.to_token_stream(),
        Placement {
            align: None,
            ..placement.clone()
        },
    );
    let allow = function.attributes.lints();
    let function = functions::expand(cx, requests, &of_body, function, written);

    let label = label(&name);
    let install = match request {
        Handler::Vector(vector) => ask(
            vector,
            Purpose::Handler {
                label,
                entry: entry_name,
            },
        ),
        Handler::Device(variant) => of_device(cx, variant, &label),
        Handler::Default => install(cx, DEFAULT, &label, &entry_name),
    };
    in_block(&quote! {
        #function
        // The borrows end with this call, whatever another attribute makes of the signature.
        #allow
        #[inline(always)]
        fn __linkage_lend(#parameters) { #name(#names) }
        #entry #for_runtime #install
    })
}

/// A device crate's table refers to a symbol named after each variant, which its script aliases to
/// `DefaultHandler` unless something defines it.
fn symbol_of(variant: &Path) -> String {
    let last = variant.segments.last();
    last.map(|last| label(&last.ident)).unwrap_or_default()
}

fn of_device(cx: &Context, variant: &Path, label: &str) -> TokenStream {
    let (mut owner, symbol) = (variant.clone(), symbol_of(variant));
    owner.segments.pop();
    owner.segments.pop_punct();
    let (claim, note) = (
        cx.claim(&claim_of(&symbol)),
        cx.note("override", label, &symbol),
    );
    let vector = cx.note("vector", &symbol, &symbol);
    // Only a variant under its own name can be written so. A constant or an import could have any other.
    quote!(const _: #owner = #variant {}; #claim #note #vector)
}

fn claim_of(vector: &str) -> String {
    format!("linkage.two_handlers_for.{vector}")
}

/// Defines the `DefaultHandler` that the tables of cortex-m-rt, riscv-rt and their device crates fall back on.
fn for_runtime(
    cx: &Context,
    placement: &Placement,
    function: &Function,
    entry: &Ident,
) -> Option<TokenStream> {
    let guard = match cx.target.cpu {
        _ if cx.target.is_cortex_m => HALT_UNLESS_MASKABLE,
        Cpu::RiscV if cx.target.runs_from_flash => "",
        _ => return None,
    };
    let head = quote! {
        #[unsafe(naked)]
        #[unsafe(export_name = "DefaultHandler")]
        unsafe extern "C" fn __linkage_for_runtime()
    };
    let template = guard.to_owned() + &cx.target.cpu.far_jump();
    let body = quote!(::core::arch::naked_asm!(#template, target = sym #entry));
    let placement = Placement {
        align: None,
        ..placement.clone()
    };
    let mut items = beside_handler(cx, &placement, function, &head, body);
    items.extend(cx.note("vector", "default", DEFAULT));
    Some(items)
}

/// Makes `entry` the handler of `vector`. Where there can be no table, the table's error is the only one.
pub fn install(cx: &Context, vector: &str, label: &str, entry: &Ident) -> TokenStream {
    if !cx.target.has_assembler {
        return TokenStream::new();
    }
    let claim = cx.target.format.claim(&claim_of(vector));
    let mut items = cx.directives(
        &(cx.target.strong_alias(vector, vector) + &claim),
        &quote!(target = sym #entry),
    );
    items.extend(cx.note("override", label, vector));
    items
}
