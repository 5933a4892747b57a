//! How each thing that the library reads is printed, for people and as JSON.

pub mod entries;
pub mod findings;
pub mod inventory;
pub mod layout;
pub mod process;
pub mod section;

/// `count` and a noun that agrees with it.
fn counted(count: u64, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}
