//! A drawing of a type's fields and padding.

use std::io::{self, Write};

use linkage_inspect::layout::{Content, Layout, Reordering, Span};
use serde::Serialize;

use super::counted;
use crate::output::{HEADING, Output, PLAIN, Table, WARNING};

/// A larger type is drawn to scale.
const WIDEST_DRAWING: u64 = 64;

pub fn write(output: &mut Output, layouts: &[Layout]) -> io::Result<()> {
    for (index, layout) in layouts.iter().enumerate() {
        if index > 0 {
            writeln!(output)?;
        }
        write_one(output, layout)?;
    }
    Ok(())
}

fn write_one(output: &mut Output, layout: &Layout) -> io::Result<()> {
    let Layout {
        name, size, align, ..
    } = layout;
    let mut title = format!(
        "{name}: {}, aligned to {align}",
        counted(*size, "byte", "bytes")
    );
    if layout.is_repr_c {
        title += ", repr(C)";
    }
    if let padding @ 1.. = padding(&layout.spans) {
        title += &format!(", {} of padding", counted(padding, "byte", "bytes"));
    }
    output.line(HEADING, &title)?;

    let has_fields = |spans: &[Span]| {
        spans
            .iter()
            .any(|span| !matches!(span.content, Content::Tag | Content::Padding))
    };
    if !layout.spans.is_empty() {
        let mut table = Table::new(["field", "type", "offset", "size"]);
        layout
            .spans
            .iter()
            .for_each(|span| table.row(cells(span, *size)));
        output.table(&table)?;
    } else if layout.variants.iter().any(|(_, spans)| has_fields(spans)) {
        let mut table = Table::new(["variant", "field", "type", "offset", "size"]);
        for (variant, spans) in &layout.variants {
            for (index, span) in spans.iter().enumerate() {
                let variant = if index == 0 {
                    variant.clone()
                } else {
                    String::new()
                };
                table.row([variant].into_iter().chain(cells(span, *size)));
            }
        }
        output.table(&table)?;
    } else if !layout.variants.is_empty() {
        let names: Vec<_> = layout.variants.iter().map(|(name, _)| &**name).collect();
        output.line(PLAIN, &format!("one of {}", names.join(", ")))?;
    }

    if let Some(better) = &layout.reordering {
        let (fields, smaller) = (better.fields.join(", "), better.size);
        output.line(
            WARNING,
            &format!("In the order {fields} it would take {smaller} bytes instead of {size}."),
        )?;
    }
    Ok(())
}

fn padding(spans: &[Span]) -> u64 {
    spans
        .iter()
        .filter(|span| span.content == Content::Padding)
        .map(|span| span.size)
        .sum()
}

fn cells(span: &Span, whole: u64) -> [String; 5] {
    let (name, ty, ink) = match &span.content {
        Content::Field { name, ty } => (&**name, &**ty, "#"),
        Content::Skipped => ("(skipped)", "", "?"),
        Content::Tag => ("(tag)", "", "#"),
        Content::Padding => ("(padding)", "", "."),
    };
    let width = whole.min(WIDEST_DRAWING) as usize;
    let scaled =
        |offset: u64| (u128::from(offset) * width as u128 / u128::from(whole.max(1))) as usize;
    let start = scaled(span.offset);
    let len = (scaled(span.offset + span.size) - start).max(usize::from(span.size > 0));
    let drawing = format!("|{:width$}|", " ".repeat(start) + &ink.repeat(len));
    [
        name.to_owned(),
        ty.to_owned(),
        span.offset.to_string(),
        span.size.to_string(),
        drawing,
    ]
}

#[derive(Serialize)]
pub struct Json<'a> {
    name: &'a str,
    size: u64,
    align: u64,
    repr_c: bool,
    spans: Vec<SpanJson<'a>>,
    variants: Vec<VariantJson<'a>>,
    reordering: Option<&'a Reordering>,
}

#[derive(Serialize)]
struct VariantJson<'a> {
    name: &'a str,
    spans: Vec<SpanJson<'a>>,
}

#[derive(Serialize)]
struct SpanJson<'a> {
    kind: &'a str,
    name: Option<&'a str>,
    r#type: Option<&'a str>,
    offset: u64,
    size: u64,
}

impl<'a> From<&'a Layout> for Json<'a> {
    fn from(layout: &'a Layout) -> Self {
        let spans = |spans: &'a [Span]| spans.iter().map(SpanJson::from).collect();
        let variants = layout.variants.iter().map(|(name, own)| VariantJson {
            name,
            spans: spans(own),
        });
        Self {
            name: &layout.name,
            size: layout.size,
            align: layout.align,
            repr_c: layout.is_repr_c,
            spans: spans(&layout.spans),
            variants: variants.collect(),
            reordering: layout.reordering.as_ref(),
        }
    }
}

impl<'a> From<&'a Span> for SpanJson<'a> {
    fn from(span: &'a Span) -> Self {
        let (kind, name, r#type) = match &span.content {
            Content::Field { name, ty } => ("field", Some(&**name), Some(&**ty)),
            Content::Skipped => ("skipped", None, None),
            Content::Tag => ("tag", None, None),
            Content::Padding => ("padding", None, None),
        };
        Self {
            kind,
            name,
            r#type,
            offset: span.offset,
            size: span.size,
        }
    }
}
