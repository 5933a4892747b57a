/// Nothing refers to this, and the tests look for it in the file.
#[linkage::linkage(used)]
static MARKER: [u8; 24] = *b"kept by linkage(used) ok";
