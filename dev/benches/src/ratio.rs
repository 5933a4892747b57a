//! How a table shows a ratio against its goal.

/// The headings of the columns that [`cells`] fills.
pub const HEADINGS: [&str; 3] = ["Ratio", "Goal", "Met"];

/// `limit` is the highest ratio that meets the goal.
pub fn cells(ratio: f64, limit: f64) -> [String; 3] {
    [
        format!("{ratio:.2}"),
        format!("≤ {limit}"),
        if ratio <= limit { "yes" } else { "**no**" }.to_owned(),
    ]
}
