linkage::vector_table! {
    #[section = ".vector_table.exceptions"]
    pub mod exceptions { NMI }
}

fn main() {}
