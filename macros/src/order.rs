//! Finds a cycle among the `after` parameters of one crate.
//!
//! A cycle cannot span crates. Only a macro call can resolve the path that `after` names, so the edges
//! arrive one at a time and in any order, and the call that closes a cycle is the one to see it.

use std::collections::{HashMap, HashSet};

#[derive(Default)]
struct Function {
    name: String,
    /// The functions that it runs after, and those that run after it.
    edges: [Vec<usize>; 2],
}

#[derive(Default)]
pub struct Order {
    numbers: HashMap<String, usize>,
    functions: Vec<Function>,
}

/// A depth-first walk along one direction of the edges.
struct Walk {
    direction: usize,
    goal: usize,
    /// The way from the start, with the number of edges that each function has had tried.
    path: Vec<(usize, usize)>,
    seen: HashSet<usize>,
}

impl Order {
    fn number(&mut self, id: &str) -> usize {
        let next = self.functions.len();
        let number = *self.numbers.entry(id.to_owned()).or_insert(next);
        if number == next {
            self.functions.push(Function::default());
        }
        number
    }

    /// Records that `later`, which is called `name`, runs after `earlier`. If that would close a cycle, it
    /// gives the names around it instead.
    pub fn add(&mut self, later: &str, name: &str, earlier: &str) -> Result<(), String> {
        let (later, earlier) = (self.number(later), self.number(earlier));
        name.clone_into(&mut self.functions[later].name);
        if let Some(way) = self.way(earlier, later) {
            let mut names = format!("`{name}`");
            for (function, _) in way {
                names += &format!(" after `{}`", self.functions[function].name);
            }
            return Err(names);
        }
        self.functions[later].edges[0].push(earlier);
        self.functions[earlier].edges[1].push(later);
        Ok(())
    }

    /// The functions along a chain of `after` from `start` to `goal`.
    ///
    /// It walks from both ends in turn, and stops when either walk does. So joining two chains costs the
    /// length of the shorter, and building one of n functions takes n log n steps in any order.
    fn way(&self, start: usize, goal: usize) -> Option<Vec<(usize, usize)>> {
        let walk = |direction, start, goal| Walk {
            direction,
            goal,
            path: vec![(start, 0)],
            seen: HashSet::new(),
        };
        let mut walks = [walk(0, start, goal), walk(1, goal, start)];
        loop {
            for walk in &mut walks {
                let (function, tried) = walk.path.last_mut()?;
                if *function == walk.goal {
                    if walk.direction == 1 {
                        walk.path.reverse();
                    }
                    return Some(std::mem::take(&mut walk.path));
                }
                *tried += 1;
                match self.functions[*function].edges[walk.direction].get(*tried - 1) {
                    Some(&next) if walk.seen.insert(next) => walk.path.push((next, 0)),
                    Some(_) => {}
                    None => drop(walk.path.pop()),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    fn add(order: &mut Order, later: &str, earlier: &str) -> Result<(), String> {
        order.add(later, later, earlier)
    }

    #[test]
    fn a_function_cannot_run_after_itself() {
        assert_eq!(
            add(&mut Order::default(), "a", "a").unwrap_err(),
            "`a` after `a`"
        );
    }

    #[test]
    fn a_diamond_is_no_cycle_until_it_is_closed() {
        let mut order = Order::default();
        for (later, earlier) in [
            ("top", "left"),
            ("left", "bottom"),
            ("top", "right"),
            ("right", "bottom"),
        ] {
            assert_eq!(add(&mut order, later, earlier), Ok(()));
        }
        assert_eq!(
            add(&mut order, "bottom", "top").unwrap_err(),
            "`bottom` after `top` after `left` after `bottom`"
        );
    }

    #[test]
    fn a_cycle_is_named_in_order_whichever_walk_finds_it() {
        for (hub, is_later) in [("a", true), ("c", false)] {
            let mut order = Order::default();
            for decoy in ["w", "x", "y", "z"] {
                let (later, earlier) = if is_later { (hub, decoy) } else { (decoy, hub) };
                add(&mut order, later, earlier).unwrap();
            }
            add(&mut order, "a", "b").unwrap();
            add(&mut order, "b", "c").unwrap();
            assert_eq!(
                add(&mut order, "c", "a").unwrap_err(),
                "`c` after `a` after `b` after `c`"
            );
        }
    }
}
