//! The framework, which would be a crate of its own. Its users need no dependency on `linkage`.

pub use exporter_macros::exporter;
#[doc(hidden)]
pub use linkage;

pub trait Exporter: Sync {
    fn export(&self, cells: &[&str]) -> String;
}

pub struct Plugin {
    pub name: &'static str,
    pub exporter: &'static dyn Exporter,
}

linkage::collect!(Plugin, key = &'static str);

/// Every plugin, by name.
pub fn all() -> impl Iterator<Item = &'static Plugin> {
    linkage::iter::<Plugin>()
}

pub fn find(name: &str) -> Option<&'static Plugin> {
    linkage::get::<Plugin>(name)
}
