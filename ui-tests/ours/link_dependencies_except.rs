linkage::link_dependencies!(except = other);
linkage::link_dependencies!(except = ["other"]);
linkage::link_dependencies!(only = [other]);

fn main() {}
