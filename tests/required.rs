//! Items that have no default.

mod driver {
    #[linkage::required]
    pub fn now() -> u64;

    /// Its parameters may be patterns, and borrow.
    #[linkage::required]
    pub extern "C" fn pick<'a>(first: &'a u8, _: &u8) -> &'a u8;

    #[linkage::required]
    pub unsafe fn peek(address: *const u8) -> u8;

    #[linkage::required]
    pub static BOARD: &str;

    pub fn banner() -> String {
        format!("{BOARD} at {}", now())
    }
}

#[linkage::overrides(driver::now)]
fn timer() -> u64 {
    7
}

#[linkage::overrides(driver::pick)]
extern "C" fn first<'a>(first: &'a u8, _: &u8) -> &'a u8 {
    first
}

#[linkage::overrides(driver::peek)]
unsafe fn read(address: *const u8) -> u8 {
    // SAFETY: the caller's promise.
    unsafe { *address }
}

#[linkage::overrides(driver::BOARD)]
static NAME: &str = "uno";

#[test]
fn the_declaring_module_sees_the_overrides() {
    assert_eq!(driver::banner(), "uno at 7");
}

#[test]
fn a_required_function_takes_any_signature_that_fits_a_pointer() {
    assert_eq!(*driver::pick(&1, &2), 1);
    // SAFETY: it points at a constant.
    assert_eq!(unsafe { driver::peek(&3) }, 3);
    assert_eq!(std::hint::black_box(driver::now as fn() -> u64)(), 7);
}

#[test]
fn a_required_static_and_its_override_are_one_object() {
    assert!(std::ptr::eq(&driver::BOARD, &NAME));
}
