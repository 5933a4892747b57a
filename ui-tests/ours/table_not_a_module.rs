linkage::vector_table! { NMI, HARD_FAULT }

fn main() {}
