use framework::collections::*;

const PING: &str = "ping";

#[linkage::entry(STAGES, order = 9)]
static CONNECT: Stage = Stage { name: "connect" };

linkage::submit!(STAGES, Stage { name: "probe" }, order = -1);
linkage::submit!(COMMANDS, Command::new("tests the link", || 3), key = PING);
linkage::submit!(ERRORS, "timed out", key = 1);

linkage::submit!(Route { status: 200 }, key = PING);
linkage::submit!(Route { status: 404 }, key = "/");
linkage::submit!(Flag { name: "port" }, order = -1);
