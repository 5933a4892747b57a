//! The manual, in each form that users read: the repository's Markdown, rustdoc's pages and the published packages.

mod examples;
mod links;
mod pages;
