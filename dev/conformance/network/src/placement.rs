// Nothing refers to these, and the tests look for their text in the file.

#[linkage::linkage(used)]
static MARKER: [u8; 26] = *b"used static in the library";

#[linkage::linkage(used)]
fn marker() -> &'static str {
    "used function in the library"
}
