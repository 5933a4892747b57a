//! Takes each macro through parsing, validation and expansion.
//!
//! Most need to know the target, so they first go round through `linkage::__target!`, which calls
//! [`with_target`]. An entry does not: the macro of its set knows the target already.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};

use crate::errors::Errors;
use crate::expand::{self, Context};
use crate::identity::compilation;
use crate::message::{Facts, Phase, Reader};
use crate::parse::collect::{Collection, Submission};
use crate::parse::describe::Described;
use crate::parse::marker::{self, Marker};
use crate::parse::reference::{Purpose, Reference};
use crate::parse::{Applied, Item, Kind, Requests, crate_path, dependencies, opaque, table};
use crate::target::Target;
use crate::validate;

pub fn attribute(kind: Kind, parameters: TokenStream, item: TokenStream) -> TokenStream {
    let applied = Applied {
        kind,
        span: Span::call_site(),
        parameters,
    };
    match kind {
        Kind::Entry => process(None, applied, Turn::First, item),
        _ => ask_for_target(&applied, Turn::First, &item),
    }
}

/// A marker that none of our attributes has collected. If it stands for one, that one's turn has come.
pub fn marker(word: TokenStream, item: TokenStream) -> TokenStream {
    match Marker::parse(word) {
        Some(Marker::Deferred(applied)) => ask_for_target(&applied, Turn::Last, &item),
        _ => item,
    }
}

/// Whether an attribute may still step behind its neighbours. It does so once, since one that is never
/// expanded, such as a tool's, would be in front of it again.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    Last,
}

