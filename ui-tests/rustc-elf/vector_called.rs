linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub unsafe mod exceptions { NMI, SYS_TICK }
}

fn main() {
    exceptions::VECTORS[0].unwrap()();
}
