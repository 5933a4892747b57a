//! macOS programs, linked by Apple's ld64 and by lld, and run under a stand-in loader.

mod conflicts;
mod conformance;
#[path = "../overriding/freestanding.rs"]
mod freestanding;
mod plugins;
mod sections;

use linkage_testkit::Profile;

const PROFILES: [Profile; 3] = [Profile::Dev, Profile::Release, Profile::FatLto];