fn ask_for_target(applied: &Applied, turn: Turn, item: &TokenStream) -> TokenStream {
    let krate = crate_path(&applied.parameters);
    match turn {
        Turn::First => quote!(#krate::__target! { attribute #applied { #item } }),
        Turn::Last => quote!(#krate::__target! { deferred #applied { #item } }),
    }
}

/// Expands `applied`, and with it all of our attributes that have stepped behind it.
fn process(cx: Option<&Context>, applied: Applied, turn: Turn, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let (mut item, is_wrapped) = match Item::parse(tokens.clone()) {
        Ok(parsed) => parsed,
        Err(error) => {
            errors.push(error);
            return errors.before(tokens);
        }
    };
    let finish = |output| opaque::unwrapped(output, is_wrapped);

    let mut markers = Vec::new();
    if let Some(attributes) = item.attributes() {
        let krate = || crate_path(&applied.parameters);
        if let Some(index) =
            marker::last_look_alike(attributes, &krate).filter(|_| turn == Turn::First)
        {
            let krate = krate();
            attributes.insert(index + 1, Marker::Deferred(applied).attribute(&krate));
            return finish(item.into_token_stream());
        }
        markers = marker::take(attributes);
    }
    // Only the full expansion leaves word for a macro that comes later.
    let has_later_macro =
        matches!(&item, Item::Function(function) if function.attributes.may_hold_macro());
    let written = match (markers.is_empty(), cx) {
        (_, None) if has_later_macro => return ask_for_target(&applied, turn, &tokens),
        (true, _) => tokens,
        (false, Some(_)) => item.to_token_stream(),
        (false, None) => return ask_for_target(&applied, turn, &tokens),
    };

    let requests = Requests::parse(applied, markers, &mut errors);
    validate::item(&requests, &item, &mut errors);
    if let Some(cx) = cx.filter(|_| !errors.any()) {
        validate::for_target(&cx.target, &requests, &item, &mut errors);
    }
    let output = match (cx, item) {
        (Some(cx), item) if errors.any() => expand::after_mistake(cx, &requests, item, written),
        (Some(cx), item) => expand::item(cx, &requests, item, written),
        (None, item) => expand::only_entry(&requests, &item, written, errors.any()),
    };
    errors.before(finish(output))
}

/// The input is `$crate [facts] verb …`.
pub fn with_target(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let output = answer(&mut Reader::new(input), &mut errors).unwrap_or_else(|| {
        errors.at_span(Span::call_site(), &"this is the hidden macro of a set, init function or weak item of this name; if you meant another macro, import that by name");
        TokenStream::new()
    });
    errors.before(output)
}

fn answer(message: &mut Reader, errors: &mut Errors) -> Option<TokenStream> {
    let krate = message.token()?.into_token_stream();
    let cx = &Context::new(krate, Target::new(&message.contents()?.to_string()));
    Some(match &*message.word()? {
        "attribute" => process(
            Some(cx),
            Applied::read(message)?,
            Turn::First,
            message.contents()?,
        ),
        "deferred" => process(
            Some(cx),
            Applied::read(message)?,
            Turn::Last,
            message.contents()?,
        ),
        "refer" => {
            let (facts, reference) = (
                Facts::from_text(&message.text()?)?,
                Reference::read(message)?,
            );
            validate::references::check(&cx.target, &facts, &reference, errors);
            match errors.any() {
                true => expand::after_wrong_reference(&reference),
                false => expand::reference(cx, &facts, reference).unwrap_or_default(),
            }
        }
        "collect" => collect(cx, message, errors).unwrap_or_default(),
        "submitted" => expand::collect::home_table(cx),
        "vectors" => vector_tables(cx, message.contents()?, errors),
        "summary" => cx.note("summary", &message.text()?, &message.text()?),
        "table" => expand::routines::table(cx, Phase::from_name(&message.word()?)?),
        _ => return None,
    })
}

fn vector_tables(cx: &Context, input: TokenStream, errors: &mut Errors) -> TokenStream {
    let mut output = TokenStream::new();
    match table::tables(input) {
        Ok(tables) => {
            for table in &tables {
                validate::table::check(table, errors);
                output.extend(expand::vectors::expand(
                    cx,
                    table,
                    validate::table::for_target(&cx.target, table),
                ));
            }
        }
        Err(error) => errors.push(error),
    }
    output
}

pub fn submit(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let output = submitted(&mut Reader::new(input), &mut errors).unwrap_or_default();
    errors.before(output)
}

fn submitted(message: &mut Reader, errors: &mut Errors) -> Option<TokenStream> {
    let (krate, facts) = (message.token()?, message.contents()?);
    let mut submission =
        Submission::parse(message.contents()?, errors).filter(|_| !errors.any())?;
    if let Some(set) = submission.set.take() {
        return Some(expand::entry::submit(set, submission));
    }
    let cx = &Context::new(krate.into_token_stream(), Target::new(&facts.to_string()));
    validate::supported(&cx.target, Span::call_site(), errors)
        .then(|| expand::collect::submit(cx, &submission))
}

fn collect(cx: &Context, message: &mut Reader, errors: &mut Errors) -> Option<TokenStream> {
    let collection = Collection::parse(message.contents()?, message.contents()?, errors);
    validate::supported(&cx.target, Span::call_site(), errors)
        .then(|| expand::collect::declare(cx, &collection))
}

pub fn first_entry(input: TokenStream) -> Option<TokenStream> {
    let mut message = Reader::new(input);
    expand::images::is_first_mention(&message.text()?).then_some(())?;
    let path = message.contents()?;
    let request = Reference {
        path: path.clone(),
        purpose: Purpose::Contribute,
    };
    Some(quote!(#path! { #request }))
}

pub fn link_dependencies(input: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let except = dependencies::exceptions(input, &mut errors);
    let dependencies = compilation::dependencies().unwrap_or_else(|| {
        let message = "this compiler's arguments cannot be read, so its dependencies are unknown; write `use dependency as _;` for each";
        errors.at_span(Span::call_site(), &message);
        Vec::new()
    });
    errors.before(expand::dependencies::link(&dependencies, &except))
}

pub fn describe(item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    match Described::parse(item, &mut errors) {
        Ok(input) => {
            let is_describable = validate::describe::check(&input, &mut errors);
            let output = expand::describe::expand(&input, is_describable);
            errors.before(opaque::unwrapped(output, input.is_wrapped))
        }
        Err(error) => error.into_compile_error(),
    }
}
