// The parser of `#[describe(summary = "…")]`. `summary_parser!` hands this file to `linkage-inspect`, since a
// crate of procedural macros can export nothing but macros.

/// Splits a template, and makes each part with `text` or `field`. `None` means that a brace is unmatched.
pub(crate) fn split<'a, Part>(
    template: &'a str,
    text: fn(&'a str) -> Part,
    field: fn(&'a str) -> Part,
) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut rest = template;
    while !rest.is_empty() {
        let text_len = rest.find(['{', '}']).unwrap_or(rest.len());
        let (part, after) = if text_len > 0 {
            (text(&rest[..text_len]), &rest[text_len..])
        } else if rest.starts_with("{{") || rest.starts_with("}}") {
            (text(&rest[..1]), &rest[2..])
        } else {
            let (name, after) = rest.strip_prefix('{')?.split_once('}')?;
            (field(name), after)
        };
        parts.push(part);
        rest = after;
    }
    Some(parts)
}
